import pytest

from tests.readers import is_private
from tests.vaults import ARCHIVE, EXPIRED, FRESH, HEAD, INBOX, MEMORY

OLD = "zanzibar [last_used: 2026-01-10]\n"


@pytest.mark.parametrize("command", ["restore zanzibar", "undo"])
@pytest.mark.parametrize(
    ("text", "old", "new"),
    [
        (f"- **Health** #private\n  - first\n  - {OLD}  - last\n", "Health", "Health and fitness"),
        (f"- **Health** #private\n  - first\n  - {OLD}  - last\n", " #private", ""),
        (f"### Health #private\n\n- first\n- {OLD}- last\n", " #private", ""),
        (f"Tablets: #private\n\n- first\n- {OLD}- last\n", "Tablets: #private\n\n", ""),
        (f"<private>\n\n- first\n- {OLD}- last\n", "<private>\n\n", ""),
        (f"### Health\n\n- first\n- {OLD}- last\n", "Health", "Health #private"),
    ],
)
def test_an_entry_returns_private_if_it_left_so_or_its_place_is_now(vault, command, text, old, new):
    vault.memory(text)
    assert vault.maintain()["archived_count"] == 1
    vault.replace(MEMORY, old, new)
    vault.run(command)
    assert vault.read(MEMORY).count("zanzibar") == 1 and is_private(vault, "zanzibar")
    assert not is_private(vault, "Landscape")


@pytest.mark.parametrize("command", ["reinstate {}", "undo"])
def test_a_forgotten_entry_returns_private(vault, command):
    vault.memory("### Health #private\n\n- first\n- takes zanzibar tablets\n- last\n")
    name = vault.run("forget zanzibar --json").json["changes"][0]["id"]
    vault.replace(MEMORY, " #private", "")
    vault.run(command.format(name))
    assert vault.read(MEMORY).endswith("- first\n- takes zanzibar tablets #private\n- last\n")


def test_a_public_entry_is_not_restored_into_a_private_list(vault):
    vault.memory(EXPIRED)
    vault.maintain()
    vault.memory("Offers: #private\n\n- zanzibar\n")
    vault.run("restore kafka")
    assert not is_private(vault, "kafka") and is_private(vault, "zanzibar")


@pytest.mark.parametrize(
    ("text", "by_hand"),
    [
        (FRESH + EXPIRED, FRESH + EXPIRED),
        (EXPIRED + FRESH, EXPIRED + FRESH),
        (EXPIRED, EXPIRED),
        (EXPIRED + FRESH, FRESH + EXPIRED),
        (FRESH + EXPIRED, FRESH + EXPIRED.replace("01-10", "03-31")),
        (FRESH + EXPIRED, FRESH + EXPIRED + "- later\n"),
        (EXPIRED + "- Slow [last_used: 2026-03-10]\n", EXPIRED + "- Slow [last_used: 2026-03-10]\n"),
    ],
)
def test_undo_after_a_revert_by_hand_doubles_nothing(vault, text, by_hand):
    vault.memory(text)
    vault.maintain()
    vault.memory(by_hand)
    vault.run("undo")
    assert vault.read(MEMORY) == HEAD + by_hand and "kafka" not in vault.read(ARCHIVE)


def test_undo_brings_back_only_what_was_not_put_back_by_hand(vault):
    other = "- Memcached [last_used: 2026-01-10]\n"
    vault.memory(FRESH + EXPIRED + other)
    vault.maintain()
    vault.append(MEMORY, other)
    vault.run("undo")
    assert vault.read(MEMORY) == HEAD + FRESH + EXPIRED + other


@pytest.mark.parametrize("text", [FRESH + EXPIRED, EXPIRED + FRESH, EXPIRED, FRESH + EXPIRED + "- last\n"])
def test_undo_returns_an_entry_to_the_archive_after_a_stale_save_over_its_restore(vault, text):
    vault.memory(text)
    vault.maintain()
    stale = vault.read(MEMORY)
    vault.run("restore kafka")
    vault.write(MEMORY, stale)
    vault.run("undo")
    assert (vault.read(MEMORY), vault.read(ARCHIVE).count(EXPIRED)) == (stale, 1)


def test_what_returns_to_the_inbox_away_from_its_private_lead_in_stays_private(vault):
    vault.write(INBOX, "- The safe is <private>green</private>\n\nDoctors #private:\n\n- Takes the blue pill\n")
    first = vault.maintain()["run"]
    vault.write(INBOX, "Doctors #private:\n")
    vault.run(f"undo {first}")
    assert [entry.private for entry in vault.snapshot().note(INBOX).entries if "blue pill" in entry.text] == [True]
