"""What leaves MEMORY.md when it is over its budget, and where to: what gives a session least for its length."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Collection, Iterator
from functools import cached_property
from itertools import takewhile
from typing import NamedTuple

from strata.language.times import days_in
from strata.markdown.parts import Part, parts_of, with_what_they_empty
from strata.markdown.quoting import plain
from strata.markdown.removal import removal_of_parts
from strata.memory.budget import budget_of
from strata.memory.filing import FEWEST_ENTRIES_OF_A_PAGE, note_for, public_topic
from strata.memory.index_lines import SECOND_INDEX, topic_listed_by
from strata.memory.map import is_a_line_of_the_map
from strata.memory.movable import holds_a_pin, holds_hidden_words, must_stay, was_taken_back
from strata.memory.pointer import HEADING, MOVED_FROM_MEMORY, growth_of_the_pointer, pointer_in
from strata.memory.projects import project_of
from strata.memory.sections import section_called
from strata.memory.verdicts import verdicts
from strata.model.note import Entry, Form, Note
from strata.model.statement import Kind
from strata.model.suggestion import Place, Suggestion
from strata.model.wording import counted
from strata.statements.subjects import name_for_a_note
from strata.suggest.archiving import todays_outdated
from strata.suggest.judgement import NAMES_A_VERSION, Judgement, identity_of_a_move, words_as_they_stand
from strata.suggest.need import Need
from strata.suggest.outdated.survey import memories_in
from strata.vault.layout import Role
from strata.vault.snapshot import Snapshot

_LARGEST_BLOCK = 0.1
_LARGEST_SECTION = 0.25
"""Shares of the budget. What is larger is divided."""
_TOO_SHORT_TO_DIVIDE = 250
_FEW_PARTS = 3
_MOST_PUT_BACK = 30
_DAYS_A_VERSION_LASTS = 7

_WORTH_OF_FIRST_MOVES = (9.0, 3.0, 2.0)
"""The other moves follow the journals' best suggestions, which they would otherwise crowd out."""


class Room(NamedTuple):
    """Shares of the budget that are to be free."""

    at_any_cost: float = 0
    of_the_little_needed: float = 0


NO_ROOM = Room()


def from_memory(vault: Snapshot) -> Iterator[Judgement]:
    for note in vault.notes(Role.MEMORY):
        yield from moves_down(vault, Tidying(vault, note).leaving())


def moves_down(vault: Snapshot, parts: list[Part]) -> Iterator[Judgement]:
    names: set[str] = set()
    destinations = _destinations(vault, parts)
    for rank, part in enumerate(parts):
        text, place = words_as_they_stand(part), Place(part.note.path, part.line, part.last_line)
        destination = destinations[part]
        stratum = "L2" if vault.layout.role(destination) is Role.CORE else "L3"
        name = verdicts(vault).unused_id(identity_of_a_move("L1", stratum, destination, _stable_words(part)), names)
        names.add(name)
        suggestion = Suggestion(
            id=name,
            from_stratum="L1",
            to_stratum=stratum,
            text=text,
            reason=f"MEMORY.md needs room, and a session needs {_described(vault, part)} least.",
            evidence=(place,),
            destination=destination,
            kind="demote",
        )
        worth = _WORTH_OF_FIRST_MOVES[rank] if rank < len(_WORTH_OF_FIRST_MOVES) else 0
        entry = next(iter(part.entries), None)
        yield Judgement(place, text, suggestion.reason, suggestion, worth, entry=entry, part=part)


class Tidying:
    """Chooses what leaves one note. It frees the `spare` room too."""

    def __init__(
        self,
        vault: Snapshot,
        note: Note,
        *,
        unattended: bool = False,
        spare: Room = NO_ROOM,
        stuck: Collection[bytes] = (),
    ) -> None:
        self._vault = vault
        self._note = note
        self._unattended = unattended
        self._spare = spare
        self._stuck = stuck
        self._budget = budget_of(vault, note)
        self._pointer = pointer_in(note)

    @cached_property
    def _need(self) -> Need:
        doubted = {entry for outdated in todays_outdated(self._vault) for entry in outdated.entries}
        return Need(self._vault, self._note, doubted | _dated_versions(self._vault, self._note))

    def leaving(self) -> list[Part]:
        """The parts that should go, the least needed first."""
        if not self._budget.is_over and self._budget.share + max(self._spare) <= 1:
            return []
        units = sorted(self._units(parts_of(self._note)), key=self._need.rank)
        if not self._fits(units):
            # Nothing would make it fit, so what is much needed might as well stay.
            chosen = [unit for unit in units if self._need.is_little(unit)]
        else:
            chosen = self._fewest(units)
            chosen += self._rest_of_their_sections(chosen, units)
        if self._unattended:
            # Nothing goes in the place of what was taken back, or an undo would cost something more needed.
            chosen = [unit for unit in chosen if not was_taken_back(self._vault, unit)]
        return sorted(self._with_emptied_parents(chosen), key=self._need.rank)

    def fewest_lines(self) -> list[Part]:
        """Like `leaving`, but by single entries, and with none that could stay."""
        if not self._budget.is_over and self._budget.share + self._spare.at_any_cost <= 1:
            return []
        lines = (line for unit in self._units(parts_of(self._note)) for line in _without_its_headings(unit))
        units = sorted((line for line in lines if not was_taken_back(self._vault, line)), key=self._need.rank)
        chosen = self._first_that_fit(units, self._spare.at_any_cost)
        for unit in chosen[-2::-1][:_MOST_PUT_BACK]:
            if self._fits(rest := [other for other in chosen if other is not unit], self._spare.at_any_cost):
                chosen = rest
        return self._with_emptied_parents(chosen) if self._fits(chosen) else self.leaving()

    def _fewest(self, units: list[Part]) -> list[Part]:
        """The fewest units that must go. If the last frees more than enough, some can stay, in sections that do."""
        chosen = self._first_that_fit(units, self._spare.at_any_cost * self._fits(units, self._spare.at_any_cost))
        if any(self._spare):
            more = takewhile(self._need.is_little, units[len(chosen) :])
            return self._first_that_fit([*chosen, *more], max(self._spare))
        for unit in chosen[-2::-1][:_MOST_PUT_BACK]:
            rest = [other for other in chosen if other is not unit]
            if (unit.heading or not self._need.is_little(unit)) and self._fits(rest):
                chosen = rest
        return chosen

    def _first_that_fit(self, units: list[Part], spare: float = 0) -> list[Part]:
        """As many as must go for the rest to fit, or all."""
        return units[: bisect_left(range(len(units)), True, key=lambda count: self._fits(units[:count], spare))]

    def _rest_of_their_sections(self, chosen: list[Part], units: list[Part]) -> list[Part]:
        """The little-needed rest of sections that mostly go. The last few lines of a diary mean nothing alone."""
        gone, movable, rest = set(chosen), set(units), []
        for section in dict.fromkeys(unit.parent for unit in chosen if unit.parent and not unit.parent.is_the_whole):
            staying = [child for child in section.children if child not in gone]
            is_mostly_gone = 2 * sum(child.characters for child in staying) <= section.characters
            is_of_little_need = all(child in movable and self._need.is_little(child) for child in staying)
            if is_of_little_need and (is_mostly_gone or len(section.children) <= _FEW_PARTS):
                rest += staying
        return rest

    def _units(self, part: Part) -> Iterator[Part]:
        """The largest parts that may go, and that are of one piece. A rejection holds for a whole piece."""
        is_a_piece = not part.is_the_whole and self._is_of_one_piece(part)
        if is_a_piece and verdicts(self._vault).keeps(part.entries, "demote"):
            return
        if is_a_piece and self._may_go(part):
            if part.children or not part.heading:
                yield part
        elif self._may_be_divided(part):
            for child in part.children:
                yield from self._units(child)

    def _is_of_one_piece(self, part: Part) -> bool:
        share, is_short = self._need.share_of(part), part.characters <= _TOO_SHORT_TO_DIVIDE
        if part.heading:
            sections = [child for child in part.children if child.heading]
            is_one_matter = self._is_a_diary(sections) if sections else share <= _LARGEST_SECTION or is_short
            return is_one_matter and all(map(self._need.is_little, part.children))
        is_small = share <= _LARGEST_BLOCK or is_short
        is_pinned_alike = len({holds_a_pin(self._vault, child) for child in part.children}) == 1
        return not part.children or (is_small and is_pinned_alike)

    def _is_a_diary(self, sections: list[Part]) -> bool:
        """True if the sections are the days of a diary, which goes whole however long it is."""
        days = (days_in(plain(section.text), self._vault.today) for section in sections)
        return len(sections) >= _FEW_PARTS and all(days)

    def _may_go(self, part: Part) -> bool:
        vault = self._vault
        if part.source() in self._stuck or (self._pointer and part.holds(self._pointer)) or must_stay(vault, part):
            return False
        if any(is_a_line_of_the_map(vault, entry) for entry in part.entries) and not self._is_the_map_too_long:
            return False
        return not self._unattended or not holds_a_pin(vault, part)

    @cached_property
    def _is_the_map_too_long(self) -> bool:
        section = section_called(self._note, HEADING)
        return section is not None and self._need.share_of(section) > _LARGEST_SECTION

    def _may_be_divided(self, part: Part) -> bool:
        """True if its own words hide nothing, since they are copied with whatever goes from under them."""
        first_line = part.source().partition(b"\n")[0]
        end = part.children[0].start if part.children and not part.heading else part.start + len(first_line)
        return part.is_the_whole or not holds_hidden_words(self._vault, self._note, part.start, end)

    def _with_emptied_parents(self, units: Collection[Part]) -> list[Part]:
        return with_what_they_empty(units, may_go=lambda outer: not outer.heading or self._may_go(outer))

    def _fits(self, units: Collection[Part], spare: float = 0) -> bool:
        budget, splices = self._budget, removal_of_parts(self._note, self._with_emptied_parents(units))
        gone = b"".join(self._note.data[splice.start : splice.end] for splice in splices)
        lines, characters = growth_of_the_pointer(self._pointer, budget)
        return budget.fits(
            lines + int(spare * budget.loading.lines) - len(gone.splitlines()),
            characters + int(spare * budget.loading.characters) - budget.loading.length_of(gone.decode()),
        )


def _without_its_headings(part: Part) -> list[Part]:
    """The outermost parts of a section that are no sections. Any other part is its own."""
    return [inner for child in part.children for inner in _without_its_headings(child)] if part.heading else [part]


def _dated_versions(vault: Snapshot, note: Note) -> set[Entry]:
    """The entries that give a version as of a day well past. There has mostly been another since."""
    memories = (memory for memory in memories_in(vault, parts_of(note)) if NAMES_A_VERSION.search(memory.text))
    return {
        memory.entry
        for memory in memories
        if memory.statement.kind not in (Kind.RULE, Kind.LESSON)
        and (vault.today - (memory.statement.day or vault.today)).days > _DAYS_A_VERSION_LASTS
    }


def _stable_words(part: Part) -> str:
    """Words that stay the same while lines are added to it. A section's only entry takes its heading along."""
    if part.heading and len(part.children) == 1:
        return _stable_words(part.children[0])
    if part.heading:
        return f"The section “{plain(part.text)}”"
    return part.text or words_as_they_stand(part)


def _described(vault: Snapshot, part: Part) -> str:
    what = f"this section of {counted(len(part.entries), 'entry')}" if part.heading else "this"
    return f"{what}, of all that is pinned," if holds_a_pin(vault, part) else what


def _destinations(vault: Snapshot, parts: list[Part]) -> dict[Part, str]:
    """Parts for which a new note would hold too little share one."""
    wanted, items = {part: _destination(vault, part) for part in parts}, Counter[str]()
    for part, path in wanted.items():
        items[path] += sum(entry.kind is not Form.PARAGRAPH for entry in part.entries)
    is_an_index = vault.layout.kind.is_an_index
    thin = {
        path for path in items if items[path] < FEWEST_ENTRIES_OF_A_PAGE and not (vault.exists(path) or is_an_index)
    }
    return {part: public_topic(vault, MOVED_FROM_MEMORY) if path in thin else path for part, path in wanted.items()}


def _destination(vault: Snapshot, part: Part) -> str:
    """A second index; the core of the project that all of it is about; else a note named for its outermost section."""
    if any(topic_listed_by(vault, entry) for entry in part.entries):
        return public_topic(vault, SECOND_INDEX)
    projects = {project_of(vault, entry) for entry in part.entries}
    if len(projects) == 1 and (project := projects.pop()) and project.core and not vault.note(project.core).is_private:
        return project.core
    sections = [outer for outer in (part, *part.ancestors()) if outer.heading and not outer.is_the_whole]
    if not sections and part.entries:
        return note_for(vault, part.entries[0], None)
    names = (name_for_a_note(section.text) for section in reversed(sections))
    return public_topic(vault, next(filter(None, names), "Diary"))
