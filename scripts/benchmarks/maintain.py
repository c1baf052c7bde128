"""The daily run on a year of journals and 20 projects, and suggestions over five years."""

import shutil

from harness import STRATA, drop_cache, memory_vault, scratch, timed, typical

ROUNDS = 7

with scratch() as home:
    year = memory_vault(home / "year", days=365, projects=20)
    cold, warm = [], []
    for _ in range(ROUNDS):
        for costs in (cold, warm):
            shutil.rmtree(home / "copy", ignore_errors=True)
            vault = shutil.copytree(year, home / "copy")
            drop_cache()
            if costs is warm:
                timed(STRATA, "check", "--vault", vault)
            costs.append(timed(STRATA, "maintain", "--vault", vault))
    print(f"maintain, first run, no cache: {typical(cold)}")
    print(f"maintain, first run, cache:    {typical(warm)}")

    five_years = memory_vault(home / "five", days=5 * 365, projects=20)
    costs = [timed(STRATA, "review", "--vault", five_years) for _ in range(ROUNDS + 1)]
    print(f"review, five years, cache:     {typical(costs[1:])}")
