"""The daemon. All its work is done on one thread; the watcher, the alarm and signals only wake that."""

import gc
import logging
import os
import signal
import time
from contextlib import suppress
from queue import Empty, SimpleQueue

from apscheduler.schedulers.background import BackgroundScheduler
from msgspec.structs import replace

from strata.daemon import announce
from strata.daemon.monitor import Monitor, news_of
from strata.daemon.schedule import Schedule
from strata.daemon.watch import Watch
from strata.model.errors import StrataError
from strata.records.daemon_status import Status, status_file
from strata.run import due
from strata.run.daemon_lock import the_only_daemon
from strata.run.session import Session
from strata.writer.local import store

_BEAT_SECONDS = 2
_STILL_SECONDS = 0.25
_LONGEST_DEBOUNCE_SECONDS = 1.2
_SWEEP_SECONDS = 300

log = logging.getLogger("strata")


def run_once(session: Session) -> None:
    """For a timer or cron: does what is due, if anything is."""
    signals: list[int] = []
    usual = signal.signal(signal.SIGTERM, lambda number, frame: signals.append(number))
    schedule = Schedule(is_stopping=lambda: bool(signals))
    result = schedule.run_what_is_due(session)
    signal.signal(signal.SIGTERM, usual)
    if schedule.error:
        raise StrataError(schedule.error)
    if result and session.settings.notify:
        announce.on_the_desktop(news_of(session, result))


class Daemon:
    def __init__(self, session: Session) -> None:
        self._monitor = Monitor(session)
        self._schedule = Schedule(is_stopping=lambda: self._stopping)
        # Unlike an Event, a SimpleQueue may be used from a signal handler.
        self._wakes: SimpleQueue[None] = SimpleQueue()
        self._watch = Watch(session.root, lambda: self._wakes.put(None))
        self._alarm = BackgroundScheduler(timezone="UTC")
        self._published = Status()
        self._stopping = False
        self._reloading = False
        self._swept = time.monotonic()

    def run(self) -> None:
        root = self._monitor.session.root
        for number in (signal.SIGTERM, signal.SIGINT, signal.SIGHUP):
            signal.signal(number, lambda number, frame: self._signalled(number))
        with the_only_daemon(root):
            # Before any thread starts, a cold scan can use all cores.
            self._monitor.start()
            _free_the_snapshot()
            self._alarm.start()
            self._watch.tend(poll=self._monitor.session.settings.poll)
            self._publish()
            announce.to_systemd("READY=1")
            log.info("Looking after %s.", root)
            # What changed between the first check and the watch's start raised no event.
            self._recheck()
            while not self._stopping:
                self._beat()
                self._sleep()
            announce.to_systemd("STOPPING=1")
            self._watch.stop()
            self._alarm.shutdown(wait=False)
        log.info("Stopped.")

    def _signalled(self, number: int) -> None:
        if number == signal.SIGHUP:
            self._reloading = True
        else:
            self._stopping = True
        self._wakes.put(None)

    def _beat(self) -> None:
        announce.to_systemd("WATCHDOG=1")
        time.tzset()
        restarted = self._watch.tend(poll=self._monitor.session.settings.poll)
        if self._reloading:
            log.info("Reloading.")
            self._reloading = False
            self._schedule.look_again()
            self._recheck(force=True)
        elif self._watch.take_change() or restarted or self._monitor.is_outdated():
            self._recheck()
        elif time.monotonic() - self._swept > _SWEEP_SECONDS and self._recheck():
            # A change that raised no event means that the watch has died without a word.
            self._watch.stop()
        if self._stopping:
            return
        self._monitor.act_on_ticks()
        before = self._schedule.error, self._schedule.holding_off
        ran = self._schedule.run_what_is_due(self._monitor.session)
        if not self._stopping and (ran or (self._schedule.error, self._schedule.holding_off) != before):
            _free_the_snapshot()
            self._recheck(force=True)
        is_still = time.monotonic() - self._watch.last_event > _BEAT_SECONDS
        if is_still and not self._stopping and self._monitor.warm_the_index():
            _free_the_snapshot()

    def _sleep(self) -> None:
        """Until the next beat or, once woken by an edit, until the edits pause."""
        with suppress(Empty):
            self._wakes.get(timeout=min(_BEAT_SECONDS, announce.between_pings() or _BEAT_SECONDS))
            latest = time.monotonic() + _LONGEST_DEBOUNCE_SECONDS
            while not self._stopping and time.monotonic() < min(latest, self._watch.last_event + _STILL_SECONDS):
                time.sleep(0.05)

    def _recheck(self, *, force: bool = False) -> bool:
        self._swept = time.monotonic()
        settings, was_absent = self._monitor.session.settings, self._monitor.vault_error
        changed = self._monitor.recheck(force=force)
        if settings != self._monitor.session.settings or (was_absent and not self._monitor.vault_error):
            self._schedule.look_again()
        if changed:
            if (news := self._monitor.take_news()) and self._monitor.session.settings.notify:
                announce.on_the_desktop(news)
            _free_the_snapshot()
        if changed or self._watch.method != self._published.watching:
            self._publish()
        return changed

    def _publish(self) -> None:
        monitor, session = self._monitor, self._monitor.session
        causes = monitor.vault_error, monitor.settings_error, self._schedule.error, self._schedule.holding_off
        errors = tuple(dict.fromkeys(filter(None, causes)))
        status = replace(self._published, running=True, pid=os.getpid(), watching=self._watch.method, errors=errors)
        if inspection := monitor.inspection:
            status = replace(
                status, ok=inspection.ok and not errors, health=inspection.health, findings=inspection.findings
            )
        with suppress(OSError, StrataError):
            last_run, next_run = due.run_times(session)
            if (retry_in := self._schedule.retry_in) is not None:
                next_run = session.now() + retry_in
            is_due_here = due.is_maintainer(session.settings) and not self._schedule.holding_off
            status = replace(status, last_run=last_run, next_run=next_run if is_due_here else None)
        self._published = status
        if status.next_run and status.next_run > session.now():
            # The alarm makes the run punctual. It sleeps through a suspend or a clock change, which the beat does not.
            self._alarm.add_job(
                self._wakes.put,
                "date",
                [None],
                run_date=status.next_run,
                id="due",
                replace_existing=True,
                misfire_grace_time=None,
            )
        announce.to_systemd(f"STATUS={announce.summary(status)}")
        try:
            store(status_file(session.root), status)
        except OSError as error:
            log.error("The status could not be saved: %s.", error.strerror)


def _free_the_snapshot() -> None:
    """It is full of reference cycles, so it would still be in memory while the next is taken."""
    gc.collect()
