"""Work on very many notes, on all cores where that pays and is safe."""

import os
import sys
import threading
from collections.abc import Callable, Iterator
from typing import TypeVar

_Job = TypeVar("_Job")
_Result = TypeVar("_Result")


def in_batches(
    work: Callable[[list[_Job]], list[_Result]], jobs: list[_Job], *, size: int, on_all_cores: bool
) -> Iterator[_Result]:
    """The results, in order."""
    batches = [jobs[first : first + size] for first in range(0, len(jobs), size)]
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    helpers = min(cores, len(batches)) - 1
    # Forking is what makes helpers cheap, and it is safe only while there is one thread.
    if on_all_cores and helpers > 0 and threading.active_count() == 1:
        from strata.vault.forks import map_with_helpers

        for results in map_with_helpers(work, batches, helpers):
            yield from results
    else:
        for batch in batches:
            yield from work(batch)
