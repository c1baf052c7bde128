"""How many texts of real agent workspaces each pattern of each signal matches. Usage: signals.py FOLDER...

It reads MEMORY.md and memory/**/*.md in each folder, counts a repeated text once, and prints none of them.
"""

import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from strata.language.signals import TextKind, compile_patterns, tables
from strata.markdown.entries import read_note
from strata.markdown.quoting import plain
from strata.model.note import Form, Note


def texts_of(note: Note) -> Iterator[tuple[TextKind, str]]:
    for heading in note.headings:
        yield "heading", plain(heading.text)
    for entry in note.entries:
        yield "sentence", plain(entry.text)
        yield "markdown", entry.text
        if entry.title:
            yield "title", plain(entry.title)
        for tag in entry.tags:
            yield "tag", tag
        # A list item is the heading of the items under it.
        if entry.parent and entry.parent.kind is Form.ITEM:
            yield "heading", plain(entry.parent.text)


def read_workspaces(folders: list[Path]) -> dict[TextKind, set[str]]:
    texts: dict[TextKind, set[str]] = defaultdict(set)
    for folder in folders:
        for path in [*folder.glob("MEMORY.md"), *folder.glob("memory/**/*.md")]:
            for kind, text in texts_of(read_note(path.name, path.read_bytes())):
                texts[kind].add(text)
    return texts


def count_matches(texts: dict[TextKind, set[str]]) -> Iterator[tuple[int, str]]:
    for name, table in tables().items():
        for language, wording in table.wordings.items():
            candidates = texts[table.reads]
            for pattern in wording.patterns:
                expression = compile_patterns(pattern)
                yield sum(1 for text in candidates if expression.search(text)), f"{language}  {name}  {pattern}"


def main() -> None:
    texts = read_workspaces([Path(argument) for argument in sys.argv[1:]])
    if not texts:
        sys.exit(__doc__)
    print("Distinct texts:", ", ".join(f"{kind} {len(found):,}" for kind, found in texts.items()))
    counts = list(count_matches(texts))
    for count, label in counts:
        print(f"{count:7,}  {label}")
    unmatched = [label for count, label in counts if not count]
    print(f"\n{len(unmatched)} of {len(counts)} patterns match nothing:")
    for label in unmatched:
        print(f"  {label}")


if __name__ == "__main__":
    main()
