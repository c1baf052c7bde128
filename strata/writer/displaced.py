"""A note's old file, kept and watched: another program may still be writing to it."""

import os
from collections import Counter
from collections.abc import Iterator
from datetime import date
from pathlib import Path

import msgspec

from strata.model.change import digest_of
from strata.records.displaced import Displaced
from strata.records.formats import read_record
from strata.vault import saves
from strata.writer import files
from strata.writer.local import local_folder, set_aside, store

RETENTION_DAYS = 7
_KEPT_OF_A_NOTE = 2
"""Even if nobody has them open, for a program that is just now opening one."""
_MOST_APPENDS = 3
_MOST_READS = 5


class Slot:
    """Where a note's new content is staged and where, after the exchange, its old file is held."""

    def __init__(self, root: Path, record: Path, label: Displaced) -> None:
        self.root = root
        self.record = record
        self.label = label

    @classmethod
    def record_named(cls, root: Path, name: str) -> Path:
        return local_folder(root) / "displaced" / f"{name}.json"

    @classmethod
    def load(cls, root: Path, record: Path) -> "Slot | None":
        label = read_record(record, Displaced)
        return cls(root, record, label) if label else None

    @property
    def note(self) -> Path:
        return (self.root / self.label.path).resolve()

    @property
    def held(self) -> Path:
        if self.label.beside:
            return self.note.with_name(f".{self.record.stem}.strata-held")
        return self.record.with_suffix(".held")

    @property
    def spare(self) -> Path:
        """A second name for the old file, on a file system with no exchange."""
        return self.held.with_suffix(".spare")

    def update(self, **fields: object) -> None:
        self.label = msgspec.structs.replace(self.label, **fields)
        store(self.record, self.label)

    def was_exchanged(self) -> bool:
        """Tells, after a crash too, whether the note got its new content."""
        if not self.held.exists():
            if self.spare.exists():
                self.spare.rename(self.held)
            # A deletion stages nothing; its held file appears when the note goes.
            return bool(self.label.staged)
        return digest_of(self.held.read_bytes()) != self.label.staged

    def discard(self) -> None:
        # The label goes first: without its staged file it would pass for a change that was made.
        for file in (self.record, self.spare, self.held):
            files.remove(file)

    def salvage(self, today: date) -> bool:
        """Bytes appended to the old file go back into the note; any other change becomes a conflict copy.

        Returns whether there was anything to save.
        """
        label = self.label
        data = files.read_settled(self.held, label.size) if self.held.exists() else b""
        if not label.digest:
            # An erasure was cut short while it blanked the file.
            self.update(digest=digest_of(data[: label.size]))
            label = self.label
        appended_to = digest_of(data[: label.size]) == label.digest
        if not data or (appended_to and len(data) == label.size):
            return False
        if not (appended_to and self._give_back(data)):
            self._keep_as_conflict_copy(data, today)
        self.update(size=len(data), digest=digest_of(data), day=today, returning=None)
        return True

    def _give_back(self, data: bytes) -> bool:
        """Appends to the note what the old file has gained. False if that would not stay there."""
        start = self.label.size
        if self.label.returning:
            # An earlier try was cut short, before or after its append.
            end, seen = self.label.returning
            if self._note_holds(data[start:end], seen):
                start = end
            self.update(size=start, digest=digest_of(data[:start]), returning=None)
        late = data[start:]
        if not late:
            return True
        # A program that saves whole files may have read the old file last, and so carries its own lines over.
        saves.outwait_a_save(self.note)
        seen = self._read_note().count(late)
        self.update(returning=(len(data), seen))
        for _ in range(_MOST_APPENDS):
            current = self._read_note()
            if current.startswith(data):
                return True
            needs_a_line_end = data[:start].endswith(b"\n") and current[-1:] not in (b"", b"\n")
            addition = b"\n" + late if needs_a_line_end else late
            _append(self.note, addition)
            saves.outwait_a_save(self.note, len(addition))
            if self._note_holds(late, seen):
                return True
        return False

    def _note_holds(self, late: bytes, seen: int) -> bool:
        """Whether it has these bytes more than `seen` times. One read could fall in the middle of a save."""
        return any(self._read_note().count(late) > seen for _ in range(_MOST_READS))

    def _read_note(self) -> bytes:
        return files.read_settled(self.note) if self.note.exists() else b""

    def _keep_as_conflict_copy(self, data: bytes, today: date) -> None:
        note = self.root / self.label.path
        copy = note.with_name(f"{note.stem} (Strata conflicted copy {today} {digest_of(data)[:6]}){note.suffix}")
        if not copy.exists() or copy.read_bytes() != data:
            files.make_folder(copy.parent)
            files.remove(copy)
            files.write_new(copy, data, self.held)
            files.sync_folder(copy.parent)


def slots(root: Path, folder: Path) -> Iterator[Slot]:
    """Oldest first: a record's name starts with the number of its run."""
    records = (folder / "displaced").glob("*.json")
    for record in sorted(records, key=lambda record: (len(record.name.partition("-")[0]), record.name)):
        if slot := Slot.load(root, record):
            yield slot
        else:
            set_aside(record)


def tend_displaced(root: Path, today: date) -> None:
    """Looks at every old file again, and drops those to which nothing more can be written."""
    every = list(slots(root, local_folder(root)))
    newer = Counter(slot.label.path for slot in every)
    for slot in every:
        newer[slot.label.path] -= 1
        if not slot.was_exchanged() or not slot.held.exists():
            slot.discard()
            continue
        # Asked before the last look, or a write could fall in between.
        is_open = saves.is_open_for_writing(slot.held)
        slot.salvage(today)
        is_expired = abs((today - slot.label.day).days) > RETENTION_DAYS
        if (is_expired and not is_open) or (is_open is False and newer[slot.label.path] >= _KEPT_OF_A_NOTE):
            slot.discard()
    for held in (local_folder(root) / "displaced").glob("*.held"):
        if not held.with_suffix(".json").exists() and not held.with_suffix(".damaged").exists():
            files.remove(held)


def _append(file: Path, data: bytes) -> None:
    with open(file, "ab") as stream:
        stream.write(data)
        stream.flush()
        os.fsync(stream.fileno())
