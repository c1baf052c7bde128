"""Fits the weights by which `tidy` tells what every session needs, and scores `tidy` and the outdated suggestions.

Usage: .venv/bin/python scripts/fit_need.py CLONES [--write] [--folds FOLDER]

It needs the `fit` extra, and the clones that scripts/fit_keepers.py does. Each workspace is tidied to half its size by
the real planner, with weights that were fitted without it.
"""

import argparse
import json
import math
import re
from collections import Counter
from collections.abc import Iterator
from datetime import date
from pathlib import Path
from statistics import mean
from typing import NamedTuple

from benchmarks.harness import scratch, write
from fitting import Row, fit, labelled, lay_out

from strata.language.worth import direction_of
from strata.model.settings import Settings
from strata.plans.plan import Plan
from strata.plans.tidy import tidy
from strata.suggest import need
from strata.suggest.archiving import outdated
from strata.vault.snapshot import Snapshot

MEMORY = "MEMORY.md"
SHRINKAGE = 30
HEADINGS = {"who_heading": 1, "rules_heading": 1, "setup_heading": 0.4, "diary_heading": -0.6, "dated": -0.6}
PLACES = {"under": 1, "within": 0.5, "after": 0.5, "label": 0.5}
SIGNALS = {"own": 0.2, "heading": 0.2, "outer_heading": 0.08, "lead_in": 0.08, "details": 0.08, "neighbours": 0.08}
"""What is expected of a weight, which the fit is pulled towards."""


class Sample(NamedTuple):
    owner: str
    source: str
    root: Path
    today: date
    essential: set[int]
    faults: list[set[int]]
    """The lines of each outdated entry. Either copy of a duplicate will do."""

    def vault(self, **settings: int) -> Snapshot:
        return Snapshot.take(self.root, Settings(**settings), self.today)

    def lines(self) -> list[str]:
        return (self.root / MEMORY).read_bytes().decode().split("\n")


def samples(clones: Path, home: Path) -> Iterator[Sample]:
    for source, number, labels in labelled("curate"):
        root, essential, faults = home / f"{source}{number}", set(), []
        lay_out(clones, labels, root, lambda path: path == MEMORY or path.startswith("memory/"))
        for first, last, label, *grounds in map(str.split, labels["curate"]):
            lines = set(range(int(first), int(last) + 1))
            if label == "essential":
                essential |= lines
                continue
            twin = re.fullmatch(rf"{MEMORY}:(\d+)", "".join(grounds)) if label == "duplicate" else None
            faults.append(lines | {line - int(first) + int(twin[1]) for line in lines if twin})
        yield Sample(
            labels["repo"].partition("/")[0], source, root, date.fromisoformat(labels["last_day"]), essential, faults
        )


def rows_of(sample: Sample) -> list[Row]:
    found = list(need.need_features(sample.vault().note(MEMORY), sample.today))
    return [Row(features, passage.line in sample.essential, math.sqrt(100 / len(found))) for passage, features in found]


def expected_weight(name: str) -> float:
    place, _, signal = name.partition(".")
    if place in PLACES:
        return PLACES[place] * HEADINGS[signal]
    return SIGNALS[place] * direction_of(signal) if place in SIGNALS else 0


def tidied(sample: Sample) -> tuple[bool, float]:
    """Whether it fits half its size, and the share of its essential lines that stay."""
    lines = sample.lines()
    budget = len("\n".join(lines)) // 2
    plan = Plan(sample.vault(memory_max_characters=budget, memory_max_lines=0))
    tidy(plan)
    after = plan.vault.note(MEMORY).data.decode()
    essential = [
        lines[number - 1].strip() for number in sample.essential if re.match(r"(?!#+ ).*\w", lines[number - 1])
    ]
    return len(after) <= budget, mean(line in after for line in essential)


def flags(sample: Sample) -> Counter[str]:
    """A suggestion is right if half its lines are labelled. It does harm if it is certain, wrong and essential."""
    counts, lines, faulty, caught = (
        Counter(faults=len(sample.faults)),
        sample.lines(),
        set().union(*sample.faults),
        set(),
    )
    for suggestion, part, *_ in outdated(sample.vault()):
        if part.note.path == MEMORY:
            flagged = {number for number in range(part.line, part.last_line + 1) if lines[number - 1].strip()}
            is_right = 2 * len(flagged & faulty) >= len(flagged)
            is_harm = suggestion.certain and not is_right and bool(flagged & (sample.essential - faulty))
            counts.update(
                flags=1,
                right=is_right,
                harm=is_harm,
                certain=suggestion.certain,
                certain_and_right=suggestion.certain and is_right,
            )
            caught |= flagged if is_right else set()
    counts["caught"] = sum(bool(fault & caught) for fault in sample.faults)
    return counts


def use(weights: dict[str, float], file: Path) -> None:
    write(file, json.dumps(weights, indent=0) + "\n")
    need.WEIGHTS_FILE = file
    need.weights.cache_clear()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("clones", metavar="CLONES", type=Path)
    parser.add_argument("--write", action="store_true", help="replace Strata's weights with those fitted on all labels")
    parser.add_argument("--folds", metavar="FOLDER", type=Path, help="keep the weights fitted without each workspace")
    wanted, shipped = parser.parse_args(), need.WEIGHTS_FILE
    with scratch() as home:
        every = list(samples(wanted.clones, home))
        rows = [rows_of(sample) for sample in every]
        results: dict[str, list[tuple[bool, float, Counter[str]]]] = {}
        for sample in every:
            others = [some for some, other in zip(rows, every, strict=True) if other is not sample]
            use(fit(others, expected_weight, SHRINKAGE), (wanted.folds or home) / f"{sample.owner}.json")
            fits, kept = tidied(sample)
            results.setdefault(sample.source, []).append((fits, kept, flags(sample)))
            print(f"{sample.source} {sample.owner}: fits {fits}, kept {kept:.2f}", flush=True)
        for source, triples in results.items():
            fitting, kept_shares, counts = zip(*triples, strict=True)
            total = sum(counts, Counter())
            print(f"{source}.json: {sum(fitting)} of {len(triples)} fit, kept {mean(kept_shares):.3f}")
            precision, recall = total["right"] / total["flags"], total["caught"] / total["faults"]
            print(f"  outdated: precision {precision:.2f}, recall {recall:.2f}, {dict(total)}")
        if wanted.write:
            use(fit(rows, expected_weight, SHRINKAGE), shipped)


if __name__ == "__main__":
    main()
