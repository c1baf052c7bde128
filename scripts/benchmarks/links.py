"""Strata and lychee in turn on one vault, as whole processes. Usage: links.py VAULT [LYCHEE]"""

import os
import shutil
import sys
import time
from statistics import median

from harness import STRATA, drop_cache, lychee_on, scratch, timed, typical

ROUNDS = 31

lychee = shutil.which(sys.argv[2] if len(sys.argv) > 2 else "lychee")
if len(sys.argv) < 2 or not lychee:
    sys.exit(__doc__)

with scratch() as home:
    vault = shutil.copytree(sys.argv[1], home / "vault", ignore=shutil.ignore_patterns(".git"))
    note = min(note for note in vault.rglob("*.md") if "/." not in f"/{note.relative_to(vault)}")

    def change_one_note() -> None:
        with note.open("a") as file:
            file.write("More.\n")

    def add_a_heading() -> None:
        with note.open("a") as file:
            file.write("\n# More\n")

    # The copy would else be written out in the middle of a round.
    os.sync()
    time.sleep(2)
    for name, prepare, command in (
        ("links --broken, no cache", drop_cache, ["links", "--broken"]),
        ("links --broken, one note changed", change_one_note, ["links", "--broken"]),
        ("links --broken, a new heading", add_a_heading, ["links", "--broken"]),
        ("check, warm", lambda: None, ["check"]),
        ("check, one note changed", change_one_note, ["check"]),
    ):
        theirs, ours = [], []
        for _ in range(ROUNDS):
            theirs.append(lychee_on(vault, lychee))
            prepare()
            ours.append(timed(STRATA, *command, "--vault", vault))
        ratio = median(mine.seconds / other.seconds for mine, other in zip(ours, theirs, strict=True))
        print(f"{name}: {ratio:.2f} of lychee's time ({typical(ours)}; lychee {typical(theirs)})")
