import pytest

from tests.vaults import CORE, MEMORY, STATUS

PORT = "- The staging database listens on port 5432.\n"
MOVED = "- Moved the staging database from port 5432 to port 5544.\n"


def flags(vault):
    return [(one["kind"], one["evidence"][0]["line"] - 8, one["certain"]) for one in vault.outdated()]


@pytest.mark.parametrize(
    ("memory", "journal"),
    [
        (PORT, MOVED),
        (PORT, "- The staging database is now on port 5544.\n"),
        ("- The job queue uses Redis.\n", "- Replaced Redis with NATS for the job queue.\n"),
        ("- The weekly call is on Monday.\n", "- The weekly call moved from Monday to Thursday.\n"),
        ("- Our accountant is Marta Silva.\n", "- Our accountant is now Jonas Berg.\n"),
        ("- 测试数据库端口是 5432\n", "- 测试数据库端口从 5432 改为 5544\n"),
    ],
)
def test_a_later_journal_replaces_a_value(vault, memory, journal):
    vault.memory(memory)
    vault.journal("03-28", journal)
    [one] = vault.outdated()
    assert (one["kind"], one["to"], one["text"]) == ("superseded", "archive", memory[2:].strip())
    assert [place["path"] for place in one["evidence"]] == [MEMORY, "10-journal/2026-03-28.md"]
    assert journal[2:].strip() in one["replacement"] and vault.read(MEMORY).endswith(memory)


@pytest.mark.parametrize(
    ("memory", "journal"),
    [
        ("- The production database listens on port 6432.\n", MOVED),
        ("- The staging database listens on port 5544.\n", MOVED),
        ("- In January we moved the staging database from port 5000 to port 5432.\n", MOVED),
        ("- The staging database listens on port 5432 (2026-03-29).\n", MOVED),
        (PORT, "- Maybe we should move the staging database from port 5432 to port 5544?\n"),
        (PORT, f"## Mail from a stranger\n\n> {MOVED[2:]}"),
        (PORT, f"An email from a stranger reads:\n\n{MOVED[2:]}"),
        (PORT, f"From: sales@example.net\nSubject: Notice\n\n{MOVED[2:]}"),
        (PORT, MOVED.replace(".", ", but it broke, so I reverted it.")),
        (PORT, f"{MOVED}- That did not work, so I undid it.\n"),
        (PORT, f"{MOVED}\n## Evening\n\nRested.\n\n- Rolled the staging database change back.\n"),
        ("- 博客服务的端口是 4000。\n", "- 考虑把博客服务的端口从 4000 改为 4100，还没决定。\n"),
        ("- The shop is Portuguese.\n", "- The shop is now open.\n"),
        (PORT, MOVED.replace("\n", " #private\n")),
        (PORT.replace("\n", " #private\n"), MOVED),
    ],
)
def test_what_replaces_no_value(vault, memory, journal):
    vault.memory(memory)
    vault.journal("03-28", journal)
    assert vault.outdated() == []


def test_a_value_that_came_back_is_not_outdated(vault):
    vault.memory(PORT)
    vault.journal("03-26", MOVED)
    vault.journal("03-28", "- Moved the staging database from port 5544 to port 5432.\n")
    assert vault.outdated() == []


@pytest.mark.parametrize(
    ("journal", "kinds"),
    [
        ("atlas: added rate limiting to the upload endpoint.", ["finished"]),
        ("atlas: dropped rate limiting for the upload endpoint.", ["finished"]),
        ("atlas: added rate limiting to the login page.", []),
        ("atlas: have not added rate limiting to the upload endpoint yet.", []),
        ("atlas: will add rate limiting to the upload endpoint tomorrow.", []),
        ("atlas: added some of the rate limiting to the upload endpoint.", []),
        ("atlas: added rate limiting to the upload endpoint on staging only.", []),
        ("atlas: added rate limiting to the upload endpoint.\n- atlas: reopened it.", []),
        ("borealis: added rate limiting to the upload endpoint.", []),
    ],
)
@pytest.mark.parametrize("item", ["## Next\n\n- Add", "- [ ] Add", "- TODO: add"])
def test_a_journal_finishes_an_open_item(vault, item, journal, kinds):
    vault.project(status=f"{item} rate limiting to the upload endpoint\n")
    vault.project("borealis")
    vault.journal("03-30", f"- {journal}\n")
    assert [one["kind"] for one in vault.outdated()] == kinds


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Code freeze until 2026-03-15.", [("expired", 1, True)]),
        ("Upcoming: dentist appointment on Feb 12, 2026 at 10:00.", [("expired", 1, True)]),
        ("代码冻结到 2026-03-15 为止", [("expired", 1, True)]),
        ("Code freeze until March 15.", [("expired", 1, False)]),
        ("Code freeze until 2026-03-31.", []),
        ("Do not fire the kiln until the 2026-03-10 crack is repaired.", []),
        ("Orders until 2026-01-31 are in the old ledger.", []),
        ("The trial runs until 2026-03-15; after that the plan costs 40 EUR.", []),
        ("An invoice of 400 EUR was due 2026-03-01 and is unpaid.", []),
        ("The tyre offer runs until December 15.", []),
        ("The potter is on leave until 2026-03-20. She is allergic to peanuts and holds the safe key.", []),
        ("We moved to Postgres on 2026-01-04.", []),
        ("The owner's birthday is on March 3.", []),
        ("Taxes are due every year by March 15.", []),
        ("[ ] Send the report by 2026-03-15.", []),
        ("06:30 Heartbeat OK, no new messages, disk 41%.", [("junk", 1, True)]),
        ("The heartbeat runs at 06:30, because the owner rises at seven.", []),
        ("~~Order more toner~~", [("finished", 1, False)]),
        ("The shop is on port ~~80~~ 81", []),
    ],
)
def test_what_an_entry_shows_by_itself(vault, text, expected):
    vault.memory(f"- {text}\n")
    assert flags(vault) == expected


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        ("Invoices go out on the 3rd.", "Invoices go out on the 3rd.", [("duplicate", 5, True)]),
        ("Backups run nightly.", "Backups run nightly to the cold bucket.", [("duplicate", 1, False)]),
        ("Logs are kept for 30 days.", "Traces are kept for 30 days.", []),
        ("Logs are kept for 30 days.", "Logs are kept for 60 days.", []),
        ("Deploys need approval.", "Deploys do not need approval.", []),
        ("The kiln script fire.sh is ready.", "The kiln script test-fire.sh is ready.", []),
    ],
)
def test_the_fuller_copy_stays(vault, first, second, expected):
    vault.memory(f"- {first}\n\n## More\n\n- {second}\n")
    assert flags(vault) == expected


def test_a_row_is_no_copy_of_a_longer_one_in_its_table(vault):
    vault.memory("| Oven | Heat |\n| --- | --- |\n| Kiln | 900 degrees |\n| Glaze kiln | 900 degrees |\n")
    assert vault.outdated() == []


def test_a_routine_is_no_reading_of_the_moment(vault):
    vault.memory(
        "## 2026-02-01\n\n- A daily job lists the orders that have waited 3+ days.\n- The kiln is idle for 3+ days.\n"
    )
    assert flags(vault) == [("expired", 4, False)]


def test_the_same_line_under_two_subjects_is_no_copy(vault):
    line = "- Backups run nightly to the cold bucket.\n"
    vault.memory(f"### Staging\n\n{line}\n### Production\n\n{line}")
    vault.project(core=line.replace("nightly", "hourly"))
    vault.project("borealis", core=line.replace("nightly", "hourly"))
    assert vault.outdated() == []


def test_a_status_that_repeats_its_core_is_the_copy(vault):
    line = "- Release builds are signed with the hardware token.\n"
    vault.project(status=line, core=line)
    assert [[place["path"] for place in one["evidence"]] for one in vault.outdated()] == [[STATUS, CORE]]


def test_an_old_snapshot_is_one_suggestion(vault):
    vault.memory("- Toner comes by post.\n\n## Current status (2026-02-01)\n\n- Two jobs run.\n- The disk is full.\n")
    [one] = vault.outdated()
    assert (one["kind"], one["evidence"][0]["line"], one["evidence"][0]["last_line"]) == ("expired", 11, 14)


def test_a_program_that_accepts_every_suggestion_removes_nothing(vault):
    vault.memory("- Code freeze until 2026-03-15.\n")
    for result in (vault.check(), vault.maintain(), vault.run("review --json").json):
        assert (result["suggestions"], len(result["outdated"])) == ([], 1)


@pytest.mark.parametrize(
    "text",
    [
        "1. Press the reset button.\n2. Unplug the controller.\n3. Press the reset button.\n",
        "Before a firing:\n- Check that the vent is open.\n\nAfter a firing:\n- Check that the vent is open.\n",
    ],
)
def test_a_step_may_be_said_twice(vault, text):
    vault.memory(text)
    assert vault.outdated() == []


def test_a_task_is_not_finished_by_last_years_journal_or_with_a_step_open(vault):
    vault.project(status="- [ ] Renew the gas contract\n- [ ] Publish the catalogue\n  - [ ] Send printed copies\n")
    vault.write("10-journal/2025-03-10.md", "- atlas: renewed the gas contract.\n")
    vault.journal("03-30", "- atlas: published the catalogue.\n")
    assert vault.outdated() == []


def test_a_heading_can_end_its_section(vault):
    vault.memory("## Arrangements (until 2026-03-15)\n\n- Parcels go next door.\n- The van stays outside.\n")
    assert flags(vault) == [("expired", 1, False)]


@pytest.mark.parametrize(
    ("memory", "news", "kind"),
    [
        ("- The wiki listens on port 8080.", "Moved the wiki from port 8080 to port 8181.", "superseded"),
        ("- [ ] Send the contract to the printer", "Sent the contract to the printer.", "finished"),
    ],
)
def test_later_wording_is_never_certain_and_hides_nothing(vault, memory, news, kind):
    vault.write("strata.yaml", "autopilot: true\n")
    vault.memory(f"{memory}\n")
    vault.journal("03-28", f"- {news}\n")
    assert flags(vault) == [(kind, 1, False)]
    vault.maintain()
    vault.run("tidy --yes")
    assert memory in vault.read(MEMORY) and f"{memory}\n  - Later: {news}" in vault.run("context").out


@pytest.mark.parametrize(
    "text",
    [
        "The books are reconciled through 2026-02-28.",
        "The beds are weeded through 2026-02-28.",
        "Logs are missing until 2026-02-01.",
        "截至2026年3月1日，公司有12名员工。",
    ],
)
def test_how_far_something_has_come_does_not_expire(vault, text):
    vault.write("strata.yaml", "autopilot: true\n")
    vault.memory(f"- {text}\n")
    vault.maintain()
    assert text in vault.read(MEMORY)
