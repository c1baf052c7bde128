"""The stored proposals that still hold, each as a suggestion."""

from collections.abc import Iterable, Set
from contextlib import suppress
from typing import NamedTuple

from msgspec.structs import replace

from strata.language.compare import Comparison, compare
from strata.language.key_words import key_words, size_of
from strata.language.words import phrase_key
from strata.markdown.parts import head_of
from strata.markdown.quoting import excerpt
from strata.memory.sections import label_of, section_of
from strata.memory.verdicts import verdicts
from strata.memory.visibility import SUGGESTION, View
from strata.model.errors import DroppedError
from strata.model.note import Entry
from strata.model.suggestion import ARCHIVE, QUESTION, THE_OWNER, Suggestion, suggestion_id
from strata.records.archive import todays_archive
from strata.records.curation import DAYS_TO_A_ROUND, all_proposals, curation_of
from strata.records.history import history_of
from strata.records.proposal import Proposal
from strata.statements.passages import key_of_passage
from strata.statements.standalone import retold, shown_by
from strata.suggest.judgement import Judgement, Origin, identity_of_a_move, words_as_they_stand
from strata.suggest.outdated.survey import Outdated, place_of_part
from strata.suggest.proposed.checks import checked_edit
from strata.suggest.proposed.edits import Edit
from strata.suggest.proposed.holds import why_it_waits
from strata.timeline.relations import FEW_WORDS
from strata.vault.layout import STRATUM_NAMES
from strata.vault.snapshot import Snapshot, remembered

_LONGEST_REASON = 200


class Pending(NamedTuple):
    edit: Edit
    suggestion: Suggestion
    hold: str
    """Why it waits for the owner even on autopilot, or nothing."""

    @property
    def takes_away(self) -> bool:
        """True if words go to the archive."""
        return self.edit.action in ("retire", "rewrite")

    def as_judgement(self) -> Judgement:
        suggestion, entry = self.suggestion, next(iter(self.edit.entries), None)
        passages = tuple(key_of_passage(cited.passage) for cited in self.edit.quotations if self.edit.text)
        origin = Origin((), False, passages, is_sure_by_its_words=False) if passages else None
        return Judgement(
            suggestion.evidence[0], suggestion.text, suggestion.reason, suggestion, entry=entry, origin=origin
        )

    def as_outdated(self) -> Outdated:
        first, *others = self.edit.parts
        return Outdated(self.suggestion, first, None, tuple(others), is_proposed=True)


class CompatibleEdits:
    """Takes edits one by one, so that all can be applied together: no entry goes twice, and no copy with its twin."""

    def __init__(self, vault: Snapshot) -> None:
        self._vault = vault
        self.pending: list[Pending] = []
        self._taken: set[Entry] = set()
        self._retired: set[Entry] = set()
        self._needed: set[Entry] = set()
        self._written: set[tuple[str, str]] = set()

    def take(self, proposal: Proposal, leaving: Set[str], project: str = "") -> Pending:
        """Raises DroppedError if it does not hold.

        `leaving` has the ids of the entries that other proposals name. With a project, it may write to no other note.
        """
        vault, edit = self._vault, checked_edit(self._vault, proposal)
        written = vault.project_at(edit.path)
        if project and edit.place and not (written and written.name == project):
            raise DroppedError(f"this server is limited to the project {project}")
        twins = {cited.passage.entry for cited in edit.quotations if edit.action == "retire" and not cited.day}
        retired = edit.entries if edit.action == "retire" else []
        if self._taken.intersection(edit.entries) or self._needed.intersection(retired) or self._retired & twins:
            raise DroppedError("another proposal takes one of its entries, or takes or needs its twin")
        if edit.text and (edit.path, phrase_key(edit.text)) in self._written:
            raise DroppedError("another proposal has the same words")
        if known := _entry_that_says(vault, edit, leaving):
            raise DroppedError(f"{known.path}:{known.line} already says it")
        hold = why_it_waits(vault, edit)
        pending = Pending(edit, _suggestion(vault, edit, hold), hold)
        if verdicts(vault).has(pending.suggestion.id) or pending.suggestion.id in _applied(vault):
            raise DroppedError("that has been settled")
        self.pending.append(pending)
        self._taken.update(edit.entries)
        self._retired.update(retired)
        self._needed |= twins
        self._written.add((edit.path, phrase_key(edit.text)))
        return pending


@remembered
def pending_edits(vault: Snapshot) -> list[Pending]:
    """The latest day's first, in the order of their answer. What the model is unsure of comes last."""
    proposals = sorted(all_proposals(vault), key=lambda proposal: (-proposal.day.toordinal(), proposal.is_doubtful))
    taken, leaving = CompatibleEdits(vault), named_by(proposals)
    for proposal in proposals:
        with suppress(DroppedError):
            taken.take(proposal, leaving)
    return taken.pending


def sure_edits(vault: Snapshot) -> list[Pending]:
    """Those that the autopilot applies, and that one tick does while it is off."""
    return [pending for pending in pending_edits(vault) if pending.suggestion.certain]


def named_by(proposals: Iterable[Proposal]) -> set[str]:
    return {target.id for proposal in proposals for target in proposal.targets}


def a_model_is_answering(vault: Snapshot) -> bool:
    """True until two rounds in a row have been due and not held."""
    rounds = curation_of(vault).rounds
    return "" in rounds and sum(day >= rounds[""].day for day in vault.journals) <= 2 * DAYS_TO_A_ROUND


@remembered
def _applied(vault: Snapshot) -> set[str]:
    """Also what was undone since, which is not to be offered again."""
    return {action.id for run in history_of(vault).runs if run.finished for action in run.actions}


def _entry_that_says(vault: Snapshot, edit: Edit, leaving: Set[str]) -> Entry | None:
    """One that stays, is seen wherever the new words would be, and has them all."""
    if edit.action not in ("add", "rewrite"):
        return None
    words = key_words(edit.text)
    for note in map(vault.note, filter(vault.exists, dict.fromkeys([edit.path, vault.layout.paths.memory]))):
        for entry in (entry for entry in note.entries if entry.id not in leaving and words <= key_words(entry.text)):
            is_said = compare(entry.text, edit.text) in (Comparison.SAME, Comparison.SAYS_MORE)
            if is_said and View(vault, SUGGESTION).shows(entry) and _is_of_its_subject(entry, edit):
                return entry
    return None


def _is_of_its_subject(entry: Entry, edit: Edit) -> bool:
    """A few words mean something else under another heading."""
    sections = edit.place.sections if edit.place else (section_of(edit.parts[0]),)
    return (
        size_of(key_words(edit.text)) > FEW_WORDS or not edit.proposal.section or label_of(entry.headings) in sections
    )


def _suggestion(vault: Snapshot, edit: Edit, hold: str) -> Suggestion:
    proposal, cited = edit.proposal, [quotation.place for quotation in edit.quotations]
    old = " · ".join(map(words_as_they_stand, [head_of(edit.parts[0])] if edit.keeps_children else edit.parts))
    source = edit.parts[0].note.path if edit.parts else cited[0].path
    stratum = STRATUM_NAMES[vault.layout.role(source)] if vault.layout.role(source).is_live else "L4"
    if edit.parts:
        identity = f"{edit.action} {proposal.kind} {' '.join(target.id for target in proposal.targets)} {old}"
        identity += f" {proposal.text}{proposal.note}{proposal.section}"
    else:
        identity = identity_of_a_move(stratum, "proposed", source, edit.text)
    reasons = ["Proposed by your model.", f"{hold}." if hold else "", excerpt(proposal.reason, _LONGEST_REASON)]
    suggestion = Suggestion(
        id=suggestion_id(identity),
        from_stratum=stratum,
        to_stratum=THE_OWNER if edit.action == "ask" else STRATUM_NAMES[vault.layout.role(edit.path)],
        text=old or edit.text,
        reason=" ".join(filter(None, reasons)),
        evidence=(*map(place_of_part, edit.parts), *cited),
        destination=edit.path or vault.layout.paths.memory,
        kind={"add": "promote", "ask": QUESTION}.get(edit.action, proposal.kind or edit.action),
        certain=not hold and edit.action != "ask",
    )
    if edit.action not in ("retire", "rewrite"):
        return suggestion
    return replace(
        suggestion,
        to_stratum=ARCHIVE,
        destination=todays_archive(vault),
        replacement=edit.text or _news_of(edit),
        is_a_rewrite=edit.action == "rewrite",
    )


def _news_of(edit: Edit) -> str | None:
    """What supersedes the entries, in its own words."""
    if edit.proposal.kind != "superseded" or not edit.quotations:
        return None
    news = edit.quotations[-1]
    return retold(news.passage, news.day, shown_by(news.view)).text
