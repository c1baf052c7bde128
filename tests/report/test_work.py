"""The report is about the owner's work, and warns only of what is new."""

import re

import pytest

from tests.vaults import EXPIRED, INDEX, REPORT


def report(vault, day):
    vault.maintain(f"2026-{day}")
    return vault.read(f"10-journal/maintenance/2026-{day}.md")


def opening(text):
    return re.search(r"(?m)^> \[!(.*)", text)[1]


@pytest.fixture
def alone(vault):
    vault.write("strata.yaml", "autopilot: true\n")
    vault.project()
    return vault


def test_it_opens_with_what_moved_and_then_with_what_the_memory_made_of_it(alone):
    alone.memory(EXPIRED)
    alone.run("remember 'Invoices go out on the 3rd' --subject invoices", today="2026-03-29")
    alone.maintain("2026-03-30")
    alone.memory(EXPIRED.replace("kafka", "pulsar"))
    alone.run("remember 'Invoices go out on the 5th' --subject invoices")
    alone.run("remember 'The van is parked in bay 14'")
    alone.journal("03-30", "- atlas: Finished the importer.\n- atlas: Blocked: no key from the vendor\n")
    text = report(alone, "03-31")
    assert opening(text) == "note] The memory learned 1 thing, corrected 1, let go 1"
    assert re.findall(r"(?m)^## (.*)", text) == ["What moved", "The memory", "Upkeep"]
    assert "**Finished:** Finished the importer." in text and "**Blocked:** no key from the vendor" in text
    assert "| Invoices go out on the 3rd | Invoices go out on the 5th |" in text
    assert "- Old broker: runs on pulsar (unused)" in text and "- The van is parked in bay 14" in text
    assert "**Blocked:** no key from the vendor" in alone.read(INDEX)


def test_a_line_is_told_once_though_its_day_is_read_twice(alone):
    alone.journal("03-31", "- atlas: Finished the importer.\n")
    assert "**Finished:** Finished the importer" in report(alone, "03-31")
    alone.append("10-journal/2026-03-31.md", "- atlas: Finished the exporter.\n")
    text = report(alone, "04-01")
    assert "**Finished:** Finished the exporter" in text and "**Finished:** Finished the importer" not in text


def test_a_fault_warns_on_its_first_day_only(vault):
    vault.maintain()
    vault.write("a.md", "[[Gone]]")
    assert opening(report(vault, "04-01")) == "warning] 1 new thing to look at"
    text = report(vault, "04-02")
    assert opening(text) == "note] Nothing new needs you" and "There is no “Gone”" in text


def test_days_off_and_a_break_are_no_warning_and_the_findings_keep_their_meaning(vault):
    vault.project()
    vault.journal("03-30", "- atlas: Next: write the guide\n")
    for day in ("03-31", "04-02", "04-06", "04-12", "04-21"):
        text = report(vault, day)
        assert not opening(text).startswith("warning") and "⚠" not in text + vault.read(INDEX), day
    assert {"journal-missing", "status-stale"} <= set(vault.codes("2026-04-21"))


def test_the_first_report_after_a_break_says_where_each_project_was_left(alone):
    alone.journal("03-30", "- atlas: Blocked: no key from the vendor\n  Next: write the guide\n")
    assert "was left" not in report(alone, "03-31")
    alone.journal("04-20", "- Back again.\n")
    left = report(alone, "04-21").partition("## Where each project was left")[2]
    assert "**Next:** write the guide" in left and "**Blocked:** no key from the vendor" in left
    alone.journal("04-21", "- Swept.\n")
    assert "was left" not in report(alone, "04-22")


def test_the_week_is_given_once_by_project(alone):
    alone.journal("03-31", "- atlas: Finished the importer.\n")
    alone.journal("04-03", "- atlas: Decided to ship on Mondays, because Fridays are short.\n")
    assert "The week" not in report(alone, "04-04")
    week = report(alone, "04-07").partition("## The week of 2026-03-30")[2]
    assert "Finished the importer" in week and "**Decided:** Decided to ship on Mondays" in week
    assert "The week" not in report(alone, "04-08")


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        (["a.md"], "No memory was found"),
        (["MEMORY.md"], "No journal was found: no note in memory has a date"),
        (["MEMORY.md", "diary/2026-03-29.md", "diary/2026-03-30.md"], "There are such notes in diary"),
    ],
)
def test_a_folder_with_no_memory_or_no_journal_says_why(empty, files, cause):
    for path in files:
        empty.write(path, "# Anchors\n\n- Text. #pinned\n")
    printed = empty.run("check", code=None).out
    empty.maintain()
    for text in (printed, empty.read("strata/maintenance/*.md"), empty.read("strata/index.md")):
        assert cause in text and "All is well" not in text


@pytest.mark.parametrize("time", ["09:15 PT:", "9:15 am CEST -", "09:15 (UTC+8)"])
def test_a_time_takes_its_zone_with_it(vault, time):
    vault.journal("03-30", f"- {time} Decided to bind the register in blue cloth.\n")
    assert "**Decided:** Decided to bind" in report(vault, "03-31") and vault.read(REPORT)


def test_a_later_private_mark_clears_a_short_line_that_was_quoted_without_its_label(alone):
    alone.journal("03-30", "- 10:15 atlas: Finished the nursery shelf.\n  Next: call the midwife\n")
    alone.maintain()
    alone.replace("10-journal/2026-03-30.md", "shelf.", "shelf. #private")
    alone.maintain("2026-04-01")
    assert "nursery" not in alone.read(REPORT) and "midwife" not in alone.read(REPORT)
