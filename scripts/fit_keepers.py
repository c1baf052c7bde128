"""Fits the weights of the signals by which journals' passages are ranked, and scores them. It needs the `fit` extra.

Usage: .venv/bin/python scripts/fit_keepers.py CLONES [--write] [--show] [--folds FOLDER]

CLONES holds a clone of each repository that scripts/labels/*.json names, at OWNER+NAME/repo. Each workspace is scored
through the real `review`, with weights that were fitted without it.
"""

import argparse
import json
import math
import subprocess
from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import date
from itertools import islice, pairwise
from pathlib import Path
from statistics import mean
from typing import NamedTuple

import numpy
from benchmarks.harness import scratch, write
from scipy.optimize import minimize
from scipy.sparse import csr_array
from scipy.special import expit

from strata.judge import scores
from strata.judge.features import Features, features_of
from strata.judge.gate import fault_of
from strata.judge.passages import passages_in
from strata.judge.past import Said, past_of
from strata.judge.readings import mention_of
from strata.judge.suggest import suggestions
from strata.language.worth import direction_of
from strata.model.settings import Settings
from strata.vault.snapshot import Snapshot

LABELS = Path(__file__).with_name("labels")
SHRINKAGE = 12
"""How hard each weight is pulled towards what is expected of it."""
EXPECTED = {"own": 0.4, "heading": 0.4, "outer_heading": 0.16, "lead_in": 0.16, "details": 0.16, "neighbours": 0.16}
"""The size of a signal's weight, by its place. A rare signal has too few lines to show its own."""
LEAST_WEIGHT = 0.02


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


class Row(NamedTuple):
    features: Features
    is_kept: bool
    importance: float


def samples(clones: Path, home: Path) -> Iterator[Sample]:
    for file in sorted(LABELS.glob("*.json")):
        for number, labels in enumerate(json.loads(file.read_text())):
            root, clone = home / f"{file.stem}{number}", clones / labels["repo"].replace("/", "+") / "repo"
            write(root / "MEMORY.md", "# Memory\n")
            for path in labels["journals"]:
                (root / path).parent.mkdir(parents=True, exist_ok=True)
                (root / path).write_bytes(
                    subprocess.check_output(["git", "-C", clone, "show", f"{labels['commit']}:{path}"])
                )
            rows = [row.split() for row in labels["keep"]]
            facts = {
                (path, line): fact for path, first, last, *_, fact in rows for line in range(int(first), int(last) + 1)
            }
            clear = {fact for *_, grade, _, fact in rows if grade == "2"}
            owner, today = labels["repo"].partition("/")[0], date.fromisoformat(labels["day_after"])
            yield Sample(owner, file.stem, root, today, facts, clear)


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
    """A fitted weight keeps this sign."""
    place, _, signal = name.partition(".")
    return EXPECTED[place] * direction_of(signal) if place in EXPECTED else 0


def fit(by_sample: Sequence[list[Row]]) -> dict[str, float]:
    """Logistic regression. Each sample has its own base, so that no signal is credited with a workspace's habits."""
    rows = [row for sample in by_sample for row in sample]
    names = sorted({name for row in rows for name in row.features})
    column = {name: number for number, name in enumerate(names)}
    bases = [len(names) + number for number, sample in enumerate(by_sample) for _ in sample]
    # A base is scaled up, so that it is hardly shrunk.
    cells = [(3.0, number, base) for number, base in enumerate(bases)]
    cells += [(value, number, column[name]) for number, row in enumerate(rows) for name, value in row.features.items()]
    values, *where = zip(*cells, strict=True)
    matrix = csr_array((values, where))
    kept, importance = numpy.array([row.is_kept for row in rows]), numpy.array([row.importance for row in rows])
    expected = numpy.array([*map(expected_weight, names), *[0] * len(by_sample)])

    def loss(weights: numpy.ndarray) -> tuple[float, numpy.ndarray]:
        odds, surprise = matrix @ weights, weights - expected
        total = importance @ (numpy.logaddexp(0, odds) - kept * odds) + SHRINKAGE / 2 * surprise @ surprise
        return total, matrix.T @ (importance * (expit(odds) - kept)) + SHRINKAGE * surprise

    bounds = [(0 if weight > 0 else None, 0 if weight < 0 else None) for weight in expected]
    best = minimize(loss, numpy.zeros(matrix.shape[1]), jac=True, method="L-BFGS-B", bounds=bounds).x
    fitted = {scores.BASE: 3 * best[len(names) :].mean(), **dict(zip(names, best, strict=False))}
    return {name: round(float(weight), 2) for name, weight in fitted.items() if abs(weight) >= LEAST_WEIGHT}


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
            use(fit(others), (wanted.folds or home) / f"{owner}.json")
            for sample in (sample for sample in every if sample.owner == owner):
                top10, recall = score(sample, show=wanted.show)
                results.setdefault(sample.source, []).append((top10, recall))
                print(f"{sample.source} {owner}: top10 {top10}, recall {recall:.2f}", flush=True)
        for source, pairs in results.items():
            top10s, recalls = zip(*pairs, strict=True)
            print(f"{source}.json, {len(pairs)} samples: top10 {mean(top10s):.2f}, recall {mean(recalls):.2f}")
        if wanted.write:
            use(fit(rows), shipped)


if __name__ == "__main__":
    main()
