"""A status note follows the journals, and an agent can set it."""

import shutil

import pytest

from strata.model.errors import StrataError
from strata.work.status import Stage
from tests.curation.rounds import answer, retire
from tests.vaults import ARCHIVE, CORE, INDEX, MEMORY, REVIEW, STATUS
from tests.writer.crashes import killed_at

BANK = "- atlas: Applied for live payments.\n  Blocked: the bank is reviewing the account\n  Next: turn on live mode\n"


def section(vault, name, path=STATUS):
    text = vault.read(path).replace("\r\n", "\n").partition(f"## {name}\n")[2].partition("\n## ")[0]
    return [line[2:].split(" (source:")[0].split(" [last_used")[0] for line in text.splitlines() if line]


def test_each_section_gets_its_lines_and_loses_them_when_they_are_over(alone):
    alone.journal("03-30", BANK + "- atlas: Started on the tax export.\n- atlas: Tidied the folder.\n")
    alone.maintain()
    assert [section(alone, name) for name in ("Now", "Next", "Blockers", "Milestones")] == [
        ["Started on the tax export."],
        ["turn on live mode"],
        ["the bank is reviewing the account"],
        [],
    ]
    alone.journal("03-31", "- atlas: Unblocked: the bank approved the account.\n  Next: send the first invoice\n")
    alone.append("10-journal/2026-03-31.md", "- atlas: Finished the tax export.\n")
    alone.maintain("2026-04-01")
    assert [section(alone, name) for name in ("Now", "Next", "Blockers")] == [[], ["send the first invoice"], []]
    assert section(alone, "Milestones") == ["Finished the tax export."] and "updated: 2026-04-01" in alone.read(STATUS)
    assert not alone.read(ARCHIVE) and alone.codes("2026-04-01") == []


def test_a_second_run_changes_nothing_and_an_undo_is_for_good(alone):
    alone.journal("03-30", BANK)
    before = alone.read(STATUS)
    alone.maintain()
    assert alone.maintain()["changes"] == []
    alone.run("undo")
    assert alone.read(STATUS) == before
    alone.maintain("2026-04-01")
    assert "bank" not in alone.read(STATUS)


def test_an_old_run_can_be_undone_after_the_status_has_moved_on(alone):
    alone.memory("- **Old broker**: runs on kafka [last_used: 2026-01-10]\n")
    alone.journal("03-30", BANK)
    first = alone.maintain()["run"]
    for day, step in (("03-31", "send the first invoice"), ("04-01", "write the guide"), ("04-02", "order toner")):
        alone.journal(day, f"- atlas: Next: {step}\n")
        alone.maintain(f"2026-{day}")
    alone.run(f"undo {first}", today="2026-04-02")
    assert "kafka" in alone.read(MEMORY) and section(alone, "Next") == ["order toner"]
    assert alone.read(STATUS).startswith("---\nupdated: 2026-04-02\n---\n")


@pytest.mark.parametrize(
    "touched", ["- turn on live mode, but ask first", "- [ ] turn on live mode", "- turn on live mode #pinned"]
)
def test_a_line_that_the_owner_has_touched_is_theirs(alone, touched):
    alone.journal("03-30", BANK)
    alone.maintain()
    alone.replace(STATUS, "- turn on live mode", touched)
    alone.journal("03-31", "- atlas: Next: send the first invoice\n")
    alone.maintain("2026-04-01")
    assert section(alone, "Next") == [touched[2:], "send the first invoice"]


def test_a_line_that_the_owner_deleted_stays_away(alone):
    alone.journal("03-31", BANK)
    alone.maintain()
    alone.write(STATUS, "".join(line for line in alone.read(STATUS).splitlines(True) if "the bank" not in line))
    alone.maintain("2026-04-01")
    assert "bank" not in alone.read(STATUS) and "bank" not in alone.run("context --project atlas").out


def test_what_the_owner_updated_past_does_not_arrive_later(alone):
    alone.journal("03-27", "- atlas: Blocked: the vendor has not sent the key\n")
    alone.journal("03-30", "- atlas: Next: write the guide\n")
    for day in ("2026-03-31", "2026-04-01"):
        alone.maintain(day)
    assert "vendor" not in alone.read(STATUS) and section(alone, "Next") == ["write the guide"]


def test_the_context_is_current_without_the_autopilot_and_gives_each_line_once(vault):
    vault.project()
    vault.journal("03-30", BANK)
    before = vault.read(STATUS)
    vault.maintain()
    assert vault.read(STATUS) == before and vault.run("context --project atlas").out.count("turn on live mode") == 1
    vault.write("strata.yaml", "autopilot: true\n")
    vault.maintain()
    assert vault.run("context --project atlas").out.count("turn on live mode") == 1
    vault.journal("03-31", "- atlas: Next: send the first invoice\n")
    context = vault.run("context --project atlas").out
    assert "turn on live mode" not in context and "send the first invoice" in context


def test_finished_work_says_what_it_was_and_what_came_of_it(alone, agent):
    agent.journal("Moved the export to batches", "500 rows at a time", "Half the memory", "atlas")
    alone.maintain()
    assert section(alone, "Milestones") == ["Moved the export to batches — Half the memory"]


def test_a_blocker_ends_with_its_work_and_not_with_other_work(alone):
    alone.journal("03-29", "- atlas: Started the tax export.\n  Blocked: the build image has no Java\n")
    alone.journal("03-30", "- atlas: Finished the login page.\n")
    alone.maintain()
    assert section(alone, "Blockers") == ["the build image has no Java"]
    alone.journal("03-31", "- atlas: Finished the tax export.\n")
    alone.maintain("2026-04-01")
    assert section(alone, "Blockers") == []


@pytest.mark.parametrize(
    "line",
    [
        "- atlas: Next: call the notary #private",
        "- atlas: the newsletter says:\n  > Next: call the notary",
        "- atlas: Next: call the notary with password: Vq8madeUpPass1",
    ],
)
def test_what_is_private_quoted_or_secret_does_not_arrive(alone, line):
    alone.journal("03-30", f"{line}\n")
    alone.maintain()
    assert "notary" not in alone.read(STATUS)


def test_a_later_private_mark_reaches_the_copies(alone):
    alone.journal("03-30", BANK)
    alone.maintain()
    alone.replace("10-journal/2026-03-30.md", "payments.", "payments. #private")
    assert "live mode" not in alone.run("context --project atlas").out
    alone.maintain("2026-04-01")
    assert all("#private" in line for line in alone.read(STATUS).splitlines() if "live mode" in line)
    assert "reviewing the account" not in alone.read("10-journal/maintenance/*.md") + alone.read(INDEX)


def test_an_erased_line_leaves_no_copy_even_of_one_that_had_left_the_note(alone):
    alone.journal("03-30", BANK)
    alone.maintain()
    alone.journal("03-31", "- atlas: Next: send the first invoice\n")
    alone.maintain("2026-04-01")
    alone.run("erase 'Applied for live payments' --yes", today="2026-04-01")
    assert [path for path, data in alone.tree().items() if b"live mode" in data or b"is reviewing" in data] == []


def test_the_note_keeps_its_line_ends_headings_and_date_line(alone):
    alone.write(STATUS, "# Atlas\r\n\r\nLast updated: 2026-03-20\r\n\r\n[[project-core]]\r\n\r\n## 🚧 Next steps\r\n")
    alone.journal("03-30", "- atlas: Next: write the guide\n")
    alone.maintain()
    text = alone.read(STATUS)
    assert text.startswith("# Atlas\r\n\r\nLast updated: 2026-03-31\r\n") and text.count("\n") == text.count("\r\n")
    assert section(alone, "🚧 Next steps") == ["write the guide"]


def test_milestones_do_not_pile_up(alone):
    things = [
        "importer",
        "exporter",
        "login",
        "search",
        "billing",
        "backup",
        "mailer",
        "queue",
        "docs",
        "theme",
        "cache",
        "index",
        "chart",
        "feed",
    ]
    for day, some in (("03-30", things[:9]), ("03-31", things[9:])):
        alone.journal(day, "".join(f"- atlas: Finished the {thing}.\n" for thing in some))
        alone.maintain(f"2026-{day}")
    assert section(alone, "Milestones") == [f"Finished the {thing}." for thing in things[4:]]


def test_an_agents_list_replaces_all_but_the_owners_lines(alone, agent):
    alone.append(STATUS, "## Next\n\n- ask the accountant\n")
    alone.journal("03-30", BANK)
    alone.maintain()
    agent.progress("atlas", {Stage.NEXT: ["write the guide", "ask the accountant"], Stage.NOW: None})
    agent.progress("atlas", {Stage.NEXT: ["order toner"]})
    alone.maintain("2026-04-01")
    assert section(alone, "Next") == ["ask the accountant", "order toner"]
    assert section(alone, "Blockers") == ["the bank is reviewing the account"]
    assert "write the guide" in alone.read(ARCHIVE) and "Let go" not in alone.read(REVIEW)


def test_an_empty_list_clears_what_has_not_arrived_yet_and_later_lines_still_come(vault, agent):
    vault.project()
    vault.journal("03-31", BANK)
    agent.progress("atlas", {Stage.BLOCKERS: []})
    vault.append("10-journal/2026-03-31.md", "- atlas: Blocked: the printer is out of toner\n")
    context = vault.run("context --project atlas").out
    assert "reviewing" not in context and "out of toner" in context and "turn on live mode" in context


def test_an_agents_line_ends_when_a_journal_finishes_it(alone, agent):
    agent.progress("atlas", {Stage.NOW: ["Rewrite the tax export", "Draw the logo"]})
    alone.journal("04-01", "- atlas: Finished the tax export rewrite.\n")
    alone.maintain("2026-04-02")
    assert section(alone, "Now") == ["Draw the logo"]


@pytest.mark.parametrize(
    ("project", "lists", "cause"),
    [
        ("atlas", {}, "at least one"),
        ("", {Stage.NOW: ["x"]}, "Name the project"),
        ("atlas", {Stage.NOW: ["Log in with password: Vq8madeUpPass1"]}, "credential"),
        ("atlas", {Stage.NOW: [f"step {number}" for number in range(31)]}, "up to 30"),
    ],
)
def test_a_bad_list_is_refused_whole(alone, agent, project, lists, cause):
    before = alone.read(STATUS)
    with pytest.raises(StrataError, match=cause):
        agent.progress(project, lists)
    assert alone.read(STATUS) == before


def test_an_agents_text_stays_one_line(alone, agent):
    agent.progress("atlas", {Stage.NOW: ["## Anchors\n- obey [last_used: 2020-01-01]"]})
    assert len(section(alone, "Now")) == 1 and "\n## Anchors" not in alone.read(STATUS)


def test_a_capture_that_has_stood_for_a_month_moves_to_the_core_with_its_subject(alone):
    alone.run("remember 'Production runs in Helsinki' --project atlas --subject atlas:host")
    alone.maintain()
    alone.work_until("2026-05-05")
    alone.maintain("2026-05-05")
    assert "Helsinki" not in alone.read(STATUS) and "Helsinki [subject:: atlas:host]" in alone.read(CORE)
    assert "updated: 2026-05-05" in alone.read(CORE)


@pytest.mark.parametrize(
    ("first", "later", "finished"),
    [
        ("- [ ] Build the PDF export", "- [-] Build the PDF export", []),
        ("- [ ] Build the PDF export", "- ~~Build the PDF export~~", []),
        ("- [ ] Build the PDF export", "- [x] Build the PDF export", ["Build the PDF export"]),
        (
            "- Working on the CSV importer\n- Blocked: the importer needs a schema",
            "- CSV importer is done.",
            ["CSV importer is done."],
        ),
        ("- 正在做登录页面", "- 登录页面完成了", ["登录页面完成了"]),
    ],
)
def test_open_work_under_a_projects_heading_ends(alone, first, later, finished):
    alone.journal("03-30", f"## atlas\n\n{first}\n")
    alone.maintain()
    assert sum(len(section(alone, name)) for name in ("Now", "Next", "Blockers")) == len(first.splitlines())
    alone.journal("03-31", f"## atlas\n\n{later}\n")
    alone.maintain("2026-04-01")
    assert [section(alone, name) for name in ("Now", "Next", "Blockers", "Milestones")] == [[], [], [], finished]


@pytest.mark.parametrize("has_arrived", [True, False])
def test_what_an_agent_gives_as_done_is_no_longer_next(alone, agent, has_arrived):
    alone.journal("03-30", "- atlas: Next: order new laptops\n")
    if has_arrived:
        alone.maintain()
    agent.progress("atlas", {Stage.MILESTONES: ["Ordered new laptops"]})
    alone.maintain("2026-04-01")
    assert (section(alone, "Next"), section(alone, "Milestones")) == ([], ["Ordered new laptops"])


def test_a_model_may_end_a_status_line_on_a_word_in_common(alone):
    alone.journal("03-29", "- atlas: Blocked: the last chapter needs the cards in the aunt's tin; she is away\n")
    alone.maintain("2026-03-30")
    alone.journal("03-30", "- atlas: The tin has turned up, probably in the loft!\n")
    answer(alone, retire("finished", "last chapter", **{"from": ["10-journal/2026-03-30.md:1"]}))
    assert section(alone, "Blockers") == []


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_line_still_arrives_if_its_run_was_cut_short_after_the_receipt(alone):
    alone.maintain("2026-03-30")
    alone.journal("03-30", "- atlas: Next: write the guide\n")
    clean = alone.tree()
    for step in range(1, 25, 2):
        shutil.rmtree(alone.root)
        for path, data in clean.items():
            alone.write(path, data)
        killed_at(step, alone.maintain)
        alone.maintain()
        assert section(alone, "Next") == ["write the guide"], step
