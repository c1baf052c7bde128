import pytest

from strata.mcp.access import AgentAccess
from tests.vaults import ARCHIVE, HEAD, MEMORY, REVIEW, STATUS

PORT = "- The staging database listens on port 5432.\n"
FREEZE = "- Code freeze until 2026-03-15.\n"
TONER = "- Toner comes by post.\n"


@pytest.fixture
def moved(vault):
    vault.memory(PORT + TONER)
    vault.journal("03-28", "- Moved the staging database from port 5432 to port 5544.\n")
    return vault


def settle(vault, verdict="accept"):
    vault.run(f"{verdict} {' '.join(one['id'] for one in vault.outdated())}")


def test_the_newer_statement_takes_its_place_and_the_archive_has_the_grounds(moved):
    settle(moved)
    newer, toner = moved.read(MEMORY).removeprefix(HEAD).splitlines(keepends=True)
    assert "to port 5544" in newer and "last_used" not in newer and toner == TONER
    assert PORT in moved.read(ARCHIVE) and "superseded, see [[10-journal/2026-03-28" in moved.read(ARCHIVE)
    assert (moved.outdated(), moved.suggestions(), moved.codes()) == ([], [], [])


def test_the_newer_statement_is_not_written_twice(moved):
    moved.append(MEMORY, "- Moved the staging database from port 5432 to port 5544.\n")
    settle(moved)
    assert moved.read(MEMORY).count("5544") == 1 and PORT not in moved.read(MEMORY)


@pytest.mark.parametrize("command", ["undo", "restore freeze"])
def test_it_can_come_back(vault, command):
    vault.memory(FREEZE + TONER)
    settle(vault)
    assert vault.read(MEMORY) == HEAD + TONER
    vault.run(command)
    assert vault.read(MEMORY) == HEAD + FREEZE + TONER


def test_a_rejection_outlasts_a_rewording(vault):
    vault.memory(FREEZE)
    vault.maintain()
    settle(vault, "reject")
    vault.replace(MEMORY, "Code freeze", "A code freeze holds")
    assert vault.outdated() == [] and "freeze" in vault.read(MEMORY)


def test_a_tick_archives_it(vault):
    vault.memory(FREEZE + TONER)
    vault.maintain()
    assert "**Expired**" in vault.read(REVIEW)
    vault.replace(REVIEW, "- [ ]", "- [x]")
    assert vault.maintain()["archived_count"] == 1 and vault.read(MEMORY) == HEAD + TONER


def test_of_three_copies_one_stays_when_all_suggestions_are_accepted(vault):
    vault.memory(f"{TONER}\n## More\n\n{TONER}\n## Other\n\n{TONER}")
    settle(vault)
    assert vault.read(MEMORY).rstrip() == (HEAD + TONER).rstrip()


def test_a_copy_stays_if_its_twin_has_gone_since(vault):
    vault.memory(f"{TONER}- Parcels go to the side door.\n{TONER}")
    vault.maintain()
    vault.replace(REVIEW, "- [ ]", "- [x]")
    vault.memory(TONER)
    vault.maintain()
    assert vault.read(MEMORY) == HEAD + TONER


def test_a_status_note_keeps_its_empty_next(vault):
    vault.project(status="- Begun.\n\n## Next\n\n- Add rate limiting to the upload endpoint\n")
    vault.journal("03-30", "- atlas: added rate limiting to the upload endpoint.\n")
    settle(vault)
    assert vault.read(STATUS).rstrip().endswith("## Next") and "updated: 2026-03-29" in vault.read(STATUS)


def test_an_agent_with_a_project_sees_only_that_projects(vault):
    vault.memory(FREEZE)
    vault.project(status="- The trial runs until 2026-03-01.\n")
    agent = AgentAccess(vault.session, project="atlas")
    [one] = agent.outdated()
    agent.settle(one.id, accepts=True)
    assert "trial" not in vault.read(STATUS) and FREEZE in vault.read(MEMORY)


def test_the_newer_statement_gets_no_tag_though_the_old_one_had_one(moved):
    moved.replace(MEMORY, "5432.", "5432. [last_used: 2026-03-20]")
    settle(moved)
    assert "to port 5544.\n" in moved.read(MEMORY) and "last_used" not in moved.read(MEMORY)


def test_a_superseded_row_leaves_its_table_whole(vault):
    head, other = "| Service | Port |\n| - | - |\n", "| Gitea | 3001 |\n"
    vault.memory(f"{head}| Grafana | 3000 |\n{other}")
    vault.journal("03-28", "- Moved Grafana from port 3000 to port 3300.\n")
    settle(vault)
    assert head + other in vault.read(MEMORY) and "to port 3300" in vault.read(MEMORY)
