"""Writes each day's summary, and keeps it true to its journals until someone writes in it."""

from datetime import date, timedelta

from strata.language.topics import Topic
from strata.markdown.quoting import excerpt, inert, wikilink
from strata.markdown.secrets import MASK
from strata.model.change import Action
from strata.model.note import Note
from strata.model.statement import Statement
from strata.plans import own_notes
from strata.plans.plan import Plan
from strata.records.generated_notes import generated_note, is_as_written, seal
from strata.statements.highlights import highlights, main_points
from strata.statements.store import entry_of
from strata.vault.snapshot import Snapshot

_MOST_IN_A_SECTION = 10


def summarise(plan: Plan) -> None:
    vault = plan.vault
    for back in range(vault.settings.summary_days, 0, -1):
        day = vault.today - timedelta(back)
        path = vault.own_path(f"{vault.layout.paths.summaries}/{day}.md", "summary")
        if _is_due(vault, day, path):
            journals = map(vault.note, vault.journals.get(day, ()))
            if notes := [
                note for note in journals if note.entries and not (note.outline.generated or note.is_of_conversations)
            ]:
                change = own_notes.rewrite(plan.vault, path, "summary", _summary(vault, day, notes))
                plan.attempt([change], [Action("summarised", path, str(day))])


def _is_due(vault: Snapshot, day: date, path: str) -> bool:
    if not vault.exists(path):
        return True
    is_behind = any(vault.modified_ns(journal) > vault.modified_ns(path) for journal in vault.journals.get(day, ()))
    return (is_behind or (vault.today - day).days == 1) and is_as_written(vault.note(path))


def _summary(vault: Snapshot, day: date, notes: list[Note]) -> str:
    lines = highlights(vault, notes)
    by_topic = {topic: [line for line in lines if lines[line] is topic] for topic in Topic}
    shown = {topic: _best(some) for topic, some in by_topic.items()}
    told = [line for some in shown.values() for line in some]
    sections = _section("The day", [_item(vault, point) for point in main_points(vault, notes, told)])
    for topic, some in shown.items():
        left_out = len(by_topic[topic]) - len(some)
        rest = [f"- and {left_out} more in the journal"] if left_out else []
        sections += _section(topic.value, [*(_item(vault, line) for line in some), *rest])
    sources = ", ".join(wikilink(note.path) for note in notes)
    body = "\n\n".join([f"# Summary of {day:%A} {day}", f"From {sources}.", *(sections or ["Nothing to summarise."])])
    return generated_note("summary", body, date=day, seal=seal(body))


def _best(lines: list[Statement]) -> list[Statement]:
    """Where there are too many, those that say themselves what they are, and then those that score best."""
    best = sorted(lines, key=lambda line: (not line.worth.is_stated, -line.worth.score))[:_MOST_IN_A_SECTION]
    return [line for line in lines if line in best]


def _section(title: str, items: list[str]) -> list[str]:
    return [f"## {title}", "\n".join(items)] if items else []


def _item(vault: Snapshot, statement: Statement) -> str:
    entry = entry_of(vault, statement)
    heading = entry.headings[-1].text if entry and entry.headings and MASK not in entry.headings[-1].text else ""
    return f"- {inert(excerpt(statement.text, 240))} {wikilink(statement.path, heading=heading, label='↗')}"
