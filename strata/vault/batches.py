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
    """If a worker dies, this process does the rest."""
    batches = [jobs[first : first + size] for first in range(0, len(jobs), size)]
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    # Forking is what makes workers cheap, and it is safe only while there is one thread.
    if on_all_cores and cores > 1 and threading.active_count() == 1:
        import multiprocessing
        from concurrent.futures import BrokenExecutor, ProcessPoolExecutor

        try:
            with ProcessPoolExecutor(min(cores, len(batches)), multiprocessing.get_context("fork")) as pool:
                for results in pool.map(work, batches[:]):
                    yield from results
                    del batches[0]
        except (BrokenExecutor, OSError):
            pass
    for batch in batches:
        yield from work(batch)
