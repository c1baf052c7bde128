"""The clear facts that search finds in its top five. Usage: facts.py LABELS CLONES FOLDER [--whole] [--semantic]

The first run writes FOLDER/facts.json. Have a model that sees nothing else write FOLDER/questions.json, with one
question under each fact's key, and run it again. The vault is the labelled journals or, with --whole, the workspace.
"""

import json
import os
import subprocess
import sys
from pathlib import Path

from harness import scratch

from strata import MemoryStrata
from strata.markdown.entries import read_note
from strata.model.note import Form
from strata.model.results import Hit

TOP = 5
CLEAR = "2"


def lay_out(clones: Path, sample: dict, root: Path) -> Path:
    git = ["git", "-C", clones / sample["repo"].replace("/", "+") / "repo"]
    names = os.fsdecode(subprocess.check_output([*git, "ls-tree", "-rz", "--name-only", sample["commit"]])).split("\0")
    for name in [name for name in names if name.endswith(".md")] if "--whole" in sys.argv else sample["journals"]:
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(subprocess.run([*git, "show", f"{sample['commit']}:{name}"], stdout=-1).stdout)
    (root / "MEMORY.md").touch()
    return root


def clear_facts(sample: dict) -> dict[str, list[tuple[str, range]]]:
    """The places of each, a clear one first."""
    rows = sorted((row.split() for row in sample.get("keep", ())), key=lambda row: row[3] != CLEAR)
    places: dict[str, list[tuple[str, range]]] = {}
    for path, first, last, grade, _, fact in rows:
        if grade == CLEAR or fact in places:
            places.setdefault(fact, []).append((path, range(int(first), int(last) + 1)))
    return places


def stands_at(root: Path, hit: Hit, path: str, lines: range) -> bool:
    """A paragraph may start above the labelled line."""
    if hit.path != path:
        return False
    entries = read_note(path, (root / path).read_bytes()).entries
    last = next((one.last_line for one in entries if one.id == hit.id and one.kind is Form.PARAGRAPH), hit.line)
    return hit.line < lines.stop and last >= lines.start


def text_at(root: Path, path: str, lines: range) -> str:
    return "\n".join((root / path).read_bytes().decode().split("\n")[lines.start - 1 : lines.stop - 1])


if __name__ == "__main__":
    labels, clones, folder = map(Path, sys.argv[1:4])
    asked = folder / "questions.json"
    questions = json.loads(asked.read_text()) if asked.exists() else {}
    os.environ.setdefault("HF_HOME", str(Path.home() / ".cache/huggingface"))
    facts, found = {}, []
    with scratch() as home:
        for number, sample in enumerate(one for one in json.loads(labels.read_text()) if one.get("keep")):
            root = lay_out(clones, sample, home / str(number))
            os.environ["STRATA_TODAY"] = sample["day_after"]
            memory = MemoryStrata(root, semantic="--semantic" in sys.argv)
            for fact, places in clear_facts(sample).items():
                facts[f"{number}-{fact}"] = text_at(root, *places[0])
                if question := questions.get(f"{number}-{fact}"):
                    hits = memory.search(question, limit=TOP)
                    found.append(any(stands_at(root, hit, *place) for hit in hits for place in places))
    if questions:
        print(f"{sum(found)} of {len(found)} found: {sum(found) / len(found):.3f}")
    else:
        (folder / "facts.json").write_text(json.dumps(facts, ensure_ascii=False, indent=1))
