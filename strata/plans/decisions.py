"""Writes a decision into a core as a numbered record, and marks the one that it reverses. Nothing is removed."""

import re
from collections.abc import Iterable, Sequence
from itertools import chain
from typing import NamedTuple

from strata.language.key_words import key_words
from strata.language.topics import Topic, heading_topic
from strata.language.words import tokens
from strata.markdown.entries import read_note
from strata.markdown.extent import end_of_words
from strata.markdown.parts import Part, parts_of
from strata.markdown.quoting import one_line, plain, wikilink
from strata.markdown.removal import removal_of_parts
from strata.markdown.suspects import redact_on_suspicion
from strata.markdown.tags import format_fields, source_named
from strata.memory.decisions import link_to_record, name_of_record, number_of, record_above, records_of
from strata.memory.facts import field_date
from strata.memory.filing import Destination
from strata.memory.movable import must_stay
from strata.memory.visibility import GENERATED_NOTE, View, correction
from strata.model.change import Care, Change, Splice, in_order
from strata.model.note import Entry, Heading, Note
from strata.model.statement import key_of
from strata.model.wording import clipped
from strata.plans import arrivals, own_notes
from strata.plans.plan import Plan, edit
from strata.records.erasure import ERASED
from strata.records.ledgers import Event
from strata.records.receipts import SOURCES
from strata.vault.snapshot import Snapshot
from strata.work.reversals import gist_of, reversals

_NUMBERED = "numbered"
_BEFORE_THE_DECISION = re.compile(
    r"(?i)^(?:(?:we|i|also|the user|the owner) )*(?:(?:decision|settled|decided|agreed)[:：] *|"
    r"(?:decided|agreed|chose) (?:to|that|on) |going with )|^we.ll "
)
_END_OF_A_TITLE = re.compile(r"[,;] |[，；。（]| \(|[.;]$| [-–—] | (?:because|since|as|so) |因为")
_LONGEST_TITLE = 70
_FEWEST_WORDS_OF_A_TITLE = 2
_BLOCK_ID = re.compile(r"(?m)(?: \^[\w-]+)?$")
_OLD_MARKS = re.compile(rb" ?\[(?:status|valid_to):: *[^\[\]\n]*\]", re.IGNORECASE)
_POINTER = re.compile(rb" ?\((?:decision|replaced by): \[\[[^\[\]]+\|ADR-\d+\]\]\)")


class Decision(NamedTuple):
    item: str
    """A list item, as it would stand in the core."""
    reverses: Sequence[Entry] = ()


def recording(
    vault: Snapshot, place: Destination, decisions: Sequence[Decision], sources: Iterable[str]
) -> list[Change]:
    """The ledger's lines for the numbers that are given out, and then the change of the core."""
    core = own_notes.note_or_new(vault, place.path)
    numbers = range(first := _last_number(vault, core) + 1, first + len(decisions))
    headings = [f"{name_of_record(number)}: {_title(new.item)}" for number, new in zip(numbers, decisions, strict=True)]
    section = _section_for(core, place.sections)
    marks = "#" * min(6, section.level + 1 if section else 3)
    records = (
        f"{marks} {heading}\n\n{_with_its_day(vault, new.item)}"
        for heading, new in zip(headings, decisions, strict=True)
    )
    splices = arrivals.as_subsections(core, section, place.sections[0], "\n\n".join(records))
    for heading, new in zip(headings, decisions, strict=True):
        old = (entry for entry in core.entries if entry.id in {entry.id for entry in new.reverses})
        splices += [splice for entry in old for splice in marking(vault, entry, heading)]
    events = (
        Event(vault.today, _NUMBERED, key_of("", heading), {"note": core.path, "number": str(number)})
        for number, heading in zip(numbers, headings, strict=True)
    )
    return [
        own_notes.enter(vault, SOURCES, *events),
        own_notes.add_to(vault, core, *in_order(splices), sources=sources),
    ]


def marking(vault: Snapshot, entry: Entry, successor: str = "") -> list[Splice]:
    """Marks it as superseded by the record with that heading. The versions of a subject are marked by their dates."""
    if "subject" in entry.fields:
        return []
    note = vault.note(entry.path)
    end, ended = end_of_words(note, entry), entry.fields.get("valid_to", vault.today)
    mark = f" {format_fields({'status': 'superseded', 'valid_to': ended})}"
    mark += f" (replaced by: {link_to_record(entry.path, successor)})" if successor else ""
    return [
        *(Splice(*old.span()) for old in _OLD_MARKS.finditer(note.data, entry.start, end)),
        Splice(end, end, mark.encode()),
    ]


def mark_reversed(plan: Plan) -> None:
    """Marks each record that a later record reverses. What the owner wrote is only suggested as outdated."""
    for project in plan.vault.projects:
        for old, new, _ in (reversal for reversal in reversals(plan.vault, project) if reversal.is_likely):
            heading, core = record_above(new), plan.vault.note(old.path)
            again = (entry for entry in core.entries if entry.id == old.id)
            splices = [
                splice for entry in again for splice in marking(plan.vault, entry, heading.text if heading else "")
            ]
            plan.attempt([edit(core, *splices)], [correction(old, gist_of(new))])


def mend_records(plan: Plan) -> None:
    """A title has its decision's words, so it goes with the links to it once that is forgotten, erased or private."""
    made = {event.id for event in SOURCES.events(plan.vault) if event.what == _NUMBERED}
    for project in plan.vault.projects if made else ():
        if not project.core or not plan.may_edit(notes := list(filter(None, (project.core, project.status)))):
            continue
        if not (hidden := _without_a_decision(plan.vault, project.core, made)):
            continue
        labels = [f"#{ERASED}|", *(f"|{name_of_record(number_of(record.text) or 0)}]])" for record in hidden)]
        for note in map(plan.vault.note, notes):
            links = (
                Splice(*link.span())
                for link in _POINTER.finditer(note.data)
                if any(label in link[0].decode() for label in labels)
            )
            plan.attempt([Change(note.path, note.data, tuple(links), Care.RECORD)])
        core, hidden = plan.vault.note(project.core), _without_a_decision(plan.vault, project.core, made)
        empty = [
            part for part in hidden if "\n" not in part.source().decode().strip() and not must_stay(plan.vault, part)
        ]
        splices = [*removal_of_parts(core, empty), *(_untitled(record) for record in hidden if record not in empty)]
        plan.attempt([Change(core.path, core.data, in_order(splices), Care.RECORD)])


def _without_a_decision(vault: Snapshot, core: str, made: set[str]) -> list[Part]:
    view = View(vault, GENERATED_NOTE)
    sections = (part for part in parts_of(vault.note(core)).walk() if part.heading)
    records = (
        part for part in sections if key_of("", part.text) in made or (part.text == ERASED and not part.children)
    )
    return [record for record in records if not any(map(view.shows, record.entries))]


def _untitled(record: Part) -> Splice:
    start = record.note.data.index(record.text.encode(), record.start)
    return Splice(start, start + len(record.text.encode()), name_of_record(number_of(record.text) or 0).encode())


def _last_number(vault: Snapshot, core: Note) -> int:
    """A number is not given out again, since what was forgotten can be reinstated."""
    project = vault.project_at(core.path)
    events = (event.fields for event in SOURCES.events(vault) if event.what == _NUMBERED)
    given = (fields.get("number", "") for fields in events if vault.project_at(fields.get("note", "")) == project)
    return max(
        [
            0,
            *(number_of(f"ADR-{number}") or 0 for number in given),
            *(number_of(head.text) or 0 for head in core.headings),
        ]
    )


def _section_for(core: Note, names: Sequence[str]) -> Heading | None:
    """The one that holds the last record, or else the first for decisions."""
    above = (record.parent for record in reversed(records_of(core)) if record.parent and not record.parent.is_the_whole)
    named = (heading for heading in core.headings if heading.level > 1 and number_of(heading.text) is None)
    fitting = (
        heading for heading in named if heading.text == names[0] or heading_topic(heading.text) is Topic.DECISION
    )
    return next(chain((part.heading for part in above), fitting), None)


def _title(item: str) -> str:
    """The start of the sentence that decides, as plain words."""
    entry = read_note("", item.encode()).entries[0]
    if entry.private:
        return "Private"
    text = plain(entry.text)
    sentence = _BEFORE_THE_DECISION.sub("", gist_of(entry))
    starts = (sentence[: end.start()] for end in _END_OF_A_TITLE.finditer(sentence))
    title = next((start for start in starts if len(tokens(start)) >= _FEWEST_WORDS_OF_A_TITLE), sentence)
    if len(title) > _LONGEST_TITLE:
        opening = title.partition(": ")[0]
        is_enough = len(opening) <= _LONGEST_TITLE and len(key_words(opening)) > _FEWEST_WORDS_OF_A_TITLE
        title = opening if is_enough else clipped(title, _LONGEST_TITLE)
    # No link can name a heading with these.
    title = one_line(re.sub(r"[\[\]|#^\\<>`*$=~{}_📌]|%%+|://", " ", redact_on_suspicion(title))).rstrip(".")
    # A name such as `npm` keeps its case, and only a sentence that has lost its start needs a capital.
    return (
        title if title.partition(" ")[0] in text[:_LONGEST_TITLE].split()[:1] else title[:1].upper() + title[1:]
    ) or "Decision"


def _with_its_day(vault: Snapshot, item: str) -> str:
    """One from a journal links to that already. A capture gets a link to the journal of its day, if there is one."""
    if source_named(item.encode()):
        return item
    day = field_date(read_note("", item.encode()).entries[0], "recorded")
    journals = vault.journals.get(day or vault.today, ())
    marks = [] if day else [format_fields({"valid_from": vault.today})]
    marks += [f"(decided: {wikilink(min(journals, key=len))})"] if day and journals else []
    return _BLOCK_ID.sub(lambda end: "".join(f" {mark}" for mark in marks) + end[0], item, count=1)
