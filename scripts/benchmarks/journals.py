"""`review` over five years of journals and the daily `maintain`, beside another release.

Usage: journals.py OTHER_STRATA [WORKSPACE]...

With workspaces, their journals take the place of the generated ones, over and over. None of their text is printed.
"""

import os
import shutil
import sys
from datetime import timedelta
from itertools import cycle
from pathlib import Path
from statistics import median

from harness import STRATA, TODAY, Cost, memory_vault, scratch, timed, typical

ROUNDS = 7
PROGRAMS = (STRATA, sys.argv[1])
REAL = [file for folder in sys.argv[2:] for file in sorted(Path(folder).glob("memory/????-??-??.md"))]


def vault_of(root: Path, days: int, entries: int) -> Path:
    memory_vault(root, days=days, projects=20, entries=entries)
    for journal, real in zip(sorted(root.glob("10-journal/*.md")), cycle(REAL)):
        shutil.copyfile(real, journal)
    return root


def second_maintain(program: str, year: Path, copy: Path) -> Cost:
    """Yesterday's journal is new to it, as it is on any day."""
    vault = shutil.copytree(year, copy)
    yesterdays = vault / f"10-journal/{TODAY - timedelta(1)}.md"
    text = yesterdays.read_bytes()
    yesterdays.unlink()
    os.environ["STRATA_TODAY"] = str(TODAY - timedelta(1))
    timed(program, "maintain", "--vault", vault)
    yesterdays.write_bytes(text)
    os.sync()
    os.environ["STRATA_TODAY"] = str(TODAY)
    return timed(program, "maintain", "--vault", vault)


def tell(name: str, rounds: list[list[Cost]]) -> None:
    ratio = median(this.seconds / other.seconds for this, other in rounds)
    print(f"{name}: {typical([this for this, _ in rounds])}, {ratio:.2f} of the other's time", flush=True)


with scratch() as home:
    vaults = {program: vault_of(home / f"five{number}", 5 * 365, 30) for number, program in enumerate(PROGRAMS)}
    reviews = [
        [timed(program, "review", "--vault", vaults[program]) for program in PROGRAMS] for _ in range(ROUNDS + 1)
    ]
    tell("review, five years, no cache", reviews[:1])
    tell("review, five years, cache", reviews[1:])

    year = vault_of(home / "year", 365, 10)
    copies = (home / f"copy{number}" for number in range(2 * ROUNDS))
    runs = [[second_maintain(program, year, next(copies)) for program in PROGRAMS] for _ in range(ROUNDS)]
    tell("maintain, a year", runs)
