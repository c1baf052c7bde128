"""Follows the ledger of sources: from an entry to the lines it rests on, and from a line to what was made of it."""

import re
from collections.abc import Container, Iterable, Iterator, Sequence
from datetime import date

from msgspec.structs import replace

from strata.language.key_words import key_words, size_of
from strata.links.resolver import resolver_of
from strata.markdown.tags import source_named
from strata.memory.clauses import clauses_not_named, clauses_of
from strata.memory.lifetimes import lifetimes
from strata.model.note import Entry
from strata.records.archive import REWORDED, archived, record_of
from strata.records.receipts import ERASED_ID, Receipt, Source, receipt_for, receipts
from strata.vault.layout import LIVE
from strata.vault.snapshot import Snapshot, remembered

_WORDS_THAT_SHOW_A_TRACE = 2


def without_marks(text: str) -> str:
    """The text as it was before someone made it private."""
    return " ".join(re.sub(r"(?i)#private(?:/\S+)?|</?private>", " ", text).split())


def source_of_entry(entry: Entry) -> Source:
    return Source(entry.path, entry.line, entry.id)


def receipt_of(vault: Snapshot, entry: Entry) -> Receipt | None:
    """Of a live or archived entry that Strata wrote, however it has been marked, reworded or moved since."""
    if not receipts(vault):
        return None
    record = record_of(vault, entry)
    names = [entry.id, _id_without_marks(record.label.home.path if record else entry.path, entry)]
    if found := next(filter(None, (receipt_for(vault, name) for name in names)), None):
        return found
    former = lifetimes(vault).ids(entry)[::-1] if vault.layout.role(entry.path).is_live else ()
    return next(filter(None, (receipt_for(vault, name) for name in former)), None)


def receipt_of_its_words(vault: Snapshot, entry: Entry) -> Receipt | None:
    """Like `receipt_of`, if nobody has changed the entry's words since."""
    receipt = receipt_of(vault, entry)
    is_the_same = receipt and not entry.private and receipt.id in (entry.id, _id_without_marks(receipt.path, entry))
    return receipt if is_the_same else None


def with_its_forerunners(vault: Snapshot, receipt: Receipt) -> list[Receipt]:
    """The receipt, and then those of the wordings that it replaced, and of theirs."""
    chain = [receipt]
    for known in chain:
        earlier = filter(None, (receipt_for(vault, name) for name in known.replaced))
        chain += [other for other in earlier if other not in chain]
    return chain


def earlier_wordings(vault: Snapshot, entry: Entry) -> list[Entry]:
    """The archived entries that it replaced, or that those did, oldest first."""
    if not (receipt := receipt_of(vault, entry)):
        return []
    names = {name for link in with_its_forerunners(vault, receipt) for name in link.replaced}
    records = archived(vault) if names else []
    return [old for record in records for old in record.entries if old.id in names and old is not entry]


def lines_behind(vault: Snapshot, entry: Entry) -> list[Entry]:
    """The lines that it rests on, as they stand today: those that it cited, and earlier ones that it has words of."""
    if not (receipt := receipt_of(vault, entry)):
        return []
    _, *forerunners = with_its_forerunners(vault, receipt)
    inherited = lines_at(vault, (source for earlier in forerunners for source in earlier.sources))
    traced = (line for line in inherited if has_a_trace_of(entry, line))
    return list(dict.fromkeys([*lines_at(vault, receipt.sources), *traced]))


def with_what_they_rest_on(vault: Snapshot, cited: Sequence[Entry]) -> list[Entry]:
    """The entries and, for each that is a memory which Strata wrote, its own sources."""
    memories = (entry for entry in cited if vault.layout.role(entry.path).is_live)
    return list(dict.fromkeys([*cited, *(line for entry in memories for line in lines_behind(vault, entry))]))


def in_other_words(vault: Snapshot, entries: Sequence[Entry], typed: str) -> list[Entry]:
    """What Strata made of the entries, and the earlier wordings and the lines that they have words of.

    What replaced an outdated entry says something else, and is not among them. Nor is what went into those of an
    entry's clauses that the `typed` words do not name.
    """
    still_true = (
        entry for entry in entries if not (record := record_of(vault, entry)) or record.cause in ("", REWORDED)
    )
    found = made_from(vault, still_true)
    for entry in entries:
        rest = clauses_not_named(vault, entry, typed) if vault.layout.role(entry.path).is_live else []
        named = " ".join(clause for clause in clauses_of(vault, entry) if clause not in rest) if rest else ""
        found += what_it_retells(vault, entry, named)
    return [entry for entry in dict.fromkeys(found) if entry not in entries]


def what_it_retells(vault: Snapshot, entry: Entry, words: str = "") -> list[Entry]:
    """Its earlier wordings, and its sources outside the memory notes, of which it or these `words` have a trace."""
    part = replace(entry, text=words or entry.text)
    earlier = [old for old in earlier_wordings(vault, entry) if has_a_trace_of(part, old)]
    cited = [line for line in lines_behind(vault, entry) if not vault.layout.role(line.path).is_live]
    # A text in another language has no word of its sources.
    return earlier + ([line for line in cited if has_a_trace_of(part, line)] or ([] if words else cited))


def without_earlier_wordings(vault: Snapshot, entries: Sequence[Entry]) -> list[Entry]:
    """Less those that another of them replaced or rests on, and that are in no memory note."""
    behind = {old for entry in entries for old in (*earlier_wordings(vault, entry), *lines_behind(vault, entry))}
    return [entry for entry in entries if entry not in behind or vault.layout.role(entry.path).is_live]


def cited_lines(vault: Snapshot) -> list[Entry]:
    """All the lines that any entry rests on."""
    return list(dict.fromkeys(lines_at(vault, (source for receipt in receipts(vault) for source in receipt.sources))))


@remembered
def cited_ids(vault: Snapshot) -> set[str]:
    """The ids that those had when they were cited, less the lines that a status note only copies. No note is read."""
    return {source.id for receipt in receipts(vault) if not receipt.copies for source in receipt.sources}


@remembered
def copied_ids(vault: Snapshot) -> set[str]:
    """The ids of the journals' lines that a status note has had a copy of."""
    return {source.id for receipt in receipts(vault) if receipt.copies for source in receipt.sources}


def rests_on_a_note_among(vault: Snapshot, entry: Entry, paths: Container[str]) -> bool:
    """No such note is read for this."""
    chain = with_its_forerunners(vault, receipt) if (receipt := receipt_of(vault, entry)) else []
    return any(note_of(vault, source) in paths for link in chain for source in link.sources)


def has_a_trace_of(entry: Entry, origin: Entry) -> bool:
    """True if some of the origin's words have outlasted the rewrites that led to the entry."""
    words = key_words(without_marks(origin.text))
    return size_of(words & key_words(entry.text)) >= min(_WORDS_THAT_SHOW_A_TRACE, max(1, size_of(words) / 2))


def made_from(vault: Snapshot, origins: Iterable[Entry]) -> list[Entry]:
    """The live and archived entries that Strata wrote from any of these, in whatever words."""
    if not receipts(vault):
        return []
    by_id = {origin.id: origin for origin in origins}
    cited = set(by_id) | {_id_without_marks(origin.path, origin) for origin in by_id.values()}
    found = []
    for entry in [*vault.entries(*LIVE), *(old for record in archived(vault) for old in record.entries)]:
        if entry.id in by_id or not (receipt := receipt_of(vault, entry)):
            continue
        chain = with_its_forerunners(vault, receipt)
        before = {name for link in chain for name in (*link.replaced, *(source.id for source in link.sources))}
        is_traced = any(has_a_trace_of(entry, by_id[name]) for name in before & by_id.keys())
        if is_traced or any(source.id in cited for source in receipt.sources):
            found.append(entry)
    return found


def day_of_its_sources(vault: Snapshot, entry: Entry) -> date | None:
    """That of the latest journal that these very words rest on."""
    receipt = receipt_for(vault, entry.id)
    sources = (source for link in with_its_forerunners(vault, receipt) for source in link.sources) if receipt else ()
    return max(filter(None, (vault.layout.day_of(source.path) for source in sources)), default=None)


def note_of(vault: Snapshot, source: Source) -> str:
    """Its path today, or nothing. A journal that has moved to another folder is found by its name."""
    if vault.exists(source.path):
        return source.path
    found = resolver_of(vault).file(source.path.rpartition("/")[2], source.path)
    return found if found and vault.exists(found) else ""


def lines_at(vault: Snapshot, sources: Iterable[Source]) -> Iterator[Entry]:
    """As they stand today. One that was edited is found by its place if it is private: the mark may be the edit."""
    for source in dict.fromkeys(sources):
        entries = vault.note(path).entries if (path := note_of(vault, source)) else ()
        same = (entry for entry in entries if source.id in (entry.id, _id_without_marks(source.path, entry)))
        in_its_place = (entry for entry in entries if entry.line == source.line and entry.private)
        if entry := next(same, None) or (next(in_its_place, None) if vault.layout.day_of(path) else None):
            yield entry


def _id_without_marks(path: str, entry: Entry) -> str:
    """The id that it had in that note while it was public."""
    # The start hook reads no entry when its cache is warm, and should not wait for the parser to load.
    from strata.markdown.entries import entry_id

    is_as_it_was = path == entry.path and not entry.private
    return entry.id if is_as_it_was else entry_id(path, without_marks(entry.text))


@remembered
def lines_of_the_erased(vault: Snapshot) -> set[str]:
    """The ids of the lines that erased entries were made of. Some may still stand, with other news in them."""
    return {source.id for receipt in receipts(vault) if receipt.id == ERASED_ID for source in receipt.sources}


def is_filed(vault: Snapshot, entry: Entry) -> bool:
    """True if Strata wrote these very words, from a journal or on a model's word."""
    return bool(receipt_for(vault, entry.id) or source_named(vault.note(entry.path).bytes_of(entry)))
