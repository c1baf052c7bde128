"""The systemd user units of one vault."""

import getpass
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

from strata.model.errors import StrataError
from strata.vault.locate import vault_key
from strata.vault.shipped import shipped
from strata.vault.trust_record import VARIABLES
from strata.writer import files

_DAEMON = ("strata.service",)
_TIMER = ("strata-once.service", "strata-once.timer")
_MANAGERS_PATH = "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin"
_ALWAYS_SET = ("HOME", "USER", "LOGNAME", "LANG", "XDG_RUNTIME_DIR")
_LINGERING = Path("/var/lib/systemd/linger")
_ANSWER_SECONDS = 10
_SYSTEMCTL_SECONDS = 330
"""A little over the five minutes that the unit has to start."""


def unit_file(root: Path, template: str) -> Path:
    """Named for the vault, so that several vaults each have their own."""
    label = re.sub(r"[^A-Za-z0-9]+", "-", root.name).strip("-").lower()[:40]
    folder = Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config") / "systemd/user"
    return folder / template.replace("strata", "-".join(filter(None, ["strata", label, vault_key(root)[:8]])))


def units(root: Path, *, timer: bool) -> dict[Path, str]:
    """The last one is the one to enable."""
    if re.search(r"[\x00-\x1f\"'\\]", sys.executable):
        raise StrataError(f"systemd cannot start a program whose path holds a quote or a backslash: {sys.executable}")
    values = {
        "PYTHON": _quoted(sys.executable),
        # systemd expands variables in arguments, and not in the program's path.
        "VAULT": _quoted(str(root)).replace("$", "$$"),
        # A user manager's own PATH lacks most places from which a `model_command` is run.
        "PATH": _quoted("PATH=" + os.pathsep.join(dict.fromkeys(filter(os.path.isabs, os.get_exec_path())))),
        # By these, the daemon finds OpenClaw's trust record where the shell does.
        "HOSTS": "".join(
            f"\nEnvironment={_quoted(f'{name}={os.environ[name]}')}" for name in VARIABLES if name in os.environ
        ),
        "DESCRIPTION": re.sub(r"[\x00-\x1f\\]", " ", root.name).replace("%", "%%"),
    }
    return {
        unit_file(root, name): re.sub(
            "@([A-Z]+)@", lambda slot: values[slot[1]], (shipped("systemd") / name).read_text()
        )
        for name in (_TIMER if timer else _DAEMON)
    }


def installed(root: Path) -> str | None:
    """The name of the unit that starts Strata for this vault."""
    starters = (unit_file(root, templates[-1]) for templates in (_DAEMON, _TIMER))
    return next((file.name for file in starters if file.exists()), None)


def has_a_manager() -> bool:
    """True if a systemd user manager answers."""
    return bool(shutil.which("systemctl")) and not systemctl("show-environment")


def outlives_the_login() -> bool:
    """True if lingering is on."""
    return os.path.exists(_LINGERING / getpass.getuser())


def search_path(root: Path) -> str | None:
    """The PATH of this vault's service, if one is installed."""
    for file in filter(Path.exists, (unit_file(root, templates[0]) for templates in (_DAEMON, _TIMER))):
        found = re.search(rb'(?m)^Environment="PATH=(.*)"$', file.read_bytes().replace(b"%%", b"%"))
        return os.fsdecode(found[1].decode("unicode_escape").encode("latin-1")) if found else _MANAGERS_PATH
    return None


def environment(root: Path) -> dict[str, str] | None:
    """The variables that this vault's service runs with, if one is installed: its user manager's, and its PATH."""
    if (path := search_path(root)) is None:
        return None
    variables = {name: os.environ[name] for name in (*_ALWAYS_SET, *VARIABLES) if name in os.environ}
    with suppress(OSError, ValueError, subprocess.SubprocessError):
        arguments = ["systemctl", "--user", "show-environment", "--output=json"]
        variables |= json.loads(subprocess.run(arguments, capture_output=True, timeout=_ANSWER_SECONDS).stdout)
    return variables | {"PATH": path}


def install(root: Path, *, timer: bool) -> list[Path]:
    if not shutil.which("systemctl"):
        raise StrataError(f"This machine has no systemd. {alternatives(root)}")
    wanted = units(root, timer=timer)
    _remove(root, _DAEMON if timer else _TIMER)
    for file, text in wanted.items():
        files.replace(file, text.encode())
    name = [*wanted][-1].name
    for arguments in (["daemon-reload"], ["enable", name], ["restart", name]):
        if problem := systemctl(*arguments):
            raise StrataError(
                f"{name} is written, but `systemctl --user {arguments[0]}` failed: {problem}\n"
                f"Run this again from a login session. Without a user manager: {alternatives(root)}"
            )
    return list(wanted)


def uninstall(root: Path) -> list[Path]:
    return [*_remove(root, _DAEMON), *_remove(root, _TIMER)]


def alternatives(root: Path) -> str:
    command = shlex.join([sys.executable, "-P", "-m", "strata", "daemon", "--once", "--vault", str(root)])
    return f"Have cron, launchd or another scheduler run this every half hour: {command}"


def systemctl(*arguments: str) -> str:
    """What went wrong, or nothing."""
    try:
        done = subprocess.run(
            ["systemctl", "--user", *arguments], capture_output=True, text=True, timeout=_SYSTEMCTL_SECONDS
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        return getattr(error, "strerror", None) or "it did not answer"
    if not done.returncode:
        return ""
    return " ".join((done.stderr or done.stdout).split()) or f"exit {done.returncode}"


def _remove(root: Path, templates: tuple[str, ...]) -> list[Path]:
    present = [file for file in (unit_file(root, name) for name in templates) if file.exists()]
    if present:
        systemctl("disable", "--now", present[-1].name)
        for file in present:
            files.remove(file)
            # Where no manager answered, the link that enabled it is still there.
            for link in file.parent.glob(f"*.wants/{file.name}"):
                files.remove(link)
        systemctl("daemon-reload")
    return present


def _quoted(text: str) -> str:
    escaped = re.sub(rb"[\x00-\x1f\"\\\x7f-\xff]", lambda found: b"\\x%02x" % ord(found[0]), os.fsencode(text))
    return '"' + escaped.decode().replace("%", "%%") + '"'
