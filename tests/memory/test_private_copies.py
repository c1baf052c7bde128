"""A private mark reaches the copies that Strata made before it."""

import re

import pytest

from strata.mcp.access import AgentAccess
from strata.search.filters import Filter
from tests.curation.rounds import add, answer
from tests.vaults import ARCHIVE, MEMORY, REVIEW

PAGE = "30-knowledge/Decisions.md"
JOURNAL = "10-journal/2026-03-30.md"
SECRET = "- Decided: the quinoline treatment starts in May, because the clinic has a slot."
OTHER = "- The owner said: always sign mails with the first name."
TEXT = f"# Monday\n\n## Health\n\n{SECRET}\n\n## Work\n\n{OTHER}\n"


@pytest.fixture(autouse=True)
def alone(vault):
    vault.write("strata.yaml", "autopilot: true\n")


def file_it_in(vault, note):
    """A line goes to MEMORY.md with a receipt or, if that has no room, to a page with a link to its source."""
    if note == PAGE:
        vault.write(PAGE, "# Decisions\n")
        vault.write("strata.yaml", "autopilot: true\nmemory_max_characters: 200\n")
    vault.write(JOURNAL, TEXT)
    vault.maintain()


def told(vault):
    agent = AgentAccess(vault.session, read_only=True)
    return repr(
        [agent.context("", None, "quinoline"), agent.recall("quinoline mails", Filter(), 50), agent.worksheet(None)]
    )


def output(vault):
    return "".join(map(vault.read, ["10-journal/*/*.md", "00-brain/verdicts.md", REVIEW, "00-brain/index.md"]))


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (SECRET, f"{SECRET} #private"),
        (SECRET, SECRET.replace("May", "June") + " #private"),
        ("## Health", "## Health #private"),
        (SECRET, f"<private>\n\n{SECRET}\n\n</private>"),
    ],
)
@pytest.mark.parametrize("note", [MEMORY, PAGE])
def test_what_was_filed_summarised_and_reported(vault, old, new, note):
    file_it_in(vault, note)
    assert "quinoline" in vault.read(note) and "quinoline" in output(vault)
    vault.replace(JOURNAL, old, new)
    assert "quinoline" not in told(vault)
    vault.maintain("2026-04-20")
    assert "quinoline" not in told(vault) + output(vault) + vault.read(MEMORY)
    assert ("#private" in vault.read(PAGE)) == (note == PAGE)
    assert "first name" in told(vault) and "first name" in output(vault)
    vault.write(JOURNAL, "- Swept.\n")
    assert "quinoline" not in told(vault)


def test_a_whole_journal_and_a_models_words(vault):
    vault.write(JOURNAL, TEXT)
    answer(vault, add("A course of quinoline begins in May at the clinic", "quinoline treatment starts", sure=False))
    vault.run(f"accept {vault.suggestions()[0]['id']}")
    vault.maintain()
    vault.write(JOURNAL, f"---\nprivate: true\n---\n{TEXT}")
    vault.maintain("2026-04-01")
    assert not re.search("quinoline|first name", told(vault) + output(vault))


LINE = "- Takes the quinoline tablets [last_used: 2026-01-10]\n"


@pytest.mark.parametrize(
    ("text", "old", "new"),
    [
        (f"## Health\n\n{LINE}", "## Health", "## Health #private"),
        (f"## Health\n\n### Pills\n\n{LINE}", "## Health", "## Health #private"),
        (f"Pills:\n\n{LINE}- Iron\n", "Pills:", "Pills: #private"),
        (f"- Pills\n  {LINE}", "- Pills", "- Pills #private"),
        (LINE, "# Memory", "---\ntags: private\n---\n# Memory"),
    ],
)
def test_what_was_archived(vault, text, old, new):
    vault.memory(text)
    vault.maintain()
    assert "quinoline" in told(vault)
    vault.replace(MEMORY, old, new)
    assert "quinoline" not in told(vault)
    vault.maintain("2026-04-01")
    vault.replace(MEMORY, new, old)
    assert "quinoline" not in told(vault) + output(vault) and LINE.strip() in vault.read(ARCHIVE)
    vault.run("undo 1")
    assert "quinoline" in vault.read(MEMORY) and "quinoline" not in told(vault)


def test_a_mark_on_a_filed_capture_reaches_the_copy_of_the_inbox(vault):
    vault.run("remember 'Takes quinoline'")
    vault.run("remember 'Sorts the mails at nine'")
    vault.maintain()
    vault.replace("30-knowledge/general.md", "quinoline", "quinoline #private")
    vault.maintain("2026-04-01")
    assert "quinoline" not in output(vault) and "Sorts the mails" in vault.read("10-journal/inbox/*.md")


def test_a_copy_leaves_memory_md_which_its_host_loads_whole(vault):
    vault.write(JOURNAL, "- Lesson: never mix quinoline with coffee.\n")
    vault.run(f"accept {vault.suggestions()[0]['id']}")
    vault.maintain()
    assert "quinoline" in vault.read(MEMORY)
    vault.replace(JOURNAL, "coffee.", "coffee. #private")
    assert "anchor-lost" not in [finding["code"] for finding in vault.maintain("2026-04-01")["findings"]]
    assert "quinoline" not in vault.read(MEMORY) + told(vault) + output(vault) and "quinoline" in vault.read(ARCHIVE)
    assert "anchor-lost" not in vault.codes("2026-04-02")


def test_a_copy_that_the_owner_deleted_is_not_quoted_as_a_lost_anchor(vault):
    vault.write(JOURNAL, "- Lesson: never mix quinoline with coffee.\n")
    vault.run(f"accept {vault.suggestions()[0]['id']}")
    before = vault.read(MEMORY).partition("## Lessons")[0]
    vault.maintain()
    vault.write(MEMORY, before)
    vault.replace(JOURNAL, "coffee.", "coffee. #private")
    assert "anchor-lost" in [finding["code"] for finding in vault.maintain("2026-04-01")["findings"]]
    assert "quinoline" not in told(vault) + output(vault)


def test_a_mark_reaches_the_copies_of_a_journal_that_has_moved(vault):
    vault.write(JOURNAL, TEXT)
    vault.maintain()
    (vault.root / JOURNAL).unlink()
    vault.write("10-journal/2026/2026-03-30.md", TEXT.replace("a slot.", "a slot. #private"))
    vault.maintain("2026-04-01")
    assert "quinoline" not in told(vault)


@pytest.mark.parametrize("note", [MEMORY, PAGE])
def test_a_mark_on_a_filed_copy_reaches_back_to_its_line_of_the_journal(vault, note):
    file_it_in(vault, note)
    vault.replace(note, "a slot.", "a slot. #private")
    assert "quinoline" not in told(vault) and "sign mails" in told(vault)
    vault.maintain("2026-04-20")
    assert "quinoline" not in told(vault) + output(vault) and vault.read(JOURNAL) == TEXT


def test_a_short_entry_leaves_the_report_and_a_private_topic_the_index(vault):
    vault.write(JOURNAL, "## Quinoline course\n\n- Decided: quit quinoline tablets.\n")
    vault.write("30-knowledge/Quinoline course.md", "- Decided: quit quinoline tablets. (source: [[2026-03-30]])\n")
    vault.maintain()
    assert "Quinoline course" in vault.read("00-brain/index.md") and "quit quinoline" in output(vault)
    vault.replace(JOURNAL, "quit quinoline", "quit <private>quinoline</private>")
    vault.maintain("2026-04-01")
    assert "Quinoline" not in vault.read("00-brain/index.md") and "quit quinoline" not in output(vault)
