"""OpenClaw stops loading a note that was edited from outside."""

import pytest

from strata.mcp.access import AgentAccess
from strata.model.errors import StrataError
from strata.search.filters import Filter
from tests.guard import JOURNAL, RULE, TEXT, as_a_workspace, record
from tests.vaults import EXPIRED, Vault
from tests.writer.crashes import killed_at


@pytest.fixture
def workspace(empty):
    return as_a_workspace(empty)


def waiting(workspace):
    return workspace.read("strata/waiting/*.md")


@pytest.mark.parametrize("state", [".openclaw", ".openclaw-work", "elsewhere"])
def test_the_daily_runs_edits_wait_as_a_diff(workspace, home, monkeypatch, state):
    monkeypatch.setenv("OPENCLAW_STATE_DIR", str(home / "elsewhere"))
    database = record(workspace, "MEMORY.md", state=state)
    before = Vault(database.parent).tree()
    for day in ("2026-03-31", "2026-04-01"):
        result = workspace.maintain(day)
        assert workspace.read("MEMORY.md") == TEXT and not result["applied"] and not workspace.read("strata/archive/*")
        assert f"\n-{EXPIRED}" in waiting(workspace) and waiting(workspace).count(f"\n+- The owner said: {RULE}") == 1
    assert "edit-waiting" in [finding["code"] for finding in result["findings"]] and "bank" not in waiting(workspace)
    assert Vault(database.parent).tree() == before


def test_a_diff_that_the_agent_carried_out_stays_while_it_alone_has_a_line(workspace):
    record(workspace, "MEMORY.md")
    workspace.maintain()
    workspace.replace("MEMORY.md", EXPIRED, f"- The owner said: {RULE}.\n")
    assert "edit-waiting" not in [finding["code"] for finding in workspace.maintain("2026-04-01")["findings"]]
    assert "Old broker" in waiting(workspace)


@pytest.mark.parametrize(
    "command", ["forget van", "remember 'The van is red' --replaces 'van is blue'", "tidy --yes", "accept {}"]
)
def test_a_command_leaves_its_edit_waiting(workspace, command):
    workspace.write("strata.yaml", "memory_max_lines: 9\n" if "tidy" in command else "")
    record(workspace, "MEMORY.md")
    name = workspace.suggestions()[0]["id"]
    assert "strata/waiting/" in workspace.run(command.format(name), code=2).err
    assert workspace.read("MEMORY.md") == TEXT and "--- MEMORY.md" in waiting(workspace)
    workspace.run(f"--edit-guarded {command.format(name)}")
    assert workspace.read("MEMORY.md") != TEXT


def test_erase_names_the_note_and_copies_no_word(workspace):
    record(workspace, "MEMORY.md")
    assert "MEMORY.md" in workspace.run("erase 'van is blue' --yes", code=2).err
    assert [path for path, data in workspace.tree().items() if b"van is" in data] == ["MEMORY.md"]


def test_the_setting_lets_the_daily_run_edit_and_the_risk_is_reported_until_it_is_undone(workspace):
    record(workspace, "MEMORY.md")
    workspace.append("strata.yaml", "edit_guarded_notes: true\n")
    workspace.maintain()
    assert RULE in workspace.read("MEMORY.md") and "trust-at-risk" in workspace.codes()
    workspace.run("undo")
    assert "trust-at-risk" not in workspace.codes()


def test_the_agents_tools_edit_no_guarded_note(workspace):
    workspace.write("memory/2026-03-31.md", "- Began.\n")
    record(workspace, "MEMORY.md")
    record(workspace, "memory/2026-03-31.md")
    agent = AgentAccess(workspace.session)
    agent.journal("Mended the gate", "", "", "")
    with pytest.raises(StrataError, match="OpenClaw guards"):
        agent.forget("van", "")
    assert (workspace.read("MEMORY.md"), workspace.read("memory/2026-03-31.md")) == (TEXT, "- Began.\n")
    assert "Mended" in workspace.read("memory/2026-03-31-2.md")


def test_an_untrusted_note_is_reported_and_reaches_no_prompt(workspace):
    workspace.run("context")
    for path in ("MEMORY.md", JOURNAL):
        record(workspace, path, "untrusted")
    severities = {one["path"]: one["severity"] for one in workspace.findings("note-untrusted")}
    assert severities == {"MEMORY.md": "error", JOURNAL: "info"}
    workspace.maintain()
    agent = AgentAccess(workspace.session)
    told = repr(
        [agent.context("", None), agent.recall("van mails", Filter(), 9), agent.worksheet(None), agent.suggestions()]
    )
    told += workspace.read("strata/summary/*.md")
    assert "van is" not in told and RULE not in told and workspace.search("van")


def test_a_vault_that_links_to_the_workspaces_file_is_guarded_too(workspace, tmp_path):
    record(workspace, "MEMORY.md")
    other = Vault(tmp_path / "other")
    (other.root / "MEMORY.md").symlink_to(workspace.root / "MEMORY.md")
    other.maintain()
    assert workspace.read("MEMORY.md") == TEXT


def test_another_workspaces_record_guards_nothing_and_a_damaged_one_everything(workspace, tmp_path):
    other = Vault(tmp_path / "other")
    other.write("MEMORY.md", TEXT)
    database = record(other, "MEMORY.md")
    assert workspace.run("maintain --dry-run --json").json["archived_count"] == 1
    database.write_text("no database")
    assert "trust-at-risk" in [finding["code"] for finding in workspace.maintain()["findings"]]
    assert workspace.read("MEMORY.md") == TEXT


def test_a_run_that_was_cut_short_does_not_go_on_in_a_note_that_is_guarded_since(workspace, tmp_path):
    for step in range(1, 12):
        vault = Vault(tmp_path / f"cut {step}")
        vault.write("MEMORY.md", TEXT)
        killed_at(step, lambda vault=vault: vault.run("maintain", code=...))
        record(vault, "MEMORY.md")
        left = vault.read("MEMORY.md")
        vault.maintain()
        assert vault.read("MEMORY.md") == left
