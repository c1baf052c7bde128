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
_NONE = "Nothing is waiting. `strata review --explain` says what counted for and against each line."


def review_note(vault: Snapshot, suggestions: Sequence[Suggestion]) -> str:
    """A section for each note that they go to, the highest stratum first. A tick that still waits is kept."""
    ticks = {tick.id: "x" if tick.accepts else "-" for tick in pending_ticks(vault)}
    by_note: dict[str, list[str]] = {}
    for suggestion in sorted(suggestions, key=lambda suggestion: suggestion.to_stratum):
        evidence = ", ".join(place(vault, source.path, source.line) for source in suggestion.evidence[:6])
        by_note.setdefault(suggestion.destination, []).extend(
            [
                task_line(vault, suggestion, ticks.get(suggestion.id, " ")),
                f"    - {inert(suggestion.reason)} {evidence}",
            ]
        )
    sections = [f"## {_title(vault, path)}\n\n" + "\n".join(lines) for path, lines in by_note.items()]
    parts = [callout("help", "How to review", [_HOW]), *sections] if sections else [_NONE]
    return generated_note("review", "\n\n".join(["# Review", *parts]), date=vault.today)


def _title(vault: Snapshot, path: str) -> str:
    name, project = path.rpartition("/")[2].removesuffix(".md"), vault.project_at(path)
    title = inert(f"{project.name}: {name}" if project else name)
    return f"For {title}" if vault.exists(path) else f"For {title}, a new note"
