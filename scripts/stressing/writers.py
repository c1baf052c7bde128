"""The ways in which another program adds a line to a note."""

import os
import random
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

Write = Callable[[bytes], bool]
"""Returns whether it saved over an edit that Strata had made since it read the note."""


class Style(NamedTuple):
    name: str
    open: Callable[[Path], Write]
    saves_whole_files: bool = False


def append(note: Path) -> Write:
    def add(line: bytes) -> bool:
        with note.open("ab") as file:
            file.write(line)
        return False

    return add


def long_lived_descriptor(note: Path) -> Write:
    file = note.open("ab", buffering=0)

    def add(line: bytes) -> bool:
        file.write(line)
        return False

    return add


def save_by_rename(note: Path) -> Write:
    def save(line: bytes) -> bool:
        draft = note.with_name(".draft")
        with note.open("rb") as old:
            draft.write_bytes(old.read() + line)
            draft.replace(note)
            # If the file that was read still has a name, the rename replaced another one.
            return os.fstat(old.fileno()).st_nlink > 0

    return save


def truncating_save(note: Path, share_stalled: float = 0) -> Write:
    def save(line: bytes) -> bool:
        with note.open("rb") as old:
            data = old.read()
            with note.open("wb") as new:
                if random.random() < share_stalled:
                    time.sleep(random.uniform(0, 0.4))
                new.write(data + line)
                return not os.path.sameopenfile(old.fileno(), new.fileno())

    return save


def stalling_save(note: Path) -> Write:
    return truncating_save(note, share_stalled=0.02)


STYLES = (
    Style("Opens, appends and closes", append),
    Style("Keeps one descriptor open", long_lived_descriptor),
    Style("Saves by renaming", save_by_rename, saves_whole_files=True),
    Style("Truncates and writes", truncating_save, saves_whole_files=True),
    Style("Truncates, and at times stalls", stalling_save, saves_whole_files=True),
)
