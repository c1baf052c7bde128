"""Fits the weights of the signals by which journals' passages are ranked, and scores them. It needs the `fit` extra.

Usage: .venv/bin/python scripts/fit_keepers.py CLONES [--write] [--show] [--folds FOLDER]

CLONES holds a clone of each repository that scripts/labels/*.json names, at OWNER+NAME/repo. Each workspace is scored
through the real `review` and the real autopilot, with weights that were fitted without it.
"""

import argparse
import json
import math
from collections import Counter
from collections.abc import Iterable, Iterator
from datetime import date, datetime, time, timedelta
from itertools import groupby, islice, pairwise
from operator import itemgetter
from pathlib import Path
from statistics import mean
from typing import NamedTuple

from benchmarks.harness import drop_cache, scratch, write
from fitting import Row, fit, labelled, lay_out

from strata.commands.maintain import maintain
from strata.language.worth import direction_of
from strata.model.settings import Settings
from strata.model.suggestion import Suggestion
from strata.run.session import Session
from strata.statements import scores
from strata.statements.gate import why_not_promotable
from strata.statements.passages import passages_in
from strata.statements.reading import statement_of_passage
from strata.statements.scores import features_of
from strata.suggest.recurrence import recurrence_of
from strata.suggest.shortlist import suggestions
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
            if not why_not_promotable(passage) and not passage.entry.secret:
                statement = statement_of_passage(vault, passage, 0, day)
                found.append(
                    (own | recurrence_of(vault).features(statement), sample.facts.get((note.path, passage.line)))
                )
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


def new_facts(sample: Sample, some: Iterable[Suggestion], *, show: bool) -> list[str | None]:
    """The labelled fact that each brings, if it brings a new one."""
    found: list[str | None] = []
    for suggestion in some:
        place = suggestion.evidence[0]
        fact = sample.facts.get((place.path, place.line))
        found.append(None if fact in found else fact)
        if show:
            print("   ", "right" if found[-1] else "WRONG", suggestion.destination, suggestion.text)
    return found


def recall_of(sample: Sample, found: list[str | None]) -> float:
    return len(sample.clear.intersection(found)) / len(sample.clear)


def score(sample: Sample, *, show: bool) -> tuple[int, float]:
    """Different labelled facts among the first ten suggestions, and the share of clear facts among the first thirty."""
    found = new_facts(sample, islice(suggestions(sample.vault()), 30), show=show)
    return sum(map(bool, found[:10])), recall_of(sample, found)


def alone(sample: Sample, *, show: bool) -> tuple[int, int, float]:
    """The journals arrive day by day, on autopilot: how much is filed, how much of it rightly, and the recall."""
    root, vault, applied = sample.root.with_suffix(".alone"), sample.vault(), []
    write(root / "MEMORY.md", "# Memory\n")
    journals = sorted(vault.recent_journals(days=366), key=itemgetter(0))
    for day, of_the_day in groupby(journals, key=itemgetter(0)):
        for _, note in of_the_day:
            write(root / note.path, note.data.decode())
        morning = datetime.combine(day + timedelta(1), time(9)).astimezone()
        applied += maintain(Session(root, Settings(autopilot=True), stopped_clock=morning)).applied
    found = new_facts(sample, (one for one in applied if one.from_stratum == "L4"), show=show)
    return len(found), sum(map(bool, found)), recall_of(sample, found)


def summary(results: list[tuple[float, ...]]) -> str:
    top10, recall, filed, right, recall_alone = map(mean, zip(*results, strict=True))
    precision = right / filed if filed else 0
    return f"top10 {top10:.2f}, recall {recall:.2f}; alone: precision {precision:.2f}, recall {recall_alone:.2f}"


def use(weights: dict[str, float], file: Path) -> None:
    write(file, json.dumps(weights, indent=0) + "\n")
    scores.WEIGHTS_FILE = file
    scores.weights.cache_clear()
    # A cached statement has its score.
    drop_cache()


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
        results: dict[str, list[tuple[float, ...]]] = {}
        for owner in dict.fromkeys(sample.owner for sample in every):
            others = [some for some, sample in zip(rows, every, strict=True) if sample.owner != owner]
            use(fit(others, expected_weight, SHRINKAGE), (wanted.folds or home) / f"{owner}.json")
            for sample in (sample for sample in every if sample.owner == owner):
                result = (*score(sample, show=wanted.show), *alone(sample, show=wanted.show))
                results.setdefault(sample.source, []).append(result)
                print(f"{sample.source} {owner}: {summary([result])}", flush=True)
        for source, some in results.items():
            print(f"{source}.json, {len(some)} samples: {summary(some)}")
        if wanted.write:
            use(fit(rows, expected_weight, SHRINKAGE), shipped)


if __name__ == "__main__":
    main()
