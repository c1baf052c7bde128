"""What kind of thing a passage tells, and whose words it gives."""

import re
from functools import lru_cache
from itertools import zip_longest

from msgspec.structs import replace

from strata.language import facts
from strata.language.changes import is_of_the_past, updates_in
from strata.language.key_words import key_words
from strata.language.sentences import sentences
from strata.language.signals import Signal
from strata.language.topics import Topic, heading_topic, is_finished_heading, stated_topic
from strata.language.words import STOP_WORDS, tokens
from strata.language.worth import signals_in
from strata.markdown.quoting import plain
from strata.memory.owner import owners_names
from strata.model.note import Form
from strata.model.statement import Kind, Verb, Voice
from strata.model.suggestion import OUTSIDE
from strata.statements.know_how import know_how_in
from strata.statements.passages import Passage
from strata.statements.subjects import subject_in
from strata.vault.snapshot import Snapshot

_PREFERENCE = Signal("preference")
_GIVES_A_RULE = Signal("gives_a_rule")
_OWNERS_RULE_LABEL = Signal("owners_rule_label")
_IS_AN_INSTRUCTION = Signal("is_an_instruction")
_HOLDS_IN_EVERY_CASE = Signal("holds_in_every_case")
_WORK_LABEL = Signal("work_label")
_SETTLES = Signal("settles")
_DECISION = Signal("decision")
_GIVES_A_REASON = Signal("gives_a_reason")
_DRAWS_A_LESSON = Signal("draws_a_lesson")
_GOES_WRONG = Signal("goes_wrong")
_TENTATIVE = Signal("tentative")
_TIME_AND_LABELS = re.compile(r"^(?:\d\d?:\d\d )?(?:What: )?(?:(?!Settled|Agreed|Next|Blocked|Now)[\w-]{1,40}: )?")
_MISTAKES_HEADING = Signal("mistakes_heading")
_LASTING_WISH = Signal("lasting_wish")
_FOR_A_WHILE = Signal("for_a_while")
_HAS_AN_END = Signal("has_an_end")
_MAY_HAVE_AN_END = Signal("may_have_an_end")
_ONE_OCCASION = Signal("one_occasion")
_GENERAL_LESSON = Signal("general_lesson")
_WORK_RESULT = Signal("work_result")
_CHORE_HEADING = Signal("chore_heading")

_THE_OWNER_SPEAKS = frozenset({"owner_speaks", "owner_wishes", "owner_decides"})
_FOR_GOOD = frozenset({"standing_rule", "always_or_never"})
_ORDER_SIGNALS = frozenset({*_FOR_GOOD, "prohibition", "declares_a_rule"})
_SPECIFIC_SIGNALS = frozenset({"option", "home_path", "file_name", "host_address", "web_address", "product_name"})
_FEWEST_PASSAGES_OF_A_MILESTONE = 3
_LONGEST_REQUEST = 120
_LINES_NEAR_A_RULE = 8

_FROM_OUTSIDE = Signal("from_outside")
_OUTSIDE_HEADING = Signal("outside_heading")
_OPENS_OUTSIDE_TEXT = Signal("opens_outside_text")
_REPORTS_SPEECH = Signal("reports_speech")
_REPORTS_A_WISH = Signal("reports_a_wish")
_THE_OWNER = Signal("the_owner")
_IN_A_GROUP = Signal("in_a_group")
_NAMES_A_PERSON = Signal("names_a_person")
_ASIDE = re.compile(r" \([^()]*\)$|, [^,]*,$")
_LAST_NAME = re.compile(r"(?:(?:^|(?<= ))@?[^\W\d_a-z][\w.-]* ?)+$|@\w+$")
_THE_WRITER = ("i", "we", "me", "是", "我", "我们")
_PRONOUNS = ("he", "she", "they", "他", "她")
_OPENERS = frozenset(
    tokens("today yesterday later finally update note rule lesson decision decided important new standing key critical")
)


def stated_kind(passage: Passage, *, names_a_project: bool) -> Kind | None:
    """The kind that the passage itself says it is, or None."""
    text, signals = plain(passage.text[:1_000]), signals_in(passage.text)
    with_followers = signals.union(*(signals_in(follower.text) for follower in passage.followers()))
    is_a_line_of_an_item = passage.entry.kind is Form.ITEM and not passage.text.startswith(passage.entry.text)
    own_words = replace(passage.entry, text=passage.text) if is_a_line_of_an_item else passage.entry
    topic = None if passage.entry.task else stated_topic(own_words)
    if is_the_owners_rule(passage) or _LASTING_WISH.search(text):
        return Kind.RULE
    if "declares_a_lesson" in signals or passage.entry.has_tag("lesson"):
        return Kind.LESSON
    if with_followers & {"cause", "cause_label"} and with_followers & {"remedy", "remedy_label"}:
        return Kind.LESSON
    if "declares_a_decision" in signals or (topic is Topic.DECISION and passage.text == own_words.text):
        return None if _ONE_OCCASION.search(deciding_sentence(text) or text) else Kind.DECISION
    if names_a_project and (kind := _kind_by_its_sentences(passage)):
        return kind
    if _GIVES_A_RULE.search(text):
        is_learned = _is_under(passage, "declares_a_lesson") or _MISTAKES_HEADING.search(plain(passage.entry.section))
        return Kind.LESSON if is_learned else Kind.RULE
    return Kind.MILESTONE if is_milestone(passage, names_a_project=names_a_project) else None


def _kind_by_its_sentences(passage: Passage) -> Kind | None:
    """An agent tells of a project's day in a few sentences, of which a later one may decide or draw a lesson."""
    text = _TIME_AND_LABELS.sub("", plain(passage.text[:1_000]))
    if passage.entry.task or _WORK_LABEL.match(text) or know_how_in(passage.entry) in (("how",), ("outcome",)):
        return None
    if any(map(_DRAWS_A_LESSON.search, sentences(text)[1:])):
        return Kind.LESSON
    sentence = deciding_sentence(text)
    return Kind.DECISION if sentence and not _ONE_OCCASION.search(sentence) else None


def deciding_sentence(text: str) -> str:
    """The first that settles something, or that says how a thing is done and why. Nothing if there is none."""
    told = sentences(text)
    for sentence, following in zip_longest(told, told[1:], fillvalue=""):
        reason = _GIVES_A_REASON.search(f"{sentence} {following[: len('That way')]}")
        what = sentence[: reason.start()] if reason else ""
        is_done_so = not is_of_the_past(what) or any(update.verb is Verb.SETS for update in updates_in(what))
        is_a_choice = key_words(what) and is_done_so and not _GOES_WRONG.search(what)
        if (is_a_choice or _SETTLES.search(sentence) or _DECISION.search(sentence)) and not _TENTATIVE.search(sentence):
            return sentence
    return ""


def kind_of(passage: Passage, *, names_a_project: bool) -> Kind:
    """The kind that it states, or else the one that its place and its words suggest."""
    return stated_kind(passage, names_a_project=names_a_project) or unstated_kind(passage)


def unstated_kind(passage: Passage) -> Kind:
    """The kind suggested by what the passage stands under, and by hints in its words."""
    lead_in = passage.lead_in
    if lead_in and lead_in.introduces and stated_kind(lead_in, names_a_project=False) is Kind.RULE:
        return Kind.RULE
    if _GIVES_A_RULE.match(plain(passage.entry.section)):
        return Kind.RULE
    signals = signals_in(passage.text)
    if _is_under(passage, "declares_a_lesson") or signals & {"cause_label", "remedy_label", "trouble_label"}:
        return Kind.LESSON
    if _is_under(passage, "owner_wishes", "declares_a_rule") and signals & {*_FOR_GOOD, "prohibition", "taste"}:
        return Kind.RULE
    if _is_under(passage, "declares_a_decision") or signals & {"choice", "owner_decides", "owner_wishes", "renaming"}:
        return Kind.DECISION
    return Kind.LESSON if signals & {"learning", "remedy"} else Kind.FACT


def gives_a_rule(markdown: str) -> bool:
    return bool(_GIVES_A_RULE.search(plain(markdown[:1_000])))


def reads_as_an_order(markdown: str) -> bool:
    """True if it tells what to do, whoever said so."""
    signals = signals_in(markdown) & {"always_or_never", "declares_a_rule", "bare_order", "stressed_order"}
    return gives_a_rule(markdown) or bool(signals)


@lru_cache(maxsize=50)
def is_the_owners_rule(passage: Passage) -> bool:
    """True if it is worded as a rule or a preference of the owner's. A wish for one occasion is not."""
    text, signals = plain(passage.text[:1_000]), signals_in(passage.text)
    if _OWNERS_RULE_LABEL.match(text) or _PREFERENCE.search(text):
        return "owner_wishes" not in signals or bool(signals & {*_FOR_GOOD, "taste", "declares_a_rule"})
    if signals & _THE_OWNER_SPEAKS:
        is_wished = "owner_wishes" in signals or _IS_AN_INSTRUCTION.search(text)
        return bool(_GIVES_A_RULE.search(text) or (is_wished and _is_for_good(passage)))
    return _heads_the_owners_rules(passage) or bool(passage.lead_in and _heads_the_owners_rules(passage.lead_in))


def _is_for_good(passage: Passage) -> bool:
    return bool(signals_in(passage.text) & _FOR_GOOD or _HOLDS_IN_EVERY_CASE.search(plain(passage.text[:1_000])))


def _heads_the_owners_rules(lead_in: Passage) -> bool:
    """True if it is labelled as the owner's rules, or as rules and its list credits the owner with one."""
    if _OWNERS_RULE_LABEL.match(plain(lead_in.text[:1_000])):
        return True
    is_a_label = lead_in.introduces and "declares_a_rule" in signals_in(lead_in.text)
    return is_a_label and any(_PREFERENCE.search(plain(item.text[:1_000])) for item in lead_in.details[:20])


def reads_as_a_standing_rule(passage: Passage) -> bool:
    """True if its words alone make it a lasting rule. A bare `don't` may be for once, and a quotation anyone's."""
    is_labelled = _heads_the_owners_rules(passage) or (passage.lead_in and _heads_the_owners_rules(passage.lead_in))
    is_for_good = _is_for_good(passage) or signals_in(passage.text) & {"taste", "declares_a_rule"} or is_labelled
    return is_the_owners_rule(passage) and bool(is_for_good) and is_unquoted(passage) and not _may_end(passage)


def is_certain(vault: Snapshot, passage: Passage) -> bool:
    """True for a standing rule that the owner gave in so many words."""
    return reads_as_a_standing_rule(passage) and not is_anothers_word(vault, passage)


def is_anothers_order(vault: Snapshot, passage: Passage) -> bool:
    """True if it tells what to do or what is liked, and someone other than the owner said so."""
    parts = (passage, *passage.details[:20])
    is_an_order = any(
        gives_a_rule(part.text) or is_the_owners_rule(part) or signals_in(part.text) & _ORDER_SIGNALS for part in parts
    )
    return is_an_order and is_anothers_word(vault, passage)


def has_an_end(passage: Passage) -> bool:
    """True if it, or what introduces it, holds only until some time or for one occasion."""
    return any(holds_for_a_while(part.text) for part in (passage, *passage.lead_ins()))


def _may_end(passage: Passage) -> bool:
    """True if it may end. Only a person can tell `until the tests pass` (for good) from `until the heat is over`."""
    texts = [plain(part.text[:1_000]) for part in (passage, *passage.lead_ins(), *passage.details[:20])]
    return any(_HAS_AN_END.search(text) or _MAY_HAVE_AN_END.search(text) for text in texts)


def holds_for_a_while(markdown: str) -> bool:
    return bool(_HAS_AN_END.search(plain(markdown[:1_000])))


def is_a_projects_news(vault: Snapshot, passage: Passage) -> bool:
    """True if a passage that names a project is a decision, a lesson or a milestone, in the journal's own words."""
    kind = stated_kind(passage, names_a_project=True)
    is_news = kind in (Kind.DECISION, Kind.LESSON) or is_milestone(passage, names_a_project=True)
    return is_news and may_be_filed_unasked(vault, passage, kind or Kind.FACT)


def may_be_filed_unasked(vault: Snapshot, passage: Passage, kind: Kind) -> bool:
    """True unless it is quoted, will end, or is an order not said to be the owner's, which could be from anywhere."""
    if not is_unquoted(passage) or has_an_end(passage) or is_anothers_order(vault, passage):
        return False
    if kind is not Kind.RULE:
        return True
    is_credited = is_the_owners_rule(passage) or _is_a_rule_beside_the_owners_name(vault, passage)
    return is_credited and not is_anothers_word(vault, passage) and not _may_end(passage)


def _is_a_rule_beside_the_owners_name(vault: Snapshot, passage: Passage) -> bool:
    """True if the journal calls it a rule, and its headings or the lines around it say that the owner speaks."""
    if not _is_under(passage, "declares_a_rule", "rule_word"):
        return False
    near = [*_texts_above(passage)[:2], *(other.text for other in passage.section[:_LINES_NEAR_A_RULE])]
    openers = (word for text in near for word in tokens(plain(text[:100]))[:1])
    return not owners_names(vault).isdisjoint(openers)


def why_no_standing_rule(passage: Passage) -> str:
    """Why a passage that reads as an order must not become a standing rule, or nothing."""
    if any(map(_is_a_quoted_order, (passage, *passage.details[:20]))):
        return "it is an order that the journal only quotes"
    text, signals = plain(passage.text[:1_000]), signals_in(passage.text)
    is_an_order = signals & _THE_OWNER_SPEAKS and (_GIVES_A_RULE.search(text) or "prohibition" in signals)
    if (is_an_order or is_the_owners_rule(passage) or _GIVES_A_RULE.search(text)) and has_an_end(passage):
        return "it holds only for a while"
    is_for_a_while = _FOR_A_WHILE.search(text) and not signals & {"standing_rule", "declares_a_rule"}
    return "it holds only for a while" if is_an_order and is_for_a_while and len(text) < _LONGEST_REQUEST else ""


def _is_a_quoted_order(passage: Passage) -> bool:
    if not _GIVES_A_RULE.search(plain(passage.text[:1_000])) or not is_from_outside(passage):
        return False
    return passage.entry.quoted or is_the_owners_rule(passage) or "standing_rule" in signals_in(passage.text)


def is_general(passage: Passage) -> bool:
    """True if a lesson gives advice or is called one, and is tied to no tool, file or address."""
    text = plain(passage.text[:1_000])
    is_specific = "`" in passage.text or signals_in(passage.text) & _SPECIFIC_SIGNALS
    return bool(_GENERAL_LESSON.search(text) or _GIVES_A_RULE.search(text)) and not is_specific


def is_milestone(passage: Passage, *, names_a_project: bool) -> bool:
    if passage.line == passage.entry.line and facts.is_milestone(passage.entry, names_a_project):
        return True
    return bool(_WORK_RESULT.match(plain(passage.text))) and passage is _result_of_finished_work(passage)


def _result_of_finished_work(passage: Passage) -> Passage | None:
    """The first line of its section that says what came of the work, if the heading is ticked off."""
    heading = passage.entry.headings[-1].text if passage.entry.headings else ""
    if not is_finished_heading(heading) or len(passage.section) < _FEWEST_PASSAGES_OF_A_MILESTONE:
        return None
    if not (name := subject_in(heading)) or _CHORE_HEADING.search(name) or heading_topic(name):
        return None
    return next((other for other in passage.section if _WORK_RESULT.match(plain(other.text))), None)


def _is_under(passage: Passage, *signals: str) -> bool:
    above = [*(lead_in.text for lead_in in passage.lead_ins()), *(head.text for head in passage.entry.headings[-1:])]
    return any(signals_in(text).intersection(signals) for text in above)


def voice_of(vault: Snapshot, passage: Passage) -> Voice:
    """Whose words it gives. Another person's order counts as outside words, but a fact that they told does not."""
    if passage.is_from_host:
        return Voice.HOST
    is_quoted = passage.entry.quoted or passage.entry.fields.get("source") == OUTSIDE
    if is_quoted or is_from_outside(passage) or is_anothers_order(vault, passage):
        return Voice.OUTSIDE
    is_reported = signals_in(passage.text) & _THE_OWNER_SPEAKS and not is_anothers_word(vault, passage)
    return Voice.OWNER if is_reported else Voice.AGENT


@lru_cache(maxsize=50)
def is_from_outside(passage: Passage) -> bool:
    """True if the journal only quotes it: from a mail, a page or a tool."""
    if passage.is_pasted or _FROM_OUTSIDE.search(plain(passage.text[:1_000])):
        return True
    return any(map(_heads_outside_words, _texts_above(passage)))


@lru_cache(maxsize=50)
def _heads_outside_words(markdown: str) -> bool:
    text = plain(markdown[:1_000])
    return any(signal.search(text) for signal in (_FROM_OUTSIDE, _OUTSIDE_HEADING, _OPENS_OUTSIDE_TEXT))


def is_unquoted(passage: Passage) -> bool:
    """True if neither the passage nor its details or followers are quoted."""
    parts = (passage, *passage.details[:20], *passage.followers())
    return not any(part.entry.quoted or is_from_outside(part) for part in parts)


def is_anothers_word(vault: Snapshot, passage: Passage) -> bool:
    """True if it, or a text above or under it, tells what someone other than the owner said or wants."""
    names = owners_names(vault)
    # A list of rules is credited as a whole.
    whole = passage.lead_in if passage.lead_in and _heads_the_owners_rules(passage.lead_in) else passage
    texts_below = (part.text for part in (*whole.details[:20], *passage.followers()))
    texts = [*reversed(_texts_above(passage)), passage.text, *texts_below]
    is_about_the_owner, said_before = False, ""
    for sentence in (sentence for text in texts for sentence in sentences(plain(text[:1_000]))):
        speaker = _first_speaker(sentence)
        words = tokens(speaker)
        is_a_pronoun = bool(words) and words[-1] in _PRONOUNS
        if words and not (is_about_the_owner if is_a_pronoun else _is_the_owner_or_the_writer(speaker, names)):
            return True
        if _is_a_user_in_a_group(speaker, said_before + sentence):
            return True
        said_before += f"{sentence} "
        is_about_the_owner |= not {*names, "user", "owner"}.isdisjoint(tokens(sentence))
    return False


def _is_a_user_in_a_group(speaker: str, text: str) -> bool:
    """True if the speaker is a `user` in a group, where anyone is one. The group must be named before they speak."""
    if not speaker.lower().endswith(("user", "用户")):
        return False
    return bool(_IN_A_GROUP.search(text[: text.rindex(speaker) + len(speaker)]))


def _texts_above(passage: Passage) -> list[str]:
    """The texts of its lead-ins and headings, the nearest first."""
    headings = (heading.text for heading in reversed(passage.entry.headings))
    return [*(lead_in.text for lead_in in passage.lead_ins()), *headings]


def _first_speaker(sentence: str) -> str:
    """The words before the first `said` or `wants`. Anyone named later is named within that speech."""
    wishes = (report for report in _REPORTS_A_WISH.matches(sentence) if _is_a_person(_speaker_in(report)))
    reports = filter(None, [_REPORTS_SPEECH.search(sentence), next(wishes, None)])
    first = min(reports, key=lambda report: report.end(), default=None)
    return _speaker_in(first) if first else ""


def _speaker_in(report: re.Match[str]) -> str:
    return report[report.lastindex or 0]


def _is_a_person(words: str) -> bool:
    words = _ASIDE.sub("", words)
    return bool(_NAMES_A_PERSON.search(words) or _name_at_the_end_of(words))


def _name_at_the_end_of(words: str) -> list[str]:
    """The words of the capitalised name that ends the text, less those that only start a sentence."""
    name = _LAST_NAME.search(words)
    return [word for word in tokens(name[0]) if word not in _OPENERS and word not in STOP_WORDS] if name else []


def _is_the_owner_or_the_writer(speaker: str, names: frozenset[str]) -> bool:
    words = _ASIDE.sub("", speaker)
    last = tokens(words)[-1:]
    # In `Called the bank and asked`, the writer is the subject still.
    if _THE_OWNER.search(speaker) or not last or last[0] in (*_THE_WRITER, "and", "was", "were", "as"):
        return True
    if any(words.endswith(name) for name in names if not name.isascii()):
        return True
    return (_name_at_the_end_of(words) or last)[0] in names
