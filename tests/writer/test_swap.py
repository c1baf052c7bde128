import errno
import os

import pytest

from strata.vault import saves
from strata.writer import files
from tests.vaults import ARCHIVE, EXPIRED, FRESH, HEAD, MEMORY


@pytest.fixture(params=["exchange", "no exchange"])
def during(request, vault, monkeypatch):
    """Lets another program act at the worst moment: after the last comparison, before the exchange."""
    vault.memory(EXPIRED + FRESH)
    monkeypatch.setattr(saves, "_LONGEST_SAVE_SECONDS", 0)
    if request.param == "no exchange":
        monkeypatch.setattr(files, "_rename", lambda *paths, **flags: False)
    exchange, waiting = files.exchange, []

    def interrupted(held, note):
        if note.name == "MEMORY.md" and waiting:
            waiting.pop()()
        return exchange(held, note)

    monkeypatch.setattr(files, "exchange", interrupted)
    return waiting.append


def test_a_late_append_goes_back_into_the_note(vault, during):
    during(lambda: vault.append(MEMORY, "- late\n"))
    vault.maintain()
    vault.maintain()
    assert vault.read(MEMORY) == HEAD + FRESH + "- late\n"


def test_a_late_save_becomes_a_conflict_copy_and_a_finding(vault, during):
    def save():
        vault.write("new.tmp", "- rewritten\n")
        os.replace(vault.root / "new.tmp", vault.root / MEMORY)

    during(save)
    assert [finding["code"] for finding in vault.maintain()["findings"]] == ["note-conflicted"]
    assert vault.read("00-brain/MEMORY (Strata conflicted copy*") == "- rewritten\n"


def test_a_descriptor_held_for_weeks_loses_nothing(vault, during):
    with open(vault.root / MEMORY, "ab", buffering=0) as agent:
        for day in ("2026-03-31", "2026-04-01", "2026-04-10"):
            vault.maintain(day)
        agent.write(b"- much later\n")
        vault.maintain("2026-04-11")
    assert vault.read(MEMORY).count("- much later\n") == 1
    assert "kafka" in vault.read(".strata/local/machines/*/displaced/*.held")
    vault.maintain("2026-04-20")
    assert EXPIRED not in vault.read(".strata/local/machines/*/displaced/*.held")


def test_mode_owner_and_symlink_are_kept(vault, during, home):
    real = home / "real.md"
    os.replace(vault.root / MEMORY, real)
    (vault.root / MEMORY).symlink_to(real)
    real.chmod(0o640)
    if os.geteuid() == 0:
        os.chown(real, 1234, 5678)
    before = real.stat()
    vault.maintain()
    after = real.stat()
    assert (vault.root / MEMORY).is_symlink() and real.read_text() == HEAD + FRESH
    assert (after.st_mode, after.st_uid, after.st_gid) == (before.st_mode, before.st_uid, before.st_gid)


def test_a_note_on_another_file_system_is_staged_beside_itself(vault, monkeypatch):
    vault.memory(EXPIRED)
    rename = files._rename

    def across(source, target, **flags):
        if source.parent != target.parent:
            raise OSError(errno.EXDEV, "Invalid cross-device link")
        return rename(source, target, **flags)

    monkeypatch.setattr(files, "_rename", across)
    vault.maintain()
    assert (vault.read(MEMORY), vault.read("00-brain/.*.strata-held")) == (HEAD, HEAD + EXPIRED)


@pytest.mark.parametrize("change", ["edited", "deleted"])
def test_a_note_that_changes_after_the_plan_is_planned_again(vault, monkeypatch, change):
    vault.memory(EXPIRED + FRESH)
    replace, waiting = files.replace, [change]

    def after_the_intent(file, *arguments):
        replace(file, *arguments)
        if file.name == "intent.json" and waiting:
            vault.replace(MEMORY, "redis", "valkey") if waiting.pop() == "edited" else (vault.root / MEMORY).unlink()

    monkeypatch.setattr(files, "replace", after_the_intent)
    vault.maintain()
    expected = (HEAD + FRESH.replace("redis", "valkey"), 1) if change == "edited" else ("", 0)
    assert (vault.read(MEMORY), vault.read(ARCHIVE).count("kafka")) == expected


@pytest.mark.parametrize(
    "copy", ["MEMORY.sync-conflict-20260330-101112-ABCDEFG.md", "MEMORY (laptop's conflicted copy 2026-03-30).md", None]
)
def test_a_conflicted_or_read_only_note_is_reported_and_left(vault, copy):
    vault.memory(EXPIRED)
    vault.write(f"00-brain/{copy}", "[[Gone]]") if copy else (vault.root / MEMORY).chmod(0o444)
    codes = [finding["code"] for finding in vault.maintain()["findings"]]
    assert codes == ["note-conflicted" if copy else "edit-refused", "entry-expired"]
    assert (vault.read(MEMORY), vault.read(ARCHIVE)) == (HEAD + EXPIRED, "")
