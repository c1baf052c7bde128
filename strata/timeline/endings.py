"""Whether a later statement replaces, reverses or finishes an earlier one."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import takewhile
from operator import eq, itemgetter

from strata.language.changes import did_not_last, says_it_is_unblocked
from strata.language.compare import Comparison, compare
from strata.language.key_words import denied_words, key_words, share_of, size_of, topic_words, value_words
from strata.language.noise import BARE_COMMAND, noise
from strata.language.qualifiers import qualifiers_in
from strata.language.sentences import first_sentence
from strata.language.signals import Signal
from strata.language.values import NUMBER, Value, values_in
from strata.language.words import CJK, content_words, phrase_key
from strata.markdown.dates import MONTHS
from strata.markdown.quoting import plain
from strata.model.statement import Kind, Statement, Update, Verb, Voice
from strata.timeline.relations import Bearing, Effect, Sureness
from strata.timeline.sharing import (
    FEW_WORDS,
    HALF,
    MOST,
    all_words,
    names_a_rival,
    share_of_its_subject,
    stand_under_two_subjects,
    things_named,
    verbs_of,
    was_made_from,
)

_FIELD_LABEL = Signal("field_label")
_VERB_OF_A_TASK = Signal("verb_of_a_task")
_IS_NEGATIVE = Signal("is_negative")
_LABEL = re.compile(r"([^:：.,]{1,60})(?:: |：)(.+)")
_ASIDE = re.compile(r"[(（][^()（）]*[)）]|(?: [-–—] |, ).*")
_NAME = rf"(?<=[\w:*] )[A-Z][\w.-]*|`[^`]+`|(?<=[{CJK}]) ?[A-Za-z]+"
"""Slow to compile, so that is left until it is used."""
_OPENS_WITH_A_TIME = re.compile(rf"(?i)\W*(?:(?:in|on) (?:{'|'.join(MONTHS)}|\d)|last \w+ )")
_SUBJECT_AND_NAME = re.compile(r"(.{2,60}?)(?: is |: |：|是) ?[^\W\d]\S*(?: [A-Z]\S*)?")
_WHEN = ("date", "time", "weekday", "year")
_SINCE = re.compile(r"(?i)\S (?:since|starting|as of|effective|from|on) |[:：(]")
_LONG_ENTRY = 24


def by_its_wording(earlier: Statement, later: Statement) -> Bearing | None:
    """What the later statement does by a report of work or a word of change. It may also confirm the earlier."""
    if not (later.updates or later.is_done or later.ends_a_wait) or not _may_bear_on(earlier, later):
        return None
    if earlier.kind in (Kind.TASK, Kind.BLOCKER) and (sureness := _finishes(earlier, later)):
        return Effect.FINISHES, sureness
    if not later.updates or was_made_from(earlier, later):
        return None
    answers = filter(None, (_updated(earlier, later, update) for update in later.updates))
    return _no_surer_than_its_place(earlier, later, max(answers, key=itemgetter(1), default=None))


def by_another_value(earlier: Statement, later: Statement) -> Bearing | None:
    """REPLACES for the same label or sentence with another value, where no word of change names a subject."""
    if any(update.subject for update in later.updates) or not _may_bear_on(earlier, later):
        return None
    bearing = _restated(earlier, later)
    return _no_surer_than_its_place(earlier, later, bearing) if bearing and not did_not_last(later.text) else None


def _may_bear_on(earlier: Statement, later: Statement) -> bool:
    """One project's exception does not end a rule for all."""
    is_an_exception = earlier.kind is Kind.RULE and not key_words(later.project) <= all_words(earlier)
    return later.is_asserted and not is_an_exception and not stand_under_two_subjects(earlier, later)


def _no_surer_than_its_place(earlier: Statement, later: Statement, answer: Bearing | None) -> Bearing | None:
    """Most of a long entry still holds, and a few words lean on their heading, which the later one may not share."""
    if not answer or answer[0] is Effect.CONFIRMS:
        return answer
    leans_on_its_heading = size_of(things_named(earlier) & later.words) < FEW_WORDS
    is_elsewhere = later.subject and leans_on_its_heading and share_of_its_subject(earlier, later) < HALF
    is_long = size_of(earlier.words) > _LONG_ENTRY
    if is_long and answer[1] is Sureness.POSSIBLE:
        return None
    is_doubtful = is_elsewhere or _is_history(earlier) or is_long or noise(earlier.text) == BARE_COMMAND
    return (answer[0], Sureness.POSSIBLE) if is_doubtful else answer


def _finishes(task: Statement, report: Statement) -> Sureness | None:
    """The report must have the words of the work, so that work on a like thing is not taken for it."""
    if not (report.is_done or report.ends_a_wait):
        return None
    wording = _VERB_OF_A_TASK.removed_from(_ASIDE.sub("", first_sentence(plain(task.text))))
    project = key_words(task.project)
    work = key_words(wording) - project
    shared, share = size_of(work & report.words), share_of(work, all_words(report))
    if not shared or not value_words(wording) <= all_words(report) or names_a_rival(task, report):
        return None
    if size_of(work) < 2:
        # With one word to go by, the report may add only its verb: a typo in the importer is not the importer.
        first_clause = first_sentence(plain(report.text)).partition(",")[0]
        return Sureness.LIKELY if size_of(key_words(first_clause) - project) <= 2 else None
    if task.kind is Kind.BLOCKER and report.ends_a_wait:
        is_named = shared > 2 or (shared == 2 and share > HALF)
        return Sureness.LIKELY if is_named or says_it_is_unblocked(report.text) else Sureness.POSSIBLE
    if shared < 2 or share < HALF:
        return None
    return Sureness.LIKELY if share >= MOST else Sureness.POSSIBLE


def _updated(earlier: Statement, later: Statement, update: Update) -> Bearing | None:
    """What one clause that tells of a change does to the earlier statement."""
    subject = topic_words(update.subject) - key_words(later.project)
    if (subject and subject.isdisjoint(all_words(earlier))) or not key_words(update.actor) <= all_words(earlier):
        return None
    if update.verb is Verb.RETURNS_TO:
        found = _returns(earlier, subject)
    elif update.verb is not Verb.SETS:
        sureness = _reverses(earlier, later, update.verb, subject)
        found = (Effect.REVERSES, sureness) if sureness else None
    elif update.old and not key_words(f"the {update.old}").isdisjoint(earlier.words):
        found = _replaces_the_named(earlier, update, subject)
    elif earlier.kind in (Kind.TASK, Kind.BLOCKER):
        found = None
    elif values := _new_values(update):
        found = _replaces_a_value(earlier, later, update, values)
    else:
        found = _replaces_a_name(earlier, update, subject)
    values_named = key_words(f"the {update.old} {update.new}") if update.subject else frozenset()
    return found if found and not names_a_rival(earlier, later, values_named) else None


def _returns(earlier: Statement, thing: frozenset[str]) -> Bearing | None:
    """Going back to a thing reverses the step that left it, and confirms what held before."""
    if not thing or share_of(thing, all_words(earlier)) < HALF:
        return None
    left = (
        own.old if own.verb is Verb.SETS else own.subject for own in earlier.updates if own.verb is not Verb.RETURNS_TO
    )
    return Effect.REVERSES if any(thing & key_words(words) for words in left) else Effect.CONFIRMS, Sureness.LIKELY


def _reverses(earlier: Statement, later: Statement, verb: Verb, thing: frozenset[str]) -> Sureness | None:
    """Only what is held can be given up, only what is forbidden be allowed, and only a step be taken back."""
    ours = things_named(earlier)
    shared, share = size_of(ours & later.words), share_of(thing, ours | earlier.setting)
    if thing.isdisjoint(ours) or share < HALF or verb in verbs_of(earlier):
        return None
    is_denied = not thing.isdisjoint(denied_words(earlier.text))
    is_a_step = earlier.kind in (Kind.DECISION, Kind.RULE) or bool(earlier.updates) or earlier.is_done
    applies = {
        Verb.GIVES_UP: not is_denied,
        Verb.ALLOWS: is_denied or earlier.kind is Kind.RULE or bool(_IS_NEGATIVE.search(plain(earlier.text))),
        Verb.TAKES_BACK: is_a_step or (size_of(thing) > 2 and share == 1),
    }
    # A rule or a lesson names things that are also stopped and removed in the course of a day.
    is_beside_its_point = earlier.kind in (Kind.RULE, Kind.LESSON) and share_of(ours, later.words) <= HALF
    if not applies[verb] or (is_beside_its_point and verb is Verb.GIVES_UP and later.voice is not Voice.OWNER):
        return None
    # A line that only mentions the thing, or tells of its past, says much that still holds.
    is_its_point = size_of(ours - later.words) <= FEW_WORDS * size_of(thing & ours) and earlier.kind is not Kind.LESSON
    is_past = verb is Verb.GIVES_UP and earlier.is_of_the_past and earlier.kind is not Kind.DECISION
    if is_its_point and not is_past and (share >= MOST or size_of(thing & ours) > 2):
        return Sureness.LIKELY
    return (
        Sureness.POSSIBLE
        if shared >= max(2, size_of(ours) / 3) or (share == 1 and (is_its_point or is_a_step))
        else None
    )


def _replaces_the_named(earlier: Statement, update: Update, subject: frozenset[str]) -> Bearing | None:
    """For an update that names the old value. `Switched from A to B` has no subject, and ends whatever names A."""
    old, new = (key_words(f"the {value}") for value in (update.old, update.new))
    old, new, subject = old - new, new - old, subject | (old & new)
    if not old or share_of(subject, all_words(earlier)) < HALF or not (subject or "".join(old).isalpha()):
        return None
    # `The npm account` is not npm.
    if not subject and any(old <= qualifiers for qualifiers in qualifiers_in(earlier.text).values()):
        return None
    held = earlier.words - {word for own in earlier.updates for word in key_words(own.old) - key_words(own.new)}
    if share_of(old, held) < MOST:
        return (Effect.CONFIRMS, Sureness.LIKELY) if new and new <= held else None
    if new | key_words(update.subject) <= held:
        return None
    is_its_point = size_of(earlier.words - old - subject) <= FEW_WORDS * size_of((subject | old) & earlier.words)
    return Effect.REPLACES, Sureness.LIKELY if is_its_point else Sureness.POSSIBLE


def _replaces_a_value(earlier: Statement, later: Statement, update: Update, new: tuple[Value, ...]) -> Bearing | None:
    """For an update that gives a number or the like, if the earlier statement has another of that type and subject."""
    ours, project = topic_words(earlier.text), key_words(later.project)
    topic = topic_words(update.subject or update.new) - project
    shared, share = size_of(topic_words(later.text) & ours - project), share_of(topic, ours | earlier.setting)
    if topic.isdisjoint(ours) or share < HALF:
        return None
    if not _has_another_value(earlier, later, new):
        is_confirmed = share >= MOST and {value.key for value in new} & {value.key for value in values_in(earlier.text)}
        return (Effect.CONFIRMS, Sureness.LIKELY) if is_confirmed else None
    is_its_subject = shared > 2 or (share >= MOST and (shared >= 2 or size_of(ours) <= FEW_WORDS))
    # Any two lines about one tool have two paths, so the subject must be much of what the earlier one says.
    if all(value.type == "address" for value in new) and size_of(ours - later.words) > 2:
        return None
    # An old value that the earlier statement does not have may be of another count.
    is_likely = is_its_subject and not update.old
    return Effect.REPLACES, Sureness.LIKELY if is_likely else Sureness.POSSIBLE


def _replaces_a_name(earlier: Statement, update: Update, subject: frozenset[str]) -> Bearing | None:
    """For an update that gives a word, if the earlier statement is little more than that subject and another word."""
    known, new = all_words(earlier), key_words(f"the {update.new}")
    topic = subject or topic_words(update.new)
    if not new or topic.isdisjoint(earlier.words) or share_of(topic, known) < (MOST if subject else HALF):
        return None
    if new <= known:
        return (Effect.CONFIRMS, Sureness.LIKELY) if subject else None
    rest = earlier.words - subject - new
    if update.old or not 0 < size_of(rest) <= FEW_WORDS or earlier.is_of_the_past:
        return None
    # `Changed the model to B` replaces `The model is A`. `The shop is now open` replaces nothing that it is.
    is_a_plain_change = subject and size_of(new) <= 2 and not update.subject.endswith((" is", " are"))
    if is_a_plain_change and _says_what_it_is(earlier, subject):
        return Effect.REPLACES, Sureness.LIKELY
    if values_in(earlier.text):
        return None
    # Nothing shows whether two plain words are values of one property. Two names mostly are.
    if rest & _names_in(earlier.text) and new - known <= _names_in(f"the {update.new}"):
        return Effect.REPLACES, Sureness.LIKELY
    return (Effect.REPLACES, Sureness.POSSIBLE) if size_of((subject | new) & earlier.words) >= 2 else None


def _says_what_it_is(statement: Statement, subject: frozenset[str]) -> bool:
    """True for `SUBJECT is NAME` and `SUBJECT: NAME`."""
    found = _SUBJECT_AND_NAME.fullmatch(plain(statement.text))
    return bool(found) and topic_words(found[1] if found else "") == subject


def _new_values(update: Update) -> tuple[Value, ...]:
    """A date is the new value only where the update has a subject, and gives nothing but a time."""
    values = values_in(update.new)
    is_a_new_day = update.subject and all(value.type in _WHEN for value in values) and not _SINCE.search(update.new)
    return tuple(value for value in values if is_a_new_day or value.type not in ("date", "year"))


def _has_another_value(earlier: Statement, later: Statement, new: Sequence[Value]) -> bool:
    """True if the earlier statement lacks one of the new values, and has another in its place."""
    held = values_in(earlier.text)
    gone = [value for value in held if value.key not in {other.key for other in new}]
    come = [value for value in new if value.key not in {other.key for other in held}]
    return any(_measure_one_thing(old, value, later) for old in gone for value in come)


def _measure_one_thing(old: Value, new: Value, later: Statement) -> bool:
    """A number with no unit is known by the word beside it: `port 80`, `150 commits`."""
    if old.type != NUMBER or new.type != NUMBER:
        return old.type == new.type
    return not old.neighbours.isdisjoint(later.words | new.neighbours) and ("." in old.key) == ("." in new.key)


def _is_history(statement: Statement) -> bool:
    """True for a memory's account of what was done or changed at some time. What Strata filed stands for a state."""
    if statement.is_of_a_journal:
        return False
    is_dated = statement.day or _OPENS_WITH_A_TIME.match(plain(statement.text))
    tells_of_an_event = statement.is_done or any(update.old for update in statement.updates)
    return bool(is_dated) and tells_of_an_event and not statement.sources


def _restated(earlier: Statement, later: Statement) -> Bearing | None:
    """With no word of change: the same label or sentence with another value. Two events contradict nothing."""
    if earlier.kind is later.kind is Kind.MILESTONE and topic_words(earlier.text) == topic_words(later.text):
        # Of the releases of one thing, only the last is worth filing.
        return Effect.REPLACES, Sureness.POSSIBLE
    if earlier.is_of_the_past or earlier.kind in (Kind.TASK, Kind.NOISE):
        return None
    if earlier.kind is Kind.FACT and _have_one_label(earlier, later):
        sureness = _gives_the_label_another_value(earlier, later)
    else:
        sureness = _says_it_with_another_value(earlier, later)
    if not sureness:
        return None
    has_one_subject = min(share_of_its_subject(earlier, later), share_of_its_subject(later, earlier)) > HALF
    return Effect.REPLACES, sureness if has_one_subject and not later.is_of_the_past else Sureness.POSSIBLE


def _have_one_label(earlier: Statement, later: Statement) -> bool:
    """A project's name is no label."""
    ours, theirs = (_label_and_value(statement)[0] for statement in (earlier, later))
    return phrase_key(ours) == phrase_key(theirs) and bool(
        key_words(ours) - key_words(earlier.project or later.project)
    )


@lru_cache(maxsize=1_000)
def _label_and_value(statement: Statement) -> tuple[str, str]:
    found = _LABEL.match(plain(statement.text))
    return (found[1], found[2]) if found else ("", "")


def _gives_the_label_another_value(earlier: Statement, later: Statement) -> Sureness | None:
    """A label such as `Status` could be anything's, and two long texts after one label may both be true."""
    (label, old), (_, new) = _label_and_value(earlier), _label_and_value(later)
    if _FIELD_LABEL.match(label) or not are_two_values(old, new):
        return None
    if values_in(old) or values_in(new):
        is_a_clash = _has_another_value(earlier, later, values_in(new)) or (
            values_in(old)[:1] != values_in(new)[:1]
            and ({value.type for value in values_in(old)} == {value.type for value in values_in(new)} == {NUMBER})
        )
        if not is_a_clash:
            return None
    is_one_value = all(_is_one_value(value) for value in (old, re.split(r", | \(", new)[0]))
    return (
        Sureness.LIKELY
        if is_one_value
        else Sureness.POSSIBLE
        if values_in(old) and ":" not in old.replace("://", "")
        else None
    )


def _is_one_value(text: str) -> bool:
    return size_of(topic_words(text)) <= 2 or (text.isascii() and " " not in text)


def are_two_values(first: str, second: str) -> bool:
    """Of what is known to be said of one thing: true unless they agree, or one only adds to the other."""
    if (comparison := compare(first, second)) is not Comparison.UNRELATED:
        return comparison is Comparison.CONFLICTS
    ours, theirs = key_words(f"value {first}"), key_words(f"value {second}")
    is_at_odds = compare(f"Value: {first}", f"Value: {second}") is Comparison.CONFLICTS
    return is_at_odds or bool(ours - theirs and theirs - ours)


def _says_it_with_another_value(earlier: Statement, later: Statement) -> Sureness | None:
    if len(earlier.words & later.words) < len(earlier.words) / 3:
        return None
    ours, theirs = things_named(earlier), things_named(later)
    if not ours or (size_of(ours & theirs) < 2 and ours != theirs) or share_of(ours, all_words(later)) < HALF:
        return None
    ours_alone, theirs_alone = size_of(ours - all_words(later)), size_of(theirs - all_words(earlier))
    is_of_another = names_a_rival(earlier, later)
    values = values_in(later.text)
    if _has_another_value(earlier, later, values):
        # With one word for another beside the new value, it is the same said of something else.
        is_of_another |= 0 < ours_alone == theirs_alone <= 2
        is_a_reading = len(values) > 1 and any(value.type == "date" for value in (*values, *values_in(earlier.text)))
        if is_of_another or is_a_reading:
            return None
        if ours_alone + theirs_alone <= 1:
            return Sureness.LIKELY
        return (
            Sureness.POSSIBLE
            if _has_another_value(earlier, later, [value for value in values if value.type != "address"])
            else None
        )
    if not is_of_another and ours_alone + theirs_alone == 0:
        given = (earlier.project or later.project,)
        return Sureness.LIKELY if compare(later.text, earlier.text, given=given) is Comparison.CONFLICTS else None
    # People have many likings and rules that begin alike.
    return Sureness.POSSIBLE if earlier.kind is not Kind.RULE and _ends_otherwise(earlier, later) else None


def _ends_otherwise(earlier: Statement, later: Statement) -> bool:
    """True for `Rehearsals are held in the library` and `Rehearsals are held in the gym from this month on`."""
    ours, theirs = content_words(plain(earlier.text)), content_words(plain(later.text))
    alike = len(list(takewhile(bool, map(eq, ours, theirs))))
    rest = set(ours[alike:]) - set(theirs)
    return alike >= max(2, HALF * len(ours)) and alike < len(theirs) and 0 < size_of(rest) <= 1.5


def _names_in(markdown: str) -> frozenset[str]:
    """The key words of what is code, has a capital within a sentence, or is Latin among Chinese."""
    return key_words(" ".join(["the", *re.findall(_NAME, markdown)]))
