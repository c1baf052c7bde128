"""What is typed into the review note or the index is kept in the inbox."""

import pytest

from tests.vaults import INBOX, MEMORY, REVIEW, Vault

INDEX = "00-brain/index.md"


@pytest.fixture(autouse=True)
def written(vault):
    vault.project()
    vault.journal("03-30", "- Decided: we will use Postgres for the ledger, because of transactions.\n")
    vault.maintain()


def kept(vault):
    return vault.read(INBOX).removeprefix("# Inbox").strip()


@pytest.mark.parametrize(
    ("path", "old", "new", "text"),
    [
        (
            REVIEW,
            "# Review\n",
            "# Review\n\nAsk about the zebra.\nAnd the okapi.\n",
            "Ask about the zebra.\nAnd the okapi.",
        ),
        (REVIEW, "\n    - A decision", "\n    - not for the zebra\n    - A decision", "- not for the zebra"),
        (REVIEW, "`\n    - A decision", "` but not for the zebra\n    - A decision", "- but not for the zebra"),
        (INDEX, "## Notes\n", "## Mine\n\n- [[Zebra]]\n  - 斑马\n\n## Notes\n", "## Mine\n\n- [[Zebra]]\n  - 斑马"),
        (INDEX, "## Notes\n", "## Notes\n\n```\nmake zebra\n```\n", "```\nmake zebra\n```"),
    ],
)
@pytest.mark.parametrize("command", ["maintain", "forget Landscape"])
def test_it_is_kept_once_and_no_undo_takes_it_away(vault, path, old, new, text, command):
    vault.replace(path, old, new)
    vault.run(command, today="2026-04-01")
    assert kept(vault) == text and "zebra" not in vault.read(path).lower()
    vault.run("undo", code=..., today="2026-04-01")
    assert kept(vault) == text


def test_ticks_line_ends_a_tables_padding_and_a_renamed_link_are_not_typed(vault):
    vault.write(REVIEW, vault.read(REVIEW).replace("- [ ]", "- [-]").replace("\n", "\r\n"))
    vault.write(INDEX, vault.read(INDEX).replace("| --- |", "|-------|").replace("10-journal/2026-03-30", "renamed"))
    vault.maintain("2026-04-01")
    assert kept(vault) == ""


def test_a_review_note_without_marks_is_known_by_its_forms(vault):
    vault.append(MEMORY, "- Code freeze until 2026-03-15.\n- ~~Renew the certificate~~\n")
    vault.maintain()
    unmarked = vault.read(REVIEW).partition("<!-- strata:lines")[0]
    assert "**Expired**" in unmarked and "**Finished**" in unmarked
    vault.write(REVIEW, unmarked.rstrip() + "\n    - compare [[Zebra]]\n")
    vault.maintain("2026-04-01")
    assert kept(vault) == "- compare [[Zebra]]"


def test_the_templates_index_is_not_typed(tmp_path):
    new = Vault(tmp_path / "new")
    new.run(f"init {new.root}")
    before = new.read(INBOX)
    new.maintain()
    assert new.read(INBOX) == before


def test_the_owners_properties_stay(vault):
    vault.replace(INDEX, "strata: index\n", "strata: index\ncssclasses:\n  - wide\n")
    vault.maintain("2026-04-01")
    assert "\ncssclasses:\n  - wide\n---\n" in vault.read(INDEX) and vault.read(INDEX).count("date: ") == 1


def test_the_note_stays_as_it_is_while_the_inbox_cannot_take_the_text(vault):
    vault.write(INBOX, "# Inbox\n\n<<<<<<< ours\n")
    vault.append(INDEX, "\nAsk about the zebra.\n")
    vault.maintain("2026-04-01")
    assert "zebra" in vault.read(INDEX)


def memories(vault):
    return "".join(vault.read(path) for path in (MEMORY, "30-knowledge/*.md"))


def test_a_suggestion_that_was_reworded_and_ticked_is_filed_once_in_the_new_words(vault):
    vault.write(REVIEW, vault.read(REVIEW).replace("- [ ]", "- [x]").replace("Postgres", "SQLite"))
    vault.maintain("2026-04-01")
    vault.maintain("2026-04-02")
    assert memories(vault).count("SQLite") == 1 and "Postgres" not in memories(vault)


def test_one_that_was_turned_down_with_a_remark_is_kept_and_not_filed(vault):
    vault.write(REVIEW, vault.read(REVIEW).replace("- [ ]", "- [-]").replace(" → ", " (not any more) → "))
    vault.maintain("2026-04-01")
    vault.maintain("2026-04-02")
    assert "(not any more)" in kept(vault) and "Postgres" not in memories(vault)
