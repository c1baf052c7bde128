"""When maintenance is due. The vault's history, not a timer, says whether it has happened."""

from datetime import date, datetime, timedelta

from strata.model.clock import zone_named
from strata.model.history import Run
from strata.model.settings import Settings
from strata.vault.history import History
from strata.vault.settings_file import time_of_day
from strata.writer.local import machine

DAILY = "maintain"
FOLLOW_UP = "follow-up"


def due_time(day: date, settings: Settings) -> datetime:
    """A time that a clock change repeats is due the first time; one that it skips, just after."""
    zone = zone_named(settings.timezone)
    return datetime.fromtimestamp(
        datetime.combine(day, time_of_day(settings.schedule), zone).timestamp(), zone
    ).astimezone(zone)


def last_due_day(now: datetime, settings: Settings) -> date:
    today = now.date()
    return today if due_time(today, settings).timestamp() <= now.timestamp() else today - timedelta(1)


def run_for(day: date, history: History, settings: Settings) -> Run | None:
    """The finished run that answers for a due day: the daemon's, or one by hand since the due time."""
    opens, closes = (due_time(each, settings).timestamp() for each in (day, day + timedelta(1)))
    for run in reversed(history.runs):
        by_hand = run.due is None and opens <= run.started.timestamp() < closes
        if run.command == DAILY and run.finished and (run.due == day or by_hand):
            return run
    return None


def last_maintenance(history: History) -> Run | None:
    return next((run for run in reversed(history.runs) if run.command in (DAILY, FOLLOW_UP)), None)


def is_maintainer(settings: Settings) -> bool:
    return not settings.maintainer or machine(settings.maintainer) == machine()
