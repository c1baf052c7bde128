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

from strata.language.compare import are_one_fact
from strata.links.resolver import notes_linked_from
from strata.markdown.definitions import cited_by, is_a_footnote
from strata.markdown.entries import entry_id, read_note
from strata.markdown.extent import home_of, source_of, with_its_code
from strata.markdown.lines import Span, has_a_fence, merged, outside, overlaps
from strata.markdown.quoting import plain
from strata.markdown.secrets import redact
from strata.markdown.suspects import without_labelled_suspects
from strata.memory.facts import field_date
from strata.memory.visibility import Reason, View
from strata.model.home import Home
from strata.model.note import Entry, Form, Note
from strata.portable import pam
from strata.records.archive import Archived, archived, withdrawn
from strata.records.conversations import is_a_turn
from strata.records.exported_entry import PROPERTIES, ExportedEntry, PlaceKind
from strata.records.ledgers import WITHDRAWALS
from strata.vault.layout import LIVE, Role

_PLACES: dict[Role, PlaceKind] = {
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
_COUNTED = {Reason.PRIVATE: "private", Reason.SECRET: "secret", Reason.SUPERSEDED: "outdated"}


class Exporter:
    def __init__(self, view: View) -> None:
        self.left_out: Counter[str] = Counter()
        self._view = view
        self._vault = view.vault
        self._order = count()
        self._events: dict[str, list[tuple[Entry, str]]] = {}
        """Each journal's entries, with their ids in PAM."""

    def components(self) -> pam.Components:
        vault = self._vault
        # Elsewhere a model's reply would pass for the journal's own word.
        journals = [note for note in vault.notes(Role.JOURNAL) if not note.is_of_conversations]
        turns = (entry for entry in vault.entries(Role.JOURNAL) if vault.note(entry.path).is_of_conversations)
        self.left_out += Counter(conversation=sum(map(is_a_turn, turns)))
        episodic = [event for note in journals for event in self._episodes(note)]
        with_facts = (role for role in LIVE if role is not Role.PROCEDURE)
        semantic = [fact for note in vault.notes(*with_facts) for fact in self._facts(note)]
        semantic += [fact for record in archived(vault) for fact in self._archived(record)]
        semantic += [fact for record in withdrawn(vault) for fact in self._withdrawal(record)]
        procedural = [procedure for note in vault.notes(Role.PROCEDURE) for procedure in self._procedure(note)]
        return {"episodic": episodic, "semantic": semantic, "procedural": procedural}

    def _episodes(self, note: Note) -> Iterator[pam.Item]:
        day = self._vault.layout.day_of(note.path) or self._vault.today
        for entry, exported in self.outermost(note):
            event = _item(
                day,
                exported,
                timestamp=_timestamp(day),
                actor="agent:strata",
                observation=_words(exported),
                event_type="observation",
                salience=0.5,
                tags=sorted(entry.tags),
            )
            self._events.setdefault(note.path, []).append((entry, event["id"]))
            yield event

    def _facts(self, note: Note) -> Iterator[pam.Item]:
        for entry, exported in self.outermost(note):
            cited = (event for path in notes_linked_from(self._vault, entry) for event in self._events.get(path, ()))
            sources = sorted({name for event, name in cited if are_one_fact(event.text, entry.text)})
            yield _fact(entry, exported, field_date(entry, "recorded") or self._vault.modified(note.path), sources)

    def _archived(self, record: Archived) -> Iterator[pam.Item]:
        if exported := self._from_the_archive(record, self._view):
            yield _fact(record.entries[0], replace(exported, archived=record.label.day), record.label.day, [])

    def _withdrawal(self, record: Archived) -> Iterator[pam.Item]:
        """The withdrawal travels, so that the other vault refuses the words too."""
        if not (exported := self._from_the_archive(record, self._view.with_the_withdrawn())):
            return
        name, day = record.label.withdrawal, record.label.day
        events = (event for event in WITHDRAWALS.events(self._vault) if (event.id, event.what) == (name, "withdrawn"))
        withdrawal = {**next((event.fields for event in events), {}), "id": name, "day": str(day)}
        if record.label.shared:
            withdrawal["shared"] = "yes"
        yield _item(
            day,
            replace(exported, markdown="", withdrawal=withdrawal, withdrawn_markdown=exported.markdown.encode()),
            subject=f"withdrawal {name}",
            predicate="withdrawn_on",
            object=str(day),
            confidence=1,
            source_event_ids=[],
        )

    def _procedure(self, note: Note) -> Iterator[pam.Item]:
        """Whole, since its code is the point of it."""
        hidden = self._hidden(note.entries, self._view)
        if len(hidden) == len(note.entries):
            return
        spans = [*((entry.start, entry.end) for entry in hidden), *self._view.private_spans(note)]
        body = self._masked(note, _without(note, spans, note.body_start, len(note.data)))
        exported = self.exported(Home(note.path, note.entries[0].kind), body)
        yield _item(
            self._vault.modified(note.path),
            replace(exported, properties=_properties(note)),
            name=re.sub(r"[^a-z0-9]+", "_", f"how_to_{exported.name.lower()}")[:128].rstrip("_"),
            description=exported.name,
            language="natural",
            params=[],
            parameters=[],
            body=body,
            preconditions=[],
            usage_count=0,
            last_used=None,
        )

    def outermost(self, note: Note) -> Iterator[tuple[Entry, ExportedEntry]]:
        """A footnote that goes with the entry that cites it does not go by itself too."""
        outermost = (entry for entry in note.entries if not entry.parent)
        texts = {entry: self._markdown(note, note.family(entry), self._view) for entry in outermost}
        cited = _definitions_for(note, texts, self._view)
        carried = merged(span for spans in cited.values() for span in spans)
        for entry, markdown in texts.items():
            if markdown and not overlaps(carried, entry.start, entry.end):
                exported = self.exported(home_of(note, entry), _followed_by(note, markdown, cited.get(entry, [])))
                yield entry, replace(exported, private=entry.private, properties=_properties(note))
        if has_a_fence(note.data):
            yield from self._loose_code(note)

    def _loose_code(self, note: Note) -> Iterator[tuple[Entry, ExportedEntry]]:
        """Code straight under a heading gets a line to introduce it, since only an entry can travel."""
        for aside in filter(self._view.shows, self._vault.read(note.path, with_asides=True).asides):
            code = self._masked(note, note.data[aside.start : aside.end].decode()).replace("\r\n", "\n").strip()
            if code.startswith(("```", "~~~")):
                home = Home(note.path, Form.PARAGRAPH, tuple((head.level, head.text) for head in aside.headings))
                exported = self.exported(home, f"{aside.section or 'Code'}:\n\n{code}\n")
                named = replace(aside, id=entry_id(note.path, code))
                yield named, replace(exported, private=aside.private, properties=_properties(note), is_loose_code=True)

    def _from_the_archive(self, record: Archived, view: View) -> ExportedEntry | None:
        markdown = self._markdown(record.note, record.family(record.entries[0]), view) if record.entries else ""
        if not markdown:
            return None
        cited = _definitions_for(record.note, {record.entries[0]: markdown}, view)
        markdown = _followed_by(record.note, markdown, cited.get(record.entries[0], []))
        return replace(self.exported(record.label.home, markdown), private=record.label.private)

    def exported(self, home: Home, markdown: str) -> ExportedEntry:
        place = _PLACES.get(self._vault.layout.role(home.path), "topic")
        name = posixpath.basename(posixpath.dirname(home.path) if place in ("core", "status") else home.path[:-3])
        if place == "journal" and str(day := self._vault.layout.day_of(home.path)) not in name:
            name = f"{day} {name}"
        return ExportedEntry(
            place=place, name=name, order=next(self._order), headings=home.headings, kind=home.kind, markdown=markdown
        )

    def _markdown(self, note: Note, family: tuple[Entry, ...], view: View) -> str:
        """An entry with its children, its code and its table's head."""
        entry = family[0]
        hidden = self._hidden(family, view)
        if entry in hidden:
            return ""
        table_head = source_of(note, entry).removesuffix(note.bytes_of(entry)).decode()
        spans = [*((member.start, member.end) for member in hidden), *view.private_spans(note)]
        words = _without(note, spans, entry.start, entry.end)
        code = note.data[entry.end : with_its_code(note, entry).end].decode()
        return (table_head + self._masked(note, words + code)).replace("\r\n", "\n")

    def _hidden(self, entries: tuple[Entry, ...], view: View) -> list[Entry]:
        reasons = {entry: reason for entry in entries if (reason := view.why_hidden(entry))}
        self.left_out.update(_COUNTED[reason] for reason in reasons.values() if reason in _COUNTED)
        return list(reasons)

    def _masked(self, note: Note, text: str) -> str:
        return without_labelled_suspects(note.data, redact(text)) if self._view.hides(Reason.SECRET) else text


def _definitions_for(note: Note, texts: dict[Entry, str], view: View) -> dict[Entry, list[Span]]:
    """The footnotes and link definitions that go with each entry. A private one never goes with a public entry."""
    if not note.definitions:
        return {}
    hidden = merged((entry.start, entry.end) for entry in note.entries if not view.shows(entry))

    def may_go(span: Span, entry: Entry) -> bool:
        is_hidden = overlaps(hidden, *span) or (view.hides(Reason.SECRET) and note.holds_a_secret(*span))
        is_inside = entry.start <= span[0] < entry.end
        return not is_hidden and not is_inside and (entry.private or not overlaps(note.private, *span))

    citing = (entry for entry in texts if not is_a_footnote(entry))
    return {entry: [span for span in cited_by(note, texts[entry].encode()) if may_go(span, entry)] for entry in citing}


def _followed_by(note: Note, markdown: str, definitions: list[Span]) -> str:
    parts = [markdown, *(note.data[start:end].decode().replace("\r\n", "\n") for start, end in definitions)]
    return "\n".join(part.rstrip("\n") + "\n" for part in parts) if definitions else markdown


def _fact(entry: Entry, exported: ExportedEntry, day: date, sources: list[str]) -> pam.Item:
    """In PAM a later value of one subject and predicate wins, so a plain statement gets a predicate of its own."""
    subject = entry.fields.get("subject")
    return _item(
        field_date(entry, "valid_from") or day,
        exported,
        sources,
        subject=subject or plain(entry.title) or exported.name or exported.place,
        predicate="has_value" if subject else f"note_{entry.id}",
        object=_words(exported),
        confidence=1,
        source_event_ids=sources,
    )


def _item(day: date, exported: ExportedEntry, sources: list[str] | None = None, /, **fields: object) -> pam.Item:
    return pam.item(_timestamp(day), sources or [], **fields, strata=msgspec.to_builtins(exported))


def _without(note: Note, spans: list[Span], start: int, end: int) -> str:
    return b"".join(note.data[first:last] for first, last in outside(merged(spans), start, end)).decode()


def _properties(note: Note) -> dict[str, tuple[str, ...]]:
    """However a note is marked as private, it travels as a tag."""
    kept = {name: tuple(map(redact, note.properties[name].values)) for name in PROPERTIES if note.value(name)}
    return kept | {"tags": tuple(dict.fromkeys([*kept.get("tags", ()), "private"]))} if note.is_private else kept


def _words(exported: ExportedEntry) -> str:
    return "; ".join(entry.text for entry in read_note("", textwrap.dedent(exported.markdown).encode()).entries)


def _timestamp(day: date) -> str:
    return f"{day}T00:00:00Z"
