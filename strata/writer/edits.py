"""A change, as history keeps it: whole lines, with enough around them to be found again."""

from datetime import date
from typing import NamedTuple

from strata.markdown.lines import Lines
from strata.model.change import Change, Splice, digest_of, in_order, spliced
from strata.records.runs import Edit, Hunk

_CONTEXT_LINES = 4


class _LineGroup(NamedTuple):
    start: int
    end: int
    splices: list[Splice]


def edit_of(change: Change, last_user_edit: date | None) -> Edit:
    after = change.after or b""
    lines = Lines(after)
    hunks, shift = [], 0
    for start, end, splices in _line_groups(change):
        old = change.base[start:end]
        new = spliced(old, (Splice(splice.start - start, splice.end - start, splice.new) for splice in splices))
        offset = start + shift
        above = after[lines.start_of(max(1, lines.number(offset) - _CONTEXT_LINES)) : offset]
        below = after[offset + len(new) : lines.start_of(lines.number(offset + len(new)) + _CONTEXT_LINES)]
        hunks.append(Hunk(offset, old.decode(), new.decode(), above.decode(), below.decode()))
        shift += len(new) - len(old)
    return Edit(
        path=change.path,
        hunks=tuple(hunks),
        created=change.before is None,
        deleted=change.delete,
        size=len(after),
        digest=digest_of(after),
        last_user_edit=last_user_edit,
    )


def _line_groups(change: Change) -> list[_LineGroup]:
    """The splices, widened to whole lines, and joined where they then overlap."""
    data = change.base
    lines = Lines(data)

    def starts_a_line(offset: int) -> bool:
        return offset <= lines.start_of(1) or data[offset - 1] in b"\r\n"

    groups: list[_LineGroup] = []
    for splice in in_order(change.splices):
        start, end = splice.start, splice.end
        if not (starts_a_line(start) and starts_a_line(end) and splice.new[-1:] in b"\r\n"):
            if not starts_a_line(start):
                start = lines.start_of(lines.number(start))
            end = lines.start_of(lines.number(end) + 1)
        if groups and start < groups[-1].end:
            earlier = groups.pop()
            groups.append(_LineGroup(earlier.start, max(end, earlier.end), [*earlier.splices, splice]))
        else:
            groups.append(_LineGroup(start, end, [splice]))
    return groups
