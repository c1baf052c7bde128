"""What a text says has changed, and whether it says that some work or a wait is over."""

import re
from collections.abc import Iterator
from functools import lru_cache

from msgspec.structs import replace

from strata.language.key_words import key_words, topic_words
from strata.language.sentences import sentences
from strata.language.signals import Signal
from strata.markdown.quoting import plain
from strata.model.statement import Update, Verb

# The first that matches a clause says what it does.
_VERBS = {
    Verb.ALLOWS: Signal("lifts_a_rule"),
    Verb.RETURNS_TO: Signal("returns_to"),
    Verb.TAKES_BACK: Signal("takes_back"),
    Verb.GIVES_UP: Signal("gives_up"),
    Verb.SETS: Signal("sets_a_value"),
}
_OLD_THEN_NEW = Signal("old_then_new")
_NEW_THEN_OLD = Signal("new_then_old")
_DID_NOT_HAPPEN = Signal("did_not_happen")
_ONLY_ONCE = Signal("only_once")
_ENDS_A_CLAUSE = Signal("ends_a_clause")
_MEASURE = Signal("measure")
_QUESTION = Signal("question")
_FINISHED = Signal("finished")
_WAS_DONE = Signal("was_done")
_NOT_DONE = Signal("not_done")
_WAIT_IS_OVER = Signal("wait_is_over")
_UNBLOCKED = Signal("unblocked")
_OF_THE_PAST = Signal("of_the_past")

_BEFORE_THE_NEW_VALUE = re.compile(r" (?:to|into|through|until) ")
_END_OF_A_PHRASE = re.compile(r" to (?![\d$€£])| \(|（")
_END_OF_A_THING = re.compile(r" (?:to(?! use)|for|and|with) | \(|（")
_NAMES_THE_SUBJECT_LAST = re.compile(r" (?:for|as) ([^,;(]*)")
_HAS_THE_OLD_AS_ITS_OBJECT = re.compile(r"(?i)replaced|swapped")
_OPENS_WITH_A_NUMBER = re.compile(r" (?:\w+ )?\W?\d")
_END_OF_THE_OLD_VALUE = re.compile(r" (?:in|on|at|for) (?=the )")
_ACTOR = re.compile(r"([A-Z][a-z]+) (?:has |have )?")
_GOES_ON = re.compile(r"(?i)(?:it(?:.s| is)? )?now ")
_OPENING_CHARACTERS = 500


@lru_cache(maxsize=5_000)
def updates_in(markdown: str) -> tuple[Update, ...]:
    """The changes that the text says have come about."""
    text = _opening(markdown)
    if not any(signal.search(text) for signal in (*_VERBS.values(), _OLD_THEN_NEW, _NEW_THEN_OLD)):
        return ()
    told = (sentence for sentence in sentences(text) if not _QUESTION.search(sentence))
    updates: list[Update] = []
    for sentence in (sentence.rstrip(".!;。！；") for sentence in told if not did_not_last(sentence)):
        updates += list(_with_both_values(sentence)) or _in_clauses(sentence)
        if is_a_bare_undoing(sentence) and updates and updates[0].verb is not Verb.TAKES_BACK:
            return ()
    return tuple(updates)


def is_a_bare_undoing(markdown: str) -> bool:
    """True for `So I undid it`, which takes back whatever was told just before."""
    clause = _last_clause(_opening(markdown)).rpartition(": ")[2]
    return bool(_VERBS[Verb.TAKES_BACK].search(clause)) and not key_words(_VERBS[Verb.TAKES_BACK].removed_from(clause))


def _last_clause(sentence: str) -> str:
    return sentence[max((end.end() for end in _ENDS_A_CLAUSE.matches(sentence)), default=0) :]


def _with_both_values(sentence: str) -> Iterator[Update]:
    """From `moved from A to B`, `B instead of A` and the like."""
    for signal, order in ((_OLD_THEN_NEW, 1), (_NEW_THEN_OLD, -1)):
        for found in signal.matches(sentence):
            groups = [number for number, group in enumerate(found.groups(), 1) if group]
            old, new = [found[number] for number in groups][::order]
            # In `The doctor replaced A with B`, the subject is only who did it.
            before = "" if _HAS_THE_OLD_AS_ITS_OBJECT.match(found[0]) else sentence[: found.start(groups[0])]
            after = _NAMES_THE_SUBJECT_LAST.match(sentence, found.end())
            subject = f"{_last_clause(before.rstrip(' ,(（从由'))} {after[1] if after else ''}"
            yield Update(
                Verb.SETS, _as_a_subject(subject), _END_OF_THE_OLD_VALUE.split(old)[0], _END_OF_A_PHRASE.split(new)[0]
            )


def _in_clauses(sentence: str) -> Iterator[Update]:
    """A clause that names no subject, such as `now 250 ms`, has that of the clause before."""
    ends = list(_ENDS_A_CLAUSE.matches(sentence))
    starts, before = [0, *(end.end() for end in ends)], ""
    for start, stop in zip(starts, [*(end.start() for end in ends), len(sentence)], strict=True):
        clause = sentence[start:stop]
        if update := _in_one_clause(clause, sentence[stop:]):
            is_bare = not update.subject and (len(topic_words(update.new)) < 2 or _GOES_ON.match(clause))
            yield replace(update, subject=_as_a_subject(before)) if is_bare else update
        before = clause


def _in_one_clause(clause: str, rest_of_its_sentence: str) -> Update | None:
    for verb, signal in _VERBS.items():
        if word := signal.search(clause):
            before, after = clause[: word.start()], clause[word.end() :]
            if before.rstrip().endswith(":") and len(topic_words(after)) > 2:
                # The label only says where the news is from.
                before = ""
            if verb is Verb.SETS:
                return _setting(before, word[0].lower(), after, rest_of_its_sentence)
            return _ending(verb, before, _END_OF_A_THING.split(after)[0])
    return None


def _ending(verb: Verb, before: str, after: str) -> Update | None:
    """From the text on both sides of a word such as `sold`. `Role: deprecated` names no thing."""
    if verb is Verb.GIVES_UP and before.rstrip().endswith(":") and not key_words(after) and len(key_words(before)) < 2:
        return None
    actor = _ACTOR.fullmatch(before) if key_words(after) else None
    return Update(
        verb, _as_a_subject(after if actor else f"{before} {after}"), actor=_as_a_subject(actor[1]) if actor else ""
    )


def _setting(before: str, word: str, after: str, rest_of_its_sentence: str) -> Update | None:
    """From the text on both sides of a word such as `now` or `raised`."""
    is_a_verb = word.endswith("ed")
    if not is_a_verb and not key_words(after):
        # In `The shop is on port 81 now`, nothing shows where the subject ends.
        return Update(Verb.SETS, "", new=before)
    thing, *new = _BEFORE_THE_NEW_VALUE.split(after, maxsplit=1)
    if new and word != "now":
        before, after = f"{before} {thing}", new[0]
    elif is_a_verb and not _OPENS_WITH_A_NUMBER.match(after):
        # `The fee changed, so it is 9 EUR` gives the value later. `Updated the manual` gives none.
        is_given_later = key_words(before) and not _as_a_subject(after) and re.search(r"\d", rest_of_its_sentence)
        return (
            Update(Verb.SETS, _as_a_subject(before), new=rest_of_its_sentence.strip(" ,")) if is_given_later else None
        )
    return Update(Verb.SETS, _as_a_subject(before), new=_END_OF_A_PHRASE.split(after)[0].strip())


def _as_a_subject(words: str) -> str:
    """Without the words of change, and those such as `number` that any subject could have. Nothing if none is left."""
    subject = " ".join(_MEASURE.removed_from(_VERBS[Verb.SETS].removed_from(words)).split())
    return subject if key_words(f"the {subject}") else ""


def did_not_last(markdown: str) -> bool:
    """True if what the text tells was only planned, asked for, tried or claimed, or was for one occasion."""
    return bool(_DID_NOT_HAPPEN.search(_opening(markdown)) or _ONLY_ONCE.search(_opening(markdown)))


def says_it_is_done(markdown: str) -> bool:
    """True if the text reports a piece of work as wholly done, or given up."""
    text = _opening(markdown)
    is_reported = _WAS_DONE.search(text) or _FINISHED.search(text)
    return bool(is_reported) and not _NOT_DONE.search(text) and not _QUESTION.search(text)


def says_a_wait_is_over(markdown: str) -> bool:
    """True if the text says that a blocker is gone, or that what was waited for has come."""
    text = _opening(markdown)
    return says_it_is_unblocked(text) or bool(_WAIT_IS_OVER.search(text) and not _NOT_DONE.search(text))


def says_it_is_unblocked(markdown: str) -> bool:
    return bool(_UNBLOCKED.search(_opening(markdown)))


def is_of_the_past(markdown: str) -> bool:
    """True if the text tells what happened or what was so."""
    return bool(_OF_THE_PAST.search(_opening(markdown)))


def _opening(markdown: str) -> str:
    return plain(markdown[:_OPENING_CHARACTERS])
