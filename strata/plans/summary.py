"""A day's journals, boiled down to what was decided, finished, blocked, learned and left open."""

from collections.abc import Iterator
from datetime import date, timedelta
from typing import NamedTuple

from strata.language.cues import Topic, heading_topic, is_finished_heading, standing, stated_topic, topic_of
from strata.language.noise import STATUS_LINE, noise, shape
from strata.language.words import content_words, phrase_key
from strata.markdown.generated import generated_note, is_as_written, seal
from strata.markdown.placing import with_its_code
from strata.markdown.quoting import excerpt, inert, plain, wikilink
from strata.markdown.secrets import MASK
from strata.memory.routine import is_routine
from strata.memory.withdrawals import withdrawal_of
from strata.model.change import Action
from strata.model.note import Entry, Kind, Note
from strata.plans import own_notes
from strata.plans.plan import Plan
from strata.vault.snapshot import Snapshot

_MOST_IN_A_SECTION = 15
_MOST_OTHER_LINES = 8


class _Line(NamedTuple):
    topic: Topic | None
    text: str
    entry: Entry
    stated: bool
    """It says itself what it is, and does not only stand under a heading that does."""


def summarise(plan: Plan) -> None:
    vault = plan.vault
    for back in range(vault.settings.summary_days, 0, -1):
        day = vault.today - timedelta(back)
        path = vault.own_path(f"{vault.layout.paths.summaries}/{day}.md")
        if _is_due(vault, day, path):
            journals = map(vault.note, vault.journals.get(day, ()))
            if notes := [note for note in journals if note.entries and not note.outline.generated]:
                change = own_notes.rewrite(plan.vault, path, _summary(vault, day, notes))
                plan.attempt([change], [Action("summarised", path, str(day))])


def _is_due(vault: Snapshot, day: date, path: str) -> bool:
    """A summary follows its journals, until someone writes in it."""
    if not vault.exists(path):
        return True
    stamps = vault.disk.listing.stamps
    is_behind = any(stamps[each][1] > stamps[path][1] for each in vault.journals.get(day, ()) if each in stamps)
    return (is_behind or (vault.today - day).days == 1) and is_as_written(vault.note(path))


def _summary(vault: Snapshot, day: date, notes: list[Note]) -> str:
    lines: dict[str, _Line] = {}
    for line in (line for note in notes for line in _lines(note)):
        # A blocker that is written down every day is not routine; it is still a blocker.
        matters = line.topic is Topic.BLOCKER or line.entry.task or line.entry.tags or not is_routine(vault, line.entry)
        if matters and not line.entry.private and not withdrawal_of(vault, line.text):
            lines.setdefault(phrase_key(plain(line.text)), line)
    parts = [f"# Summary of {day:%A} {day}", f"From {', '.join(wikilink(note.path) for note in notes)}."]
    for topic in Topic:
        parts += _section(topic.value, [line for line in lines.values() if line.topic is topic], _MOST_IN_A_SECTION)
    if len(parts) == 2:
        parts.append("No decision, finished work, blocker, lesson or open task stands out.")
        parts += _section("Also noted", [line for line in lines.values() if not line.entry.parent], _MOST_OTHER_LINES)
    body = "\n\n".join(parts)
    return generated_note("summary", body, date=day, seal=seal(body))


def _lines(note: Note) -> Iterator[_Line]:
    taken: set[Entry] = set()
    heading_line = 0
    for entry in note.entries:
        heading = entry.headings[-1] if entry.headings else None
        if heading and heading.line != heading_line:
            heading_line = heading.line
            if topic := _topic_of_heading(heading.text):
                yield _Line(topic, _in_context(entry, heading.text, -1), entry, True)
        topic = topic_of(entry)
        stated = bool(stated_topic(entry))
        if entry.kind is Kind.ROW and not topic:
            continue
        text = _with_children(note, entry)
        if len(content_words(text)) < (1 if entry.task else 2) or _is_a_label(entry):
            continue
        if _is_noise(entry, topic, stated) or (entry.parent in taken and not entry.task):
            continue
        if topic and text != entry.text:
            taken.add(entry)
        yield _Line(topic, _in_context(entry, text, 0) if topic else text, entry, stated)


def _is_noise(entry: Entry, topic: Topic | None, stated: bool) -> bool:
    """`No access to the database` reads like a status line, and is a blocker all the same."""
    kind = noise(entry.text)
    is_news = topic in (Topic.BLOCKER, Topic.DECISION, Topic.LESSON) or (stated and len(shape(entry.text)) > 2)
    return bool(kind) and not entry.task and not entry.tags and not (kind == STATUS_LINE and is_news)


def _is_a_label(entry: Entry) -> bool:
    """`**Lessons**:` only says what the lines under it are."""
    text = plain(entry.text)
    return bool(heading_topic(text)) and (
        text.endswith((":", "：")) or (len(content_words(text)) < 3 and "**" in entry.text)
    )


def _topic_of_heading(text: str) -> Topic | None:
    """For a heading that is itself the news: `Importer rewrite ✅`, `Decision: keep SQLite`."""
    label, colon, rest = plain(text).replace("：", ":").partition(":")
    if colon and rest.strip():
        return heading_topic(label) or (Topic.DONE if is_finished_heading(text) else None)
    return (
        Topic.DONE if is_finished_heading(text) and len(content_words(text)) > 1 and not heading_topic(text) else None
    )


def _with_children(note: Note, entry: Entry) -> str:
    """A line that ends in a colon says nothing without the lines under it."""
    text = entry.text if entry.task in ("x", "X") else standing(entry)
    if not plain(text).endswith((":", "：")):
        return text
    children = [child.text for child in note.family(entry)[1:8] if child.parent is entry and not child.private]
    has_code = b"```" in note.bytes_of(with_its_code(note, entry))
    return f"{text} {'; '.join(children) or '(code)'}" if children or has_code else ""


def _in_context(entry: Entry, text: str, skipped: int) -> str:
    """A few words, such as `Decision: keep`, get the heading that says what they are about."""
    headings = entry.headings[: len(entry.headings) + skipped]
    subject = next(
        (each.text for each in reversed(headings) if each.level > 1 and len(content_words(each.text)) > 2), ""
    )
    return f"{text} ({subject})" if subject and len(content_words(text)) < 3 and not entry.task else text


def _section(title: str, lines: list[_Line], most: int) -> list[str]:
    shown = set(sorted(range(len(lines)), key=lambda number: not lines[number].stated)[:most])
    items = [_item(line) for number, line in enumerate(lines) if number in shown]
    if len(lines) > most:
        items.append(f"- and {len(lines) - most} more in the journal")
    return [f"## {title}", "\n".join(items)] if items else []


def _item(line: _Line) -> str:
    entry = line.entry
    heading = entry.headings[-1].text if entry.headings and MASK not in entry.headings[-1].text else ""
    return f"- {inert(excerpt(line.text, 240))} {wikilink(entry.path, heading=heading, label='↗')}"
