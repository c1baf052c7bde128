"""Where text arrives in a note: at the first place that changes neither who may see it nor what it means."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

from strata.language.signals import Signal
from strata.language.topics import Topic, heading_topic
from strata.markdown import placing
from strata.markdown.entries import read_note, reread
from strata.markdown.exposure import hidden_lines, private_tag_for, published_lines
from strata.markdown.extent import section_end
from strata.markdown.lead_ins import introduced_items
from strata.markdown.lines import overlaps
from strata.markdown.parts import parts_of
from strata.markdown.quoting import plain
from strata.markdown.removal import is_divided
from strata.memory import pointer
from strata.memory.sections import headings_for
from strata.model.change import Splice, spliced
from strata.model.errors import EditRefusedError
from strata.model.home import Home
from strata.model.note import Entry, Form, Heading, Note
from strata.plans.footnotes import apart_from_its_definitions, followed_by

_OPEN_WORK = Signal("future_heading")
_IS_AN_ITEM = re.compile(r"(?:[-*+]|\d+[.)]) ")


def under_a_heading(note: Note, names: Sequence[str], items: str) -> list[Splice]:
    """In the first section with one of these names. If none will do, one is added."""
    items, definitions = apart_from_its_definitions(note, items)
    places = chain(_in_sections_named(note, names, items), _under_a_new_heading(note, names[0], items))
    return followed_by(definitions, note, _first_fit(note, items, places).splice)


def in_section_called(note: Note, label: str, text: str) -> list[Splice]:
    """In the section with this label, which is added if need be."""
    text, definitions = apart_from_its_definitions(note, text)
    home = Home(note.path, Form.ITEM if _IS_AN_ITEM.match(text) else Form.PARAGRAPH, headings_for(note, label))
    places = _ways_home(note, home, text)
    if note.is_to_be_divided or (is_divided(note) and not note.headings):
        places = _under_a_new_heading(note, label, text)
    elif not placing.deepest_heading(note, home.headings)[0]:
        headings = "".join(f"{'#' * level} {name}\n\n" for level, name in home.headings)
        places = chain(_above_the_list_of_pages(note, headings + text), places)
    # The model chose the section, so it may well be one of open work.
    on_its_own = (splice for splice in places if not _Trial(note, splice).joins_a_list_with_a_head())
    return followed_by(definitions, note, _first_fit(note, text, on_its_own, home).splice)


def as_subsections(note: Note, section: Heading | None, name: str, text: str) -> list[Splice]:
    """Text with headings of its own, at the end of that section or else of a new one with this name."""
    text, definitions = apart_from_its_definitions(note, text)
    inside = [placing.above(note, section_end(note, section), text)] if section else []
    return followed_by(
        definitions,
        note,
        _first_fit(
            note, text, chain(inside, _under_a_new_heading(note, name, text)), Home(note.path, Form.SECTION, ())
        ).splice,
    )


def at_the_end(note: Note, text: str, heading: str) -> list[Splice]:
    """Under this new heading, if the note ends in a place that will not do."""
    text, definitions = apart_from_its_definitions(note, text)
    places = chain([placing.at_end(note, text)], _under_a_new_heading(note, heading, text))
    return followed_by(definitions, note, _first_fit(note, text, places).splice)


def in_a_place_like(note: Note, home: Home, source: str) -> list[Splice]:
    """An entry from another note, under the headings that it had there."""
    source, definitions = apart_from_its_definitions(note, source)
    return followed_by(definitions, note, _first_fit(note, source, _ways_home(note, home, source), home).splice)


def back_home(note: Note, home: Home, source: str, *, private: bool) -> list[Splice]:
    """What left as private comes back so, and so does what belongs to something that has turned private since."""
    source, definitions = apart_from_its_definitions(note, source)
    heading, missing = placing.deepest_heading(note, home.headings)
    is_section_private = heading is not None and not missing and overlaps(note.private, heading.start, heading.end)
    may_hide = private or is_section_private or note.is_private
    trial = _first_fit(note, source, _ways_home(note, home, source), home, may_hide=may_hide)
    return followed_by(definitions, note, trial.tagged_private() if private else trial.splice)


class _Trial:
    """The note as it would read with the text in one place."""

    def __init__(self, note: Note, splice: Splice) -> None:
        self.splice = splice
        self._before = note
        self._after = reread(note, spliced(note.data, [splice]))
        self._written = [entry for entry in self._after.entries if self._is_new(entry.start)]

    @property
    def public_entries(self) -> int:
        """A detail counts as one even so: if its own item is private now, that is its owner's wish."""
        return sum(not entry.private or self._is_a_detail(entry) for entry in self._written)

    def changes_others(self) -> bool:
        edit = self._before, self._after, [self.splice]
        return bool(published_lines(*edit) or hidden_lines(*edit))

    def joins_a_lead_in(self, *, but: Sequence[str] = ()) -> bool:
        """Unless it stands beside one of these entries there."""
        introduced = dict(introduced_items(self._after))
        lead_in = introduced.get(self._written[0]) if self._written else None
        if not lead_in or self._is_new(lead_in.start):
            return False
        return lead_in.id not in but and all(item.id not in but for item in introduced if introduced[item] is lead_in)

    def joins_a_list_with_a_head(self) -> bool:
        """True if it would leave the note together with some line above it, as with a title in bold."""
        part = next((part for part in parts_of(self._after).walk() if part.entry in self._written[:1]), None)
        heads = (outer.entry for outer in part.ancestors() if outer.entry) if part else ()
        return any(not self._is_new(head.start) for head in heads)

    def stands_under_open_work(self) -> bool:
        headings = (heading for entry in self._written[:1] for heading in entry.headings if heading.level > 1)
        return any(_is_about_open_work(heading.text) for heading in headings if not self._is_new(heading.start))

    def tagged_private(self) -> Splice:
        public = (entry for entry in self._written if not entry.private)
        outermost = (entry for entry in public if not (entry.parent and self._is_new(entry.parent.start)))
        tags = [private_tag_for(self._after, entry) for entry in outermost]
        start, length = self.splice.start, len(self.splice.new) + sum(len(tag.new) for tag in tags)
        return Splice(start, start, spliced(self._after.data, tags)[start : start + length])

    def _is_new(self, offset: int) -> bool:
        return self.splice.start <= offset < self.splice.start + len(self.splice.new)

    def _is_a_detail(self, entry: Entry) -> bool:
        return any(outer.kind is Form.ITEM and not self._is_new(outer.start) for outer in entry.lineage())


def _first_fit(
    note: Note, text: str, places: Iterable[Splice], home: Home | None = None, *, may_hide: bool = False
) -> _Trial:
    """An entry that goes home may have been open work, and may have stood under a lead-in."""
    alone = read_note(note.path, f"# Alone\n\n{placing.dedented(text)}".encode()) if note.private else None
    public_entries = sum(not entry.private for entry in alone.entries) if alone and not may_hide else 0
    neighbours = (home.follows, home.precedes) if home else ()
    for splice in places:
        trial = _Trial(note, splice)
        is_misread = trial.joins_a_lead_in(but=neighbours) or (not home and trial.stands_under_open_work())
        if trial.public_entries >= public_entries and not is_misread and not trial.changes_others():
            return trial
    raise EditRefusedError(note.path, "whatever is added to it would be private, and no agent would see it")


def _is_about_open_work(heading: str) -> bool:
    return heading_topic(heading) in (Topic.OPEN, Topic.BLOCKER) or bool(_OPEN_WORK.search(plain(heading)))


def _in_sections_named(note: Note, names: Sequence[str], items: str) -> Iterator[Splice]:
    public_items = (entry for entry in note.entries if entry.kind is Form.ITEM and not entry.private)
    bulleted = [entry for entry in public_items if re.match("#{1,6} ", entry.text)]
    for name in names:
        is_named = re.compile(rf"(?<![a-z]){re.escape(name)}(?![a-z])", re.IGNORECASE).search
        for heading in note.headings:
            if heading.level > 1 and is_named(heading.text):
                yield from placing.in_section(note, heading, items)
        yield from (placing.in_item(note, entry, items) for entry in bulleted if is_named(entry.text))


def _under_a_new_heading(note: Note, name: str, text: str) -> Iterator[Splice]:
    """Only one of the first level gets out from under a private title. A host that writes `§` knows no headings."""
    if note.is_to_be_divided or (is_divided(note) and not note.headings):
        yield placing.at_end(note, text)
    yield from _above_the_list_of_pages(note, f"## {name}\n\n{text}")
    yield placing.at_end(note, f"## {name}\n\n{text}")
    yield placing.at_end(note, f"# {name}\n\n{text}")


def _above_the_list_of_pages(note: Note, section: str) -> Iterator[Splice]:
    """That list stays last."""
    last = (heading for heading in note.headings[-1:] if (heading.level, heading.text) == (2, pointer.HEADING))
    return (placing.above(note, heading.start, section) for heading in last)


def _ways_home(note: Note, home: Home, source: str) -> Iterator[Splice]:
    yield from placing.ways_home(note, home, source)
    level, name = home.headings[-1] if home.headings else (0, "")
    yield from _under_a_new_heading(note, name if level > 1 else "Notes", placing.dedented(source))
