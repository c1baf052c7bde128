"""Four times the work: notes that change in one run, and an agent's writes in one day."""

import shutil
from functools import partial
from pathlib import Path

from harness import STRATA, Cost, scratch, timed, typical, write

from strata.mcp.access import AgentAccess
from strata.plans.capture import Capture
from strata.run.session import Session

ROUNDS = 3
MEMORY = "00-brain/MEMORY.md"


def planning(root: Path, notes: int) -> Cost:
    shutil.rmtree(root, ignore_errors=True)
    write(root / MEMORY, "# Memory\n")
    for number in range(notes):
        entries = "".join(f"- Fact {fact} of project{number} [last_used: 2026-01-10]\n" for fact in range(3))
        write(root / f"20-projects/project{number}/project-core.md", f"# Core\n\n{entries}")
    return timed(STRATA, "maintain", "--dry-run", "--vault", root)


def kilobytes(root: Path, pattern: str) -> float:
    return sum(file.stat().st_size for file in root.glob(pattern) if file.is_file()) / 1000


with scratch() as home:
    for notes in (60, 240):
        print(f"planning for {notes} core notes: {typical([planning(home / 'cores', notes) for _ in range(ROUNDS)])}")

    vault = home / "busy"
    write(vault / MEMORY, "# Memory\n")
    agent = AgentAccess(partial(Session.open, vault))
    for number in range(1, 241):
        agent.journal(f"Did chore number {number}, which took a good part of the morning", "", "", "")
        agent.remember(Capture(f"Fact number {number} is one that the agent wants to keep"))
        if number in (60, 240):
            notes_size, held_size = kilobytes(vault, "[!.]*/*.md"), kilobytes(vault, ".strata/**/*.held")
            print(f"{number} journal lines and captures: {notes_size:.0f} KB of notes, {held_size:.0f} KB displaced")
