"""The daemon and the MCP server take snapshot after snapshot, and must let go of each."""

import gc
import json
import signal

import pytest

from strata.daemon import monitor
from strata.daemon.loop import Daemon
from strata.mcp.access import AgentAccess
from strata.mcp.server import build_server
from strata.report.inspection import inspect
from strata.vault.disk import Disk
from tests.vaults import EXPIRED, MEMORY


@pytest.fixture
def scans_in_memory(vault):
    vault.memory(EXPIRED)
    gc.disable()
    yield lambda: sum(type(thing) is Disk and thing.root == vault.root for thing in gc.get_objects())
    gc.enable()


def test_the_check_after_the_daily_run_holds_only_its_own_scan(vault, scans_in_memory, monkeypatch):
    vault.write("strata.yaml", "schedule: 00:00\nquiet_seconds: 0\n")
    held = []

    def counting(snapshot):
        held.append(scans_in_memory())
        return inspect(snapshot)

    monkeypatch.setattr(monitor, "inspect", counting)
    monkeypatch.setattr(signal, "signal", lambda *_: None)
    monkeypatch.setattr(Daemon, "_sleep", lambda daemon: daemon._signalled(signal.SIGTERM))
    Daemon(vault.session()).run()
    assert "Old broker" not in vault.read(MEMORY)
    assert len(held) > 1 and set(held) == {1}


def test_a_tool_call_leaves_no_scan_behind(vault, scans_in_memory):
    server = build_server(AgentAccess(vault.session))
    for tool in ("status", "review"):
        assert not server.reply_to(json.dumps({"id": 1, "method": "tools/call", "params": {"name": tool}}))["result"][
            "isError"
        ]
        assert scans_in_memory() == 0
