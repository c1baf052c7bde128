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
