import pytest

from tests.vaults import ARCHIVE, EXPIRED, HEAD, MEMORY

OLD, TODAY = "[last_used: 2026-01-10] ⚡", "[last_used: 2026-03-31]"


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    "text",
    [
        f"- a\n- kafka {OLD}\n  - child\n\n## Later\n",
        f"- parent\n\t- kafka {OLD}\n- b\n",
        f"| h |\n| - |\n| a |\n| kafka {OLD} |\n\nText.\n",
        f"| h |\n| - |\n| kafka {OLD} |\n",
        f"Allowed:\n- kafka {OLD}\n- b\n\nForbidden:\n- c\n",
        f"| h |\n| - |\n| kafka {OLD} |\n| b |\n\n| other | table |\n| - | - |\n| c | d |\n",
    ],
)
def test_an_entry_goes_home_with_today_in_its_tag(vault, text, newline):
    vault.write(MEMORY, (HEAD + text).replace("\n", newline))
    vault.maintain()
    vault.run("restore kafka")
    assert vault.read(MEMORY) == (HEAD + text).replace(OLD, TODAY).replace("\n", newline)
    assert "kafka" not in vault.read(ARCHIVE)


def test_a_heading_that_is_gone_is_written_again(vault):
    vault.memory(EXPIRED)
    vault.maintain()
    vault.replace(MEMORY, "\n## Context\n\n", "")
    vault.run("restore 'old broker'")
    assert vault.read(MEMORY) == HEAD + EXPIRED.replace("2026-01-10", "2026-03-31")


def test_several_matches_list_their_ids(vault):
    vault.memory(EXPIRED + EXPIRED.replace("Old", "Older"))
    vault.maintain()
    choices = vault.run("restore kafka", code=2).err.splitlines()[1:]
    vault.run(f"restore {choices[1].split()[0]}")
    assert len(choices) == 2 and "Older" in vault.read(MEMORY) and "Old " not in vault.read(MEMORY)


@pytest.mark.parametrize(("command", "back"), [("restore landscape", True), ("restore --dismiss landscape", False)])
def test_a_lost_anchor_is_restored_or_dismissed(vault, command, back):
    vault.maintain()
    vault.write(MEMORY, "# Memory\n\n## Anchors\n\n- **Other**: stays.\n")
    vault.maintain()
    vault.run(command)
    assert vault.codes() == [] and vault.maintain()["ok"] and vault.codes() == []
    assert ("portrait breaks" in vault.read(MEMORY)) == back


def test_an_edited_archive_cannot_send_an_entry_out_of_the_vault(vault):
    vault.memory(EXPIRED)
    vault.maintain()
    vault.replace("60-learnings/archive/2026-03-31.md", '"path":"00-brain', '"path":"..')
    assert "no memory note" in vault.run("restore kafka", code=2).err
