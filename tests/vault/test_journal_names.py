import json
from datetime import date

import pytest

DAY = date(2026, 3, 30)


def days(vault):
    return {path: day for day, paths in vault.snapshot().journals.items() for path in paths}


@pytest.mark.parametrize(
    "name",
    [
        "30.03.2026",
        "30-3-2026",
        "03-30-2026",
        "2026.3.30",
        "2026年3月30日",
        "30 Mar 2026",
        "30th of March 2026",
        "March 30, 2026",
        "Monday, March 30th, 2026",
        "30. März 2026",
        "30 de marzo de 2026",
        "2026/March/30",
        "2026/03-March/30 Monday",
        "2026/03/30",
        "2026-03/30",
        "2026/Mar 30",
        "2026/30-03",
    ],
)
def test_a_name_in_an_everyday_form_gives_the_day(empty, name):
    empty.memory("")
    empty.write(f"10-journal/{name}.md", "- Wrote.\n")
    assert days(empty) == {f"10-journal/{name}.md": DAY} and empty.codes() == []


def test_such_a_journal_is_summarised(empty):
    empty.memory("")
    empty.write("10-journal/30.03.2026.md", "- Decided to move billing to postgres.\n")
    empty.maintain()
    assert "billing to postgres" in empty.read("10-journal/summary/2026-03-30.md")


@pytest.mark.parametrize(
    ("others", "day"),
    [(["30.03.2026"], date(2026, 3, 2)), (["03.30.2026"], date(2026, 2, 3)), (["30.03.2026", "03.29.2026"], None)],
)
def test_the_other_names_settle_which_number_is_the_day(vault, others, day):
    for name in ("02.03.2026", *others):
        vault.write(f"10-journal/{name}.md", "- Wrote.\n")
    assert days(vault).get("10-journal/02.03.2026.md") == day


@pytest.mark.parametrize(
    ("name", "why"),
    [
        ("02.03.2026", "could be day first or month first"),
        ("26-03-30", "does not say which number is the year"),
        ("30 February 2026", "is not in the calendar"),
        ("2026-02-30", "is not in the calendar"),
    ],
)
def test_a_journal_of_no_day_is_pointed_out(vault, name, why):
    vault.write(f"10-journal/{name}.md", "- Wrote.\n")
    [finding] = vault.findings()
    assert (finding["code"], finding["path"]) == ("date-invalid", f"10-journal/{name}.md") and why in finding["message"]


@pytest.mark.parametrize(
    "path", ["10-journal/Ideas", "10-journal/March 2026", "10-journal/2026-W13", "10-journal/2026/Goals", "30.03.2026"]
)
def test_other_notes_are_no_journals_and_raise_no_alarm(vault, path):
    vault.write(f"{path}.md", "- Wrote.\n")
    assert f"{path}.md" not in days(vault) and vault.codes() == []


PERIOD = {"enabled": True, "folder": "Days", "format": "DD-MMM-YYYY"}


@pytest.mark.parametrize(
    ("plugins", "settings", "day"),
    [
        (["periodic-notes"], {"daily": PERIOD}, DAY),
        (["periodic-notes"], {"calendarSets": [{"id": "Default", "day": PERIOD}]}, DAY),
        (["periodic-notes"], {"daily": PERIOD | {"enabled": False}}, None),
        (["periodic-notes"], {"daily": 7}, None),
        ([], {"daily": PERIOD}, None),
    ],
)
def test_periodic_notes_names_journals_while_it_is_in_use(vault, plugins, settings, day):
    vault.write(".obsidian/community-plugins.json", json.dumps(plugins))
    vault.write(".obsidian/plugins/periodic-notes/data.json", json.dumps(settings))
    vault.write("Days/30-Mar-2026.md", "- Shipped.\n")
    (vault.root / "10-journal/2026-03-30.md").unlink()
    assert days(vault).get("Days/30-Mar-2026.md") == day and vault.codes() == ([] if day else ["journal-missing"])


@pytest.mark.parametrize("name", ["2026/1-1 with sales", "2026/03/1on1", "2026/03/5 whys"])
def test_a_name_that_counts_something_gives_no_day(empty, name):
    empty.memory("")
    empty.write(f"10-journal/{name}.md", "- Wrote.\n")
    assert days(empty) == {}


@pytest.mark.parametrize(
    ("moment_format", "name"),
    [
        ("DD-MM-YY", "31-03-26"),
        ("YYYY/MMMM/D [is] dddd", "2026/March/31 is Tuesday"),
        ("YYYY-[W]ww-MM-DD", "2026-03-31"),
    ],
)
def test_a_new_journal_is_named_as_the_plugin_would(vault, moment_format, name):
    vault.write(".obsidian/daily-notes.json", json.dumps({"folder": "10-journal", "format": moment_format}))
    assert vault.snapshot().layout.journal_for(date(2026, 3, 31)) == f"10-journal/{name}.md"
