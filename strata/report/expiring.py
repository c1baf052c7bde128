"""The entries that are archived next."""

from datetime import timedelta

from strata.markdown.quoting import inert
from strata.memory.ageing import Fate, ages
from strata.memory.breaks import is_on_a_break
from strata.memory.visibility import name_of
from strata.report.markup import place
from strata.vault.snapshot import Snapshot

DAYS_AHEAD = 7


def expiring(vault: Snapshot) -> list[str]:
    """Soonest first, each with the command that keeps it. On a break, nothing is about to go."""
    if ages(vault) and is_on_a_break(vault):
        return []
    last_day = vault.settings.auto_archive_days + 1
    tagged = (aged for in_note in ages(vault).values() for aged in in_note)
    soon = (
        aged for aged in tagged if aged.fate in (Fate.FRESH, Fate.RARELY_USED) and last_day - aged.idle <= DAYS_AHEAD
    )
    return [
        f"{vault.today + timedelta(last_day - aged.idle)}: {inert(name_of(aged.entry))}, in "
        f"{place(vault, aged.entry.path, aged.entry.line)}. To keep it: `strata touch {aged.entry.id}`"
        for aged in sorted(soon, key=lambda aged: -aged.idle)
    ]
