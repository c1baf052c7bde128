"""The lines that Strata wrote into a text that it rewrites, known by digests. Any other line was typed there."""

import re
import textwrap
from collections.abc import Container

from strata.language.words import phrase_key
from strata.markdown.tags import format_fields
from strata.model.change import digest_of
from strata.model.note import Note
from strata.model.suggestion import OUTSIDE
from strata.records.erasure import ERASED
from strata.vault.layouts import TEMPLATE
from strata.vault.shipped import shipped

_MARKS = re.compile(r"(?m)^<!-- strata:lines ([0-9a-f ]*) -->\r?$")
_WIKILINK = re.compile(r"\[\[[^\[\]]*\]\]")
_CHECK_BOX = re.compile(r"^(\s*)[-*+] (?:\[.\] )?")
_END_OF_A_TASK = re.compile(r" → (?:L\d|archive), (?:in|from) .* `[0-9a-f]{8}`")
_FEWEST_WORDS_OF_A_START = 3
_FORMS_WITH_NO_MARKS = re.compile(
    r"#{1,2} (?:Review|Index|For .*|Outdated|Rewrites|In one step|Projects|"
    r"Expiring soon|Most used in .*|Notes|The last .*)|"
    r">|> \[!\w+\] .*|> Tick a suggestion.*next run, acts on it\.|> [⚠✅➖].*|> - \[\[.*|\|.*\||"
    r"- \[.\] .* `[0-9a-f]{8}`|Nothing is waiting\. .*|"
    r"    - (?:.*, line \d+\]\].*|\*\*\w+\*\*, at .*|Now: .*|It has .* first\.|Its status is from .*)|"
    r"- \*\*(?:Recent journals|Topics|Procedures|Also):\*\* .*|- .*(?:\]\]: \d+ days?|`strata touch \w+`)|"
    r"(?:- a|A)nd [\d,]+ more\.?|\*\*[\w ]+:\*\* (?:🟥.*|.* a day)|"
    r"```(?:mermaid)?|%%\{init.*|xychart-beta|    (?:[xy]-axis|line) .*"
)
"""All that the index and the review note had, in the releases that left no marks in them."""


def mark_of(line: str) -> str:
    """It stays the same through a tick, a table's padding, and Obsidian's renaming of a link's target."""
    text = _CHECK_BOX.sub(r"\1- ", line).strip()
    words = phrase_key(_WIKILINK.sub(" ", text)).strip()
    return digest_of(f"{text[:1]} {words or re.sub(r'[ :-]', '', text)}".encode())[:6]


def marks_of(text: str) -> list[str]:
    return list(dict.fromkeys(mark_of(line) for line in text.splitlines() if line.strip()))


def with_its_marks(note: str) -> str:
    """The generated note, and a comment with the marks of its lines."""
    body = note.partition("\n---\n")[2]
    return f"{note}\n<!-- strata:lines {' '.join(marks_of(body))} -->\n"


def typed_in(note: Note, *, but: Container[int] = ()) -> str:
    """What someone added to a note that Strata rewrites, less the lines with these numbers."""
    lines = enumerate(lines_with_what_was_typed(note))
    typed = "\n".join("" if number in but else typed for number, (_, typed) in lines)
    return "\n\n".join(textwrap.dedent(run).strip("\n") for run in re.split(r"\n\s*\n", typed) if run.strip())


def lines_with_what_was_typed(note: Note) -> list[tuple[str, str]]:
    """Each line of its body, and what of it is not Strata's: all, its end or nothing."""
    body = note.data[note.body_start :].decode()
    lines = _MARKS.sub("", body).splitlines()
    marks = _marks_in(body)
    if not marks:
        template = (shipped("vault-template") / TEMPLATE.paths.index).read_text(encoding="utf-8")
        marks = {*marks_of(template), *(mark_of(line) for line in lines if _FORMS_WITH_NO_MARKS.fullmatch(line))}
    # A line that `erase` has blotted is no longer as it was written.
    return [(line, "" if ERASED in line else _typed_part(line, marks)) for line in lines]


def is_reworded(note: Note, line: str) -> bool:
    """True if Strata did not write this line of the note so."""
    marks = _marks_in(note.data.decode())
    return bool(marks) and mark_of(line) not in marks


def _marks_in(body: str) -> set[str]:
    return {mark for found in _MARKS.findall(body) for mark in found.split()}


def _typed_part(line: str, marks: set[str]) -> str:
    if mark_of(line) in marks or not line.strip("> \t"):
        return ""
    for space in reversed(list(re.finditer(" ", line[:2_000]))):
        start = line[: space.start()]
        if len(start.split()) >= _FEWEST_WORDS_OF_A_START and mark_of(start) in marks:
            return f"- {line[space.end() :].strip()}"
    if not _END_OF_A_TASK.search(line):
        return line
    words = _CHECK_BOX.sub("- ", _END_OF_A_TASK.sub("", line))
    # What was turned down must not be filed from the inbox after all.
    return f"{words} {format_fields({'source': OUTSIDE})}" if "[-]" in line[:10] else words
