"""Out of L1, when it is over its budget: what it can best spare, tagged or not."""

from collections.abc import Iterator
from datetime import date
from typing import NamedTuple

from strata.judge.judgement import Judgement, place_of, suggest
from strata.links.resolver import links_of
from strata.markdown.dates import dates_in, parse_date
from strata.markdown.definitions import is_a_footnote
from strata.markdown.extent import section_span
from strata.markdown.lead_ins import introduced_items, introduces_a_block
from strata.markdown.quoting import plain
from strata.memory.budget import budget_of
from strata.memory.filing import note_for, topic_path
from strata.memory.pins import is_pinned
from strata.memory.projects import project_of
from strata.memory.uses import last_use
from strata.memory.verdicts import verdicts
from strata.memory.visibility import SUGGESTION, Reason, View
from strata.model.note import Entry, Heading, Note
from strata.model.suggestion import Place
from strata.model.wording import counted
from strata.vault.layout import Role
from strata.vault.snapshot import Snapshot


class _Move(NamedTuple):
    judgement: Judgement
    frees: bytes


def from_memory(vault: Snapshot) -> Iterator[Judgement]:
    for note in vault.notes(Role.MEMORY):
        budget = budget_of(vault, note)
        if not budget.first_cut_line:
            continue
        memory = _Memory(vault, note)
        # What else has to go depends on whether a diary does.
        diaries = [move for move in memory.diaries() if not _is_settled(vault, move)]
        lines = characters = 0
        for move in diaries or memory.least_used():
            yield move.judgement
            # What the user chose to keep frees nothing.
            if _is_settled(vault, move):
                continue
            lines += len(move.frees.splitlines())
            characters += len(move.frees.decode())
            # A fifth of the budget is freed, or there would never be room for what should rise.
            left = budget._replace(lines=budget.lines - lines, characters=budget.characters - characters)
            if left.fits(budget.max_lines // 5, budget.max_characters // 5):
                break


def _is_settled(vault: Snapshot, move: _Move) -> bool:
    suggestion = move.judgement.suggestion
    return bool(suggestion and verdicts(vault).on(suggestion, move.judgement.entry))


class _Memory:
    def __init__(self, vault: Snapshot, note: Note) -> None:
        self._vault = vault
        self._note = note
        self._introduced = {item for item, _ in introduced_items(note)}
        inbound = (link for link in links_of(vault) if vault.layout.first_name(link.resolved) == note.path)
        self._linked = {link.target.rpartition("#")[2].lstrip("^").lower() for link in inbound}

    def diaries(self) -> Iterator[_Move]:
        """Sections of dated headings, which move whole."""
        note = self._note
        for heading in (heading for heading in note.headings if heading.level == 2):
            start, end = section_span(note, heading)
            inside = [entry for entry in note.entries if start <= entry.start < end]
            is_linked = any(inner.text.lower() in self._linked for inner in note.headings if start <= inner.start < end)
            if _is_a_diary(inside, heading) and not is_linked and not any(map(self._must_stay, inside)):
                name = plain(heading.text)
                judgement = suggest(
                    f"The section “{name}”",
                    move=("L1", "L3"),
                    reason=f"MEMORY.md is over its budget, and this is a diary of {counted(len(inside), 'entry')}.",
                    evidence=[Place(note.path, heading.line, inside[-1].last_line)],
                    destination=topic_path(self._vault, name),
                    worth=9,
                )
                yield _Move(judgement, note.data[start:end])

    def least_used(self) -> Iterator[_Move]:
        """Of two that were last used on one day, the longer first."""
        used = {entry: self._last_sign_of_life(entry) for entry in self._note.entries if self._can_move(entry)}
        for rank, entry in enumerate(sorted(used, key=lambda entry: (used[entry], -len(self._note.bytes_of(entry))))):
            project = project_of(self._vault, entry)
            core = project.core if project else None
            since = f"was last used on {used[entry]}" if used[entry] > date.min else "shows no recent use"
            judgement = suggest(
                entry.text,
                move=("L1", "L2" if core else "L3"),
                reason=f"MEMORY.md is over its budget, and this {since}.",
                evidence=[place_of(entry)],
                destination=core or note_for(self._vault, entry, None),
                worth=3 / (1 + rank / 2),
                sections=("Facts", "Notes") if core else ("Notes",),
                entry=entry,
            )
            yield _Move(judgement, self._note.bytes_of(entry))

    def _can_move(self, entry: Entry) -> bool:
        if entry.parent or not entry.text or entry.task.isspace() or is_a_footnote(entry):
            return False
        # Apart from each other, a lead-in and its list would both mean something else.
        if entry in self._introduced or introduces_a_block(self._note, entry):
            return False
        return not any(map(self._must_stay, self._note.family(entry)))

    def _must_stay(self, entry: Entry) -> bool:
        is_hidden = View(self._vault, SUGGESTION).why_hidden(entry) not in (None, Reason.SUPERSEDED)
        is_linked = bool(entry.block_id) and entry.block_id in self._linked
        return is_hidden or is_linked or is_pinned(entry, self._vault.settings)

    def _last_sign_of_life(self, entry: Entry) -> date:
        days: list[date | None] = []
        for member in self._note.family(entry):
            days += [*(tag.day for tag in member.last_used), last_use(self._vault, member), *dates_in(member.text)]
        return max((day for day in days if day and day <= self._vault.today), default=date.min)


def _is_a_diary(entries: list[Entry], heading: Heading) -> bool:
    dated = [entry for entry in entries if entry.headings[-1] != heading and _is_a_day(entry.headings[-1].text)]
    return len(entries) >= 5 and len(dated) > 0.8 * len(entries)


def _is_a_day(heading: str) -> bool:
    """`2026-03-30 (evening)`, and not `Sync rule (2026-03-30)`."""
    try:
        parse_date(heading)
    except ValueError:
        return False
    return True
