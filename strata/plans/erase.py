"""Removes erased words from every note, Strata's own among them."""

from itertools import filterfalse

from strata.markdown.entries import reread
from strata.markdown.exposure import public_text, with_only_these_public
from strata.markdown.lines import Span, merged, outside
from strata.markdown.removal import removal
from strata.model.change import Care, Change, Splice, spliced
from strata.model.note import Entry, Note
from strata.records.archive import records_in, without_empty_records
from strata.records.erasure import ErasedWords
from strata.records.generated_notes import with_body
from strata.vault.snapshot import Snapshot


def erasures(vault: Snapshot, words: ErasedWords) -> tuple[list[Change], list[str]]:
    """The changes, and the files that hold the words and cannot be changed."""
    changes = []
    stuck = [path for path in (*vault.paths, *vault.disk.listing.attachments) if words.are_in(path)]
    for note in map(vault.note, filterfalse(vault.layout.is_a_second_name, vault.paths)):
        if not note.is_intact or not note.path.lower().endswith(".md"):
            if _may_hold(note.data, words):
                stuck.append(note.path)
            continue
        cleared = [Splice(*span, _cleared(note, span, words)) for span in _outside_the_spared(note, words)]
        after = spliced(note.data, cleared)
        if note.outline.generated:
            after = with_body(note, without_empty_records(after[note.body_start :].decode()))
        elif note.private and after != note.data:
            after = _still_private(note, after, words)
        if after != note.data and vault.is_guarded(note.path):
            stuck.append(note.path)
        elif after != note.data:
            changes.append(Change(note.path, note.data, (Splice(0, len(note.data), after),), Care.OUTPUT))
        if any(words.are_in(splice.new.decode()) for splice in cleared):
            stuck.append(note.path)
    return changes, list(dict.fromkeys(stuck))


def spared_in(note: Note, words: ErasedWords) -> list[tuple[Entry, Span]]:
    if not words.spared:
        return []
    if not note.outline.generated:
        return [(entry, (entry.start, entry.end)) for entry in note.entries if words.spares(entry)]
    archived = ((record, entry) for record in records_in(note) for entry in record.entries)
    return [(entry, record.span_of(note, entry)) for record, entry in archived if words.spares(entry)]


def _outside_the_spared(note: Note, words: ErasedWords) -> list[Span]:
    spans, position = [], note.body_start if note.outline.generated else 0
    for _, (start, end) in spared_in(note, words):
        if start >= position:
            spans.append((position, start))
            position = end
    return [*spans, (position, len(note.data))]


def _cleared(note: Note, span: Span, words: ErasedWords) -> bytes:
    """In a user's note the entries go whole. Elsewhere, as in a heading or in code, only the words do."""
    start, end = span
    if note.outline.generated:
        names_too = note.value("strata") in ("report", "index", "review")
        return words.scrubbed(note.data[start:end].decode(), names_too=names_too).encode()
    erased = (entry for entry in note.entries if entry.id in words.ids and start <= entry.start and entry.end <= end)
    gone = merged((splice.start, splice.end) for splice in removal(note, erased))
    text = b"".join(note.data[first:last] for first, last in outside(gone, start, end)).decode()
    return (words.blotted(text) if words.are_in(text) else text).encode()


def _still_private(note: Note, after: bytes, words: ErasedWords) -> bytes:
    """What was erased may have been the line that kept others private."""
    public = public_text(note)
    lines = [*public.splitlines(), *words.blotted(public.decode()).encode().splitlines()]
    return with_only_these_public(reread(note, after), {line.strip() for line in lines})


def _may_hold(data: bytes, words: ErasedWords) -> bool:
    """Of a file that could not be opened, nothing is known."""
    return not data or any(words.are_in(data.decode(encoding, "ignore")) for encoding in ("utf-8", "utf-16"))
