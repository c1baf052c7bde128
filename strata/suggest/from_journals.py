"""From L4 upwards: the best passages of all journals, unless a later day has overturned them."""

from collections.abc import Iterator
from datetime import timedelta

from strata.language import facts
from strata.language.key_words import key_words, value_words
from strata.memory.filing import note_for
from strata.memory.owner import owners_names
from strata.memory.projects import project_of
from strata.memory.sources import cited_ids, copied_ids
from strata.memory.verdicts import verdicts
from strata.memory.visibility import SUGGESTION, Reason, View
from strata.model.note import Note
from strata.model.statement import Kind, Statement
from strata.model.suggestion import Place
from strata.statements.gate import makes_the_cut, why_not_promotable
from strata.statements.kinds import (
    is_a_projects_news,
    is_anothers_order,
    is_certain,
    is_milestone,
    is_the_owners_rule,
    kind_of,
    may_be_filed_unasked,
    stated_kind,
)
from strata.statements.passages import Passage, passage_of, passages_in
from strata.statements.reading import statement_of_passage
from strata.statements.routine import routine_of
from strata.statements.scores import features_of, score_of, sum_of, what_counted
from strata.statements.standalone import Retelling, bare_words, retold, shown_by
from strata.statements.store import statement_at
from strata.statements.subjects import needs_its_subject, subject_of
from strata.suggest.judgement import Judgement, Origin, destinations_of, objection_to_words, refuse, suggest
from strata.suggest.ranking import Ranked, ranked, stands_out
from strata.suggest.recurrence import OFTEN, recurrence_of
from strata.timeline.relate import tell_one_fact
from strata.timeline.relations import Effect, Sureness, stand_under_two_subjects
from strata.timeline.timeline import timeline_of
from strata.vault.snapshot import Project, Snapshot

_MOST_SOURCES = 6
_MOST_OLD_VALUES = 2
_LONGEST_TEXT_IN_AN_ID = 400
_REASONS = {
    Kind.RULE: "A standing rule or preference",
    Kind.LESSON: "A lesson",
    Kind.DECISION: "A decision",
    Kind.MILESTONE: "A milestone",
    Kind.FACT: "A lasting fact",
}


def from_journals(vault: Snapshot, *, settled_too: bool = False, only_certain: bool = False) -> Iterator[Judgement]:
    """A judgement of each ranked passage, best first. Only as many are worked out as are asked for."""

    def is_wanted(statement: Statement) -> bool:
        return not only_certain or _may_be_certain(vault, statement)

    settled = () if settled_too else verdicts(vault).said
    return map(_Journals(vault).judge, ranked(recurrence_of(vault), settled, is_wanted))


def _may_be_certain(vault: Snapshot, statement: Statement) -> bool:
    """True if it could be certain. Its journal is not read for this, so it gets the lowest bar, a lesson's."""
    if statement.order[0] < vault.today - timedelta(vault.settings.recent_days):
        return statement.worth.is_a_standing_rule
    if statement.worth.is_a_standing_rule or (statement.worth.is_stated and vault.projects):
        return True
    score = statement.worth.score + sum_of(recurrence_of(vault).features(statement))
    return stands_out(vault, statement, score, Kind.LESSON)


def explain_passages(vault: Snapshot, note: Note) -> Iterator[Judgement]:
    """For each passage of a journal, the signals that counted, and why it is no suggestion if ranking left it out."""
    recurrence, day, passages = recurrence_of(vault), vault.layout.day_of(note.path), passages_in(note)
    if not day or day > vault.today:
        return
    for passage, text_features in zip(passages, features_of(passages), strict=True):
        statement = statement_of_passage(vault, passage, score_of(text_features), day)
        features = text_features | recurrence.features(statement)
        why = objection_to_words(vault, passage.entry) or why_not_promotable(passage) or _why_too_little(vault, passage)
        judgement = refuse(passage.entry, why)._replace(place=_place(passage))
        yield judgement._replace(score=round(score_of(features), 1), signals=what_counted(features))


def _why_too_little(vault: Snapshot, passage: Passage) -> str:
    if not retold(passage, None).is_whole:
        return "its list is too long to bring, so each item is judged by itself"
    return facts.why_no_fact(passage.entry, bool(project_of(vault, passage.entry))) or "too little speaks for it"


def _place(passage: Passage) -> Place:
    return Place(passage.entry.path, passage.line, passage.last_line)


class _Journals:
    def __init__(self, vault: Snapshot) -> None:
        self._vault = vault
        self._view = View(vault, SUGGESTION)
        self._recurrence = recurrence_of(vault)
        self._repeated: dict[tuple[str, int], Statement] = {}
        """The passages that say what a better one does, each with that one."""
        self._suggested: dict[str, list[Statement]] = {}

    def judge(self, ranked: Ranked) -> Judgement:
        vault, statement = self._vault, ranked.statement
        if not (passage := passage_of(vault, statement)):
            return Judgement(Place(statement.path, statement.line), "", "its journal has just changed")
        if better := ranked.told_by or self._repeated.get((statement.path, statement.line)):
            return self._refusal(passage, f"it repeats {better.path}:{better.line}")
        if why := objection_to_words(vault, passage.entry):
            return self._refusal(passage, why)
        if passage.entry.id in cited_ids(vault) and passage.text == passage.entry.text:
            return self._refusal(passage, "a memory was made of it")
        if statement.know_how and passage.entry.id in copied_ids(vault):
            return self._refusal(passage, "the status note has had it")
        repeats = self._recurrence.repeats_of(statement)
        name = statement.project or next((other.project for other in repeats if other.project), "")
        repeats = [other for other in repeats if other.project in ("", name)]
        project = next((project for project in vault.projects if project.name == name), None)
        retelling = retold(passage, statement.day, self._may_come_along, of_a_project=bool(statement.project))
        if why := self._objection(ranked, passage, repeats, project) or self._why_overturned(repeats[-1], retelling):
            return self._refusal(passage, why)
        self._repeated |= {(other.path, other.line): statement for other in repeats}
        self._suggested.setdefault(statement.path, []).append(statement)
        return self._suggestion(ranked, passage, retelling, repeats, project)

    def _may_come_along(self, passage: Passage) -> bool:
        """False for a line that is hidden, or whose point a better line of its journal has made."""
        statement = statement_at(self._vault, passage.entry.path, passage.line)
        better = self._suggested.get(passage.entry.path, ())
        is_told = statement and any(tell_one_fact(other, statement) for other in better)
        return not is_told and shown_by(self._view)(passage)

    def _why_overturned(self, last: Statement, retelling: Retelling) -> str:
        """Why it no longer holds, or nothing. The lines that its suggestion quotes count as part of it."""
        ending = timeline_of(self._vault).ending_of(last, Sureness.POSSIBLE)
        if not ending or (ending.later.path == last.path and ending.later.line <= retelling.last_line):
            return "it is a reading whose numbers keep changing" if self._keeps_changing(last) else ""
        what = "replaced its value" if ending.effect is Effect.REPLACES else "gave it up"
        return f"{ending.later.path}:{ending.later.line} {what}"

    def _keeps_changing(self, statement: Statement) -> bool:
        """True if it replaces several different values that other notes gave before."""
        if statement.worth.is_stated or not value_words(statement.text):
            return False
        relations = timeline_of(self._vault).relations_from(statement)
        earlier = (relation.earlier for relation in relations if relation.effect is Effect.REPLACES)
        return len({value_words(other.text) for other in earlier if other.path != statement.path}) > _MOST_OLD_VALUES

    def _objection(self, ranked: Ranked, passage: Passage, repeats: list[Statement], project: Project | None) -> str:
        if any(self._view.hides_as_private(other.path, other.line) for other in repeats):
            return f"it {Reason.PRIVATE.value}"
        if routine_of(self._vault).includes(ranked.statement) and not is_the_owners_rule(passage):
            return "it is written nearly every day"
        if stated_kind(passage, names_a_project=bool(project)) or self._recurs(repeats, project):
            return ""
        if ranked.statement.worth.may_rise and (
            self._recurrence.days_recalled(ranked.statement) >= OFTEN or makes_the_cut(passage, ranked.score)
        ):
            return ""
        return facts.why_no_fact(passage.entry, bool(project)) or "too little speaks for it"

    def _recurs(self, repeats: list[Statement], project: Project | None) -> bool:
        """True if two journals tell it as a fact."""
        if len({statement.path for statement in repeats if statement.worth.reads_as_a_fact}) < 2:
            return False
        passages = (passage_of(self._vault, statement) for statement in repeats if statement.worth.reads_as_a_fact)
        sound = [passage for passage in passages if passage and not facts.why_no_fact(passage.entry, bool(project))]
        return len({passage.entry.path for passage in sound}) > 1 and 2 * len(sound) >= len(repeats)

    def _suggestion(
        self, ranked: Ranked, passage: Passage, retelling: Retelling, repeats: list[Statement], project: Project | None
    ) -> Judgement:
        vault, statement = self._vault, ranked.statement
        kind = kind_of(passage, names_a_project=bool(project))
        subject = " ".join(sorted(key_words(subject_of(passage)))) if needs_its_subject(passage) else ""
        # Where no owner is named, the speaker may well be the owner, who can say so with a tick.
        if kind in (Kind.RULE, Kind.LESSON) and owners_names(vault) and is_anothers_order(vault, passage):
            kind = Kind.FACT
        # A numbered record is for what the journal itself gives as decided.
        if kind is Kind.DECISION and project and not stated_kind(passage, names_a_project=True):
            kind = Kind.FACT
        others = list({other.path: other for other in reversed(repeats) if other.path != statement.path}.values())
        others = [other for other in others if not stand_under_two_subjects(statement, other)]
        sources = [Place(other.path, *other.worth.span) for other in others[::-1][: _MOST_SOURCES - 1]]
        recent = [other for other in repeats if (vault.today - other.order[0]).days <= vault.settings.recent_days]
        is_reached = bool(recent) and is_milestone(passage, names_a_project=bool(project))
        origin = Origin(
            wordings=() if subject else (bare_words(passage), *(other.text for other in repeats)),
            is_established=(is_reached or self._recurs(recent, project))
            and may_be_filed_unasked(vault, passage, Kind.FACT),
            passages=(statement.key, *(other.key for other in repeats)),
            is_sure_by_its_words=is_certain(vault, passage)
            or (bool(recent and project) and is_a_projects_news(vault, passage)),
            is_the_owners_rule=is_certain(vault, passage),
        )
        certain = origin.is_sure_by_its_words or (
            stands_out(vault, statement, ranked.score, kind) and may_be_filed_unasked(vault, passage, kind)
        )
        judgement = None
        for stratum, (path, sections) in reversed(destinations_of(vault, passage, kind, project, is_certain=certain)):
            judgement = suggest(
                retelling.text,
                move=("L4", stratum),
                reason=_reason(kind, statement, repeats),
                evidence=[Place(statement.path, retelling.line, retelling.last_line), *sources],
                destination=path,
                worth=ranked.score,
                sections=sections,
                certain=certain,
                named_after=(
                    "L3",
                    note_for(vault, passage.entry, project),
                    f"{subject} {repeats[0].text[:_LONGEST_TEXT_IN_AN_ID]}".strip(),
                ),
            )._replace(origin=origin, lower=judgement)
        assert judgement
        return judgement

    def _refusal(self, passage: Passage, why: str) -> Judgement:
        return refuse(passage.entry, why)._replace(place=_place(passage))


def _reason(kind: Kind, statement: Statement, repeats: list[Statement]) -> str:
    journals = len({other.path for other in repeats})
    when = f"in {journals} journals, last on {repeats[-1].day}" if journals > 1 else f"from {statement.day}"
    return f"{_REASONS[kind]}, {when}."
