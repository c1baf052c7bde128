"""The footnotes and link definitions of text that moves to another note."""

import re
from itertools import count

from strata.markdown import placing
from strata.markdown.entries import read_note
from strata.markdown.lines import Lines, newline_of, with_newlines
from strata.model.change import Splice
from strata.model.note import Note

_LABEL = re.compile(
    r"`[^`\n]*`|\[\[.*?\]\]|(?P<after_text>(?<=\]))?\[(?P<label>[^\[\]]+)\](?P<then>\[\]|(?=[:(]|\[[^^]))?"
)


def apart_from_its_definitions(note: Note, text: str) -> tuple[str, list[str]]:
    """The text, and those of its footnotes and link definitions that the note lacks. A label in use is changed."""
    if "]:" not in text:
        return text, []
    own = read_note(note.path, placing.dedented(text).encode())
    lines, numbered = Lines(own.data), dict(enumerate(text.encode().splitlines(keepends=True), 1))
    lacking, labels = [], {}
    for label, (start, end) in sorted(own.definitions.items(), key=lambda definition: definition[1]):
        for number in range(lines.number(start), lines.number(end - 1) + 1):
            numbered.pop(number, None)
        definition, known = own.data[start:end], note.definitions.get(label)
        if not known or note.data[slice(*known)].split() != definition.split():
            lacking.append(definition.decode())
            if known:
                names = (f"{label}-{number}" for number in count(2))
                labels[label] = next(name for name in names if name not in {*note.definitions, *own.definitions})

    def relabelled(markdown: str) -> str:
        return _LABEL.sub(lambda found: _under_its_new_label(found, labels), markdown)

    return relabelled(b"".join(numbered.values()).decode().rstrip("\r\n") + "\n"), list(map(relabelled, lacking))


def _under_its_new_label(found: re.Match[str], labels: dict[str, str]) -> str:
    """A link such as `[docs]`, whose text is its label, keeps that text."""
    label = found["label"]
    if not label or not (new := labels.get(label.lower())):
        return found[0]
    rest = found.string[found.end() :]
    if label.startswith("^") or found["after_text"] is not None or rest.startswith(":"):
        return f"[{new}]"
    return found[0] if found["then"] == "" else f"[{label}][{new}]"


def followed_by(definitions: list[str], note: Note, splice: Splice) -> list[Splice]:
    """They go to the note's end."""
    if not definitions:
        return [splice]
    text = "\n".join(definition.rstrip("\n") + "\n" for definition in definitions)
    if splice.start < len(note.data):
        return [splice, placing.at_end(note, text)]
    return [Splice(splice.start, splice.end, splice.new + with_newlines(f"\n{text}".encode(), newline_of(note.data)))]
