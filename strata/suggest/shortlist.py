"""Runs every rule, drops what is known, settled or too big, and ranks the rest."""

from collections.abc import Iterator, Sequence
from itertools import chain

from msgspec.structs import replace

from strata.language.compare import Comparison, compare, have_two_subjects
from strata.language.key_words import LIKENESS_OF_ONE_MATTER, WordIndex, key_words, likeness, share_of
from strata.memory.budget import budget_of, pinned_share
from strata.memory.facts import field_date
from strata.memory.filing import MILESTONES
from strata.memory.verdicts import verdicts
from strata.memory.visibility import SUGGESTION, View
from strata.model.note import Entry
from strata.model.statement import Statement
from strata.model.suggestion import Place, Suggestion, suggestion_id
from strata.statements.reading import statement_of_text
from strata.statements.store import statement_at, statements_in
from strata.suggest.from_conversations import from_conversations
from strata.suggest.from_journals import from_journals
from strata.suggest.from_notes import from_core, from_status, from_topics
from strata.suggest.judgement import Judgement
from strata.suggest.proposed.pending import a_model_is_answering, pending_edits
from strata.suggest.tidy import from_memory
from strata.timeline.relate import says_it_already
from strata.timeline.relations import A_THIRD, HALF
from strata.vault.layout import STRATA, STRATUM_NAMES, Role
from strata.vault.modes import closed_in, is_open_to
from strata.vault.snapshot import Snapshot, remembered

_RULES = (from_memory, from_core, from_status, from_topics)
# What writing to L1 adds beside the words: a list marker, and a heading at most.
_HEADING_LINES = 3
_HEADING_CHARACTERS = 24
_MOST_PINNED_SHARE = 0.5


def suggestions(vault: Snapshot) -> Iterator[Suggestion]:
    """The suggestions without the refusals, best first."""
    return (judgement.suggestion for judgement in judgements(vault) if judgement.suggestion)


def judgements(vault: Snapshot, *, by_rule_alone: bool = False, settled_too: bool = False) -> Iterator[Judgement]:
    """The suggestions with the refusals among them: a model's, then the best by rule, and last the journals'."""
    proposed = [] if by_rule_alone else _from_a_model(vault)
    best_first = sorted(_by_rule(vault), key=lambda judgement: -judgement.worth)
    further_moves = [judgement for judgement in best_first if judgement.part and not judgement.worth]
    first = (judgement for judgement in best_first if judgement.worth or not judgement.part)
    count = 0
    candidates = chain(
        first,
        () if a_model_is_answering(vault) else from_conversations(vault),
        from_journals(vault, settled_too=settled_too),
    )
    for judgement in chain(proposed, map(Shortlist(vault, proposed).consider, candidates)):
        yield judgement
        count += bool(judgement.suggestion)
        if count >= vault.settings.max_suggestions:
            yield from further_moves
            further_moves = []
    yield from further_moves


def certain_keepers(vault: Snapshot, *, minds_the_room: bool = True) -> Iterator[Judgement]:
    """What the journals hold that can be filed with nobody looking: the owner's rules, and then the best.

    While a model is answering, the rest is left to it.
    """
    certain = _certain_in_the_journals(vault)
    rules = [judgement for judgement in certain if judgement.origin and judgement.origin.is_the_owners_rule]
    rest = [] if a_model_is_answering(vault) else [judgement for judgement in certain if judgement not in rules]
    judged = map(Shortlist(vault, _from_a_model(vault), minds_the_room=minds_the_room).consider, [*rules, *rest])
    return (judgement for judgement in judged if judgement.suggestion and judgement.suggestion.certain)


@remembered
def _certain_in_the_journals(vault: Snapshot) -> list[Judgement]:
    judged = from_journals(vault, only_certain=True)
    certain = (judgement for judgement in judged if judgement.suggestion and judgement.suggestion.certain)
    return [judgement for judgement in certain if not _is_progress(vault, judgement)]


def _is_progress(vault: Snapshot, judgement: Judgement) -> bool:
    """True for a project's finished work, which its status note gets with the rest of where it stands."""
    statement = statement_at(vault, judgement.place.path, judgement.place.line)
    is_finished = judgement.sections == MILESTONES or bool(statement and statement.know_how)
    return is_finished and bool(
        judgement.suggestion and vault.layout.role(judgement.suggestion.destination) is Role.STATUS
    )


def _from_a_model(vault: Snapshot) -> list[Judgement]:
    return [pending.as_judgement() for pending in pending_edits(vault) if pending.edit.action in ("add", "move")]


@remembered
def _by_rule(vault: Snapshot) -> list[Judgement]:
    return [judgement for rule in _RULES for judgement in rule(vault)]


class Shortlist:
    def __init__(self, vault: Snapshot, proposed: Sequence[Judgement] = (), *, minds_the_room: bool = True) -> None:
        """What a model has `proposed` comes first, and is checked elsewhere."""
        self._vault = vault
        self._chosen: WordIndex[Suggestion] = WordIndex()
        self._minds_the_room = minds_the_room
        self._ids: set[str] = set()
        self._bound_for_memory: list[Suggestion] = []
        self._proposed = [judgement.suggestion for judgement in proposed if judgement.suggestion]
        for suggestion in self._proposed:
            self._chosen.add(key_words(suggestion.text), suggestion)

    def consider(self, judgement: Judgement) -> Judgement:
        if not (suggestion := judgement.suggestion) or judgement.part:
            return judgement
        while verdicts(self._vault).has_id_of_its_opposite(suggestion) or suggestion.id in self._ids:
            suggestion = replace(suggestion, id=suggestion_id(suggestion.id))
        if why := self._objection(suggestion, judgement):
            return judgement.refused(why)
        if why := self._objection_to_destination(suggestion, judgement):
            return self.consider(judgement.lower) if judgement.lower else judgement.refused(why)
        if suggestion.certain and self._is_like_a_memory(suggestion, judgement):
            judgement = judgement.uncertain()
        self._ids.add(suggestion.id)
        self._chosen.add(key_words(suggestion.text), suggestion)
        if suggestion.to_stratum == "L1":
            self._bound_for_memory.append(suggestion)
        return judgement.named(suggestion.id)

    def _objection(self, suggestion: Suggestion, judgement: Judgement) -> str:
        vault, project = self._vault, self._vault.project_at(suggestion.destination)
        wordings = list(dict.fromkeys([suggestion.text, *(judgement.origin.wordings if judgement.origin else ())]))
        if not View(vault, SUGGESTION).shows_words(suggestion.text, project.name if project else ""):
            return "it was withdrawn"
        if verdict := verdicts(vault).on(suggestion, judgement.entry, wordings):
            return f"it was {'rejected' if verdict.what == 'rejected' else 'applied'} on {verdict.day}"
        if known := _memory_that_says(vault, suggestion, wordings[:2]):
            return f"{known.path}:{known.line} already says it"
        if judgement.origin and (capture := _captured_that_day(vault, suggestion)):
            return f"{capture.path}:{capture.line} was captured that day, on the same matter"
        for better in self._proposed:
            if any(_overlap(place, suggestion.evidence[0]) for place in better.evidence):
                return f"suggestion {better.id} comes from the same passage"
        for better in self._chosen.near(key_words(suggestion.text)):
            is_for_one_project = (
                vault.project_at(better.destination) == project
                and better.from_stratum == "L4" == suggestion.from_stratum
            )
            is_in_one_place = is_for_one_project or better.destination == suggestion.destination
            if is_in_one_place and _adds_nothing_to(vault, better, suggestion):
                return f"suggestion {better.id} says the same"
        return ""

    def _is_like_a_memory(self, suggestion: Suggestion, judgement: Judgement) -> bool:
        """True if a memory or a better suggestion may make the same point in other words, which a person can tell."""
        origin = judgement.origin
        wording = origin.wordings[0] if origin and origin.wordings else suggestion.text
        words, is_sure = key_words(wording), not origin or origin.is_sure_by_its_words
        known, chosen = _memories(self._vault).near(words)[:5], self._chosen.near(words)[:5]

        def is_like(other: str) -> bool:
            if len(words - key_words(other)) <= len(words) / 4 and not have_two_subjects(wording, other):
                return True
            return not is_sure and likeness(words, key_words(other)) >= LIKENESS_OF_ONE_MATTER

        others = [*(memory.text for memory in known), *(better.text for better in chosen)]
        return any(is_like(other) and compare(wording, other) is not Comparison.CONFLICTS for other in others)

    def _objection_to_destination(self, suggestion: Suggestion, judgement: Judgement) -> str:
        if self._vault.exists(suggestion.destination) and self._vault.note(suggestion.destination).is_private:
            return f"{suggestion.destination} is private, so no agent would see it there"
        if suggestion.to_stratum != "L1":
            return ""
        closed = closed_in(self._vault, [suggestion.evidence[0].path])
        # For a rule of the owner's no other note will do, so that is refused with a finding when it is filed.
        is_a_rule = judgement.origin and judgement.origin.is_the_owners_rule
        if not is_a_rule and is_open_to(self._vault, suggestion.destination, closed):
            return "more users can read MEMORY.md than the note that it comes from"
        if self._minds_the_room and share_of_the_budget(self._vault, [*self._bound_for_memory, suggestion]) > 1:
            return "MEMORY.md has no room for it"
        # The autopilot never moves a pin, so a year of lessons would push out all else.
        is_optional = judgement.origin and not judgement.origin.is_sure_by_its_words
        is_crowded = is_optional and pinned_share(self._vault, suggestion.destination) > _MOST_PINNED_SHARE
        return "half of MEMORY.md's budget is pinned already" if is_crowded else ""


def share_of_the_budget(vault: Snapshot, arriving: Sequence[Suggestion]) -> float:
    """How much of it MEMORY.md would take with these."""
    budget = budget_of(vault, vault.note(vault.layout.paths.memory))
    characters = sum(budget.loading.length_of(f"- {arrival.text}\r\n") + _HEADING_CHARACTERS for arrival in arriving)
    return budget.share_of(budget.lines + len(arriving) + _HEADING_LINES, budget.characters + characters)


def _adds_nothing_to(vault: Snapshot, better: Suggestion, other: Suggestion) -> bool:
    if share_of(key_words(other.text), key_words(better.text)) < HALF:
        return False
    known, new = (statement_of_text(vault, twin.text, other.destination) for twin in (better, other))
    return bool(known and new and says_it_already(known, new))


def _captured_that_day(vault: Snapshot, suggestion: Suggestion) -> Entry | None:
    """An agent often gives a decision or a lesson to both `journal` and `remember`, in other words."""
    path, words = suggestion.destination, key_words(suggestion.text)
    if vault.layout.role(path) is not Role.CORE or not vault.exists(path):
        return None
    day = vault.layout.day_of(suggestion.evidence[0].path)
    captures = (entry for entry in vault.note(path).entries if field_date(entry, "recorded") == day)
    return next((entry for entry in captures if share_of(key_words(entry.text), words) >= A_THIRD), None)


def _overlap(place: Place, other: Place) -> bool:
    return place.path == other.path and place.line <= other.last_line and other.line <= place.last_line


def _memory_that_says(vault: Snapshot, suggestion: Suggestion, wordings: list[str]) -> Statement | None:
    """The one that says it in the target stratum or higher. For a journal's, in any: it can rise on from there."""
    lowest = "L3" if suggestion.from_stratum == "L4" else suggestion.to_stratum
    saying_it = (known for text in wordings for known in _memories_that_say(vault, text, suggestion.destination))
    return next((known for known in saying_it if STRATUM_NAMES[vault.layout.role(known.path)] <= lowest), None)


def is_already_said(vault: Snapshot, text: str, path: str) -> bool:
    """True if the note at `path` says it already, or a stratum that is seen with that note does."""
    return any(
        known.path == path or vault.layout.role(known.path) in STRATA for known in _memories_that_say(vault, text, path)
    )


def _memories_that_say(vault: Snapshot, text: str, destination: str) -> Iterator[Statement]:
    near = _memories(vault).near(key_words(text))
    new = statement_of_text(vault, text, destination) if near else None
    return (known for known in near if new and says_it_already(known, new))


@remembered
def _memories(vault: Snapshot) -> WordIndex[Statement]:
    by_note = statements_in(vault, vault.paths_of(*STRATA, Role.TOPIC, Role.PROCEDURE))
    return WordIndex((statement.words, statement) for statement in chain.from_iterable(by_note.values()))
