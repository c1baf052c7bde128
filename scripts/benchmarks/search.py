"""Search against lychee, and the context against another release. Usage: search.py VAULT OTHER_STRATA [LYCHEE]"""

import shutil
import sys
import time
from pathlib import Path
from statistics import median

from harness import STRATA, drop_cache, lychee_on, scratch, timed, typical

ROUNDS = 11
QUERIES = [
    *("how do I sync my vault with git?", "spaced repetition flashcards", "dark theme", "export to pdf", "zotero"),
    *("kanban board for tasks", "daily notes calendar", "plugin", "latex math snippets", "中文 翻译"),
]


def searches(vault: Path, lychee: str, *, are_the_first: bool) -> None:
    theirs, ours = [], []
    for query in QUERIES * (1 if are_the_first else 3):
        theirs.append(lychee_on(vault, lychee))
        if are_the_first:
            drop_cache()
        ours.append(timed(STRATA, "search", query, "--vault", vault))
    ratio = median(mine.seconds / other.seconds for mine, other in zip(ours, theirs, strict=True))
    name = "the first search" if are_the_first else "the searches after it"
    print(f"{name}: {ratio:.2f} of lychee's time ({typical(ours)}; lychee {typical(theirs)})")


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
        searches(copy, sys.argv[3], are_the_first=True)
        searches(copy, sys.argv[3], are_the_first=False)
    contexts(copy, sys.argv[2])
