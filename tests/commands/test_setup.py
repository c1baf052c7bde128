"""`setup`, as a newcomer answers it."""

import subprocess
import sys
from pathlib import Path

import pytest

from strata.cli import setup
from strata.records.settings_file import load_settings, load_user_settings
from tests.vaults import Vault, program

RULE = "always sign mails with the first name"
UNDO = "setup --undo --vault .openclaw/workspace"


@pytest.fixture
def machine(home, monkeypatch):
    """The home folder, with OpenClaw's workspace and Codex's config. No vault is named."""
    files = Vault(home)
    files.write(".openclaw/workspace/MEMORY.md", "# Memory\n\n- The van is blue\n")
    files.write(".openclaw/workspace/memory/2026-03-30.md", f"- The owner said: {RULE}.\n")
    files.write(".codex/config.toml", "# Mine\n")
    monkeypatch.setenv("PATH", "")
    program(monkeypatch, "systemctl")
    return files


@pytest.fixture
def run(empty, monkeypatch):
    empty.root = ""

    def answering(command, answers=None, **options):
        monkeypatch.setattr(setup, "_has_a_terminal", lambda: answers is not None)
        return empty.run(command, stdin="".join(f"{answer}\n" for answer in answers or ()), **options).out

    return answering


def own_files(machine):
    return {
        path: data
        for path, data in machine.tree().items()
        if not path.startswith((".cache", ".config/strata", "bin/")) and ".strata/" not in path
    }


def test_the_defaults_end_in_a_looked_after_memory_and_one_command_takes_it_back(machine, run):
    before = own_files(machine)
    said = run("setup", [""] * 9)
    assert RULE in machine.read(".openclaw/workspace/MEMORY.md") and f"+- The owner said: {RULE}" in said
    assert machine.read(".openclaw/hooks/strata/*") and machine.read(".config/systemd/user/*")
    assert machine.read(".codex/*") == "# Mine\n" and not load_user_settings().model_command
    assert said.endswith("strata setup --undo --vault ~/.openclaw/workspace\n")
    run(UNDO)
    assert own_files(machine) == before
    run(UNDO, code=2)
    assert f"+- The owner said: {RULE}" in run("setup", [""] * 9)
    run("setup --undo")
    assert own_files(machine) == before


def test_a_no_changes_nothing(machine, run):
    before = machine.tree()
    assert (
        "Nothing was changed" in run("setup", ["7", "q", "~", "~nobody5/x", "~/.codex/config.toml", "1", "n"])
        and machine.tree() == before
    )


def test_a_new_vault_learns_from_conversations_with_a_model(machine, run, monkeypatch):
    before = own_files(machine)
    program(monkeypatch, "codex", exit_code=1)
    said = run("setup", [r"~/my\ notes", *"yyynyyny"])
    assert "That failed" in said and load_user_settings().model_command[0] == "codex"
    assert "my notes" in machine.read(".codex/config.toml") and ".codex" in machine.read(
        ".config/strata/conversations/*"
    )
    run("setup --undo --vault 'my notes'")
    assert own_files(machine) == before and not load_user_settings().model_command
    assert ".codex" not in machine.read(".config/strata/conversations/*")


def test_one_that_was_cut_short_can_be_taken_back(machine, run):
    before = own_files(machine)
    assert "--undo" in run("setup", ["1", *"yyy"], code=2) and own_files(machine) != before
    run(UNDO)
    assert own_files(machine) == before


@pytest.mark.parametrize("has_run_since", [False, True])
def test_what_was_written_since_stays(machine, run, has_run_since):
    run("setup", [""] * 9)
    vault = Vault(machine.root / ".openclaw/workspace")
    vault.append("strata/inbox.md", "- The shed key is under the pot\n")
    if has_run_since:
        vault.maintain("2026-04-01")
    run(UNDO)
    assert vault.search("shed") and RULE not in vault.read("MEMORY.md") and not load_settings(vault.root).autopilot


def test_without_a_terminal_it_prints_a_script_that_runs(machine, run, monkeypatch):
    program(monkeypatch, "codex")
    before, script = own_files(machine), run("setup")
    assert (
        own_files(machine) == before and "\n# strata connect codex --curate --vault ~/.openclaw/workspace\n" in script
    )
    subprocess.run(["/bin/sh", "-ec", f'strata() {{ "{sys.executable}" -m strata "$@"; }}\n{script}'], check=True)
    assert RULE in machine.read(".openclaw/workspace/MEMORY.md") and not load_user_settings().model_command


def test_one_projects_memory_is_not_the_first_choice_or_given_to_all(home, run):
    Vault(home).write(".claude/projects/-code-a/memory/MEMORY.md", "- [A](a.md)\n")
    assert "\nstrata init ~/memory " in run("setup") and "\nstrata connect claude" in run("setup")
    assert "\n# strata connect claude --vault" in run("setup --vault .claude/projects/-code-a/memory")


@pytest.mark.parametrize(
    "text",
    [
        "",
        "stable_days: 9",
        "autopilot: no  # later\r\n",
        "{stable_days: 9}\n",
        "autopilot:\n",
        '\ufeff"autopilot": false\n',
    ],
)
def test_the_switch_is_set_however_the_settings_are_written(vault, text):
    vault.write("strata.yaml", text)
    vault.run("init --autopilot")
    settings = load_settings(Path(vault.root))
    assert settings.autopilot and (settings.stable_days == 9) == ("9" in text)
    assert ("# later" in vault.read("strata.yaml")) == ("later" in text)


def test_a_second_setup_does_not_make_the_owners_lines_its_own(machine, run):
    run("setup", [""] * 9)
    report = ".openclaw/workspace/strata/maintenance/2026-03-31.md"
    machine.append(report, "The shed key is under the pot.\n")
    run("setup", [""] * 9)
    run(UNDO)
    assert "shed key" in machine.read(report)


def test_no_run_is_made_without_a_yes(machine, run):
    machine.append(".openclaw/workspace/MEMORY.md", "- Old saw [last_used: 2026-01-04]\n")
    assert "It is as it was" in run("setup", ["1", "y", *"nnnnnnn"])


def test_notes_with_no_memory_are_offered_one_and_left_as_they_were(machine, run):
    notes = Vault(machine.root / "notes")
    notes.write("Kiln.md", "It cools in nine hours.\n")
    notes.write("strata.yaml", "stable_days: 9")
    (notes.root / "templates").mkdir()
    before = own_files(machine)
    run("setup --vault notes", [""] * 9)
    assert notes.read("00-brain/MEMORY.md")
    run("setup --undo")
    assert own_files(machine) == before and (notes.root / "templates").is_dir()
