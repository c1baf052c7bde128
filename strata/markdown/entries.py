"""Bytes to a whole note, with its entries."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from hashlib import blake2b
from typing import NamedTuple

from msgspec.structs import replace

from strata.markdown import tags
from strata.markdown.asides import aside, words_of_code, words_of_html
from strata.markdown.comments import comments
from strata.markdown.definitions import definitions_in
from strata.markdown.extent import with_its_code
from strata.markdown.lines import Lines, Span, between, blanked, dividers_in, merged, next_divider, overlaps
from strata.markdown.outline import Parsed, UnreadableError, parse
from strata.markdown.privacy import Privacy
from strata.markdown.private_marks import private_elements
from strata.markdown.secrets import masked, readable
from strata.model.note import Entry, Form, Heading, LastUsed, Note

_KINDS = {"Item": Form.ITEM, "TableRow": Form.ROW, "Paragraph": Form.PARAGRAPH}
_QUOTE_MARKS = re.compile(r"^[ \t>]+", re.MULTILINE)
_ITEM_MARKER = re.compile(r"(?:(?:[-*+]|\d{1,9}[.)])(?:[ \t]+|$))+(?:\[(.)\](?:\s+|$))?", re.MULTILINE)
_CALLOUT_MARKER = re.compile(r"\[!([\w-]+)(?:\|[^\[\]]*)?\][+-]? ?")
_TITLE = re.compile(r"[^\w*`\[(]{0,8}(\*\*|__)(?=\S)(.{1,200}?)\1")


def read_note(
    path: str, data: bytes, *, with_asides: bool = False, with_suspects: bool = False, is_divided: bool = False
) -> Note:
    """`with_suspects` also masks what may be a credential. If it `is_divided`, its host puts `§` between entries."""
    try:
        parsed = parse(data, with_secrets=True, with_suspects=with_suspects, is_divided=is_divided)
    except UnreadableError as error:
        return Note(path, data, error.outline)
    shown = masked(parsed.data, [*parsed.secrets, *parsed.suspects])
    properties = parsed.properties
    if parsed.outline.generated:
        # What Strata wrote is never its input. The archive's entries are read record by record.
        return Note(path, parsed.text, parsed.outline, shown, properties.body_start, properties.values)
    dividers = dividers_in(parsed.text) if is_divided else ()
    reader = _EntryReader(path, parsed, shown, dividers)
    entries = reader.read()
    if parsed.suspects:
        # An id must not change with what is suspected, and a suspicion hides no entry.
        unsuspected = _EntryReader(path, parsed, masked(parsed.data, parsed.secrets), dividers).read()
        entries = _known_as(unsuspected, entries)
    note = Note(
        path=path,
        data=parsed.text,
        outline=parsed.outline,
        shown=shown,
        body_start=properties.body_start,
        properties=properties.values,
        entries=entries,
        headings=tuple(reader.headings),
        private=reader.private_spans(),
        definitions=reader.definitions,
        is_to_be_divided=is_divided,
        dividers=dividers,
    )
    return replace(note, asides=tuple(reader.asides(note))) if with_asides else note


def reread(note: Note, data: bytes) -> Note:
    """The note as it would read with other bytes."""
    return read_note(note.path, data, is_divided=note.is_to_be_divided)


def _known_as(originals: tuple[Entry, ...], entries: tuple[Entry, ...]) -> tuple[Entry, ...]:
    """The entries, each with the id of the original in its place, and a credential only if that has one."""
    by_start = {original.start: original for original in originals}
    known: dict[Entry | None, Entry] = {}
    for entry in entries:
        original = by_start.get(entry.start, entry)
        known[entry] = replace(entry, id=original.id, secret=original.secret, parent=known.get(entry.parent))
    return tuple(known.values())


def entry_id(path: str, text: str) -> str:
    return blake2b(f"{path}\n{text}".encode(), digest_size=5).hexdigest()


class _Scope(NamedTuple):
    """The headings in force at some place, and the tags that they and the note hand down."""

    headings: tuple[Heading, ...]
    tags: frozenset[str]


class _Block:
    """An entry before its text is read."""

    def __init__(self, kind: Form, span: Span, *, quoted: bool = False, own_end: int | None = None) -> None:
        self.kind = kind
        self.start, self.end = span
        self.quoted = quoted
        self.own_end = own_end or self.end
        self.parent: _Block | None = None
        self.children: list[_Block] = []
        self.entry: Entry | None = None

    def own_spans(self) -> list[Span]:
        spans, position = [], self.start
        for child in self.children:
            spans.append((position, min(child.start, self.own_end)))
            position = child.end
        return [(start, end) for start, end in [*spans, (position, self.own_end)] if start < end]


class _EntryReader:
    def __init__(self, path: str, parsed: Parsed, shown: bytes, dividers: tuple[int, ...]) -> None:
        original, structure = parsed.text, parsed.structure
        self._dividers = dividers
        self._path = path
        self._shown = shown
        self._has_a_secret = b"\0" in shown
        self._structure = structure
        self._lines = Lines(parsed.data)
        not_prose = [(0, parsed.properties.body_start), *structure.fences]
        without_code = blanked(parsed.data, [*not_prose, *structure.code])
        self._comments = [
            (offset + start, offset + end)
            for offset, limit in between(dividers, 0, len(without_code))
            for start, end in comments(without_code[offset:limit])
        ]
        self._prose = blanked(shown, [*not_prose, *self._comments])
        """Without properties, code blocks and comments. An entry's text comes from here."""
        self._outside_code = blanked(self._prose, structure.code)
        """Without inline code too. Tags and fields count only here."""
        self._last_used = list(tags.last_used_tags(self._outside_code, self._lines))
        self._tag_ends = [tag.end for tag in self._last_used]
        self.headings: list[Heading] = []
        self._outline_headings: dict[int, Heading] = {}
        """Those in a list or a quote, by line."""
        for heading, (_, start, end, depth) in zip(parsed.outline.headings, structure.headings, strict=True):
            if depth:
                # Unlike a heading of the first level, it is never the note's title.
                self._outline_headings[heading.line] = replace(heading, level=max(heading.level, 2))
            elif self._prose[start:end].strip():
                self.headings.append(heading)
        self._scope_starts = sorted([*(heading.start for heading in self.headings), *dividers])
        self._scopes = self._scopes_by_heading(tags.note_tags(parsed.properties.values))
        self._times_seen: dict[str, int] = {}
        self.definitions = definitions_in(self._prose, structure.footnotes, self._lines)
        self._privacy = None
        if parsed.outline.may_be_private:
            # A tag that has a line to itself is blank in what was parsed.
            elements = private_elements(blanked(original, [*structure.fences, *structure.code]), self._lines, dividers)
            self._privacy = Privacy(
                original,
                self._prose,
                self._lines,
                self._outside_code,
                elements,
                self.headings,
                self.definitions,
                dividers,
            )

    def read(self) -> tuple[Entry, ...]:
        entries: list[Entry] = []
        for block in self._nested(sorted([*self._sections(), *self._blocks()], key=lambda block: block.start)):
            block.entry = self._entry(block, len(entries))
            if block.entry:
                if self._privacy:
                    block.entry = self._privacy.applied_to(block.entry, block.own_spans())
                entries.append(block.entry)
        return tuple(entries)

    def private_spans(self) -> tuple[Span, ...]:
        """Once it has been read."""
        if any(tag.partition("/")[0] == "private" for tag in self._scopes[0].tags):
            return ((0, len(self._prose)),)
        return self._privacy.spans if self._privacy else ()

    def asides(self, note: Note) -> Iterator[Entry]:
        code = [span for span in self._structure.fences if not overlaps(self._comments, *span)]
        texts = {span: words_of_code(readable(self._shown[slice(*span)])) for span in code}
        prose = ((span, self._prose[slice(*span)]) for span in self._structure.html)
        texts |= {span: words_of_html(readable(source)) for span, source in prose if source.strip()}
        outermost = (entry for entry in note.entries if entry.is_outermost)
        taken = merged((entry.start, with_its_code(note, entry).end) for entry in outermost) if texts else []
        for (start, end), text in sorted(texts.items()):
            if text and not overlaps(taken, start, end):
                headings, own_tags = self._scopes[bisect_left(self._scope_starts, start)]
                if overlaps(note.private, start, end):
                    own_tags |= {"private"}
                lines = self._lines.number(start), self._lines.number(end - 1)
                yield aside(self._path, text, (start, end), lines, headings, own_tags)

    def _scopes_by_heading(self, note_tags: frozenset[str]) -> list[_Scope]:
        """The one before the first heading, and the one after each heading and each divider."""
        scopes = [_Scope((), note_tags)]
        enclosing = scopes[:]
        by_start = {heading.start: heading for heading in self.headings}
        for heading in map(by_start.get, self._scope_starts):
            if not heading:
                del enclosing[1:]
                scopes.append(scopes[0])
                continue
            while enclosing[-1].headings and enclosing[-1].headings[-1].level >= heading.level:
                enclosing.pop()
            outer = enclosing[-1]
            own_tags = tags.hashtags(readable(self._outside_code[heading.start : heading.end]))
            scope = _Scope((*outer.headings, heading), outer.tags | own_tags)
            enclosing.append(scope)
            scopes.append(scope)
        return scopes

    def _sections(self) -> list[_Block]:
        """A heading with a `last_used` tag is an entry, which holds all that stands under it."""
        sections = []
        # For heading levels 1 to 6, where the next such heading starts.
        next_of_level = [len(self._prose)] * 7
        for heading in reversed(self.headings):
            if self._tags_in(heading.start, heading.end):
                end = next_divider(self._dividers, heading.start, min(next_of_level[: heading.level + 1]))
                span = self._lines.around(heading.start, end)
                sections.append(_Block(Form.SECTION, span, own_end=heading.end))
            next_of_level[heading.level] = heading.start
        return sections

    def _blocks(self) -> list[_Block]:
        blocks: list[_Block] = []
        containers: list[str] = []
        quote = (-1, -1)
        for name, start, end, depth in self._structure.blocks:
            del containers[depth:]
            if name == "Paragraph" and not depth and self._prose[start:end].isspace():
                continue
            if name in _KINDS and not (name == "Paragraph" and "Item" in containers):
                span = self._lines.around(start, end)
                # A callout's first paragraph holds the rest of it, which would mean something else alone.
                if span[0] == quote[0] and self._prose.startswith(b"[!", start):
                    span = quote
                # `- - x` is one line, and so one entry.
                if not blocks or blocks[-1].start != span[0]:
                    blocks.append(_Block(_KINDS[name], span, quoted="BlockQuote" in containers))
            if name == "BlockQuote" and self._prose[start : start + 12].lstrip(b"> \t").startswith(b"[!"):
                quote = self._lines.around(start, end)
            if name in ("Item", "BlockQuote"):
                containers.append(name)
        return blocks

    @staticmethod
    def _nested(blocks: list[_Block]) -> list[_Block]:
        around: list[_Block] = []
        for block in blocks:
            while around and around[-1].end <= block.start:
                around.pop()
            if around:
                block.parent = around[-1]
                block.end = min(block.end, block.parent.end)
                block.parent.children.append(block)
            around.append(block)
        return blocks

    def _tags_in(self, start: int, end: int) -> range:
        """The positions in `_last_used` of the tags that end in this span."""
        return range(bisect_right(self._tag_ends, start), bisect_right(self._tag_ends, end))

    def _last_used_in(self, spans: list[Span]) -> tuple[LastUsed, ...]:
        return tuple(self._last_used[number] for span in spans for number in self._tags_in(*span))

    def _entry(self, block: _Block, index: int) -> Entry | None:
        spans = block.own_spans()
        prose = readable(b"".join(self._prose[start:end] for start, end in spans))
        if not prose.strip(" \t\r\n>"):
            return None
        outside_code = readable(b"".join(self._outside_code[start:end] for start, end in spans))
        text, task = _statement(block.kind, prose)
        # Guidance for whoever edits the note is no memory.
        if block.quoted and text.startswith("[!help]"):
            return None
        outer = block.parent
        while outer and not outer.entry:
            outer = outer.parent
        parent = outer.entry if outer else None
        headings, heading_tags = self._scopes[bisect_left(self._scope_starts, block.own_end)]
        if parent and parent.kind is Form.ITEM:
            # A heading that is written as a bullet, as in Logseq, stands over that bullet's children.
            outline_heading = self._outline_headings.get(parent.line)
            headings = (*parent.headings, outline_heading) if outline_heading else parent.headings
        # Stored ids were made with a callout's marker.
        name = self._unique_id(text)
        if block.quoted:
            text = _without_callout_marker(text, prose)
        return Entry(
            id=name,
            path=self._path,
            kind=block.kind,
            index=index,
            line=self._lines.number(block.start),
            last_line=self._lines.number(block.start + max(0, len(self._shown[block.start : block.end].rstrip()) - 1)),
            start=block.start,
            end=block.end,
            text=text,
            title=_title(block.kind, text),
            headings=headings,
            parent=parent,
            tags=heading_tags | tags.hashtags(outside_code) | (parent.tags if parent else frozenset()),
            fields=tags.fields(outside_code),
            last_used=self._last_used_in(spans) if self._last_used else (),
            block_id=tags.block_id(outside_code),
            task=task,
            quoted=block.quoted,
            secret=self._has_a_secret and any(self._shown.find(b"\0", *span) >= 0 for span in spans),
        )

    def _unique_id(self, text: str) -> str:
        earlier = self._times_seen.get(text, 0)
        self._times_seen[text] = earlier + 1
        return entry_id(self._path, f"{text}\n{earlier}" if earlier else text)


def _title(kind: Form, text: str) -> str:
    if bold := _TITLE.match(text):
        return bold[2].strip(" :：")
    return text if kind is Form.SECTION else ""


def _without_callout_marker(text: str, source: str) -> str:
    """A callout's title becomes a label. With no other words, its type does."""
    if not (marker := _CALLOUT_MARKER.match(text)):
        return text
    words = text[marker.end() :]
    title = tags.without_bookkeeping(source.partition("\n")[0].partition(marker[0].rstrip())[2])
    if title and words.startswith(title + " ") and title[-1].isalnum():
        return f"{title}:{words.removeprefix(title)}"
    return words or f"{marker[1].capitalize()}:"


def _statement(kind: Form, source: str) -> tuple[str, str]:
    """The words of an entry without the syntax around them, and the character in its check box."""
    text, task = (_QUOTE_MARKS.sub("", source) if ">" in source or "\n" in source[:-1] else source).strip(), ""
    if kind is Form.ITEM and (marker := _ITEM_MARKER.match(text)):
        text, task = text[marker.end() :], marker[1] or ""
    text = tags.without_bookkeeping(text)
    if kind is Form.ROW:
        text = text.strip("| ")
    elif kind is Form.SECTION:
        text = text.strip("#=- ")
    return text, task
