import time
from types import SimpleNamespace

import pytest

from strata.daemon.monitor import Monitor
from strata.run import session
from strata.search import rows
from strata.vault import disk
from strata.writer.local import locked
from tests.vaults import REVIEW, STATUS


@pytest.fixture
def ticked(vault):
    """The target has just been typed in."""
    vault.project()
    vault.journal("03-30", "- [x] atlas: released version 2.0 #milestone\n")
    vault.maintain()
    vault.append(STATUS, "- Being typed\n")
    vault.replace(REVIEW, "- [ ]", "- [x]")
    return vault


def test_a_tick_whose_target_is_busy_is_applied_once_the_note_is_still(ticked, monkeypatch):
    ticked.write("strata.yaml", "quiet_seconds: 600\n")
    monitor = Monitor(ticked.session())
    monitor.start()
    for _ in range(2):
        monitor.act_on_ticks()
    assert "version 2.0" not in ticked.read(STATUS)
    # Only time passes: no file changes, so nothing makes the daemon check the vault again.
    monkeypatch.setattr(session, "time", SimpleNamespace(time=lambda: time.time() + 601))
    for _ in range(2):
        monitor.act_on_ticks()
    assert ticked.read(STATUS).count("version 2.0") == 1 and "- Being typed\n" in ticked.read(STATUS)


def test_a_tick_is_applied_once_the_lock_is_free(ticked):
    ticked.write("strata.yaml", "quiet_seconds: 0\n")
    monitor = Monitor(ticked.session())
    monitor.start()
    with locked(ticked.root, "maintain", 1):
        monitor.act_on_ticks()
    assert "version 2.0" not in ticked.read(STATUS)
    monitor.act_on_ticks()
    assert ticked.read(STATUS).count("version 2.0") == 1


def test_it_indexes_what_has_changed_so_that_a_search_need_not(vault, monkeypatch):
    stamp_key = disk.stamp_key
    monkeypatch.setattr(disk, "stamp_key", lambda stamp, now: stamp_key(stamp, now + 10**10))
    monitor = Monitor(vault.session())
    monitor.start()
    assert monitor.warm_the_index() and not monitor.warm_the_index()
    vault.write("Kiln.md", "It cools in nine hours.\n")
    assert monitor.recheck() and monitor.warm_the_index()
    monkeypatch.setattr(rows, "indexed", None)
    assert vault.search("cools")[0]["path"] == "Kiln.md"
