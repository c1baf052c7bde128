"""Search against lychee, and the context against another release. Usage: search.py VAULT OTHER_STRATA [LYCHEE]"""

import shutil
import sys
import time
from pathlib import Path
from statistics import median

from harness import STRATA, drop_cache, lychee_on, scratch, timed, typical

from strata import MemoryStrata

ROUNDS = 11
QUERIES = [
    *("how do I sync my vault with git?", "spaced repetition flashcards", "dark theme", "export to pdf", "zotero"),
    *("kanban board for tasks", "daily notes calendar", "plugin", "latex math snippets", "中文 翻译"),
]


def first_searches(vault: Path, lychee: str) -> None:
    theirs, ours = [], []
    for query in QUERIES:
        theirs.append(lychee_on(vault, lychee))
        drop_cache()
        ours.append(timed(STRATA, "search", query, "--vault", vault))
    ratio = median(mine.seconds / other.seconds for mine, other in zip(ours, theirs, strict=True))
    print(f"first search: {ratio:.2f} of lychee's time ({typical(ours)}; lychee {typical(theirs)})")


def warm_searches(vault: Path) -> None:
    memory, times = MemoryStrata(vault), {}
    for query in QUERIES * 9:
        started = time.perf_counter()
        memory.search(query)
        times.setdefault(query, []).append(1_000 * (time.perf_counter() - started))
    medians = {query: median(samples) for query, samples in times.items()}
    slowest = max(medians, key=medians.get)
    print(f"warm search: median {median(medians.values()):.0f} ms; slowest {medians[slowest]:.0f} ms ({slowest!r})")


def contexts(vault: Path, other: str) -> None:
    def cost(program: str, *options: str) -> float:
        return timed(program, "context", "--vault", vault, *options).seconds

    print(f"context, not yet stored: {cost(STRATA):.2f} s")
    cost(other)
    for name, variants in (("context", [()] * 3), ("context --query", [("--query", query) for query in QUERIES])):
        rounds = [(cost(STRATA, *options), cost(other)) for options in variants * ROUNDS]
        ratio = median(mine / theirs for mine, theirs in rounds)
        print(f"{name}: {median(mine for mine, _ in rounds):.2f} s, {ratio:.2f} of the other's `context`")


if len(sys.argv) < 3:
    sys.exit(__doc__)

with scratch() as home:
    copy = shutil.copytree(sys.argv[1], home / "vault", ignore=shutil.ignore_patterns(".git"))
    time.sleep(2)
    if len(sys.argv) > 3:
        first_searches(copy, sys.argv[3])
    warm_searches(copy)
    contexts(copy, sys.argv[2])
