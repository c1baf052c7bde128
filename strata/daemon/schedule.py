"""What unattended maintenance does when it wakes: the due run, a retry, or a return to the notes that were busy."""

import logging
import time
from collections.abc import Callable
from datetime import date, timedelta

from strata.commands.maintain import maintain
from strata.daemon import announce
from strata.model.errors import StoppedError, StrataError
from strata.model.results import Maintenance
from strata.plans.plan import never_busy
from strata.records.history import History
from strata.records.runs import FOLLOW_UP
from strata.report.names import tally
from strata.run import due
from strata.run.session import Session, plain_errors
from strata.run.synced_copy import why_to_hold_off

_FIRST_RETRY_SECONDS = 60
_LONGEST_RETRY_SECONDS = 3_600
_LONGEST_DELAY = timedelta(hours=1)
_LAST_MINUTES_OF_A_DAY = timedelta(minutes=5)
_BETWEEN_FOLLOW_UPS = timedelta(minutes=5)
_BUSY_RECHECK_SECONDS = 10

log = logging.getLogger("strata")


class Schedule:
    def __init__(
        self, monotonic: Callable[[], float] = time.monotonic, is_stopping: Callable[[], bool] = lambda: False
    ) -> None:
        self.holding_off = ""
        """Why this machine leaves the vault alone."""
        self._is_stopping = is_stopping
        self.error = ""
        """Why the last try failed."""
        self._monotonic = monotonic
        self._failures = 0
        self._not_before = 0.0
        self._settled: date | None = None
        """The due day for which nothing is left to do."""

    @property
    def retry_in(self) -> timedelta | None:
        return timedelta(seconds=max(0, self._not_before - self._monotonic())) if self.error else None

    def look_again(self) -> None:
        self._settled, self._not_before = None, 0

    def run_what_is_due(self, session: Session) -> Maintenance | None:
        """Cheap when there is nothing to do, so it can be called as often as is handy."""
        day = due.last_due_day(session.now(), session.settings)
        if day == self._settled or self._monotonic() < self._not_before or not due.is_maintainer(session.settings):
            return None
        try:
            with plain_errors(), announce.keeping_the_watchdog_calm():
                result = self._act(session, day)
        except StoppedError:
            return None
        except Exception as error:
            self.error = str(error) if isinstance(error, StrataError) else f"An unexpected {type(error).__name__}."
            delay = min(_LONGEST_RETRY_SECONDS, _FIRST_RETRY_SECONDS * 2**self._failures)
            self._failures += 1
            self._not_before = self._monotonic() + delay
            log.error("Maintenance failed, and is tried again in %d s: %s", delay, self.error)
            return None
        self.error, self._failures = "", 0
        if result:
            attention = sum(finding.needs_attention for finding in result.findings)
            log.info("Run %s: %s; %d to look at.", result.run, tally(result.changes) or "no change", attention)
        return result

    def _act(self, session: Session, day: date) -> Maintenance | None:
        history, is_busy = History(session.root), session.is_being_edited
        run = due.run_for(day, history, session.settings)
        self.holding_off = "" if run else why_to_hold_off(session.snapshot(), unattended=True)
        if self.holding_off:
            log.info("%s", self.holding_off)
            self._not_before = self._monotonic() + _LONGEST_RETRY_SECONDS
            return None
        if not run:
            return maintain(session, due=day, is_busy=is_busy, is_stopping=self._is_stopping)
        last = due.last_maintenance(history) or run
        if not last.deferred:
            self._settled = day
            return None
        # A note that is never left alone is edited all the same. The writer makes that safe; waiting is only polite.
        now = session.now()
        out_of_patience = now - run.started > _LONGEST_DELAY or (now + _LAST_MINUTES_OF_A_DAY).date() != now.date()
        if not out_of_patience and any(map(is_busy, last.deferred)):
            self._not_before = self._monotonic() + min(_BUSY_RECHECK_SECONDS, session.settings.quiet_seconds)
            return None
        if last.command == FOLLOW_UP and timedelta(0) <= now - last.started < _BETWEEN_FOLLOW_UPS:
            return None
        return maintain(session, command=FOLLOW_UP, is_busy=never_busy if out_of_patience else is_busy)
