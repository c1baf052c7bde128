"""The schedule, on a simulated clock."""

import os
import random
import time
from collections import Counter
from datetime import UTC, date, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from strata.daemon import schedule
from strata.daemon.schedule import Schedule
from strata.model import clock
from strata.model.errors import StrataError
from strata.records.history import History
from tests.vaults import EXPIRED, MEMORY, STATUS


class Machine:
    def __init__(self, vault, monkeypatch, start, zone="UTC", time_of_day="09:30"):
        vault.write(
            "strata.yaml", f"timezone: {zone}\nschedule: {time_of_day}\nkeep_history_days: 1\nundo_hold_days: 1\n"
        )
        monkeypatch.setattr(clock, "now", lambda name: self.now.astimezone(ZoneInfo(name)))
        self.vault, self.now, self.awake_for, self.runs = vault, start.replace(tzinfo=UTC), 0, []
        self.restart()

    def restart(self):
        self.schedule, self.session = Schedule(lambda: self.awake_for), self.vault.session()

    def tick(self, **passed):
        self.now += timedelta(**passed)
        self.awake_for += abs(timedelta(**passed).total_seconds())
        if self.schedule.run_what_is_due(self.session):
            self.runs.append(History(self.vault.root).runs[-1])


@pytest.mark.parametrize(
    ("zone", "due"), [("America/New_York", "01:30"), ("Europe/Berlin", "02:30"), ("America/Santiago", "00:30")]
)
def test_a_year_of_sleeps_restarts_and_both_clock_changes(empty, monkeypatch, zone, due):
    empty.write("note.md", "Text.\n")
    machine, chance = Machine(empty, monkeypatch, datetime(2026, 1, 1), zone, due), random.Random(7)
    awake_in = set()
    monkeypatch.setattr(os, "fsync", lambda descriptor: None)
    monkeypatch.setattr("strata.commands.maintain.write_overviews", lambda *arguments: None)
    while machine.now.year == 2026:
        luck = chance.random()
        if luck < 0.01:
            machine.restart()
        machine.tick(minutes=chance.randint(300, 4_000) if luck < 0.004 else -90 if luck > 0.998 else 15)
        # Worked out on the wall clock alone. Back in a repeated hour, the day has already been counted.
        local = machine.now.astimezone(ZoneInfo(zone))
        awake_in.add(local.date() - timedelta(f"{local:%H:%M}" < due))
    assert Counter(run.due for run in machine.runs) == Counter(awake_in)
    assert 300 < len(awake_in) < 365


def test_the_first_start_runs_at_once_and_then_on_time(vault, monkeypatch):
    machine = Machine(vault, monkeypatch, datetime(2026, 3, 31, 9, 28))
    for _ in range(5):
        machine.tick(minutes=1)
    assert [(run.due, f"{run.started:%H:%M}") for run in machine.runs] == [
        (date(2026, 3, 30), "09:29"),
        (date(2026, 3, 31), "09:30"),
    ]


def test_a_run_by_hand_counts_and_a_clock_that_was_wrong_does_not(vault, monkeypatch):
    machine = Machine(vault, monkeypatch, datetime(2026, 3, 31, 10))
    vault.maintain()
    machine.tick(minutes=1)
    machine.tick(days=400)
    machine.tick(days=-399)
    assert [run.due for run in machine.runs] == [date(2027, 5, 5), date(2026, 4, 1)]


def test_a_failed_run_is_retried_with_back_off(vault, monkeypatch):
    machine, tries = Machine(vault, monkeypatch, datetime(2026, 3, 31, 10)), []
    maintain = schedule.maintain

    def failing(*arguments, **keywords):
        tries.append(machine.awake_for // 60)
        if len(tries) < 5:
            raise StrataError("The disk is full.")
        return maintain(*arguments, **keywords)

    monkeypatch.setattr(schedule, "maintain", failing)
    machine.tick(minutes=0)
    assert machine.schedule.error == "The disk is full."
    for _ in range(60):
        machine.tick(minutes=1)
    assert (tries, machine.schedule.error, len(machine.runs)) == ([0, 1, 3, 7, 15], "", 1)


@pytest.mark.parametrize("lies_still", [True, False])
def test_a_busy_note_is_put_off_and_returned_to_that_day(vault, monkeypatch, lies_still):
    vault.memory(EXPIRED)
    vault.project(status=EXPIRED)
    os.utime(vault.root / STATUS, (time.time() - 600,) * 2)
    machine = Machine(vault, monkeypatch, datetime(2026, 3, 31, 10))
    machine.tick(minutes=0)
    machine.tick(minutes=1)
    assert "kafka" in vault.read(MEMORY) and "kafka" not in vault.read(STATUS)
    if lies_still:
        os.utime(vault.root / MEMORY, (time.time() - 600,) * 2)
    machine.tick(minutes=2 if lies_still else 61)
    machine.tick(minutes=10)
    assert "kafka" not in vault.read(MEMORY)
    assert [run.command for run in machine.runs] == ["maintain", "follow-up"]


def test_only_the_named_machine_maintains(vault):
    vault.write("strata.yaml", "maintainer: some-other-machine\n")
    before = vault.tree()
    vault.run("daemon --once")
    assert vault.tree() == before
    vault.write("strata.yaml", f"maintainer: {os.uname().nodename.upper()}\n")
    vault.run("daemon --once")
    vault.run("daemon --once")
    assert len(vault.run("log --json").json) == 1
