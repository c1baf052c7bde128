"""What a model would archive, or put in other words. It is certain only where Strata can see the grounds too."""

from contextlib import suppress

from strata.judge.judgement import words_as_they_stand
from strata.judge.outdated.claims import Claim, Outdated, place_of
from strata.judge.proposed.quotations import NOT_FOUND, Quotation, quotations_in
from strata.judge.proposed.targets import in_runs, parts_named
from strata.judge.proposed.wording import checked_text, reason_of
from strata.judge.retelling import retold
from strata.language.days import days_in
from strata.language.key_words import key_words, likeness, size_of
from strata.language.literals import literals_not_in
from strata.language.noise import noise
from strata.language.signals import Signal
from strata.markdown.parts import Part, parts_of
from strata.markdown.tags import PIN, hashtags
from strata.memory.movable import holds_a_pin, must_stay
from strata.memory.projects import project_of
from strata.memory.verdicts import verdicts
from strata.memory.visibility import SUGGESTION, View
from strata.model.errors import DroppedError
from strata.model.note import Entry
from strata.model.suggestion import ARCHIVE, Place, Suggestion, suggestion_id
from strata.records.archive import todays_archive
from strata.records.curation import Proposal, curation_of
from strata.vault.layout import STRATUM_NAMES
from strata.vault.snapshot import Snapshot, remembered

_GIVES_A_RULE = Signal("gives_a_rule")
_LONGEST_TO_BE_SURE = 300
"""A longer entry says more than one thing, and the rest may still hold."""
_LONGEST_REWRITTEN = 2_000
_LIKENESS_OF_COPIES = 0.5
_WORDS_OF_A_COPY = 0.8


class Leaving:
    """Keeps suggestions apart, so that all can be accepted: no entry goes twice, and no copy goes with its twin."""

    def __init__(self, every: list[Outdated]) -> None:
        self._going: set[Entry] = set()
        self._staying: set[Entry] = set()
        self.chosen: list[Outdated] = []
        for one in every:
            self.add(one)

    def clashes(self, one: Outdated) -> bool:
        if not self._going.isdisjoint([*one.entries, *one.entries_of_its_twin]):
            return True
        return not self._staying.isdisjoint(one.entries)

    def add(self, one: Outdated) -> None:
        if not self.clashes(one):
            self.chosen.append(one)
            self._going.update(one.entries)
            self._staying.update(one.entries_of_its_twin)


@remembered
def retirements(vault: Snapshot) -> list[Outdated]:
    """The latest day's first, in the order of their answer."""
    every = []
    for proposal in sorted(curation_of(vault).proposals, key=lambda proposal: proposal.day, reverse=True):
        if proposal.action != "add":
            with suppress(DroppedError):
                every += retirement(vault, proposal)
    return Leaving(every).chosen


def retirement(vault: Snapshot, proposal: Proposal) -> list[Outdated]:
    """One suggestion for a rewrite, and else one for each run of neighbours."""
    parts = parts_named(vault, proposal.targets)
    if any(must_stay(vault, part) for part in parts):
        raise DroppedError("an entry of it must stay where it is, as when a link leads to it")
    if any(verdicts(vault).keeps(part.entries, proposal.kind) for part in parts):
        raise DroppedError("the owner has turned that down")
    quotation = _grounds(vault, proposal, parts) if proposal.quote else None
    if proposal.action == "rewrite":
        every = [_rewrite(vault, proposal, parts, quotation)]
    else:
        if proposal.kind == "duplicate" and not quotation and _are_alike(parts):
            raise DroppedError("it would archive both copies: name the one that goes, and quote the one that stays")
        every = [_retired(vault, proposal, run, quotation) for run in in_runs(vault, parts)]
    if not (unsettled := [one for one in every if not verdicts(vault).has(one.suggestion.id)]):
        raise DroppedError("the owner has settled that")
    return unsettled


def _grounds(vault: Snapshot, proposal: Proposal, parts: list[Part]) -> Quotation:
    """An entry can show by itself that it is junk or has expired."""
    cause = NOT_FOUND
    own = {entry for part in parts for entry in part.entries}
    needs_another = proposal.action == "retire" and proposal.kind not in ("junk", "expired")
    for quotation in quotations_in(View(vault, SUGGESTION), proposal.path, proposal.quote):
        if needs_another and any(passage.entry in own for passage in quotation.passages):
            cause = "its quote is from the entry itself, and not from what makes that outdated"
        elif needs_another and quotation.day and proposal.kind == "duplicate":
            cause = "its quote is from a journal, and not from a memory that stays"
        elif quotation.day and any(claim.is_known_after(quotation.day) for claim in _claims(vault, parts)):
            cause = "its quote is older than the entry"
        else:
            return quotation
    raise DroppedError(cause)


def _are_alike(parts: list[Part]) -> bool:
    words = [key_words(part.text) for part in parts]
    return any(likeness(one, other) >= _LIKENESS_OF_COPIES for end, one in enumerate(words) for other in words[:end])


def _retired(vault: Snapshot, proposal: Proposal, run: list[Part], quotation: Quotation | None) -> Outdated:
    is_pinned = any(holds_a_pin(vault, part) for part in run)
    certain = not is_pinned and all(_is_seen(claim, proposal.kind, quotation) for claim in _claims(vault, run))
    newer, view = None, View(vault, SUGGESTION)
    if quotation and proposal.kind == "superseded":
        newer = retold(quotation.passage, quotation.day, lambda passage: view.shows(passage.entry)).text
    place = Place(run[0].note.path, run[0].line, run[-1].last_line)
    evidence = (place, quotation.place) if quotation else (place,)
    suggestion = _suggestion(vault, proposal, run, evidence, newer, certain=certain)
    return Outdated(suggestion, run[0], _memory_of(vault, quotation) if quotation else None, tuple(run[1:]))


def _is_seen(claim: Claim, kind: str, quotation: Quotation | None) -> bool:
    vault, text = claim.vault, claim.text
    if len(text) > _LONGEST_TO_BE_SURE:
        return False
    if kind == "junk":
        return bool(noise(claim.entry.text)) and not _GIVES_A_RULE.search(text)
    if kind == "expired":
        days = [named.day for named in days_in(text, claim.day or vault.today)]
        return bool(days) and max(days) < vault.today and not claim.entry.task and not _GIVES_A_RULE.search(text)
    if not quotation or not quotation.is_a_fact_in_its_own_words:
        return False
    if project_of(vault, quotation.passage.entry) not in (None, claim.project) and claim.project:
        return False
    return _stands_in_for(quotation, claim) if kind == "duplicate" else bool(quotation.day)


def _stands_in_for(twin: Quotation, claim: Claim) -> bool:
    """It is in the same note, and has all the values and nearly all the words."""
    has_the_words = size_of(claim.words & key_words(twin.passage.text)) >= _WORDS_OF_A_COPY * size_of(claim.words)
    return twin.place.path == claim.entry.path and has_the_words and not literals_not_in(claim.entry.text, twin.grounds)


def _rewrite(vault: Snapshot, proposal: Proposal, parts: list[Part], quotation: Quotation | None) -> Outdated:
    """The new words take the place of a pinned entry or else of the highest, and keep its tags."""
    entries = [entry for part in parts for entry in part.entries]
    if sum(len(entry.text) + 3 for entry in entries) > _LONGEST_REWRITTEN:
        raise DroppedError(f"it rewrites more than {_LONGEST_REWRITTEN:,} characters at once")
    if len({vault.project_at(entry.path) for entry in entries}) > 1:
        raise DroppedError("its entries do not belong to one project")
    if any("subject" in entry.fields for entry in entries):
        raise DroppedError("an entry of it has a subject, and gets a new value from `remember`")
    if len({part.entry.task for part in parts if part.entry}) > 1:
        raise DroppedError("its entries' check boxes differ")
    old = [text for entry in entries for text in (entry.text, *(heading.text for heading in entry.headings))]
    text = checked_text(proposal.text, "\n".join([*old, quotation.grounds if quotation else ""]))
    tags = {tag for entry in entries for tag in hashtags(entry.text) & entry.tags} - hashtags(text)
    text = " ".join([text, *(tag if tag == PIN else f"#{tag}" for tag in sorted(tags))])
    if [text] == [entry.text for entry in entries]:
        raise DroppedError("it changes nothing")
    parts = sorted(parts, key=lambda part: (vault.layout.role(part.note.path), not holds_a_pin(vault, part)))
    evidence = (*map(place_of, parts), *([quotation.place] if quotation else []))
    suggestion = _suggestion(vault, proposal, parts, evidence, text, certain=False)
    return Outdated(suggestion, parts[0], None, tuple(parts[1:]))


def _suggestion(
    vault: Snapshot,
    proposal: Proposal,
    parts: list[Part],
    evidence: tuple[Place, ...],
    newer: str | None,
    *,
    certain: bool,
) -> Suggestion:
    text, path = " · ".join(map(words_as_they_stand, parts)), parts[0].note.path
    return Suggestion(
        id=suggestion_id(f"{proposal.action} {proposal.kind} {proposal.targets} {text} {proposal.text}"),
        from_stratum=STRATUM_NAMES[vault.layout.role(path)],
        to_stratum=ARCHIVE,
        text=text,
        reason=reason_of(proposal),
        evidence=evidence,
        destination=todays_archive(vault),
        kind=proposal.kind,
        certain=certain,
        replacement=newer,
        is_a_rewrite=proposal.action == "rewrite",
    )


def _claims(vault: Snapshot, parts: list[Part]) -> list[Claim]:
    return [Claim(vault, inner, inner.entry) for part in parts for inner in part.walk() if inner.entry]


def _memory_of(vault: Snapshot, quotation: Quotation) -> Part | None:
    entry = quotation.passage.entry
    if not vault.layout.role(entry.path).is_live:
        return None
    return next((part for part in parts_of(vault.note(entry.path)).walk() if part.entry is entry), None)
