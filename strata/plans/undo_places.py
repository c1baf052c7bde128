"""Finds what a run wrote in a note that has changed since: whole if it can, and else piece by piece."""

import re
from itertools import product
from typing import NamedTuple

from strata.markdown.lines import Span, merged
from strata.markdown.removal import removal_of_spans
from strata.markdown.tags import without_bookkeeping
from strata.memory.pointer import is_a_pointer
from strata.memory.sources import without_marks
from strata.model.change import Splice
from strata.model.note import Note
from strata.records.runs import Hunk, Run
from strata.vault.snapshot import Snapshot

_LINE_START = rb"(?:(?<![^\r\n])|(?<=^\xef\xbb\xbf))"
_STARTS_A_PIECE = re.compile(r"#{1,6} |[-*+] |\d+[.)] |§|<!--")
_HEADING = re.compile(r"(#{1,6}) ")
_AGEING = re.compile(r" ?\[last_used: [^\[\]]*\](?: ⚡)?")
_LABEL_OF_A_RECORD = re.compile(r"(?<=<!-- strata:entry \w{8}) .*")


def locate(data: bytes, hunk: Hunk) -> int | None:
    """The one place that holds what the run wrote, with as many of its old neighbours as are left."""
    new = hunk.new.encode()
    lines_above, lines_below = (text.encode().splitlines(keepends=True) for text in (hunk.above, hunk.below))
    aboves = [b"".join(lines_above[first:]) for first in range(len(lines_above) + 1)]
    belows = [b"".join(lines_below[:last]) for last in range(len(lines_below), -1, -1)]
    for above, below in sorted(product(aboves, belows), key=lambda pair: -len(pair[0] + pair[1])):
        if (needle := above + new + below).strip():
            places = [found.start() for found in re.finditer(rb"%b(?=%b)" % (_LINE_START, re.escape(needle)), data)]
            if len(places) == 1:
                return places[0] + len(above)
    emptied_the_note = not new and not (hunk.above + hunk.below).strip()
    return 0 if emptied_the_note else None


def is_as_it_was(data: bytes, hunk: Hunk) -> bool:
    """Someone has taken the change back by hand, or an editor has saved its old copy over it."""
    # The lines around it may be the run's work too, and have been taken back with it.
    old, new = hunk.old.encode(), hunk.new.encode()
    if old.strip() and new not in data and re.search(_LINE_START + re.escape(old), data):
        return True
    as_it_was = (hunk.above + hunk.old + hunk.below).encode()
    if hunk.below.strip():
        return as_it_was in data
    return bool(as_it_was.strip()) and data.rstrip().endswith(as_it_was.rstrip())


class _Piece(NamedTuple):
    """An item, a paragraph or a heading."""

    start: int
    end: int
    text: str

    @property
    def key(self) -> str:
        """Its words, without what a later run may have added to them or changed."""
        words = without_marks(without_bookkeeping(_LABEL_OF_A_RECORD.sub("", self.text)))
        return _HEADING.sub("# ", words.replace("⚡", "")).strip()


class Piecewise:
    """Takes hunks back where later runs of Strata's have added among their lines, or have marked or moved those."""

    def __init__(self, vault: Snapshot, later_runs: list[Run]) -> None:
        self._vault = vault
        self._later = [
            (vault.present_path(edit.path), hunk) for run in later_runs for edit in run.edits for hunk in edit.hunks
        ]

    def splices(self, path: str, hunk: Hunk) -> dict[str, list[Splice]] | None:
        """By note. None if some of the hunk is gone or changed, and no later run accounts for that."""
        note = self._vault.note(path)
        if not note.outline.generated and all(path != edited for edited, _ in self._later):
            return None
        added, removed = _pieces(hunk.new), _pieces(hunk.old)
        aged = {new: old for new in added for old in removed if _AGEING.sub("", new.text) == _AGEING.sub("", old.text)}
        found = self._found(path, added, hunk.offset)
        missing = [piece for piece in added if piece not in found]
        if not all(self._was_taken_later(path, piece) for piece in missing):
            return None
        # A tag that a later run has changed again is that run's to take back.
        untouched = (new for new in aged if new in found and found[new].text == new.text)
        splices = [Splice(found[new].start, found[new].end, aged[new].text.encode()) for new in untouched]
        leaving = [found[piece] for piece in found if piece not in aged]
        splices += removal_of_spans(note, _spans_of(note, leaving))
        # The pointer of a later tidy has all the links of an earlier one.
        returning = [old for old in removed if old not in aged.values() and not (missing and _is_a_pointer(old))]
        if returning:
            place = leaving[0].start if leaving else self._place_of(path, hunk)
            if place is None:
                return None
            text = hunk.old if len(returning) == len(removed) else "".join(piece.text for piece in returning)
            splices.append(Splice(place, place, text.encode() if text.endswith("\n") else f"{text}\n".encode()))
        return self._where_they_went([piece for piece in missing if piece not in aged], but=path) | {path: splices}

    def _found(self, path: str, pieces: list[_Piece], near: int) -> dict[_Piece, _Piece]:
        """Each with its like in the note. Of several, that is the nearest to one that stands there only once."""
        by_key: dict[str, list[_Piece]] = {}
        for piece in _pieces(self._vault.note(path).data.decode()):
            by_key.setdefault(piece.key, []).append(piece)
        likes = {piece: by_key[piece.key] for piece in pieces if piece.key in by_key}
        near = next((places[0].start for places in likes.values() if len(places) == 1), near)
        return {piece: min(places, key=lambda place: abs(place.start - near)) for piece, places in likes.items()}

    def _was_taken_later(self, path: str, piece: _Piece) -> bool:
        return any(piece.key == old.key for edited, hunk in self._later if edited == path for old in _pieces(hunk.old))

    def _where_they_went(self, pieces: list[_Piece], *, but: str) -> dict[str, list[Splice]]:
        """Their removal from the memory notes to which later runs filed or moved them. The archive keeps its own."""
        splices = {}
        for path in {edited for edited, _ in self._later} - {but}:
            if self._vault.exists(path) and self._vault.layout.role(path).is_live:
                arrived = {new.key for edited, hunk in self._later if edited == path for new in _pieces(hunk.new)}
                found = self._found(path, [piece for piece in pieces if piece.key in arrived], 0)
                splices[path] = removal_of_spans(
                    self._vault.note(path), _spans_of(self._vault.note(path), list(found.values()))
                )
        return splices

    def _place_of(self, path: str, hunk: Hunk) -> int | None:
        """Beside a neighbour that is left, or else where a later run took its neighbours from."""
        above, below = (self._found(path, _pieces(text), hunk.offset) for text in (hunk.above, hunk.below))
        if above or below:
            return list(above.values())[-1].end if above else next(iter(below.values())).start
        neighbours = {piece.key for piece in _pieces(hunk.above + hunk.below)}
        for edited, later in self._later:
            if edited == path and any(piece.key in neighbours for piece in _pieces(later.old)):
                return locate(self._vault.note(path).data, later)
        return None


def _pieces(text: str) -> list[_Piece]:
    pieces: list[_Piece] = []
    position, is_open = 0, False
    for line in text.encode().splitlines(keepends=True):
        words, start, position = line.decode(), position, position + len(line)
        if is_open and words.strip() and not _STARTS_A_PIECE.match(words):
            pieces[-1] = _Piece(pieces[-1].start, position, pieces[-1].text + words)
        elif words.strip() not in ("", "§"):
            pieces.append(_Piece(start, position, words))
        is_open = words.strip() not in ("", "§") and not _HEADING.match(words)
    return pieces


def _spans_of(note: Note, leaving: list[_Piece]) -> list[Span]:
    """A heading stays if anything else has come to stand under it."""
    staying = [piece for piece in _pieces(note.data.decode()) if piece not in leaving]

    def is_needed(piece: _Piece) -> bool:
        following = next((other for other in staying if other.start > piece.start), None)
        if not following or not (heading := _HEADING.match(piece.text)):
            return False
        other = _HEADING.match(following.text)
        return not other or len(other[1]) > len(heading[1])

    return merged((piece.start, piece.end) for piece in leaving if not is_needed(piece))


def _is_a_pointer(piece: _Piece) -> bool:
    return is_a_pointer(piece.key.removeprefix("- "))
