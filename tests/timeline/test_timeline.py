"""More than two statements, and the places that they stand in."""

import pytest

from strata.statements.store import statements_in
from strata.timeline.relate import tell_one_fact
from tests.vaults import MEMORY, STATUS

RULE = "- Never deploy on Fridays.\n"
LIFTED = "- The user said Friday deploys are fine now.\n"
RENT = "- The rent is $900.\n"


def ended(vault, today=None):
    return {one["text"]: one["replacement"] for one in vault.outdated(today) if one["kind"] != "duplicate"}


def test_the_last_of_a_chain_of_values_is_given(vault):
    vault.memory("- Docs are built with Sphinx.\n")
    vault.journal("03-10", "- Replaced Sphinx with MkDocs.\n")
    vault.journal("03-20", "- Replaced MkDocs with Hugo.\n")
    assert ended(vault) == {"Docs are built with Sphinx.": "Replaced MkDocs with Hugo."}


@pytest.mark.parametrize(
    ("memory", "change", "back"),
    [
        (RULE, LIFTED, "- The user said: never deploy on Fridays.\n"),
        ("- Docs are built with Sphinx.\n", "- Replaced Sphinx with MkDocs.\n", "- Switched back to Sphinx.\n"),
        ("- The queue uses Redis.\n", "- Dropped Redis.\n", "- Brought Redis back.\n"),
        (RENT, "- The rent is now $1000.\n", "- The rent is $900.\n"),
        ("- [ ] Paint the shed door\n", "- Painted the shed door.\n", "- [ ] Paint the shed door\n"),
    ],
)
def test_what_comes_back_holds(vault, memory, change, back):
    vault.memory(memory)
    vault.journal("03-10", change)
    assert len(ended(vault)) == 1
    vault.journal("03-20", back)
    assert ended(vault) == {}


def test_a_private_line_brings_nothing_back(vault):
    vault.memory(RENT)
    vault.journal("03-10", "- The rent is now $1000.\n")
    vault.journal("03-20", "- The rent is $900. #private\n")
    assert len(ended(vault)) == 1


def test_a_value_comes_back_through_the_inbox(vault):
    vault.memory(RENT)
    vault.run("remember 'The rent is now $1100'", today="2026-03-10")
    vault.maintain("2026-03-10")
    assert ended(vault, "2026-03-11") == {"The rent is $900.": "The rent is now $1100"}
    reply = vault.run("remember --json 'The rent is $900'", today="2026-03-12").json
    assert {one["text"]: one["says"] for one in reply["related"]} == {
        "The rent is now $1100": "otherwise",
        "The rent is $900.": "the same",
    }
    vault.maintain("2026-03-12")
    assert ended(vault) == {"The rent is now $1100": "The rent is $900"}


def test_a_capture_ends_a_memory_for_every_command_and_takes_its_place(vault):
    vault.memory("- The wiki port is 80.\n")
    vault.run("remember 'The wiki port is 81'")
    vault.maintain()
    assert "81" in vault.search("'wiki port'")[0]["text"]
    [suggestion] = vault.outdated()
    vault.run(f"accept {suggestion['id']}")
    assert "port is 81" in vault.read(MEMORY) and "port is 80" not in vault.read(MEMORY)


def test_outside_words_in_the_inbox_end_nothing(vault):
    vault.memory(RENT)
    vault.write("00-brain/inbox.md", "- The rent is now $1. [source:: outside] [recorded:: 2026-03-30]\n")
    assert ended(vault) == {}


def test_a_pasted_chat_ends_nothing(vault):
    vault.memory("- Docs are built with Sphinx.\n")
    vault.journal("03-25", "## Chat\n\n**10:52**\nBob: Replaced Sphinx with MkDocs.\n")
    assert ended(vault) == {}


def test_one_projects_exception_ends_no_rule_for_all(vault):
    vault.project("beacon")
    vault.memory(RULE)
    vault.journal("03-25", "- beacon: the user said Friday deploys are fine now.\n")
    assert ended(vault) == {}


@pytest.mark.parametrize(("who", "count"), [("Ilse", 1), ("Marta", 0)])
def test_only_the_owner_gives_up_the_owners_habit(vault, who, count):
    vault.write("strata.yaml", "owner: [Ilse]\n")
    vault.memory("- The owner drinks black coffee.\n")
    vault.journal("03-25", f"- {who} stopped drinking black coffee.\n")
    assert len(ended(vault)) == count


@pytest.mark.parametrize(
    ("memory", "count"),
    [
        ("- Publish to npm with provenance.\n- Use pnpm instead of npm.\n", 0),
        ("- Stopped using Zoom for calls.\n- Uses Zoom for calls again.\n", 0),
        ("- Uses Zoom for calls.\n- Stopped using Zoom for calls.\n", 1),
        (
            "## 2026-03-01\n\n- Moved the wiki from port 70 to port 80.\n\n"
            "## 2026-03-20\n\n- Moved the wiki from port 80 to port 81.\n",
            0,
        ),
        ("## 2026-03-20\n\n- The wiki is now on port 81.\n\n## 2026-03-01\n\n- The wiki is on port 80.\n", 1),
    ],
)
def test_one_memory_ends_another_only_if_it_is_later(vault, memory, count):
    vault.memory(memory)
    assert len(ended(vault)) == count


def test_a_rejection_does_not_cover_later_news(vault):
    vault.memory(RENT)
    vault.journal("03-20", "- The rent is now $1000.\n")
    [suggestion] = vault.outdated("2026-03-21")
    vault.run(f"reject {suggestion['id']}", today="2026-03-21")
    vault.journal("03-25", "- The rent is $1000.\n")
    assert ended(vault) == {}
    vault.journal("03-30", "- The rent is now $1500.\n")
    assert ended(vault) == {"The rent is $900.": "The rent is now $1500."}


@pytest.mark.parametrize(
    ("memory", "warns"),
    [(RENT, False), ("- The rent is $900, due on the 1st.\n", True), (f"{RENT}  - Paid to Dora\n", True)],
)
def test_the_review_says_when_more_would_go_than_was_replaced(vault, memory, warns):
    vault.memory(memory)
    vault.journal("03-20", "- The rent is now $1000.\n")
    [suggestion] = vault.outdated()
    assert ("would go whole" in suggestion["reason"]) == warns


@pytest.mark.parametrize(
    "memory", ["- The rent is $900. ^rent\n- See [[MEMORY#^rent]]\n", f"{RENT}  - Paid to Dora #private\n"]
)
def test_what_must_stay_is_listed_so_that_it_can_be_rejected_and_is_not_moved(vault, memory):
    vault.memory(memory)
    vault.journal("03-20", "- The rent is now $1000.\n")
    [suggestion] = vault.outdated()
    assert "Later:" in vault.run("context").out and "Dora" not in str(suggestion)
    assert "by hand" in "".join(vault.run(f"accept {suggestion['id']}", code=...)[1:]) and memory in vault.read(MEMORY)
    vault.run(f"reject {suggestion['id']}")
    assert "Later:" not in vault.run("context").out


def test_a_status_notes_next_step_outlives_two_newer_ones(vault):
    vault.project()
    vault.write(STATUS, "---\nupdated: 2026-03-01\n---\n[[project-core]]\n\n## Next\n\n- Write the importer\n")
    for day, count in ((10, 0), (11, 0), (12, 1)):
        vault.journal(f"03-{day}", f"- atlas: Next: fix bug {day}\n")
        assert len(ended(vault)) == count


@pytest.mark.parametrize(("day", "count"), [("2025-10-15", 1), ("2025-09-15", 0)])
def test_an_undated_memory_is_taken_to_be_half_a_year_old(vault, day, count):
    vault.memory(RENT)
    vault.write(f"10-journal/{day}.md", "- The rent is now $1000.\n")
    assert len(ended(vault)) == count


def test_a_memory_written_after_a_journal_is_not_ended_by_it(vault):
    vault.journal("03-10", "- The rent is now $1000.\n")
    vault.maintain("2026-03-11")
    vault.memory(RENT)
    vault.maintain("2026-03-20")
    assert ended(vault) == {}


def test_the_change_is_found_among_many_like_lines(vault):
    vault.memory("- The staging database listens on port 5432.\n")
    vault.journal("03-10", "- The staging database is now on port 5544.\n")
    vault.journal("03-20", "".join(f"- Looked at staging database port log {number}.\n" for number in range(8)))
    vault.journal(
        "03-21", "".join(f"- The staging database listens well, port check {number}\n" for number in range(40))
    )
    assert len(ended(vault)) == 1


@pytest.mark.parametrize(("heading", "count"), [("Staging", 1), ("Production", 0)])
def test_a_field_belongs_to_its_heading(vault, heading, count):
    vault.memory("### Staging\n\n- **Port**: 80\n")
    vault.journal("03-20", f"## {heading}\n\n- **Port**: 81\n")
    assert len(ended(vault)) == count


def test_the_cache_follows_a_new_project_and_the_owners_name(vault, monkeypatch):
    monkeypatch.setattr("strata.vault.cache._FINE_TICK_NS", 0)
    monkeypatch.setattr("strata.vault.cache._COARSE_TICK_NS", 0)
    vault.memory(f"{RULE}- The owner drinks black coffee.\n")
    vault.journal("03-25", "## beacon\n\n" + LIFTED + "\n## Morning\n\n- Ilse stopped drinking black coffee.\n")
    assert list(ended(vault)) == ["Never deploy on Fridays."]
    vault.project("beacon")
    assert ended(vault) == {}
    vault.write("strata.yaml", "owner: [Ilse]\n")
    assert list(ended(vault)) == ["The owner drinks black coffee."]


@pytest.mark.parametrize(
    ("heading", "memory", "journal", "count"),
    [
        ("Wiki server", "The port is 80.", "The port is now 81.", 1),
        ("Mail gateway", "The port is 80.", "The port is now 81.", 0),
        ("Wiki", "The port is 80.", "The port is now 81.", 1),
        ("Server room move", "The admin port is 80.", "The admin port is now 81.", 1),
        ("Review", "The wiki admin console port is 80.", "The wiki admin console port is now 81.", 1),
        ("Review", "The wiki admin port is 80.", "The wiki admin port is now 81.", 1),
        ("Mail server", "**Port**: 80", "**Port**: 81", 0),
    ],
)
def test_a_few_words_lean_on_their_heading(vault, heading, memory, journal, count):
    vault.memory(f"### Wiki server\n\n- {memory}\n")
    vault.journal("03-20", f"## {heading}\n\n- {journal}\n")
    assert len(ended(vault)) == count


@pytest.mark.parametrize(("line", "count"), [("The rack admin port is", 0), ("The rack admin console port is", 1)])
def test_it_takes_four_words_to_do_without_most_of_a_heading(vault, line, count):
    vault.memory(f"### Blue wiki server\n\n- {line} 80.\n")
    vault.journal("03-20", f"## Server move\n\n- {line} now 81.\n")
    assert len(ended(vault)) == count


@pytest.mark.parametrize(
    ("first", "second", "are_one"),
    [
        ("Backups run nightly to the cold bucket.", "Backups run nightly.", True),
        ("Backups run nightly to the cold bucket, encrypted, with weekly checks.", "Backups run nightly.", False),
        (
            "Uploads over 25 MB go through the resumable endpoint.",
            "Big uploads from the phone app failed again today in testing: over 25 MB needs the resumable endpoint.",
            True,
        ),
        ("## Staging\n\n- Backups run nightly.", "## Production\n\n- Backups run nightly.", False),
        (
            "## Morning jobs\n\n- Backups run nightly to the cold bucket.",
            "## Storage\n\n- Backups run nightly to the cold bucket.",
            True,
        ),
    ],
)
def test_which_lines_of_two_journals_tell_one_fact(vault, first, second, are_one):
    vault.journal("03-10", f"{first}\n")
    vault.journal("03-20", f"{second}\n")
    [one], [other] = statements_in(vault.snapshot(), ["10-journal/2026-03-10.md", "10-journal/2026-03-20.md"]).values()
    assert tell_one_fact(one, other) == are_one


@pytest.mark.parametrize(("others", "count"), [(11, 1), (12, 0)])
def test_a_memory_is_weighed_against_the_twelve_changes_nearest_to_it(vault, others, count):
    vault.memory("- The studio rent is $900, paid to the agency.\n")
    vault.journal("03-10", "- The studio rent is now $1000.\n")
    nearer = (f"- Dropped plan {number}, on which the agency paid the studio rent.\n" for number in range(others))
    vault.journal("03-20", "".join(nearer))
    assert len(ended(vault)) == count


@pytest.mark.parametrize(("between", "count"), [(1, 0), (2, 1)])
def test_a_bare_undoing_takes_back_the_two_lines_before_it(vault, between, count):
    vault.memory(RENT)
    vault.journal("03-10", "- The rent is now $1000.\n" + "- Nobody liked that.\n" * between + "- So I undid it.\n")
    assert len(ended(vault)) == count


@pytest.mark.parametrize(
    ("heading", "count"),
    [("Open items around the garden", 1), ("Open items that the last tenant once wrote about the garden", 0)],
)
def test_only_a_short_heading_makes_tasks_of_its_lines(vault, heading, count):
    vault.write(MEMORY, f"# Memory\n\n## {heading}\n\n- Paint the shed door\n")
    vault.journal("03-10", "- Painted the shed door.\n")
    assert len(ended(vault)) == count
