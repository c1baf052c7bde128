"""Short commands on the demo vault, against another release. Usage: startup.py OTHER_STRATA"""

import sys
from statistics import median

from harness import STRATA, scratch, timed

ROUNDS = 21
COMMANDS = ["--help", "hook", "context", "search gateway", "links --broken", "remember note", "check"]

with scratch() as home:
    vaults = {STRATA: home / "this", sys.argv[1]: home / "other"}
    for program, vault in vaults.items():
        timed(program, "demo", vault)
    for command in COMMANDS:
        rounds = [
            [timed(program, "--vault", vault, *command.split()).seconds for program, vault in vaults.items()]
            for _ in range(ROUNDS)
        ]
        ratio = median(this / other for this, other in rounds)
        print(f"{command:<16} {median(this for this, _ in rounds):.2f} s, {ratio:.2f} of the other's time")
