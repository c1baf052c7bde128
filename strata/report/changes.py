"""What a run changed, and what the autopilot would have, for the report."""

from collections.abc import Iterable

from strata.markdown.quoting import excerpt, inert, wikilink
from strata.memory.budget import budget_of
from strata.model.change import Action
from strata.report.markup import capped, place
from strata.suggest.proposed.pending import sure_edits
from strata.suggest.unattended import to_archive, to_file
from strata.vault.layout import Role
from strata.vault.snapshot import Snapshot

# What left a note is named in full, since that is what its owner may miss.
_HOW_TOLD = {
    "archived": ("Archived from", 30),
    "moved": ("Moved from MEMORY.md to", 5),
    "accepted": ("Filed in", 10),
    "added": ("Added to", 30),
    "rewritten": ("Rewritten in", 30),
    "refiled": ("Moved to", 5),
    "untagged": ("Made lasting in", 10),
    "hidden": ("Made private in", 2),
    "disconnected": ("Disconnected from", 1),
}
_MOST_ON_ONE_LINE = 2


def changes(vault: Snapshot, actions: Iterable[Action]) -> list[str]:
    by_place: dict[tuple[str, str], list[str]] = {}
    for action in actions:
        by_place.setdefault((action.kind, action.path), []).append(action.text)
    lines = [
        _change(vault, *where, texts) for where, texts in by_place.items() if where[0] not in ("summarised", "pruned")
    ]
    if days := [wikilink(path) for kind, path in by_place if kind == "summarised"]:
        lines.append(f"**Summarised** {', '.join(days)}")
    return capped(lines, 20, " (`strata log` lists them)")


def _change(vault: Snapshot, kind: str, path: str, texts: list[str]) -> str:
    phrase, most = _HOW_TOLD.get(kind, (f"{kind.capitalize()} in", 5))
    verb, _, rest = phrase.partition(" ")
    named = [*map(inert, texts[:most]), *([f"and {len(texts) - most} more"] if len(texts) > most else [])]
    is_a_list = kind in _HOW_TOLD and len(texts) > _MOST_ON_ONE_LINE
    return f"**{verb}** {rest} {place(vault, path)}:" + (
        "".join(f"\n    - {name}" for name in named) if is_a_list else f" {'; '.join(named)}"
    )


def what_the_autopilot_would_do(vault: Snapshot) -> list[str]:
    """Nothing if it is on, or would do nothing."""
    if vault.settings.autopilot:
        return []
    deeds = {
        "filed": [judgement.text for judgement in to_file(vault)],
        "applied your model's edit of": [pending.suggestion.text for pending in sure_edits(vault)],
        "archived": [one.suggestion.text for one in to_archive(vault)],
    }
    lines = [
        f"- {verb} “{inert(excerpt(texts[0], 80))}”" + (f" and {len(texts) - 1} more" if texts[1:] else "")
        for verb, texts in deeds.items()
        if texts
    ]
    if any(budget_of(vault, note).is_over for note in vault.notes(Role.MEMORY)):
        lines.append("- moved what a session needs least out of MEMORY.md, to fit its budget")
    return (
        [
            "Today it would have",
            *lines,
            "",
            "To turn it on, put `autopilot: true` in strata.yaml. `strata undo` takes back any run.",
        ]
        if lines
        else []
    )
