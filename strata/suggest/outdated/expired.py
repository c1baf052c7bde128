"""Plans whose day has passed, and old snapshots that still read as the present."""

import re
from collections.abc import Iterator
from datetime import date

from strata.language.changes import is_of_the_past, says_it_is_done
from strata.language.key_words import key_words, size_of
from strata.language.signals import Signal
from strata.language.times import Day, dated, days_in
from strata.markdown.parts import Part, parts_of
from strata.markdown.quoting import plain
from strata.model.note import Form
from strata.model.statement import Kind
from strata.statements.days import date_on, day_of, is_a_stamp
from strata.suggest.outdated.survey import Fault, Memory, Survey
from strata.vault.layout import Role
from strata.vault.snapshot import Snapshot

_ENDS_ON = Signal("ends_on")
_IS_OF_RECORDS = Signal("is_of_records")
_OUTLASTS_ITS_DAY = Signal("outlasts_its_day")
_IS_AHEAD = Signal("is_ahead")
_IS_AN_EVENT = Signal("is_an_event")
_COMES_AGAIN = Signal("comes_again")
_SNAPSHOT_HEADING = Signal("snapshot_heading")
_CALLED_OBSOLETE = Signal("called_obsolete")
_OPEN_HEADING = Signal("open_items_heading")
_OF_THE_MOMENT = Signal("of_the_moment")
_GIVES_A_RULE = Signal("gives_a_rule")

_NAMES_A_THING = re.compile(r" (?:\w+ )?(?:is|are|has|have)\b")
"""After the date, as in `Orders until 2026-01-31 are in the old ledger`."""
_THROUGH = re.compile(r"(?i)(?<!valid )\b(?:through|thru)\b")
_MOST_FURTHER_WORDS = 3
_MOST_DAYS_AGO_WITHOUT_YEAR = 90
_DAYS_OF_A_SNAPSHOT = 10
_LONGEST_PLAN = 300
_LONGEST_CERTAIN_PLAN = 160
_LONGEST_HEADING = 40


def expired(survey: Survey) -> Iterator[Fault]:
    blocks = (part for note in survey.notes for part in parts_of(note).walk() if part.children)
    yield from filter(None, (_old_block(survey.vault, part) for part in blocks))
    for memory in survey.memories:
        # An overdue task is still to be done.
        if not memory.entry.task and len(memory.text) <= _LONGEST_PLAN and not is_a_stamp(memory.part):
            yield from filter(None, [past_plan(memory, survey.vault.today) or _old_snapshot_line(survey.vault, memory)])


def past_plan(memory: Memory, today: date) -> Fault | None:
    text = memory.text
    if not any(map(str.isdigit, text)) and not memory.statement.day:
        return None
    days = days_in(
        dated(text, memory.statement.day) if memory.statement.day and _IS_AHEAD.search(text) else text,
        memory.statement.day or today,
    )
    if not days or (last := max(days)).day >= today:
        return None
    if _says_more(text, last) or _may_be_next_years(memory, last, today):
        return None
    has_ended = bool(_ENDS_ON.search(last.before)) and not _NAMES_A_THING.match(last.after)
    heading = plain(memory.above[0].text) if memory.above and len(memory.above[0].text) <= _LONGEST_HEADING else ""
    if has_ended and _IS_OF_RECORDS.search(text):
        return None
    if not has_ended and not _lay_ahead(memory, last, f"{heading} {text}"):
        return None
    if _COMES_AGAIN.search(heading if has_ended and last.has_a_year else f"{heading} {text}"):
        return None
    # What follows from an event ends with it. What follows from another end may only begin then.
    is_an_event = bool(_IS_AN_EVENT.search(f"{heading} {text}"))
    if is_of_the_past(text) or says_it_is_done(text) or (" so " in text and not is_an_event):
        return None
    # `Through` mostly tells how far some work has come.
    is_over = (has_ended and not _THROUGH.search(last.before)) or is_an_event
    says_no_more = not memory.part.children and len(text) <= _LONGEST_CERTAIN_PLAN and not re.search(r"\. | so ", text)
    certain = is_over and says_no_more and (last.has_a_year or bool(memory.statement.day))
    return Fault("expired", memory.part, f"It was about {last.day}, which has passed.", certain=certain)


def _says_more(text: str, last: Day) -> bool:
    """True if it also speaks of the time after its day, or goes on with another sentence."""
    further = last.after.partition(". ")[2]
    return bool(_OUTLASTS_ITS_DAY.search(text)) or size_of(key_words(further)) > _MOST_FURTHER_WORDS


def _may_be_next_years(memory: Memory, last: Day, today: date) -> bool:
    return not last.has_a_year and not memory.statement.day and (today - last.day).days > _MOST_DAYS_AGO_WITHOUT_YEAR


def _lay_ahead(memory: Memory, last: Day, text: str) -> bool:
    """True if its day was still to come. A date that opens a line, or is in brackets, may only date the line."""
    return bool(_IS_AHEAD.search(text)) and (last.day != memory.statement.day or bool(_IS_AN_EVENT.search(text)))


def _old_snapshot_line(vault: Snapshot, memory: Memory) -> Fault | None:
    if memory.part.children or not memory.statement.day or not _is_old(vault, memory.statement.day):
        return None
    # Strata puts a journal's heading before what it files, and `(In progress)` there is not said of this line.
    after_heading = memory.text.partition(": ")[2]
    words = after_heading if after_heading and memory.statement.sources else memory.text
    if memory.statement.kind in (Kind.RULE, Kind.LESSON, Kind.DECISION):
        return None
    if not _OF_THE_MOMENT.search(words) or _GIVES_A_RULE.search(memory.text) or _COMES_AGAIN.search(memory.text):
        return None
    return Fault("expired", memory.part, f"It tells how things stood on {memory.statement.day}.")


def _old_block(vault: Snapshot, part: Part) -> Fault | None:
    """A fault for a whole section or list whose heading ties its lines to a time that has passed."""
    name = plain(part.text[:200])
    if part.is_the_whole or (part.entry and part.entry.kind is Form.ITEM) or not name:
        return None
    if part.heading and _CALLED_OBSOLETE.search(name):
        return Fault("superseded", part, "Its heading says that it no longer holds.")
    if part.heading and (end := _stated_end(name, vault.today)):
        return Fault("expired", part, f"Its heading says that it held until {end}.")
    day = None if any(child.heading for child in part.children) else day_of(vault, part, vault.today)
    if not day or not _is_old(vault, day) or not (what := _what_it_tells(vault, part, name, day)):
        return None
    if any(_GIVES_A_RULE.search(plain(entry.text[:1_000])) for entry in part.entries):
        return None
    return Fault("expired", part, f"It tells {what} on {day}, {(vault.today - day).days} days ago.")


def _stated_end(heading: str, today: date) -> date | None:
    ends = (day.day for day in days_in(heading, today) if day.has_a_year and _ENDS_ON.search(day.before))
    return next((end for end in ends if end < today), None)


def _what_it_tells(vault: Snapshot, part: Part, name: str, day: date) -> str:
    if _SNAPSHOT_HEADING.search(name):
        return "how things stood"
    if len(name) > _LONGEST_HEADING:
        return ""
    if _IS_AHEAD.search(name) and dated(name, day) != name:
        return "what was planned"
    if not _OPEN_HEADING.search(name) or any(entry.task for entry in part.entries):
        return ""
    # In a diary, each day has its own list. A note's only list is still the list.
    sections = (other for other in parts_of(part.note).walk() if other.heading and _OPEN_HEADING.search(other.text))
    is_a_days_list = date_on(part, vault.today) != day or any(
        (day_of(vault, other, vault.today) or day) > day for other in sections
    )
    return "what was open" if is_a_days_list and vault.layout.role(part.note.path) is Role.MEMORY else ""


def _is_old(vault: Snapshot, day: date) -> bool:
    return (vault.today - day).days > _DAYS_OF_A_SNAPSHOT
