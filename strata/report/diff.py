"""What a plan would change, as a unified diff."""

from collections.abc import Iterable
from difflib import unified_diff

from strata.markdown.lines import with_line_feeds
from strata.markdown.secrets import redact
from strata.model.change import Step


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
