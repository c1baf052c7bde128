import pytest

NOTE = "30-knowledge/office.md"
NOW = "- The gateway is alpha [subject:: gateway] [valid_from:: 2026-03-01] [recorded:: 2026-03-01]\n"
JUNE = "- The gateway is bravo [subject:: gateway] [valid_from:: 2026-06-01] [recorded:: 2026-03-30]\n"


@pytest.fixture(autouse=True)
def planned(vault):
    vault.write(NOTE, NOW + JUNE)


@pytest.mark.parametrize(
    ("today", "holds", "other", "statuses"),
    [
        ("2026-05-31", "alpha", "bravo", ["active", "upcoming"]),
        ("2026-06-01", "bravo", "alpha", ["superseded", "active"]),
    ],
)
def test_a_value_holds_from_its_day_and_not_before(vault, today, holds, other, statuses):
    shown = vault.run("context", today=today).out
    assert holds in shown and other not in shown
    first, second = vault.run("search gateway --json", today=today).json
    assert first["text"] == f"The gateway is {holds}" and {first["status"], second["status"]} == set(statuses)
    assert [version["status"] for version in vault.run("history gateway --json", today=today).json] == statuses


def test_the_present_value_is_marked_only_once_the_next_holds(vault):
    assert vault.maintain()["findings"] == [] and vault.read(NOTE) == NOW + JUNE
    assert "already" in vault.run("remember 'The gateway is alpha' --subject gateway").out
    vault.maintain("2026-06-01")
    assert "[status:: superseded]" in vault.read(NOTE).splitlines()[0]


def test_a_mark_is_taken_off_when_the_next_value_is_put_off(vault):
    vault.maintain("2026-06-01")
    vault.replace(NOTE, "[valid_from:: 2026-06-01]", "[valid_from:: 2026-07-01]")
    vault.maintain("2026-06-02")
    assert vault.read(NOTE) == NOW + JUNE.replace("06-01", "07-01")
