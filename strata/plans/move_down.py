"""Moves parts of MEMORY.md to lower notes, word for word, and keeps the line that points to them."""

from collections.abc import Collection, Mapping, Sequence

from msgspec.structs import replace

from strata.markdown import placing
from strata.markdown.parts import Part, parts_of, with_what_they_empty
from strata.markdown.quoting import wikilink
from strata.markdown.removal import removal_of_parts
from strata.memory.budget import budget_of
from strata.memory.filing import NOTES, public_topic
from strata.memory.movable import must_stay
from strata.memory.pointer import HEADING, LINK, MOVED_FROM_MEMORY, pointer_in, pointer_to, room_for_a_pointer
from strata.model.change import Change, Splice
from strata.model.note import Form, Note
from strata.plans import arrivals, own_notes
from strata.plans.plan import edit
from strata.plans.relinking import for_another_note
from strata.vault.snapshot import Snapshot


def moving_down(vault: Snapshot, destinations: Mapping[Part, str]) -> list[Change]:
    """One step: each note gets its parts, MEMORY.md loses them, and its pointer gains the links."""
    memory = vault.note(next(iter(destinations)).note.path)
    blocks = blocks_that_leave(vault, destinations)
    by_note: dict[str, list[Part]] = {}
    for block in blocks:
        path = next(destinations[part] for part in block.walk() if part in destinations)
        by_note.setdefault(path, []).append(block)
    changes = [_arrival(vault, memory, parts, path) for path, parts in by_note.items()]
    first, *others = by_note
    changes.append(
        replace(edit(memory, *removal_of_parts(memory, blocks), destination=first), further_destinations=tuple(others))
    )
    for make in (_where_headings_stay, _pointers):
        changes += make(vault.after(changes), memory.path, by_note)
    return changes


def blocks_that_leave(vault: Snapshot, parts: Collection[Part]) -> list[Part]:
    return with_what_they_empty(parts, lambda outer: not must_stay(vault, outer))


def _arrival(vault: Snapshot, memory: Note, parts: list[Part], path: str) -> Change:
    """They bring the headings, lead-ins and table heads that they stood under."""
    note = own_notes.note_or_new(vault, path)
    lines = _framed(parts_of(memory), set(parts), {outer for part in parts for outer in part.ancestors()})
    if not lines.lstrip().startswith(b"#"):
        lines = f"## {NOTES[0]}\n\n".encode() + lines
    text = _without_open_headings(note, for_another_note(vault, memory, lines, note))
    return own_notes.add_to(vault, note, *arrivals.at_the_end(note, text, NOTES[0]), sources=[memory.path])


def _framed(part: Part, leaving: set[Part], frame: set[Part]) -> bytes:
    data = part.note.data
    if part in leaving:
        lines = data[slice(*part.span_with_its_gap)]
        return lines if lines.endswith((b"\n", b"\r")) else lines + b"\n"
    if part.is_the_whole:
        lines = b""
    elif part.heading:
        lines = data[slice(*part.lines.around(part.heading.start, part.heading.end))] + b"\n"
    else:
        lines = data[part.start : part.children[0].start]
    above = None
    for child in (child for child in part.children if child in leaving or child in frame):
        if above and not _are_of_one_list(above, child):
            lines = lines.rstrip() + b"\n\n"
        lines += _framed(child, leaving, frame)
        above = child
    return lines


def _are_of_one_list(first: Part, second: Part) -> bool:
    kinds = {part.entry.kind if part.entry and not part.entry.quoted else None for part in (first, second)}
    return kinds in ({Form.ITEM}, {Form.ROW})


def _without_open_headings(note: Note, text: str) -> str:
    """A note that ends under these very headings needs no second set."""
    last = note.entries[-1].headings if note.entries and note.entries[-1].headings[-1:] == note.headings[-1:] else ()
    rest = text
    for heading in (heading for heading in last if heading.level > 1):
        line, _, after = rest.partition("\n")
        if line.strip() != note.data[heading.start : heading.end].decode().strip():
            return rest if line.startswith("#" * heading.level + " ") else text
        rest = after.lstrip("\r\n")
    return rest or text


def _where_headings_stay(vault: Snapshot, path: str, by_note: Mapping[str, list[Part]]) -> list[Change]:
    """A heading that a link leads to stays when it is emptied, and says where its text went."""
    note, splices = vault.note(path), []
    went_to = {
        part.parent.text: destination
        for destination, parts in by_note.items()
        for part in parts
        if part.parent and part.parent.heading
    }
    for part in parts_of(note).walk():
        if part.heading and not part.children and not part.is_the_whole and part.text in went_to:
            splices.append(next(placing.in_section(note, part.heading, f"See {wikilink(went_to[part.text])}.")))
    return [edit(note, *splices)] if splices else []


def _pointers(vault: Snapshot, path: str, by_note: Mapping[str, list[Part]]) -> list[Change]:
    """The newest links stay in MEMORY.md, and the rest are listed in a note of their own."""
    note, index = vault.note(path), public_topic(vault, MOVED_FROM_MEMORY)
    pointer, room = pointer_in(note), room_for_a_pointer(budget_of(vault, note))
    largest_first = sorted(by_note, key=lambda destination: -sum(part.characters for part in by_note[destination]))
    links = list(dict.fromkeys([*map(_link, largest_first), *(LINK.findall(pointer.text) if pointer else ())]))
    changes = []
    if len(pointer_to(links)) > room or _link(index) in links:
        links = [link for link in links if link != _link(index)]
        kept = max(
            count
            for count in range(len(links) + 1)
            if not count or len(pointer_to([*links[:count], _link(index)])) <= room
        )
        changes += _listed(vault, index, links[kept:])
        links = [*links[:kept], _link(index)]
    if pointer and set(links) == set(LINK.findall(pointer.text)):
        return changes
    if pointer and (start := note.data.find(pointer.text.encode(), *pointer.span)) >= 0:
        return [*changes, edit(note, Splice(start, start + len(pointer.text.encode()), pointer_to(links).encode()))]
    return [*changes, edit(note, *arrivals.under_a_heading(note, [HEADING], f"- {pointer_to(links)}"))]


def _listed(vault: Snapshot, index: str, links: Sequence[str]) -> list[Change]:
    note = own_notes.note_or_new(vault, index)
    items = "".join(f"- {link}\n" for link in links if link.encode() not in note.data)
    return [own_notes.add_to(vault, note, *arrivals.at_the_end(note, items, NOTES[0]))] if items else []


def _link(path: str) -> str:
    """With its whole path in sight, by which an agent can open it."""
    return wikilink(path, label=path.removesuffix(".md"))
