"""Removes an erased entry's words from `.strata/`. Nothing else ever rewrites history."""

import os
from collections.abc import Callable, Iterator
from functools import partial
from itertools import filterfalse
from pathlib import Path

from msgspec.structs import replace

from strata.markdown.lines import blanked
from strata.model.change import digest_of
from strata.model.home import Home
from strata.records.archive import without_empty_records
from strata.records.curation import CURATION, Curation
from strata.records.erasure import ErasedWords
from strata.records.formats import read_record
from strata.records.history import FOLDER, RUNS, STATES, History
from strata.records.lifetimes import Sighting
from strata.records.runs import Edit, Hunk, Run
from strata.records.state import State
from strata.writer import files
from strata.writer.displaced import Slot, slots
from strata.writer.local import LOCAL, store

Scrubbing = tuple[Path, Callable[[], None]]
"""A file that holds the words, and what removes them."""


def history_scrubbings(root: Path, words: ErasedWords) -> Iterator[Scrubbing]:
    """What no match will read again loses its sightings' words too: they may be the erased ones, worded otherwise."""
    history = History(root)
    for file in (root / path for path in history.files(RUNS)):
        if run := read_record(file, Run):
            clean_run = _run(run, words, is_spent=run.number <= history.state.run)
            if clean_run != run:
                yield file, partial(store, file, clean_run)
    for file in (root / path for path in history.files(STATES)):
        if state := read_record(file, State):
            clean_state = _state(state, words, is_spent=state.run < history.state.run)
            if clean_state != state:
                yield file, partial(store, file, clean_state)
    damaged = [*(root / FOLDER).rglob("*.damaged"), *(root / path for path in history.damaged_files())]
    if not (curation := read_record(root / CURATION, Curation)):
        damaged += root.glob(CURATION)
    elif (clean_curation := _curation(curation, words)) != curation:
        yield root / CURATION, partial(store, root / CURATION, clean_curation)
    for file in damaged:
        if words.are_in(file.read_bytes().decode(errors="ignore").replace("\\n", " ")):
            yield file, partial(files.remove, file)


def displaced_scrubbings(root: Path, words: ErasedWords) -> Iterator[Scrubbing]:
    for folder in (root / LOCAL / "machines").glob("*"):
        known = {slot.held: slot for slot in slots(root, folder)}
        for held in {*known, *folder.glob("displaced/*.held")}:
            data = held.read_bytes() if held.exists() else b""
            if (clean := _blanked(data, words)) != data:
                yield held, partial(_overwrite, held, clean, known.get(held))


def _run(run: Run, words: ErasedWords, *, is_spent: bool) -> Run:
    gone = {*words.ids, *words.former_ids}
    # A released anchor's id is kept: without it, the anchor would be reported as lost.
    return replace(
        run,
        actions=tuple(
            action for action in run.actions if action.id not in gone and not words.are_named_in(action.text)
        ),
        edits=tuple(_edit(edit, words) for edit in run.edits),
        used=tuple(name for name in run.used if name not in gone),
        sightings=tuple(_sighting(seen, words, is_spent) for seen in run.sightings if seen.id not in gone),
        spared=tuple(name for name in run.spared if name not in gone),
        held=tuple(name for name in run.held if name not in gone),
    )


def _edit(edit: Edit, words: ErasedWords) -> Edit:
    """The other entries in it can still be undone: their places are found by content."""
    hunks = [
        Hunk(
            offset=hunk.offset,
            old=words.scrubbed(hunk.old),
            new=words.scrubbed(hunk.new),
            above=words.scrubbed_excerpt(hunk.above),
            below=words.scrubbed_excerpt(hunk.below),
        )
        for hunk in edit.hunks
    ]
    if tuple(hunks) == edit.hunks:
        return edit
    # An archive record that held nothing else is gone from the archive, frame and all.
    hunks = [replace(hunk, old=without_empty_records(hunk.old), new=without_empty_records(hunk.new)) for hunk in hunks]
    return replace(edit, hunks=tuple(hunk for hunk in hunks if hunk.old != hunk.new), digest="", size=0)


def _state(state: State, words: ErasedWords, *, is_spent: bool) -> State:
    gone = {*words.ids, *words.former_ids}
    anchors = (anchor for anchor in state.anchors if anchor.id not in gone and not words.are_in(anchor.text))
    lifetimes = (lifetime for lifetime in state.lifetimes if lifetime.seen.id not in gone)
    findings = tuple(key for key in state.findings if not words.are_named_in(key[2]))
    return replace(
        state,
        lifetimes=tuple(replace(lifetime, seen=_sighting(lifetime.seen, words, is_spent)) for lifetime in lifetimes),
        anchors=tuple(
            replace(anchor, source=words.scrubbed(anchor.source), home=_home(anchor.home, words)) for anchor in anchors
        ),
        recalls=tuple(recall for recall in state.recalls if recall.id not in gone),
        findings=findings,
        found_on=tuple(day for key, day in state.standing_since.items() if key in findings),
        spared=tuple(name for name in state.spared if name not in gone),
        proposals=tuple(filterfalse(words.reach, state.proposals)),
    )


def _curation(curation: Curation, words: ErasedWords) -> Curation:
    gone = {*words.ids, *words.former_ids}
    return replace(
        curation,
        proposals=tuple(filterfalse(words.reach, curation.proposals)),
        answered=tuple(key for key in curation.answered if key not in gone),
    )


def _sighting(seen: Sighting, words: ErasedWords, is_spent: bool) -> Sighting:
    # A text that was cut short may end in the first of the words.
    if words.are_in(seen.text) or (seen.text.endswith("…") and words.may_start_at_the_end_of(seen.text)):
        return Sighting(seen.id, seen.path, block_id=seen.block_id)
    return seen.without_words() if is_spent or seen.id in words.unmatched_ids else seen


def _home(home: Home, words: ErasedWords) -> Home:
    return replace(home, headings=tuple((level, words.blotted(text)) for level, text in home.headings))


def _blanked(data: bytes, words: ErasedWords) -> bytes:
    lines = data.splitlines(keepends=True)
    is_generated = data.startswith(b"---\nstrata: ")
    erased = words.lines_in([line.decode(errors="ignore") for line in lines], names_too=is_generated)
    if erased and is_generated:
        erased |= {number for number, line in enumerate(lines) if line.startswith(b"seal: ")}
    return b"".join(blanked(line, [(0, len(line))]) if number in erased else line for number, line in enumerate(lines))


def _overwrite(held: Path, clean: bytes, slot: Slot | None) -> None:
    """In place and at the same length, so that a program that still writes to the file loses nothing."""
    if slot:
        slot.update(digest="")
    with open(held, "r+b") as stream:
        stream.write(clean)
        stream.flush()
        os.fsync(stream.fileno())
    if slot:
        slot.update(digest=digest_of(clean[: slot.label.size]))
