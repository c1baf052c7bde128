"""The one place that asks what time it is."""

import os
from datetime import date, datetime, tzinfo

from strata.model.errors import StrataError


def zone_named(name: str) -> tzinfo | None:
    """The named zone, or None for the machine's own."""
    if not name:
        return None
    from zoneinfo import ZoneInfo

    return ZoneInfo(name)


def now(timezone: str = "") -> datetime:
    """The local time, on the day that `STRATA_TODAY` names if it is set."""
    zone = zone_named(timezone)
    moment = datetime.now(zone)
    if day := os.environ.get("STRATA_TODAY", "").strip():
        try:
            moment = datetime.combine(date.fromisoformat(day), moment.timetz())
        except ValueError:
            raise StrataError(f"STRATA_TODAY must be a date such as 2026-03-31, not {day!r}.") from None
    return moment.astimezone(zone)
