"""Decisions become numbered records, and a reversed one stays, marked."""

import re

import pytest

from tests.curation.rounds import answer, cite, retire, rewrite
from tests.vaults import ARCHIVE, CORE, REPORT, REVIEW, STATUS

CELERY = "- atlas: Decided to run background jobs on Celery, because the team knows it.\n"


def headings(vault):
    return re.findall(r"(?m)^#+ (ADR.*?)\r?$", vault.read(CORE))


def superseded(vault):
    return re.findall(r"(?m)^- (.*?) ?[(\[].*status:: superseded.*?(?:\|(ADR-\d+)\]\]\).*)?$", vault.read(CORE))


def test_a_record_has_its_number_title_reason_and_day(alone):
    alone.journal("03-30", CELERY)
    alone.maintain()
    assert alone.read(CORE).endswith(
        "## Decisions\n\n### ADR-001: Run background jobs on Celery\n\n- Decided to run background jobs on Celery, "
        "because the team knows it. (source: [[10-journal/2026-03-30|2026-03-30]])\n"
    )
    assert "updated: 2026-03-31" in alone.read(CORE) and alone.codes() == []


@pytest.mark.parametrize(
    ("told", "title"),
    [
        ("Compared three hosts. Going with the small one, since it is near.", "The small one"),
        ("Long talk about whether to wait. Settled: one queue for all mail.", "One queue for all mail"),
        ("Prices will go through one table. That way nothing is counted twice.", "Prices will go through one table"),
        ("Call with the vendor. Decided to pay by the year, as it is cheaper.", "Pay by the year"),
        ("Decided to take 5% off for schools.", "Take 5% off for schools"),
        ("Spent an hour on the garden instead of chapter 12.", None),
        ("Chapter 6 redrawn, so that's no longer holding anything up.", None),
        ("Dropped the timeout to 300 and started the copy.", None),
        ("The build fails because the disk is full.", None),
        ("We stopped early because it rained.", None),
        ("Maybe we should use one queue, because it is simpler.", None),
        ("Blocked: no key, because the vendor is away", None),
    ],
)
def test_a_decision_is_found_in_any_sentence_of_a_projects_line(alone, told, title):
    alone.journal("03-30", f"- 10:15 atlas: {told}\n")
    alone.maintain()
    assert headings(alone) == ([f"ADR-001: {title}"] if title else [])


def test_numbers_go_on_from_the_owners_and_records_stand_with_theirs(alone):
    alone.append(CORE, "## Log\n\n### ADR-7 Plain files\n\nWe keep plain files.\n\n## Lessons\n")
    alone.journal("03-30", CELERY)
    alone.maintain()
    assert re.findall(r"(?m)^#+ (\S+)", alone.read(CORE)) == ["Facts", "Log", "ADR-7", "ADR-008:", "Lessons"]


def test_a_decision_told_to_two_tools_is_one_record_with_a_link_to_its_day(alone):
    alone.journal("03-31", "- atlas: Going with Celery for background jobs, since the team knows it well.\n")
    alone.run("remember 'Background jobs run on Celery, which the team knows' --kind decision --project atlas")
    alone.maintain()
    assert len(headings(alone)) == 1 and "(decided: [[10-journal/2026-03-31|2026-03-31]])" in alone.read(CORE)


@pytest.mark.parametrize(
    "later",
    [
        "Decided to move background jobs from Celery to the database, because a broker is one service too many.",
        "Giving up on Celery for background jobs. A broker is one service too many.",
        "Decided to keep background jobs in the database. Celery was removed, as it is one service too many.",
    ],
)
def test_a_reversed_record_stays_marked_and_only_the_later_reaches_the_agent(alone, later):
    alone.journal("03-25", CELERY)
    alone.maintain("2026-03-26")
    alone.journal("03-30", f"- atlas: {later}\n")
    alone.maintain()
    alone.maintain("2026-04-01")
    assert superseded(alone) == [(CELERY[9:-1], "ADR-002")] and not alone.read(ARCHIVE)
    context = alone.run("context --project atlas").out
    assert "one service too many" in context and "team knows it" not in context
    assert "| Decided to run background jobs on Celery" in alone.read(REPORT) and alone.codes() == []


@pytest.mark.parametrize(
    "later",
    ["Giving up on Celery for the newsletter.", "Decided to run the nightly backup on cron, because it is there."],
)
def test_a_decision_on_a_near_matter_marks_nothing(alone, later):
    alone.journal("03-25", CELERY)
    alone.journal("03-30", f"- atlas: {later}\n")
    alone.maintain()
    assert len(headings(alone)) == 2 and superseded(alone) == []


def test_a_possible_reversal_is_offered_and_a_tick_marks_it(alone):
    alone.journal("03-25", "- atlas: Binding: spiral, so it lies flat.\n")
    alone.maintain("2026-03-26")
    alone.journal("03-30", "- atlas: The user has gone off spiral. Switching to sewn hardback.\n")
    alone.maintain()
    assert superseded(alone) == []
    alone.replace(REVIEW, "- [ ] Binding", "- [x] Binding")
    alone.maintain()
    assert superseded(alone) == [("Binding: spiral, so it lies flat.", "ADR-002")] and len(headings(alone)) == 2


def test_a_correction_with_no_kind_is_a_new_record(alone):
    alone.journal("03-30", CELERY)
    alone.maintain()
    alone.run("remember 'Background jobs run in the database' --replaces 'the team knows it' --whole")
    alone.maintain()
    assert len(headings(alone)) == 2 and superseded(alone) == [(CELERY[9:-1], "ADR-002")]


def test_a_model_adds_amends_and_reverses(alone):
    alone.journal("03-25", "- atlas: The queue is Celery, for the team knows it.\n")
    added = cite(
        "The queue is Celery: the team knows it", "10-journal/2026-03-25.md:1", note="atlas/core", section="Decisions"
    )
    answer(alone, added)
    alone.journal("03-26", "- atlas: Celery has 4 workers.\n")
    amended = "The queue is Celery: the team knows it; 4 workers"
    answer(alone, rewrite(amended, "team knows it", **{"from": ["10-journal/2026-03-26.md:1"]}))
    assert len(headings(alone)) == 1 and amended in alone.read(CORE)
    alone.journal("03-27", "- atlas: The queue is now the database, for a broker is too much.\n")
    answer(
        alone,
        rewrite(
            "The queue is the database: a broker is too much", "4 workers", **{"from": ["10-journal/2026-03-27.md:1"]}
        ),
    )
    assert len(headings(alone)) == 2 and "4 workers [status:: superseded]" in alone.read(CORE)
    alone.journal("03-28", "- atlas: There is no queue in the database any more.\n")
    answer(alone, retire("superseded", "broker is too much", **{"from": ["10-journal/2026-03-28.md:1"]}))
    assert alone.read(CORE).count("status:: superseded") == 2 and alone.codes() == []


def test_a_record_that_its_owner_marked_does_not_reach_the_agent(alone):
    alone.append(CORE, "### ADR-001: Queue\n\n- **Status**: Superseded by ADR-002\n- **Decision**: use Celery\n")
    assert "Celery" not in alone.run("context --project atlas").out


def test_a_step_links_to_the_decision_that_it_rests_on(alone):
    alone.journal("03-30", CELERY + "  Next: install the broker\n- atlas: Next: order toner\n")
    alone.maintain()
    linked = [line for line in alone.read(STATUS).splitlines() if "|ADR-001]])" in line]
    assert [line[:20] for line in linked] == ["- install the broker"] and alone.codes() == []


@pytest.mark.parametrize("command", ["forget 'the team knows it' --yes", "erase 'the team knows it' --yes"])
def test_a_title_and_the_links_to_it_go_with_the_decision(alone, command):
    alone.journal("03-29", CELERY)
    alone.journal("03-30", "- atlas: Next: watch the background jobs\n")
    alone.maintain()
    assert "ADR-001" in alone.read(STATUS)
    alone.run(command)
    assert "Celery" not in alone.read(CORE) + alone.read(STATUS) and "ADR" not in alone.read(STATUS)
    assert "erased" not in alone.read(CORE)
    assert "forget" in command or not [path for path, data in alone.tree().items() if b"Celery" in data]


def test_a_title_goes_when_its_source_is_made_private_and_a_number_is_not_given_twice(alone):
    alone.journal("03-29", CELERY)
    alone.maintain()
    alone.replace("10-journal/2026-03-29.md", "knows it.", "knows it. #private")
    alone.journal("03-31", "- atlas: Decided to print on Fridays, because the office is empty.\n")
    alone.maintain("2026-04-01")
    assert headings(alone) == ["ADR-001", "ADR-002: Print on Fridays"]


def test_a_record_takes_none_of_its_neighbours_and_none_takes_it(alone):
    lines = ["Working on the importer", CELERY[9:-1], "The staging server is at stage.example.com"]
    alone.journal("03-30", "## atlas\n\n" + "".join(f"- {line}\n" for line in lines))
    alone.maintain()
    assert len(headings(alone)) == 1 and "stage.example" not in alone.read(CORE) and "importer" not in alone.read(CORE)


def test_the_journals_line_of_a_reversed_record_leaves_the_context_too(alone):
    alone.journal("03-29", "- atlas: Decided to use Redis for the cache because it is fast.\n")
    alone.maintain("2026-03-30")
    alone.journal(
        "03-30", "- atlas: Reversed the Redis decision: we will use Memcached for the cache because of cost.\n"
    )
    alone.maintain()
    assert superseded(alone) and "it is fast" not in alone.run("context --project atlas").out


def test_a_record_whose_title_has_the_old_value_is_not_amended(alone):
    alone.journal("03-25", "- atlas: Decided to charge 19 EUR a month, because the others do.\n")
    alone.maintain("2026-03-26")
    alone.memory("- atlas costs 24 EUR a month\n")
    answer(
        alone,
        rewrite(
            "Decided to charge 24 EUR a month, because the others do.",
            "the others do",
            **{"from": ["00-brain/MEMORY.md:9"]},
        ),
    )
    assert headings(alone) == ["ADR-001: Charge 19 EUR a month", "ADR-002: Charge 24 EUR a month"]
