import errno

import pytest
from watchdog import events

from strata.daemon import watch as watch_module
from strata.daemon.watch import Watch
from tests.vaults import eventually


@pytest.mark.parametrize(
    ("path", "wakes"),
    [("a.md", True), ("strata.yaml", True), (".git/a.md", False), (".strata/local/lock", False), ("agent.log", False)],
)
def test_what_wakes_it(empty, path, wakes):
    woken = []
    Watch(empty.root, lambda: woken.append(1)).dispatch(events.FileModifiedEvent(str(empty.root / path)))
    assert bool(woken) == wakes


def test_lost_events_are_asked_for_and_cause_a_recheck(empty):
    woken = []
    Watch(empty.root, lambda: woken.append(1)).dispatch(events.EventsLostEvent(str(empty.root), is_directory=True))
    assert woken and events.EventsLostEvent in watch_module._EVENTS


def test_reading_the_vault_does_not_wake_it(vault):
    seen = []
    watch = Watch(vault.root, lambda: None)
    watch.dispatch = lambda event: seen.append(event.src_path)
    watch.tend(poll=False)
    vault.check()
    vault.write("marker.md", "")
    eventually(lambda: seen)
    watch.stop()
    assert seen[0].endswith("marker.md")


def test_it_polls_and_says_so_when_the_system_has_no_watches_left(empty, monkeypatch):
    def exhausted(self):
        raise OSError(errno.ENOSPC, "inotify watch limit reached")

    monkeypatch.setattr(watch_module.Observer, "start", exhausted)
    watch = Watch(empty.root, lambda: None)
    assert watch.tend(poll=False) and not watch.tend(poll=False)
    assert "polling" in watch.method and "watch limit" in watch.method and watch.take_change()
