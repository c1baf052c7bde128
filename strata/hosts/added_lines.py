"""The lines that a host or its user has added inside a block. A refresh leaves them there until the inbox has them."""

import re
from pathlib import Path

from strata.language.words import content_words, phrase_key
from strata.markdown.quoting import plain
from strata.records.block_lines import BlockLines, block_lines, block_lines_file
from strata.records.history import history_of
from strata.records.written_lines import mark_of
from strata.vault.layout import LIVE, Role
from strata.vault.snapshot import Snapshot, remembered
from strata.writer.local import store

_STRATAS_OWN = re.compile(
    r"<!--.*-->|#{1,3} .*|Each project has a context of its own: .*|A round of curation is due: .*|"
    r".* left out for lack of room; search finds them\.|\s*- \(This may no longer hold\.\)"
)
_ADDED_TO_A_MEMORY = re.compile(r"\d{4}-\d\d-\d\d|Later: |\(marked stale\)|\(code\)|\[secret\]")


def added_lines(vault: Snapshot | None, file: Path, block: bytes) -> list[str]:
    """Those that Strata never wrote, less those that this vault's inbox has."""
    lines = [line for line in block.decode(errors="replace").splitlines()[1:-1] if re.search(r"\w", line)]
    if known := block_lines(file):
        marks = set(known.marks)
        lines = [line for line in lines if mark_of(line) not in marks]
    else:
        lines = [line for line in lines if vault and not _STRATAS_OWN.fullmatch(line) and not _is_from(vault, line)]
    inboxes = vault.notes(Role.INBOX) if vault and lines else []
    in_the_inbox = phrase_key(" ".join(inbox.data.decode(errors="replace") for inbox in inboxes))
    return [line for line in lines if phrase_key(line) not in in_the_inbox]


def note_what_is_written(file: Path, block: bytes) -> None:
    """Call it before the block is, or a crash in between would make all its lines someone else's."""
    earlier = block_lines(file)
    if (known := (earlier or BlockLines()).with_those_of(block)) != earlier:
        store(block_lines_file(file), known)


def _is_from(vault: Snapshot, line: str) -> bool:
    """With no marks to go by: one note has all its words, or had them."""
    words = frozenset(content_words(plain(_ADDED_TO_A_MEMORY.sub(" ", line))))
    return any(words <= known for known in _words_by_note(vault))


@remembered
def _words_by_note(vault: Snapshot) -> list[frozenset[str]]:
    notes = map(vault.note, vault.paths_of(*LIVE, Role.ARCHIVE, Role.JOURNAL))
    texts = [*(note.data.decode(errors="replace") for note in notes), " ".join(history_of(vault).quoted_texts())]
    return [frozenset(content_words(text)) for text in texts]
