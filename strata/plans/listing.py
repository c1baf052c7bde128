"""Where MEMORY.md is an index, a topic note that Strata makes gets its line there."""

from urllib.parse import quote

from strata.markdown import placing
from strata.markdown.quoting import excerpt, inert
from strata.memory.listing import unlisted_topics
from strata.memory.visibility import GENERATED_NOTE, View
from strata.model.change import Action
from strata.plans import own_notes
from strata.plans.plan import Plan
from strata.vault.snapshot import Snapshot

_LONGEST_HINT = 80


def list_new_topics(plan: Plan) -> None:
    """One that was there before may have been left out on purpose, so it only gets a finding."""
    if plan.undoes or not plan.steps or not plan.vault.layout.kind.is_an_index:
        return
    for path in unlisted_topics(plan.vault):
        if not plan.start.exists(path) and (line := _line_for(plan.vault, path)):
            index = own_notes.note_or_new(plan.vault, plan.vault.layout.paths.memory)
            change = own_notes.add_to(plan.vault, index, placing.at_end(index, line))
            plan.attempt([change], [Action("listed", index.path, path)])


def _line_for(vault: Snapshot, path: str) -> str:
    """Nothing, if the agent may read none of it."""
    note = vault.note(path)
    if not (first := next(filter(View(vault, GENERATED_NOTE).shows, note.entries), None)):
        return ""
    hint = note.value("description") or first.section or "notes"
    name = inert(path.rpartition("/")[2].removesuffix(".md"))
    return f"- [{name}]({quote(path)}) — {inert(excerpt(hint, _LONGEST_HINT))}"
