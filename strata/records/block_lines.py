"""The lines that Strata has written into the block of a host's file, as marks. Any other line there is someone's."""

import os
from pathlib import Path

from strata.model.change import digest_of
from strata.records.formats import Record, read_record
from strata.records.written_lines import marks_of
from strata.vault.locate import config_folder

_MOST_KEPT = 5_000


class BlockLines(Record, frozen=True, kw_only=True):
    version: int = 1
    marks: tuple[str, ...] = ()
    """Oldest first. Those of earlier days stay, since a backup or a checkout can bring an old block back."""

    def with_those_of(self, block: bytes) -> "BlockLines":
        new = marks_of(block.decode(errors="replace"))
        older = (mark for mark in self.marks if mark not in new)
        return BlockLines(marks=(*older, *new)[-_MOST_KEPT:])


def block_lines_file(file: Path) -> Path:
    return config_folder() / "blocks" / f"{digest_of(os.fsencode(file.resolve()))}.json"


def block_lines(file: Path) -> BlockLines | None:
    """None for a block that was written before these were kept."""
    return read_record(block_lines_file(file), BlockLines)
