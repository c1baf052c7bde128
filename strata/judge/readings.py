"""What ranking needs of each journal, read once and cached by note, so that the whole past can be looked at."""

import sqlite3
from contextlib import suppress
from datetime import date
from functools import partial
from pathlib import Path
from zlib import crc32

import msgspec
from msgspec import Struct

from strata.judge.gate import fault_of, has_happened, makes_the_cut
from strata.judge.kinds import reads_as_a_standing_rule, stated_kind
from strata.judge.passages import Passage
from strata.judge.retelling import retold
from strata.judge.scores import scored, weights
from strata.judge.subjects import needs_its_subject, subject_of
from strata.language import facts
from strata.language.changes import says_it_is_done, says_it_was_undone, tells_of_a_change
from strata.language.key_words import key_words
from strata.language.noise import shape
from strata.language.worth import retired_in, takes_back
from strata.markdown.entries import read_note
from strata.model.note import Entry, Note
from strata.vault import cache
from strata.vault.batches import in_batches
from strata.vault.disk import Disk
from strata.vault.layout import Role
from strata.vault.locate import cache_folder
from strata.vault.scan import read_file
from strata.vault.snapshot import Snapshot, remembered

_SCHEMA = "CREATE TABLE IF NOT EXISTS readings (path TEXT PRIMARY KEY, stamp TEXT, checksum INT, reading BLOB)"
_BATCH = 10
_LONGEST_TEXT = 400


class Mention(Struct, frozen=True, array_like=True, gc=False):
    """A passage that may be suggested, or may repeat or overturn one that is."""

    line: int
    span: tuple[int, int]
    """The first and the last line of all that it brings."""
    section: int
    lead_in: int
    """The lines of its heading and of its lead-in, or 0."""
    text: str
    words: str
    """Its key words, with spaces between."""
    shape: int
    heading: int
    """Checksums, by which to count how often the like is written."""
    score: float
    """By its own journal alone."""
    may_rise: bool
    is_stated: bool
    """It is a rule, a lesson, a decision or a milestone in so many words."""
    is_a_sure_rule: bool
    is_a_statement: bool
    """It would be a fact, if it recurred."""
    retires: tuple[str, ...]
    """The key words of each thing that it says was given up."""
    takes_back: bool
    subject: str
    """The key words of its heading's subject, if its own words would mean something else under another."""

    @property
    def overturns(self) -> bool:
        return self.takes_back or bool(self.retires)


class News(Struct, frozen=True, array_like=True, gc=False):
    """A passage that may show a memory to be outdated."""

    line: int
    text: str
    words: str
    is_done: bool
    is_an_undoing: bool


class Reading(Struct, frozen=True, array_like=True, gc=False):
    mentions: list[Mention]
    shapes: list[int]
    headings: list[int]
    """These two are of all its passages."""
    packed_news: bytes
    """Only that of recent journals is wanted."""

    def news(self) -> list[News]:
        return _decode_news(self.packed_news)


_decode = msgspec.msgpack.Decoder(Reading).decode
_decode_news = msgspec.msgpack.Decoder(list[News]).decode


def readings(vault: Snapshot, since: date = date.min) -> dict[str, Reading]:
    """Of the journals up to today, oldest first. No plan edits a journal, so they are read as they are on disk."""
    bound, known = vault.settings.recurrence_days, _read_so_far(vault.disk)
    ages = (((vault.today - day).days, paths) for day, paths in vault.journals.items() if day >= since)
    wanted = [path for age, paths in ages if 0 <= age <= (bound or age) for path in paths]
    if new := [path for path in wanted if path not in known and path in vault.disk.listing.stamps]:
        known |= dict.fromkeys(new) | _from_disk(vault.disk, new)
    return {path: reading for path in wanted if (reading := known.get(path))}


@remembered
def _read_so_far(disk: Disk) -> dict[str, Reading | None]:
    return {}


def _from_disk(disk: Disk, paths: list[str]) -> dict[str, Reading]:
    journals = [path for path in disk.listing.stamps if disk.layout.role(path) is Role.JOURNAL]
    fitted = crc32(msgspec.json.encode(weights()))
    stamps = {path: f"{stamp} {fitted}" for path in journals if (stamp := disk.stamp_keys[path])}

    def refresh(database: sqlite3.Connection) -> dict[str, Reading]:
        known, gone, wanted = {}, [], set(paths)
        for path, stamp, checksum, blob in database.execute("SELECT * FROM readings"):
            if stamps.get(path) != stamp or not isinstance(blob, bytes) or crc32(blob) != checksum:
                gone.append((path,))
            elif path in wanted:
                known[path] = _decode(blob)
        rows, jobs = [], [path for path in paths if path not in known]
        blobs = in_batches(partial(_read_batch, disk.root), jobs, size=_BATCH, on_all_cores=len(jobs) > 3 * _BATCH)
        for done, (path, blob) in enumerate(blobs, 1):
            known[path] = _decode(blob)
            if path in stamps:
                rows.append((path, stamps[path], crc32(blob), blob))
            disk.progress(done, len(jobs))
        database.executemany("DELETE FROM readings WHERE path = ?", gone)
        database.executemany("INSERT OR REPLACE INTO readings VALUES (?, ?, ?, ?)", rows)
        return known

    return cache.using(cache_folder(disk.root) / "journals.db", _SCHEMA, refresh)


def _read_batch(root: Path, paths: list[str]) -> list[tuple[str, bytes]]:
    """A journal that cannot be opened is left out. That has a finding of its own."""
    blobs = []
    for path in paths:
        with suppress(OSError):
            blobs.append(
                (path, msgspec.msgpack.encode(_read(read_note(path, read_file(root / path), with_suspects=True))))
            )
    return blobs


def _read(note: Note) -> Reading:
    mentioned = {passage: mention_of(passage, score) for passage, score in scored(note)}
    every = list(mentioned.values())
    news = [_news_in(passage, mention) for passage, mention in mentioned.items()]
    return Reading(
        mentions=[mention for mention in every if mention.may_rise or mention.is_a_statement or mention.overturns],
        shapes=[mention.shape for mention in every],
        headings=list({mention.section: mention.heading for mention in every}.values()),
        packed_news=msgspec.msgpack.encode(list(filter(None, news))),
    )


def _news_in(passage: Passage, mention: Mention) -> News | None:
    done = is_done(passage.entry, passage.text)
    if not (done or mention.is_a_statement or mention.overturns or tells_of_a_change(passage.text)):
        return None
    news = News(passage.line, mention.text, mention.words, done, says_it_was_undone(passage.text))
    return news if has_happened(passage) else None


def is_done(entry: Entry, text: str) -> bool:
    return entry.task in "xX" if entry.task else says_it_is_done(text)


def mention_of(passage: Passage, score: float, *, is_wanted: bool = False) -> Mention:
    """Which project it names depends on other notes, so it gets the benefit of the doubt here."""
    entry = passage.entry
    is_stated = bool(stated_kind(passage, names_a_project=True))
    is_hopeful = is_wanted or is_stated or makes_the_cut(passage, score)
    reads_as_a_fact = not facts.why_no_fact(entry, names_a_project=True)
    is_sound = (is_hopeful or reads_as_a_fact) and not fault_of(passage)
    retelling = retold(passage, None) if is_sound and is_hopeful and not _is_part_of_a_keeper(passage) else None
    is_so = not entry.task.isspace() and not passage.is_the_hosts
    heading = entry.headings[-1] if entry.headings else None
    return Mention(
        line=passage.line,
        span=(retelling.line, retelling.last_line) if retelling else (passage.line, passage.last_line),
        section=heading.line if heading else 0,
        lead_in=passage.lead_in.line if passage.lead_in else 0,
        text=passage.text[:_LONGEST_TEXT],
        words=" ".join(sorted(key_words(passage.text))),
        shape=_checksum(shape(passage.text)),
        heading=_checksum(shape(heading.text if heading else "")),
        score=score,
        may_rise=bool(retelling and retelling.is_whole),
        is_stated=is_stated,
        is_a_sure_rule=is_stated and reads_as_a_standing_rule(passage),
        is_a_statement=is_sound and reads_as_a_fact,
        retires=retired_in(passage.text) if is_so else (),
        takes_back=is_so and takes_back(passage.text),
        subject=" ".join(sorted(key_words(subject_of(passage)))) if needs_its_subject(passage) else "",
    )


def _is_part_of_a_keeper(passage: Passage) -> bool:
    """One item of `Never deploy while:` is not the rule."""
    lead_in = passage.lead_in
    if not lead_in or not lead_in.introduces or fault_of(lead_in) or not stated_kind(lead_in, names_a_project=False):
        return False
    return retold(lead_in, None).is_whole


def _checksum(words: frozenset[str]) -> int:
    return crc32(" ".join(sorted(words)).encode())
