"""One SIGKILL, at a random moment of a command."""

import os
import random
import signal
import sys
import time
from collections import Counter
from multiprocessing.connection import Connection
from typing import Any, NamedTuple

from stressing.markers import Count, Tally
from stressing.trial import FORK, Prepared, Trial, trial_on

_SHARE_AIMED_AT_WRITING = 0.85


class _Seconds(NamedTuple):
    in_all: float
    writing: float


_durations: dict[str, _Seconds] = {}
"""By case, as last measured in this process, since they change with the machine's load."""


def kill(prepared: Prepared) -> Tally:
    """Tries until a kill comes before the command's end."""
    tally: Tally = Counter()
    while not tally:
        with trial_on(prepared, "SIGKILL") as trial:
            if _run_and_kill(trial):
                _check(trial)
        tally = trial.tally
    return tally


def _check(trial: Trial) -> None:
    # What was recorded as begun, the next run must finish.
    records = [*trial.root.glob(".strata/local/machines/*/*.json")]
    must_finish = any(record.name in ("intent.json", "erasure.json") for record in records)
    trial.check_nothing_is_nowhere()
    trial.maintain()
    trial.check_lines()
    trial.check_entries(begun=[0], done=[0] if must_finish else [])
    trial.check_no_conflict_copy()


def _run_and_kill(trial: Trial) -> bool:
    """The first run of a case is only timed."""
    from_victim, to_killer = FORK.Pipe(duplex=False)
    victim = FORK.Process(target=_run_and_tell, args=(trial, to_killer))
    started = time.monotonic()
    victim.start()
    to_killer.close()
    if usual := _durations.get(trial.case.name):
        if random.random() < _SHARE_AIMED_AT_WRITING:
            from_victim.poll(None)
            time.sleep(random.uniform(0, usual.writing))
        else:
            time.sleep(random.uniform(0, usual.in_all))
        victim.kill()
    victim.join()
    if victim.exitcode not in (0, -signal.SIGKILL):
        raise RuntimeError("The command failed.")

    match _received(from_victim):
        case [began_writing, ended]:
            _durations[trial.case.name] = _Seconds(ended - started, ended - began_writing)
            return False
        case moments if victim.exitcode:
            trial.tally.update({Count.KILLS: 1, Count.MID_WRITE: len(moments)})
            return True
    raise RuntimeError("The command wrote nothing.")


def _run_and_tell(trial: Trial, killer: Connection) -> None:
    """Sends the time of its first write, and that of its end."""
    is_writing = False

    def watch(event: str, arguments: tuple[Any, ...]) -> None:
        nonlocal is_writing
        # Strata stages all that it writes in a new file.
        if event == "open" and arguments[2] & os.O_EXCL and not is_writing:
            is_writing = True
            killer.send(time.monotonic())

    sys.addaudithook(watch)
    trial.run(0)
    killer.send(time.monotonic())


def _received(connection: Connection) -> list[float]:
    moments = []
    with connection:
        try:
            while True:
                moments.append(connection.recv())
        except EOFError:
            return moments
