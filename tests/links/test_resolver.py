import json

import pytest

GUIDE = "# Install\n\n## Step 1: why?\n\nText. ^k1\n\n| a |\n| - |\n| b |\n\n^table\n\n```\n# Fenced\nx ^fenced\n```\n"


@pytest.fixture
def notes(empty):
    for path in ("Index.md", "work/Index.md", "x/y/Deep.md", "archive/Deep.md", "Cafe\u0301.md", "v1.2.md", "a.png"):
        empty.write(path, "Text.\n")
    empty.write("docs/Guide.md", GUIDE)
    empty.write("02.05 Tools/Saw.md", "Text.\n")
    empty.write(".hidden/Secret.md", "Text.\n")
    return empty


@pytest.mark.parametrize(
    ("source", "resolved", "broken"),
    [
        ("[[index]]", "Index.md", None),
        ("[[./Index]]", "work/Index.md", None),
        ("[[../Index.md|label]]", "Index.md", None),
        ("[[Deep]]", "x/y/Deep.md", None),
        ("[[/Deep]]", None, "note"),
        ("[[Café]]", "Cafe\u0301.md", None),
        ("[[v1.2]]", "v1.2.md", None),
        ("[[02.05 tools/saw]]", "02.05 Tools/Saw.md", None),
        ("[[02.06 Tools/Saw]]", None, "note"),
        ("![[a.png#x|80]]", "a.png", None),
        ("[[a]]", None, "note"),
        ("[[Secret]]", None, "note"),
        ("[[docs]]", None, "note"),
        ("[[|x]]", None, "note"),
        ("[[https://example.com]]", None, "note"),
        ("[[Guide#install#step 1 why]]", "docs/Guide.md", None),
        ("[[Guide#Step 1 why#Install]]", "docs/Guide.md", "heading"),
        ("[[Guide#Fenced]]", "docs/Guide.md", "heading"),
        ("[[Guide#^K1]]", "docs/Guide.md", None),
        ("[[Guide#^table]]", "docs/Guide.md", None),
        ("[[Guide#^fenced]]", "docs/Guide.md", "block"),
        ("[x](<../docs/Guide.md#Step 1: why?>)", "docs/Guide.md", None),
        ("[x](Guide.md#step-1-why)", "docs/Guide.md", "heading"),
        ("| h |\n| - |\n| [[Guide\\|x]] |", "docs/Guide.md", None),
        ("%% [[Gone]] %%", None, "note"),
        ("$5/[[Gone]]/$9", None, "note"),
        ('---\nup:\n  deep: ["[[Guide]]"]\n---', "docs/Guide.md", None),
    ],
)
def test_where_a_link_leads(notes, source, resolved, broken):
    notes.write("work/from.md", source + "\n")
    assert [(link["resolved"], link["broken"]) for link in notes.run("links --json").json] == [(resolved, broken)]


@pytest.mark.parametrize(
    "source",
    [
        *(
            "`[[Gone]]`",
            "$[[Gone]]$",
            "$$\n\n[[Gone]]\n\n$$",
            "<!-- [[Gone]] -->",
            "<div>\n[[Gone]]\n</div>",
            "[[a\nb]]",
        ),
        *("[x](mailto:a@example.com)", "<a@example.com>", "[x][r]\n\n[r]: Gone.md", "---\nup: [[Gone]]\n---", "[[]]"),
    ],
)
def test_what_is_no_link(notes, source):
    notes.write("from.md", source + "\n")
    assert notes.run("links --json").json == []


def test_canvas_cards_are_links(notes):
    cards = [
        {"type": "file", "file": "Index.md"},
        {"type": "file", "file": "Gone.md"},
        {"type": "text", "text": "[[Deep]]"},
    ]
    notes.write("Board.canvas", json.dumps({"nodes": cards}, indent=1))
    links = notes.run("links --json").json
    assert [(link["line"], link["resolved"]) for link in links] == [(5, "Index.md"), (9, None), (13, "x/y/Deep.md")]


def test_ignored_and_excluded_notes_are_targets_and_raise_nothing(notes):
    notes.write("strata.yaml", "ignore_folders: [drafts]\n")
    notes.write(".obsidian/app.json", '{"userIgnoreFilters": ["old/", "/^tmp-/"]}')
    for path in ("drafts/a.md", "old/b.md", "tmp-c.md", "templates/d.md", "drafts-kept/e.md"):
        notes.write(path, "[[Gone]] [[b]]\n")
    assert [finding["path"] for finding in notes.findings()] == ["drafts-kept/e.md"]
    assert len(notes.run("links --broken --json", code=1).json) == 1


def test_a_commented_link_to_a_missing_heading_is_only_information(notes):
    notes.write("from.md", "%% ![[Guide#Later]] %%\n")
    assert [finding["severity"] for finding in notes.findings()] == ["info"]
