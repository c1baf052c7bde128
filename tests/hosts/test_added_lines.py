"""What a host or its user writes inside a block."""

import pytest

from strata.writer import files
from tests.vaults import INBOX, REVIEW, Vault

BLOCK = ".codex/AGENTS.md"
ADDED = "- Always pack the walnut biscuits\n"


@pytest.fixture
def host(vault, home):
    vault.write("strata.yaml", "autopilot: true\n")
    vault.memory("- Lunch is at noon\n- The van is blue\n")
    vault.run("connect codex")
    Vault(home).replace(BLOCK, "## Anchors", f"{ADDED}## Anchors")
    return Vault(home)


def test_it_waits_in_the_inbox_for_a_tick(vault, host):
    vault.maintain()
    vault.maintain("2026-04-01")
    assert vault.read(INBOX).count("walnut") == 1 and "Lunch" not in vault.read(INBOX)
    assert "walnut" not in host.read(BLOCK) + vault.run("context").out
    vault.replace(REVIEW, "- [ ] Take these words", "- [x] Take these words")
    vault.maintain("2026-04-01")
    assert "walnut" in host.read(BLOCK) and "walnut" not in vault.read(INBOX)


@pytest.mark.parametrize("command", ["forget van", "erase van --yes", "connect codex", "connect codex --remove"])
def test_no_other_command_drops_it(vault, host, command):
    vault.run(command)
    assert host.read(BLOCK).count(ADDED) == 1


def test_an_old_block_that_comes_back_brings_none_of_stratas_lines_to_the_inbox(vault, host):
    old = host.read(BLOCK)
    vault.run("erase 'van is blue' --yes")
    vault.maintain()
    host.write(BLOCK, old)
    vault.maintain("2026-04-01")
    assert "van" not in vault.read(INBOX) + host.read(BLOCK)


def test_a_write_at_the_very_moment_of_a_refresh_is_not_lost(vault, host, monkeypatch):
    exchange, late = files.exchange, ["- Written meanwhile\n"]

    def after_a_write(one, other):
        if other.name == "AGENTS.md" and late:
            host.append(BLOCK, late.pop())
        return exchange(one, other)

    monkeypatch.setattr(files, "exchange", after_a_write)
    assert "write-failed" in [finding["code"] for finding in vault.maintain()["findings"]]
    assert "Written meanwhile" in host.read(BLOCK)
