"""OpenClaw's hook, by which a private chat gets the context."""

import json
import shlex

import pytest

from tests.guard import RULE, as_a_workspace, record
from tests.vaults import Vault

CONFIG = ".openclaw/openclaw.json"


@pytest.fixture
def workspace(empty):
    return as_a_workspace(empty)


def hook(vault, folder=None, agent="main"):
    return vault.run(f"hook --workspace {shlex.quote(str(folder or vault.root))} --agent {agent}").out


def test_it_gives_what_the_host_does_not_load_itself(workspace):
    workspace.write("memory/2026-03-29.md", "- Next: paint the van\n")
    given = hook(workspace)
    assert "paint the van" in given and "--query" in given and "is blue" not in given and "bank" not in given


def test_another_agent_gets_nothing_unless_the_vault_is_its_workspace(workspace, home):
    assert "is blue" in hook(workspace, home) and hook(workspace, home, "helpdesk") == ""
    assert "--query" in hook(workspace, agent="helpdesk")


def test_the_agent_is_asked_for_the_waiting_edits_until_it_has_written_the_note(workspace, home):
    record(workspace, "MEMORY.md")
    workspace.maintain()
    [waiting] = workspace.root.glob("strata/waiting/*.md")
    assert f"strata/waiting/{waiting.name}" in hook(workspace) and "waiting" not in hook(workspace, home)
    workspace.write("MEMORY.md", f"- {RULE}\n", modified="2099-01-01")
    assert "waiting" not in hook(workspace)


def test_a_diff_that_someone_else_wrote_in_is_not_given_to_the_agent(workspace):
    record(workspace, "MEMORY.md")
    workspace.maintain()
    [waiting] = workspace.root.glob("strata/waiting/*.md")
    workspace.replace(f"strata/waiting/{waiting.name}", "first name", "bank card")
    assert "waiting" not in hook(workspace)


@pytest.mark.parametrize(
    ("hooks", "gets_an_entry"),
    [({}, True), ({"enabled": True}, False), ({"enabled": True, "entries": {"mine": {"enabled": True}}}, True)],
)
def test_the_users_other_hooks_stay_on_and_the_daily_run_leaves_this_one(vault, home, hooks, gets_an_entry):
    files, theirs = Vault(home), json.dumps({"hooks": {"internal": hooks}}, indent=2)
    files.write(CONFIG, theirs)
    vault.run("connect openclaw")
    vault.maintain()
    assert ("strata" in files.read(CONFIG)) == gets_an_entry
    assert json.dumps(str(vault.root)) in files.read(".openclaw/hooks/strata/handler.js")
    vault.run("connect openclaw --remove")
    assert Vault(home / ".openclaw").tree() == {"openclaw.json": theirs.encode()}
