"""The daemon on a vault: idle CPU, memory, growth over 10,000 edits, and how soon it sees one. Linux only.

Usage: daemon.py VAULT
"""

import json
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

from harness import STRATA, scratch

IDLE_SECONDS = 330
EDITS = 10_000


def status() -> dict:
    return json.loads(subprocess.run([STRATA, "status", "--json", "-v", vault], capture_output=True, check=True).stdout)


def cpu_seconds() -> float:
    fields = Path(f"/proc/{daemon.pid}/stat").read_text().rpartition(")")[2].split()
    user_ticks, system_ticks = map(int, fields[11:13])
    return (user_ticks + system_ticks) / os.sysconf("SC_CLK_TCK")


def megabytes(name: str = "VmRSS") -> float:
    return int(Path(f"/proc/{daemon.pid}/status").read_text().partition(f"{name}:")[2].split()[0]) / 1024


def seconds_until_seen(target: str) -> float:
    started = time.monotonic()
    (vault / "probe.md").write_text(f"[[{target}]]")
    while all(finding["subject"] != target for finding in status()["findings"]):
        if time.monotonic() - started > 60:
            sys.exit("The edit was never seen.")
    return time.monotonic() - started


with scratch() as home:
    vault = shutil.copytree(sys.argv[1], home / "vault", ignore=shutil.ignore_patterns(".git"))
    (vault / "strata.yaml").write_text("schedule: 00:00\n")
    daemon = subprocess.Popen([STRATA, "daemon", "-v", vault], stderr=subprocess.DEVNULL)
    try:
        time.sleep(15)
        print(
            f"a new broken link shows in status after at most "
            f"{max(seconds_until_seen(f'p{n}') for n in range(10)):.1f} s"
        )
        notes = sorted(vault.rglob("*.md"))[:100]
        for number in range(1, EDITS + 1):
            with notes[number % len(notes)].open("a") as note:
                note.write("x\n")
            time.sleep(0.01)
            if number in (1_000, EDITS // 2, EDITS):
                seconds_until_seen(f"after{number}")
                print(f"after {number:,} edits: {megabytes():.0f} MB (peak {megabytes('VmHWM'):.0f} MB)")
        time.sleep(5)
        before = cpu_seconds()
        time.sleep(IDLE_SECONDS)
        print(f"idle: {100 * (cpu_seconds() - before) / IDLE_SECONDS:.3f}% of one core over {IDLE_SECONDS} s")
    finally:
        daemon.terminate()
        daemon.wait()
