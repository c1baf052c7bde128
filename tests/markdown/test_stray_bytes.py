"""One byte that is not UTF-8 hides no note, and is never written back as its replacement."""

import pytest

from tests.vaults import EXPIRED, HEAD, INBOX, MEMORY

CAFE = "- The café opens at 8\n".encode("cp1252")


def test_the_rest_is_read_and_the_byte_is_reported(vault):
    vault.write(MEMORY, HEAD.encode() + CAFE + b"- Pay is low #private\n")
    [finding] = vault.findings("note-unreadable")
    assert (finding["path"], finding["line"]) == (MEMORY, 9)
    context = vault.run("context").out
    assert "Landscape only" in context and "opens at 8" in context and "Pay" not in context
    assert [hit["status"] for hit in vault.search("opens")] == ["active"]


@pytest.mark.parametrize(
    "command",
    ["maintain", "forget Landscape", "tidy --yes", "erase kafka --yes", "remember 'Opens at 9' --replaces opens"],
)
def test_no_command_edits_it(vault, command):
    vault.write("strata.yaml", "autopilot: true\nmemory_max_lines: 9\n")
    vault.write(MEMORY, data := HEAD.encode() + CAFE + EXPIRED.encode())
    vault.run("remember 'Always lock the shed' --kind preference")
    vault.run(command, code=...)
    assert vault.tree()[MEMORY] == data and "lock the shed" in vault.read(INBOX)


def test_its_sound_lines_are_filed_from_a_journal(vault):
    vault.write("strata.yaml", "autopilot: true\n")
    rules = "- The owner said: always lock the shed.\n- The owner said: never book the café.\n"
    vault.journal("03-30", rules.encode("cp1252"))
    vault.maintain()
    assert "lock the shed" in vault.read(MEMORY) and "never book" not in vault.read(MEMORY)


def test_a_withdrawal_still_holds_and_the_log_goes_on(vault):
    vault.memory("- The guest network is called visitors\n")
    vault.run("forget guest")
    vault.maintain()
    for path in ("60-learnings/archive/withdrawn.md", "00-brain/log.md", "00-brain/index.md"):
        vault.write(path, vault.tree()[path] + CAFE)
    vault.maintain("2026-04-01")
    assert "withdrawn" in vault.run("remember 'The guest network is called visitors'", code=2).err
    assert sum(data.endswith(CAFE) for data in vault.tree().values()) == 3


def test_the_context_says_so_if_it_cannot_read_a_note_at_all(vault):
    vault.write(MEMORY, HEAD.encode("utf-16"))
    assert f"{MEMORY} cannot be read" in vault.run("context").out
