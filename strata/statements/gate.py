"""The quality gate: what is never worth promoting, however often it is said."""

import re

from strata.language import facts
from strata.language.facts import FRAGMENT
from strata.language.key_words import key_words
from strata.language.noise import BARE_COMMAND, is_fragment, noise
from strata.language.sentences import first_sentence, sentences
from strata.language.signals import Signal
from strata.language.topics import Topic, topic_of
from strata.language.worth import has_a_reason, signals_in
from strata.markdown.quoting import plain
from strata.model.note import Entry
from strata.statements.kinds import why_no_standing_rule
from strata.statements.passages import Passage
from strata.statements.scores import CUT, CUT_FOR_A_DEED
from strata.statements.subjects import subject_in, subject_of

LONGEST_ENTRY = 400
_LONGEST_NOISE = 160
_MORE_THAN_NOISE = frozenset(
    {"declares_a_rule", "declares_a_lesson", "declares_a_decision", "owner_wishes", "standing_rule"}
)
_LASTING_DEEDS = frozenset({"choice", "change", "renaming", "launch", "creation", "remedy", "owner_decides"})
_LONGEST_LABEL = 40
_UNFINISHED = Signal("open_items_heading")
_LEANS_ON_ITS_PLACE = Signal("leans_on_its_place")
_TENTATIVE = Signal("tentative")
_SETTLES = Signal("settles")
_WORK_LABEL = Signal("work_label")
_OPENING_CONDITION = re.compile(r"(?i)^(?:when(?:ever)?|if) [^,]{1,100},")


def why_not_promotable(passage: Passage) -> str:
    """Why a journal's passage may not be promoted, whatever it scores and whatever other notes say, or nothing."""
    if passage.is_from_host:
        return "it is in a transcript, or is a host's notice"
    if passage.line > passage.entry.line and _WORK_LABEL.match(passage.text):
        return "it tells where the work stands"
    # A long passage says what it is early on. A later `maybe` is about some detail.
    opening = first_sentence(passage.text[:LONGEST_ENTRY])
    # But `We talked about whether to move. Settled: we stay.` is settled.
    settled = filter(_SETTLES.match, sentences(passage.text[:LONGEST_ENTRY])[1:])
    objection = (
        why_unsettled(passage.entry, next(settled, opening))
        or _why_unsettled_by_its_place(passage)
        or why_no_standing_rule(passage)
    )
    if objection:
        return objection
    if (kind := noise(opening) or noise(passage.text)) and not _is_more_than_noise(passage, opening):
        return f"it is {kind}"
    if passage.details:
        return "" if subject_in(passage.text) or len(passage.text) > _LONGEST_LABEL else "it only heads a list"
    return "" if _can_stand_alone(passage) else FRAGMENT


def has_happened(passage: Passage) -> bool:
    """True if the passage is the journal's own word, and no plan or guess."""
    if passage.is_from_host or passage.entry.quoted:
        return False
    return not (why_unsettled(passage.entry, passage.text[:LONGEST_ENTRY]) or _why_unsettled_by_its_place(passage))


def makes_the_cut(passage: Passage, score: float) -> bool:
    """True if it scores enough and a signal speaks for it. Form and place alone make nothing worth keeping."""
    if score <= CUT or not has_a_reason(passage.texts()):
        return False
    if score > CUT_FOR_A_DEED or signals_in(passage.text) & _LASTING_DEEDS:
        return True
    return not facts.is_of_that_day(passage.text)


def why_unsettled(entry: Entry, text: str) -> str:
    if entry.task not in ("", "x", "X") or topic_of(entry) is Topic.OPEN:
        return "it is an open to-do"
    # `When the date is unclear, ask` is not itself unclear.
    if _TENTATIVE.search(_OPENING_CONDITION.sub("", plain(text))):
        return "it is tentative"
    return "it is struck out" if "~~" in text[:20] else ""


def _why_unsettled_by_its_place(passage: Passage) -> str:
    lead_in = plain(passage.lead_in.text[-_LONGEST_LABEL:]) if passage.lead_in and passage.lead_in.introduces else ""
    if (
        _UNFINISHED.search(f"{plain(passage.entry.section)} {lead_in}")
        and not signals_in(passage.text) & _MORE_THAN_NOISE
    ):
        return "" if passage.entry.task or "✅" in passage.text else "it is an open to-do"
    return "it is tentative" if _TENTATIVE.search(lead_in.rstrip(":：?？")) else ""


def _is_more_than_noise(passage: Passage, opening: str) -> bool:
    """True if what looks like noise is a command with a lead-in (`The fix:`), is long, or is a rule or the like."""
    is_explained = bool(passage.lead_in) and noise(passage.text) == BARE_COMMAND
    is_long = len(opening if noise(opening) else passage.text) > _LONGEST_NOISE
    return is_explained or is_long or bool(signals_in(passage.text) & _MORE_THAN_NOISE)


def _can_stand_alone(passage: Passage) -> bool:
    """True if it makes sense away from its place. A subject or a lead-in can make up for too few words."""
    if (
        _LEANS_ON_ITS_PLACE.match(plain(passage.text[:LONGEST_ENTRY]))
        and not signals_in(passage.text) & _MORE_THAN_NOISE
    ):
        return False
    if not is_fragment(passage.text) or passage.follower or passage.leader:
        return True
    above = f"{subject_of(passage)} {subject_in(passage.lead_in.text) if passage.lead_in else ''}".strip()
    return bool(above) and len(key_words(passage.text)) > 1 and not is_fragment(f"{above} {passage.text}")
