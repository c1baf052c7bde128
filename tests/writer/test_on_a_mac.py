"""With stand-ins for the two calls that only macOS has."""

import fcntl
import os
import socket

import pytest

from strata.writer import files, machine
from tests.vaults import EXPIRED, MEMORY


@pytest.fixture
def named(monkeypatch):
    def name(host, hardware=b"0123456789abcdef"):
        monkeypatch.setattr(socket, "gethostname", lambda: host)
        monkeypatch.setattr(machine, "_hardware_id", lambda: hardware)

    return name


def test_a_new_host_name_changes_neither_the_maintainer_nor_its_folder(vault, named):
    named("Desk.local", hardware=b"")
    vault.run("remember 'From the earlier release'")
    named("Desk.local")
    vault.run("remember 'From this one'")
    vault.write("strata.yaml", f"maintainer: {machine.machine()}\nquiet_seconds: 0\n")
    named("cafe-7.lan")
    vault.memory(EXPIRED)
    vault.run("daemon --once")
    assert EXPIRED not in vault.read(MEMORY) and os.listdir(vault.root / ".strata/local/machines") == [
        machine.machine()
    ]


@pytest.mark.parametrize("is_supported", [True, False])
def test_a_file_and_its_folder_are_flushed_in_full_where_that_can_be_done(tmp_path, monkeypatch, is_supported):
    calls = []

    def control(descriptor, command):
        if not is_supported:
            raise OSError
        calls.append(command)

    monkeypatch.setattr(fcntl, "F_FULLFSYNC", 51, raising=False)
    monkeypatch.setattr(fcntl, "fcntl", control)
    monkeypatch.setattr(os, "fsync", lambda descriptor: calls.append("fsync"))
    files.replace(tmp_path / "a", b"text")
    assert calls == [51 if is_supported else "fsync"] * 2
