"""A week or more with no journal and no use ages nothing."""

import pytest

from tests.vaults import MEMORY

TAGGED = "- **Build command**: make fast [last_used: 2026-03-05]\n"


def is_archived(vault, today):
    return bool(vault.maintain(today)["archived_count"])


@pytest.mark.parametrize(("back", "goes"), [("04-06", True), ("04-07", False), ("09-01", False)])
def test_seven_days_off_are_a_break_and_six_are_not(vault, back, goes):
    vault.memory(TAGGED)
    vault.journal(back, "- Back at the desk.\n")
    assert is_archived(vault, f"2026-{back}") == goes


def test_the_days_around_a_break_add_up(vault):
    vault.memory(TAGGED)
    assert not is_archived(vault, "2026-08-01") and "Expiring" not in vault.run("report").out
    vault.journal("08-02", "- Back at the desk.\n")
    assert not is_archived(vault, "2026-08-06") and is_archived(vault, "2026-08-07")


def test_an_empty_journal_ends_no_break(vault):
    vault.memory(TAGGED)
    for day in ("04-04", "04-09", "04-14"):
        vault.journal(day, "# Today\n\n## Notes\n\n- \n")
    assert not is_archived(vault, "2026-04-15")


def test_an_agent_that_only_recalls_is_not_on_a_break(vault):
    vault.memory(TAGGED.replace("03-05", "03-30"))
    for day in ("04-05", "04-11", "04-17", "04-23", "04-29"):
        vault.run("touch Landscape", today=f"2026-{day}")
        assert not is_archived(vault, f"2026-{day}")
    assert is_archived(vault, "2026-04-30")


def test_a_use_from_before_a_break_still_renews(vault):
    vault.memory(TAGGED)
    vault.journal("03-30", "- Ran the build command.\n")
    vault.maintain("2026-07-01")
    assert "[last_used: 2026-03-30]" in vault.read(MEMORY)


def test_with_no_journal_the_calendar_counts(empty):
    empty.memory(TAGGED)
    assert is_archived(empty, "2026-04-20")
