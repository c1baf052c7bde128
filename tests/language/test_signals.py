import re
import subprocess
import sys
from typing import get_args

import pytest

from strata.language.signals import Signal, Table, TextKind, compile_patterns, languages, signal_names
from tests.vaults import REPOSITORY

every_table = pytest.mark.parametrize(
    ("name", "table"),
    [
        pytest.param(name, table, id=f"{language}-{name}")
        for language, tables in languages().items()
        for name, table in tables.items()
    ],
)


@every_table
def test_every_example_matches(name, table):
    signal = Signal(name)
    assert [text for text in table["examples"] if not signal.search(text)] == []


@every_table
def test_there_are_counter_examples_and_none_matches(name, table):
    signal = Signal(name)
    assert table["counter_examples"]
    assert [text for text in table["counter_examples"] if signal.search(text)] == []


@every_table
def test_every_pattern_has_an_example_in_its_own_file(name, table):
    assert table["patterns"]
    for pattern in table["patterns"]:
        assert any(compile_patterns(pattern).search(text) for text in table["examples"]), pattern


@every_table
def test_no_key_or_fragment_is_misspelled(name, table):
    assert table.keys() <= Table.__annotations__.keys()
    assert Signal(name).reads in get_args(TextKind)
    assert re.findall(r"\{[a-z_]+\}", " ".join(table["patterns"])) == []


def test_every_signal_says_what_it_means_in_one_file():
    explained = [name for tables in languages().values() for name, table in tables.items() if "means" in table]
    assert sorted(explained) == signal_names()
    assert all(Signal(name).means for name in explained)


def test_the_code_and_the_data_name_the_same_signals():
    sources = [path.read_text() for path in (REPOSITORY / "strata").rglob("*.py") if path.parent.name != "signals"]
    used = set(re.findall(r'\bSignal\("([^"]*)"\)', "\n".join(sources)))
    assert used == set(signal_names())


def test_match_looks_at_the_start_only():
    tentative = Signal("tentative")
    assert tentative.match("Maybe the disk is full")
    assert not tentative.match("The disk is maybe full")


def test_an_unknown_signal_is_an_error_and_not_a_miss():
    with pytest.raises(LookupError, match="no_such_signal"):
        Signal("no_such_signal").search("text")


def test_importing_reads_no_file():
    program = (
        "from strata.language import facts, noise, signals, topics; print(signals.languages.cache_info().currsize)"
    )
    assert subprocess.check_output([sys.executable, "-c", program], cwd=REPOSITORY, text=True) == "0\n"
