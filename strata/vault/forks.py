"""Work shared between this process and forks of it. A process pool would only wait, and takes longer to start."""

import fcntl
import os
import pickle
import sys
from collections.abc import Callable, Generator, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from mmap import mmap
from selectors import EVENT_READ, DefaultSelector
from typing import BinaryIO, TypeVar

_Batch = TypeVar("_Batch")
_Result = TypeVar("_Result")

_PIPE_BYTES = 2**20
"""Room for a helper to go on while this process is busy with a batch of its own."""


def map_with_helpers(work: Callable[[_Batch], _Result], batches: list[_Batch], helpers: int) -> Iterator[_Result]:
    """Each batch's result, in order. A batch may be done twice, and one that a helper fails at is done again here."""
    with closing(_shared_out(work, batches, helpers)) as arrivals:
        arrived: dict[int, _Result] = {}
        for number, batch in enumerate(batches):
            while number not in arrived and (arrival := next(arrivals, None)):
                arrived.update([arrival])
            yield arrived.pop(number) if number in arrived else work(batch)


def _shared_out(
    work: Callable[[_Batch], _Result], batches: list[_Batch], helpers: int
) -> Generator[tuple[int, _Result], None, None]:
    """Each batch's number and result, as they are finished. Whichever process is free takes the next."""

    def share() -> Iterator[tuple[int, _Result]]:
        while (number := taken.find(b"\0")) >= 0:
            taken[number] = True
            yield number, work(batches[number])

    def delivered(patience: float | None) -> Iterator[tuple[int, _Result]]:
        while pipes.get_map() and (ready := pipes.select(patience)):
            for key, _ in ready:
                try:
                    yield pickle.load(key.data)
                except (EOFError, pickle.UnpicklingError):
                    pipes.unregister(key.fd)

    # `taken` has a byte for each batch, in memory that the helpers share.
    with mmap(-1, len(batches)) as taken, DefaultSelector() as pipes, ExitStack() as running:
        # If no more can be started, those that run do it all.
        with suppress(OSError):
            for _ in range(helpers):
                pipe = running.enter_context(_helper(share()))
                pipes.register(pipe, EVENT_READ, pipe)
        for own in share():
            yield own
            yield from delivered(patience=0)
        yield from delivered(patience=None)


@contextmanager
def _helper(items: Iterator[object]) -> Iterator[BinaryIO]:
    """A pipe into which a fork of this process pickles the items. Once that is closed, the fork ends."""
    reading, writing = os.pipe()
    with open(reading, "rb") as incoming, open(writing, "wb") as outgoing:
        if sys.platform == "linux":
            with suppress(PermissionError):
                fcntl.fcntl(writing, fcntl.F_SETPIPE_SZ, _PIPE_BYTES)
        if not (process := os.fork()):
            try:
                incoming.close()
                for item in items:
                    pickle.dump(item, outgoing)
                    outgoing.flush()
            finally:
                os._exit(0)
        outgoing.close()
        try:
            yield incoming
        finally:
            incoming.close()
            # Where SIGCHLD is ignored, the system has done this.
            with suppress(ChildProcessError):
                os.waitpid(process, 0)
