"""Memories that a later text has ended, or that are marked as over."""

import re
from collections.abc import Iterator

from strata.language.changes import says_it_is_done
from strata.language.key_words import key_words
from strata.language.sentences import sentences
from strata.language.signals import Signal
from strata.markdown.parts import parts_of
from strata.memory.decisions import record_above
from strata.memory.visibility import SUGGESTION, View
from strata.statements.days import date_on, is_a_stamp
from strata.statements.passages import passage_of
from strata.statements.standalone import retold, shown_by
from strata.suggest.outdated.survey import Fault, Memory, Survey, place_of_part
from strata.timeline.relations import Effect, Relation, Sureness
from strata.timeline.timeline import day_of_the_news, kind_of_fault, timeline_of
from strata.vault.layout import STRATA
from strata.vault.snapshot import Snapshot
from strata.work.reversals import reversals

_LAST_CHANGE = Signal("last_change_stamp")
_JOINS_STATEMENTS = re.compile(r"[,;.] \w| (?:and|or) |[，；。]\w")
_STRUCK_OUT = re.compile(r"\W{0,3}~~[^~]+~~(?:[^~]{0,30}~~[^~]+~~)*[^~]{0,30}")


def ended(survey: Survey) -> Iterator[Fault]:
    yield from _marked_as_replaced(survey)
    yield from _reversed_records(survey)
    for memory in survey.memories:
        if _is_struck_out(memory):
            yield Fault("finished", memory.part, "It is struck out.")
        elif is_a_stamp(memory.part):
            yield from filter(None, [_old_stamp(survey.vault, memory)])
        elif ending := timeline_of(survey.vault).ending_of(memory.statement, Sureness.LIKELY):
            yield _by_later_text(survey.vault, memory, ending)


def _marked_as_replaced(survey: Survey) -> Iterator[Fault]:
    """The entries that `remember --replaces` has marked. A subject's old values and old decision records stay."""
    for note in (note for note in survey.notes if b"valid_to::" in note.data):
        for part in parts_of(note).walk():
            fields = part.entry.fields if part.entry and not record_above(part.entry) else {}
            if fields.get("status") == "superseded" and "valid_to" in fields and "subject" not in fields:
                says_one_thing = not part.children and len(sentences(part.text)) == 1
                yield Fault("superseded", part, "It is marked as replaced.", certain=says_one_thing)


def _reversed_records(survey: Survey) -> Iterator[Fault]:
    parts = {memory.entry: memory.part for memory in survey.memories if record_above(memory.entry)}
    for project in {survey.vault.project_at(entry.path): None for entry in parts}:
        for old, new, _ in reversals(survey.vault, project) if project else ():
            if old in parts and new in parts:
                reason = "A later decision may reverse it. It would stay in the core, marked."
                yield Fault(
                    "superseded",
                    parts[old],
                    reason,
                    (place_of_part(parts[new]),),
                    replacement=new.text,
                    relies_on=parts[new],
                )


def _is_struck_out(memory: Memory) -> bool:
    """True if it is struck out, and only a tick or the like follows. `~~80~~ 81` is a correction."""
    rest = memory.entry.text.rpartition("~~")[2]
    return bool(_STRUCK_OUT.fullmatch(memory.entry.text)) and (not key_words(rest) or says_it_is_done(rest))


def _by_later_text(vault: Snapshot, memory: Memory, ending: Relation) -> Fault:
    later, kind = ending.later, kind_of_fault(ending)
    if ending.effect is Effect.OUTDATES:
        return Fault(kind, memory.part, f"The journals have had newer next steps, the last on {later.day}.")
    other = None
    if later.is_of_a_journal:
        passage = passage_of(vault, later)
        newer = (
            retold(passage, later.day, shown_by(View(vault, SUGGESTION)), of_a_project=bool(later.project)).text
            if passage
            else later.text
        )
        reasons = f"It was done or dropped on {later.day}.", f"The journal of {later.day} says otherwise."
    else:
        other = next(part for part in parts_of(vault.note(later.path)).walk() if part.entry and part.line == later.line)
        newer, reasons = other.text, ("Another entry says that it is done.", "A later entry says otherwise.")
    # A session does not load a topic note or the inbox, so words from there take the entry's place.
    is_seen_with_it = later.path == memory.entry.path or vault.layout.role(later.path) in STRATA
    says_more = memory.part.children or _JOINS_STATEMENTS.search(memory.text)
    warning = " The entry may say more than that line replaces, and would go whole." if says_more else ""
    return Fault(
        kind=kind,
        part=memory.part,
        reason=reasons[0] if kind == "finished" else reasons[1] + warning,
        grounds=(later.place,),
        replacement=None if kind == "finished" else newer,
        relies_on=other if is_seen_with_it else None,
        since=day_of_the_news(ending),
    )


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
