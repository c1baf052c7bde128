"""A warm search in process, and `context` as a whole process. Usage: search.py VAULT"""

import shutil
import sys
import time
from statistics import median

from harness import STRATA, scratch, timed, typical

from strata import MemoryStrata

QUERIES = [
    *("how do I sync my vault with git?", "spaced repetition flashcards", "dark theme", "export to pdf", "zotero"),
    *("kanban board for tasks", "daily notes calendar", "plugin", "latex math snippets", "中文 翻译"),
]

with scratch() as home:
    vault = shutil.copytree(sys.argv[1], home / "vault", ignore=shutil.ignore_patterns(".git"))
    time.sleep(2)
    print(f"first search, which builds the index: {timed(STRATA, 'search', 'theme', '--vault', vault)}")
    memory, times = MemoryStrata(vault), {}
    for query in QUERIES * 9:
        started = time.perf_counter()
        memory.search(query)
        times.setdefault(query, []).append(1_000 * (time.perf_counter() - started))
    medians = {query: median(samples) for query, samples in times.items()}
    slowest = max(medians, key=medians.get)
    print(f"warm search: median {median(medians.values()):.0f} ms; slowest {medians[slowest]:.0f} ms ({slowest!r})")
    print(f"context: {typical([timed(STRATA, 'context', '--vault', vault) for _ in range(11)])}")
