"""Writes each day's summary, and keeps it true to its journals until someone writes in it."""

from datetime import date, timedelta

from strata.judge.highlights import Highlight, highlights
from strata.language.topics import Topic
from strata.markdown.quoting import excerpt, inert, wikilink
from strata.markdown.secrets import MASK
from strata.model.change import Action
from strata.model.note import Note
from strata.plans import own_notes
from strata.plans.plan import Plan
from strata.records.generated_notes import generated_note, is_as_written, seal
from strata.vault.snapshot import Snapshot

_MOST_IN_A_SECTION = 15
_MOST_OTHER_LINES = 8


def summarise(plan: Plan) -> None:
    vault = plan.vault
    for back in range(vault.settings.summary_days, 0, -1):
        day = vault.today - timedelta(back)
        path = vault.own_path(f"{vault.layout.paths.summaries}/{day}.md", "summary")
        if _is_due(vault, day, path):
            journals = map(vault.note, vault.journals.get(day, ()))
            if notes := [note for note in journals if note.entries and not note.outline.generated]:
                change = own_notes.rewrite(plan.vault, path, "summary", _summary(vault, day, notes))
                plan.attempt([change], [Action("summarised", path, str(day))])


def _is_due(vault: Snapshot, day: date, path: str) -> bool:
    if not vault.exists(path):
        return True
    is_behind = any(vault.modified_ns(journal) > vault.modified_ns(path) for journal in vault.journals.get(day, ()))
    return (is_behind or (vault.today - day).days == 1) and is_as_written(vault.note(path))


def _summary(vault: Snapshot, day: date, notes: list[Note]) -> str:
    lines = highlights(vault, notes)
    sections = []
    for topic in Topic:
        sections += _section(topic.value, [line for line in lines if line.topic is topic], _MOST_IN_A_SECTION)
    if not sections:
        sections.append("No decision, finished work, blocker, lesson or open task stands out.")
        sections += _section("Also noted", [line for line in lines if not line.entry.parent], _MOST_OTHER_LINES)
    sources = ", ".join(wikilink(note.path) for note in notes)
    body = "\n\n".join([f"# Summary of {day:%A} {day}", f"From {sources}.", *sections])
    return generated_note("summary", body, date=day, seal=seal(body))


def _section(title: str, lines: list[Highlight], most: int) -> list[str]:
    """Where there are too many, those that say themselves what they are come first."""
    shown = sorted(lines, key=lambda line: not line.stated)[:most]
    items = [_item(line) for line in lines if line in shown]
    if len(lines) > most:
        items.append(f"- and {len(lines) - most} more in the journal")
    return [f"## {title}", "\n".join(items)] if items else []


def _item(line: Highlight) -> str:
    entry = line.entry
    heading = entry.headings[-1].text if entry.headings and MASK not in entry.headings[-1].text else ""
    return f"- {inert(excerpt(line.text, 240))} {wikilink(entry.path, heading=heading, label='↗')}"
