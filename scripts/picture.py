"""Draws docs/setup.svg: the real output of `strata setup` on a made-up workspace. Only `systemctl` is a stand-in."""

import os
import pty
import re
import subprocess
import sys
import tempfile
import textwrap
from contextlib import suppress
from html import escape
from pathlib import Path

COLUMNS, CHARACTER, LINE, MARGIN = 102, 7.83, 18, 18
COLOURS = {r"\$ ": "#8b949e", r"\d\. |The first run|MEMORY.md, |From here": "#56d4dd", r"\+": "#56d364", "-": "#f85149"}
FILES = {
    "SOUL.md": "Be brief.\n",
    "MEMORY.md": "# Memory\n\n## Set-up\n\n- The staging database listens on port 5544.\n"
    "- Code freeze until 2026-03-15.\n- 06:30 Heartbeat OK\n",
    "memory/2026-03-29.md": "- Lesson: the label printer jams when the roll is cold, so keep the rolls indoors.\n",
    "memory/2026-03-30.md": "- 09:00 Heartbeat OK\n- The owner said: never deploy on a Friday.\n",
}


def output_of_setup() -> str:
    """Each question gets its default, typed."""
    with tempfile.TemporaryDirectory() as home:
        for path, text in {f".openclaw/workspace/{path}": text for path, text in FILES.items()}.items():
            Path(home, path).parent.mkdir(parents=True, exist_ok=True)
            Path(home, path).write_text(text)
        Path(home, "systemctl").symlink_to("/bin/true")
        environment = {"PATH": home, "HOME": home, "STRATA_TODAY": "2026-03-31", "NO_COLOR": "1", "COLUMNS": "100"}
        keyboard, terminal = pty.openpty()
        streams = dict.fromkeys(("stdin", "stdout", "stderr"), terminal)
        with subprocess.Popen([sys.executable, "-m", "strata", "setup"], env=environment, cwd=home, **streams):
            os.close(terminal)
            printed = b""
            # Reading fails once the command has ended.
            with suppress(OSError):
                while printed := printed + os.read(keyboard, 4096):
                    if question := re.search(rb"\[(\w)(/\w)?\]: $", printed):
                        os.write(keyboard, question[1].lower() + b"\n")
    return printed.decode()


def drawn(number: int, line: str) -> str:
    colour = next((colour for start, colour in COLOURS.items() if re.match(start, line)), "#e6edf3")
    place = f'x="{MARGIN}" y="{MARGIN + LINE * number - 5}"'
    return f'<text {place} fill="{colour}" xml:space="preserve">{escape(line)}</text>'


printed = ["$ strata setup", *output_of_setup().splitlines()]
lines = [part for line in printed for part in textwrap.wrap(line, COLUMNS, subsequent_indent="    ") or [""]]
size = f'width="{COLUMNS * CHARACTER + 2 * MARGIN:.0f}" height="{len(lines) * LINE + 2 * MARGIN}"'
picture = [
    f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="Menlo, DejaVu Sans Mono, monospace" font-size="13">',
    f'<rect {size} rx="8" fill="#161b22"/>',
    *(drawn(number, line) for number, line in enumerate(lines, 1)),
    "</svg>\n",
]
(Path(__file__).parent.parent / "docs/setup.svg").write_text("\n".join(picture))
