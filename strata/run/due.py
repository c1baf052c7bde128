"""When maintenance is due. The vault's history, not a timer, says whether it has happened."""

from datetime import date, datetime, timedelta

from strata.model.clock import zone_named
from strata.model.settings import Settings
from strata.records.history import History
from strata.records.runs import DAILY, Run
from strata.records.settings_file import time_of_day
from strata.run.session import Session
from strata.writer.machine import host_name, machine, short_name


def due_time(day: date, settings: Settings) -> datetime:
    """A time that a clock change repeats is due the first time; one that it skips, just after."""
    zone = zone_named(settings.timezone)
    on_the_wall = datetime.combine(day, time_of_day(settings.schedule), zone)
    return datetime.fromtimestamp(on_the_wall.timestamp(), zone).astimezone(zone)


def last_due_day(now: datetime, settings: Settings) -> date:
    today = now.date()
    return today if due_time(today, settings).timestamp() <= now.timestamp() else today - timedelta(1)


def run_for(day: date, history: History, settings: Settings) -> Run | None:
    """The finished run that answers for a due day: the daemon's, or one by hand since the due time."""
    opens, closes = due_time(day, settings).timestamp(), due_time(day + timedelta(1), settings).timestamp()
    for run in reversed(history.runs):
        by_hand = run.due is None and opens <= run.started.timestamp() < closes
        if run.command == DAILY and run.finished and (run.due == day or by_hand):
            return run
    return None


def last_maintenance(history: History) -> Run | None:
    return next((run for run in reversed(history.runs) if run.is_maintenance), None)


def is_maintainer(settings: Settings) -> bool:
    return not settings.maintainer or short_name(settings.maintainer) in (machine(), host_name())


def run_times(session: Session) -> tuple[datetime | None, datetime]:
    """When the last finished run began, and when the next is due, which may be in the past."""
    history, settings = History(session.root), session.settings
    last = next((run.started for run in reversed(history.runs) if run.finished and run.is_maintenance), None)
    day = last_due_day(session.now(), settings)
    if run_for(day, history, settings):
        day += timedelta(1)
    return last, due_time(day, settings)
