"""Nothing of the memory reaches a host's group chats."""

import json

import pytest

from tests.vaults import Vault


def test_openclaw_gets_no_server_by_default_and_no_block_ever(vault, home):
    assert "no block and no server" in vault.run("connect openclaw").out
    assert "group chats" in vault.run("connect openclaw --block --server", code=2).err
    assert "mcp" not in Vault(home).read(".openclaw/openclaw.json") and not Vault(home).read(".openclaw/**/AGENTS.md")


def test_another_hosts_block_does_not_go_in_its_workspace(vault, home):
    Vault(home).write(".openclaw/workspace/AGENTS.md", "# Agents\n")
    assert "group chats" in vault.run("connect codex --in .openclaw/workspace", code=2).err
    assert Vault(home).read(".openclaw/workspace/AGENTS.md") == "# Agents\n"


DENIED = {"tools": {"deny": ["strata__*"]}}


@pytest.mark.parametrize(
    ("channel", "is_closed"),
    [
        ({}, False),
        ({"groupPolicy": "disabled"}, True),
        ({"groups": {"*": DENIED}}, True),
        ({"groups": {"-1": DENIED}}, False),
        ({"groups": {"*": DENIED, "-1": {"tools": {"deny": ["exec"]}}}}, False),
        ({"groupPolicy": "disabled", "accounts": {"work": {"groupPolicy": "open"}}}, False),
    ],
)
def test_a_server_is_registered_only_if_no_group_gets_its_tools(vault, home, channel, is_closed):
    Vault(home).write(".openclaw/openclaw.json", json.dumps({"channels": {"telegram": channel}}))
    vault.run("connect openclaw --server", code=0 if is_closed else 2)
    vault.maintain()
    assert ('"mcp"' in Vault(home).read(".openclaw/openclaw.json")) == is_closed
