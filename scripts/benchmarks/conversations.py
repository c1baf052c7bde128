"""Reads a store of Claude Code's, beside parsing its JSON. Usage: conversations.py [PROJECTS_FOLDER]

Without a folder it makes a store of 350 MB, in the proportions of a real one.
"""

import json
import random
import shutil
import sys
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from pathlib import Path

from harness import STRATA, TODAY, drop_cache, scratch, sentence, timed, typical

ROUNDS = 3
FILES, TURNS, CALLS = 233, 7, 11
PARSE = """
import contextlib, json, pathlib, sys
for path in pathlib.Path(sys.argv[1]).glob("*/*.jsonl"):
    for line in path.open("rb"):
        with contextlib.suppress(ValueError):
            json.loads(line)
"""


def records(chance: random.Random, number: int) -> Iterator[dict[str, object]]:
    output = "\n".join(sentence(chance) for _ in range(85))
    start = datetime(TODAY.year, TODAY.month, TODAY.day, tzinfo=UTC) - timedelta(hours=4 * number + 24)
    for turn in range(TURNS):
        about = {"cwd": "/code/atlas", "timestamp": (start + timedelta(minutes=turn)).isoformat(), "isSidechain": False}
        yield about | {"type": "user", "message": {"content": f"{sentence(chance)}. {sentence(chance)}."}}
        for call in range(CALLS):
            blocks = [
                {"type": "text", "text": output[:600]},
                {"type": "tool_use", "id": f"{turn}.{call}", "name": "Read"},
            ]
            result = {"type": "tool_result", "tool_use_id": f"{turn}.{call}", "content": output}
            yield about | {"type": "assistant", "message": {"content": blocks, "usage": dict.fromkeys("abcdefgh", 1)}}
            yield about | {"type": "progress", "data": {"lines": output.splitlines()}}
            yield about | {"type": "user", "message": {"content": [result]}, "toolUseResult": {"stdout": output}}


with scratch() as home:
    store, vault = home / ".claude/projects", home / "vault"
    store.parent.mkdir()
    if sys.argv[1:]:
        store.symlink_to(Path(sys.argv[1]).resolve())
    else:
        (store / "atlas").mkdir(parents=True)
        for number in range(FILES):
            lines = (json.dumps(record) + "\n" for record in records(random.Random(number), number))
            (store / f"atlas/{number}.jsonl").write_text("".join(lines))
    command, parsing, first, again = (STRATA, "--vault", vault, "import", "--sessions", "claude"), [], [], []
    for _ in range(ROUNDS):
        shutil.rmtree(vault, ignore_errors=True)
        drop_cache()
        timed(STRATA, "init", vault)
        parsing.append(timed(sys.executable, "-c", PARSE, store))
        first.append(timed(*command))
        again.append(timed(*command))
    print(f"{sum(file.stat().st_size for file in store.glob('*/*.jsonl')) / 1e6:.0f} MB")
    print(f"Parsing its JSON   {typical(parsing)}")
    print(f"The first import   {typical(first)}, {typical(first).seconds / typical(parsing).seconds:.1f} times as long")
    print(f"With nothing new   {typical(again)}")
