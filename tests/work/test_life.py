"""A project begins, is renamed or moved, and ends."""

import shutil

import pytest

from tests.vaults import CORE, EXPIRED, MEMORY, REPORT, REVIEW, STATUS

DEEDS = [
    "drew the route",
    "asked for a permit",
    "priced the lights",
    "found 4 marshals",
    "printed a poster",
    "set a day",
]


def offered(vault, today=None):
    return [offer["text"] for offer in vault.run("review --json", today=today).json["offers"]]


def write_days(vault, form):
    for day, deed in zip(range(14, 31, 3), DEEDS, strict=True):
        vault.journal(f"03-{day}", form.format(deed=deed, day=day))


def rename(vault, old, new):
    (vault.root / "20-projects" / new).parent.mkdir(exist_ok=True)
    shutil.move(vault.root / "20-projects" / old, vault.root / "20-projects" / new)


@pytest.mark.parametrize(
    ("form", "name"),
    [
        ("- Lantern Walk: {deed}.\n", "Lantern Walk"),
        ("- 09:10 ferry: {deed}.\n", "ferry"),
        ("## Ferry\n\n- We {deed}.\n", "Ferry"),
        ("- Worked on Ferry, and {deed}.\n", "Ferry"),
        ("- We {deed}, and told Marta on Telegram.\n", None),
        ("## Visit\n\n- URL: {deed}.\n- The visit was short on day {day}.\n", None),
        ("- Marta: {deed}. Marta said so.\n", None),
        ("- Note: {deed}.\n", None),
        ("## Morning\n\n- We {deed}.\n", None),
        ("- Backup: took {day} s.\n", None),
        ("- Ferry: {deed}. #private\n", None),
    ],
)
def test_a_name_that_the_journals_keep_returning_to_is_offered(vault, form, name):
    write_days(vault, form)
    assert offered(vault) == ([f"Make {name} a project"] if name else [])


def test_a_tick_makes_the_project_and_its_status_follows_from_the_start(alone):
    write_days(alone, "- Ferry: {deed}.\n")
    alone.append("10-journal/2026-03-29.md", "- Ferry: Next: book the band\n")
    alone.maintain()
    assert "Make Ferry a project?" in alone.read(REPORT)
    alone.replace(REVIEW, "- [ ] Make Ferry", "- [x] Make Ferry")
    for day in ("2026-04-01", "2026-04-02"):
        alone.maintain(day)
    assert "book the band" in alone.read("20-projects/Ferry/dev-status.md") and offered(alone, "2026-04-01") == []


def test_a_rejected_name_is_not_offered_again(vault):
    write_days(vault, "- Ferry: {deed}.\n")
    vault.maintain()
    vault.replace(REVIEW, "- [ ] Make Ferry", "- [-] Make Ferry")
    vault.maintain()
    assert offered(vault, "2026-04-02") == []


@pytest.mark.parametrize(
    ("line", "is_the_end"),
    [
        ("atlas is finished.", True),
        ("atlas: the project is done, and paid for.", True),
        ("Wrapped up atlas.", True),
        ("atlas: the importer is finished.", False),
        ("atlas: done.", False),
        ("atlas is not finished.", False),
        ("When atlas is done, we rest.", False),
        ("atlas is finished.\n- atlas: Next: write the guide", False),
    ],
)
def test_a_journal_can_say_that_a_project_is_done(alone, line, is_the_end):
    alone.journal("03-30", f"- {line}\n")
    assert offered(alone) == ["Mark the project atlas as done"] * is_the_end


def test_a_finished_project_is_closed_once_it_stays_quiet_and_its_lessons_are_offered(alone):
    alone.append(CORE, "## Lessons\n\n- The printer needs its files ten days ahead\n")
    alone.journal("03-29", "- atlas: Next: collect the books\n")
    alone.maintain("2026-03-30")
    alone.journal("03-30", "- atlas is finished.\n")
    alone.maintain()
    assert "collect the books" not in alone.read(STATUS) and "status: done" not in alone.read(STATUS)
    alone.work_until("2026-04-25")
    result = alone.maintain("2026-04-25")
    assert "status: done" in alone.read(STATUS) and "atlas" not in alone.run("context", today="2026-04-25").out
    assert [(one["to"], one["text"][:11]) for one in result["suggestions"]] == [("L1", "The printer")]
    alone.journal("04-26", "- atlas: Next: order a reprint\n")
    assert offered(alone, "2026-04-27") == ["Take the project atlas up again"]


@pytest.mark.parametrize("new", ["harbour", "_done/atlas", "2026/harbour"])
def test_a_renamed_or_moved_project_keeps_its_history_archive_and_search(alone, new):
    alone.project(status=EXPIRED + "- The domain renews every November\n")
    alone.append(MEMORY, "- [[20-projects/atlas/project-core]]\n")
    alone.journal("03-30", "- atlas: Bought a blue kettle.\n- atlas: Next: write the guide\n")
    alone.maintain()
    rename(alone, "atlas", new)
    name, status = new.rpartition("/")[2], f"20-projects/{new}/dev-status.md"
    alone.journal("03-31", f"- {name}: Next: order toner\n")
    assert alone.maintain("2026-04-01")["ok"]
    assert "write the guide" not in alone.read(status) and "order toner" in alone.read(status)
    for words in ("kettle", "kafka"):
        assert alone.run(f"search {words} --project {name} --json", today="2026-04-01").json
    alone.run("restore kafka", today="2026-04-01")
    assert "kafka" in alone.read(status) and not (alone.root / STATUS).exists()


def test_a_renamed_project_gets_its_new_name_where_the_template_had_the_old(vault):
    vault.run("init-project ferry")
    vault.run("remember 'The ferry is blue' --project ferry")
    vault.maintain()
    rename(vault, "ferry", "barge")
    vault.maintain("2026-04-01")
    core, status = (vault.read(f"20-projects/barge/{name}.md") for name in ("project-core", "dev-status"))
    assert "# barge: core" in core and "# barge: status" in status and 'project: "barge"' in status
    assert "The ferry is blue" in core + status


def test_what_was_forgotten_stays_so_after_a_rename(vault):
    vault.run("init-project ferry")
    vault.run("remember 'The harbour code is green heron' --project ferry")
    vault.maintain()
    vault.run("forget heron")
    rename(vault, "ferry", "barge")
    assert "withdrawn" in vault.run("remember 'The harbour code is green heron' --project barge", code=2).err


def test_a_deleted_project_is_not_taken_for_a_new_one(alone):
    alone.project(status="- The domain renews every November\n")
    alone.maintain()
    shutil.rmtree(alone.root / "20-projects/atlas")
    alone.project("ferry", status="- The boat is blue\n")
    alone.maintain("2026-04-01")
    assert "atlas" not in alone.read("20-projects/ferry/*.md")


@pytest.mark.parametrize("link", ["{home}/code/atlas/.git/worktrees/fix", "../../code/atlas/.git/worktrees/fix"])
def test_a_worktree_belongs_to_its_checkouts_project(alone, home, monkeypatch, link):
    (home / "trees/fix/src").mkdir(parents=True)
    (home / "trees/fix/.git").write_text(f"gitdir: {link.format(home=home)}\n")
    monkeypatch.chdir(home / "trees/fix/src")
    assert "for the project atlas" in alone.run("hook").out
