import shutil

import pytest

from tests.vaults import EXPIRED, MEMORY


def as_synced(vault):
    """Obsidian Sync carries neither."""
    vault.maintain(today="2026-03-29")
    shutil.rmtree(vault.root / ".strata")
    (vault.root / "strata.yaml").unlink(missing_ok=True)
    vault.memory(EXPIRED)
    return vault


@pytest.mark.parametrize(
    "settings", ["auto_archive_days: 365\n", "paths:\n  index: Home\n  log: Log\n  reports: Reports\n"]
)
def test_a_second_machine_holds_off_and_says_why(vault, settings):
    vault.write("strata.yaml", settings)
    as_synced(vault).run("remember 'A capture is still taken'")
    before = vault.tree()
    said = [vault.run("daemon --once").err, vault.run("maintain", code=2).err, vault.run("status").out]
    assert all("synced copy" in text for text in [*said, vault.run("doctor").out]) and vault.tree() == before
    vault.write("strata.yaml", "quiet_seconds: 0\n")
    vault.run("daemon --once")
    assert EXPIRED not in vault.read(MEMORY)


def test_where_the_first_machine_goes_by_the_defaults_a_person_may_maintain(vault):
    assert "synced copy" in as_synced(vault).run("daemon --once").err and EXPIRED in vault.read(MEMORY)
    assert "where it was made" in vault.run("undo", code=2).err
    assert vault.maintain()["archived_count"] == 1
