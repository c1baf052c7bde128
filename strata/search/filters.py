"""Filters that narrow a search, and the SQL for them."""

from datetime import date
from typing import NamedTuple

from strata.memory.visibility import Reason, View

_TAGGED = "(instr(tags, ' ' || ? || ' ') OR instr(tags, ' ' || ? || '/'))"


class Condition(NamedTuple):
    """A WHERE clause for the index's table of entries. What a user typed is only ever among the values."""

    sql: str
    values: list[str]


class Filter(NamedTuple):
    tags: tuple[str, ...] = ()
    project: str = ""
    stratum: str = ""
    since: date | None = None
    until: date | None = None
    decisions: bool = False
    procedures: bool = False
    conversations: bool = True


NO_FILTER = Filter()
_EVERY_ROW = Condition("1", [])


def condition_for(wanted: Filter, view: View) -> Condition:
    """The filter as SQL. The view judges each hit later, but counts here too, lest hidden rows crowd others out."""
    conditions = [Condition(_TAGGED, [tag.lstrip("#").lower()] * 2) for tag in wanted.tags]
    optional = [
        (view.hides(Reason.PRIVATE), Condition("NOT is_private", [])),
        (view.hides(Reason.OTHER_PROJECT), Condition("project IN ('', ?)", [view.audience.project])),
        (wanted.project, Condition("project = ?", [wanted.project])),
        (wanted.stratum, Condition("lower(stratum) = lower(?)", [wanted.stratum])),
        (wanted.since, Condition("day >= ?", [str(wanted.since)])),
        (wanted.until, Condition("day <= ?", [str(wanted.until)])),
        (wanted.decisions, Condition("is_decision", [])),
        (not wanted.conversations, Condition("NOT is_of_a_conversation", [])),
        (wanted.procedures, Condition("is_procedure", [])),
    ]
    conditions += [condition for applies, condition in optional if applies]
    if not conditions:
        return _EVERY_ROW
    return Condition(
        " AND ".join(sql for sql, _ in conditions), [value for _, values in conditions for value in values]
    )
