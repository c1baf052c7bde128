"""The quality gate: what is never worth promoting, however often it is said."""

import re

from strata.judge.kinds import why_no_order
from strata.judge.passages import Passage
from strata.judge.scores import CUT, CUT_FOR_A_DEED
from strata.judge.subjects import subject_in, subject_of
from strata.language import facts
from strata.language.compare import are_one_fact
from strata.language.key_words import WordIndex, key_words
from strata.language.noise import BARE_COMMAND, is_fragment, noise
from strata.language.signals import Signal
from strata.language.topics import Topic, topic_of
from strata.language.worth import has_a_reason, signals_in
from strata.markdown.definitions import is_a_footnote
from strata.markdown.quoting import plain
from strata.memory.visibility import SUGGESTION, View
from strata.model.note import Entry, Kind
from strata.vault.layout import Role
from strata.vault.snapshot import Snapshot, remembered

_LONGEST = 400
_LONGEST_NOISE = 160
_FRAGMENT = "it is a fragment, which would not stand alone"
_MORE_THAN_NOISE = frozenset(
    {"declares_a_rule", "declares_a_lesson", "declares_a_decision", "owner_wishes", "standing_rule"}
)
_LASTING_DEEDS = frozenset({"choice", "change", "renaming", "launch", "creation", "remedy", "owner_decides"})
_LONGEST_LABEL = 40
_SENTENCE_END = re.compile(r"(?<=[.;?])\s|[。；]")
_UNFINISHED = Signal("unfinished_heading")
_LEANS_ON_ITS_PLACE = Signal("leans_on_its_place")
_TENTATIVE = Signal("tentative")


def objection_to(vault: Snapshot, entry: Entry) -> str:
    """Why this entry of a memory note may not rise, or nothing."""
    if objection := objection_to_words(vault, entry) or _why_unsettled(entry, entry.text):
        return objection
    if kind := noise(entry.text):
        return f"it is {kind}"
    if entry.kind in (Kind.ROW, Kind.SECTION) or is_a_footnote(entry) or is_fragment(entry.text):
        return _FRAGMENT
    return "it is too long for one entry" if len(entry.text) > _LONGEST else ""


def objection_to_words(vault: Snapshot, entry: Entry) -> str:
    """The objections that depend on other notes."""
    if reason := View(vault, SUGGESTION).why_hidden(entry):
        return f"it {reason.value}"
    if "\N{REPLACEMENT CHARACTER}" in entry.text:
        return "it has a byte that is not UTF-8"
    if any(are_one_fact(entry.text, line) for line in _template_lines(vault).near(key_words(entry.text))):
        return "it is template text"
    return ""


def fault_of(passage: Passage) -> str:
    """Why this passage of a journal may not rise, whatever it scores and whatever other notes say. Or nothing."""
    if passage.is_the_hosts:
        return "it is in a transcript, or is a host's notice"
    # A long passage says what it is early on. A later `maybe` is about some detail.
    opening = _SENTENCE_END.split(passage.text[:_LONGEST], maxsplit=1)[0]
    if (
        objection := _why_unsettled(passage.entry, opening)
        or _why_unsettled_by_its_place(passage)
        or why_no_order(passage)
    ):
        return objection
    if (kind := noise(opening) or noise(passage.text)) and not _is_more_than_noise(passage, opening):
        return f"it is {kind}"
    if passage.details:
        return "" if subject_in(passage.text) or len(passage.text) > _LONGEST_LABEL else "it only heads a list"
    return "" if _can_stand_alone(passage) else _FRAGMENT


def has_happened(passage: Passage) -> bool:
    """It is the journal's own word, and no plan or guess."""
    if passage.is_the_hosts or passage.entry.quoted:
        return False
    return not (_why_unsettled(passage.entry, passage.text[:_LONGEST]) or _why_unsettled_by_its_place(passage))


def makes_the_cut(passage: Passage, score: float) -> bool:
    """Some signal must speak for it, since form and place alone make nothing worth keeping."""
    if score <= CUT or not has_a_reason(passage.texts()):
        return False
    return (
        score > CUT_FOR_A_DEED
        or bool(signals_in(passage.text) & _LASTING_DEEDS)
        or not facts.is_of_that_day(passage.text)
    )


def _why_unsettled_by_its_place(passage: Passage) -> str:
    lead_in = plain(passage.lead_in.text[-_LONGEST_LABEL:]) if passage.lead_in and passage.lead_in.introduces else ""
    if (
        _UNFINISHED.search(f"{plain(passage.entry.section)} {lead_in}")
        and not signals_in(passage.text) & _MORE_THAN_NOISE
    ):
        return "" if passage.entry.task or "✅" in passage.text else "it is an open to-do"
    return "it is tentative" if _TENTATIVE.search(lead_in.rstrip(":：?？")) else ""


def _is_more_than_noise(passage: Passage, opening: str) -> bool:
    """A command under `The fix:` is explained, and a long sentence that starts with `Heartbeat` tells of something."""
    is_explained = bool(passage.lead_in) and noise(passage.text) == BARE_COMMAND
    is_long = len(opening if noise(opening) else passage.text) > _LONGEST_NOISE
    return is_explained or is_long or bool(signals_in(passage.text) & _MORE_THAN_NOISE)


def _can_stand_alone(passage: Passage) -> bool:
    """A subject or a lead-in can make up for too few words."""
    if _LEANS_ON_ITS_PLACE.match(plain(passage.text[:_LONGEST])) and not signals_in(passage.text) & _MORE_THAN_NOISE:
        return False
    if not is_fragment(passage.text) or passage.sequel or passage.prequel:
        return True
    above = f"{subject_of(passage)} {subject_in(passage.lead_in.text) if passage.lead_in else ''}".strip()
    return bool(above) and len(key_words(passage.text)) > 1 and not is_fragment(f"{above} {passage.text}")


def _why_unsettled(entry: Entry, text: str) -> str:
    if entry.task not in ("", "x", "X") or topic_of(entry) is Topic.OPEN:
        return "it is an open to-do"
    if _TENTATIVE.search(plain(text)):
        return "it is tentative"
    return "it is struck out" if "~~" in text[:20] else ""


@remembered
def _template_lines(vault: Snapshot) -> WordIndex[str]:
    templates = (vault.note(path) for path in vault.paths_of(Role.TARGET_ONLY) if "node_modules/" not in path)
    return WordIndex((key_words(entry.text), entry.text) for note in templates for entry in note.entries)
