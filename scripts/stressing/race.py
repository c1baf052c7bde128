"""One round: a command takes its turns while another process adds a line to its note every 1 to 4 ms."""

import json
import random
import time
from contextlib import suppress
from pathlib import Path

from strata import StrataError
from stressing.cases import EARLIER_LINES
from stressing.markers import Count, Tally, line_word
from stressing.trial import FORK, Prepared, Trial, trial_on
from stressing.writers import Style

_MOST_WRITES = 200


class _OtherProgram:
    def __init__(self, style: Style, note: Path, turns: int, delay: float) -> None:
        self.turn = FORK.RawValue("i")
        """The one that Strata is at."""
        self.writes = FORK.RawValue("i")
        self.saved_over = FORK.RawArray("b", turns)
        """By turn, whether a stale save fell in it."""
        self.came_second = FORK.RawValue("b")
        """Whether the note was there before its first write."""
        self._stopped = FORK.RawValue("b")
        self._process = FORK.Process(target=self._keep_writing, args=(style, note, delay))

    def __enter__(self) -> "_OtherProgram":
        self._process.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._stopped.value = True
        self._process.join()
        if self._process.exitcode:
            raise RuntimeError("The other program failed.")

    def is_writing(self) -> bool:
        return self._process.is_alive()

    def _keep_writing(self, style: Style, note: Path, delay: float) -> None:
        time.sleep(delay)
        try:
            note.touch(exist_ok=False)
        except FileExistsError:
            self.came_second.value = True
        write = style.open(note)
        while self.writes.value < _MOST_WRITES and not self._stopped.value:
            first = self.turn.value
            if write(f"- {line_word(EARLIER_LINES + self.writes.value)}\n".encode()):
                for turn in range(first, self.turn.value + 1):
                    self.saved_over[turn] = True
            self.writes.value += 1
            time.sleep(random.uniform(0.001, 0.004))


def race(prepared: Prepared, style: Style) -> Tally:
    with trial_on(prepared, style.name) as trial:
        note = trial.root / trial.case.note
        is_new, earlier_edits = not note.exists(), _edits(trial)
        # Where the command creates the note, either of the two may be the first.
        delay = random.uniform(0, prepared.seconds_a_turn) if is_new else 0
        begun, done, edits = [], [], set[str]()
        with _OtherProgram(style, note, len(trial.turns), delay) as other:
            for turn in trial.turns:
                if not other.is_writing():
                    break
                other.turn.value = turn
                begun.append(turn)
                # A command may give up on a note that keeps changing.
                with suppress(StrataError):
                    trial.run(turn)
                    done.append(turn)
                edits |= _edits(trial)
        trial.tally[Count.WRITES] = other.writes.value
        trial.tally[Count.EDITS] = other.came_second.value if is_new else len(edits - earlier_edits)
        trial.lines += [line_word(EARLIER_LINES + number) for number in range(other.writes.value)]

        trial.maintain()
        trial.check_lines()
        trial.check_entries(begun, done, saved_over=[turn for turn in begun if other.saved_over[turn]])
        if not style.saves_whole_files:
            trial.check_no_conflict_copy()
    return trial.tally


def _edits(trial: Trial) -> set[str]:
    """Each edit of the note leaves a displaced file, for a week."""
    labels = trial.root.glob(".strata/local/machines/*/displaced/*.json")
    return {label.name for label in labels if json.loads(label.read_bytes())["path"] == trial.case.note}
