"""Out of L1, when it is over its budget: where each part that it can spare goes."""

from collections.abc import Iterator

from strata.judge.judgement import Judgement, identity_of_a_move, words_as_they_stand
from strata.judge.slimming import Slimming
from strata.judge.subjects import name_for_a_note
from strata.markdown.parts import Part
from strata.markdown.quoting import plain
from strata.memory.filing import note_for, public_topic
from strata.memory.index_lines import SECOND_INDEX, topic_listed_by
from strata.memory.movable import holds_a_pin
from strata.memory.projects import project_of
from strata.memory.verdicts import verdicts
from strata.model.suggestion import Place, Suggestion
from strata.model.wording import counted
from strata.vault.layout import Role
from strata.vault.snapshot import Snapshot

_WORTH_OF_THE_FIRST = (9.0, 3.0, 2.0)
"""The other moves follow the journals' best suggestions, which they would else crowd out."""


def from_memory(vault: Snapshot) -> Iterator[Judgement]:
    for note in vault.notes(Role.MEMORY):
        yield from moves_down(vault, Slimming(vault, note).leaving())


def moves_down(vault: Snapshot, parts: list[Part]) -> Iterator[Judgement]:
    names: set[str] = set()
    for rank, part in enumerate(parts):
        text, place = words_as_they_stand(part), Place(part.note.path, part.line, part.last_line)
        destination = _destination(vault, part)
        stratum = "L2" if vault.layout.role(destination) is Role.CORE else "L3"
        name = verdicts(vault).unused_id(identity_of_a_move("L1", stratum, destination, _named(part)), names)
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
        worth = _WORTH_OF_THE_FIRST[rank] if rank < len(_WORTH_OF_THE_FIRST) else 0
        yield Judgement(
            place, text, suggestion.reason, suggestion, worth, entry=next(iter(part.entries), None), part=part
        )


def _named(part: Part) -> str:
    """Words that stay the same while lines are added to it. A section's only entry takes its heading along."""
    if part.heading and len(part.children) == 1:
        return _named(part.children[0])
    return f"The section “{plain(part.text)}”" if part.heading else part.text or words_as_they_stand(part)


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
