"""Search quality on LoCoMo: recall@5. Usage: locomo.py locomo10.json [--semantic]

One journal for each dated conversation, and one list item for each turn. The score is the share of a question's
evidence turns among the top 5, over the questions that have evidence and are not in category 5.
"""

import json
import os
import re
import sys
from datetime import datetime
from pathlib import Path
from statistics import mean

from harness import scratch, write

from strata import MemoryStrata

TUNED_ON = 3


def lay_out(root: Path, conversation: dict) -> dict[tuple[str, int], str]:
    """The id of the turn at each place."""
    turns = {}
    for session in (name for name in conversation if re.fullmatch(r"session_\d+", name)):
        day = datetime.strptime(conversation[f"{session}_date_time"], "%I:%M %p on %d %B, %Y").date()
        path, lines = f"10-journal/{day}-{session}.md", []
        for turn in conversation[session]:
            lines.append(" ".join(f"- {turn['speaker']}: {turn['text']} {turn.get('blip_caption', '')}".split()))
            turns[path, len(lines)] = turn["dia_id"]
        write(root / path, "\n".join(lines) + "\n")
    write(root / "00-brain/MEMORY.md", "# Memory\n")
    return turns


def recalls(root: Path, sample: dict) -> list[float]:
    turns = lay_out(root, sample["conversation"])
    memory = MemoryStrata(root, semantic="--semantic" in sys.argv)
    scores = []
    for question in sample["qa"]:
        evidence = set(re.findall(r"D\d+:\d+", " ".join(question.get("evidence", []))))
        if evidence and question["category"] != 5:
            found = {turns.get((hit.path, hit.line)) for hit in memory.search(question["question"], limit=5)}
            scores.append(len(evidence & found) / len(evidence))
    return scores


if __name__ == "__main__":
    samples = json.loads(Path(sys.argv[1]).read_text())
    os.environ.setdefault("HF_HOME", str(Path.home() / ".cache/huggingface"))
    with scratch() as home:
        results = [recalls(home / str(number), sample) for number, sample in enumerate(samples)]
    for name, part in (("all ten", results), ("tuned on", results[:TUNED_ON]), ("held out", results[TUNED_ON:])):
        scores = [score for conversation in part for score in conversation]
        print(f"{name}: recall@5 {mean(scores):.3f} over {len(scores):,} questions")
