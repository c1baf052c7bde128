"""Other programs write MEMORY.md while Strata maintains it, and Strata is killed. Counts what is lost.

Usage: .venv/bin/python scripts/stress.py [WRITES] [KILLS]
"""

import math
import multiprocessing
import os
import random
import re
import signal
import sys
import time
from collections import Counter
from collections.abc import Callable
from datetime import timedelta
from pathlib import Path

from benchmarks.harness import TODAY, scratch, write

from strata import MemoryStrata, StrataError

WRITES = int(sys.argv[1]) if len(sys.argv) > 1 else 10_000
KILLS = int(sys.argv[2]) if len(sys.argv) > 2 else 200
WRITES_A_ROUND = 200
ENTRIES = 60
FORK = multiprocessing.get_context("fork")

Writer = Callable[[Path], Callable[[bytes], object]]


def append(note: Path) -> Callable[[bytes], object]:
    def add(line: bytes) -> None:
        with note.open("ab") as file:
            file.write(line)

    return add


def long_lived_descriptor(note: Path) -> Callable[[bytes], object]:
    return note.open("ab", buffering=0).write


def save_by_rename(note: Path) -> Callable[[bytes], object]:
    def save(line: bytes) -> None:
        draft = note.with_name(".draft")
        draft.write_bytes(note.read_bytes() + line)
        draft.replace(note)

    return save


def truncating_save(note: Path) -> Callable[[bytes], object]:
    return lambda line: note.write_bytes(note.read_bytes() + line)


def new_vault(root: Path) -> Path:
    """One more of its entries expires each day."""
    entries = (f"- entry{n}x [last_used: {TODAY + timedelta(n - 31)}]\n" for n in range(ENTRIES))
    write(
        root / "00-brain/MEMORY.md",
        "# Memory\n\n## Anchors\n\n- Kept.\n\n## Context\n\n" + "".join(entries) + "- end\n",
    )
    write(root / "strata.yaml", "brake_entries: 1000\n")
    return root / "00-brain/MEMORY.md"


def maintain(root: Path, day: int) -> int:
    """The number of entries archived."""
    os.environ["STRATA_TODAY"] = str(TODAY + timedelta(day))
    return MemoryStrata(root).maintain().archived_count


def words_in(root: Path, pattern: str) -> Counter[str]:
    return Counter(re.findall(r"(?:line|entry)\d+x", "".join(file.read_text() for file in root.glob(pattern))))


def keep_writing(style: Writer, note: Path) -> None:
    add = style(note)
    for number in range(WRITES_A_ROUND):
        add(b"- line%dx\n" % number)
        time.sleep(random.uniform(0.001, 0.004))


def race(home: Path, style: Writer) -> int:
    tally: Counter[str] = Counter()
    for number in range(math.ceil(WRITES / WRITES_A_ROUND)):
        root = home / f"{style.__name__}{number}"
        other = FORK.Process(target=keep_writing, args=(style, new_vault(root)))
        other.start()
        day = 0
        while other.is_alive():
            if maintain(root, day):
                tally["edits"] += 1
            day += 1
        other.join()
        maintain(root, day)
        in_note, copies = words_in(root, "00-brain/MEMORY.md"), words_in(root, "00-brain/MEMORY (*")
        archive = words_in(root, "60-learnings/archive/*.md")
        for word in (f"line{n}x" for n in range(WRITES_A_ROUND)):
            tally["writes"] += 1
            if in_note[word] > 1:
                tally["doubled"] += 1
            elif not in_note[word]:
                tally["in a conflict copy" if copies[word] else "lost"] += 1
        tally["lost"] += sum(f"entry{n}x" not in in_note + archive for n in range(ENTRIES))
    print(
        f"{style.__name__}: "
        + ", ".join(f"{tally[name]:,} {name}" for name in ("writes", "edits", "lost", "doubled", "in a conflict copy"))
    )
    return tally["lost"]


def kill(home: Path) -> int:
    started = time.perf_counter()
    maintain(new_vault(home / "timing").parent.parent, 5)
    longest = 2 * (time.perf_counter() - started)
    kills = lost = doubled = interrupted = attempts = 0
    while kills < KILLS:
        attempts += 1
        root = new_vault(home / f"kill{attempts}").parent.parent
        victim = FORK.Process(target=maintain, args=(root, 5))
        victim.start()
        time.sleep(random.uniform(0, longest))
        victim.kill()
        victim.join()
        if victim.exitcode == -signal.SIGKILL:
            kills += 1
        if any(root.glob(".strata/local/machines/*/intent.json")):
            interrupted += 1
        for recovered in (False, True):
            kept = words_in(root, "00-brain/MEMORY.md") + words_in(root, "60-learnings/archive/*.md")
            lost += sum(not kept[f"entry{n}x"] for n in range(ENTRIES))
            if recovered:
                doubled += sum(count > 1 for count in kept.values())
            maintain(root, 5)
    print(
        f"SIGKILL: {kills} kills, {interrupted} in the middle of writing, {lost} lost, {doubled} doubled after the "
        f"next run"
    )
    return lost


if __name__ == "__main__":
    with scratch() as folder:
        try:
            losses = sum(
                race(folder, style) for style in (append, long_lived_descriptor, save_by_rename, truncating_save)
            )
            sys.exit(1 if losses + kill(folder) else 0)
        except StrataError as error:
            sys.exit(str(error))
