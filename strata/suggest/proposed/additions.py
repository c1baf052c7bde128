"""What a model would add. Its words are the model's; where it goes, and whether it is certain, is Strata's to say."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import groupby

from strata.language.key_words import LIKENESS_OF_ONE_MATTER, WordIndex, key_words, likeness, size_of
from strata.memory.projects import project_named, project_of
from strata.memory.verdicts import verdicts
from strata.model.errors import DroppedError
from strata.model.statement import Kind
from strata.model.suggestion import Place
from strata.records.curation import all_proposals
from strata.records.proposal import Proposal
from strata.statements.kinds import (
    gives_a_rule,
    is_anothers_order,
    is_certain,
    kind_of,
    may_be_filed_unasked,
    why_no_standing_rule,
)
from strata.statements.passages import key_of_passage
from strata.suggest.judgement import Judgement, Origin, destinations_of, suggest
from strata.suggest.proposed.distortions import why_doubtful
from strata.suggest.proposed.quotations import NOT_FOUND, Quotation, quotations_of
from strata.suggest.proposed.wording import checked_text, reason_of
from strata.timeline.relations import Sureness
from strata.timeline.timeline import timeline_of
from strata.vault.layout import STRATUM_NAMES
from strata.vault.snapshot import Project, Snapshot

_LEAST_SHARE_OF_WORDS = 0.5


def additions(vault: Snapshot) -> Iterator[Judgement]:
    """A judgement of each addition that still holds: the latest day's first, and of each day the doubtful last."""
    adds = [proposal for proposal in all_proposals(vault) if proposal.action == "add"]
    adds.sort(key=_sort_key)
    matters = _Matters(vault)
    for _, proposals in groupby(adds, _sort_key):
        repeats = []
        for proposal in proposals:
            with suppress(DroppedError):
                judgement = addition(vault, proposal)
                if matters.is_new(judgement):
                    yield judgement
                else:
                    repeats.append(judgement)
        yield from repeats


def _sort_key(proposal: Proposal) -> tuple[int, bool]:
    return -proposal.day.toordinal(), proposal.is_doubtful


class _Matters:
    """The sections and points that have an addition. A model often makes several of one, and the later ones wait."""

    def __init__(self, vault: Snapshot) -> None:
        self._vault = vault
        self._sections: set[tuple[str, int]] = set()
        self._words: WordIndex[frozenset[str]] = WordIndex()

    def is_new(self, judgement: Judgement) -> bool:
        if not (suggestion := judgement.suggestion):
            return True
        place, words = suggestion.evidence[0], key_words(suggestion.text)
        lines = (heading.line for heading in self._vault.note(place.path).headings if heading.line <= place.line)
        section = (place.path, max(lines, default=0))
        is_told = any(likeness(words, other) >= LIKENESS_OF_ONE_MATTER for other in self._words.near(words))
        is_new = section not in self._sections and not is_told
        self._sections.add(section)
        self._words.add(words, words)
        return is_new


def addition(vault: Snapshot, proposal: Proposal) -> Judgement:
    dropped = DroppedError(NOT_FOUND)
    for quotation in quotations_of(vault, proposal):
        try:
            return _suggested(vault, proposal, quotation)
        except DroppedError as error:
            dropped = error
    raise dropped


def _suggested(vault: Snapshot, proposal: Proposal, quotation: Quotation) -> Judgement:
    passage, text = quotation.passage, checked_text(vault, proposal.text, quotation.grounds)
    if key_of_passage(passage) in verdicts(vault).closed:
        raise DroppedError("its passage has been filed or turned down already")
    project = project_named(vault, proposal.project) or project_of(vault, passage.entry) or project_named(vault, text)
    is_own = quotation.is_a_fact_in_its_own_words and not is_anothers_order(vault, passage)
    kind = kind_of(passage, names_a_project=bool(project)) if is_own else Kind.FACT
    doubt = why_doubtful(text, quotation)
    is_sound = is_own and _may_be_filed(vault, quotation, kind, project) and _is_faithful(text, quotation, kind)
    certain = is_sound and not doubt and not proposal.is_doubtful
    origin = Origin(
        (), False, (key_of_passage(passage),), is_sure_by_its_words=is_certain(vault, passage), from_model=True
    )
    source = STRATUM_NAMES[vault.layout.role(proposal.path)] if vault.layout.role(proposal.path).is_live else "L4"
    judgement = None
    for stratum, (path, sections) in reversed(destinations_of(vault, passage, kind, project)):
        judgement = suggest(
            text,
            move=(source, stratum),
            reason=reason_of(proposal, doubt),
            evidence=[_retold_place(text, quotation)],
            destination=path,
            worth=0,
            sections=sections,
            certain=certain,
            named_after=("proposed", proposal.path, text),
        )._replace(origin=origin, lower=judgement)
    assert judgement
    return judgement


def _retold_place(text: str, quotation: Quotation) -> Place:
    """The place that the text retells. A model may quote only the line that heads a list, and retell the list."""
    head, words = quotation.passage, key_words(text)
    new = words - key_words(head.text)
    told = [item for item in head.details if quotation.view.shows(item.entry) and new & key_words(item.text)]
    from_the_list = new & frozenset[str]().union(*(key_words(item.text) for item in told))
    if size_of(from_the_list) <= size_of(words - new):
        return quotation.place
    return Place(head.entry.path, told[0].line, told[-1].last_line)


def _may_be_filed(vault: Snapshot, quotation: Quotation, kind: Kind, project: Project | None) -> bool:
    """True if it may be filed unasked. An old fact may have been overtaken in journals that the model has not seen."""
    passage = quotation.passage
    if not quotation.is_recent and not (quotation.day and quotation.day <= vault.today and is_certain(vault, passage)):
        return False
    if project_of(vault, passage.entry) not in (None, project) or why_no_standing_rule(passage):
        return False
    statement = quotation.statement
    is_overturned = statement and timeline_of(vault).ending_of(statement, Sureness.POSSIBLE)
    return may_be_filed_unasked(vault, passage, kind) and not is_overturned


def _is_faithful(text: str, quotation: Quotation, kind: Kind) -> bool:
    """True if it is much in the passage's words, and no new order. A true quote can be put beside any claim."""
    words = key_words(text)
    if size_of(words & quotation.words) < _LEAST_SHARE_OF_WORDS * size_of(words):
        return False
    return kind is Kind.RULE or not gives_a_rule(text) or any(map(gives_a_rule, quotation.grounds.split("\n")))
