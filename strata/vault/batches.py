"""Work on very many notes, on all cores where that pays and is safe."""

import os
import sys
import threading
from collections.abc import Callable, Iterator
from typing import Any, TypeVar

_Job = TypeVar("_Job")
_Result = TypeVar("_Result")

_inherited: list[Callable[[Any], Any]] = []
"""In a worker, its work. It comes with the fork, so that it can hold a whole snapshot."""


def in_batches(
    work: Callable[[list[_Job]], list[_Result]], jobs: list[_Job], *, size: int, on_all_cores: bool
) -> Iterator[_Result]:
    """If a worker dies, this process does the rest."""
    batches = [jobs[first : first + size] for first in range(0, len(jobs), size)]
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    # Forking is what makes workers cheap, and it is safe only while there is one thread.
    if on_all_cores and cores > 1 and threading.active_count() == 1:
        import multiprocessing
        from concurrent.futures import BrokenExecutor, ProcessPoolExecutor

        forking = multiprocessing.get_context("fork")
        try:
            with ProcessPoolExecutor(min(cores, len(batches)), forking, _inherited.append, (work,)) as pool:
                for results in pool.map(_do, batches[:]):
                    yield from results
                    del batches[0]
        except (BrokenExecutor, OSError):
            pass
    for batch in batches:
        yield from work(batch)


def _do(batch: list[Any]) -> Any:
    return _inherited[-1](batch)
