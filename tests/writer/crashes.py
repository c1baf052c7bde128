"""Makes the writer die, or its disk fail, at its nth durable step."""

import os
from contextlib import ExitStack, contextmanager
from itertools import count
from unittest import mock

from strata.writer import files

_STEPS = [(os, "fsync"), (os, "replace"), (os, "rename"), (os, "link"), (os, "unlink"), (files, "_rename")]


@contextmanager
def at_step(number, happen, *, and_after=False):
    steps = count(1)

    def guarded(operation):
        def step(*arguments, **keywords):
            reached = next(steps)
            if reached == number or (and_after and reached > number):
                happen()
            return operation(*arguments, **keywords)

        return step

    with ExitStack() as stack:
        for module, name in _STEPS:
            stack.enter_context(mock.patch.object(module, name, guarded(getattr(module, name))))
        yield steps


def killed_at(number, work):
    """Does the work in a child process that is killed at that step. False if the work had fewer steps."""
    child = os.fork()
    if not child:
        try:
            with at_step(number, lambda: os.kill(os.getpid(), 9)):
                work()
            os._exit(0)
        finally:
            os._exit(1)
    code = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    assert code in (0, -9)
    return code == -9
