"""One real host and Strata, in a scratch home."""

import json
import os
import signal
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from host_trial.mock import OWNER, Call, Mock
from host_trial.setups import SETUPS

SECONDS = 400


class Trial:
    def __init__(self, host: str, home: Path, path: str, mock: Mock) -> None:
        self.host, self.home, self.mock, self.setup = host, home, mock, SETUPS[host]
        # A host with a memory of its own has that looked after in place.
        self.vault = home / {"openclaw": ".openclaw/workspace", "hermes": ".hermes/memories"}.get(host, "memory")
        self.failures = 0
        self._variables = {
            "HOME": str(home),
            "TMPDIR": str(home / "tmp"),
            "PATH": path,
            "LANG": "C.UTF-8",
            **self.setup.variables,
        }
        self._has_a_gateway = False
        for folder in ("orchard", "tmp"):
            (home / folder).mkdir(parents=True)
        for name, text in self.setup.files.items():
            self.write(home / name, text.replace("{home}", str(home)))

    def write(self, file: Path, text: str) -> None:
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text)

    def strata(self, *words: str, today: str = "") -> str:
        return self._run(
            [sys.executable, "-P", "-m", "strata", "--vault", str(self.vault), *words], {"STRATA_TODAY": today}
        )

    def says(self, text: str, *replies: Call | str, sender: int = OWNER, chat: int = OWNER) -> list[str]:
        """Types to the host. Returns each request that the model got."""
        self.mock.expect(*replies)
        if self._has_a_gateway:
            self.mock.message(text, sender, chat)
            self.mock.sent.wait(SECONDS)
        else:
            self._run([*self.setup.command, text])
        self._log(json.dumps(self.mock.requests, indent=1))
        return [json.dumps(request, ensure_ascii=False) for request in self.mock.requests] or [""]

    def shows(self, what: str, holds: object) -> None:
        print(f"{'ok  ' if holds else 'FAIL'} {self.host}: {what}", flush=True)
        self.failures += not holds

    @contextmanager
    def running(self) -> Iterator[None]:
        """OpenClaw answers real senders, and loads hooks, only as a gateway."""
        if self.setup.command[1] != "gateway":
            yield
            return
        with (self.home / "gateway.log").open("a") as log:
            gateway = subprocess.Popen(
                self.setup.command, env=self._variables, cwd=self.home, stdout=log, stderr=log, start_new_session=True
            )
        self._has_a_gateway = True
        try:
            yield
        finally:
            os.killpg(gateway.pid, signal.SIGTERM)
            gateway.wait(SECONDS)

    def _run(self, command: list[str], more: dict[str, str] | None = None) -> str:
        done = subprocess.run(
            command,
            env=self._variables | (more or {}),
            cwd=self.home / "orchard",
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=SECONDS,
        )
        self._log(f"$ {command}\n{done.stdout}{done.stderr}exit {done.returncode}")
        return done.stdout

    def _log(self, text: str) -> None:
        with (self.home / "trial.log").open("a") as log:
            print(text, file=log)
