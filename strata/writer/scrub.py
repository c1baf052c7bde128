"""Removes an erased entry's words from `.strata/`. Nothing else ever rewrites history."""

import os
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from msgspec.structs import replace

from strata.markdown.lines import blanked
from strata.markdown.outline import digest_of
from strata.memory.archive import without_empty_records
from strata.memory.traces import Traces
from strata.model.history import Edit, Home, Hunk, Run, State
from strata.vault.history import FOLDER, RUNS, STATES, History, read_record
from strata.writer import files
from strata.writer.displaced import Slot, slots
from strata.writer.local import LOCAL, store

Scrubbing = tuple[Path, Callable[[], None]]
"""A file that holds the words, and what removes them."""


def history_scrubbings(root: Path, traces: Traces) -> Iterator[Scrubbing]:
    history = History(root)
    for file in (root / path for path in history.files(RUNS)):
        if (run := read_record(file, Run)) and (clean_run := _run(run, traces)) != run:
            yield file, partial(store, file, clean_run)
    for file in (root / path for path in history.files(STATES)):
        if (state := read_record(file, State)) and (clean_state := _state(state, traces)) != state:
            yield file, partial(store, file, clean_state)
    _ = history.runs, history.state
    for file in [*(root / FOLDER).rglob("*.damaged"), *(root / path for path in history.damaged)]:
        if traces.are_in(file.read_bytes().decode(errors="ignore").replace("\\n", " ")):
            yield file, partial(files.remove, file)


def displaced_scrubbings(root: Path, traces: Traces) -> Iterator[Scrubbing]:
    for folder in (root / LOCAL / "machines").glob("*"):
        known = {slot.held: slot for slot in slots(root, folder)}
        for held in {*known, *folder.glob("displaced/*.held")}:
            data = held.read_bytes() if held.exists() else b""
            if (clean := _blanked(data, traces)) != data:
                yield held, partial(_overwrite, held, clean, known.get(held))


def _run(run: Run, traces: Traces) -> Run:
    def others(names: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(name for name in names if name not in traces.ids)

    actions = tuple(each for each in run.actions if each.id not in traces.ids and not traces.are_named_in(each.text))
    edits = tuple(_edit(edit, traces) for edit in run.edits)
    # A released anchor's id is kept: without it, the anchor would be reported as lost.
    return replace(run, actions=actions, edits=edits, used=others(run.used), held=others(run.held))


def _edit(edit: Edit, traces: Traces) -> Edit:
    """The other entries in it can still be undone: their places are found by content."""
    hunks = [
        Hunk(
            each.offset,
            *map(traces.scrubbed, (each.old, each.new)),
            *map(traces.scrubbed_excerpt, (each.above, each.below)),
        )
        for each in edit.hunks
    ]
    if tuple(hunks) == edit.hunks:
        return edit
    # An archive record that held nothing else is gone from the archive, frame and all.
    hunks = [replace(hunk, old=without_empty_records(hunk.old), new=without_empty_records(hunk.new)) for hunk in hunks]
    return replace(edit, hunks=tuple(hunk for hunk in hunks if hunk.old != hunk.new), digest="", size=0)


def _state(state: State, traces: Traces) -> State:
    anchors = (each for each in state.anchors if each.id not in traces.ids and not traces.are_in(each.text))
    return replace(
        state,
        anchors=tuple(
            replace(each, source=traces.scrubbed(each.source), home=_home(each.home, traces)) for each in anchors
        ),
        entries=tuple(name for name in state.entries if name not in traces.ids),
        findings=tuple(key for key in state.findings if not traces.are_named_in(key[2])),
        first_seen={name: day for name, day in state.first_seen.items() if name not in traces.ids},
        uses={name: days for name, days in state.uses.items() if name not in traces.ids},
        proposals=tuple(
            each for each in state.proposals if not traces.are_in(f"{each.text} {each.quote} {each.reason}")
        ),
    )


def _home(home: Home, traces: Traces) -> Home:
    return replace(home, headings=tuple((level, traces.blotted(text)) for level, text in home.headings))


def _blanked(data: bytes, traces: Traces) -> bytes:
    lines = data.splitlines(keepends=True)
    is_generated = data.startswith(b"---\nstrata: ")
    doomed = traces.lines_in([line.decode(errors="ignore") for line in lines], names_too=is_generated)
    if doomed and is_generated:
        doomed |= {number for number, line in enumerate(lines) if line.startswith(b"seal: ")}
    return b"".join(blanked(line, [(0, len(line))]) if number in doomed else line for number, line in enumerate(lines))


def _overwrite(held: Path, clean: bytes, slot: Slot | None) -> None:
    """In place and at the same length, so that a program that still writes to the file loses nothing."""
    with open(held, "r+b") as stream:
        stream.write(clean)
        stream.flush()
        os.fsync(stream.fileno())
    if slot:
        slot.update(digest=digest_of(clean[: slot.label.size]))
