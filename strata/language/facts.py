"""Whether a journal line states something that will still be true, or only tells what happened."""

from strata.language.key_words import value_words
from strata.language.signals import Signal
from strata.language.topics import Topic, stated_topic
from strata.language.words import CJK_RUN
from strata.markdown.quoting import plain
from strata.model.note import Entry

_MILESTONE_TAG = Signal("milestone_tag")
_MILESTONE_REACHED = Signal("milestone_reached")
_RELEASED = Signal("released")
_WE_RELEASED = Signal("we_released")
_PRODUCT = Signal("product")
_NOT_DONE = Signal("not_done")

_LASTING = Signal("lasting")
_CONFIRMED = Signal("confirmed")
_PREFERENCE = Signal("preference")
_SUBJECT_AND_VERB = Signal("subject_and_verb")
_LABELLED_ADDRESS = Signal("labelled_address")

_HEALTH_REPORT = Signal("health_report")
_MEASUREMENT = Signal("measurement")
_ACTIVITY = Signal("activity")
_PASSING = Signal("passing")
_ABOUT_TODAY = Signal("about_today")
_DAY_COUNT = Signal("day_count")
_NO_SUBJECT = Signal("no_subject")
_WORK_LOG_HEADING = Signal("work_log_heading")

FRAGMENT = "it is a fragment, which would not stand alone"


def is_milestone(entry: Entry, names_a_project: bool) -> bool:
    is_ticked = entry.task in ("x", "X")
    if entry.task and not is_ticked:
        return False
    text = plain(entry.text)
    if any(_MILESTONE_TAG.match(tag) for tag in entry.tags):
        return is_ticked or not _NOT_DONE.search(text)
    if not _is_own_release(text, names_a_project) and not _MILESTONE_REACHED.search(text):
        return False
    return not _NOT_DONE.search(text) and not _DAY_COUNT.search(text)


def why_no_fact(entry: Entry, names_a_project: bool) -> str:
    """Why a line that recurs is still nothing to keep, or nothing if it is. One about no project must do more."""
    if _is_meant_to_be_kept(entry):
        return ""
    text = plain(entry.text)
    is_lasting = bool(_LASTING.search(text) or _CONFIRMED.search(text))
    if reason := _why_short_lived(text, is_lasting):
        return reason
    if names_a_project:
        return "" if is_lasting or _says_something_of_a_project(text) else FRAGMENT
    if _NO_SUBJECT.search(text):
        return "it does not say what it is about"
    if _is_in_a_work_log(entry):
        return "it is a detail of a work log"
    is_statement = is_lasting or _SUBJECT_AND_VERB.match(text) or _LABELLED_ADDRESS.match(text)
    return "" if is_statement else FRAGMENT


def is_of_that_day(markdown: str) -> bool:
    """It tells what was done, or how things stood."""
    text = plain(markdown[:1_000])
    return bool(_why_short_lived(text, bool(_LASTING.search(text))))


def _is_own_release(text: str, names_a_project: bool) -> bool:
    """Anyone's product can be released; only one of the user's own is a milestone."""
    if names_a_project:
        return bool(_RELEASED.search(text))
    return bool(_WE_RELEASED.search(text) and _PRODUCT.search(text))


def _is_meant_to_be_kept(entry: Entry) -> bool:
    """Whether its own words or tags make it a decision, a lesson or a preference."""
    return stated_topic(entry) in (Topic.DECISION, Topic.LESSON) or bool(_PREFERENCE.search(plain(entry.text)))


def _why_short_lived(text: str, is_lasting: bool) -> str:
    """Lasting words excuse a number, a deed or a `today`, but not a health report or a count of days."""
    if _HEALTH_REPORT.search(text) or (not is_lasting and _MEASUREMENT.search(text)):
        return "it is a status line"
    if not is_lasting and _ACTIVITY.search(text):
        return "it tells what was done, not what is so"
    if _ABOUT_TODAY.match(text) or _DAY_COUNT.search(text) or (not is_lasting and _PASSING.search(text)):
        return "it is true of that day only"
    return ""


def _says_something_of_a_project(text: str) -> bool:
    """The project is the subject, so a value is enough. The first colon may only set off its name: `atlas: …`."""
    has_value = bool(value_words(text)) or text.count(":") > 1
    # Chinese shows no verb by its form, so it gets the benefit of the doubt.
    return has_value or bool(CJK_RUN.search(text) or _SUBJECT_AND_VERB.match(text.replace(":", "", 1)))


def _is_in_a_work_log(entry: Entry) -> bool:
    if not entry.headings:
        return False
    heading = entry.headings[-1]
    # A heading of level 1 is the journal's title.
    return heading.level > 1 and bool(_WORK_LOG_HEADING.search(heading.text))
