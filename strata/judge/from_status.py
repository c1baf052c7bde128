"""L3 to L2: what is confirmed, likely to be needed, and has not changed for a month."""

from collections.abc import Iterator
from datetime import date

from strata.judge.gate import objection_to
from strata.judge.judgement import Judgement, place_of, refuse, suggest
from strata.language.signals import Signal
from strata.language.topics import Topic, heading_topic
from strata.markdown.dates import dates_in
from strata.markdown.quoting import plain
from strata.memory.facts import field_date
from strata.memory.lifetimes import lifetimes
from strata.model.note import Entry
from strata.vault.layout import Role
from strata.vault.snapshot import Snapshot

_CONFIRMED = Signal("confirmed")
_DECISION = Signal("decision")
_ONE_OCCASION = Signal("one_occasion")


def from_status(vault: Snapshot) -> Iterator[Judgement]:
    return (_judge(vault, entry) for entry in vault.entries(Role.STATUS))


def _judge(vault: Snapshot, entry: Entry) -> Judgement:
    text, heading = plain(entry.text), entry.section
    is_decision = entry.has_tag("decision") or heading_topic(heading) is Topic.DECISION or _DECISION.search(text)
    if not (is_decision or _CONFIRMED.search(text) or _CONFIRMED.search(heading)):
        return refuse(entry, "it does not say that it is confirmed, decided or verified")
    if objection := objection_to(vault, entry):
        return refuse(entry, objection)
    if _ONE_OCCASION.search(text):
        return refuse(entry, "it is about one occasion, and will not be needed again")
    days, needed = (vault.today - _unchanged_since(vault, entry)).days, vault.settings.stable_days
    if days < needed:
        return refuse(entry, f"it is known to be unchanged for {max(days, 0)} of {needed} days")
    project = vault.project_at(entry.path)
    if not project or not project.core:
        return refuse(entry, "its project has no core note")
    return suggest(
        entry.text,
        move=("L3", "L2"),
        reason=f"Confirmed, and unchanged for {days} days.",
        evidence=[place_of(entry)],
        destination=project.core,
        worth=4,
        sections=("Decisions", "决策", "Facts") if is_decision else ("Facts", "事实", "Notes"),
        entry=entry,
    )


def _unchanged_since(vault: Snapshot, entry: Entry) -> date:
    """By a date in it or in its heading, else by its lifetime."""
    if stated := [day for day in dates_in(entry.text) or dates_in(entry.section) if day <= vault.today]:
        return max(stated)
    lifetime = lifetimes(vault).of(entry)
    last_changed = lifetime.last_changed or vault.today
    if last_changed != lifetime.first_seen:
        return last_changed
    return min(last_changed, field_date(entry, "recorded") or last_changed)
