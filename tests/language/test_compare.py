from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from strata.language.compare import Comparison, are_one_fact, compare

LINES = (Path(__file__).parent / "pairs.txt").read_text(encoding="utf-8").splitlines()
ROWS = [line.partition(": ") for line in LINES if line and not line.startswith("#")]
PAIRS = [(*pair.split(" <> "), relation) for relation, _, pair in ROWS]
STATEMENTS = sorted({text for first, second, _ in PAIRS for text in (first, second)})
MIRRORED = {"more": "less", "less": "more"}


@pytest.mark.parametrize(("first", "second", "relation"), PAIRS)
def test_the_table(first, second, relation):
    assert compare(first, second).value == relation
    assert compare(second, first).value == MIRRORED.get(relation, relation)


def test_what_is_given_need_not_be_said():
    first, second = "atlas: builds are signed with the token", "borealis: builds are signed with the token"
    assert compare(first, second, given=("atlas", "borealis")) is Comparison.SAME
    assert compare("The client checks it", "The server checks it", given=("client-server",)) is Comparison.UNRELATED


def test_what_lies_past_the_end_of_a_long_statement_may_differ():
    start = "The manual says much. " * 100
    assert compare(start + "Use port 80.", start + "Use port 443.") is Comparison.UNSURE
    assert compare(start, start) is Comparison.SAME


def test_a_small_part_is_not_the_fact():
    whole = "The queue is redis, the cache is memcached, backups run nightly and the gateway listens on port 80"
    assert compare(whole, "The queue is redis") is Comparison.SAYS_MORE
    assert not are_one_fact(whole, "The queue is redis")
    assert are_one_fact("The atlas queue is redis", "The queue is redis")


@given(
    st.sampled_from(STATEMENTS),
    st.sampled_from(["not", "nicht", "不", "7", "blue", "Friday", "only", "maybe", "kestrel", "/tmp", "%"]),
    st.integers(0, 20),
)
def test_no_added_word_leaves_a_statement_the_same(statement, word, position):
    words = statement.split()
    words.insert(position % (len(words) + 1), word)
    assert compare(statement, " ".join(words)) is not Comparison.SAME


AWKWARD = """1 30 s min 十 百 三 . , : - $ % * ** ~~ ` [[ ]] | ( ) # / ² ' " ß ١
    not a is on Ab pm every nıght one 9:30 2026-03-01"""
PIECES = st.sampled_from([*AWKWARD.split(), " "])
TEXTS = st.lists(PIECES).map("".join) | st.lists(PIECES).map(" ".join) | st.text()


@given(TEXTS, TEXTS)
def test_any_two_texts_get_an_answer_that_mirrors(first, second):
    relation = compare(first, second).value
    assert compare(second, first).value == MIRRORED.get(relation, relation)
