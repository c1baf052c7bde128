"""A vault's memory as PAM components."""

import posixpath
import re
import textwrap
from collections import Counter
from collections.abc import Iterator
from datetime import date
from itertools import count

import msgspec
from msgspec.structs import replace

from strata.language.claims import claim_of, same
from strata.markdown.entries import read_note
from strata.markdown.lines import Span, blanked
from strata.markdown.placing import home_of, private_sections, source_of, with_its_code
from strata.markdown.quoting import plain
from strata.markdown.secrets import redact
from strata.memory.archive import Record, archived
from strata.memory.facts import field_date
from strata.memory.ledgers import WITHDRAWALS
from strata.memory.withdrawals import withdrawal_of, withdrawn
from strata.model.history import Home
from strata.model.note import Entry, Note
from strata.portable import pam
from strata.portable.parcel import PROPERTIES, Parcel, Place
from strata.vault.layout import LIVE, Role
from strata.vault.snapshot import Snapshot

PLACES: dict[Role, Place] = {
    Role.MEMORY: "memory",
    Role.CORE: "core",
    Role.STATUS: "status",
    Role.JOURNAL: "journal",
    Role.TOPIC: "topic",
    Role.PROCEDURE: "procedure",
    Role.FEEDBACK: "feedback",
    Role.INBOX: "inbox",
    Role.CONTEXT: "context",
}


class Outbound:
    def __init__(self, vault: Snapshot, *, private: bool, secrets: bool) -> None:
        self.left_out: Counter[str] = Counter()
        self._vault = vault
        self._private = private
        self._secrets = secrets
        self._order = count()
        self._events: dict[str, list[tuple[Entry, str]]] = {}

    def components(self) -> pam.Components:
        vault = self._vault
        episodic = [event for note in vault.notes(Role.JOURNAL) for event in self._episodes(note)]
        semantic = [
            fact
            for note in vault.notes(*LIVE)
            if vault.layout.role(note.path) is not Role.PROCEDURE
            for fact in self._facts(note)
        ]
        semantic += [fact for record in (*archived(vault), *withdrawn(vault)) for fact in self._kept(record)]
        procedural = [procedure for note in vault.notes(Role.PROCEDURE) for procedure in self._procedure(note)]
        return {"episodic": episodic, "semantic": semantic, "procedural": procedural}

    def _episodes(self, note: Note) -> Iterator[pam.Item]:
        moment = _timestamp(self._vault.layout.day_of(note.path) or self._vault.today)
        for entry, parcel in self._parcels(note):
            fields = {"timestamp": moment, "actor": "agent:strata", "salience": 0.5, "tags": sorted(entry.tags)}
            event = pam.item(moment, [], observation=_words(parcel), strata=msgspec.to_builtins(parcel), **fields)
            self._events.setdefault(note.path, []).append((entry, event["id"]))
            yield event

    def _facts(self, note: Note) -> Iterator[pam.Item]:
        for entry, parcel in self._parcels(note):
            cited = (
                link.target.partition("#")[0] for link in note.outline.links if entry.start <= link.start < entry.end
            )
            told = (
                event
                for name in cited
                for event in self._events.get(self._vault.resolver.file(name, note.path) or "", ())
            )
            sources = sorted({name for event, name in told if same(claim_of(event.text), claim_of(entry.text))})
            yield self._fact(entry, parcel, field_date(entry, "recorded") or self._vault.modified(note.path), sources)

    def _kept(self, record: Record) -> Iterator[pam.Item]:
        label = record.label
        note = read_note(label.home.path, textwrap.dedent(record.source.decode()).encode())
        if not note.entries or (label.private and self._leaves_out("private")):
            return
        markdown = self._markdown(note, note.entries[0], check_withdrawals=not label.withdrawal)
        parcel = replace(self._parcel(label.home, markdown), private=label.private)
        if markdown and not label.withdrawal:
            yield self._fact(note.entries[0], replace(parcel, archived=label.day), label.day, [])
        elif markdown:
            events = (
                event
                for event in WITHDRAWALS.events(self._vault)
                if event.id == label.withdrawal and event.what == "withdrawn"
            )
            withdrawal = {**next((event.fields for event in events), {}), "id": label.withdrawal, "day": str(label.day)}
            parcel = replace(parcel, markdown="", withdrawal=withdrawal, withdrawn_markdown=markdown.encode())
            fields = {
                "subject": f"withdrawal {label.withdrawal}",
                "predicate": "withdrawn_on",
                "object": str(label.day),
            }
            yield pam.item(
                _timestamp(label.day),
                [],
                confidence=1,
                source_event_ids=[],
                strata=msgspec.to_builtins(parcel),
                **fields,
            )

    def _procedure(self, note: Note) -> Iterator[pam.Item]:
        """Whole, since its code is the point of it."""
        hidden = [entry for entry in note.entries if not self._may_leave(note, entry, check_withdrawals=True)]
        if len(hidden) == len(note.entries):
            return
        spans = [(entry.start, entry.end) for entry in hidden] + ([] if self._private else private_sections(note))
        body = _without(note, spans, note.body_start, len(note.data))
        parcel = self._parcel(Home(note.path, note.entries[0].kind), body if self._secrets else redact(body))
        name = re.sub(r"[^a-z0-9]+", "_", f"how_to_{parcel.name.lower()}")[:128].rstrip("_")
        fields = {
            "name": name,
            "params": [],
            "body": parcel.markdown,
            "preconditions": [],
            "usage_count": 0,
            "last_used": None,
        }
        parcel = replace(parcel, properties=_properties(note))
        yield pam.item(_timestamp(self._vault.modified(note.path)), [], strata=msgspec.to_builtins(parcel), **fields)

    def _fact(self, entry: Entry, parcel: Parcel, day: date, sources: list[str]) -> pam.Item:
        """In PAM a later value of one subject and predicate wins, so a plain statement gets a predicate of its own."""
        subject = entry.fields.get("subject")
        return pam.item(
            _timestamp(field_date(entry, "valid_from") or day),
            sources,
            subject=subject or plain(entry.title) or parcel.name or parcel.place,
            predicate="has_value" if subject else f"note_{entry.id}",
            object=_words(parcel),
            confidence=1,
            source_event_ids=sources,
            strata=msgspec.to_builtins(parcel),
        )

    def _parcels(self, note: Note) -> Iterator[tuple[Entry, Parcel]]:
        for entry in note.entries:
            if not entry.parent and (markdown := self._markdown(note, entry, check_withdrawals=True)):
                yield (
                    entry,
                    replace(
                        self._parcel(home_of(note, entry), markdown),
                        private=entry.private,
                        properties=_properties(note),
                    ),
                )

    def _parcel(self, home: Home, markdown: str) -> Parcel:
        place = PLACES.get(self._vault.layout.role(home.path), "topic")
        name = posixpath.basename(posixpath.dirname(home.path) if place in ("core", "status") else home.path[:-3])
        if place == "journal" and str(day := self._vault.layout.day_of(home.path)) not in name:
            name = f"{day} {name}"
        return Parcel(
            place=place, name=name, order=next(self._order), headings=home.headings, kind=home.kind, markdown=markdown
        )

    def _markdown(self, note: Note, entry: Entry, *, check_withdrawals: bool) -> str:
        hidden = [
            member
            for member in note.family(entry)
            if not self._may_leave(note, member, check_withdrawals=check_withdrawals)
        ]
        if entry in hidden:
            return ""
        table_head = source_of(note, entry).removesuffix(note.bytes_of(entry)).decode()
        code = note.data[entry.end : with_its_code(note, entry).end].decode()
        words = _without(note, [(member.start, member.end) for member in hidden], entry.start, entry.end)
        return (table_head + words + (code if self._secrets else redact(code))).replace("\r\n", "\n")

    def _may_leave(self, note: Note, entry: Entry, *, check_withdrawals: bool) -> bool:
        children = [child for child in note.family(entry) if child.parent is entry]
        own = blanked(
            note.shown[entry.start : entry.end],
            [(child.start - entry.start, child.end - entry.start) for child in children],
        )
        if (entry.private and self._leaves_out("private")) or (b"\0" in own and self._leaves_out("secret")):
            return False
        owner = self._vault.project_at(note.path)
        live = self._vault.layout.role(note.path).is_live
        return not (
            check_withdrawals and withdrawal_of(self._vault, entry.text, owner.name if owner else "", live=live)
        )

    def _leaves_out(self, kind: str) -> bool:
        wanted = self._private if kind == "private" else self._secrets
        self.left_out[kind] += not wanted
        return not wanted


def _without(note: Note, spans: list[Span], start: int, end: int) -> str:
    kept = []
    for first, last in sorted(spans):
        kept.append(note.data[start:first])
        start = max(start, last)
    return b"".join([*kept, note.data[start:end]]).decode()


def _properties(note: Note) -> dict[str, tuple[str, ...]]:
    return {name: tuple(map(redact, note.properties[name].values)) for name in PROPERTIES if note.value(name)}


def _words(parcel: Parcel) -> str:
    return "; ".join(entry.text for entry in read_note("", textwrap.dedent(parcel.markdown).encode()).entries)


def _timestamp(day: date) -> str:
    return f"{day}T00:00:00Z"
