"""Memories that a later text has ended, or that are marked as over."""

import re
from collections.abc import Iterator

from strata.language.changes import says_it_is_done
from strata.language.key_words import key_words
from strata.language.sentences import sentences
from strata.language.signals import Signal
from strata.markdown.parts import parts_of
from strata.memory.visibility import SUGGESTION, View
from strata.statements.days import date_on, is_a_stamp
from strata.statements.passages import passage_of
from strata.statements.standalone import retold, shown_by
from strata.suggest.outdated.survey import Fault, Memory, Survey, place_of_part
from strata.timeline.relations import Effect, Relation, Sureness
from strata.timeline.timeline import kind_of_fault, timeline_of
from strata.vault.snapshot import Snapshot

_LAST_CHANGE = Signal("last_change_stamp")
_STRUCK_OUT = re.compile(r"\W{0,3}~~[^~]+~~(?:[^~]{0,30}~~[^~]+~~)*[^~]{0,30}")


def ended(survey: Survey) -> Iterator[Fault]:
    yield from _marked_as_replaced(survey)
    for memory in survey.memories:
        if _is_struck_out(memory):
            yield Fault("finished", memory.part, "It is struck out.")
        elif is_a_stamp(memory.part):
            yield from filter(None, [_old_stamp(survey.vault, memory)])
        elif ending := timeline_of(survey.vault).ending_of(memory.statement, Sureness.LIKELY):
            yield _by_later_text(survey.vault, memory, ending)


def _marked_as_replaced(survey: Survey) -> Iterator[Fault]:
    """The entries that `remember --replaces` has marked. The old values of a subject stay, as its history."""
    for note in (note for note in survey.notes if b"valid_to::" in note.data):
        for part in parts_of(note).walk():
            fields = part.entry.fields if part.entry else {}
            if fields.get("status") == "superseded" and "valid_to" in fields and "subject" not in fields:
                says_one_thing = not part.children and len(sentences(part.text)) == 1
                yield Fault("superseded", part, "It is marked as replaced.", certain=says_one_thing)


def _is_struck_out(memory: Memory) -> bool:
    """True if it is struck out, and only a tick or the like follows. `~~80~~ 81` is a correction."""
    rest = memory.entry.text.rpartition("~~")[2]
    return bool(_STRUCK_OUT.fullmatch(memory.entry.text)) and (not key_words(rest) or says_it_is_done(rest))


def _by_later_text(vault: Snapshot, memory: Memory, ending: Relation) -> Fault:
    later, kind = ending.later, kind_of_fault(ending)
    if not later.is_of_a_journal:
        parts = parts_of(vault.note(later.path)).walk()
        other = next(part for part in parts if part.entry and part.line == later.line)
        reason = "Another entry says that it is done." if kind == "finished" else "A later entry says otherwise."
        newer = other.text if kind == "superseded" else None
        return Fault(kind, memory.part, reason, (later.place,), replacement=newer, relies_on=other)
    if ending.effect is Effect.OUTDATES:
        return Fault(kind, memory.part, f"The journals have had newer next steps, the last on {later.day}.")
    if kind == "finished":
        return Fault(kind, memory.part, f"It was done or dropped on {later.day}.", (later.place,))
    passage, view = passage_of(vault, later), View(vault, SUGGESTION)
    newer = retold(passage, later.day, shown_by(view)).text if passage else later.text
    return Fault(kind, memory.part, f"The journal of {later.day} says otherwise.", (later.place,), replacement=newer)


def _old_stamp(vault: Snapshot, memory: Memory) -> Fault | None:
    """A fault for a `Last updated` line if the text that it speaks for has a later date."""
    scope, day = memory.part.parent, date_on(memory.part, vault.today)
    if not scope or not day or vault.project_at(memory.entry.path) or not _LAST_CHANGE.match(memory.text):
        return None
    while scope.parent and not scope.is_the_whole and memory.part is not scope.children[0]:
        scope = scope.parent
    dated = (
        (date_on(part, vault.today), part) for part in scope.walk() if part.heading or _LAST_CHANGE.match(part.text)
    )
    newest = max(((other, part.line, part) for other, part in dated if other and other > day), default=None)
    if not newest:
        return None
    newest_day, _, newest_part = newest
    reason = f"What it dates was written to on {newest_day}."
    return Fault("superseded", memory.part, reason, (place_of_part(newest_part),))
