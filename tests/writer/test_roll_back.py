import pytest

from strata.writer import writer
from tests.vaults import ARCHIVE, EXPIRED, FRESH, HEAD, MEMORY

WITHDRAWALS = "00-brain/withdrawals.md"


def saving(monkeypatch, vault, path, times):
    """Another program saves that note just before Strata does, when the step's other notes are already written."""
    swap, numbers = writer.swap, iter(range(times))

    def outrun(root, change, *arguments):
        if change.path == path and (number := next(numbers, None)) is not None:
            vault.write(path, vault.read(path).replace("\n# ", f"\nTyped {number}.\n\n# ", 1))
        return swap(root, change, *arguments)

    monkeypatch.setattr(writer, "swap", outrun)


@pytest.fixture
def before(vault):
    vault.write(MEMORY, "\n" + HEAD + EXPIRED + FRESH)
    return vault.read(MEMORY)


def test_the_part_that_was_written_is_taken_back_before_a_second_plan(vault, before, monkeypatch):
    saving(monkeypatch, vault, MEMORY, 1)
    vault.run("forget kafka")
    assert vault.read(MEMORY) == "\nTyped 0.\n" + before.replace(EXPIRED, "")
    assert (vault.read(ARCHIVE).count("kafka"), vault.read(WITHDRAWALS).count("**withdrawn**")) == (1, 1)
    vault.run("undo")
    assert vault.read(MEMORY) == "\nTyped 0.\n" + before and "kafka" not in vault.read(ARCHIVE)


def test_a_note_that_keeps_changing_leaves_nothing_half_done(vault, before, monkeypatch):
    saving(monkeypatch, vault, MEMORY, 99)
    assert "kept changing while it was being edited. Nothing was changed." in vault.run("forget kafka", code=2).err
    assert vault.read(MEMORY).endswith(before) and vault.read(ARCHIVE) + vault.read(WITHDRAWALS) == ""
    assert vault.run("log --json").json == [] and len(vault.search("kafka")) == 1


def test_an_entry_that_had_returned_already_is_not_restored_twice(vault, before, monkeypatch):
    vault.maintain()
    saving(monkeypatch, vault, "60-learnings/archive/2026-03-31.md", 1)
    vault.run("restore kafka")
    assert vault.read(MEMORY) == before.replace("01-10", "03-31")
    assert "kafka" not in vault.read(ARCHIVE) and "Typed 0." in vault.read(ARCHIVE)
