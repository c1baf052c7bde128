import pytest

from strata.markdown.second_opinion import loses_text, objection
from strata.model.change import Splice


def without(text, line):
    start = text.index(line)
    return text.encode(), (Splice(start, start + len(line)),)


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("- a\n- b\n  - c\n- d\n", "- b\n  - c\n"),
        ("- a\n- b", "- b"),
        ("- a\n\nb\n\n- c\n", "b\n"),
        ("| h |\n| - |\n| b |\n", "| b |\n"),
        ("".join("  " * depth + f"- {depth}\n" for depth in range(40)) + "- b\n", "  " * 39 + "- 39\n"),
    ],
)
def test_a_clean_removal_passes(text, line):
    assert objection(*without(text, line)) == ""


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("Text\n1. b\n2. c\n", "1. b\n"),
        ("- a\n\nb\n\n    code\n", "b\n"),
        ("Title\n- b\n---\n", "- b\n"),
        ("b\n\n---\nkey: value\n---\n", "b\n\n"),
        ("- b %%\n- hidden %%\n", "- b %%\n"),
    ],
    ids=["a list would become prose", "code would become prose", "a heading", "properties", "half a comment"],
)
def test_a_removal_that_changes_the_rest_is_refused(text, line):
    assert objection(*without(text, line))


def test_input_on_which_the_parser_is_quadratic_is_refused():
    assert "too many" in objection(*without("- x\n\n" + "> # h\nb\n" * 2_000, "- x\n"))


def test_removed_text_needs_a_destination():
    removal = without("- a\n- b [last_used: 2026-01-01]\n", "- b [last_used: 2026-01-01]\n")
    assert loses_text(*removal, b"- a\n")
    assert not loses_text(*removal, b"- b [last_used: 2026-03-31]\n")
