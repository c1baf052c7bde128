"""Works out what an erasure takes, and removes it from every note, Strata's own among them."""

import re
from collections.abc import Iterator

from strata.language.claims import Claim, claim_of, rivals, same
from strata.language.words import phrase_key, tokens
from strata.markdown.generated import with_body
from strata.markdown.quoting import plain
from strata.markdown.secrets import MASK
from strata.memory.archive import records_in, without_empty_records
from strata.memory.lookup import described, matching, the_one
from strata.memory.projects import project_of
from strata.memory.traces import Traces, key_of
from strata.model.change import Care, Change, Splice, spliced
from strata.model.errors import StrataError
from strata.model.note import Entry, Note
from strata.vault.layout import Role
from strata.vault.snapshot import Snapshot

_SHORTEST_PHRASE = 3
_NAME_WORDS = 5

_Found = tuple[Entry, tuple[Entry, ...], str]
"""An entry, its family, and its lines with any credential in them unmasked."""


def traces_of(vault: Snapshot, typed: str, *, everywhere: bool) -> Traces:
    """Erasing cannot be undone, so words that several different memories have are refused unless all are meant."""
    every = list(_every_entry(vault))
    found = matching(typed, every, lambda each: ((each[0].id, each[0].block_id), _own_words(each)))
    phrase = phrase_key(plain(typed))
    is_id = any(typed.strip().lstrip("^").lower() in (entry.id, entry.block_id) for entry, _, _ in found)
    is_literal = (
        bool(phrase.strip())
        and not is_id
        and any(Traces((phrase,), (), (), ()).are_in(_text(note)) for note in _notes(vault))
    )
    if not found and not is_literal:
        raise StrataError("No entry matches those words. `strata search` finds entries and their ids.")
    if found and not everywhere:
        _require_one_memory(vault, typed, [entry for entry, _, _ in found])
    first = found[0][0] if found else None
    copies = [each for each in every if first and each not in found and _is_a_copy(vault, each[0], first)]
    # Of a line that says much else besides, only the words go.
    most_words = 2 * len(claim_of(first.text).words) + 2 if first else 0
    chosen = [each for each in (*found, *copies) if len(claim_of(each[0].text).words) <= most_words]
    whole = [
        each for each in chosen if each[0] is first or vault.layout.role(each[0].path).is_live or len(each[1]) == 1
    ]
    texts = [text for each in chosen if len(tokens(text := _own_words(each))) >= _SHORTEST_PHRASE]
    # A short child, such as `Status: done`, stands under many parents, and goes only with this one.
    texts += [
        member.text for _, family, _ in whole for member in family if len(tokens(member.text)) >= 2 * _SHORTEST_PHRASE
    ]
    phrases = {phrase_key(plain(text)) for text in texts}
    names = {
        phrase_key(plain(entry.title) or " ".join(plain(entry.text).split()[:_NAME_WORDS])) for entry, _, _ in chosen
    }
    passages = {tuple(map(key_of, source.splitlines())) for _, _, source in whole}
    return Traces(
        tuple(sorted(phrases | {phrase} if is_literal else phrases)),
        tuple(sorted(passage for passage in passages if passage[0].strip())),
        tuple(sorted(name for name in names if name.strip())),
        tuple(sorted({member.id for _, family, _ in whole for member in family})),
    )


def erasures(vault: Snapshot, traces: Traces) -> tuple[list[Change], list[str]]:
    """The changes, and the files that hold the words and cannot be changed."""
    changes, stuck = [], [path for path in (*vault.paths, *vault.disk.listing.attachments) if traces.are_in(path)]
    for path in vault.paths:
        note = vault.note(path)
        if not note.readable or not path.lower().endswith(".md"):
            stuck += [path] * (
                not note.data or any(traces.are_in(note.data.decode(code, "ignore")) for code in ("utf-8", "utf-16"))
            )
            continue
        after = _own_note(note, traces) if note.outline.generated else _users_note(note, traces)
        if after != note.data:
            changes.append(_change(note, after))
        stuck += [path] * traces.are_in(after.decode())
    return changes, list(dict.fromkeys(stuck))


def _users_note(note: Note, traces: Traces) -> bytes:
    """The entries go whole. Elsewhere, as in a heading or in code, only the words do."""
    splices: list[Splice] = []
    for entry in note.entries:
        if entry.id in traces.ids and (not splices or entry.start >= splices[-1].end):
            splices.append(Splice(entry.start, entry.end))
    text = spliced(note.data, splices).decode()
    return (traces.blotted(text) if traces.are_in(text) else text).encode()


def _own_note(note: Note, traces: Traces) -> bytes:
    body = traces.scrubbed(note.data[note.body_start :].decode(), names_too=note.value("strata") in ("report", "index"))
    return with_body(note, without_empty_records(body))


def _change(note: Note, after: bytes) -> Change:
    return Change(note.path, note.data, (Splice(0, len(note.data), after),), Care.OUTPUT)


def _notes(vault: Snapshot) -> Iterator[Note]:
    return (vault.note(path) for path in vault.paths if path.lower().endswith(".md"))


def _text(note: Note) -> str:
    return note.data.decode(errors="ignore")


def _every_entry(vault: Snapshot) -> Iterator[_Found]:
    """Memories first, then journals and other notes. Strata's quotations are none of them."""
    for note in sorted(
        _notes(vault),
        key=lambda note: (not vault.layout.role(note.path).is_live, vault.layout.role(note.path) is not Role.ARCHIVE),
    ):
        if not note.outline.generated:
            yield from (
                (entry, note.family(entry), note.bytes_of(entry).decode()) for entry in note.entries if entry.text
            )
        for record in records_in(note) if note.outline.generated else ():
            for entry in record.entries:
                family = tuple(member for member in record.entries if entry.start <= member.start < entry.end)
                yield entry, family, note.data[slice(*record.span_of(note, entry))].decode()


def _own_words(found: _Found) -> str:
    """A credential is masked in an entry's text, and is just what someone may want to erase."""
    entry, family, source = found
    return (
        " ".join(map(key_of, source.splitlines()[: family[1].line - entry.line if family[1:] else None]))
        if MASK in entry.text
        else entry.text
    )


def _is_a_copy(vault: Snapshot, entry: Entry, original: Entry) -> bool:
    claim, other = claim_of(entry.text), claim_of(original.text)
    if (
        len(other.words) < _SHORTEST_PHRASE
        or not _restates(claim, other)
        or vault.layout.role(entry.path) is Role.OTHER
    ):
        return False
    owners = {project_of(vault, each) for each in (entry, original) if vault.layout.role(each.path) is not Role.ARCHIVE}
    return len(owners - {None}) < 2


def _require_one_memory(vault: Snapshot, typed: str, found: list[Entry]) -> None:
    first = claim_of(found[0].text)
    # A code such as `zanzibar7` means the same wherever it stands; a word such as `redis` does not.
    is_a_code = any(re.search(r"\d", word) and len(word) >= 6 for word in tokens(typed))

    is_distinctive = len(claim_of(typed).words) >= _SHORTEST_PHRASE

    def is_the_same(entry: Entry) -> bool:
        claim, role = claim_of(entry.text), vault.layout.role(entry.path)
        if is_a_code or _restates(claim, first) or _restates(first, claim):
            return True
        return (is_distinctive and not role.is_live) or (role is Role.JOURNAL and same(claim, first))

    others = [entry for entry in found[1:] if not is_the_same(entry)]
    try:
        the_one(typed, [found[0], *others], described, "entry")
    except StrataError as error:
        raise StrataError(f"{error}\nOr erase every one of them, with --all.") from None


def _restates(claim: Claim, original: Claim) -> bool:
    """Stricter than being one fact, since a mistake here cannot be undone: every word of the original is there."""
    return bool(original.words) and original.words <= claim.words and not rivals(claim, original)
