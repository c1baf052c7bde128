"""An agent's lines as the body of a list item. Lists and code keep their shape, and nothing breaks out or runs."""

import re
import textwrap
from collections.abc import Iterable, Iterator

from strata.markdown.quoting import as_entry

_LIST_MARKER = re.compile(r" *(?:(?:[-*+]|\d{1,9}[.)]) +(?:\[[ xX]\] +)?)?")
_FENCE = re.compile(r"( *)(`{3,}(?=[^`]*$)|~{3,})(.*)")
_UNDERLINE = re.compile(r"^(?=[=-]+$)")
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
# Obsidian and its plugins run these, or show their result in their place.
_IS_RUN = re.compile(
    r"\s*(?:data(?:view|core)\w*|tasks|query|base|js-engine\S*|run-\S+|button|meta-bind\S*)(?:\s|$)", re.I
)
_DEEPEST_INDENT = 16


def as_item(label: str, text: str, indent: str = "") -> str:
    """The label is Strata's. A text that starts with a list or with code starts below it."""
    first, *rest = textwrap.dedent(text).strip("\r\n").splitlines() or [""]
    if rest and (_marker_of(first).strip() or _FENCE.match(first)):
        # Only a list that starts at 1 can follow a line at once.
        first, rest = "", ["", first, *rest] if re.match(r" *(?!1[.)])\d", first) else [first, *rest]
    head = f"{indent}- {label}{as_entry(first)}".rstrip()
    return "\n".join([head, *(f"{indent}  {line}" if line else "" for line in _body(rest))]).rstrip()


def _body(lines: Iterable[str]) -> Iterator[str]:
    fence = ""
    """The line that would close the open one."""
    for line in (_CONTROL.sub(" ", line) for line in lines):
        found = _FENCE.match(line.expandtabs(4))
        if not fence and found:
            fence = found[1][:_DEEPEST_INDENT] + found[2]
            yield fence + ("text" if _IS_RUN.match(found[3]) else re.sub(r"[^\w+#.-].*", "", found[3].strip()))
        elif not fence:
            yield _prose(line.expandtabs(4))
        elif found and found[2].startswith(fence.strip()) and not found[3].strip():
            yield fence
            fence = ""
        else:
            yield _code(line, fence)
    if fence:
        yield fence


def _marker_of(line: str) -> str:
    return found[0] if (found := _LIST_MARKER.match(line)) else ""


def _prose(line: str) -> str:
    marker = _marker_of(line)
    words = _UNDERLINE.sub(r"\\", as_entry(line.removeprefix(marker)))
    return marker[-2 * _DEEPEST_INDENT :] + words if words else ""


def _code(line: str, fence: str) -> str:
    """A line that stands left of its fence would end the code. A template's tag runs even there."""
    margin = fence.removesuffix(fence.lstrip())
    return (line if line.startswith(margin) or not line else margin + line.lstrip(" ")).replace("<%", "<\u200b%")
