"""A PAM artifact as entries: Strata's own as they were packed, and any other agent's as plain entries."""

import json
import re
from collections.abc import Iterator
from itertools import chain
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
    """The specification, its schemas and its SDK each have a form of their own for some fields."""
    tags = "".join(f" #{tag}" for tag in entry.get("tags", ()) if tag.isidentifier())

    def under(heading: str, *texts: str) -> Iterator[ExportedEntry]:
        items = (f"- {inert(text)}{tags}\n" for text in texts if text.strip())
        return (ExportedEntry(place="topic", name=IMPORTED, headings=((2, heading),), markdown=item) for item in items)

    if component == "episodic":
        day = parse_date(entry["timestamp"] or entry["created_at"])
        words = " ".join(word for word in entry["observation"].split() if word not in tags.split())
        yield ExportedEntry(place="journal", name=f"{day} imported", markdown=f"- {inert(words)}{tags}\n")
    elif component == "semantic":
        yield from under("Facts", _statement(entry))
    elif component == "procedural":
        conditions = (f"Only if {condition}" for condition in entry.get("preconditions", ()))
        steps = [entry.get("description", ""), *conditions, *entry["body"].splitlines()]
        markdown = "".join(f"- {inert(step)}{tags}\n" for step in steps if step.strip())
        yield ExportedEntry(place="procedure", name=entry["name"], markdown=markdown)
    elif component == "working":
        lists = (entry.get(name, ()) for name in ("goals", "subgoals", "pending_actions"))
        yield from under("Goals", *map(_in_words, chain.from_iterable(lists)), _in_words(entry.get("scratch", "")))
    else:
        described = (text for name in ("persona", "preferences") for text in _each_in_words(entry.get(name, {})))
        yield from under("Identity", *described, *entry.get("policies", ()), entry.get("custom_instructions", ""))


def _statement(entry: pam.Item) -> str:
    """Strata gives a plain statement a predicate that says nothing."""
    doubt = " (uncertain)" if entry.get("confidence", 1) < 0.5 else ""
    if re.fullmatch("note_[0-9a-f]{10}", entry["predicate"]):
        return f"{entry['object']}{doubt}"
    return f"{entry['subject']} {entry['predicate'].replace('_', ' ')}: {entry['object']}{doubt}"


def _each_in_words(value: Any) -> list[str]:
    if isinstance(value, dict):
        return [f"{name}: {_in_words(member)}" for name, member in value.items()]
    return [_in_words(value)]


def _in_words(value: Any) -> str:
    if isinstance(value, dict):
        return ", ".join(_each_in_words(value))
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
