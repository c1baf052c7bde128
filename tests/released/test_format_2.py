"""What commit 7ecf303 stored opens whole: state format 2 and curation format 1. The fixture is never edited."""

import json
import sys

import pytest

from tests.curation.rounds import add, answer, waiting
from tests.released.test_format_1 import changes, copy
from tests.vaults import ARCHIVE, INBOX, MEMORY, REPOSITORY, REVIEW, STATUS, Vault

FORMAT_2 = REPOSITORY / "tests/fixtures/format-2"
HOME = json.loads((FORMAT_2 / "connected-home.json").read_text())
PROPOSED = {
    "The carrier collects nothing after 15:30",
    "A spare key is behind the blue door",
    "The owner drives to the office",
    "Reports are short · A report fits on one page",
}


@pytest.fixture
def stored(tmp_path):
    return copy(FORMAT_2 / "vault", Vault(tmp_path / "vault"))


@pytest.fixture(params=["as stored", "after a new run"])
def opened(request, stored):
    if request.param == "after a new run":
        stored.maintain()
    return stored


def tagged(vault):
    return [line.split()[2] for line in vault.read(STATUS).splitlines() if "last_used" in line]


def test_nothing_is_damaged_and_no_line_is_taken_for_typed(stored):
    assert {finding["code"] for finding in stored.maintain()["findings"]} <= {"journal-missing"}
    assert stored.read(INBOX).strip() == "# Inbox"


def test_every_proposal_still_waits_and_can_be_accepted(opened):
    assert {one["text"] for one in waiting(opened)} == PROPOSED and not any(one["certain"] for one in waiting(opened))
    opened.run(f"accept {' '.join(one['id'] for one in waiting(opened))}")
    assert "blue door" in opened.read("30-knowledge/*.md") and "Keep a report to one page" in opened.read(MEMORY)


def test_the_proposals_outlast_the_next_round(stored):
    answer(stored, add("Box 24 of the cellar is sorted", "Sorted box number 24", sure=False))
    assert json.loads(stored.read(".strata/curation.json"))["version"] == 3
    assert {one["text"] for one in waiting(stored)} > PROPOSED


def test_the_ticks_in_the_stored_review_note_are_acted_on_and_what_was_typed_there_is_kept(stored):
    stored.write(REVIEW, stored.read(REVIEW).replace("- [ ]", "- [x]") + "\n- Ask about the [[zebra]] contract\n")
    assert len(changes(stored.maintain(), "accepted")) == 4
    assert stored.read(INBOX).strip() == "# Inbox\n\n- Ask about the [[zebra]] contract"


def test_every_run_is_undone_newest_first(opened):
    while opened.run("undo", code=...).code == 0:
        pass
    assert "nothing to undo" in opened.run("undo", code=2).err
    assert opened.read(STATUS).endswith("## Notes\n\n") and "Preferences" not in opened.read(MEMORY)
    assert "Old broker" in opened.read(MEMORY) and "guest network" in opened.read(MEMORY)


def test_the_withdrawal_holds(opened):
    assert "withdrawn" in opened.run("remember 'The guest network is called visitors'", code=2).err


def test_lasting_entries_lose_stratas_tag_and_states_and_progress_keep_it(stored):
    assert tagged(stored) == ["importer", "exporter", "office", "released"]
    stored.work_until("2026-05-10")
    assert stored.codes("2026-05-10").count("entry-expired") == 2
    assert len(changes(stored.maintain(), "untagged")) == 2 and tagged(stored) == ["exporter", "released"]
    assert changes(stored.maintain("2026-05-10"), "archived") == [
        "The exporter is half written",
        "atlas: released version 2.0 of the importer #milestone",
    ]


def test_a_tag_that_the_owner_adds_afterwards_is_the_owners(stored):
    stored.maintain()
    stored.replace(
        STATUS, "semicolons [recorded:: 2026-03-28]", "semicolons [recorded:: 2026-03-28] [last_used: 2026-03-31]"
    )
    stored.maintain("2026-04-01")
    assert "importer" in tagged(stored)


def test_what_expired_for_stratas_tag_comes_back_in_one_tick(stored):
    stored.maintain()
    stored.replace(REVIEW, "- [ ] Bring back 2 lasting entries", "- [x] Bring back 2 lasting entries")
    assert changes(stored.maintain("2026-04-01"), "restored") == [
        "Invoices go out on the 3rd",
        "The carrier wants labels in A6",
    ]
    assert "- Invoices go out on the 3rd [recorded:: 2026-02-20] ^" in stored.read(STATUS)
    archive = stored.read(ARCHIVE)
    assert "Invoices" not in archive and "The build is red" in archive and "Old broker" in archive
    assert "Bring back" not in stored.read(REVIEW)


def test_a_rejection_of_that_offer_holds(stored):
    [offer] = stored.run("review --json").json["offers"]
    stored.run(f"reject {offer['id']}")
    stored.maintain("2026-06-01")
    assert "Bring back" not in stored.read(REVIEW) and "Invoices" in stored.read(ARCHIVE)


@pytest.fixture
def connected(stored, home):
    for path, text in HOME["after"].items():
        for placeholder, value in (("@HOME@", home), ("@VAULT@", stored.root), ("@PYTHON@", sys.executable)):
            text = text.replace(placeholder, str(value))
        Vault(home).write(path, text)
    return Vault(home)


def test_the_first_run_takes_strata_out_of_openclaws_group_chats(stored, connected):
    assert changes(stored.maintain(), "disconnected") and "Disconnected" in stored.run("report").out
    assert {path: connected.read(path) for path in HOME["before"]} == HOME["before"]
    assert "Landscape only" in connected.read(".gemini/GEMINI.md") and stored.read(INBOX).strip() == "# Inbox"


@pytest.mark.parametrize("path", [".gemini/GEMINI.md", ".openclaw/workspace/AGENTS.md"])
def test_a_line_that_was_added_to_a_stored_block_is_kept(stored, connected, path):
    connected.replace(path, "## More", "- Is allergic to walnuts\n## More")
    stored.maintain()
    assert stored.read(INBOX).strip() == "# Inbox\n\n- Is allergic to walnuts [source:: outside]"
    assert "walnuts" not in connected.read(path)
