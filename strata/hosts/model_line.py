"""Makes a host the model command, in the user's own config, and takes that back."""

import shlex
from contextlib import suppress
from pathlib import Path

from strata.hosts import yaml_text
from strata.hosts.config_files import loaded, value_at
from strata.hosts.draft import Draft
from strata.hosts.locations import Locations
from strata.hosts.table import HOSTS, POLICY, Host
from strata.model.errors import StrataError
from strata.model.wording import listed
from strata.records.settings_file import load_user_settings
from strata.vault.locate import config_folder

_KEY = "model_command"
_FOR_OLLAMA = "model_command: [ollama, run, qwen3, --format, json, --hidethinking, --nowordwrap]"


def with_the_model_command(host: Host) -> Draft:
    """In place of any other."""
    if not host.model_command:
        able = listed([other.name for other in HOSTS.values() if other.model_command])
        raise StrataError(
            f"{host.name} cannot be run with no tools, so it cannot be the model. These can: {able}. "
            f"For a model on this machine, put this in {_config()}: {_FOR_OLLAMA}"
        )
    draft, command = Draft(), _command_of(host)
    if load_user_settings().model_command != command:
        rest = _without_the_command(draft)
        new = yaml_text.with_value(rest, [_KEY], 0, shlex.join(command))
        draft[_config()] = new.encode()
    if host.policy:
        draft[_policy_of(host)] = host.policy.encode()
    return draft


def without_the_model_command(host: Host, *, however_written: bool) -> Draft:
    """It leaves another program's command and, unless asked, one that the user wrote."""
    draft, command = Draft(), load_user_settings().model_command
    if command and (command == _command_of(host) or (however_written and Path(command[0]).name == host.name)):
        rest = _without_the_command(draft)
        draft[_config()] = rest.encode() if rest.strip() else None
        draft[_policy_of(host)] = None
    return draft


def _command_of(host: Host) -> tuple[str, ...]:
    """A host that would start the user's other MCP servers is told to leave each of them off."""
    words = [str(_policy_of(host)) if word == POLICY else word for word in host.model_command]
    servers = Locations(host, None).servers
    if host.server_switch and servers and servers.file.exists():
        with suppress(ValueError):
            names = value_at(loaded(servers.file.read_text(encoding="utf-8"), servers.syntax), servers.keys) or ()
            words[-1:-1] = [
                word for name in names if name != "strata" for word in ("-c", host.server_switch.format(name))
            ]
    return tuple(words)


def _without_the_command(draft: Draft) -> str:
    return yaml_text.without_key((draft[_config()] or b"").decode("utf-8-sig"), [_KEY])


def _config() -> Path:
    return config_folder() / "config.yaml"


def _policy_of(host: Host) -> Path:
    if host.policy_file:
        return host.users_places()[0] / host.policy_file
    return config_folder() / f"{host.name}-no-tools.toml"
