"""Text from a note that only its owner can read lands in no file that others can."""

import os

import pytest

from tests.vaults import EXPIRED, INBOX, MEMORY, Vault


@pytest.fixture(autouse=True)
def usual_umask():
    earlier = os.umask(0o022)
    yield
    os.umask(earlier)


def open_files_with(vault, word):
    """History is in a closed folder."""
    holders = (path for path, data in vault.tree().items() if word.encode() in data and not path.startswith(".strata"))
    return [path for path in holders if (vault.root / path).stat().st_mode & 0o077]


@pytest.mark.parametrize("command", ["maintain", "tidy --yes", "forget 'Old broker'"])
def test_what_leaves_memory_stays_closed(vault, command):
    vault.maintain("2026-03-30")
    vault.write("strata.yaml", "memory_max_lines: 12\n")
    vault.memory(EXPIRED + "".join(f"\n## Kafka {number}\n\n- kafka note {number}\n" for number in range(4)))
    (vault.root / MEMORY).chmod(0o600)
    vault.run(command)
    assert any(b"kafka" in data for path, data in vault.tree().items() if path.endswith(".md") and path != MEMORY)
    assert open_files_with(vault, "kafka") == open_files_with(vault, "Old broker") == []


def test_a_closed_journal_is_filed_in_closed_notes_and_not_in_an_open_one(vault):
    vault.write("strata.yaml", "autopilot: true\n")
    vault.write("30-knowledge/Decisions.md", "# Decisions\n")
    (vault.root / "30-knowledge/Decisions.md").chmod(0o600)
    vault.journal(
        "03-30", "- The owner said: always water the quince.\n- Decided: we use quince wood, because it is hard.\n"
    )
    (vault.root / "10-journal/2026-03-30.md").chmod(0o600)
    [refusal] = (one for one in vault.maintain()["findings"] if one["code"] == "edit-refused")
    assert "chmod" in refusal["message"] and open_files_with(vault, "quince") == []
    assert "quince wood" in vault.read("30-knowledge/*.md") and (vault.root / MEMORY).stat().st_mode & 0o044
    (vault.root / MEMORY).chmod(0o600)
    vault.maintain()
    assert "water the quince" in vault.read(MEMORY) and open_files_with(vault, "quince") == []


def test_a_closed_inbox_a_block_and_an_import(vault, home, tmp_path):
    vault.write(INBOX, "- The quince is grafted\n")
    other = Vault(tmp_path / "other")
    other.write("MEMORY.md", "- The quince flowers in May\n")
    for file in (vault.root / INBOX, other.root / "MEMORY.md"):
        file.chmod(0o600)
    Vault(home).write(".codex/AGENTS.md", "# Mine\n")
    for command in ("connect codex", f"import {other.root}", "maintain"):
        vault.run(command)
        assert open_files_with(vault, "quince") == open_files_with(Vault(home / ".codex"), "quince") == []
    assert vault.read("30-knowledge/*.md").count("quince") == 2


def test_what_was_archived_before_the_note_was_closed_is_closed_too(vault):
    vault.memory(EXPIRED)
    vault.maintain()
    assert open_files_with(vault, "kafka")
    (vault.root / MEMORY).chmod(0o600)
    vault.maintain("2026-04-01")
    assert open_files_with(vault, "kafka") == open_files_with(vault, "Old broker") == []
