from collections.abc import Iterator

from strata.markdown.quoting import excerpt
from strata.memory.budget import budget_of
from strata.memory.pins import is_pinned
from strata.model.finding import Code, Finding
from strata.model.wording import counted, listed
from strata.vault.layout import Role
from strata.vault.snapshot import Snapshot


def over_budget(vault: Snapshot) -> Iterator[Finding]:
    """A host cuts MEMORY.md off without a word, and what it cuts is usually the newest."""
    for note in vault.notes(Role.MEMORY):
        budget = budget_of(vault, note)
        if not (line := budget.first_cut_line):
            continue
        earlier = [entry for entry in note.entries if entry.line <= line]
        cut = [*earlier[-1:], *note.entries[len(earlier) :]]
        sections = [
            next((each.text for each in entry.headings if each.level > 1), entry.title or entry.text)
            for entry in cut
            if not entry.private
        ]
        names = [f"“{excerpt(name, 40)}”" for name in dict.fromkeys(sections)]
        pinned = sum(is_pinned(entry, vault.settings) for entry in cut)
        first = f" starting at “{excerpt(cut[0].text, 50)}”" if cut and not cut[0].private else ""
        message = (
            f"It has {budget}. From line {line} on the agent loads nothing: {counted(len(cut), 'entry')}"
            f"{f' ({pinned} pinned)' * bool(pinned)}{first}{f', in {listed(names)}' * bool(names)}. "
            "Move what is not needed every day to a lower stratum."
        )
        yield Finding(Code.MEMORY_OVER_BUDGET, note.path, message, line)
