"""The suggestions that the autopilot applies, or would."""

from itertools import islice

from strata.memory.movable import holds_a_pin, was_taken_back
from strata.records.history import history_of
from strata.suggest.archiving import todays_outdated
from strata.suggest.judgement import Judgement
from strata.suggest.outdated.survey import Outdated
from strata.suggest.shortlist import certain_keepers
from strata.vault.snapshot import Snapshot


def to_archive(vault: Snapshot) -> list[Outdated]:
    certain = (one for one in todays_outdated(vault) if one.suggestion.certain)
    unpinned = (one for one in certain if not any(holds_a_pin(vault, part) for part in one.parts))
    return [one for one in unpinned if not _came_back(vault, one)]


def _came_back(vault: Snapshot, one: Outdated) -> bool:
    """Copies share an id and are numbered, so nobody can tell which of two came back."""
    twin = one.relies_on if one.suggestion.kind == "duplicate" else None
    return any(was_taken_back(vault, part) for part in one.parts) or bool(twin and was_taken_back(vault, twin))


def to_file(vault: Snapshot) -> list[Judgement]:
    """No more in a day than a person would read."""
    new = (judgement for judgement in certain_keepers(vault) if not was_undone(vault, judgement))
    return list(islice(new, vault.settings.max_suggestions))


def was_undone(vault: Snapshot, judgement: Judgement) -> bool:
    names = [
        *(judgement.origin.passages if judgement.origin else ()),
        judgement.suggestion.id if judgement.suggestion else "",
    ]
    return not history_of(vault).spared.isdisjoint(names)
