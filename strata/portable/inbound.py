"""A PAM artifact as parcels: Strata's own as they were packed, and any other agent's as plain entries."""

import json
from collections.abc import Iterator
from typing import Any

import msgspec

from strata.markdown.dates import parse_date
from strata.markdown.quoting import inert
from strata.model.errors import NewerFormatError, StrataError
from strata.model.limits import FORMAT
from strata.portable import pam
from strata.portable.parcel import Parcel

IMPORTED = "Imported memory"


def parcels(artifact: pam.Artifact) -> list[Parcel]:
    found: list[Parcel] = []
    try:
        for component in pam.MOST_ENTRIES:
            for entry in artifact.components.get(component, ()):
                found += [_own(entry["strata"])] if "strata" in entry else _foreign(component, entry)
    except (KeyError, TypeError, ValueError, AttributeError, msgspec.ValidationError) as error:
        raise StrataError(
            f"A {component} entry lacks a field, or has a bad one ({error}). Nothing was changed."
        ) from None
    return sorted(found, key=lambda parcel: parcel.order)


def _own(packed: Any) -> Parcel:
    if packed["version"] > FORMAT:
        raise NewerFormatError("The export", packed["version"])
    parcel = msgspec.convert(packed, Parcel)
    return msgspec.structs.replace(parcel, markdown=parcel.withdrawn_markdown.decode()) if parcel.withdrawal else parcel


def _foreign(component: str, entry: pam.Item) -> Iterator[Parcel]:
    def under(heading: str, *texts: str) -> Iterator[Parcel]:
        return (
            Parcel(place="topic", name=IMPORTED, headings=((2, heading),), markdown=f"- {inert(text)}\n")
            for text in texts
        )

    if component == "episodic":
        tags = "".join(f" #{tag}" for tag in entry["tags"] if tag.isidentifier())
        yield Parcel(
            place="journal",
            name=f"{parse_date(entry['timestamp'])} imported",
            markdown=f"- {inert(entry['observation'])}{tags}\n",
        )
    elif component == "semantic":
        doubt = " (uncertain)" * (entry["confidence"] < 0.5)
        yield from under(
            "Facts", f"{entry['subject']} {entry['predicate'].replace('_', ' ')}: {entry['object']}{doubt}"
        )
    elif component == "procedural":
        steps = [*(f"Only if {condition}" for condition in entry["preconditions"]), *entry["body"].splitlines()]
        yield Parcel(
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
