"""What the benchmarks share: a scratch home, timed processes and generated vaults."""

import os
import random
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date, timedelta
from pathlib import Path
from statistics import median
from typing import NamedTuple

STRATA = str(Path(sys.executable).with_name("strata"))
TODAY = date(2026, 3, 31)

_SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprstvz" for vowel in "aeiou"]
_WORDS = ["".join(random.Random(number).choices(_SYLLABLES, k=3)) for number in range(3_000)]


class Cost(NamedTuple):
    seconds: float
    megabytes: float
    """The peak resident size of the largest process."""

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s, {self.megabytes:.0f} MB"


@contextmanager
def scratch() -> Iterator[Path]:
    """A folder that is also HOME, so that no real cache or setting is read or written."""
    with tempfile.TemporaryDirectory() as folder:
        for name in [name for name in os.environ if name.startswith(("XDG_", "OBSIDIAN_", "PYTHONDONTWRITEBYTECODE"))]:
            del os.environ[name]
        os.environ.update(HOME=folder, STRATA_TODAY=str(TODAY))
        yield Path(folder)


def drop_cache() -> None:
    for cache in (".cache", "Library/Caches"):
        shutil.rmtree(Path.home() / cache / "strata", ignore_errors=True)


def timed(*command: str | Path, succeeds: tuple[int, ...] = (0, 1)) -> Cost:
    started = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode not in succeeds:
        sys.exit(f"{command} exited {process.returncode}")
    return Cost(time.perf_counter() - started, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10))


def lychee_on(vault: Path, program: str) -> Cost:
    options = ["--offline", "--include-wikilinks", "--fallback-extensions", "md", "--no-progress", "--format", "json"]
    return timed(program, *options, "--base-url", f"{vault}/", vault, succeeds=(0, 2))


def typical(costs: list[Cost]) -> Cost:
    return Cost(median(cost.seconds for cost in costs), max(cost.megabytes for cost in costs))


def write(file: Path, text: str) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(text)


def sentence(chance: random.Random) -> str:
    return " ".join(chance.choices(_WORDS, k=chance.randint(6, 14))).capitalize()


def memory_vault(root: Path, *, days: int, projects: int, entries: int = 30) -> Path:
    """Journals of 25 lines. In each memory note, 1 entry in 31 expires each day and 1 gets its mark."""
    chance = random.Random(1)

    def tagged() -> str:
        lines = []
        for _ in range(entries):
            idle = chance.randint(2, 32)
            mark = " ⚡" if idle > 16 else ""
            tag = f"[last_used: {TODAY - timedelta(idle)}]{mark}"
            lines.append(f"- **{' '.join(chance.choices(_WORDS, k=2))}**: {sentence(chance)} {tag}\n")
        return "".join(lines)

    write(root / "00-brain/MEMORY.md", f"# Memory\n\n## Anchors\n\n- **Kept**: always.\n\n## Context\n\n{tagged()}")
    for number in range(projects):
        for name, other in (("dev-status", "project-core"), ("project-core", "dev-status")):
            text = f"---\nupdated: {TODAY}\n---\n# Project\n\nSee [[{other}]].\n\n## Notes\n\n{tagged()}"
            write(root / f"20-projects/project{number}/{name}.md", text)
    facts = [f"project{number % projects}: {sentence(chance)} is on port {8000 + number}" for number in range(days)]
    for back in range(1, days + 1):
        lines = [*(sentence(chance) for _ in range(20)), facts[back // 2], "Heartbeat OK", "[[MEMORY]] was read"]
        lines += [f"Decided to {sentence(chance)}", f"[x] {sentence(chance)}"]
        write(
            root / f"10-journal/{TODAY - timedelta(back)}.md", "## Log\n\n" + "".join(f"- {line}\n" for line in lines)
        )
    return root


def linked_vault(root: Path, notes: int) -> Path:
    """Notes of about 2 KB with properties, three headings and four links. One link in 50 is broken."""
    chance = random.Random(1)
    names = [f"{' '.join(chance.choices(_WORDS, k=2))} {number}" for number in range(notes)]

    def link_target() -> str:
        name = chance.choice(names)
        return f"{name}x" if chance.random() < 0.02 else name

    for number, name in enumerate(names):
        targets = [link_target() for _ in range(4)]
        sections = (f"## Part {part}\n\n" + ".\n".join(sentence(chance) for _ in range(8)) for part in range(3))
        links = f"[[{targets[0]}#Part 1]] " + " ".join(f"[[{target}]]" for target in targets[1:])
        write(root / f"{number % 100}/{name}.md", "\n\n".join(["---\ntags: [note]\n---", *sections, links]))
    return root
