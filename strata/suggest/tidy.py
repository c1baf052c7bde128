"""What leaves MEMORY.md when it is over its budget, and where to: what gives a session least for its length."""

from bisect import bisect_left
from collections.abc import Collection, Iterator
from functools import cached_property
from itertools import takewhile

from strata.language.times import days_in
from strata.markdown.parts import Part, parts_of, with_what_they_empty
from strata.markdown.quoting import plain
from strata.markdown.removal import removal_of_parts
from strata.memory.budget import budget_of
from strata.memory.filing import note_for, public_topic
from strata.memory.index_lines import SECOND_INDEX, topic_listed_by
from strata.memory.movable import holds_a_pin, holds_hidden_words, must_stay, was_taken_back
from strata.memory.pointer import growth_of_the_pointer, pointer_in
from strata.memory.projects import project_of
from strata.memory.verdicts import verdicts
from strata.model.note import Note
from strata.model.suggestion import Place, Suggestion
from strata.model.wording import counted
from strata.statements.subjects import name_for_a_note
from strata.suggest.archiving import todays_outdated
from strata.suggest.judgement import Judgement, identity_of_a_move, words_as_they_stand
from strata.suggest.need import Need
from strata.vault.layout import Role
from strata.vault.snapshot import Snapshot

_LARGEST_BLOCK = 0.1
_LARGEST_SECTION = 0.25
"""Shares of the budget. What is larger is divided."""
_TOO_SHORT_TO_DIVIDE = 250
_FEW_PARTS = 3
_MOST_PUT_BACK = 30

_WORTH_OF_FIRST_MOVES = (9.0, 3.0, 2.0)
"""The other moves follow the journals' best suggestions, which they would otherwise crowd out."""


def from_memory(vault: Snapshot) -> Iterator[Judgement]:
    for note in vault.notes(Role.MEMORY):
        yield from moves_down(vault, Tidying(vault, note).leaving())


def moves_down(vault: Snapshot, parts: list[Part]) -> Iterator[Judgement]:
    names: set[str] = set()
    for rank, part in enumerate(parts):
        text, place = words_as_they_stand(part), Place(part.note.path, part.line, part.last_line)
        destination = _destination(vault, part)
        stratum = "L2" if vault.layout.role(destination) is Role.CORE else "L3"
        name = verdicts(vault).unused_id(identity_of_a_move("L1", stratum, destination, _stable_words(part)), names)
        names.add(name)
        suggestion = Suggestion(
            id=name,
            from_stratum="L1",
            to_stratum=stratum,
            text=text,
            reason=f"MEMORY.md is over its budget, and a session needs {_described(vault, part)} least.",
            evidence=(place,),
            destination=destination,
            kind="demote",
        )
        worth = _WORTH_OF_FIRST_MOVES[rank] if rank < len(_WORTH_OF_FIRST_MOVES) else 0
        entry = next(iter(part.entries), None)
        yield Judgement(place, text, suggestion.reason, suggestion, worth, entry=entry, part=part)


class Tidying:
    """Chooses what leaves one note. `spare` is a further share of the budget to free, of what is little needed."""

    def __init__(
        self, vault: Snapshot, note: Note, *, unattended: bool = False, spare: float = 0, stuck: Collection[bytes] = ()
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
        return Need(self._vault, self._note, doubted)

    def leaving(self) -> list[Part]:
        """The parts that should go, the least needed first."""
        if not self._budget.is_over:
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

    def _fewest(self, units: list[Part]) -> list[Part]:
        """The fewest units that must go. If the last frees more than enough, some can stay, in sections that do."""
        chosen = self._first_that_fit(units)
        if self._spare:
            more = takewhile(self._need.is_little, units[len(chosen) :])
            return self._first_that_fit([*chosen, *more], self._spare)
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
        return not self._unattended or not holds_a_pin(vault, part)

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
