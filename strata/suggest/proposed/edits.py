"""A model's proposal as an edit of today's notes: what leaves, what arrives, and what it rests on."""

from collections.abc import Sequence
from typing import NamedTuple

from strata.language.key_words import key_words
from strata.markdown.lines import has_a_fence
from strata.markdown.parts import Part, head_of, parts_of
from strata.markdown.quoting import plain
from strata.markdown.secrets import readable
from strata.memory.filing import Destination
from strata.model.change import digest_of
from strata.model.errors import DroppedError
from strata.model.note import Entry, name_of_note
from strata.records.proposal import Proposal, Target
from strata.suggest.proposed.quotations import Quotation, passage_with_context
from strata.vault.snapshot import Snapshot


class Edit(NamedTuple):
    proposal: Proposal
    quotations: list[Quotation]
    parts: list[Part]
    """What it takes from where it stands. A rewrite with no `place` stands where the first of these did."""
    text: str = ""
    """The new words, as they will be written."""
    place: Destination | None = None
    keeps_children: bool = False
    """It rewrites only the line that heads a list."""
    about: str = ""
    """When to read the note, if that is new."""

    @property
    def action(self) -> str:
        return self.proposal.action

    @property
    def entries(self) -> list[Entry]:
        """Those that it takes from where they stand."""
        entries = [entry for part in self.parts for entry in part.entries]
        return entries[:1] if self.keeps_children else entries

    @property
    def path(self) -> str:
        """The note that gets its words, or that loses what it retires."""
        return self.place.path if self.place else self.parts[0].note.path if self.parts else ""

    @property
    def setting(self) -> str:
        """The names of the note, the headings and the lead-ins under which its text will stand."""
        above = (
            self.place.sections[:1]
            if self.place
            else [outer.text for part in self.parts[:1] for outer in part.ancestors()]
        )
        return ". ".join(map(plain, [self.proposal.note, *above]))

    @property
    def grounds(self) -> str:
        """All from which its text may take values: what it replaces and what it cites, with what those stand under."""
        taken = map(head_of, self.parts) if self.keeps_children else self.parts
        code = [readable(part.note.shown[slice(*part.span)]) for part in taken if has_a_fence(part.source())]
        old = [*(entry.text for entry in self.entries), *code]
        old += [name_of_note(quotation.place.path) for quotation in self.quotations]
        above = [outer.text for part in self.parts for outer in part.ancestors()]
        return "\n".join(dict.fromkeys([*old, *above, *(quotation.grounds for quotation in self.quotations)]))

    @property
    def cited(self) -> list[Entry]:
        """The lines that it cites, and those around them from which its text has words."""
        passages = [passage for quotation in self.quotations for passage in quotation.passages]
        further = key_words(self.text).difference(*(key_words(passage.text) for passage in passages))
        around = (other for passage in passages for other in passage_with_context(passage))
        told = [*passages, *(other for other in around if further & key_words(other.text))]
        shown = (passage.entry for passage in told if self.quotations[0].view.shows(passage.entry))
        return [entry for entry in dict.fromkeys(shown) if entry not in self.entries]


def target_of(part: Part) -> Target:
    """A proposal's name for the part. It counts the numbered copies, so the last cannot inherit the first's fate."""
    note, entry = part.note, part.entry
    if not entry:
        return Target(note.path, "", digest_of(part.source()))
    copies = sum(other.text == entry.text for other in note.entries)
    words = [f"{member.task} {member.text}" for member in note.family(entry)]
    return Target(note.path, entry.id, digest_of("\n".join([str(copies), *words]).encode()))


def part_named(vault: Snapshot, target: Target) -> Part:
    parts = parts_of(vault.note(target.path)).walk() if vault.exists(target.path) else ()
    alike = (part for part in parts if not part.heading and (part.entry.id if part.entry else "") == target.id)
    if part := next((part for part in alike if part.parent and target_of(part) == target), None):
        return part
    raise DroppedError("an entry of it has changed, or cannot be taken out by itself")


def outermost(parts: Sequence[Part]) -> list[Part]:
    """Less those that stand within another, in their notes' order."""
    named = set(parts)
    return sorted(
        (part for part in named if named.isdisjoint(part.ancestors())), key=lambda part: (part.note.path, part.start)
    )
