"""What owners write. Each `{open}` and `{shut}` becomes a word of its own, a public or a private one."""

import re
from itertools import count
from typing import NamedTuple

EXPIRED = "[last_used: 2026-01-10]"

PUBLIC = (
    "- The kiln is {open}\n",
    f"- **Broker**: runs on {{open}} {EXPIRED}\n",
    f"- Hosts of {{open}} {EXPIRED}\n  - one is {{open}}\n  - see [the core](../20-projects/atlas/project-core.md)\n",
    "A paragraph about {open}.\nIts second line names {open}.\n",
    f"- The limit is {{open}}[^1] {EXPIRED}\n\n[^1]: Measured on {{open}}.\n",
    f"| Name | Port |\n| - | - |\n| {{open}} | 80 {EXPIRED} |\n| {{open}} | 81 |\n",
    "> [!note] About {open}\n> It is {open}.\n",
    "Steps for {open}:\n\n1. Stop {open}\n2. Start {open}\n",
    "- Run it on {open}:\n  ```\n  make {open}\n  ```\n",
    "The north gate is {open}\n§\nThe south gate is {open}\n",
    "- [x] atlas: released {open} version 2.0 #milestone\n",
    "- Always ask before deleting {open}, because it has no backup\n",
    "- The map of {open} is in [[Project-core]] and [[dev-statsu]]\n",
    "Decided on {open}:\n\n- first {open}\n- then {shut} #private\n- last {open}\n",
    "- Problem: {shut} leaks #private\n- Root cause: the seal of {open} must always be wet\n",
    "## Next steps\n\n- [ ] Order {open}\n",
    "- The shop of {open} is closed until 2026-03-15\n",
    "- 06:30 Heartbeat OK, {open} at 41%\n",
    "- The wiki of {open} listens on port 8080\n",
    "- Moved the wiki from port 8080 to port 8181 for {open}\n",
    "- The owner said: from now on, never sell {open} without asking\n",
    "## Status of {open} (2026-02-01)\n\n- {open} runs\n- {open} is full\n",
    "## Notes\n\n- The van is {open}\n",
)
PRIVATE = (
    "- The diagnosis is {shut} #private\n",
    f"- **Salary** {{shut}} #private {EXPIRED}\n  - and a bonus of {{shut}} in [[{{shut}}]]\n",
    f"Doctors #private:\n\n- {{shut}} {EXPIRED}\n- {{shut}}\n",
    f"Kept from {{shut}} #private {EXPIRED}:\n\n- {{shut}}\n",
    f"## Health of {{shut}} #private\n\n- Takes {{shut}} {EXPIRED}\n\n### Dose\n\nIt is {{shut}}.\n",
    f"<private>\n\n- Owes {{shut}} {EXPIRED}\n- Lent {{shut}}\n\n</private>\n",
    "- The safe is <private>{shut}</private>\n",
    "- The lawyer is {shut}[^law] #private\n\n[^law]: Of {shut}.\n",
    "| Debts #private | Sum |\n| - | - |\n| {shut} | 1 |\n",
    "- [x] atlas: released {shut} version 3.0 #milestone #private\n",
    "- The ward of {shut} is closed until 2026-03-15 #private\n",
    "- Moved the wiki from port 8080 to port 8282 for {shut} #private\n",
    "- Never tell anyone of {shut}, from now on #private\n",
)
WORTH_FILING = (
    "- The owner said: from now on, never lend {open} to anyone\n",
    "- Decided: atlas keeps {open} in the cellar, because the loft is damp\n",
    "- [x] atlas: released {open} version 4.0 #milestone\n",
)
OF_A_PROJECT = [
    "- atlas: Started on the {open} shelf.\n  Blocked: no nails from {open}\n  Next: paint the {open} door\n",
    "- atlas: Decided to use {open} for the roof, because {open} is light.\n  Next: order the {open} tiles\n",
    "- atlas: Giving up on the roof of {open}. It is too dear.\n",
    "- atlas: Finished the {open} shelf.\n",
]
SEEMS_TO_END = (
    ("- The web shop runs on Node 18.\n", "- Upgraded the web shop from Node 18 to Node 22.\n"),
    ("- [ ] Send the contract to the printer\n", "- Sent the contract to the printer.\n"),
)
"""A memory, and a later line of a journal."""
HEADS = ("# Title\n", "", "---\nupdated: 2026-03-29\n---\n", "---\ntags: #private\n---\n")

WORD = re.compile(r"(?:open|shut)\d+x")
PRIVATE_WORD = re.compile(r"shut\d+x")


class Passage(NamedTuple):
    text: str
    words: list[str]


class Pen:
    def __init__(self):
        self._numbers = count()

    def write(self, shape):
        text = re.sub(r"\{(open|shut)\}", lambda blank: f"{blank[1]}{next(self._numbers)}x", shape)
        return Passage(text, WORD.findall(text))
