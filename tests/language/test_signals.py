import re
import shutil
import subprocess
import sys

import pytest

from strata.language import signals
from strata.language.signals import Signal, compile_patterns, tables
from strata.language.worth import SCORED
from tests.vaults import REPOSITORY

WORDINGS = {
    (name, language): wording for name, table in tables().items() for language, wording in table.wordings.items()
}
every_wording = pytest.mark.parametrize(
    ("name", "wording"),
    [pytest.param(name, wording, id=f"{language}-{name}") for (name, language), wording in WORDINGS.items()],
)


@every_wording
def test_every_example_matches(name, wording):
    signal = Signal(name)
    assert [text for text in wording.examples if not signal.search(text)] == []


@every_wording
def test_there_are_counter_examples_and_none_matches(name, wording):
    signal = Signal(name)
    assert wording.counter_examples
    assert [text for text in wording.counter_examples if signal.search(text)] == []


@every_wording
def test_every_pattern_has_an_example_in_its_own_language(name, wording):
    assert wording.patterns
    for pattern in wording.patterns:
        assert any(compile_patterns(pattern).search(text) for text in wording.examples), pattern


def test_clues_rule_out_most_patterns_and_change_no_answer(monkeypatch):
    examples = [text for wording in WORDINGS.values() for text in (*wording.examples, *wording.counter_examples)]
    texts = [*examples, *map(str.upper, examples[::5]), *(f"注：{text}é" for text in examples[::7]), "FİXED ſtill"]
    every = list(map(Signal, tables()))

    def answers():
        found = ((signal.search(text), signal.match(text)) for text in texts for signal in every)
        return [match and (match.span(), match[match.lastindex or 0]) for pair in found for match in pair]

    monkeypatch.setattr(signals, "_clues", [])
    without_clues = answers()
    signals.prepare_for_many_texts()
    assert answers() == without_clues
    assert signals._clues[0].possible_in("The kiln cools in nine hours").bit_count() < len(signals.every_pattern()) / 10


def test_the_code_and_the_data_name_the_same_signals():
    sources = [path.read_text() for path in (REPOSITORY / "strata").rglob("*.py") if path.parent.name != "signals"]
    assert set(re.findall(r'\bSignal\("([^"]*)"\)', "\n".join(sources))) | {one.name for one in SCORED} == set(tables())


def test_match_looks_at_the_start_only():
    tentative = Signal("tentative")
    assert tentative.match("Maybe the disk is full")
    assert not tentative.match("The disk is maybe full")


def test_an_unknown_signal_is_an_error_and_not_a_miss():
    with pytest.raises(LookupError, match="no_such_signal"):
        Signal("no_such_signal").search("text")


def test_importing_reads_no_file():
    program = "from strata.language import facts, noise, signals, topics; print(signals.tables.cache_info().currsize)"
    assert subprocess.check_output([sys.executable, "-c", program], cwd=REPOSITORY, text=True) == "0\n"


@pytest.mark.parametrize("command", ["review", "context"])
def test_an_edited_signal_takes_effect_with_a_warm_cache(vault, tmp_path, command):
    vault.memory("- The shop has a blue van.\n")
    vault.journal("03-28", "- Jettisoned the blue van.\n")
    package = shutil.copytree(REPOSITORY / "strata", tmp_path / "checkout/strata")

    def says_so():
        program = [sys.executable, "-m", "strata", "--vault", vault.root, command]
        return bool(re.search("Later:|says otherwise", subprocess.check_output(program, cwd=package.parent, text=True)))

    assert not says_so() and not says_so()
    file = package / "language/signals/change.toml"
    file.write_text(file.read_text().replace("'ditched',", "'ditched', 'jettisoned',"))
    assert says_so()
