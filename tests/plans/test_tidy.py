import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.vaults import ARCHIVE, CORE, HEAD, MEMORY, REVIEW, Vault

NEEDED = "## About the owner\n\n- Lives in Lisbon.\n\n## Rules\n\n- Never mail a customer without approval.\n"
TOPICS = "30-knowledge/*.md"


def diary(name, lines=8):
    return f"## 2026-01-12 {name}\n\n" + "".join(f"- Looked at page {n} of the {name}.\n" for n in range(lines)) + "\n"


def budget(vault, characters):
    vault.write("strata.yaml", f"memory_max_characters: {characters}\n")


@pytest.fixture
def full(vault):
    vault.memory("- Toner comes by post.\n\n" + diary("Relaunch") + diary("Printer") + NEEDED)
    budget(vault, 450)
    return vault


def test_diaries_move_out_word_for_word_behind_a_pointer(full):
    result = full.run("tidy --yes --json").json
    assert result["fits"] and [move["kind"] for move in result["suggestions"]] == ["demote"] * 2
    assert NEEDED in full.read(MEMORY) and "[[30-knowledge/Printer]]" in full.read(MEMORY)
    assert diary("Printer").rstrip() in full.read("30-knowledge/Printer.md")
    assert full.codes() == [] and full.search("'page 7 Printer'")[0]["path"] == "30-knowledge/Printer.md"


def test_it_is_one_run_and_a_second_does_nothing(full):
    before = full.read(MEMORY)
    full.run("tidy --yes")
    assert full.run("tidy --yes").out == "Nothing to tidy.\n"
    full.run("undo")
    assert (full.read(MEMORY), full.read(TOPICS)) == (before, "")


@pytest.mark.parametrize("command", ["tidy", "tidy --json"])
def test_without_yes_it_only_shows_the_diff(full, command):
    before = full.tree()
    assert "-- Looked at page 0" in full.run(command, stdin="y\n").out and full.tree() == before


def test_the_review_note_offers_it_as_one_tick(full):
    full.maintain()
    assert full.read(REVIEW).count("- [ ]") == 1
    full.replace(REVIEW, "- [ ]", "- [x]")
    assert full.maintain()["ok"] and "Looked at" not in full.read(MEMORY)


def test_within_the_budget_only_what_is_certainly_outdated_goes(vault):
    kept = "- Code freeze until March 15.\n\n" + diary("Printer")
    vault.memory("- The trial runs until 2026-03-01.\n" + kept)
    assert len(vault.run("tidy --yes --json").json["outdated"]) == 1
    assert vault.read(MEMORY) == HEAD + kept and "trial" in vault.read(ARCHIVE)


def test_a_rule_stays_though_it_stands_in_a_diary(vault):
    vault.memory(diary("Printer", 20).rstrip() + "\n- The old account is read-only (do NOT push there).\n")
    budget(vault, 400)
    vault.run("tidy --yes")
    assert "do NOT push" in vault.read(MEMORY) and vault.codes() == []


def test_a_projects_matter_goes_to_its_core(vault):
    vault.project()
    vault.memory("- Toner comes by post.\n\n" + diary("atlas research", 20))
    budget(vault, 400)
    vault.run("tidy --yes")
    assert diary("atlas research", 20).rstrip() in vault.read(CORE)


def test_pinned_entries_go_last(vault):
    lessons = "".join(f"- Valve {number} sticks in the cold.\n" for number in range(12))
    vault.memory(f"- Toner comes by post.\n\n## Lessons\n\n{lessons}\n{diary('Printer')}")
    budget(vault, 700)
    vault.run("tidy --yes")
    assert lessons in vault.read(MEMORY)
    budget(vault, 400)
    vault.run("tidy --yes")
    assert "Valve" in vault.read(TOPICS) and "memory-over-budget" not in vault.codes()


def test_a_link_to_a_moved_section_still_leads_somewhere(full):
    full.write("a.md", "[[MEMORY#2026-01-12 Printer]]\n")
    budget(full, 520)
    full.run("tidy --yes")
    assert full.codes() == [] and "See [[30-knowledge/Printer" in full.read(MEMORY)


def test_a_rejected_move_is_not_made(full):
    [printer] = [move["id"] for move in full.suggestions() if "Printer" in move["text"]]
    full.run(f"reject {printer}")
    full.run("tidy --yes")
    assert diary("Printer") in full.read(MEMORY) and "Relaunch." not in full.read(MEMORY)


def test_the_pointer_does_not_grow_with_the_notes(vault):
    names = [f"{colour} {thing}" for colour in ("Red", "Blue", "Green") for thing in ("kiln", "van", "gate", "pump")]
    vault.memory("- Toner comes by post.\n\n" + "".join(map(diary, names)))
    budget(vault, 400)
    vault.run("tidy --yes")
    links = vault.read(MEMORY) + vault.read("30-knowledge/Moved from MEMORY.md")
    assert vault.codes() == [] and all(f"[[30-knowledge/{name}]]" in links for name in names)


BLOCKS = (
    "## Part {}\n",
    "### Detail {}\n",
    "- The kiln is {}\n  - and its lid is {}\n",
    "A paragraph about {}.\nIts second line names {}.\n",
    "Steps for {}:\n\n1. Stop {}\n2. Start {}\n",
    "| Name | Use |\n| - | - |\n| {} | oven |\n| {} | sink |\n",
    "```\nmake {}\n```\n",
    "> [!note] About {}\n> It is {}.\n",
    "- The diagnosis is {} #private\n",
)


@settings(max_examples=30)
@given(st.lists(st.sampled_from(BLOCKS), min_size=8, max_size=30), st.sampled_from(["\n", "\r\n"]))
def test_no_line_is_lost_and_an_undo_brings_all_back(tmp_path_factory, blocks, newline):
    vault, words = Vault(tmp_path_factory.mktemp("vault")).healthy(), (f"thing{number}x" for number in range(999))
    text = (HEAD + re.sub("{}", lambda _: next(words), "\n".join(blocks))).replace("\n", newline)
    vault.write(MEMORY, text)
    budget(vault, len(text) * 2 // 3)
    result = vault.run("tidy --yes --json").json
    lines = set((vault.read(MEMORY) + "\n" + vault.read(TOPICS)).splitlines())
    assert {line for line in text.splitlines() if "thing" in line} <= lines and "#private" not in vault.read(TOPICS)
    if result["run"]:
        vault.run("undo")
    assert vault.read(MEMORY) == text


def test_a_pair_of_markers_is_never_parted(vault):
    vault.memory(
        f"- Toner comes by post.\n\n<!-- log:start -->\n{diary('Kiln')}{diary('Van')}<!-- log:end -->\n\n{NEEDED}"
    )
    budget(vault, 450)
    vault.run("tidy --yes")
    assert "<!-- log:start -->\n<!-- log:end -->" in vault.read(MEMORY).replace("\n\n", "\n") and vault.codes() == []
