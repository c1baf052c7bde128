"""What the fitting scripts share: the labels, the workspaces that they name, and a logistic regression."""

import json
import os
import subprocess
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy
from scipy.optimize import minimize
from scipy.sparse import csr_array
from scipy.special import expit

from strata.statements import scores
from strata.statements.scores import Features

LABELS = Path(__file__).with_name("labels")
LEAST_WEIGHT = 0.02

Labels = dict[str, Any]


class Row(NamedTuple):
    features: Features
    is_kept: bool
    importance: float


def labelled(key: str) -> Iterator[tuple[str, int, Labels]]:
    """The samples that have these labels, each with its file's name and its number there."""
    for file in sorted(LABELS.glob("*.json")):
        yield from (
            (file.stem, number, labels) for number, labels in enumerate(json.loads(file.read_text())) if key in labels
        )


def lay_out(clones: Path, labels: Labels, root: Path, is_wanted: Callable[[str], bool]) -> None:
    """Notes of the labelled commit."""
    git = ["git", "-C", clones / labels["repo"].replace("/", "+") / "repo"]
    names = os.fsdecode(subprocess.check_output([*git, "ls-tree", "-rz", "--name-only", labels["commit"]])).split("\0")
    for path in (name for name in names if name.endswith(".md") and is_wanted(name)):
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_bytes(subprocess.check_output([*git, "show", f"{labels['commit']}:{path}"]))


def fit(by_sample: Sequence[list[Row]], expected_weight: Callable[[str], float], shrinkage: float) -> dict[str, float]:
    """Each weight is pulled towards what is expected of it, and keeps that sign.

    Each sample has its own base, so that no signal is credited with a workspace's habits.
    """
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
        total = importance @ (numpy.logaddexp(0, odds) - kept * odds) + shrinkage / 2 * surprise @ surprise
        return total, matrix.T @ (importance * (expit(odds) - kept)) + shrinkage * surprise

    bounds = [(0 if weight > 0 else None, 0 if weight < 0 else None) for weight in expected]
    best = minimize(loss, numpy.zeros(matrix.shape[1]), jac=True, method="L-BFGS-B", bounds=bounds).x
    fitted = {scores.BASE: 3 * best[len(names) :].mean(), **dict(zip(names, best, strict=False))}
    return {name: round(float(weight), 2) for name, weight in fitted.items() if abs(weight) >= LEAST_WEIGHT}
