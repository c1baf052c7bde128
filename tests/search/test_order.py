"""Which hit comes first."""

import pytest

from tests.vaults import MEMORY


def texts(vault, query):
    return [hit["text"] for hit in vault.search(f"'{query}'")]


@pytest.mark.parametrize(
    "newer", ["The staging database listens on port 5544", "Moved the staging database to port 5544 after a long clash"]
)
def test_the_newer_value_comes_first(vault, newer):
    vault.journal("02-02", "- The staging database listens on port 5432\n")
    vault.journal("03-20", f"- {newer}\n")
    hits = vault.search("'which port does the staging database use?'")
    assert hits[0]["text"] == newer and hits[0]["score"] >= hits[1]["score"]


def test_age_alone_buries_nothing(vault):
    vault.journal("01-05", "- The staging database listens on port 5432\n")
    vault.journal("03-30", "- Looked at the staging logs over lunch\n")
    assert "5432" in texts(vault, "staging database port")[0]


def test_copies_are_one_hit_at_their_highest_place(vault):
    line = "- The backup runs at night from the office server\n"
    vault.memory(line)
    for day in range(10, 20):
        vault.journal(f"03-{day}", line)
    vault.journal("03-01", "- The backup disk is in the safe\n")
    assert [(hit["path"], hit["copies"]) for hit in vault.search("'backup night'")] == [
        (MEMORY, 10),
        ("10-journal/2026-03-01.md", 0),
    ]
    assert vault.search("backup --count") == 12


def test_a_few_words_under_two_headings_are_two_hits(vault):
    vault.journal("03-10", "## Staging\n\n- Backups are off\n\n## Sandbox\n\n- Backups are off\n")
    assert len(texts(vault, "backups")) == 2


@pytest.mark.parametrize(
    ("when", "day"),
    [
        ("yesterday", "03-30"),
        ("last week", "03-25"),
        ("on 12 March", "03-12"),
        ("in January", "01-20"),
        ("昨天", "03-30"),
    ],
)
def test_a_time_in_the_question_counts(vault, when, day):
    for other, part in {
        "01-20": "ink",
        "03-12": "toner",
        "03-25": "paper",
        "03-30": "staples",
        "03-31": "tape",
    }.items():
        vault.journal(other, f"- Ordered {part} for the printer\n")
    assert vault.search(f"'what did we order {when}?'")[0]["date"] == f"2026-{day}"


def test_a_question_that_is_only_a_time_lists_those_days(vault):
    assert texts(vault, "what happened yesterday?") == ["Planned."]


def test_a_backup_comes_after_what_it_copies(vault):
    vault.write("backups/2026-03-01/notes.md", "- Okapi okapi sells paper\n")
    vault.journal("02-01", "- Rang the firm called Okapi about the late order of envelopes\n")
    assert texts(vault, "okapi")[0].startswith("Rang")


def test_the_very_identifier_beats_a_label_of_its_words(vault):
    vault.memory(
        "- **Retry limit**: the user may retry up to the limit\n- The worker reads retry_limit when it starts up\n"
    )
    assert "retry_limit" in texts(vault, "retry_limit")[0]
