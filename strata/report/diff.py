"""What a plan would change, as a unified diff."""

from collections.abc import Iterable
from difflib import unified_diff

from strata.markdown.exposure import public_text
from strata.markdown.lines import with_line_feeds
from strata.markdown.secrets import redact
from strata.model.change import Step
from strata.model.note import Note
from strata.vault.snapshot import Snapshot

PRIVATE_LINE = b"(a private line)"


def diff_of_steps(steps: Iterable[Step]) -> str:
    before: dict[str, bytes | None] = {}
    after: dict[str, bytes | None] = {}
    for step in steps:
        for change in step.changes:
            before.setdefault(change.path, change.before)
            after[change.path] = change.after
    return "".join(diff(path, before[path], after[path]) for path in before)


def diff(path: str, before: bytes | None, after: bytes | None, context: int = 2) -> str:
    old, new = (redact(with_line_feeds(data or b"").decode(errors="replace")).splitlines() for data in (before, after))
    names = ("/dev/null" if before is None else path, "/dev/null" if after is None else path)
    return "".join(line + "\n" for line in unified_diff(old, new, *names, n=context, lineterm=""))


def public_diff(before: Snapshot, after: Snapshot, paths: Iterable[str], context: int = 2) -> str:
    """Of the owner's notes among these, less their private lines. It is for a note that an agent can read."""
    diffs = []
    for path in sorted(paths):
        notes = [vault.note(path) if vault.exists(path) else None for vault in (before, after)]
        if not any(note and note.outline.generated for note in notes):
            old, new = (_without_private_lines(note) if note else None for note in notes)
            diffs.append(diff(path, old, new, context))
    return "".join(diffs)


def _without_private_lines(note: Note) -> bytes:
    pairs = zip(note.data.splitlines(), public_text(note).splitlines(), strict=False)
    return b"\n".join(line if line == public else PRIVATE_LINE for line, public in pairs)
