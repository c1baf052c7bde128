"""A prepared vault, and one trial on a copy of it: running the command, and judging what it left."""

import multiprocessing
import os
import shutil
import sys
import tempfile
import time
import traceback
from collections import Counter
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from benchmarks.harness import TODAY

from strata.commands.maintain import maintain
from strata.run.session import Session
from stressing.cases import CASES, Case
from stressing.markers import FAULTS, Count, Tally, conflict_copies, entry_word, notes, words_in

FORK = multiprocessing.get_context("fork")


class Prepared(NamedTuple):
    """It names its case, since a row's lambdas cannot be sent to another process."""

    name: str
    home: Path
    arguments: list[str]
    evidence: Path
    """Where a vault with a fault is kept."""
    seconds_a_turn: float = 0

    @property
    def case(self) -> Case:
        return next(case for case in CASES if case.name == self.name)


class Trial:
    def __init__(self, prepared: Prepared, against: str, home: Path) -> None:
        self.case = prepared.case
        self.turns = range(len(prepared.arguments))
        self.root = home / "vault"
        self.tally: Tally = Counter()
        self._prepared = prepared
        self._title = f"{self.case.name}, {against}"
        self.lines = [word for word in self._words_among_lines() if word.startswith("line")]
        """Those of someone else's, which must all stay."""

    def run(self, turn: int) -> None:
        self.case.run(Session.open(self.root), self._prepared.arguments[turn])

    def maintain(self) -> None:
        maintain(Session.open(self.root))

    def count(self, what: Count, detail: str) -> None:
        """The first fault of each kind in a trial is printed."""
        self.tally[what] += 1
        if what in FAULTS and self.tally[what] == 1:
            print(f"{self._title}: {what}: {detail}", file=sys.stderr)
            with suppress(FileExistsError):
                shutil.copytree(self.root.parent, self._prepared.evidence / f"{self._title}, {what}")

    def check_nothing_is_nowhere(self) -> None:
        """Right after a kill, a word may be in two places."""
        before, after = self.case.before, self.case.after
        found = self._words_among_lines()
        missing = [word for word in self.lines if not found[word]]
        found = words_in(notes(self.root, *{*before, *after}))
        for turn in self.turns:
            # The first turn is the one that was killed.
            if found[entry_word(turn)] < (len(before) if turn else min(len(before), len(after))):
                missing.append(entry_word(turn))
        for word in missing:
            self.count(Count.LOST, f"{word}, right after the kill")

    def check_lines(self) -> None:
        found, in_copies = self._words_among_lines(), words_in(conflict_copies(self.root))
        for word in self.lines:
            if found[word] > 1:
                self.count(Count.DOUBLED, word)
            elif not found[word]:
                self.count(Count.IN_A_COPY if in_copies[word] else Count.LOST, word)

    def check_entries(self, begun: Collection[int], done: Collection[int], saved_over: Collection[int] = ()) -> None:
        """A turn that was begun and not done may have left its word as before or as after, but not in between."""
        before, after = Counter(self.case.before), Counter(self.case.after)
        by_place = {place: words_in(notes(self.root, place)) for place in before | after}
        anywhere = Counter() if after else words_in(self.root.parent.rglob("*"))
        for turn in self.turns:
            word = entry_word(turn)
            found = Counter({place: words[word] for place, words in by_place.items() if words[word]})
            allowed = [after] if turn in done else [before, after] if turn in begun else [before]
            if fault := _fault(found, allowed, anywhere[word]):
                self.count(Count.SAVED_OVER if turn in saved_over else fault, f"{word} is in {dict(found)}")

    def check_no_conflict_copy(self) -> None:
        for copy in conflict_copies(self.root):
            self.count(Count.FALSE_COPIES, copy.name)

    def _words_among_lines(self) -> Counter[str]:
        return words_in(notes(self.root, self.case.note, *self.case.lines_also_in))


def _fault(found: Counter[str], allowed: list[Counter[str]], copies_anywhere: int) -> Count | None:
    if found in allowed:
        return Count.NOT_ERASED if copies_anywhere and not found else None
    if not any(allowed) and copies_anywhere:
        return Count.NOT_ERASED
    return Count.DOUBLED if found.total() > max(places.total() for places in allowed) else Count.LOST


def prepare(case: Case, folder: Path, evidence: Path) -> Prepared:
    home = folder / case.name
    _live_in(home)
    prepared = Prepared(case.name, home, case.prepare(home / "vault"), evidence)
    with trial_on(prepared, "left alone") as trial:
        started = time.monotonic()
        trial.run(0)
        prepared = prepared._replace(seconds_a_turn=time.monotonic() - started)
        trial.maintain()
        trial.check_lines()
        trial.check_entries(begun=[0], done=[0])
    if trial.tally:
        sys.exit(f"{case.name} does not do what its row says, even when it is left alone.")
    return prepared


@contextmanager
def trial_on(prepared: Prepared, against: str) -> Iterator[Trial]:
    with tempfile.TemporaryDirectory(dir=prepared.home.parent) as folder:
        home = Path(folder)
        # A copy would not use the cache, and imports read from the original of the other vault.
        shutil.copytree(prepared.home, home, ignore=shutil.ignore_patterns(".cache", "other"), dirs_exist_ok=True)
        _live_in(home)
        trial = Trial(prepared, against, home)
        try:
            yield trial
        except Exception:
            trial.count(Count.CRASHES, traceback.format_exc())


def _live_in(home: Path) -> None:
    # With this set, `connect` would write to the real host's files.
    os.environ.pop("CODEX_HOME", None)
    os.environ.update(HOME=str(home), STRATA_TODAY=str(TODAY))
