import os

import pytest


@pytest.fixture
def notes(empty):
    empty.write(
        "Guide.md",
        "---\naliases: [Manual, Shared]\n---\n## First steps\n## Twice\n## Twice!\n## Twice over\n## Twice, over\n",
    )
    empty.write("Other.md", "---\naliases: [Shared]\n---\nText.\n")
    empty.write("Team's plan.md", "---\naliases: [Plan]\n---\nA plan.\n")
    return empty


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("[[Manual]]", "[[Guide|Manual]]"),
        ("[[manual#First steps|go]]", "[[Guide#First steps|go]]"),
        ("[[Manual#first-steps|go]]", "[[Guide#First steps|go]]"),
        ("---\nup: '[[Plan]]'\n---", "---\nup: '[[Team''s plan|Plan]]'\n---"),
        ('---\nup: "[[Plan]]"\n---', '---\nup: "[[Team\'s plan|Plan]]"\n---'),
        ("![[Manual]]", "![[Guide]]"),
        ("| h |\n| - |\n| [[Manual]] |", "| h |\n| - |\n| [[Guide\\|Manual]] |"),
        ('[go](Guide.md#first-steps "t")', '[go](Guide.md#First%20steps "t")'),
        ('---\nup: "[[Manual]]" # mine\n---', '---\nup: "[[Guide|Manual]]" # mine\n---'),
    ],
)
def test_a_certain_link_is_mended_and_reads_the_same(notes, before, after):
    notes.write("a.md", before)
    [mended] = set(after.splitlines()) - set(before.splitlines())
    assert f"\n+{mended}\n" in notes.run("links --fix --dry-run").out and notes.read("a.md") == before
    notes.run("links --fix")
    assert notes.read("a.md") == after
    notes.run("links --broken")
    notes.run("undo")
    assert notes.read("a.md") == before


@pytest.mark.parametrize(
    ("link", "meant"),
    [
        ("[[Shared]]", "Guide"),
        ("[[Guidee]]", "Guide"),
        ("[[wrong/Guide]]", "Guide"),
        ("[[Guide#twice-over]]", "Guide#Twice over"),
        ("[[Guide#Frist steps]]", "Guide#First steps"),
        ("[[Not written yet]]", None),
    ],
)
def test_a_doubtful_link_is_only_explained(notes, link, meant):
    notes.write("a.md", link)
    notes.run("links --fix")
    assert notes.read("a.md") == link
    assert notes.run("links --broken --json", code=1).json[0]["meant"] == meant


@pytest.mark.parametrize("copied", [False, True])
def test_a_renamed_note_is_known_by_its_content_unless_it_has_a_twin(notes, copied):
    notes.write("a.md", "[[Other]] [x](Other.md)")
    notes.maintain()
    os.renames(notes.root / "Other.md", notes.root / "new/Third name.md")
    if copied:
        notes.write("Twin.md", notes.read("new/*.md"))
    notes.maintain()
    notes.run("links --fix")
    assert notes.read("a.md") == ("[[Other]] [x](Other.md)" if copied else "[[Third name|Other]] [x](Third%20name.md)")
