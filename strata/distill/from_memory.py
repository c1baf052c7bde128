"""Out of L1, when it is over its budget: what it can best spare, tagged or not."""

from collections.abc import Iterator
from datetime import date

from strata.distill.verdict import Verdict, place_of, yes
from strata.markdown.dates import dates_in, parse_date
from strata.markdown.placing import section_span
from strata.markdown.quoting import plain
from strata.markdown.secrets import MASK
from strata.memory.budget import budget_of
from strata.memory.filing import note_for, topic_path
from strata.memory.ledgers import VERDICTS
from strata.memory.pins import is_pinned
from strata.memory.projects import project_of
from strata.memory.uses import uses
from strata.model.note import Entry, Heading, Note
from strata.model.suggestion import Place
from strata.model.wording import counted
from strata.vault.layout import Role
from strata.vault.snapshot import Snapshot


def from_memory(vault: Snapshot) -> Iterator[Verdict]:
    for note in vault.notes(Role.MEMORY):
        budget = budget_of(vault, note)
        if not budget.first_cut_line:
            continue
        decided = {event.id for event in VERDICTS.events(vault)}
        lines = characters = 0
        for verdict, text in _spare(vault, note, decided):
            yield verdict
            # What the user chose to keep frees nothing.
            if verdict.suggestion and verdict.suggestion.id in decided:
                continue
            lines, characters = lines + len(text.splitlines()), characters + len(text.decode())
            # A fifth of the budget is freed, or there would never be room for what should rise.
            if budget.fits(budget.max_lines // 5 - lines, budget.max_characters // 5 - characters):
                break


def _spare(vault: Snapshot, note: Note, decided: set[str]) -> Iterator[tuple[Verdict, bytes]]:
    """A diary that has grown inside MEMORY.md first, whole; then the entries that were used least lately."""
    fragments = {
        link.target.rpartition("#")[2].lstrip("^").lower() for link in vault.links if link.resolved == note.path
    }

    def must_stay(entry: Entry) -> bool:
        linked = entry.block_id and entry.block_id in fragments
        return bool(is_pinned(entry, vault.settings) or linked or entry.private or MASK in entry.text)

    moved = False
    for heading in (heading for heading in note.headings if heading.level == 2):
        start, end = section_span(note, heading)
        inside = [entry for entry in note.entries if start <= entry.start < end]
        linked = any(each.text.lower() in fragments for each in note.headings if start <= each.start < end)
        if _is_a_diary(inside, heading) and not linked and not any(map(must_stay, inside)):
            name = plain(heading.text)
            reason = f"MEMORY.md is over its budget, and this is a diary of {counted(len(inside), 'entry')}."
            place, destination = Place(note.path, heading.line), topic_path(vault, name)
            verdict = yes(f"The section “{name}”", "L1>L3", reason, [place], destination, (), 9)
            if verdict.suggestion and verdict.suggestion.id not in decided:
                moved = True
                yield verdict, note.data[start:end]
    if moved:
        # What else has to go depends on whether the diary does.
        return
    loose = (entry for entry in note.entries if not entry.parent)
    candidates = [
        entry
        for entry in loose
        if entry.text and not entry.task.isspace() and not any(map(must_stay, note.family(entry)))
    ]
    for rank, entry in enumerate(
        sorted(candidates, key=lambda entry: (_last_sign_of_life(vault, note, entry), entry.start - entry.end))
    ):
        project, used = project_of(vault, entry), _last_sign_of_life(vault, note, entry)
        core = project.core if project else None
        since = f"was last used on {used}" if used > date.min else "shows no recent use"
        reason = f"MEMORY.md is over its budget, and this {since}."
        destination = core or note_for(vault, entry, None)
        sections = ("Facts", "Notes") if core else ("Notes",)
        yield (
            yes(
                entry.text,
                "L1>L2" if core else "L1>L3",
                reason,
                [place_of(entry)],
                destination,
                sections,
                3 / (1 + rank / 2),
            ),
            note.bytes_of(entry),
        )


def _is_a_diary(entries: list[Entry], heading: Heading) -> bool:
    dated = [entry for entry in entries if entry.headings[-1] != heading and _is_a_day(entry.headings[-1].text)]
    return len(entries) >= 5 and len(dated) > 0.8 * len(entries)


def _is_a_day(heading: str) -> bool:
    """`2026-03-30 (evening)`, and not `Sync rule (2026-03-30)`."""
    try:
        return bool(parse_date(heading))
    except ValueError:
        return False


def _last_sign_of_life(vault: Snapshot, note: Note, entry: Entry) -> date:
    family = note.family(entry)
    days = [tag.day for member in family for tag in member.last_used if tag.day]
    days += [day for member in family for day in (*uses(vault).days(member), *dates_in(member.text))]
    return max((day for day in days if day <= vault.today), default=date.min)
