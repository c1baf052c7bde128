"""Where MEMORY.md is an index, a topic note that Strata makes gets its line there."""

from urllib.parse import quote

from msgspec.structs import replace

from strata.markdown import placing
from strata.markdown.extent import home_of
from strata.markdown.quoting import excerpt, inert
from strata.memory.index_lines import topic_listed_by, unlisted_topics
from strata.memory.visibility import GENERATED_NOTE, View
from strata.model.change import Action, Splice
from strata.model.note import Form, Note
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
            change = own_notes.add_to(plan.vault, index, _after_the_other_lines(plan.vault, index, line))
            plan.attempt([change], [Action("listed", index.path, path)])


def _after_the_other_lines(vault: Snapshot, index: Note, line: str) -> Splice:
    lines = [entry for entry in index.entries if not entry.parent and topic_listed_by(vault, entry)]
    if not lines or lines[-1].kind is not Form.ITEM:
        return placing.at_end(index, line)
    return next(placing.ways_home(index, replace(home_of(index, lines[-1]), follows=lines[-1].id), line))


def _line_for(vault: Snapshot, path: str) -> str:
    """Nothing, if the agent may read none of it. It repeats no fact, which could later be forgotten."""
    if not (first := next(filter(View(vault, GENERATED_NOTE).shows, vault.note(path).entries), None)):
        return ""
    name = inert(path.rpartition("/")[2].removesuffix(".md"))
    return f"- [{name}]({quote(path)}) — {inert(excerpt(first.section or 'Notes', _LONGEST_HINT))}, filed by Strata"
