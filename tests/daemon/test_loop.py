"""The real daemon, as a process, with a notify socket of the test's own."""

import os
import shutil
import signal
import socket
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

import pytest

from tests.vaults import REVIEW, STATUS, STRATA, Vault, eventually, program


class Running:
    def __init__(self, vault, process, channel, log):
        self.vault, self.process, self.channel, self.log = vault, process, channel, log

    def heard(self, start):
        while not (message := self.channel.recv(4096).decode()).startswith(start):
            pass
        return message

    def status(self):
        return self.vault.run("status --json").json

    def sees(self, target):
        return eventually(lambda: target in [finding["subject"] for finding in self.status()["findings"]])


@contextmanager
def running(vault):
    with tempfile.TemporaryDirectory() as folder, socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as channel:
        channel.bind(f"{folder}/notify")
        channel.settimeout(60)
        log = Path(folder, "log")
        with log.open("w") as stream:
            environment = os.environ | {"NOTIFY_SOCKET": f"{folder}/notify", "WATCHDOG_USEC": "3000000"}
            process = subprocess.Popen([*STRATA, "daemon", "-v", vault.root], env=environment, stderr=stream)
        try:
            daemon = Running(vault, process, channel, log)
            daemon.heard("READY=1")
            yield daemon
        finally:
            process.kill()
            process.wait()


@pytest.fixture
def daemon(vault):
    # Due at midnight, so that no due time passes while a test runs.
    vault.write("strata.yaml", "schedule: 00:00\nquiet_seconds: 0\n")
    with running(vault) as started:
        eventually(lambda: started.status()["last_run"])
        yield started


def test_it_runs_at_once_tells_systemd_and_stops_cleanly(daemon, vault):
    assert daemon.heard("WATCHDOG=") == "WATCHDOG=1"
    assert "Nothing to look at; next run" in daemon.heard("STATUS=")
    assert daemon.status()["running"] and daemon.status()["next_run"].startswith("2026-04-01T00:00")
    second = subprocess.run([*STRATA, "daemon", "-v", vault.root], capture_output=True, text=True, timeout=60)
    assert second.returncode == 2 and f"process {daemon.process.pid}" in second.stderr
    daemon.process.terminate()
    assert daemon.process.wait(60) == 0 and not daemon.status()["running"]
    with running(vault) as again:
        again.heard("WATCHDOG="), again.heard("WATCHDOG=")
    assert len(vault.run("log --json").json) == 1


def test_it_sees_edits_atomic_saves_and_a_storm_and_logs_no_note_text(daemon, vault):
    vault.write("a.md", "[[First secret words]]")
    daemon.sees("First secret words")
    vault.write(".draft", "[[Second]]")
    os.replace(vault.root / ".draft", vault.root / "a.md")
    daemon.sees("Second")
    for number in range(10_000):
        vault.write(f"many/{number % 50}/{number}.md", "[[Third]]" * (number == 9_999))
    daemon.sees("Third")
    assert daemon.log.read_text() and "secret words" not in daemon.log.read_text()


def test_it_outlives_a_vault_that_goes_and_comes_back(daemon, vault, home):
    shutil.copytree(vault.root, home / "copy")
    shutil.rmtree(vault.root)
    eventually(lambda: daemon.status()["errors"])
    shutil.copytree(home / "copy", vault.root)
    eventually(lambda: not daemon.status()["errors"])
    vault.write("a.md", "[[Back]]")
    daemon.sees("Back")


def test_settings_are_picked_up_and_bad_ones_are_reported(daemon, vault):
    vault.write("strata.yaml", "schedule: 00:00\npoll: true\n")
    eventually(lambda: daemon.status()["watching"].startswith("polling"))
    vault.write("strata.yaml", "shedule: 1\n")
    assert "shedule" in eventually(lambda: daemon.status()["errors"])[0]
    vault.write("a.md", "[[Polled]]")
    daemon.sees("Polled")
    daemon.process.send_signal(signal.SIGHUP)
    eventually(lambda: "Reloading" in daemon.log.read_text())
    assert daemon.status()["watching"].startswith("polling")


def test_a_tick_in_the_review_note_is_acted_on_and_can_be_undone(daemon, vault):
    vault.project()
    vault.journal("03-30", "- [x] atlas: released version 2.0 #milestone\n")
    vault.maintain()
    vault.replace(REVIEW, "- [ ]", "- [x]")
    eventually(lambda: "version 2.0" in vault.read(STATUS))
    vault.run("undo")
    vault.write("a.md", "[[After]]")
    daemon.sees("After")
    assert "version 2.0" not in vault.read(STATUS)


def test_the_desktop_hears_of_new_warnings_only(vault, monkeypatch):
    calls = program(monkeypatch, "notify-send", "osascript")
    vault.write("strata.yaml", "schedule: 00:00\nnotify: true\n")
    vault.write("a.md", "[[Old]]")
    vault.maintain()
    with running(vault) as daemon:
        vault.write("b.md", "[[New]]")
        daemon.sees("New")
    assert calls.read_text().count("\n") == 1 and "1 new warning" in calls.read_text()


def test_it_pings_while_a_model_thinks_and_a_stop_does_not_wait_for_that(vault, home):
    (home / ".config/strata").mkdir(parents=True)
    (home / ".config/strata/config.yaml").write_text(
        "model_command: [sh, -c, 'echo $$ >thinking; exec sleep 500']\nmodel_timeout_seconds: 600\n"
    )
    with running(vault) as daemon:
        model = int(eventually(lambda: Vault(home).read("thinking")))
        for _ in range(3):
            daemon.heard("WATCHDOG=1")
        daemon.process.terminate()
        assert daemon.process.wait(60) == 0
    assert vault.run("log --json").json == []
    with pytest.raises(ProcessLookupError):
        os.kill(model, 0)
