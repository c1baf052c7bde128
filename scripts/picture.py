"""Draws docs/check.svg: the real output of `strata check` on a small, made-up OpenClaw workspace."""

import os
import subprocess
import sys
import tempfile
import textwrap
from html import escape
from pathlib import Path

COLUMNS, CHARACTER, LINE, MARGIN = 108, 7.83, 19, 18
COLOURS = {"$": "#8b949e", "warning:": "#e3b341", "warn:": "#e3b341", "review:": "#56d4dd", "ok:": "#56d364"}

DIARY = "".join(
    f"- Went through the orders of shelf {shelf}, and sent the list of what is missing to supplier {shelf % 9}.\n"
    for shelf in range(1, 171)
)
RULES = "".join(f"- Stock rule {number}: count bin {number} before reordering, and sign.\n" for number in range(1, 31))
LATELY = "".join(f"- Packed order {number} and printed its label for the carrier.\n" for number in range(400, 490))
FILES = {
    "SOUL.md": "Be brief.\n",
    "MEMORY.md": "# Memory\n\n## Anchors\n\n- Invoices are never edited, only cancelled.\n\n## Set-up\n\n"
    "- The staging database listens on port 5432.\n- Code freeze until 2026-03-15.\n- [ ] Renew the TLS certificate\n\n"
    f"## Orders\n\n{DIARY}\n## Stock rules\n\n{RULES}\n## Lately\n\n{LATELY}",
    "memory/2026-03-28.md": "- Moved the staging database from port 5432 to port 5544.\n"
    "- Renewed the TLS certificate.\n",
    "memory/2026-03-29.md": "- Lesson: the label printer jams when the roll is cold, so keep the rolls indoors.\n",
    "memory/2026-03-30.md": "- 09:00 Heartbeat OK\n- The owner wants no deploys on Fridays, from now on.\n",
}


def output_of_check() -> str:
    with tempfile.TemporaryDirectory() as home:
        for path, text in FILES.items():
            Path(home, "workspace", path).parent.mkdir(parents=True, exist_ok=True)
            Path(home, "workspace", path).write_text(text)
        environment = {"PATH": os.environ["PATH"], "HOME": home, "STRATA_TODAY": "2026-03-31"}
        command = [sys.executable, "-m", "strata", "check", "--vault", f"{home}/workspace"]
        return subprocess.run(command, env=environment, capture_output=True, text=True).stdout


def drawn(number: int, line: str) -> str:
    first, space, rest = line.partition(" ")
    head = f'<tspan fill="{COLOURS[first]}" font-weight="bold">{first}</tspan>' if first in COLOURS else escape(first)
    return (
        f'<text x="{MARGIN}" y="{MARGIN + LINE * number - 5}" xml:space="preserve">{head}{space}{escape(rest)}</text>'
    )


printed = ["$ strata check --vault ~/.openclaw/workspace", *output_of_check().splitlines()]
lines = [part for line in printed for part in textwrap.wrap(line, COLUMNS, subsequent_indent="    ")]
size = f'width="{COLUMNS * CHARACTER + 2 * MARGIN:.0f}" height="{len(lines) * LINE + 2 * MARGIN}"'
picture = [
    f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="Menlo, DejaVu Sans Mono, monospace" font-size="13">',
    f'<rect {size} rx="8" fill="#161b22"/><g fill="#e6edf3">',
    *(drawn(number, line) for number, line in enumerate(lines, 1)),
    "</g></svg>\n",
]
(Path(__file__).parent.parent / "docs/check.svg").write_text("\n".join(picture))
