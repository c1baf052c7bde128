"""Fits the weights of the signals by which journals' passages are ranked, and scores them. It needs the `fit` extra.

Usage: .venv/bin/python scripts/fit_keepers.py CLONES [--write] [--show] [--folds FOLDER]

CLONES holds a clone of each repository that scripts/labels/*.json names, at OWNER+NAME/repo. Each workspace is scored
through the real `review`, with weights that were fitted without it.
"""

import argparse
import json
import math
from collections import Counter
from collections.abc import Iterator
from datetime import date
from itertools import islice, pairwise
from pathlib import Path
from statistics import mean
from typing import NamedTuple

from benchmarks.harness import scratch, write
from fitting import Row, fit, labelled, lay_out

from strata.judge import scores
from strata.judge.features import features_of
from strata.judge.gate import fault_of
from strata.judge.passages import passages_in
from strata.judge.past import Said, past_of
from strata.judge.readings import mention_of
from strata.judge.suggest import suggestions
from strata.language.worth import direction_of
from strata.model.settings import Settings
from strata.vault.snapshot import Snapshot

SHRINKAGE = 12
"""How hard each weight is pulled towards what is expected of it."""
EXPECTED = {"own": 0.4, "heading": 0.4, "outer_heading": 0.16, "lead_in": 0.16, "details": 0.16, "neighbours": 0.16}
"""The size of a signal's weight, by its place. A rare signal has too few lines to show its own."""


class Sample(NamedTuple):
    """Some weeks of one workspace's journals, laid out as a vault."""

    owner: str
    source: str
    root: Path
    today: date
    facts: dict[tuple[str, int], str]
    """By path and line."""
    clear: set[str]

    def vault(self) -> Snapshot:
        return Snapshot.take(self.root, Settings(), self.today)


def samples(clones: Path, home: Path) -> Iterator[Sample]:
    for source, number, labels in labelled("keep"):
        root = home / f"{source}{number}"
        write(root / "MEMORY.md", "# Memory\n")
        lay_out(clones, labels, root, labels["journals"].__contains__)
        rows = [row.split() for row in labels["keep"]]
        facts = {
            (path, line): fact for path, first, last, *_, fact in rows for line in range(int(first), int(last) + 1)
        }
        clear = {fact for *_, grade, _, fact in rows if grade == "2"}
        owner, today = labels["repo"].partition("/")[0], date.fromisoformat(labels["day_after"])
        yield Sample(owner, source, root, today, facts, clear)


def rows_of(sample: Sample) -> list[Row]:
    """An arguable fact counts for half, a fact's further lines for less still, and so does a line of a long sample."""
    vault, found = sample.vault(), []
    for day, note in vault.recent_journals(days=366):
        passages = passages_in(note)
        for passage, own in zip(passages, features_of(passages), strict=True):
            if not fault_of(passage) and not passage.entry.secret:
                said = Said(day, note.path, passage.line, mention_of(passage, 0))
                found.append((own | past_of(vault).features(said), sample.facts.get((note.path, passage.line))))
    rows, lines = [], Counter(fact for _, fact in found)
    for (_, above), (features, fact) in pairwise([({}, None), *found]):
        importance = math.sqrt(500 / len(found))
        if fact:
            importance *= (2 if fact in sample.clear else 1) * (0.4 if fact == above else 1) / lines[fact] ** 0.25
        rows.append(Row(features, bool(fact), importance))
    return rows


def expected_weight(name: str) -> float:
    place, _, signal = name.partition(".")
    return EXPECTED[place] * direction_of(signal) if place in EXPECTED else 0


def score(sample: Sample, *, show: bool) -> tuple[int, float]:
    """Different labelled facts among the first ten suggestions, and the share of clear facts among the first thirty."""
    found: list[str | None] = []
    for suggestion in islice(suggestions(sample.vault()), 30):
        place = suggestion.evidence[0]
        fact = sample.facts.get((place.path, place.line))
        found.append(None if fact in found else fact)
        if show:
            print("   ", "right" if found[-1] else "WRONG", suggestion.destination, suggestion.text)
    return sum(map(bool, found[:10])), len(sample.clear.intersection(found)) / len(sample.clear)


def use(weights: dict[str, float], file: Path) -> None:
    write(file, json.dumps(weights, indent=0) + "\n")
    scores.WEIGHTS_FILE = file
    scores.weights.cache_clear()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("clones", metavar="CLONES", type=Path)
    parser.add_argument("--write", action="store_true", help="replace Strata's weights with those fitted on all labels")
    parser.add_argument("--show", action="store_true", help="print each suggestion, right or wrong")
    parser.add_argument("--folds", metavar="FOLDER", type=Path, help="keep the weights fitted without each workspace")
    wanted, shipped = parser.parse_args(), scores.WEIGHTS_FILE
    with scratch() as home:
        every = list(samples(wanted.clones, home))
        rows = [rows_of(sample) for sample in every]
        results: dict[str, list[tuple[int, float]]] = {}
        for owner in dict.fromkeys(sample.owner for sample in every):
            others = [some for some, sample in zip(rows, every, strict=True) if sample.owner != owner]
            use(fit(others, expected_weight, SHRINKAGE), (wanted.folds or home) / f"{owner}.json")
            for sample in (sample for sample in every if sample.owner == owner):
                top10, recall = score(sample, show=wanted.show)
                results.setdefault(sample.source, []).append((top10, recall))
                print(f"{sample.source} {owner}: top10 {top10}, recall {recall:.2f}", flush=True)
        for source, pairs in results.items():
            top10s, recalls = zip(*pairs, strict=True)
            print(f"{source}.json, {len(pairs)} samples: top10 {mean(top10s):.2f}, recall {mean(recalls):.2f}")
        if wanted.write:
            use(fit(rows, expected_weight, SHRINKAGE), shipped)


if __name__ == "__main__":
    main()
