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
    certain = (outdated for outdated in todays_outdated(vault) if outdated.suggestion.certain)
    unpinned = (outdated for outdated in certain if not any(holds_a_pin(vault, part) for part in outdated.parts))
    return [outdated for outdated in unpinned if not _came_back(vault, outdated)]


def _came_back(vault: Snapshot, outdated: Outdated) -> bool:
    """True if it or its twin was taken back. Copies share an id and are numbered, so nobody can tell which it was."""
    twin = outdated.relies_on if outdated.suggestion.kind == "duplicate" else None
    return any(was_taken_back(vault, part) for part in outdated.parts) or bool(twin and was_taken_back(vault, twin))


def to_file(vault: Snapshot) -> list[Judgement]:
    """The certain suggestions that were never undone, but no more in a day than a person would read."""
    new = (judgement for judgement in certain_keepers(vault) if not was_undone(vault, judgement))
    return list(islice(new, vault.settings.max_suggestions))


def was_undone(vault: Snapshot, judgement: Judgement) -> bool:
    names = [
        *(judgement.origin.passages if judgement.origin else ()),
        judgement.suggestion.id if judgement.suggestion else "",
    ]
    return not history_of(vault).spared.isdisjoint(names)
