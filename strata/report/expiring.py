"""The entries that are archived next."""

from strata.markdown.quoting import inert
from strata.memory.visibility import name_of
from strata.report.markup import place
from strata.suggest.shortcuts import expiring_soon
from strata.vault.snapshot import Snapshot


def expiring(vault: Snapshot) -> list[str]:
    """Soonest first, each with the command that keeps it."""
    return [
        f"{day}: “{inert(name_of(entry))}”, in {place(vault, entry.path, entry.line)}. "
        f"To keep it: `strata touch {entry.id}`"
        for entry, day in expiring_soon(vault).items()
    ]
