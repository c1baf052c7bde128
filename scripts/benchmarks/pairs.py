"""Draws pairs of like entries from real workspaces, with `compare`'s answers. Usage: pairs.py SEED FOLDER...

It prints JSON lines, to be labelled by someone who is not shown the answer. They are people's notes: keep them private.
"""

import json
import random
import sys
from collections import defaultdict
from pathlib import Path

from strata.language.compare import compare
from strata.language.key_words import WordIndex, key_words
from strata.markdown.entries import read_note

FROM_A_WORKSPACE = 25
OF_EACH_ANSWER = 60


def texts_in(folder: Path) -> list[str]:
    files = sorted([*folder.glob("MEMORY.md"), *folder.glob("memory/**/*.md")])
    entries = (entry for file in files for entry in read_note(file.name, file.read_bytes()).entries)
    return list(dict.fromkeys(entry.text for entry in entries if 15 < len(entry.text) < 260))[:8_000]


def like_pairs(texts: list[str]) -> list[tuple[str, str]]:
    """Those that share half of their key words."""
    index = WordIndex((key_words(text), text) for text in texts)
    near = {(text, other) for text in texts for other in index.near(key_words(text))[:4] if text < other}
    return sorted(
        (text, other)
        for text, other in near
        if 2 * len(key_words(text) & key_words(other)) >= len(key_words(text) | key_words(other))
    )


chance = random.Random(sys.argv[1])
drawn = defaultdict(list)
for folder in map(Path, sys.argv[2:]):
    by_answer = defaultdict(list)
    for pair in like_pairs(texts_in(folder)):
        by_answer[compare(*pair).value].append(pair)
    for answer, pairs in by_answer.items():
        drawn[answer] += chance.sample(pairs, min(len(pairs), FROM_A_WORKSPACE))
for answer, pairs in drawn.items():
    for first, second in chance.sample(pairs, min(len(pairs), OF_EACH_ANSWER)):
        print(json.dumps({"first": first, "second": second, "answer": answer}, ensure_ascii=False))
