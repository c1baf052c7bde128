"""What the owner had to say twice: it is suggested or, if the memory had it already, reported."""

from collections.abc import Iterator
from datetime import date, timedelta
from typing import NamedTuple

from strata.language.key_words import WordIndex, key_words, share_of
from strata.language.sentences import sentences
from strata.markdown.quoting import inert, plain
from strata.memory.breaks import calendar_days_for
from strata.memory.facts import day_written
from strata.memory.filing import SHELVES, destinations
from strata.memory.lifetimes import lifetimes
from strata.memory.projects import owner_of
from strata.memory.visibility import SUGGESTION, View
from strata.model.note import Entry
from strata.model.statement import Kind, key_of
from strata.model.suggestion import Place
from strata.model.wording import counted
from strata.records.conversations import IN_A_GROUP, TURNS_READ
from strata.records.curation import curation_of
from strata.statements.kinds import holds_for_a_while
from strata.statements.sayings import THE_SAME, Saying, Sayings, agree
from strata.suggest.judgement import Judgement, Origin, objection_to_words, suggest
from strata.vault.layout import STRATA, Role
from strata.vault.snapshot import Snapshot, remembered

_DAYS_REPORTED = 7
_LEAST_SHARE_OF_THE_RULE = 0.5
_LEAST_SHARE_OF_THE_SAYING = 0.6
_WORTH = 3


class SaidAgain(NamedTuple):
    rule: Entry
    saying: Saying
    found_by_a_model_on: date | None = None


def from_conversations(vault: Snapshot) -> Iterator[Judgement]:
    """A rule or a fact in two conversations, the latest first. None is certain: most repeats are only chores."""
    sayings, told = _recent_sayings(vault), set[Saying]()
    for saying in reversed(sayings.since(date.min)) if sayings else ():
        if sayings and saying not in told and _is_lasting(vault, saying):
            repeats = [repeat.earlier for repeat in sayings.before(saying, THE_SAME)]
            if earlier := [other for other in repeats if other.may_last and agree(saying.text, other.text)]:
                told.update(earlier)
                if not sayings.is_overturned(saying):
                    yield _suggestion(vault, saying, earlier)


@remembered
def said_again(vault: Snapshot) -> list[SaidAgain]:
    """Each rule that the owner has lately typed though a note had it by then, with the last time."""
    if not (sayings := _recent_sayings(vault)):
        return []
    known = WordIndex((key_words(entry.text), entry) for entry in View(vault, SUGGESTION).entries(*STRATA, Role.TOPIC))
    recent = sayings.since(vault.today - timedelta(calendar_days_for(vault, _DAYS_REPORTED)))
    found = {one.rule: one for one in _found_by_a_model(vault, recent)}
    for saying in (saying for saying in recent if saying.is_a_rule and View(vault, SUGGESTION).shows(saying.turn)):
        rules = (entry for entry in known.near(saying.words) if _says_it(entry, saying))
        if rule := next((entry for entry in rules if was_there_for(vault, entry, saying.turn)), None):
            found[rule] = SaidAgain(rule, saying)
    return list(found.values())


@remembered
def _recent_sayings(vault: Snapshot) -> Sayings | None:
    has_any = vault.exists(TURNS_READ.path(vault))
    return Sayings(View(vault, SUGGESTION), vault.today, vault.today) if has_any else None


def _found_by_a_model(vault: Snapshot, recent: list[Saying]) -> Iterator[SaidAgain]:
    """People seldom say it in the same words. Each is quoted by the sentence of its turn that is most like the rule."""
    view = View(vault, SUGGESTION)
    for repeated in curation_of(vault).repeated:
        rule = lifetimes(vault).entry_once_called(repeated.entry)
        sayings = [saying for saying in recent if saying.turn.id == repeated.turn and view.shows(saying.turn)]
        if rule and sayings and view.shows(rule):
            words = key_words(rule.text)
            yield SaidAgain(rule, max(sayings, key=lambda saying: len(saying.words & words)), repeated.day)


def _is_lasting(vault: Snapshot, saying: Saying) -> bool:
    """What was said in a group may be for that group alone."""
    is_for_a_group = any(IN_A_GROUP in heading.text for heading in saying.turn.headings)
    is_fit = saying.may_last and not is_for_a_group and not holds_for_a_while(saying.text)
    return is_fit and not objection_to_words(vault, saying.turn)


def _suggestion(vault: Snapshot, saying: Saying, earlier: list[Saying]) -> Judgement:
    """It is for a project only if it was never said outside that."""
    every = [saying, *earlier]
    names = {owner_of(vault, one.turn) for one in every}
    project = vault.project(name) if len(names) == 1 and (name := names.pop()) else None
    kind = Kind.RULE if saying.is_a_rule else Kind.FACT
    *higher, lowest = destinations(vault, saying.turn, kind, project, SHELVES[kind].note)
    origin = Origin(
        wordings=tuple(one.text for one in every),
        is_established=False,
        passages=tuple(key_of(one.turn.path, " ".join(sorted(key_words(one.turn.text)))) for one in every),
        is_sure_by_its_words=False,
    )
    judgement = None
    for stratum, (path, sections) in [("L3", lowest), *(("L2" if project else "L1", place) for place in higher)]:
        judgement = suggest(
            inert(saying.text),
            move=("L4", stratum),
            reason=f"You said it in {counted(len(every), 'conversation')}.",
            evidence=[Place(one.turn.path, one.turn.line, one.turn.line) for one in every],
            destination=path,
            worth=_WORTH,
            sections=sections,
            named_after=("L3", "", min(every, key=lambda one: one.day).text),
        )._replace(origin=origin, lower=judgement)
    assert judgement
    return judgement


def _says_it(rule: Entry, saying: Saying) -> bool:
    def is_alike(words: frozenset[str]) -> bool:
        has_most = share_of(saying.words, words) >= _LEAST_SHARE_OF_THE_SAYING
        return has_most and share_of(words, saying.words) >= _LEAST_SHARE_OF_THE_RULE

    wordings = [plain(rule.text), *sentences(plain(rule.text).removeprefix(plain(rule.title)).lstrip(":： "))]
    return any(is_alike(key_words(text)) and agree(text, saying.text) for text in wordings)


def was_there_for(vault: Snapshot, rule: Entry, turn: Entry) -> bool:
    """True if it was written before the day of that turn, and is not another project's."""
    days = (day_written(vault, rule), lifetimes(vault).of(rule).last_changed, vault.modified(rule.path))
    is_older = any(day and day < (vault.layout.day_of(turn.path) or day) for day in days)
    return is_older and owner_of(vault, rule) in ("", owner_of(vault, turn))
