import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from strata.markdown.entries import read_note
from strata.model import limits

PIECES = [
    *("- ", "* ", "1. ", "  ", "\t", "> ", "# ", "## ", "```", "---", "|", "| - |", "%%", "<!--", "-->", "$$", "$"),
    *(
        "[[",
        "]]",
        "![[",
        "[",
        "](",
        ")",
        "`",
        "**",
        "\\",
        "^id",
        "#tag",
        "a: b",
        "word",
        "é",
        "横屏",
        "\ufeff",
        "\u2028",
    ),
    *("\n", "\n", "\n\n", "\r\n", "\r", "[last_used: 2026-01-10]", " ⚡", "===", "[^1]: "),
]
markdown = st.lists(st.sampled_from(PIECES), max_size=40).map("".join)


def note(text):
    return read_note("a.md", text.encode())


def problems(text):
    return [problem.code for problem in read_note("a.md", text).outline.problems]


def test_each_kind_of_entry():
    read = note(
        "# T\n\n- **Port:** 80\n  more\n  - child\n\nProse.\n\n| a |\n| - |\n| row |\n\n## S [last_used: 2026-01-10]\n"
    )
    assert [(entry.kind, entry.line, entry.title, entry.text) for entry in read.entries] == [
        ("item", 3, "Port", "**Port:** 80 more"),
        ("item", 5, "", "child"),
        ("paragraph", 7, "", "Prose."),
        ("row", 11, "", "row"),
        ("section", 13, "S", "S"),
    ]
    assert read.bytes_of(read.entries[0]) == b"- **Port:** 80\n  more\n  - child\n"


@pytest.mark.parametrize(
    "hidden", ["```\n{}\n```", "<!--\n{}\n-->", "%%\n\n{}\n\n%%", "    {}", "%%\n{}", "> [!help] {}"]
)
def test_code_comments_and_guidance_hold_no_entry(hidden):
    assert note(hidden.format("- x [last_used: 2026-01-10]")).entries == ()


def test_a_stray_comment_mark_within_a_line_hides_nothing():
    assert [entry.text for entry in note("- 100%% sure\n- next\n").entries] == ["100%% sure", "next"]


def test_tags_are_inherited_from_properties_headings_and_parents():
    read = note("---\ntags: [Work]\n---\n## Pay #private\n- a #x\n  - b `#code` [[n#head]]\n## Other\n- c\n")
    assert [set(entry.tags) for entry in read.entries[1:]] == [{"work", "private", "x"}, {"work"}]


def test_an_id_outlasts_a_new_date_and_a_mark():
    assert note("- a [last_used: 2026-01-10]").entries[0].id == note("\n* a [last_used: 2026-02-02] ⚡").entries[0].id


def test_prose_between_two_rules_is_not_properties():
    read = note("---\n\n- **Kept**: this, *too*\n\n---\n")
    assert (len(read.entries), read.outline.problems) == (1, ())


def test_properties_stay_text():
    read = note("\ufeff---\r\ntime: 12:30\r\nlive: no\r\ncontent: &a 010\r\n1: *a\r\nwhen: {{date}}\r\n---\r\n")
    assert [read.value(name) for name in ("time", "live", "content", "1")] == ["12:30", "no", "010", "010"]
    assert read.outline.problems == ()


@pytest.mark.parametrize(
    "data",
    [
        b"x" * (limits.NOTE_BYTES + 1),
        b"---\na: " + b"x" * limits.PROPERTIES_BYTES + b"\n---\n",
        b"---\na: " + b"[" * 50_000 + b"\n---\n",
        b"---\na0: &a0 [x]\n"
        + b"".join(b"a%d: &a%d [*a%d,*a%d]\n" % (n + 1, n + 1, n, n) for n in range(40))
        + b"---\n",
        b">" * 10_000 + b" deep\n",
    ],
    ids=["size", "properties", "nested properties", "aliases", "nested quotes"],
)
def test_past_a_limit_is_one_finding(data):
    assert problems(data) == ["note-over-limit"]


@pytest.mark.parametrize("encoding", ["latin-1", "utf-16", "utf-16-le"])
def test_another_encoding_is_unreadable(encoding):
    assert problems("café\n".encode(encoding)) == ["note-unreadable"]


def test_merge_markers_count_outside_code_only():
    conflict = b"<<<<<<< HEAD\na\n=======\nb\n>>>>>>> other\n"
    assert (problems(conflict), problems(b"```\n" + conflict + b"```\n")) == (["note-conflicted"], [])


@settings(max_examples=1500)
@given(markdown | st.text())
def test_any_text_parses_into_whole_lines(text):
    read = read_note("a.md", text.encode(errors="replace"))
    for entry in read.entries:
        assert entry.start < entry.end <= len(read.data)
        assert entry.end == len(read.data) or read.data[entry.end - 1] in b"\r\n"
        assert entry.line == len((read.data[: entry.start] + b".").splitlines())
        assert not entry.parent or entry.parent.start <= entry.start < entry.end <= entry.parent.end


LINES = ["- a", "  - b", "\t- c", "1. d", "  more", "text", "", "# h", "> - q", "```", "    code"]


@settings(max_examples=500)
@given(st.lists(st.sampled_from(LINES), max_size=12), st.sampled_from(["\n", "\r\n", "\r"]))
def test_items_start_where_a_second_parser_says(lines, newline):
    text = newline.join(lines) + newline
    expected = [token.map[0] + 1 for token in MarkdownIt().parse(text) if token.type == "list_item_open"]
    assert [entry.line for entry in note(text).entries if entry.kind == "item"] == expected
