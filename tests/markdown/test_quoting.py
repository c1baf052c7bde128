from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from strata.markdown.entries import read_note
from strata.markdown.quoting import as_entry, inert, one_line

PIECES = [
    *(
        "[[a]]",
        "![[a]]",
        "[a](b)",
        "<b>",
        "<% x %>",
        "`= 1`",
        "`$= 1`",
        "|",
        "#tag",
        "# ",
        "- ",
        "1. ",
        "> ",
        "%%",
        "<!--",
    ),
    *("https://a.b", "**", "_", "==", "\\", "\n", " ", "a", "&amp;", "```", "[ ] ", "^id", "[a]: b", "---", "1.", "+"),
    *("[status:: superseded]", "[last_used: 2020-01-01]", "(source: [[a]])"),
]
hostile = st.lists(st.sampled_from(PIECES), min_size=1, max_size=8).map("".join).filter(str.strip)


@settings(max_examples=1000)
@given(hostile)
def test_quoted_text_shows_as_itself_and_does_nothing(text):
    quoted = inert(text)
    for template, blocks in (("- {}", 5), ("| a |\n| - |\n| {} |", 16)):
        tokens = MarkdownIt().enable("table").parse(template.format(quoted))
        shown = [token for token in tokens if token.type == "inline"][-1]
        assert len(tokens) - 2 * template.startswith("-") == blocks
        assert [(child.type, child.content) for child in shown.children] == [("text", one_line(text))]
    assert not any(active in quoted for active in ("[[", "<%", "%%", "://", "::", "=="))


@settings(max_examples=1000)
@given(hostile)
def test_captured_text_is_one_entry_with_only_its_own_bookkeeping(text):
    entries = read_note("a.md", f"- x {as_entry(text)} y\n- {as_entry(text)} y\n- next -->\n".encode()).entries
    assert [entry.line for entry in entries] == [1, 2, 3]
    assert not any(entry.fields or entry.last_used or entry.task for entry in entries)
    assert "<%" not in as_entry(text)
