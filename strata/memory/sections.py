"""A section by its label: the headings down to it, less the note's title, as in `Garden > Beds`."""

from collections.abc import Sequence
from itertools import chain

from strata.language.words import phrase_key
from strata.markdown.parts import Part, parts_of
from strata.markdown.quoting import excerpt, plain
from strata.markdown.suspects import redact_on_suspicion
from strata.model.note import Heading, Note

_BETWEEN = " > "
_LONGEST_HEADING = 80


def label_of(headings: Sequence[Heading]) -> str:
    """Of these headings of one entry. The first level counts only where there is no other."""
    below_the_title = [heading for heading in headings if heading.level > 1] or headings
    return _BETWEEN.join(excerpt(redact_on_suspicion(heading.text), _LONGEST_HEADING) for heading in below_the_title)


def headings_above(part: Part) -> list[Heading]:
    """The outermost first, less the note's title. A section's own is the last."""
    outwards = (outer.heading for outer in (part, *part.ancestors()) if outer.heading and not outer.is_the_whole)
    return list(outwards)[::-1]


def section_of(part: Part) -> str:
    """The label of the section that it is, or stands in. Nothing directly under the title."""
    return label_of(headings_above(part))


def section_called(note: Note, label: str) -> Part | None:
    """The one with this label or, failing that, the first whose label ends so. Case and marks do not count."""
    wanted = _keys(label)
    sections = [(part, _keys(section_of(part))) for part in parts_of(note).walk() if part.heading]
    whole = (part for part, keys in sections if keys == wanted)
    by_its_end = (part for part, keys in sections if keys[-len(wanted) :] == wanted)
    return next(chain(whole, by_its_end), None) if any(wanted) else None


def headings_for(note: Note, label: str) -> tuple[tuple[int, str], ...]:
    """The level and the text of each heading down to that section, whether or not the note has them all."""
    if section := section_called(note, label):
        return tuple((heading.level, heading.text) for heading in headings_above(section))
    outer, _, name = label.rpartition(_BETWEEN)
    above = headings_for(note, outer) if outer else ()
    return *above, (min(6, above[-1][0] + 1) if above else 2, name)


def _keys(label: str) -> list[str]:
    return [phrase_key(plain(name)).strip() or name.strip() for name in label.split(_BETWEEN)]
