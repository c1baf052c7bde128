"""Runs every rule, drops what is known, refused or too big, and ranks the rest."""

from collections.abc import Iterable, Iterator

from strata.distill.from_core import from_core
from strata.distill.from_journals import from_journals
from strata.distill.from_memory import from_memory
from strata.distill.from_model import from_model
from strata.distill.from_sections import from_sections
from strata.distill.from_status import from_status
from strata.distill.verdict import Verdict
from strata.language.claims import ClaimIndex, claim_of, covers, same
from strata.memory.budget import budget_of
from strata.memory.ledgers import VERDICTS, Event
from strata.memory.withdrawals import withdrawal_of
from strata.model.history import Proposal
from strata.model.note import Entry
from strata.model.suggestion import Suggestion
from strata.vault.layout import STRATA, STRATUM_NAMES, Role
from strata.vault.snapshot import Snapshot, remembered

_BOOKKEEPING_CHARACTERS = 160


def suggestions(vault: Snapshot, proposals: Iterable[Proposal] | None = None) -> list[Suggestion]:
    """Best first. Without `proposals`, those that the last `maintain` kept are used."""
    return [verdict.suggestion for verdict in verdicts(vault, proposals) if verdict.suggestion]


def verdicts(vault: Snapshot, proposals: Iterable[Proposal] | None = None) -> list[Verdict]:
    """One for each entry that a rule looked at: the suggestions, best first, and then the refusals."""
    every = [*_by_rule(vault), *from_model(vault, vault.history.state.proposals if proposals is None else proposals)]
    ranked = sorted((verdict for verdict in every if verdict.suggestion), key=lambda verdict: -verdict.worth)
    judged = [*_sifted(vault, ranked), *(verdict for verdict in every if not verdict.suggestion)]
    return sorted(judged, key=lambda verdict: not verdict.suggestion)


@remembered
def _by_rule(vault: Snapshot) -> list[Verdict]:
    return [
        verdict
        for rule in (from_memory, from_core, from_status, from_journals, from_sections)
        for verdict in rule(vault)
    ]


def _sifted(vault: Snapshot, ranked: list[Verdict]) -> Iterator[Verdict]:
    chosen: ClaimIndex[Suggestion] = ClaimIndex()
    lines = characters = 0
    for verdict in ranked:
        suggestion, claim = verdict.suggestion, claim_of(verdict.text)
        assert suggestion
        why = _already_decided(vault, suggestion) or _already_said(vault, suggestion)
        alike = (
            other
            for said, other in chosen.near(claim)
            if other.destination == suggestion.destination and same(said, claim)
        )
        if not why and (better := next(alike, None)):
            why = f"suggestion {better.id} says the same"
        if not why and suggestion.to_stratum == "L1":
            needed = len(verdict.text) + _BOOKKEEPING_CHARACTERS
            if budget_of(vault, vault.note(suggestion.destination)).fits(lines + 4, characters + needed):
                lines, characters = lines + 1, characters + needed
            else:
                why = "MEMORY.md has no room for it"
        if not why:
            chosen.add(claim, suggestion)
        yield verdict.refused(why) if why else verdict


def _already_decided(vault: Snapshot, suggestion: Suggestion) -> str:
    project = vault.project_at(suggestion.destination)
    if name := withdrawal_of(vault, suggestion.text, project.name if project else ""):
        return f"it was withdrawn ({name})"
    claim = claim_of(suggestion.text)
    by_id, by_words = _decisions(vault)
    alike = (
        event
        for said, event in by_words.near(claim)
        if event.fields.get("to") == suggestion.to_stratum and same(said, claim)
    )
    event = by_id.get(suggestion.id) or next(
        (each for each in alike if each.fields.get("note") == suggestion.destination or each.what == "rejected"), None
    )
    return f"it was {event.what} on {event.day}" if event else ""


def _already_said(vault: Snapshot, suggestion: Suggestion) -> str:
    if suggestion.from_stratum == "L1":
        return ""
    claim, project = claim_of(suggestion.text), vault.project_at(suggestion.destination)
    for said, entry in _known(vault).near(claim):
        high_enough = STRATUM_NAMES[vault.layout.role(entry.path)] <= suggestion.to_stratum
        if high_enough and (not project or vault.project_at(entry.path) in (None, project)) and covers(said, claim):
            return f"{entry.path}:{entry.line} already says it"
    return ""


@remembered
def _decisions(vault: Snapshot) -> tuple[dict[str, Event], ClaimIndex[Event]]:
    events = VERDICTS.events(vault)
    return {event.id: event for event in events}, ClaimIndex((claim_of(event.text), event) for event in events)


@remembered
def _known(vault: Snapshot) -> ClaimIndex[Entry]:
    return ClaimIndex((claim_of(entry.text), entry) for entry in vault.entries(*STRATA, Role.TOPIC, Role.PROCEDURE))
