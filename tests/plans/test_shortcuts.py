"""What a command does can be done in the review note, by a tick or a typed line."""

import pytest

from tests.curation.rounds import answer
from tests.vaults import ARCHIVE, EXPIRED, INBOX, MEMORY, REVIEW

SOON = "- **Queue**: uses redis [last_used: 2026-03-01] ^queue\n"
QUESTION = "Which address is the right one?"


def tick(vault, deed, mark="x"):
    vault.replace(REVIEW, f"- [ ] **{deed}**", f"- [{mark}] **{deed}**")


@pytest.mark.parametrize(
    ("deeds", "line"),
    [
        (["Keep"], "uses redis [last_used: 2026-04-01] ^queue"),
        (["Pin"], "uses redis [last_used: 2026-04-01] #pinned ^queue"),
        (["Pin", "Keep"], "uses redis [last_used: 2026-04-01] #pinned ^queue"),
    ],
)
def test_what_is_about_to_expire_can_be_kept_or_pinned_on_its_last_day(vault, deeds, line):
    vault.memory(SOON)
    vault.maintain()
    for deed in deeds:
        tick(vault, deed)
    assert not [one for one in vault.maintain("2026-04-01")["findings"] if one["code"] == "edit-refused"]
    assert line in vault.read(MEMORY) and "[x]" not in vault.read(REVIEW) and not vault.read(INBOX)


def test_what_went_can_be_restored(vault):
    vault.memory(EXPIRED)
    vault.maintain()
    tick(vault, "Restore")
    vault.maintain("2026-04-01")
    assert "kafka [last_used: 2026-04-01]" in vault.read(MEMORY) and "kafka" not in vault.read(ARCHIVE)


def test_a_cross_only_takes_the_offer_away(vault):
    vault.memory(EXPIRED)
    vault.maintain()
    tick(vault, "Restore", "-")
    vault.maintain("2026-04-01")
    assert "kafka" not in vault.read(MEMORY) + vault.read(REVIEW)


def test_a_run_can_be_undone_and_is_not_done_again(vault):
    vault.memory(EXPIRED)
    before = vault.read(MEMORY)
    vault.maintain()
    tick(vault, "Undo")
    vault.maintain("2026-04-01")
    assert vault.read(MEMORY) == before and "**Undo**" not in vault.read(REVIEW)


def test_an_undo_that_cannot_be_made_says_so_and_the_run_goes_on(vault):
    vault.memory("- **Queue**: uses redis [last_used: 2026-03-10]\n" + EXPIRED)
    vault.maintain()
    vault.write(MEMORY, "# Memory\n\n## Anchors\n\n- **Landscape only**: portrait breaks the layout.\n\nAll new.\n")
    tick(vault, "Undo")
    [refusal] = [one for one in vault.maintain("2026-04-01")["findings"] if one["code"] == "edit-refused"]
    assert "cannot be undone" in refusal["message"] and "kafka" not in refusal["message"]


def test_a_private_entry_goes_by_its_id(vault):
    vault.memory(EXPIRED.replace("kafka", "kafka #private") + SOON.replace("redis", "redis #private"))
    vault.maintain()
    assert "**Restore**" in vault.read(REVIEW) and "**Keep**" in vault.read(REVIEW)
    assert not {"kafka", "redis", "broker", "Queue"} & set(vault.read(REVIEW).replace(":", " ").split())


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("- Answer:", "- Answer: The one in Mill Lane"),
        ("- Answer:", "- Answer:\n      The one in\n      Mill Lane"),
        ("- Answer:", "- Answer:\n\t- The one in Mill Lane"),
        ("    - Answer:\n", "The one in Mill Lane\n"),
    ],
)
@pytest.mark.parametrize("box", [" ", "x"])
def test_an_answer_becomes_the_owners_word_in_the_inbox(vault, old, new, box):
    vault.journal("03-30", "- The shop has two addresses on file.\n")
    answer(vault, {"action": "ask", "text": QUESTION, "from": ["10-journal/2026-03-30.md:1"]})
    vault.maintain()
    vault.replace(REVIEW, old, new)
    vault.replace(REVIEW, f"[ ] {QUESTION}", f"[{box}] {QUESTION}")
    vault.maintain("2026-04-01")
    assert vault.read(INBOX).endswith(f"- Asked “{QUESTION}”, the owner answered: The one in Mill Lane\n")
    assert vault.read(INBOX).count("Mill Lane") == 1
    vault.maintain("2026-04-02")
    assert QUESTION not in vault.read(REVIEW) and "Mill Lane" in vault.read("30-knowledge/*.md")
