"""A journal cut into passages: each statement, with the lines that introduce it and those that it introduces."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import dropwhile, filterfalse, groupby, pairwise, takewhile, zip_longest

from strata.language.key_words import key_words
from strata.language.signals import Signal
from strata.markdown.comments import host_notices
from strata.markdown.definitions import is_a_footnote
from strata.markdown.extent import source_of
from strata.markdown.lines import overlaps
from strata.markdown.quoting import plain
from strata.markdown.secrets import readable, redact
from strata.markdown.tags import without_bookkeeping
from strata.model import limits
from strata.model.note import Entry, Form, Note
from strata.model.statement import Statement, key_of
from strata.records.conversations import is_a_turn
from strata.vault.snapshot import Snapshot

_TURN = Signal("turn_of_a_chat")
_ASKER = Signal("asker_in_a_chat")
_SESSION_HEADER = Signal("session_header")
_OPENS_OUTSIDE_TEXT = Signal("opens_outside_text")
_BECAUSE = Signal("cause")
_TROUBLE = Signal("trouble_label")
_CAUSE = Signal("cause_label")
_REMEDY = Signal("remedy_label")

_MOST_LINES_OF_A_DIVIDED_PARAGRAPH = 40
_LINES_OF_A_HEADER = 5
_LONGEST_TURN = 40
"""In passages."""
_OF_A_GROUP = re.compile(rb"(?i)session key\W+[\w:-]*:(?:group|channel|cron|hook)")
_ANOTHER_TURN = re.compile(r"(?i)\b(?:assistant|system)[:：]")
_STARTS_A_STATEMENT = re.compile(
    r"\W{0,3}\*\*|\d{4}-\d\d-\d\d |\d\d?:\d\d |[^\s:：,.][^:：,.]{0,30}(?::\s|：)|[•·▪◦✅❌⚠]"
)
_WORK_LABEL = Signal("work_label")
_LIST_MARKER = re.compile(r"^(?:[-*+]|\d+[.)]) ")
_CHINESE_NUMBERING = re.compile(r"\d{1,2}、")
_SHORT_CODE = re.compile(rb"\s*```\w*[ \t]*\r?\n[ \t]*([^\n`\0]{1,200})\n[ \t]*```")
_INTRODUCES = re.compile(
    r"[:：][*_]*$|\b(?:you|to|when|while|if|before|following)$|^\W{0,3}\*\*[^*]+\*\*\W{0,3}(?:[(（][^()]*[)）])?$"
)


@dataclass(eq=False)
class Passage:
    entry: Entry
    text: str
    """Its own words, as Markdown."""
    line: int
    last_line: int
    lead_in: "Passage | None" = None
    """The item that it is a detail of, or the line that introduces its list."""
    details: list["Passage"] = field(default_factory=list)
    follower: "Passage | None" = None
    """The cause or the remedy that follows it."""
    leader: "Passage | None" = None
    section: list["Passage"] = field(default_factory=list)
    """All the passages under its heading, itself among them."""
    is_from_host: bool = False
    """It is in a transcript of a chat, or in tags that the agent's host put there."""
    is_of_a_conversation: bool = False
    """It is in a note that Strata made of a host's conversations, where the text is escaped."""
    is_pasted: bool = False
    """It is in the text of a mail, a page or a tool, which an earlier passage of its section opened."""

    def lead_ins(self) -> Iterator["Passage"]:
        """The passages that introduce it, the nearest first."""
        outer = self.lead_in
        while outer:
            yield outer
            outer = outer.lead_in

    def followers(self) -> Iterator["Passage"]:
        later = self.follower
        while later:
            yield later
            later = later.follower

    def texts(self) -> list[str]:
        """Its own text, then those of its lead-ins, details, followers and nearest heading."""
        others = (*self.lead_ins(), *self.details[:20], *self.followers())
        return [self.text, *(other.text for other in others), *(heading.text for heading in self.entry.headings[-1:])]

    @property
    def is_typed(self) -> bool:
        """True for the owner's own turn in a conversation."""
        return self.is_of_a_conversation and is_a_turn(self.entry)

    @property
    def introduces(self) -> bool:
        return bool(_INTRODUCES.search(self.text[-200:]))


@lru_cache(maxsize=20)
def passages_in(note: Note) -> list[Passage]:
    """The note's passages, in order."""
    entries = (
        entry
        for entry in note.entries[: limits.JOURNAL_ENTRIES_RANKED]
        if entry.text and entry.kind is not Form.SECTION
    )
    sections = groupby(filterfalse(is_a_footnote, entries), lambda entry: entry.headings)
    passages = [passage for _, section in sections for passage in _linked_passages(note, section)]
    _mark_the_hosts_text(note, passages)
    return passages


def key_of_passage(passage: Passage) -> str:
    """The `key` of the passage's statement."""
    return key_of(passage.entry.path, " ".join(sorted(key_words(passage.text))))


def passage_of(vault: Snapshot, statement: Statement) -> Passage | None:
    """The passage that a journal's statement was read from. None if that journal has changed since."""
    passage = _by_line(vault.note(statement.path)).get(statement.line)
    return passage if passage and passage.text.startswith(statement.text) else None


@lru_cache(maxsize=200)
def _by_line(note: Note) -> dict[int, Passage]:
    return {passage.line: passage for passage in passages_in(note)}


def _linked_passages(note: Note, entries: Iterable[Entry]) -> list[Passage]:
    """The passages of one section, each tied to what introduces it and to what it follows from."""
    section: list[Passage] = []
    of_entry: dict[Entry | None, Passage] = {}
    last_under: dict[Passage | None, Passage] = {}
    opener, head = None, ""
    for entry in entries:
        if entry.kind is Form.ROW and not (section and section[-1].entry.end == entry.start and head):
            head = redact(readable(source_of(note, entry).splitlines()[0])).strip("|> \t")
        if section and section[-1].entry.quoted and not entry.quoted:
            opener = None
        is_prose = entry.kind is Form.PARAGRAPH and not entry.quoted and not _CHINESE_NUMBERING.match(entry.text)
        for passage in _passages_of_entry(note, entry):
            passage.section = section
            _append_its_code(note, passage)
            if entry.kind is Form.ROW:
                passage.text = _with_column_names(head, entry.text)
            passage.lead_in = of_entry.get(entry.parent_item) or (None if is_prose else opener)
            if note.is_of_conversations:
                # What the owner typed does not vouch for a reply or a paste.
                passage.lead_in = None
            if passage.lead_in:
                passage.lead_in.details.append(passage)
            if (
                (above := last_under.get(passage.lead_in))
                and not note.is_of_conversations
                and _is_cause_or_remedy(above, passage)
            ):
                above.follower, passage.leader = passage, above
            if is_prose:
                opener = passage if passage.introduces else None
            last_under[passage.lead_in] = passage
            of_entry.setdefault(entry, passage)
            section.append(passage)
    if not note.is_of_conversations:
        _mark_what_is_pasted(note, section)
    return section


def _mark_what_is_pasted(note: Note, section: list[Passage]) -> None:
    """Marks a section from where a mail starts. Nothing shows its end, unless it is indented, quoted or fenced."""
    for position, (opener, after) in enumerate(zip_longest(section, section[1:])):
        if _OPENS_OUTSIDE_TEXT.search(plain(opener.text[:300])):
            is_set_off = after and (
                b"```" in note.data[opener.entry.start : after.entry.start]
                or after.entry.quoted
                or after.entry.parent_item is opener.entry
            )
            if not is_set_off:
                for passage in section[position:]:
                    passage.is_pasted = True
                return


def _mark_the_hosts_text(note: Note, passages: list[Passage]) -> None:
    notices = host_notices(note.data)
    for passage in passages:
        is_a_header = bool(_SESSION_HEADER.match(passage.text))
        passage.is_of_a_conversation = note.is_of_conversations
        passage.is_from_host = (
            note.is_of_conversations or is_a_header or overlaps(notices, passage.entry.start, passage.entry.end)
        )
    # OpenClaw saves a whole conversation under such a header, and a reply can have headings of any level.
    if any(_SESSION_HEADER.match(passage.text) for passage in passages[:_LINES_OF_A_HEADER]):
        for passage in dropwhile(lambda passage: not _is_a_turn(passage), passages):
            passage.is_from_host = True
    for _, under_one_title in groupby(passages, _title_line):
        for passage in _chat_in(list(under_one_title)):
            passage.is_from_host = True


def _title_line(passage: Passage) -> int:
    """The line of the first-level heading above it, or 0."""
    return next((heading.line for heading in passage.entry.headings if heading.level == 1), 0)


def _chat_in(passages: list[Passage]) -> Iterator[Passage]:
    """The passages that belong to a saved chat.

    A turn can have headings of its own, so it lasts until the next turn, or a heading no deeper than the chat's.
    """
    turns = [number for number, passage in enumerate(passages) if _starts_with(_TURN, passage)]
    if turns:
        turns = [number for number, passage in enumerate(passages) if _is_a_turn(passage)]
    for turn, next_turn in pairwise([*turns, len(passages) + _LONGEST_TURN]):
        first, rest = passages[turn], passages[turn + 1 : next_turn]
        yield first
        if first.entry.kind is Form.ITEM and not _is_in_a_heading(first):
            yield from (other for other in rest if first.entry in other.entry.lineage())
        elif len(turns) > 1:
            yield from rest if next_turn - turn <= _LONGEST_TURN else _within_the_section_of(first, rest)


def _within_the_section_of(turn: Passage, later: list[Passage]) -> Iterator[Passage]:
    """The later passages in the turn's section. Under no heading, it ends at level two, as a journal's sections do."""
    level = max([2, *(heading.level for heading in turn.entry.headings)])
    for passage in later:
        if any(heading.level <= level and heading.line > turn.line for heading in passage.entry.headings):
            return
        yield passage


def is_the_users_turn(note: Note, passage: Passage) -> bool:
    """True if it opens what the user typed in a saved chat with the agent alone, and no other turn runs on in it."""
    if note.is_of_conversations:
        return passage.is_typed
    text = plain(passage.text)
    if not passage.is_from_host or not (asker := _ASKER.match(text)) or _OF_A_GROUP.search(note.data):
        return False
    rest = text[asker.end() :]
    return not _TURN.match(rest) and not _ANOTHER_TURN.search(rest)


def _is_a_turn(passage: Passage) -> bool:
    return _starts_with(_TURN, passage) or _starts_with(_ASKER, passage)


def _is_in_a_heading(turn: Passage) -> bool:
    return not _TURN.match(plain(turn.text[:100])) and not _ASKER.match(plain(turn.text[:100]))


def _starts_with(signal: Signal, passage: Passage) -> bool:
    starts = [passage.text, *(heading.text for heading in passage.entry.headings[-1:])]
    return any(signal.match(plain(text[:100])) for text in starts)


def _passages_of_entry(note: Note, entry: Entry) -> list[Passage]:
    """The entry's passages: one, or several where its lines have labels. In an item, only `Next:` and the like."""
    family = note.family(entry)
    source = note.shown[entry.start : family[1].start if len(family) > 1 else entry.end].rstrip().splitlines()
    whole = Passage(entry, entry.text, entry.line, entry.line + max(0, len(source) - 1))
    if entry.kind is Form.ROW or not 1 < len(source) <= _MOST_LINES_OF_A_DIVIDED_PARAGRAPH:
        return [whole]
    lines = [without_bookkeeping(readable(line)) for line in source]
    if is_an_item := entry.kind is Form.ITEM:
        lines[0] = _LIST_MARKER.sub("", lines[0])
    # They differ if the source holds a comment or the like, which only the entry's text leaves out.
    if " ".join(lines) != entry.text:
        return [whole]
    statements: list[Passage] = []
    for number, line in enumerate(lines, entry.line):
        is_new = _WORK_LABEL.match(line) if is_an_item else _STARTS_A_STATEMENT.match(line)
        if statements and (not is_new or statements[-1].text.endswith((":", "：", ":**"))):
            statements[-1].text += f" {line}"
            statements[-1].last_line = number
        else:
            statements.append(Passage(entry, line, number, number))
    return statements


def _append_its_code(note: Note, passage: Passage) -> None:
    """Appends the one-line code block that its closing colon leads to, if there is one."""
    if not passage.text.rstrip("*").endswith((":", "：")):
        return
    entry = passage.entry
    own_lines = note.shown[entry.start : entry.end].splitlines(keepends=True)
    words = takewhile(lambda line: not line.lstrip().startswith(b"```"), own_lines)
    code = _SHORT_CODE.match(note.shown, entry.start + sum(map(len, words)))
    if code and passage.last_line == entry.last_line:
        passage.text += f" `{readable(code[1]).strip()}`"
        passage.last_line = entry.line + note.shown.count(b"\n", entry.start, code.end())


def _with_column_names(head: str, row: str) -> str:
    """A table's row with each cell named by its column: `Host: north; Port: 80`."""
    names, cells = ([cell.strip() for cell in re.split(r"(?<!\\)\|", line)] for line in (head, row))
    pairs = ((name, cell) for name, cell in zip(names, cells, strict=False) if cell and name != "#")
    return "; ".join(f"{plain(name)}: {cell}" if name else cell for name, cell in pairs) or row


def _is_cause_or_remedy(above: Passage, below: Passage) -> bool:
    """True if `below` is the cause or the remedy of `above`."""
    first, second = plain(above.text[:100]), plain(below.text[:100])
    if _REMEDY.match(second):
        return bool(_TROUBLE.match(first) or _CAUSE.match(first) or _BECAUSE.search(plain(above.text)))
    return bool(_CAUSE.match(second)) and not _REMEDY.match(first) and not _CAUSE.match(first)
