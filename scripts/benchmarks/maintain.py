"""The daily run on a year of journals and 20 projects, and suggestions over five years."""

import os
import shutil
from datetime import timedelta

from harness import STRATA, TODAY, memory_vault, scratch, timed, typical

ROUNDS = 7

with scratch() as home:
    for name, entries in (("10 tagged entries a note", 10), ("30 tagged entries a note", 30)):
        year = memory_vault(home / f"year{entries}", days=365, projects=20, entries=entries)
        first, daily = [], []
        for number in range(ROUNDS):
            vault = shutil.copytree(year, home / f"copy{entries}-{number}")
            os.sync()
            os.environ["STRATA_TODAY"] = str(TODAY - timedelta(1))
            first.append(timed(STRATA, "maintain", "--vault", vault))
            os.environ["STRATA_TODAY"] = str(TODAY)
            daily.append(timed(STRATA, "maintain", "--vault", vault))
        print(f"maintain, {name}: the first run, with no cache, {typical(first)}; the next day's {typical(daily)}")

    five_years = memory_vault(home / "five", days=5 * 365, projects=20)
    costs = [timed(STRATA, "review", "--vault", five_years) for _ in range(ROUNDS + 1)]
    print(f"review, five years, cache:     {typical(costs[1:])}")
