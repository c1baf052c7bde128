"""Works out what an erasure takes. It cannot be undone, so an entry goes only where that is certain."""

import re
from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

from msgspec.structs import replace

from strata.language.compare import AGREEING, Comparison
from strata.language.key_words import key_words
from strata.language.words import content_words, phrase_key, tokens
from strata.markdown.definitions import is_a_footnote
from strata.markdown.lines import merged, overlaps
from strata.markdown.quoting import plain
from strata.markdown.removal import removal
from strata.markdown.secrets import MASK
from strata.memory.clauses import one_line_of
from strata.memory.copies import is_a_copy, relation_of
from strata.memory.decisions import record_above
from strata.memory.index_lines import lines_left_with_nothing, topic_listed_by
from strata.memory.lifetimes import lifetimes
from strata.memory.lookup import described, matching, reworded_error, successor_of, the_one, typed_id
from strata.memory.sources import in_other_words, without_earlier_wordings
from strata.model.errors import DroppedError, StrataError
from strata.model.note import Entry, Note, name_of_note
from strata.records.archive import archived, records_in
from strata.records.curation import all_proposals, curation_of
from strata.records.erasure import ErasedWords, line_key, place_key
from strata.records.history import history_of
from strata.suggest.proposed.quotations import grounds_of, passage_with_context
from strata.vault.layout import Role
from strata.vault.snapshot import Snapshot
from strata.work.lines import quotable_sentences

_SHORTEST_PHRASE = 3
"""In words. Fewer could mean something else in each place."""
_NAME_WORDS = 5


class _Holder(NamedTuple):
    entry: Entry
    family: tuple[Entry, ...]
    source: str
    """Its lines, with any credential in them unmasked."""

    @property
    def own_words(self) -> str:
        """A credential is masked in an entry's text, and is just what someone may want to erase."""
        if MASK not in self.entry.text:
            return self.entry.text
        own_lines = self.family[1].line - self.entry.line if len(self.family) > 1 else None
        return " ".join(map(line_key, self.source.splitlines()[:own_lines]))


def words_to_erase(vault: Snapshot, typed: str, *, everywhere: bool) -> ErasedWords:
    """Words that several different memories have are refused, unless all are meant."""
    every = list(_every_entry(vault))
    found = matching(typed, every, lambda holder: ((holder.entry.id, holder.entry.block_id), holder.own_words))
    is_an_id = any(typed_id(typed) in (holder.entry.id, holder.entry.block_id) for holder in found)
    phrases = set() if is_an_id else _as_a_phrase(vault, typed)
    if not found and not phrases:
        raise _no_match(vault, typed)
    if not found:
        return _words_of(vault, [], phrases)
    if not everywhere:
        _require_one_memory(vault, typed, without_earlier_wordings(vault, _as_archived(vault, found)))

    meant = found[0].entry
    if not everywhere and not meant.secret and (line := one_line_of(vault, meant, typed)):
        return _words_of(vault, [], phrases | {phrase_key(plain(line))})
    others = [holder for holder in _not_much_longer(every, meant) if holder not in found]
    copies = [holder for holder in others if _is_a_copy(vault, holder.entry, meant, or_like_one=everywhere)]
    footnotes = _own_footnotes(vault, meant, every)
    chosen = [*_not_much_longer(found, meant), *copies, *footnotes]
    retold = _in_other_words(vault, chosen, typed, every)
    # Of a source that tells of much else too, nothing can be taken. The user is told of it.
    longer = [holder for holder in retold if _is_a_source(vault, holder) and not _not_much_longer([holder], meant)]
    chosen += [holder for holder in retold if holder not in longer]
    lines = lines_left_with_nothing(vault, {member for holder in chosen for member in holder.family})
    chosen += [holder for holder in every if holder.entry in lines]
    words = _words_of(vault, chosen, phrases | _descriptions_listed_by(vault, lines) | _titles_above(chosen))
    if everywhere or meant.secret:
        return words
    erased = {member for holder in (*found, *chosen) for member in holder.family}
    staying = (holder.entry for holder in others if erased.isdisjoint(holder.family))
    spared = {place_key(entry) for entry in staying if _is_spared(vault, entry, meant, words)}
    spared |= {place_key(holder.entry) for holder in longer if not words.are_in(holder.entry.text)}
    return replace(words, spared=tuple(sorted(spared)))


def _descriptions_listed_by(vault: Snapshot, lines: list[Entry]) -> set[str]:
    """Each says again, in its own words, what is erased."""
    texts = (topic.value("description") for line in lines if (topic := topic_listed_by(vault, line)))
    return {phrase_key(plain(text)) for text in texts if len(tokens(text)) >= _SHORTEST_PHRASE}


def _titles_above(holders: list[_Holder]) -> set[str]:
    """The headings of the decision records that have these entries' words for a title."""
    above = ((holder.entry, heading.text) for holder in holders if (heading := record_above(holder.entry)))
    made_of_it = (
        text for entry, text in above if frozenset() < key_words(text.partition(": ")[2]) <= key_words(entry.text)
    )
    return set(map(phrase_key, made_of_it))


def _as_archived(vault: Snapshot, holders: list[_Holder]) -> list[Entry]:
    """Their entries. One of the archive is read anew each time, so that is found by its place."""
    known = {(old.path, old.line): old for record in archived(vault) for old in record.entries}
    return [known.get((holder.entry.path, holder.entry.line), holder.entry) for holder in holders]


def _in_other_words(vault: Snapshot, chosen: list[_Holder], typed: str, every: list[_Holder]) -> list[_Holder]:
    found = {(entry.path, entry.line) for entry in in_other_words(vault, _as_archived(vault, chosen), typed)}
    return [holder for holder in every if (holder.entry.path, holder.entry.line) in found]


def _is_a_source(vault: Snapshot, holder: _Holder) -> bool:
    role = vault.layout.role(holder.entry.path)
    return not role.is_live and role is not Role.ARCHIVE


def _own_footnotes(vault: Snapshot, meant: Entry, every: list[_Holder]) -> list[_Holder]:
    """Those that nothing else cites. They leave the note with it, and so must leave history too."""
    note = vault.note(meant.path)
    gone = merged((splice.start, splice.end) for splice in removal(note, [meant])) if note.definitions else []
    footnotes = (holder for holder in every if holder.entry.path == meant.path and is_a_footnote(holder.entry))
    return [holder for holder in footnotes if overlaps(gone, holder.entry.start, holder.entry.end)]


def _not_much_longer(holders: list[_Holder], meant: Entry) -> list[_Holder]:
    """Of a line that says much else besides, only the words go."""
    return [holder for holder in holders if len(key_words(holder.entry.text)) <= 2 * len(key_words(meant.text)) + 2]


def _words_of(vault: Snapshot, chosen: list[_Holder], typed: set[str]) -> ErasedWords:
    """The first is the one that was meant. Outside the memory notes a copy's children stay, but for a turn's reply."""
    whole = chosen[:1]
    whole += [
        holder
        for holder in chosen[1:]
        if vault.layout.role(holder.entry.path).is_live
        or len(holder.family) == 1
        or vault.note(holder.entry.path).is_of_conversations
    ]
    members = [member for holder in whole for member in holder.family]
    texts = [holder.own_words for holder in chosen if len(tokens(holder.own_words)) >= _SHORTEST_PHRASE]
    # A short child, such as `Status: done`, stands under many parents, and goes only with this one.
    texts += [member.text for member in members if len(tokens(member.text)) >= 2 * _SHORTEST_PHRASE]
    names = {phrase_key(_short_name(holder.entry)) for holder in chosen}
    told = {pair for holder in chosen for pair in _sentences_of(vault, holder)}
    names |= {phrase_key(" ".join(words.split()[:_NAME_WORDS])) for _, words in told}
    passages = {tuple(map(line_key, holder.source.splitlines())) for holder in whole}
    words = ErasedWords(
        phrases=tuple(sorted(typed | {phrase_key(plain(text)) for text in texts})),
        passages=tuple(sorted(passage for passage in passages if passage[0].strip())),
        names=tuple(sorted(name for name in names if name.strip())),
        ids=tuple(sorted({member.id for member in members})),
        former_ids=tuple(sorted({name for member in members for name in lifetimes(vault).ids(member)[:-1]})),
        unmatched_ids=tuple(lifetimes(vault).unmatched_ids()),
        sentences=tuple(sorted(told)),
    )
    words = replace(words, grounds=tuple(_grounds_with(vault, words)))
    return replace(words, names=tuple(sorted({*words.names, *_names_of_retellings(vault, words)})))


def _sentences_of(vault: Snapshot, holder: _Holder) -> Iterator[tuple[str, str]]:
    """Of a journal's entry, each with the name of that journal."""
    if vault.layout.role(holder.entry.path) is Role.JOURNAL:
        for words in quotable_sentences(holder.source):
            if len(tokens(words)) >= _SHORTEST_PHRASE:
                yield name_of_note(holder.entry.path), phrase_key(words)


def _grounds_with(vault: Snapshot, words: ErasedWords) -> Iterator[str]:
    for proposal in curation_of(vault).proposals:
        try:
            found = grounds_of(vault, proposal)
        except DroppedError:
            found = []
        told = (passage.entry for one in found for quoted in one.passages for passage in passage_with_context(quoted))
        # One that has lapsed can no longer show what it was made from.
        if not found or any(entry.id in words.ids or words.are_in(entry.text) for entry in told):
            yield from sorted(proposal.digests)


def _names_of_retellings(vault: Snapshot, words: ErasedWords) -> Iterator[str]:
    """A model's words for the same thing stand in the review note and in reports."""
    texts = (
        text for proposal in filter(words.reach, all_proposals(vault)) for text in (proposal.text, proposal.reason)
    )
    names = (phrase_key(" ".join(plain(text).split()[:_NAME_WORDS])) for text in texts)
    return (name for name in names if len(name.split()) >= _SHORTEST_PHRASE)


def _short_name(entry: Entry) -> str:
    return plain(entry.title) or " ".join(plain(entry.text).split()[:_NAME_WORDS])


def _as_a_phrase(vault: Snapshot, typed: str) -> set[str]:
    """The typed words, if a note has them in a row, or history still does."""
    phrase = phrase_key(plain(typed))
    words = ErasedWords((phrase,), (), (), ())
    proposed = (f"{proposal.text} {proposal.reason}" for proposal in all_proposals(vault))
    written = (note.data.decode(errors="ignore") for note in _notes(vault))
    texts = chain(written, history_of(vault).quoted_texts(), proposed)
    return {phrase} if phrase.strip() and any(map(words.are_in, texts)) else set()


def _no_match(vault: Snapshot, typed: str) -> StrataError:
    if successor := successor_of(vault, typed):
        return reworded_error(successor, "erase")
    return StrataError("No entry matches those words. `strata search` finds entries and their ids.")


def _notes(vault: Snapshot) -> Iterator[Note]:
    paths = (path for path in vault.paths if not vault.layout.is_a_second_name(path))
    return (vault.note(path) for path in paths if path.lower().endswith(".md"))


def _every_entry(vault: Snapshot) -> Iterator[_Holder]:
    """Memories first, then the archive, then journals and other notes. Strata's quotations are none of them."""

    def rank(note: Note) -> tuple[bool, bool]:
        role = vault.layout.role(note.path)
        return not role.is_live, role is not Role.ARCHIVE

    for note in sorted(_notes(vault), key=rank):
        if note.outline.generated:
            for record in records_in(note):
                for entry in record.entries:
                    start, end = record.span_of(note, entry)
                    yield _Holder(entry, record.family(entry), note.data[start:end].decode())
        else:
            entries = (entry for entry in note.entries if entry.text)
            yield from (_Holder(entry, note.family(entry), note.bytes_of(entry).decode()) for entry in entries)


def _has_the_words(vault: Snapshot, entry: Entry, meant: Entry) -> bool:
    """Half of them, since a spelling can differ. A note that is no memory and no journal holds no copy."""
    words = key_words(meant.text)
    if vault.layout.role(entry.path) is Role.OTHER or len(words) < _SHORTEST_PHRASE:
        return False
    return 2 * len(words & key_words(entry.text)) >= len(words)


def _is_a_copy(vault: Snapshot, entry: Entry, meant: Entry, *, or_like_one: bool) -> bool:
    """A memory must say the same. A journal's line only tells of it, and may add a little to its words."""
    if not _has_the_words(vault, entry, meant):
        return False
    if is_a_copy(vault, entry, meant):
        return True
    if not _is_like(vault, entry, meant):
        return False
    rest = iter(content_words(entry.text))
    has_them_in_order = all(word in rest for word in content_words(meant.text))
    return or_like_one or (vault.layout.role(entry.path) is Role.JOURNAL and has_them_in_order)


def _is_like(vault: Snapshot, entry: Entry, meant: Entry) -> bool:
    return key_words(meant.text) <= key_words(entry.text) and relation_of(vault, entry, meant) in AGREEING


def _is_spared(vault: Snapshot, entry: Entry, meant: Entry, words: ErasedWords) -> bool:
    """The user is told of these: another memory that has the very words, and what says it in another way."""
    if not words.are_in(entry.text):
        return _has_the_words(vault, entry, meant) and _is_like(vault, entry, meant)
    role = vault.layout.role(entry.path)
    is_a_memory = role.is_live or role is Role.ARCHIVE
    return is_a_memory and relation_of(vault, entry, meant) not in (Comparison.SAYS_MORE, Comparison.UNSURE)


def _require_one_memory(vault: Snapshot, typed: str, found: list[Entry]) -> None:
    # A code such as `zanzibar7` means the same wherever it stands; a word such as `redis` does not.
    if any(re.search(r"\d", word) and len(word) >= 6 for word in tokens(typed)):
        return
    meant, is_distinctive = found[0], len(key_words(typed)) >= _SHORTEST_PHRASE

    def is_the_same(entry: Entry) -> bool:
        role, relation = vault.layout.role(entry.path), relation_of(vault, entry, meant)
        if role.is_live or relation is Comparison.SAME:
            return is_a_copy(vault, entry, meant)
        return is_distinctive or (role is not Role.ARCHIVE and relation is Comparison.SAYS_MORE)

    try:
        the_one(typed, [meant, *(entry for entry in found[1:] if not is_the_same(entry))], described, "entry")
    except StrataError as error:
        raise StrataError(f"{error}\nOr erase every one of them, with --all.") from None
