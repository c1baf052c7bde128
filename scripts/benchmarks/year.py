"""A year on autopilot: each day brings a journal and a task, and the agent adds a diary entry to MEMORY.md.

Usage: year.py

The machine's speed varies, so a second vault lives its first months in turn with the last months of the first.
Then a copy of the first, with its memory but only its last quarter's journals and archive, shows what the days cost.
"""

import os
import random
import re
import shutil
from collections.abc import Iterator
from datetime import date, timedelta
from itertools import count, islice
from pathlib import Path
from statistics import median

from harness import STRATA, TODAY, Cost, scratch, sentence, timed, typical, write

PROJECTS = [f"project{number}" for number in range(5)]
BUDGET = 8_000
MONTH = 30


def append(file: Path, text: str) -> None:
    write(file, file.read_text() + text)


def new_vault(root: Path) -> None:
    write(root / "strata.yaml", f"autopilot: true\nmemory_max_characters: {BUDGET}\nmemory_max_lines: 0\n")
    write(root / "00-brain/MEMORY.md", "# Memory\n\n## Anchors\n\n- **Kept**: always.\n")
    for project in PROJECTS:
        write(root / f"20-projects/{project}/project-core.md", "# Core\n\n[[dev-status]]\n")
        write(root / f"20-projects/{project}/dev-status.md", "# Status\n\n[[project-core]]\n\n## Next\n\n")


def work(root: Path, day: date, chance: random.Random, finished: str) -> str:
    """Returns the next day's report of the task that it opens."""
    project, task = chance.choice(PROJECTS), " ".join(sentence(chance).lower().split()[:3])
    append(root / f"20-projects/{project}/dev-status.md", f"- [ ] Write {task}\n")
    plan = f"The {sentence(chance).split()[0]} freeze holds until {day + timedelta(5)}."
    append(root / "00-brain/MEMORY.md", f"\n## {day} Diary\n\n- {sentence(chance)}\n- {sentence(chance)}\n- {plan}\n")
    lines = [*(sentence(chance) for _ in range(20)), "Heartbeat OK", finished]
    lines.append(f"{project}: decided to {sentence(chance)}, because {sentence(chance)}")
    if day.weekday() == 0:
        lines.append(f"{project}: released version 1.{day:%j} #milestone")
    if day.day == 1:
        lines.append(f"The owner said: from now on, never {sentence(chance).lower()}")
    write(root / f"10-journal/{day}.md", "## Log\n\n" + "".join(f"- {line}\n" for line in lines))
    return f"{project}: wrote {task}"


def life(root: Path, first_day: int = 0) -> Iterator[Cost]:
    """Of each day's `maintain`."""
    if not first_day:
        new_vault(root)
    chance, finished = random.Random(1 + first_day), "Began"
    for number in count(first_day):
        finished = work(root, TODAY + timedelta(number), chance, finished)
        os.environ["STRATA_TODAY"] = str(TODAY + timedelta(number + 1))
        yield timed(STRATA, "maintain", "--vault", root, succeeds=(0,))
        assert len((root / "00-brain/MEMORY.md").read_text().rstrip()) <= BUDGET


def without_its_past(root: Path, copy: Path, before: date) -> Path:
    shutil.copytree(root, copy)
    for note in [*copy.glob("10-journal/**/*.md"), *copy.glob("60-learnings/**/*.md")]:
        if (dated := re.search(r"\d{4}-\d\d(-\d\d)?", note.name)) and dated[0] < str(before):
            # Emptied, since a link to a missing note would be work of its own.
            note.write_text("# Gone\n")
    return copy


def in_turn(first: Iterator[Cost], second: Iterator[Cost]) -> str:
    pairs = [(next(first), next(second)) for _ in range(MONTH)]
    early, late = (typical(list(costs)) for costs in zip(*pairs, strict=True))
    return f"{early} and {late}, {median(later.seconds / earlier.seconds for earlier, later in pairs):.2f} of that time"


with scratch() as home:
    old, young = life(home / "old"), life(home / "young")
    for _ in islice(old, 9 * MONTH):
        pass
    for month in (1, 2, 3):
        print(f"Months {month} and {month + 9}: {in_turn(young, old)}.", flush=True)
    short = without_its_past(home / "old", home / "short", TODAY + timedelta(9 * MONTH))
    print(f"Month 13, after a quarter and a year: {in_turn(life(short, 12 * MONTH), life(home / 'old', 12 * MONTH))}.")
