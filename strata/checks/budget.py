from collections.abc import Iterator

from strata.markdown.parts import parts_of
from strata.markdown.quoting import excerpt
from strata.memory.anchors import is_pinned
from strata.memory.budget import Budget, budget_of, pinned_share
from strata.memory.movable import was_taken_back
from strata.memory.visibility import GENERATED_NOTE, View
from strata.model.finding import Code, Finding, Severity
from strata.model.note import Entry, Note
from strata.model.wording import counted, listed
from strata.vault.layout import Role
from strata.vault.layouts import PastTheLimit
from strata.vault.snapshot import Snapshot

_TOO_MUCH_TO_FIT = 0.8
"""Of the budget. Their headings and the pointer to what was moved take the rest."""


def over_budget(vault: Snapshot) -> Iterator[Finding]:
    """A host cuts MEMORY.md without a word, or stops adding to it."""
    for note in (*vault.notes(Role.MEMORY), *_also_cut(vault)):
        if (budget := budget_of(vault, note)).is_over:
            message = f"It has {budget}. {_what_is_lost(vault, note, budget)}. {_advice(vault, note)}"
            yield Finding(Code.MEMORY_OVER_BUDGET, note.path, message, budget.cut.start)
        elif budget.needs_room:
            refuses = budget.loading.past_it is PastTheLimit.NOTHING_IS_ADDED
            soon = "refuse what the agent saves there" if refuses else "cut it"
            message = f"It has {budget}, so its host will soon {soon}. {_advice(vault, note)}"
            yield Finding(
                Code.MEMORY_NEARLY_FULL, note.path, message, severity=Severity.WARNING if refuses else Severity.INFO
            )


def _also_cut(vault: Snapshot) -> list[Note]:
    """Only its journal folder shows that a workspace has this host."""
    layout = vault.layout
    paths = map(layout.spelled, layout.kind.also_cut) if layout.has(layout.paths.journal) else ()
    return [vault.note(path) for path in paths if vault.exists(path)]


def _what_is_lost(vault: Snapshot, note: Note, budget: Budget) -> str:
    first, last = budget.cut[0], budget.cut[-1]
    if budget.loading.past_it is PastTheLimit.NOTHING_IS_ADDED:
        return "The agent loads all of it, but can save nothing more there"
    begun = [entry for entry in note.entries if entry.line <= first]
    later = (entry for entry in note.entries[len(begun) :] if entry.line <= last)
    entries = _described(vault, [*begun[-1:], *later])
    if last < budget.lines:
        return f"Its host cuts the middle out, so the agent never sees lines {first} to {last}: {entries}"
    return f"From line {first} on the agent loads nothing: {entries}"


def _advice(vault: Snapshot, note: Note) -> str:
    if vault.layout.role(note.path) is not Role.MEMORY:
        return "Shorten it, or have your agent move its details to MEMORY.md."
    if vault.is_guarded(note.path):
        return "OpenClaw guards it, so `strata tidy` writes the moves out as a diff, for your agent to make."
    if pinned_share(vault, note.path) > _TOO_MUCH_TO_FIT:
        return "Its pinned entries alone fill the budget, and only you move those: `strata tidy` shows how."
    if vault.settings.autopilot and was_taken_back(vault, parts_of(note)):
        return "The autopilot does not move again what was taken back. `strata tidy` does."
    return "`strata tidy` moves what a session needs least to other notes."


def _described(vault: Snapshot, cut: list[Entry]) -> str:
    text = counted(len(cut), "entry")
    if pinned := sum(is_pinned(entry, vault.settings) for entry in cut):
        text += f" ({pinned} pinned)"
    if shown := list(filter(View(vault, GENERATED_NOTE).shows, cut)):
        if shown[0] is cut[0]:
            text += f" starting at “{excerpt(shown[0].text, 50)}”"
        if sections := dict.fromkeys(filter(None, map(_outermost_section, shown))):
            text += f", in {listed([f'“{excerpt(name, 40)}”' for name in sections])}"
    return text


def _outermost_section(entry: Entry) -> str:
    return next((heading.text for heading in entry.headings if heading.level > 1), entry.title)
