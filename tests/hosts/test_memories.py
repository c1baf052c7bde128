import shlex

import pytest

from tests.vaults import Vault

FOLDERS = [".openclaw/workspace", ".claude/projects/-code-it's/memory", "elsewhere", "shop", ".hermes/memories"]


@pytest.fixture
def nowhere(empty):
    empty.root = ""
    return empty


@pytest.mark.parametrize("command", ["check", ""])
def test_with_no_vault_it_lists_the_hosts_memories_and_changes_nothing(nowhere, home, command):
    files = Vault(home)
    for folder in FOLDERS:
        files.write(f"{folder}/MEMORY.md", "- A fact\n")
    files.write(".claude/settings.json", '{"autoMemoryDirectory": "~/elsewhere"}')
    files.write(".openclaw/openclaw.json", '{agents: {entries: {shop: {workspace: "~/shop"}}}}')
    files.write(".claude/projects/unused/memory/.keep", "")
    files.write("memory-bank/progress.md", "- Done\n")
    before = files.tree()
    said = nowhere.run(command, code=2).err
    commands = [shlex.split(line)[2:] for line in said.splitlines() if " strata check --vault " in line]
    assert sorted(words[-1] for words in commands) == sorted(str(home / folder) for folder in FOLDERS)
    assert f"strata import {home}/memory-bank" in said and files.tree() == before
    for words in commands:
        nowhere.run(shlex.join(words), code=None)


def test_with_none_it_offers_the_demo(nowhere):
    assert "strata demo" in nowhere.run("check", code=2).err


def test_check_shows_what_is_worth_keeping_and_what_is_outdated(vault):
    vault.memory("- The staging database listens on port 5432.\n")
    vault.journal("03-29", "- Moved the staging database from port 5432 to port 5544.\n")
    vault.journal("03-30", "- The owner wants no deploys on Fridays, from now on\n")
    keepers, _, outdated = vault.run("check").out.partition("Outdated")
    assert "Fridays" in keepers and "5432. (superseded)\n    now: Moved" in outdated
