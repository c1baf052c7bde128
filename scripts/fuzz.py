"""Coverage-guided fuzzing of the parsers that Strata wrote itself. It needs the `fuzz` extra.

Usage: .venv/bin/python scripts/fuzz.py TARGET SECONDS [FILE]...

It stops at the first crash, or at an input that takes over 5 s, and saves that input. Name such a FILE to run it again.
"""

import argparse
import os
import random
import sys
import tempfile
from collections.abc import Callable
from contextlib import suppress
from datetime import date
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import atheris
from benchmarks.harness import TODAY, write

with atheris.instrument_imports(
    include=["strata.markdown", "strata.records", "strata.vault", "strata.conversations", "strata.plans.typed_words"]
):
    from fuzzed_readers import check_for, seeds_for

    from strata.conversations.stores import STORES
    from strata.markdown import dates, tags
    from strata.markdown.entries import read_note
    from strata.markdown.lines import Lines
    from strata.markdown.quoting import as_entry, inert, one_line, plain
    from strata.markdown.secrets import redact
    from strata.model.errors import StrataError
    from strata.model.home import Home
    from strata.model.note import Form
    from strata.records import review_note
    from strata.records.archive import Label, format_record, records_in, without_empty_records
    from strata.records.ledgers import VERDICTS, Event
    from strata.run.session import Session
    from strata.vault.journal_names import day_in_path
    from strata.vault.obsidian import DailyNotes
    from strata.vault.snapshot import Snapshot

MOST_BYTES = 16 * 1024
HANG_SECONDS = 5
MEMORY = "00-brain/MEMORY.md"

TOKENS = (
    *("\n", "\r\n", "\r", "\n\n", "\t", "    ", "\u00a0", "\u3000", "\u2028", "\ufeff", "\\", "§", "\n§\n"),
    *("- ", "  - ", "* ", "1. ", "- [ ] ", "- [x] ", "- [-] ", "- ## ", "# ", "## ", "===\n", "---\n"),
    *("> ", "> [!note] ", "> [!help]- ", "| a | b |\n", "| - | - |\n", "```\n", "~~~\n", "`", "$$", "**", "__", "~~"),
    *("[[", "]]", "![[", "](", "[^1]", "[^1]: ", "[a]: ", " ^id", "%%", "<!--", "-->", "<div>", "<%", "&amp;"),
    *(
        "<private>",
        "</private>",
        "#private",
        "tags:: private",
        "#pinned",
        "📌",
        " ⚡",
        "tags: ",
        "aliases: ",
        "&a ",
        "*a",
    ),
    *("[last_used: ", "[last_used: 2026-03-31]", "【last used：", "[subject:: ", "(source: [[a]])"),
    *("2026-03-31", "20260331", "31st of March 2026", "Mar 31, 2026", "2026年3月31日", "Tuesday, ", "٣", "²", "ſ", "İ"),
    *("YYYY", "YY", "MMMM", "MM", "DD", "Do", "dddd", "ww", "[W]", ".md"),
    *("password: ", "Bearer ", "api_key=", "https://a:b@c", "-----BEGIN PRIVATE KEY-----\n"),
    *("strata: ", "strata_format: ", "**accepted** ", "`0123abcd`", " → L3, in "),
    *("## From ", "<!-- strata:entry a ", "<!-- strata:end a -->\n", '"kind":"row"', '"private":true'),
)


def check_entries(data: bytes) -> None:
    note = read_note(MEMORY, data)
    assert len({entry.id for entry in note.entries}) == len(note.entries), "two entries share an id"
    for index, entry in enumerate(note.entries):
        assert entry.index == index
        assert 0 <= entry.start < entry.end <= len(data), "an entry is outside the note"
        assert entry.end > note.body_start, "an entry is in the properties"
        assert "\n" not in entry.text
        if parent := entry.parent:
            assert parent.start <= entry.start and entry.end <= parent.end, "a child is outside its parent"
        for tag in entry.last_used:
            assert tag.date_start <= tag.date_end < tag.end <= tag.mark_end <= entry.end, "a tag is outside its entry"
    for earlier, later in pairwise(note.entries):
        assert earlier.start <= later.start, "entries are out of order"
        assert earlier.end <= later.start or earlier in later.lineage(), "entries overlap"
    for part in (*note.outline.headings, *note.outline.links):
        assert 0 <= part.start <= part.end <= len(data), "a heading or a link is outside the note"


def check_tags(data: bytes) -> None:
    # Only valid text gets this far: a note that is not UTF-8 is not read.
    text = data.decode(errors="ignore")
    data = text.encode()
    for tag in tags.last_used_tags(data, Lines(data)):
        assert 0 <= tag.date_start <= tag.date_end < tag.end <= tag.mark_end <= len(data)
        assert bool(tag.day) != bool(tag.fault)
    tags.source_named(data)
    for read in (tags.hashtags, tags.fields, tags.block_id, tags.without_bookkeeping, tags.defused, redact):
        read(text)
    for quote in (inert, as_entry, plain):
        assert len(quote(text).splitlines()) <= 1, f"{quote.__name__} gave several lines"
    assert not tags.fields(inert(text)), "inert text has a field"
    assert not tags.fields(as_entry(text)), "a new entry has a field that Strata did not give it"


def check_dates(data: bytes) -> None:
    text = data.decode(errors="ignore")
    days = [*dates.dates_in(text), dates.date_in_name(text)]
    dates.with_iso_dates(text)
    with suppress(ValueError):
        days.append(dates.parse_date(text))
    # Its callers pass what a pattern took for a month, and catch this.
    with suppress(ValueError):
        dates.month_number(text)
    for day in filter(None, days):
        assert dates.parse_date(str(day)) == day
    moment_format, _, path = text.partition("\n")
    plugin = DailyNotes("", moment_format)
    plugin.day_of(path)
    plugin.path_for(TODAY)
    with suppress(ValueError):
        day_in_path(path, lambda: None)


def check_ledgers(data: bytes) -> None:
    vault = _vault_with(data)
    with suppress(StrataError):
        VERDICTS.events(vault)
        review_note.pending_ticks(vault)
        review_note.written_on(vault)
        for tick in review_note.ticks(vault):
            assert vault.note(review_note.review_path(vault)).data[tick.offset] in b"xX-", "a tick is not at its box"

    value, _, text = map(one_line, data.decode(errors="ignore").partition("\n"))
    event = Event(str(TODAY), "accepted", "0123abcd", {"reason": value} if value else {}, text)
    read = VERDICTS.events(_vault_with(f"---\n{event}".encode()))
    assert read == [event], f"{event!r} reads as {read}"


def check_archive(data: bytes) -> None:
    note = read_note("archive.md", data)
    with suppress(StrataError):
        # A note that cannot be read is never taken for an archive.
        for record in records_in(note) if note.readable else []:
            assert 0 <= record.start < record.end <= len(data), "a record is outside the note"
            assert all(entry.line >= record.line for entry in record.entries)
    text = data.decode(errors="ignore")
    without_empty_records(text)

    heading, _, lines = text.partition("\n")
    if lines.strip():
        label, source = Label(Home(MEMORY, Form.ITEM, ((2, heading),)), TODAY), f"{lines}\n".encode()
        written = format_record(label, source)
        first = records_in(read_note("archive.md", written))[0]
        assert (first.label, first.source) == (label, source), "a record does not read as it was written"


def _vault_with(data: bytes) -> Snapshot:
    """The data ends both a ledger and the review note, from inside their properties."""
    root = Path.home() / "vault"
    write(root / MEMORY, "# Memory\n")
    for kind in ("verdicts", "review"):
        (root / f"00-brain/{kind}.md").write_bytes(f"---\nstrata: {kind}\n".encode() + data)
    return Session.open(root).snapshot()


class Target(NamedTuple):
    check: Callable[[bytes], None]
    seeds: tuple[str, ...]


_NOTES = (
    "---\ntags: [a, b]\n---\n# Memory\n\n## Context\n\n- **Broker**: kafka [last_used: 2026-01-10] ⚡\n  - port 9092\n",
    "## Old [last_used: 1 March 2026]\n\nText[^1] #private\n\n[^1]: A note.\n\n| a | b |\n| - | - |\n| [[c]] | d |\n",
    "> [!note] Title\n> - [x] done [kind:: state] ^id\n\n```\ncode\n```\n%% hidden %%\n§\n<private>\nb\n</private>\n",
    "1. password: hunter2hunter2 (source: [[a#b|c]])\r\n- ## In a list\r\n\r\nTitle\r\n===\r\n[a](b.md)\r\n",
)
_RECORD = format_record(Label(Home(MEMORY, Form.ITEM, ((2, "Context"),)), date(2026, 1, 1)), b"- a\n  - b\n").decode()

TARGETS = {
    "entries": Target(check_entries, _NOTES),
    "tags": Target(check_tags, _NOTES),
    "dates": Target(
        check_dates,
        (
            "Tue, 31st of March 2026, Mar 1, 2026, 13/03/2026, 2026年3月31日 and 20260331",
            "YYYY-MM-DD\n2026-03-31.md",
            "YYYY/MM-MMMM/[Day] Do dddd\n2026/03-March/Day 31st Tuesday.md",
        ),
    ),
    "ledgers": Target(
        check_ledgers,
        (
            "a reason\nSome text",
            "strata_format: 1\n---\n- 2026-03-31 **accepted** `0123abcd` [to:: L3] [by:: a \\] b] Text\n",
            "date: 2026-03-31\n---\n- [x] A fact → L3, in [[a|b]] `0123abcd`\n",
        ),
    ),
    "archive": Target(check_archive, (f"---\nstrata: archive\nstrata_format: 1\n---\n{_RECORD}", _RECORD * 2, *_NOTES)),
    **{host: Target(check_for(host), seeds_for(host)) for host in STORES},
}


def stretched(data: bytes) -> bytes:
    """One input in 100 has a part repeated to the full length: coverage cannot see what makes a pattern slow."""
    chance = random.Random(data)
    if chance.random() > 0.01:
        return data
    start = chance.randint(0, len(data))
    part = data[start : start + chance.randint(1, 12)] or b" "
    return data[:start] + part * ((MOST_BYTES - len(data)) // len(part)) + data[start:]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("target", metavar="TARGET", choices=TARGETS, help=", ".join(TARGETS))
    parser.add_argument("seconds", metavar="SECONDS", type=int)
    parser.add_argument("files", metavar="FILE", nargs="*")
    wanted = parser.parse_args()
    target = TARGETS[wanted.target]

    # It is kept, for what is found: libFuzzer ends the process itself.
    folder = Path(tempfile.mkdtemp(prefix=f"strata-fuzz-{wanted.target}-"))
    os.environ.update(HOME=str(folder), XDG_CACHE_HOME=str(folder / "cache"), XDG_CONFIG_HOME=str(folder / "config"))
    for number, seed in enumerate(target.seeds):
        write(folder / f"corpus/{number}", seed)
    escaped = ("".join(f"\\x{byte:02x}" for byte in token.encode()) for token in TOKENS)
    write(folder / "dictionary", "".join(f'"{token}"\n' for token in escaped))
    options = {
        "max_total_time": wanted.seconds,
        "max_len": MOST_BYTES,
        "timeout": HANG_SECONDS,
        "dict": folder / "dictionary",
        "artifact_prefix": f"{folder}/",
        "print_final_stats": 1,
        "verbosity": 0,
    }
    flags = [f"-{name}={value}" for name, value in options.items()]
    inputs = wanted.files or [str(folder / "corpus")]
    atheris.Setup([sys.argv[0], *flags, *inputs], lambda data: target.check(stretched(data)))
    atheris.Fuzz()


if __name__ == "__main__":
    main()
