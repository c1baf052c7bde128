"""Who the owner is: whoever the setting `owner`, USER.md or a section of L1 about the owner names."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from strata.language.signals import Signal
from strata.language.words import STOP_WORDS, tokens
from strata.markdown.quoting import plain
from strata.markdown.secrets import readable
from strata.model.note import Entry, Form, Note
from strata.vault.layout import Role
from strata.vault.snapshot import Snapshot, remembered

_ABOUT_THE_OWNER = Signal("heading_about_the_owner")
_GIVES_A_NAME = Signal("gives_a_name")
_GIVES_THE_OWNERS_NAME = Signal("gives_the_owners_name")
_NAMES_A_PERSON = Signal("names_a_person")
_ABOUT_SOMEONE = re.compile(r"(?i)\babout (.+)")
_STARTS_WITH_A_NAME = re.compile(r"\W*((?:[^\W\d_a-z][\w'’-]* ?){1,3})(?=[a-z(,.;—–-]|$)")
_OTHER_NAMES = re.compile(r"[/,，、或()（）\"“”]| or | goes by ")
_NEXT_FIELD = re.compile(r"\. |[|;；。]|\w+[:：]")


@remembered
def owners_names(vault: Snapshot) -> frozenset[str]:
    """Each word of each name, in lower case."""
    return names_given_by(vault.notes(Role.MEMORY), _profiles(vault), vault.settings.owner, guess=True)


@remembered
def stated_names(vault: Snapshot) -> frozenset[str]:
    """Those that are given as a name, and do not merely open a description."""
    return names_given_by(vault.notes(Role.MEMORY), _profiles(vault), vault.settings.owner, guess=False)


def _profiles(vault: Snapshot) -> list[Note]:
    return [vault.note(path) for path in vault.paths if path.lower() == "user.md"]


def names_given_by(
    memories: Sequence[Note], profiles: Sequence[Note] = (), known: Sequence[str] = (), *, guess: bool
) -> frozenset[str]:
    """The words of the known names, and of those that these notes of L1 and these profiles give their owner."""
    about_them: list[tuple[Note, Sequence[Entry]]] = [(note, note.entries) for note in profiles]
    about_them += [(note, entries) for note in memories for entries in _sections_about_the_owner(note)]
    named = [name for note in profiles for name in _name_in_the_title(note)]
    named += [name for note in memories for name in _names_in_memory(note)]
    named += [name for note, entries in about_them for name in _names_among(note, entries)]
    # A description may as well open with a trade, so that counts only where no name is given.
    named = named or [name for _, entries in about_them if guess for name in _opening_name(entries)]
    names = [*known, *(name for text in named for name in _leading_names(text))]
    return frozenset(word for name in names for word in tokens(name) if word not in STOP_WORDS)


def _name_in_the_title(note: Note) -> Iterator[str]:
    titles = (_ABOUT_SOMEONE.search(plain(heading.text)) for heading in note.headings[:1])
    return (title[1] for title in titles if title and "human" not in title[1].lower())


def _sections_about_the_owner(note: Note) -> Iterator[Sequence[Entry]]:
    for heading in note.headings:
        if _ABOUT_THE_OWNER.search(plain(heading.text)):
            yield [entry for entry in note.entries if heading in entry.headings]


def _names_in_memory(note: Note) -> Iterator[str]:
    for heading in note.headings:
        if about := _ABOUT_THE_OWNER.search(plain(heading.text)):
            yield from filter(None, about.groups())
    for entry in note.entries:
        # Under a project or a service, `Owner:` is of that.
        if not entry.parent_item and len(entry.headings) <= 2:
            yield from filter(None, [_named_by(_GIVES_THE_OWNERS_NAME, plain(entry.text[:200]))])


def _names_among(note: Note, entries: Sequence[Entry]) -> list[str]:
    """Those of the first person whom they name. Others come later, under headings or items of their own."""
    for _, under_a_heading in groupby(entries, lambda entry: entry.headings):
        outermost = (entry for entry in under_a_heading if not entry.parent_item)
        lines = (plain(line) for entry in outermost for line in _own_lines(note, entry))
        found = (_named_by(_GIVES_A_NAME, line) or _named_by(_GIVES_THE_OWNERS_NAME, line) for line in lines)
        if names := list(filter(None, found)):
            return names
    return []


def _opening_name(entries: Sequence[Entry]) -> list[str]:
    opening = _STARTS_WITH_A_NAME.match(plain(entries[0].text)) if entries else None
    is_a_label = bool(entries) and bool(re.match(r"\W*\w+[:：]", plain(entries[0].text)))
    return [opening[1]] if opening and not is_a_label and not _NAMES_A_PERSON.search(opening[1].strip()) else []


def _own_lines(note: Note, entry: Entry) -> list[str]:
    if entry.kind is not Form.PARAGRAPH:
        return [entry.text[:200]]
    return [line[:200] for line in readable(note.shown[entry.start : entry.end]).splitlines()]


def _named_by(signal: Signal, text: str) -> str:
    found = signal.search(text)
    return found[found.lastindex or 0] if found else ""


def _leading_names(text: str) -> Iterator[str]:
    """`Mara Berg (Mo), who runs a shop` has two. A name that is typed in lower case counts if it stands alone."""
    for part in map(str.strip, _OTHER_NAMES.split(_NEXT_FIELD.split(text)[0])):
        if name := _STARTS_WITH_A_NAME.match(part):
            yield name[1]
        elif part.isalpha():
            yield part
