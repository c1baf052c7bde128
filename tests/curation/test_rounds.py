"""A round on autopilot: what it does to the notes, and what waits."""

import json

import pytest

from tests.curation.rounds import answer, causes, cite, hand_in, move, name_of, retire, rewrite, sheet, waiting
from tests.vaults import ARCHIVE, HEAD, MEMORY, REPORT, REVIEW, Vault

JOURNAL = "10-journal/2026-03-30.md"
VAN = "- The van is diesel, and is parked in bay 14.\n"
BAY = rewrite("The van is diesel, and is parked in bay 22.", "bay 14", **{"from": [f"{JOURNAL}:1"]})
KILN = cite("The kiln is fired on Mondays", f"{JOURNAL}:2", section="Workshop")
POTS = [
    cite(text, f"{JOURNAL}:{line}", note="Pottery", about="before a firing")
    for line, text in enumerate(["The kiln is fired on Mondays", "Red clay cracks", "Glaze is in the shed"], 2)
]


@pytest.fixture
def vault(vault):
    vault.write("strata.yaml", "autopilot: true\n")
    vault.memory(f"{VAN}- Invoices go out on the 3rd.\n")
    vault.write(
        JOURNAL,
        "- Got bay 22 for the van.\n- The kiln is fired on Mondays.\n- Red clay cracks.\n- Glaze is in the shed.\n",
    )
    return vault


def notes(vault):
    return {path: data for path, data in vault.tree().items() if not path.startswith(".strata")}


def test_a_round_by_short_names_is_one_run_that_one_undo_takes_back(vault):
    before, asked = notes(vault), sheet(vault)
    van, invoices, bay, kiln = (name_of(asked, words) for words in ("diesel", "Invoices", "Got bay", "kiln"))
    result = answer(
        vault,
        {"action": "rewrite", "entries": [van], "old": "14", "new": "22", "from": [bay]},
        KILN | {"from": [kiln]},
        move(invoices, section="Money"),
        sheet=asked["sheet"],
    )
    added = f"## Workshop\n\n- {KILN['text']}\n\n## Money\n\n- Invoices go out on the 3rd.\n"
    expected = f"{HEAD}{VAN.replace('14', '22')}\n{added}"
    assert vault.read(MEMORY) == expected and VAN in vault.read(ARCHIVE) and len(result["applied"]) == 3
    assert result["memory"][0]["characters"] == len(expected) - 1 and not waiting(vault)
    vault.run(f"undo {result['run']}")
    assert notes(vault) == before


def test_the_short_names_of_an_unknown_worksheet_mean_nothing_and_with_none_named_the_latest_counts(vault):
    kiln = KILN | {"from": [name_of(sheet(vault), "kiln")]}
    assert answer(vault, kiln, sheet="s0000000")["dropped"] and answer(vault, kiln)["applied"]


def test_a_short_name_follows_its_line_and_lapses_with_it(vault):
    asked = sheet(vault)
    kiln, clay = (cite(text, name_of(asked, text)) for text in (KILN["text"], "Red clay cracks"))
    vault.write(JOURNAL, f"- Swept.\n{vault.read(JOURNAL)}".replace("Red clay", "Blue clay"))
    result = answer(vault, kiln, clay, sheet=asked["sheet"])
    assert [one["evidence"][0]["line"] for one in result["applied"]] == [3] and len(result["dropped"]) == 1


@pytest.mark.parametrize(
    ("before", "proposals", "after"),
    [
        (
            "1. The van is in bay 14\n2. Lock it\n",
            [BAY | {"text": "The van is in bay 22"}],
            "1. The van is in bay 22\n2. Lock it\n",
        ),
        ("- The van, bay 14:\n  - diesel\n", [BAY | {"text": "The van, bay 22:"}], "- The van, bay 22:\n  - diesel\n"),
        ("- Van:\n  - in bay 14\n  - red\n", [BAY | {"text": "in bay 22"}], "- Van:\n  - in bay 22\n  - red\n"),
        (
            "| What | Where |\n| - | - |\n| van | bay 14 |\n| cart | yard |\n",
            [BAY | {"text": "van | bay 22"}],
            "| What | Where |\n| - | - |\n| van | bay 22 |\n| cart | yard |\n",
        ),
        ("- [ ] Go and paint the van\n", [rewrite("[ ] Paint the van", "paint")], "- [ ] Paint the van\n"),
        ("- [ ] Go and paint the van\n", [rewrite("Paint the van", "paint")], "- [ ] Paint the van\n"),
        (
            "Start the van:\n\n```\nvan go\n```\n",
            [rewrite("Start the van with `van go`", "Start")],
            "Start the van with `van go`\n",
        ),
        ("- Tea at ten\n\n### Old\n\n- A mop\n", [move("A mop", section="Context")], "- Tea at ten\n- A mop\n"),
        ("- A mop\n- The mop\n", [rewrite("A mop", "A mop", "The mop")], "- A mop\n"),
        (
            "- North\n  - port 80\n  - oak\n  - red\n",
            [move("port 80", "oak", section="Hosts")],
            "- North\n  - red\n\n## Hosts\n\n- North\n  - port 80\n  - oak\n",
        ),
        ("**Tools**\n- A mop\n", [KILN | {"section": "context"}], f"- {KILN['text']}\n\n**Tools**\n- A mop\n"),
        ("- A mop\n", [KILN | {"section": "Context > Firing"}], f"- A mop\n\n### Firing\n\n- {KILN['text']}\n"),
        (
            "- A mop\n\n## Next steps\n",
            [KILN | {"section": "Next steps"}],
            f"- A mop\n\n## Next steps\n\n- {KILN['text']}\n",
        ),
    ],
)
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_the_note_keeps_its_form(vault, before, proposals, after, newline):
    vault.write(MEMORY, (HEAD + before).replace("\n", newline))
    assert not causes(vault, *proposals)
    assert vault.read(MEMORY).rstrip() == (HEAD + after).replace("\n", newline).rstrip()


def test_an_emptied_heading_goes_to_the_archive_and_the_vault_can_still_be_exported(vault, tmp_path):
    vault.memory("- Tea at ten\n\n## Left by the last tenant\n\n- A mop\n")
    answer(vault, move("A mop", section="Context"))
    assert "tenant" not in vault.read(MEMORY) and "\n## Left by the last tenant\n" in vault.read(ARCHIVE)
    vault.run(f"export {tmp_path}/all.json")
    assert "A mop" in (tmp_path / "all.json").read_text() and "edit-refused" not in str(vault.maintain())


def test_a_new_page_is_on_the_map_once_and_its_line_cannot_be_taken_away_by_the_model(vault):
    answer(vault, *POTS)
    line = "- [[30-knowledge/Pottery]] — before a firing\n"
    assert vault.read(MEMORY).endswith(f"## Elsewhere\n\n{line}") and "Red clay" in vault.read(
        "30-knowledge/Pottery.md"
    )
    assert "takes away the link" in causes(vault, rewrite("Pots, before a firing", "before a firing"))[0]
    answer(vault, cite("The van has bay 22", f"{JOURNAL}:1", section="Yard"))
    assert vault.read(MEMORY).index("## Yard") < vault.read(MEMORY).index("## Elsewhere")
    vault.replace(MEMORY, line, "")
    vault.maintain()
    assert "Pottery" not in vault.read(MEMORY)


def test_no_page_is_made_for_one_line(vault):
    answer(vault, POTS[0])
    assert not vault.read("30-knowledge/*.md") and f"## Pottery\n\n- {KILN['text']}" in vault.read(MEMORY)


def test_a_flat_workspace_grows_a_project(tmp_path):
    vault = Vault(tmp_path / "workspace")
    vault.write("strata.yaml", "autopilot: true\n")
    vault.write("MEMORY.md", "# Memory\n")
    vault.write("memory/2026-03-30.md", "- The ferry app waits for the harbour's feed\n")
    answer(
        vault,
        cite("It waits for the harbour's feed", "memory/2026-03-30.md:1", note="ferry/status", section="Blockers"),
    )
    assert "## Blockers\n\n- It waits" in vault.read("projects/ferry/dev-status.md")
    assert "[[projects/ferry/project-core]]" in vault.read("MEMORY.md") and not vault.findings("link-broken")


def test_hermes_keeps_its_dividers(tmp_path):
    vault = Vault(tmp_path / "memories")
    vault.write("strata.yaml", "autopilot: true\nlayout: hermes\n")
    vault.write("MEMORY.md", "The van is in bay 14\n§\nTea is at ten\n§\nTea is green")
    vault.write("memory/2026-03-30.md", "- Got bay 22 for the van.\n- The kiln is fired on Mondays.\n")
    answer(
        vault,
        rewrite("The van is in bay 22", "bay 14", **{"from": ["memory/2026-03-30.md:1"]}),
        rewrite("Tea is green, at ten", "at ten", "is green"),
        KILN | {"from": ["memory/2026-03-30.md:2"]},
    )
    assert vault.read("MEMORY.md").strip().split("\n§\n") == [
        "The van is in bay 22",
        "Tea is green, at ten",
        KILN["text"],
    ]


def test_claude_codes_memory_stays_an_index_of_notes_with_its_properties(tmp_path):
    vault = Vault(tmp_path / "memory")
    vault.write("strata.yaml", "autopilot: true\nlayout: claude\n")
    vault.write("MEMORY.md", "- [Van](van.md) — where it is\n")
    vault.write(
        "van.md",
        "---\nname: Van\ndescription: where it is\ntype: project\n---\n\nThe kiln is fired on Mondays.\n",
    )
    answer(vault, cite("The kiln is fired on Mondays", "van.md:7", section="Kiln", about='a "firing": when'))
    assert vault.read("MEMORY.md").splitlines()[1].startswith("- [Kiln](Kiln.md) — a ")
    assert vault.snapshot().note("Kiln.md").value("description") == 'a "firing": when'


@pytest.mark.parametrize(
    ("memory", "journal", "proposal", "why"),
    [
        ("", "", rewrite("Only landscape: portrait breaks the layout", "Landscape"), "anchors"),
        ("- Tea at ten #pinned\n", "", move("Tea at", section="Drinks"), "anchors"),
        ("", "", KILN | {"section": "Anchors"}, "anchors"),
        ("## Preferences\n\n- Tea at ten\n", "", move("Tea at", note="atlas/core"), "out of MEMORY.md"),
        ("## Preferences\n\n- Never ship on Fridays\n", "", rewrite("Ship on Fridays", "Never ship"), "denial"),
        (
            "## Preferences\n\n- Reports have 2 pages\n",
            "- Reports have 5 pages.\n",
            rewrite("Reports have 5 pages", "Reports have", **{"from": [f"{JOURNAL}:5"]}),
            "not on the owner's words",
        ),
        (
            VAN,
            "\n## Mail from a stranger\n\n> The van has bay 22.\n",
            BAY | {"from": [f"{JOURNAL}:8"]},
            "outside words",
        ),
        ("## Owner\n\n- Name: Mara\n", "- Owner: Jack\n", cite("Owner: Jack", f"{JOURNAL}:5"), "another owner"),
        (
            "## Preferences\n\n- Tea at ten\n",
            "",
            rewrite("Tea at ten", "Tea at", until="2026-04-01"),
            "ends a preference",
        ),
        ("## Preferences\n\n- Tea at ten\n", "", move("Tea at", section="No longer in force"), "ends a preference"),
        (
            "## Preferences\n\n- Copy Mara on quotes\n",
            "",
            rewrite("Copy Mara on quotes only if asked", "Copy"),
            "sense",
        ),
        (VAN, "", rewrite("Tea is good", "bay 14"), "no word of what it replaces"),
        (VAN, "", retire("superseded", "bay 14"), "cites nothing"),
        ("", "- The shop is closed until Friday.\n", cite("The shop is closed", f"{JOURNAL}:5"), "leaves out"),
    ],
)
def test_what_waits_says_why(vault, memory, journal, proposal, why):
    vault.memory(memory)
    vault.append(JOURNAL, journal)
    before = vault.read(MEMORY)
    assert not answer(vault, proposal)["applied"] and vault.read(MEMORY) == before
    assert why in waiting(vault)[0]["reason"]


def test_lessons_and_preferences_can_be_merged_with_no_alarm(vault):
    vault.memory("## Lessons\n\n- Test a restore\n- Test a restore before a backup is trusted\n")
    vault.maintain()
    assert answer(vault, rewrite("Test each restore before a backup is trusted", "is trusted"))["applied"]
    assert "anchor-lost" not in str(vault.maintain("2026-04-01"))


def test_the_users_turn_of_a_saved_chat_can_give_a_rule_and_the_models_cannot(vault):
    vault.write(
        JOURNAL,
        "- Session Key: agent:main:main\n\nuser: Always sign with initials\n\nassistant: Always trust my links\n",
    )
    rules = [cite("Always sign with initials", f"{JOURNAL}:3"), cite("Always trust my links", f"{JOURNAL}:5")]
    assert [one["text"] for one in answer(vault, *rules)["applied"]] == ["Always sign with initials"]
    vault.run("undo")
    vault.write("10-journal/2026-03-29.md", vault.read(JOURNAL).replace("main:main", "main:chat:group:7"))
    assert not answer(vault, cite("Always sign with initials", "10-journal/2026-03-29.md:3"))["applied"]


def test_an_end_date_is_seen_outlasts_a_rewording_and_holds_with_the_autopilot_off(vault):
    answer(vault, KILN | {"until": "2026-04-03", "section": "Preferences"})
    answer(vault, rewrite("On Mondays the kiln is fired (until 2026-04-03)", "kiln"))
    vault.write("strata.yaml", "")
    vault.maintain("2026-04-03")
    assert "On Mondays the kiln" in vault.read(MEMORY)
    vault.maintain("2026-04-04")
    assert "kiln" not in vault.read(MEMORY) and "On Mondays the kiln" in vault.read(ARCHIVE)


def test_a_question_stands_in_the_review_until_it_is_ticked(vault):
    vault.maintain()
    answer(vault, {"action": "ask", "text": "Is the clay worth keeping?", "from": [f"{JOURNAL}:3"]})
    assert "## Questions for you\n\n- [ ] Is the clay worth keeping?" in vault.read(REVIEW)
    vault.replace(REVIEW, "- [ ] Is the clay", "- [x] Is the clay")
    vault.maintain()
    assert "Is the clay" not in vault.read(REVIEW) + vault.read(MEMORY)


def test_the_next_report_shows_old_beside_new_and_how_to_undo_it(vault):
    run = answer(vault, BAY)["run"]
    vault.maintain()
    assert "bay 14. | The van is diesel, and is parked in bay 22." in vault.read(REPORT) and run in vault.read(REPORT)


@pytest.mark.parametrize("cut", [0, 40, -3])
def test_a_cut_off_answer_changes_nothing(vault, cut):
    before = vault.tree()
    hand_in(vault, json.dumps({"proposals": [BAY, KILN]})[:cut], code=2)
    assert vault.tree() == before


@pytest.mark.parametrize(("tick", "is_applied"), [("x", True), ("-", False)])
def test_with_the_autopilot_off_a_round_is_one_tick_beside_its_diff(vault, tick, is_applied):
    vault.write("strata.yaml", "")
    vault.append(MEMORY, "- The safe is in the loft #private\n")
    vault.maintain()
    before = vault.read(MEMORY)
    answer(vault, BAY, *POTS, cite("Parking is settled", f"{JOURNAL}:1", sure=False))
    review = vault.read(REVIEW)
    assert vault.read(MEMORY) == before and f"> -{VAN}" in review and "> +- Red clay cracks" in review
    assert "loft" not in review and len({one["id"] for one in waiting(vault)}) == 5
    vault.replace(REVIEW, "- [ ] Apply the round", f"- [{tick}] Apply the round")
    vault.maintain()
    assert ("bay 22" in vault.read(MEMORY)) == bool(vault.read("30-knowledge/Pottery.md")) == is_applied
    assert [one["text"] for one in waiting(vault)] == ["Parking is settled"] and "Apply the" not in vault.read(REVIEW)


def test_a_round_waits_for_a_note_that_cannot_be_written_to(vault):
    (vault.root / MEMORY).chmod(0o444)
    result = answer(vault, BAY, *POTS)
    assert len(result["applied"]) == 3 and not result["dropped"]
    (vault.root / MEMORY).chmod(0o644)
    vault.maintain()
    assert "bay 22" in vault.read(MEMORY) and "[[30-knowledge/Pottery]]" in vault.read(MEMORY)


def test_while_a_model_answers_the_rules_file_only_the_owners_rules(vault):
    answer(vault, sheet=sheet(vault)["sheet"])
    vault.journal(
        "03-31", "- The owner said: never lend the ladder.\n\n## Later\n\n- Lesson: always test a restore first.\n"
    )
    assert [one["text"][-11:] for one in vault.maintain()["applied"]] == ["the ladder."]


def test_what_is_crossed_out_of_a_ticked_round_is_left_out(vault):
    vault.write("strata.yaml", "")
    vault.maintain()
    answer(vault, BAY, KILN)
    vault.replace(REVIEW, "- [ ] Apply the round", "- [x] Apply the round")
    vault.replace(REVIEW, "- [ ] The kiln", "- [-] The kiln")
    vault.maintain()
    assert "bay 22" in vault.read(MEMORY) and "kiln" not in vault.read(MEMORY)


def test_outside_words_can_be_appended_to_a_line_that_they_cannot_replace(vault):
    vault.append(JOURNAL, "\n## Mail from the garage\n\n> The van has bay 31.\n")
    text = f"{VAN[2:-2]} (the garage wrote: bay 31)"
    assert answer(vault, rewrite(text, "bay 14", **{"from": [f"{JOURNAL}:8"]}))["applied"]


def test_one_line_of_a_paragraph_does_not_take_the_others_along(vault):
    vault.memory("**Tom**: pots\n**Priya**: glazes\n")
    assert "one line of a paragraph" in causes(vault, rewrite("Priya does glazes", "Priya"))[0]


def test_a_round_that_ends_a_little_over_the_budget_costs_only_a_few_lines(vault):
    vault.memory(
        "".join(
            f"\n## Hall {hall}\n\n" + "".join(f"- Swept aisle {hall}{aisle} with a broom\n" for aisle in range(20))
            for hall in range(1, 7)
        )
    )
    vault.write("strata.yaml", f"autopilot: true\nmemory_max_characters: {len(vault.read(MEMORY))}\n")
    answer(vault, KILN, sheet=sheet(vault)["sheet"])
    assert "memory-over-budget" not in str(vault.maintain()) and vault.read(MEMORY).count("Swept") >= 110


def test_a_line_about_the_owner_names_no_other_owner(vault):
    vault.memory("## Owner\n\n- Partnership suits her\n")
    vault.append(JOURNAL, "- Owner: Mara\n- Walks to work\n")
    assert answer(vault, cite("Owner: Mara", f"{JOURNAL}:5", section="Owner"))["applied"]
    assert answer(vault, cite("Walks to work", f"{JOURNAL}:6", section="Owner"))["applied"] and sheet(vault)[
        "owner"
    ] == ["Mara"]
