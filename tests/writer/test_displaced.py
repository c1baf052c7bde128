import sys

import pytest

from strata.mcp.access import AgentAccess
from strata.plans.capture import Capture
from tests.vaults import INBOX

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="Only Linux tells whether a file is open for writing.")


@on_linux
def test_displaced_copies_grow_no_faster_than_the_notes(vault):
    agent = AgentAccess(vault.session)
    for number in range(1, 21):
        agent.journal(f"Did chore number {number}", "", "", "")
        agent.remember(Capture(f"Fact number {number}"))
        held = [len(data) for path, data in vault.tree().items() if path.endswith(".held")]
        assert sum(held) <= 3 * len(vault.read(INBOX) + vault.read("10-journal/2026-03-31.md"))
    assert held


@on_linux
def test_a_copy_that_is_still_open_is_kept_however_many_follow(vault):
    vault.write(INBOX, "- first\n")
    with open(vault.root / INBOX, "ab", buffering=0) as editor:
        for number in range(6):
            vault.run(f"remember 'Fact number {number}'")
        editor.write(b"- late\n")
    vault.run("remember Last")
    assert vault.read(INBOX).count("- late\n") == 1
