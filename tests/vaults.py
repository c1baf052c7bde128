"""A vault for a test to write in, run commands on, and read back."""

import gc
import io
import json
import os
import shlex
import sys
import time
from contextlib import redirect_stderr, redirect_stdout
from datetime import date, datetime
from pathlib import Path
from typing import NamedTuple
from unittest import mock

from strata.cli import main
from strata.run.session import Session

TODAY = "2026-03-31"
REPOSITORY = Path(__file__).parent.parent
STRATA = [sys.executable, "-m", "strata"]

MEMORY = "00-brain/MEMORY.md"
INBOX = "00-brain/inbox.md"
REVIEW = "00-brain/review.md"
INDEX = "00-brain/index.md"
STATUS = "20-projects/atlas/dev-status.md"
CORE = "20-projects/atlas/project-core.md"
ARCHIVE = "60-learnings/archive/*.md"
REPORT = f"10-journal/maintenance/{TODAY}.md"

HEAD = "# Memory\n\n## Anchors\n\n- **Landscape only**: portrait breaks the layout.\n\n## Context\n\n"
EXPIRED = "- **Old broker**: runs on kafka [last_used: 2026-01-10]\n"
FRESH = "- **Queue**: uses redis [last_used: 2026-03-29]\n"
_CHORES = ["Sketched a page", "Read about trees", "Tidied the desk", "Paid a bill", "Answered mail", "Drew", "Planned"]


def eventually(condition):
    """Waits as long as a loaded machine needs. How long it takes is the benchmark's business."""
    deadline = time.monotonic() + 60
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.1)
    return result


def program(monkeypatch, *names, exit_code=0):
    """Puts stand-ins for these programs first on the PATH. Returns the file in which they note their arguments."""
    folder = Path.home() / "bin"
    folder.mkdir(exist_ok=True)
    for name in names:
        (folder / name).write_text(f'#!/bin/sh\necho "$@" >>"{folder}/calls"\nexit {exit_code}\n')
        (folder / name).chmod(0o755)
    monkeypatch.setenv("PATH", str(folder), prepend=os.pathsep)
    return folder / "calls"


class Result(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


class Vault:
    def __init__(self, root):
        self.root = root
        root.mkdir(parents=True, exist_ok=True)

    def healthy(self):
        self.write(MEMORY, HEAD)
        for day, chore in enumerate(_CHORES, 24):
            self.journal(f"03-{day}", f"- {chore}.\n")
        return self

    def project(self, name="atlas", status="", core=""):
        folder = f"20-projects/{name}"
        self.write(
            f"{folder}/dev-status.md", f"---\nupdated: 2026-03-29\n---\n[[project-core]]\n\n## Notes\n\n{status}"
        )
        self.write(f"{folder}/project-core.md", f"---\nupdated: 2026-03-20\n---\n[[dev-status]]\n\n## Facts\n\n{core}")

    def memory(self, text):
        self.write(MEMORY, HEAD + text)

    def journal(self, day, text):
        self.write(f"10-journal/2026-{day}.md", text)

    def work_until(self, last):
        """A journal on every fifth day from today, so that there is no break."""
        for day in range(date.fromisoformat(TODAY).toordinal(), date.fromisoformat(last).toordinal() + 1, 5):
            self.write(f"10-journal/{date.fromordinal(day)}.md", "- Swept.\n")

    def write(self, path, content, modified=None):
        file = self.root / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content if isinstance(content, bytes) else content.encode())
        if modified:
            noon = datetime.fromisoformat(f"{modified}T12:00").timestamp()
            os.utime(file, (noon, noon))

    def append(self, path, text):
        with open(self.root / path, "ab") as file:
            file.write(text.encode())

    def replace(self, path, old, new):
        assert old in self.read(path)
        self.write(path, self.read(path).replace(old, new))

    def read(self, pattern):
        return "".join(file.read_bytes().decode() for file in sorted(self.root.glob(pattern)))

    def tree(self):
        files = (file for file in self.root.rglob("*") if file.is_file())
        return {file.relative_to(self.root).as_posix(): file.read_bytes() for file in files}

    def session(self):
        return Session.open(self.root)

    def snapshot(self):
        return self.session().snapshot()

    def run(self, command, *, code=0, today=None, stdin=""):
        """Runs the real command line in this process. `code=None` takes 0 or 1; `code=...` takes any."""
        out, err = (io.TextIOWrapper(io.BytesIO(), encoding="utf-8", write_through=True) for _ in range(2))
        environment = {"OBSIDIAN_VAULT_PATH": str(self.root), **({"STRATA_TODAY": today} if today else {})}
        with (
            mock.patch.dict(os.environ, environment),
            mock.patch.object(sys, "argv", ["strata", *shlex.split(command)]),
            mock.patch.object(sys, "stdin", io.StringIO(stdin)),
            redirect_stdout(out),
            redirect_stderr(err),
        ):
            try:
                main()
            except SystemExit as ended:
                result = Result(ended.code, out.buffer.getvalue().decode(), err.buffer.getvalue().decode())
        gc.unfreeze()
        assert code is ... or result.code in ((0, 1) if code is None else (code,)), result
        return result

    def check(self, today=None):
        result = self.run("check --json", code=None, today=today)
        assert result.code == (0 if result.json["ok"] else 1)
        return result.json

    def maintain(self, today=None):
        return self.run("maintain --json", today=today).json

    def findings(self, code=None, today=None):
        return [finding for finding in self.check(today)["findings"] if code in (None, finding["code"])]

    def codes(self, today=None):
        return [finding["code"] for finding in self.findings(today=today)]

    def suggestions(self, today=None):
        return self.check(today)["suggestions"]

    def outdated(self, today=None):
        return self.run("review --all --json", today=today).json["outdated"]

    def search(self, arguments):
        return self.run(f"search {arguments} --json").json
