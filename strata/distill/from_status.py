"""L3 to L2: what is confirmed, likely to be needed, and has not changed for a month."""

from collections.abc import Iterator
from datetime import date

from strata.distill.gate import objection_to
from strata.distill.verdict import Verdict, no, place_of, yes
from strata.language.cues import CONFIRMED, DECIDED, Cue, Topic, heading_topic
from strata.markdown.dates import dates_in
from strata.markdown.quoting import plain
from strata.memory.facts import field_date
from strata.model.note import Entry
from strata.vault.layout import Role
from strata.vault.snapshot import Snapshot

_ONE_OFF = Cue(r"\b(?:meeting|call with|appointment|lunch|dinner|flight|interview|stand-?up)\b|会议|开会|面试")


def from_status(vault: Snapshot) -> Iterator[Verdict]:
    for entry in vault.entries(Role.STATUS):
        project, text = vault.project_at(entry.path), plain(entry.text)
        heading = entry.headings[-1].text if entry.headings and entry.headings[-1].level > 1 else ""
        decided = entry.has_tag("decision") or heading_topic(heading) is Topic.DECISION or DECIDED.search(text)
        if not (decided or CONFIRMED.search(text) or CONFIRMED.search(heading)):
            yield no(entry, "it does not say that it is confirmed, decided or verified")
        elif objection := objection_to(vault, entry):
            yield no(entry, objection)
        elif _ONE_OFF.search(text):
            yield no(entry, "it is about one occasion, and will not be needed again")
        elif (days := (vault.today - _unchanged_since(vault, entry, heading)).days) < vault.settings.stable_days:
            yield no(entry, f"it is known to be unchanged for {max(days, 0)} of {vault.settings.stable_days} days")
        elif not project or not project.core:
            yield no(entry, "its project has no core note")
        else:
            sections = ("Decisions", "决策", "Facts") if decided else ("Facts", "事实", "Notes")
            yield yes(
                entry.text,
                "L3>L2",
                f"Confirmed, and unchanged for {days} days.",
                [place_of(entry)],
                project.core,
                sections,
                4,
            )


def _unchanged_since(vault: Snapshot, entry: Entry, heading: str) -> date:
    first_seen = vault.history.state.first_seen.get(entry.id, vault.today)
    past = [day for day in dates_in(entry.text) or dates_in(heading) if day <= vault.today]
    return max(past) if past else min(first_seen, field_date(entry, "recorded") or first_seen)
