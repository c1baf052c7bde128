"""CPU time of a first `check` of a workspace, and of the next, beside another checkout.

Usage: check.py OTHER_STRATA WORKSPACE DAY

DAY is taken as today. The workspace is only read, and none of its text is printed.
"""

import os
import resource
import sys
from statistics import median

from harness import STRATA, drop_cache, scratch, timed

ROUNDS = 7
OTHER, WORKSPACE, DAY = sys.argv[1:]


def cpu_seconds(program: str) -> float:
    """Of the command and all its workers."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    timed(program, "check", "--json", "--vault", WORKSPACE)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def first_and_next(program: str) -> tuple[float, float]:
    drop_cache()
    return cpu_seconds(program), median(cpu_seconds(program) for _ in range(3))


with scratch():
    os.environ["STRATA_TODAY"] = DAY
    rounds = [(first_and_next(STRATA), first_and_next(OTHER)) for _ in range(ROUNDS)]
    for run, name in enumerate(["first", "next"]):
        seconds, ratios = [this[run] for this, _ in rounds], [this[run] / other[run] for this, other in rounds]
        spread = f"{min(ratios):.2f} to {max(ratios):.2f}"
        print(f"{name}: {median(seconds):.1f} s, {median(ratios):.2f} of the other's ({spread})")
