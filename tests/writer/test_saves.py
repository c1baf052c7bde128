"""A program that saves by emptying a note, and is stalled before it writes."""

import os
import threading
import time

import pytest

from strata.model.change import Care, Change, Splice
from strata.vault import saves
from strata.vault.scan import read_file
from strata.writer import displaced, files
from strata.writer.swap import StaleError, require_as_planned
from tests.vaults import EXPIRED, FRESH, HEAD, MEMORY

pytestmark = pytest.mark.skipif(os.uname().sysname != "Linux", reason="Only Linux tells who has a file open.")


def begin_a_slow_save(file):
    data = file.read_bytes()
    stream = file.open("wb")

    def finish():
        with stream:
            stream.write(data)

    saving = threading.Timer(0.4, finish)
    saving.start()
    return saving


@pytest.mark.parametrize("read", [read_file, files.read_settled])
def test_the_note_is_not_taken_for_empty(tmp_path, read):
    note = tmp_path / "note.md"
    note.write_bytes(b"- Kept.\n")
    saving = begin_a_slow_save(note)
    data = read(note)
    saving.join()
    assert data == b"- Kept.\n"


def test_an_empty_note_that_a_program_has_long_held_open_is_not_waited_for(tmp_path, monkeypatch):
    note = tmp_path / "note.md"
    with note.open("ab"):
        os.utime(note, (time.time() - 60,) * 2)
        monkeypatch.setattr(saves.time, "sleep", lambda _: pytest.fail("It waited."))
        assert read_file(note) == b""


def test_a_plan_for_an_empty_note_is_stale_once_it_has_text(tmp_path):
    (tmp_path / "note.md").write_bytes(b"- Kept.\n")
    with pytest.raises(StaleError):
        require_as_planned(tmp_path, Change("note.md", b"", (Splice(0, 0, b"# Note\n"),), Care.RECORD))


def test_a_late_line_is_not_given_back_under_a_save(vault, monkeypatch):
    vault.memory(EXPIRED + FRESH)
    outwait, saving = saves.outwait_a_save, []

    def emptied_just_before_the_append(note, appended=0):
        if appended and not saving:
            data = note.read_bytes()
            note.write_bytes(data[:-appended])
            saving.append(begin_a_slow_save(note))
            vault.append(MEMORY, data[-appended:].decode())
        outwait(note, appended)

    monkeypatch.setattr(saves, "outwait_a_save", emptied_just_before_the_append)
    with open(vault.root / MEMORY, "ab", buffering=0) as agent:
        vault.maintain()
        agent.write(b"- late\n")
    vault.maintain()
    saving[0].join()
    assert vault.read(MEMORY) == HEAD + FRESH + "- late\n"


@pytest.mark.parametrize("is_emptied_first", [False, True])
def test_a_late_line_that_its_writer_saves_again_stands_once(vault, monkeypatch, is_emptied_first):
    vault.memory(EXPIRED + FRESH)
    note, exchange, unsaved = vault.root / MEMORY, files.exchange, []

    def after_a_line_and_a_read(one, other):
        if other == note.resolve():
            vault.append(MEMORY, "- late\n")
            unsaved.append(note.read_bytes() + b"- later\n")
            exchanged = exchange(one, other)
            if is_emptied_first:
                note.write_bytes(b"")
            return exchanged
        return exchange(one, other)

    def after_the_save(step):
        def run(*arguments):
            if unsaved:
                monkeypatch.setattr(files, "exchange", exchange)
                note.write_bytes(unsaved.pop())
            step(*arguments)

        return run

    monkeypatch.setattr(files, "exchange", after_a_line_and_a_read)
    # The save lands as late as it can: when Strata waits for it, or else just before Strata appends.
    monkeypatch.setattr(saves, "outwait_a_save", after_the_save(saves.outwait_a_save))
    monkeypatch.setattr(displaced, "_append", after_the_save(displaced._append))
    vault.maintain()
    assert vault.read(MEMORY).endswith(FRESH + "- late\n- later\n")
    assert vault.read(MEMORY).count("- late\n") == 1
