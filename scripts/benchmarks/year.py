"""A year on autopilot: each day brings a journal, and the agent adds a diary entry to MEMORY.md.

Usage: year.py
"""

import os
import random
from datetime import date, timedelta
from pathlib import Path

from harness import STRATA, TODAY, Cost, scratch, sentence, timed, typical, write

PROJECTS = [f"project{number}" for number in range(5)]
BUDGET = 8_000
DAYS_OF_A_MONTH = 30
MONTHS_TOLD = (1, 2, 3, 6, 9, 12)


def append(file: Path, text: str) -> None:
    write(file, file.read_text() + text)


def live(root: Path, day: date, chance: random.Random, finished: str) -> str:
    """Returns the task that it opens, which the next day finishes."""
    project, task = chance.choice(PROJECTS), " ".join(sentence(chance).lower().split()[:3])
    append(root / f"20-projects/{project}/dev-status.md", f"- [ ] Write {task}\n")
    plan = f"- The {sentence(chance).split()[0]} freeze holds until {day + timedelta(5)}.\n"
    append(root / "00-brain/MEMORY.md", f"\n## {day} Diary\n\n- {sentence(chance)}\n- {sentence(chance)}\n{plan}")
    lines = [*(sentence(chance) for _ in range(20)), "Heartbeat OK", finished]
    lines.append(f"{project}: decided to {sentence(chance)}, because {sentence(chance)}")
    if day.weekday() == 0:
        lines.append(f"{project}: released version 1.{day:%j} #milestone")
    if day.day == 1:
        lines.append(f"The owner said: from now on, never {sentence(chance).lower()}")
    write(root / f"10-journal/{day}.md", "## Log\n\n" + "".join(f"- {line}\n" for line in lines))
    return f"{project}: wrote {task}"


with scratch() as home:
    root, chance, finished = home / "vault", random.Random(1), "Began"
    write(root / "strata.yaml", f"autopilot: true\nmemory_max_characters: {BUDGET}\nmemory_max_lines: 0\n")
    write(root / "00-brain/MEMORY.md", "# Memory\n\n## Anchors\n\n- **Kept**: always.\n")
    for project in PROJECTS:
        write(root / f"20-projects/{project}/project-core.md", "# Core\n\n[[dev-status]]\n")
        write(root / f"20-projects/{project}/dev-status.md", "# Status\n\n[[project-core]]\n\n## Next\n\n")
    costs: list[Cost] = []
    days_over = 0
    for number in range(1, 12 * DAYS_OF_A_MONTH + 1):
        finished = live(root, TODAY + timedelta(number - 1), chance, finished)
        os.environ["STRATA_TODAY"] = str(TODAY + timedelta(number))
        costs.append(timed(STRATA, "maintain", "--vault", root, succeeds=(0,)))
        days_over += len((root / "00-brain/MEMORY.md").read_text().rstrip()) > BUDGET
        month, rest = divmod(number, DAYS_OF_A_MONTH)
        if month in MONTHS_TOLD and not rest:
            print(f"Month {month}: {typical(costs[-DAYS_OF_A_MONTH:])}", flush=True)
    print(f"MEMORY.md was over its budget on {days_over} days.")
