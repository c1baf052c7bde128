"""A PAM artifact as entries: Strata's own as they were packed, and any other agent's as plain entries."""

import json
from collections.abc import Iterator
from typing import Any

import msgspec

from strata.markdown.dates import parse_date
from strata.markdown.quoting import inert
from strata.model.errors import StrataError
from strata.portable import pam
from strata.records.exported_entry import ExportedEntry
from strata.records.formats import decode_record

IMPORTED = "Imported memory"


def exported_entries(artifact: pam.Artifact) -> list[ExportedEntry]:
    found: list[ExportedEntry] = []
    try:
        for component in pam.MOST_ENTRIES:
            for entry in artifact.components.get(component, ()):
                if "strata" in entry:
                    found.append(_own(entry["strata"]))
                else:
                    found += _foreign(component, entry)
    except (KeyError, TypeError, ValueError, AttributeError, msgspec.ValidationError) as error:
        raise StrataError(
            f"A {component} entry lacks a field, or has a bad one ({error}). Nothing was changed."
        ) from None
    return sorted(found, key=lambda exported: exported.order)


def _own(packed: Any) -> ExportedEntry:
    exported = decode_record(msgspec.json.encode(packed), ExportedEntry, "The export")
    if exported.withdrawal:
        return msgspec.structs.replace(exported, markdown=exported.withdrawn_markdown.decode())
    return exported


def _foreign(component: str, entry: pam.Item) -> Iterator[ExportedEntry]:
    def under(heading: str, *texts: str) -> Iterator[ExportedEntry]:
        return (
            ExportedEntry(place="topic", name=IMPORTED, headings=((2, heading),), markdown=f"- {inert(text)}\n")
            for text in texts
        )

    if component == "episodic":
        tags = "".join(f" #{tag}" for tag in entry["tags"] if tag.isidentifier())
        yield ExportedEntry(
            place="journal",
            name=f"{parse_date(entry['timestamp'])} imported",
            markdown=f"- {inert(entry['observation'])}{tags}\n",
        )
    elif component == "semantic":
        doubt = " (uncertain)" if entry["confidence"] < 0.5 else ""
        yield from under(
            "Facts", f"{entry['subject']} {entry['predicate'].replace('_', ' ')}: {entry['object']}{doubt}"
        )
    elif component == "procedural":
        steps = [*(f"Only if {condition}" for condition in entry["preconditions"]), *entry["body"].splitlines()]
        yield ExportedEntry(
            place="procedure",
            name=entry["name"],
            markdown="".join(f"- {inert(step)}\n" for step in steps if step.strip()),
        )
    elif component == "working":
        yield from under("Goals", *entry["goals"], *entry["subgoals"])
    else:
        traits = {**entry["persona"], **entry["preferences"]}
        described = (
            f"{name}: {value if isinstance(value, str) else json.dumps(value)}" for name, value in traits.items()
        )
        yield from under("Identity", *described, *entry["policies"])
