"""The suggestions that the autopilot applies, or would."""

from collections import Counter
from collections.abc import Iterable
from itertools import islice

from strata.memory.budget import budget_of
from strata.memory.filing import FEWEST_ENTRIES_OF_A_PAGE
from strata.memory.movable import holds_a_pin, was_taken_back
from strata.model.suggestion import Suggestion
from strata.records.history import history_of
from strata.statements.store import entry_at
from strata.suggest.archiving import todays_outdated
from strata.suggest.from_notes import from_status, rises_whole
from strata.suggest.judgement import Judgement
from strata.suggest.outdated.survey import Outdated
from strata.suggest.shortlist import Shortlist, certain_keepers, share_of_the_budget
from strata.suggest.tidy import Room
from strata.vault.layout import Role
from strata.vault.snapshot import Snapshot


def to_archive(vault: Snapshot) -> list[Outdated]:
    certain = (
        outdated for outdated in todays_outdated(vault) if outdated.suggestion.certain and not outdated.is_proposed
    )
    unpinned = (outdated for outdated in certain if not any(holds_a_pin(vault, part) for part in outdated.parts))
    return [outdated for outdated in unpinned if not _came_back(vault, outdated)]


def _came_back(vault: Snapshot, outdated: Outdated) -> bool:
    """True if it or its twin was taken back. Copies share an id and are numbered, so nobody can tell which it was."""
    twin = outdated.relies_on if outdated.suggestion.kind == "duplicate" else None
    return any(was_taken_back(vault, part) for part in outdated.parts) or bool(twin and was_taken_back(vault, twin))


def to_file(vault: Snapshot) -> list[Judgement]:
    """The certain suggestions that were never undone, but no more in a day than a person would read."""
    keepers = _without_thin_pages(vault, _never_undone(vault, certain_keepers(vault)))
    return _without_thin_pages(vault, keepers[: vault.settings.max_suggestions])


def to_raise(vault: Snapshot) -> list[Judgement]:
    """The captures in a status note that have stood there long enough for the core."""
    rising = (judgement for judgement in from_status(vault) if rises_whole(vault, judgement))
    lasting = (judgement for judgement in rising if judgement.entry and "recorded" in judgement.entry.fields)
    judged = map(Shortlist(vault).consider, lasting)
    return _never_undone(vault, (judgement for judgement in judged if judgement.suggestion))


def _without_thin_pages(vault: Snapshot, filings: list[Judgement]) -> list[Judgement]:
    """Less those for which a topic note would be made that got too few. They wait until there are more."""
    if vault.layout.kind.is_an_index or not vault.layout.kind.has_memory:
        return filings
    paths = [judgement.suggestion.destination if judgement.suggestion else "" for judgement in filings]
    new = Counter(path for path in paths if not vault.exists(path) and vault.layout.role(path) is Role.TOPIC)
    thin = {path for path, lines in new.items() if lines < FEWEST_ENTRIES_OF_A_PAGE}
    return [judgement for judgement, path in zip(filings, paths, strict=True) if path not in thin]


def room_wanted(vault: Snapshot) -> Room:
    """How much of MEMORY.md's budget what is certainly worth keeping lacks."""
    if not vault.exists(vault.layout.paths.memory):
        return Room()
    keepers = _never_undone(vault, certain_keepers(vault, minds_the_room=False))[: vault.settings.max_suggestions]
    arriving = {one.suggestion: one.origin for one in keepers if one.suggestion and one.suggestion.to_stratum == "L1"}
    rules = [suggestion for suggestion, origin in arriving.items() if origin and origin.is_the_owners_rule]
    share = budget_of(vault, vault.note(vault.layout.paths.memory)).share

    def for_these(some: list[Suggestion]) -> float:
        return share_of_the_budget(vault, some) - share if some and share_of_the_budget(vault, some) > 1 else 0

    return Room(for_these(rules), for_these(list(arriving)))


def _never_undone(vault: Snapshot, keepers: Iterable[Judgement]) -> list[Judgement]:
    """The first of them: twice a day's worth, since some may have to wait."""
    new = (judgement for judgement in keepers if not was_undone(vault, judgement))
    return list(islice(new, 2 * vault.settings.max_suggestions))


def was_undone(vault: Snapshot, judgement: Judgement) -> bool:
    """True if an undo took back the suggestion, or anything that was made of its line."""
    line = entry_at(vault, judgement.place.path, judgement.place.line) if judgement.origin else None
    names = [
        *(judgement.origin.passages if judgement.origin else ()),
        judgement.suggestion.id if judgement.suggestion else "",
        line.id if line else "",
    ]
    return not history_of(vault).spared.isdisjoint(filter(None, names))
