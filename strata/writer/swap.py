"""One change to one file: compare, stage, exchange, salvage."""

import errno
import os
import shutil
from datetime import date
from pathlib import Path

from strata.markdown.second_opinion import loses_text, objection
from strata.model.change import Care, Change, digest_of
from strata.records.displaced import Displaced
from strata.writer import files
from strata.writer.displaced import Slot


class StaleError(Exception):
    """The file is no longer what the change was planned against."""


def require_as_planned(root: Path, change: Change) -> bytes:
    """Returns what the file holds now: what was planned against, and whatever was appended since."""
    file = root / change.path
    if change.before is None:
        if os.path.lexists(file):
            raise StaleError
        return b""
    try:
        current = files.read_settled(file, len(change.before))
    except FileNotFoundError:
        raise StaleError from None
    if not _carries_on(current, change.before):
        raise StaleError
    if len(current) > len(change.before):
        # An appended line may carry on the very entry that is being moved.
        at_the_end = any(splice.end >= len(change.before.rstrip()) for splice in change.splices)
        if change.delete or (change.care is Care.NOTE and at_the_end and objection(current, change.splices)):
            raise StaleError
    return current


def swap(root: Path, change: Change, record: Path, today: date) -> Slot:
    """Makes the change. The caller salvages from the slot that it returns."""
    if change.destination and change.before is not None:
        notes = [root / path for path in change.destinations]
        if not all(map(Path.is_file, notes)) or loses_text(
            change.before, change.splices, b"\n".join(map(Path.read_bytes, notes))
        ):
            raise StaleError
    try:
        return _swap(root, change, record, today, beside=False)
    except OSError as error:
        if error.errno != errno.EXDEV:
            raise
        return _swap(root, change, record, today, beside=True)


def has_exchange(folder: Path) -> bool:
    """Tries it on two scratch files."""
    one, other = (folder / f".{os.getpid()}-{number}.strata-new" for number in (1, 2))
    try:
        files.write_new(one, b"")
        files.write_new(other, b"")
        return files.exchange(one, other)
    finally:
        files.remove(one)
        files.remove(other)


def _carries_on(now: bytes, earlier: bytes) -> bool:
    """Whether a file was at most appended to. One that was empty may have been read in the middle of a save."""
    return now.startswith(earlier) if earlier else not now


def _swap(root: Path, change: Change, record: Path, today: date, *, beside: bool) -> Slot:
    current = require_as_planned(root, change)
    after = change.after
    appended_since = current[len(change.before or b"") :]
    new = None if after is None else after + appended_since
    staged = "" if new is None else digest_of(new)
    label = Displaced(
        path=change.path, day=today, staged=staged, size=len(current), digest=digest_of(current), beside=beside
    )
    slot = Slot(root, record, label)
    files.make_folder(record.parent)
    files.make_folder(slot.note.parent)
    slot.discard()
    try:
        if new is not None:
            files.write_new(slot.held, new, None if change.before is None else slot.note, closed=change.closed)
        slot.update()
        _put_in_place(slot, change, current)
    except (OSError, StaleError) as error:
        if not (record.exists() and slot.was_exchanged()):
            slot.discard()
        if isinstance(error, FileExistsError | FileNotFoundError):
            raise StaleError from None
        raise
    return slot


def _put_in_place(slot: Slot, change: Change, compared: bytes) -> None:
    note = slot.note
    if change.before is None:
        files.move_without_replacing(slot.held, note)
    elif not _carries_on(files.read_settled(note, len(compared)), compared):
        # Staging took a while, so the note was compared once more.
        raise StaleError
    elif change.delete:
        os.rename(note, slot.held)
    elif not files.exchange(slot.held, note):
        _keep_under_another_name(note, slot.spare)
        os.replace(slot.held, note)
        os.rename(slot.spare, slot.held)
    files.sync_folder(note.parent)
    files.sync_folder(slot.held.parent)


def _keep_under_another_name(note: Path, spare: Path) -> None:
    try:
        os.link(note, spare)
    except OSError as error:
        if error.errno == errno.EXDEV:
            raise
        shutil.copy2(note, spare)
