"""The decision records of a core note: sections such as `### ADR-001: Title`."""

import re

from strata.language.topics import Topic, heading_topic
from strata.markdown.parts import Part, parts_of
from strata.markdown.quoting import plain, wikilink
from strata.memory.filing import Destination
from strata.model.note import Entry, Heading, Note
from strata.vault.layout import Role
from strata.vault.snapshot import Snapshot

_RECORD = re.compile(r"(?i)\W{0,3}ADR[- ]?(\d{1,5})\b")
_SAYS_IT_IS_SUPERSEDED = re.compile(r"(?i)\W*(?:status\W+)?superseded(?: by\b|\W*$)")


def number_of(heading: str) -> int | None:
    return int(found[1]) if (found := _RECORD.match(heading)) else None


def name_of_record(number: int) -> str:
    return f"ADR-{number:03}"


def record_above(entry: Entry) -> Heading | None:
    """The heading of the record that holds the entry."""
    return next((heading for heading in entry.headings if number_of(heading.text) is not None), None)


def records_of(core: Note) -> list[Part]:
    return [part for part in parts_of(core).walk() if part.heading and number_of(part.text) is not None]


def is_in_a_superseded_record(vault: Snapshot, entry: Entry) -> bool:
    """True if its record says so in a line of its own, such as `Status: superseded by ADR-004`."""
    if not (heading := record_above(entry)) or not vault.layout.role(entry.path).is_live:
        return False
    lines = (other for other in vault.note(entry.path).entries if heading in other.headings)
    return any(_SAYS_IT_IS_SUPERSEDED.match(plain(line.text)) for line in lines)


def takes_records(vault: Snapshot, place: Destination) -> bool:
    """True for the decisions of a core note."""
    is_for_decisions = bool(place.sections) and heading_topic(place.sections[0]) is Topic.DECISION
    return is_for_decisions and vault.layout.role(place.path) is Role.CORE


def link_to_record(core: str, heading: str) -> str:
    return wikilink(core, heading=heading, label=name_of_record(number_of(heading) or 0))
