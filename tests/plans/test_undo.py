import re

import pytest

from tests.vaults import ARCHIVE, EXPIRED, FRESH, HEAD, MEMORY

RARE = "- **Slow**: x [last_used: 2026-03-10]\n"


def test_edits_before_and_after_the_place_are_kept(vault):
    vault.memory(FRESH + EXPIRED + RARE)
    vault.maintain()
    vault.replace(MEMORY, "# Memory\n", "# Memory\n\nA new line.\n")
    vault.replace(MEMORY, "uses redis", "uses valkey")
    vault.append(MEMORY, "- later\n")
    vault.run("undo")
    assert vault.read(MEMORY).endswith(FRESH.replace("redis", "valkey") + EXPIRED + RARE + "- later\n")
    assert "A new line." in vault.read(MEMORY)


def test_a_changed_place_is_refused_with_the_saved_text(vault):
    vault.memory(EXPIRED + FRESH)
    vault.maintain()
    vault.write(MEMORY, "All new.\n")
    before = vault.tree()
    assert EXPIRED in vault.run("undo", code=2).err
    assert vault.tree() == before


def test_what_came_back_is_held_for_thirty_days_as_it_was(vault):
    vault.memory(EXPIRED)
    vault.maintain()
    vault.run("undo")
    assert vault.maintain("2026-04-30")["archived_count"] == 0
    assert vault.read(MEMORY) == HEAD + EXPIRED
    assert vault.maintain("2026-05-01")["archived_count"] == 1


def test_undo_walks_back_and_an_undo_can_be_undone(vault):
    vault.memory(EXPIRED)
    vault.maintain()
    vault.append(MEMORY, RARE)
    vault.maintain()
    vault.maintain()
    vault.run("undo")
    last = vault.run("undo --json").json["run"]
    assert vault.read(MEMORY) == HEAD + EXPIRED + RARE
    assert "nothing to undo" in vault.run("undo", code=2).err
    vault.run(f"undo {last}")
    assert (vault.read(MEMORY), vault.read(ARCHIVE).count("kafka")) == (HEAD + RARE, 1)
    assert [run["undone"] for run in vault.run("log --json").json] == [False, True, False, False, True, False]


def test_an_earlier_run_leaves_a_later_ones_entries_in_the_archive(vault):
    vault.memory(EXPIRED + FRESH)
    first = vault.maintain()["run"]
    vault.append(MEMORY, "- memcached [last_used: 2026-01-10]\n")
    vault.maintain()
    vault.run(f"undo {first}")
    assert "kafka" not in vault.read(ARCHIVE)
    vault.run("restore memcached")
    assert vault.read(MEMORY) == HEAD + EXPIRED + FRESH + "- memcached [last_used: 2026-03-31]\n"


def test_a_last_line_without_an_end_is_not_glued_to_a_later_one(vault):
    vault.memory(EXPIRED.rstrip())
    vault.maintain()
    vault.append(MEMORY, "- later\n")
    vault.run("undo")
    assert vault.read(MEMORY) == HEAD + EXPIRED + "- later\n"


@pytest.mark.parametrize("command", ["undo", "undo 7", "restore kafka", "touch kafka"])
def test_a_refused_command_leaves_no_trace(vault, command):
    before = vault.tree()
    assert vault.run(command, code=2).err.startswith("strata: ")
    assert vault.tree() == before


def after_two_runs(vault, first, second):
    vault.write("strata.yaml", "autopilot: true\n")
    vault.journal("03-30", first)
    run = vault.maintain()["run"]
    vault.journal("03-31", second)
    vault.maintain("2026-04-01")
    vault.run(f"undo {run}", today="2026-04-01")


@pytest.mark.parametrize("headings", ["", "## Preferences\n\n## Other\n"])
def test_the_next_runs_line_and_its_heading_stay(vault, headings):
    vault.memory(headings)
    after_two_runs(vault, "- The user prefers tabs, always.\n", "- The user prefers short answers, always.\n")
    assert re.search(r"## Preferences\n+- The user prefers short answers", vault.read(MEMORY))
    assert "tabs" not in vault.read(MEMORY) + vault.read("00-brain/verdicts.md")


def test_a_tag_that_the_next_run_renewed_again_stays(vault):
    vault.memory(EXPIRED + "- **Queue**: uses redis [last_used: 2026-03-10]\n")
    after_two_runs(vault, "- Drained the queue.\n", "- Drained the queue again.\n")
    assert vault.read(MEMORY) == HEAD + EXPIRED + "- **Queue**: uses redis [last_used: 2026-03-31]\n"


def test_an_entry_returns_though_the_next_run_archived_all_its_neighbours(vault):
    others = [f"- Scratch {word} [last_used: 2026-03-01]\n" for word in "abcdefghij"]
    vault.memory("".join([*others[:5], EXPIRED, *others[5:]]))
    after_two_runs(vault, "- Swept.\n", "- Swept.\n")
    assert vault.read(MEMORY) == HEAD + EXPIRED


def test_a_capture_is_taken_back_from_where_the_next_run_filed_it(vault):
    run = vault.run("remember 'The kettle is broken' --json").json["run"]
    vault.run("remember 'The plotter takes rolls'")
    vault.maintain()
    vault.run(f"undo {run}")
    assert "kettle" not in vault.read("30-knowledge/*.md") and "plotter" in vault.read("30-knowledge/*.md")


def test_a_line_that_the_owner_reworded_still_stops_it(vault):
    vault.write("strata.yaml", "autopilot: true\n")
    vault.journal("03-30", "- The user prefers tabs, always.\n")
    run = vault.maintain()["run"]
    vault.replace(MEMORY, "tabs", "wide tabs")
    vault.journal("03-31", "- The user prefers short answers, always.\n")
    vault.maintain("2026-04-01")
    assert "cannot be undone" in vault.run(f"undo {run}", code=2).err
