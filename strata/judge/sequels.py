"""Whether a later line ends an earlier one. It only decides what the context shows, so it is bolder than archiving."""

from strata.language.changes import (
    changes_in,
    says_it_was_undone,
    says_what_holds_now,
    sentences,
    tells_of_a_change,
    without_the_now,
)
from strata.language.compare import Relation, compare
from strata.language.key_words import key_words, size_of, value_words
from strata.language.signals import Signal
from strata.language.topics import Topic, topic_of
from strata.language.worth import retired_in, takes_back
from strata.markdown.dates import dates_in
from strata.markdown.quoting import plain
from strata.model.note import Entry

_NEXT_STEP = Signal("next_step")
_NEXT_HEADING = Signal("next_heading")
_OPEN_HEADING = Signal("open_heading")
_WAIT_IS_OVER = Signal("wait_is_over")
_NAMES_FINISHED_WORK = Signal("names_finished_work")
_UNBLOCKED = Signal("unblocked")
_NOT_DONE = Signal("not_done")
_DROPS_A_THING = Signal("drops_a_thing")
_VERB_OF_A_TASK = Signal("verb_of_a_task")

_MOST_WORDS_OF_A_FACT = 5
_ABOUT_ANY_WORK = key_words(
    "next step todo now finished completed done shipped merged implemented wrote written built building writing "
    "working work started start added made blocked blocker waiting stuck decided chose decision agreed settled instead"
)


def is_a_next_step(entry: Entry) -> bool:
    """It says what comes next, which a task with a check box does not."""
    above = entry.parent_item.text if entry.parent_item else entry.section
    return not entry.task and bool(_NEXT_STEP.search(plain(entry.text[:100])) or _NEXT_HEADING.search(plain(above)))


def open_topic(entry: Entry) -> Topic | None:
    """Of a line of a status note or a snapshot, if it is a blocker or work to be done."""
    topic = topic_of(entry)
    if topic is None and (is_a_next_step(entry) or _OPEN_HEADING.search(plain(entry.section))):
        return Topic.OPEN
    return topic if topic in (Topic.OPEN, Topic.BLOCKER) else None


def finishes(later: str, task: str, known: frozenset[str]) -> bool:
    """With one word to go by, the report may have no other: a typo in the importer is not the importer."""
    work = _matter(_VERB_OF_A_TASK.removed_from(next(iter(sentences(task)), "")), known)
    told = _matter(next(iter(sentences(later)), "").partition(",")[0] if size_of(work) < 2 else later, known)
    if size_of(work) < 2:
        return bool(work) and work <= told <= key_words(task)
    return size_of(work & told) >= 0.75 * size_of(work) and not _NOT_DONE.search(plain(later))


def clears(later: str, blocker: str, known: frozenset[str]) -> bool:
    matter = _matter(next(iter(sentences(blocker)), ""), known) or _matter(blocker, known)
    shared = size_of(matter & key_words(later))
    if says_it_is_no_blocker(later):
        return shared >= 1 or not _matter(_UNBLOCKED.removed_from(later), known)
    return says_it_is_cleared(later) and shared >= max(1, min(2, size_of(matter)), size_of(matter) / 3)


def says_it_is_over(text: str) -> bool:
    """Of some work, or of a wait."""
    return says_it_is_cleared(text) or bool(
        _NAMES_FINISHED_WORK.search(plain(text)) and not _NOT_DONE.search(plain(text))
    )


def says_it_is_cleared(text: str) -> bool:
    return says_it_is_no_blocker(text) or bool(_WAIT_IS_OVER.search(plain(text)) and not _NOT_DONE.search(plain(text)))


def says_it_is_no_blocker(text: str) -> bool:
    return bool(_UNBLOCKED.search(plain(text)))


def overturns(later: str, earlier: str, known: frozenset[str]) -> bool:
    """Of two decisions or changes on one matter, only the later holds."""
    matter = _matter(earlier, known)
    shared = size_of(matter & key_words(later))
    if shared < 2:
        return outdates(later, earlier, known)
    if any(change.old <= matter for change in changes_in(later)):
        return True
    if any(thing <= matter for thing in _given_up_in(later)) and not _given_up_in(earlier):
        return True
    is_a_turn = (
        takes_back(later) or says_it_was_undone(later) or (tells_of_a_change(later) and tells_of_a_change(earlier))
    )
    return (is_a_turn and shared >= size_of(matter) * 0.6) or compare(later, earlier) is Relation.CONFLICTS


def outdates(later: str, fact: str, known: frozenset[str]) -> bool:
    """Stricter than `overturns`: the fact says one thing, and the later text names just that."""
    matter = _matter(fact, known)
    shared = size_of(matter & key_words(later))
    if not shared or size_of(matter) > _MOST_WORDS_OF_A_FACT:
        return False
    is_given_up = shared >= 2 and any(thing <= matter for thing in _given_up_in(later)) and not _given_up_in(fact)
    return is_given_up or _leaves_it_by_name(later, matter, known) or _sets_it_anew(later, matter, known)


def _given_up_in(text: str) -> list[frozenset[str]]:
    dropped = (key_words(found[found.lastindex or 0]) for found in _DROPS_A_THING.matches(plain(text[:500])))
    return [*(frozenset(thing.split()) for thing in retired_in(text)), *filter(None, dropped)]


def _leaves_it_by_name(later: str, matter: frozenset[str], known: frozenset[str]) -> bool:
    """`Switched from Jenkins to Buildkite` has no subject but the old name."""
    changes = (change for change in changes_in(later) if not change.subject - known - _ABOUT_ANY_WORK)
    return any(one.old <= matter and "".join(one.old).isalpha() and not one.new <= matter for one in changes)


def _sets_it_anew(later: str, matter: frozenset[str], known: frozenset[str]) -> bool:
    """`Bumped Node to 22`, against `Node version: 18`."""
    new, old = value_words(later), value_words(" ".join(matter))
    subject = _matter(without_the_now(plain(later)), known) - new
    is_another_value = bool(new and old) and new.isdisjoint(old)
    return says_what_holds_now(later) and is_another_value and subject <= matter and size_of(matter - old) <= 2


def has_the_label_and_another_value(later: str, earlier: str) -> bool:
    """A label of one word, such as `Status`, could be anything's. One with a date is a line of a log."""
    (label, _, new), (old_label, _, old) = (plain(text[:300]).partition(": ") for text in (later, earlier))
    if size_of(key_words(label)) < 2 or key_words(label) != key_words(old_label) or dates_in(old):
        return False
    return bool(key_words(new) - key_words(old) and key_words(old) - key_words(new))


def _matter(text: str, known: frozenset[str]) -> frozenset[str]:
    return key_words(text) - known - _ABOUT_ANY_WORK
