"""The review note: the best suggestions, as tasks."""

from collections.abc import Sequence

from strata.markdown.quoting import inert
from strata.model.suggestion import Suggestion
from strata.records.generated_notes import generated_note
from strata.records.review_note import pending_ticks, task_line
from strata.report.markup import callout, place
from strata.vault.snapshot import Snapshot

_HOW = (
    "Tick a suggestion to accept it, or put `-` in its box to reject it for good. "
    "The daemon, or the next run, acts on it."
)
_NONE = (
    "Nothing is waiting. A fact is suggested once it stands in two journals, or is a milestone. "
    "`strata review --explain` says why the rest was not."
)


def review_note(vault: Snapshot, suggestions: Sequence[Suggestion]) -> str:
    """A tick that could not be acted on yet is kept."""
    ticks = {tick.id: "x" if tick.accepts else "-" for tick in pending_ticks(vault)}
    lines = []
    for suggestion in suggestions:
        evidence = ", ".join(place(vault, source.path, source.line) for source in suggestion.evidence[:6])
        lines += [
            task_line(vault, suggestion, ticks.get(suggestion.id, " ")),
            f"    - {inert(suggestion.reason)} {evidence}",
        ]
    parts = [callout("help", "How to review", [_HOW]), "\n".join(lines)] if lines else [_NONE]
    return generated_note("review", "\n\n".join(["# Review", *parts]), date=vault.today)
