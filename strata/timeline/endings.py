"""Whether a later statement ends an earlier one in so many words: by a report of work, or by a word of change."""

import re
from operator import itemgetter

from strata.language.changes import says_it_is_unblocked
from strata.language.key_words import denied_words, key_words, share_of, size_of, topic_words, value_words
from strata.language.qualifiers import qualifiers_in
from strata.language.sentences import first_sentence
from strata.language.signals import Signal
from strata.language.values import Value, values_in
from strata.markdown.quoting import plain
from strata.model.statement import Kind, Statement, Update, Verb, Voice
from strata.timeline.relations import (
    A_THIRD,
    FEW_WORDS,
    HALF,
    MOST,
    TWO_WORDS,
    Bearing,
    Effect,
    Sureness,
    all_words,
    has_another_value,
    names_a_rival,
    names_in,
    things_named,
    verbs_of,
    was_made_from,
)

_VERB_OF_A_TASK = Signal("verb_of_a_task")
_IS_NEGATIVE = Signal("is_negative")

_ASIDE_OF_A_TASK = re.compile(r"[(（][^()（）]*[)）]|(?: [-–—] |, ).*")
_SUBJECT_AND_NAME = re.compile(r"(.{2,60}?)(?: is |: |：|是) ?[^\W\d]\S*(?: [A-Z]\S*)?")
_TYPES_OF_A_TIME = ("date", "time", "weekday", "year", "ordinal")
_SAYS_SINCE_WHEN = re.compile(r"(?i)\S (?:since|starting|as of|effective|from|on) |[:：(]")


def by_its_wording(earlier: Statement, later: Statement) -> Bearing | None:
    """The surest bearing that a report or an update in the later statement has. It may also confirm the earlier."""
    if earlier.is_open_work and (later.is_done or later.ends_a_wait) and (sureness := _finishes(earlier, later)):
        return Effect.FINISHES, sureness
    if not later.updates or was_made_from(earlier, later):
        return None
    bearings = (_by_one_update(earlier, later, update) for update in later.updates)
    return max(filter(None, bearings), key=itemgetter(1), default=None)


def _finishes(task: Statement, report: Statement) -> Sureness | None:
    """How surely the report is of that very work, and not of a like thing."""
    wording = _VERB_OF_A_TASK.removed_from(_ASIDE_OF_A_TASK.sub("", first_sentence(plain(task.text))))
    work = key_words(wording) - key_words(task.project)
    shared, share = size_of(work & report.words), share_of(work, all_words(report))
    if (
        share_of(work, report.words) < A_THIRD
        or not value_words(wording) <= all_words(report)
        or names_a_rival(task, report)
    ):
        return None
    if size_of(work) <= 1:
        # The report may add only its verb: a typo in the importer is not the importer.
        first_clause = first_sentence(plain(report.text)).partition(",")[0]
        return Sureness.LIKELY if size_of(key_words(first_clause) - key_words(task.project) - work) <= 1 else None
    if task.kind is Kind.BLOCKER and report.ends_a_wait:
        is_named = shared > TWO_WORDS or share > HALF or says_it_is_unblocked(report.text)
        return Sureness.LIKELY if is_named else Sureness.POSSIBLE
    if share < HALF or (shared < TWO_WORDS and share < 1):
        return None
    return Sureness.LIKELY if share >= MOST else Sureness.POSSIBLE


def _by_one_update(earlier: Statement, later: Statement, update: Update) -> Bearing | None:
    subject, known = topic_words(update.subject) - key_words(later.project), all_words(earlier)
    if (subject and subject.isdisjoint(known)) or not key_words(update.actor) <= known:
        return None
    if update.verb is Verb.RETURNS_TO:
        bearing = _returns_to(earlier, subject)
    elif update.verb is not Verb.SETS:
        bearing = _reverses(earlier, later, update.verb, subject)
    elif not _words_of(update.old).isdisjoint(earlier.words):
        bearing = _replaces_the_named_value(earlier, update, subject)
    elif earlier.is_open_work:
        bearing = None
    elif values := _new_values(update):
        bearing = _replaces_a_number(earlier, later, update, values)
    else:
        bearing = _replaces_a_word(earlier, update, subject)
    values_named = _words_of(f"{update.old} {update.new}") if update.subject else frozenset()
    return bearing if bearing and not names_a_rival(earlier, later, values_named) else None


def _words_of(value: str) -> frozenset[str]:
    # A time at the very start would be taken for when the line was written.
    return key_words(f"the {value}")


def _returns_to(earlier: Statement, thing: frozenset[str]) -> Bearing | None:
    """REVERSES for the step that left the thing, and CONFIRMS for what held before that."""
    if not thing or share_of(thing, all_words(earlier)) < HALF:
        return None
    steps = (step for step in earlier.updates if step.verb is not Verb.RETURNS_TO)
    has_left_it = any(thing & key_words(step.old if step.verb is Verb.SETS else step.subject) for step in steps)
    return Effect.REVERSES if has_left_it else Effect.CONFIRMS, Sureness.LIKELY


def _reverses(earlier: Statement, later: Statement, verb: Verb, thing: frozenset[str]) -> Bearing | None:
    """For an update that gives a thing up, allows it or takes it back."""
    ours = things_named(earlier)
    named, share = size_of(thing & ours), share_of(thing, ours | earlier.setting)
    if not named or share < HALF or verb in verbs_of(earlier) or not _can_be_reversed(earlier, later, verb, thing):
        return None
    # A line that only mentions the thing, or tells of its past, says much that still holds.
    is_its_point = size_of(ours - later.words) <= FEW_WORDS * named
    is_past = verb is Verb.GIVES_UP and earlier.is_of_the_past and earlier.kind is not Kind.DECISION
    if is_its_point and not is_past and (share >= MOST or named > TWO_WORDS):
        return Effect.REVERSES, Sureness.LIKELY
    is_of_its_matter = size_of(ours & later.words) >= TWO_WORDS and share_of(ours, later.words) >= A_THIRD
    return (Effect.REVERSES, Sureness.POSSIBLE) if is_of_its_matter or (is_its_point and share == 1) else None


def _can_be_reversed(earlier: Statement, later: Statement, verb: Verb, thing: frozenset[str]) -> bool:
    """Only what is held can be given up, only what is forbidden be allowed, and only a step be taken back."""
    is_denied = not thing.isdisjoint(denied_words(earlier.text))
    if verb is Verb.ALLOWS:
        return is_denied or earlier.kind is Kind.RULE or bool(_IS_NEGATIVE.search(plain(earlier.text)))
    if verb is Verb.TAKES_BACK:
        is_a_step = earlier.kind in (Kind.DECISION, Kind.RULE) or bool(earlier.updates) or earlier.is_done
        return is_a_step or (size_of(thing) > TWO_WORDS and thing <= all_words(earlier))
    # A rule or a lesson names things that are also stopped and removed in the course of a day.
    is_a_mention = earlier.kind in (Kind.RULE, Kind.LESSON) and share_of(things_named(earlier), later.words) <= HALF
    return not is_denied and (not is_a_mention or later.voice is Voice.OWNER)


def _replaces_the_named_value(earlier: Statement, update: Update, subject: frozenset[str]) -> Bearing | None:
    """For an update that names the old value. `Switched from A to B` has no subject, and ends whatever names A."""
    old, new = _words_of(update.old), _words_of(update.new)
    old, new, subject = old - new, new - old, subject | (old & new)
    if not old or share_of(subject, all_words(earlier)) < HALF:
        return None
    # With no subject, a number could be anything's. And `the npm account` is not npm.
    if not subject and (
        not "".join(old).isalpha() or any(old <= words for words in qualifiers_in(earlier.text).values())
    ):
        return None
    held = earlier.words - {word for step in earlier.updates for word in key_words(step.old) - key_words(step.new)}
    if share_of(old, held) < MOST:
        return (Effect.CONFIRMS, Sureness.LIKELY) if new and new <= held else None
    if new | key_words(update.subject) <= held:
        return None
    is_its_point = size_of(earlier.words - old - subject) <= FEW_WORDS * size_of((subject | old) & earlier.words)
    return Effect.REPLACES, Sureness.LIKELY if is_its_point else Sureness.POSSIBLE


def _new_values(update: Update) -> list[Value]:
    """Those that it sets. A date is one only if the update has a subject, and gives nothing but a time."""
    values = values_in(update.new)
    is_only_a_time = all(value.type in _TYPES_OF_A_TIME for value in values)
    sets_a_day = update.subject and is_only_a_time and not _SAYS_SINCE_WHEN.search(update.new)
    return [value for value in values if sets_a_day or value.type not in ("date", "year")]


def _replaces_a_number(earlier: Statement, later: Statement, update: Update, new: list[Value]) -> Bearing | None:
    """For an update that gives a number, a time or an address, if the earlier has another of that type and subject."""
    ours, subject = things_named(earlier), topic_words(update.subject or update.new) - key_words(later.project)
    share = share_of(subject, all_words(earlier))
    if subject.isdisjoint(ours) or share < HALF:
        return None
    if not has_another_value(earlier, later, new):
        has_it = not {value.key for value in new}.isdisjoint(value.key for value in values_in(earlier.text))
        return (Effect.CONFIRMS, Sureness.LIKELY) if has_it and share >= MOST else None
    # Any two lines about one tool have two paths.
    if all(value.type == "address" for value in new) and size_of(ours - later.words) > TWO_WORDS:
        return None
    shared = size_of(ours & later.words)
    is_its_subject = shared > TWO_WORDS or (share >= MOST and (shared >= TWO_WORDS or size_of(ours) <= FEW_WORDS))
    # An old value that the earlier statement does not have may be of another count.
    return Effect.REPLACES, Sureness.LIKELY if is_its_subject and not update.old else Sureness.POSSIBLE


def _replaces_a_word(earlier: Statement, update: Update, subject: frozenset[str]) -> Bearing | None:
    """For an update that gives a name or a word, if the earlier is little more than that subject and another word."""
    known, new = all_words(earlier), _words_of(update.new)
    topic = subject or topic_words(update.new)
    if not new or topic.isdisjoint(earlier.words) or share_of(topic, known) < (MOST if subject else HALF):
        return None
    if new <= known:
        return (Effect.CONFIRMS, Sureness.LIKELY) if subject else None
    rest = earlier.words - subject - new
    if update.old or earlier.is_of_the_past or not 0 < size_of(rest) <= FEW_WORDS:
        return None
    # `Changed the model to B` replaces `The model is A`. `The shop is now open` replaces nothing that the shop is.
    is_a_plain_change = size_of(new) <= TWO_WORDS and not update.subject.endswith((" is", " are"))
    says_what_it_is = _SUBJECT_AND_NAME.fullmatch(plain(earlier.text))
    if is_a_plain_change and says_what_it_is and subject and topic_words(says_what_it_is[1]) == subject:
        return Effect.REPLACES, Sureness.LIKELY
    if values_in(earlier.text):
        return None
    # Nothing shows whether two plain words are values of one property. Two names mostly are.
    if rest & names_in(earlier.text) and new - known <= names_in(f"the {update.new}"):
        return Effect.REPLACES, Sureness.LIKELY
    return (Effect.REPLACES, Sureness.POSSIBLE) if size_of((subject | new) & earlier.words) >= TWO_WORDS else None
