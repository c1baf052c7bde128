"""Other programs write a note while each command edits it, and each command is killed. Counts what goes wrong.

Usage: .venv/bin/python scripts/stress.py [WRITES] [KILLS] [--only COMMAND]...
"""

import argparse
import gc
import os
import sys
import tempfile
import time
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ProcessPoolExecutor, wait
from itertools import cycle, islice, product
from pathlib import Path

from benchmarks.harness import scratch
from stressing.cases import CASES
from stressing.kill import kill
from stressing.markers import FAULTS, Count, Tally
from stressing.race import race
from stressing.trial import FORK, Prepared, prepare
from stressing.writers import STYLES

WORKERS = os.cpu_count() or 1
KILLED = "SIGKILL"

Round = tuple[str, str, Tally]
"""The command, what it was up against, and what came of it."""


def races(pool: ProcessPoolExecutor, vaults: Sequence[Prepared], writes: int) -> Iterator[Round]:
    """Each command meets each style in turn. How many writes a round takes is known only afterwards."""
    pairs = cycle(product([vault for vault in vaults if vault.case.is_raced], STYLES))
    running: dict[Future[Tally], tuple[str, str]] = {}
    while True:
        if writes > 0:
            for vault, style in islice(pairs, WORKERS - len(running)):
                running[pool.submit(race, vault, style)] = vault.case.name, style.name
        if not running:
            return
        for future in wait(running, return_when=FIRST_COMPLETED).done:
            writes -= future.result()[Count.WRITES]
            yield *running.pop(future), future.result()


def kills(pool: ProcessPoolExecutor, vaults: Sequence[Prepared], number: int) -> Iterator[Round]:
    victims = list(islice(cycle(vaults), number))
    for vault, tally in zip(victims, pool.map(kill, victims), strict=True):
        yield vault.case.name, KILLED, tally


def print_table(title: str, rows: dict[str, Tally]) -> None:
    table = [[title, *Count], ["---"] * (len(Count) + 1)]
    for name, tally in {**rows, "All": sum(rows.values(), Counter())}.items():
        table.append([name, *(f"{tally[count]:,}" for count in Count)])
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    for name, *cells in table:
        print("|", " | ".join([name.ljust(widths[0]), *map(str.rjust, cells, widths[1:])]), "|")
    print()


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("writes", metavar="WRITES", type=int, nargs="?", default=250_000)
    parser.add_argument("kills", metavar="KILLS", type=int, nargs="?", default=2_000)
    parser.add_argument("--only", action="append", choices=[case.name for case in CASES])
    return parser.parse_args()


def main() -> int:
    wanted, started = arguments(), time.monotonic()
    cases = [case for case in CASES if not wanted.only or case.name in wanted.only]
    evidence = Path(tempfile.mkdtemp(prefix="strata-stress-"))
    by_command: dict[str, Tally] = {case.name: Counter() for case in cases}
    by_writer: dict[str, Tally] = defaultdict(Counter, {style.name: Counter() for style in STYLES})
    with scratch() as folder:
        # Preparing runs each command once, so every fork starts with Strata imported and warm.
        vaults = [prepare(case, folder, evidence) for case in cases]
        gc.freeze()
        with ProcessPoolExecutor(WORKERS, FORK) as pool:
            for command, writer, tally in (*races(pool, vaults, wanted.writes), *kills(pool, vaults, wanted.kills)):
                by_command[command] += tally
                by_writer[writer] += tally
    print_table("Command", by_command)
    print_table("The other writer", by_writer)
    print(f"It took {time.monotonic() - started:.0f} s.")
    if any(tally[fault] for tally in by_command.values() for fault in FAULTS):
        print(f"One vault with each kind of fault is kept in {evidence}.")
        return 1
    evidence.rmdir()
    return 0


if __name__ == "__main__":
    sys.exit(main())
