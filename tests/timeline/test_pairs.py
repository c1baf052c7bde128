"""Every pair of the table goes through every command that asks what is still true, and they must agree."""

import re
import shlex
from collections import Counter
from datetime import date
from pathlib import Path
from typing import NamedTuple

import pytest

from strata.language.compare import are_one_fact
from strata.language.periods import period_in
from strata.statements import gate, scores
from tests.vaults import MEMORY, TODAY

ENDINGS = ("replaces_a_number", "replaces_a_name", "reverses", "finishes")


class Pair(NamedTuple):
    truth: str
    mark: str
    earlier: str
    later: str

    @property
    def may_end(self):
        return self.mark in ("likely", "possible")


def read_pairs():
    truth = ""
    for line in Path(__file__).with_name("pairs.txt").read_text().splitlines():
        if heading := re.fullmatch(r"\[(\w+)\]", line):
            truth = heading[1]
        elif line and not line.startswith("#"):
            yield Pair(truth, *map(str.strip, line.split(" | ")))


PAIRS = list(read_pairs())
every_pair = pytest.mark.parametrize("pair", PAIRS, ids=lambda pair: pair.earlier)


def test_the_table_is_large_and_strata_is_mostly_right_about_it():
    true = Counter(pair.mark for pair in PAIRS if pair.truth in ENDINGS)
    near_misses = Counter(pair.mark for pair in PAIRS if pair.truth not in ENDINGS)
    assert len(PAIRS) >= 300 and near_misses.total() >= 150
    assert true["likely"] >= 0.55 * true.total() and near_misses["likely"] <= 0.04 * near_misses.total()


def test_a_change_is_not_one_fact_with_what_it_ends():
    changes = [pair for pair in PAIRS if pair.truth in ("replaces_a_number", "reverses") and pair.may_end]
    assert changes and [pair for pair in changes if are_one_fact(pair.earlier, pair.later)] == []


@every_pair
def test_the_commands_agree_on_a_memory(empty, pair):
    empty.write(MEMORY, f"# Memory\n\n## Context\n\n- {pair.earlier}\n")
    empty.journal("03-28", f"- {pair.later}\n")

    listed = [one for one in empty.outdated() if one["kind"] in ("superseded", "finished")]
    assert bool(listed) == (pair.mark == "likely") and not any(one["certain"] for one in listed)
    assert ("Later:" in empty.run("context").out) == (pair.mark == "likely")
    assert ('"later"' in empty.run("curate --json").out.partition('"memories"')[2]) == pair.may_end
    hits = empty.search(shlex.quote(pair.earlier))
    # Whoever asks about a day wants what held then.
    asks_about_a_day = period_in(pair.earlier, date.fromisoformat(TODAY))
    assert pair.mark == "agrees" or asks_about_a_day or (hits[0]["stratum"] == "L4") == pair.may_end

    if listed:
        empty.run(f"reject {listed[0]['id']}")
        assert (
            "Later:" not in empty.run("context").out
            and '"later"' not in empty.run("curate --json").out.partition('"memories"')[2]
        )
        assert asks_about_a_day or empty.search(shlex.quote(pair.earlier))[0]["stratum"] == "L1"

    empty.write("10-journal/2026-03-28.md", "")
    related = empty.run(f"remember --json {shlex.quote(pair.later)}").json["related"]
    assert [one["says"] for one in related] == {"none": [], "agrees": ["the same"]}.get(pair.mark, ["otherwise"])


@every_pair
def test_a_journals_line_is_kept_from_being_filed_by_what_may_end_it(empty, pair, monkeypatch):
    monkeypatch.setitem(scores.weights(), scores.BASE, 50)
    monkeypatch.setattr(gate, "has_a_reason", lambda texts: True)
    empty.write(MEMORY, "# Memory\n")
    empty.journal("03-14", f"- {pair.earlier}\n")
    empty.journal("03-28", f"- {pair.later}\n")
    [told] = (one for one in empty.run("review --explain --json").json if one["path"].endswith("03-14.md"))
    is_vetoed = bool(re.search("replaced its value|gave it up", told["why"]))
    # What is never filed, such as a to-do, is not asked about.
    assert is_vetoed == pair.may_end or not (is_vetoed or told["suggestion"])


@every_pair
def test_a_journals_line_is_known_already_only_if_it_agrees_with_the_memory(empty, pair, monkeypatch):
    monkeypatch.setitem(scores.weights(), scores.BASE, 50)
    monkeypatch.setattr(gate, "has_a_reason", lambda texts: True)
    empty.write(MEMORY, f"# Memory\n\n- {pair.earlier}\n")
    empty.journal("03-28", f"- {pair.later}\n")
    [told] = (one for one in empty.run("review --explain --json").json if one["path"].endswith("03-28.md"))
    assert pair.mark == "agrees" or "already says it" not in told["why"]
    if (pair.truth, pair.mark) == ("same", "agrees"):
        assert not any(suggestion["certain"] for suggestion in empty.suggestions())
