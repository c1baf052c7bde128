"""How a model's words may say something else than the sentence that they restate. Then they wait for a person."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cached_property
from itertools import dropwhile
from typing import Literal, NamedTuple

from strata.language.compare import Comparison, compare
from strata.language.key_words import denied_words, key_words, share_of, size_of, value_words
from strata.language.literals import capitalises_nouns
from strata.language.sentences import sentences
from strata.language.signals import Signal
from strata.language.words import CJK, CJK_RUN, stem
from strata.language.worth import signals_in
from strata.markdown.quoting import excerpt, plain
from strata.memory.owner import owners_names
from strata.records.conversations import LINE_BREAK, REPLY, words_of
from strata.statements.kinds import gives_a_rule, holds_for_a_while
from strata.statements.passages import Passage
from strata.suggest.proposed.edits import Edit
from strata.suggest.proposed.quotations import passage_with_context
from strata.timeline.relations import HALF
from strata.vault.snapshot import Snapshot

_SETS_A_CONDITION = Signal("sets_a_condition")
_LIMITS_WHAT_WENT_BEFORE = Signal("limits_what_went_before")
_IS_NOT_SO_NOW = Signal("is_not_so_now")
_IS_NEGATIVE = Signal("is_negative")
_IS_AN_END = re.compile(r"(?i)(?:until|till|through|by|before|for)\b|直到|截至")
_BETWEEN_STATEMENTS = re.compile(r"[;:] |[；：]")
_EXCEPTS = re.compile(r"(?i)\b(?:unless|except|apart from|other than|but|not|otherwise)\b|除")
_NARROWS_A_SUBJECT = re.compile(r"(?i)\W*(?:the|our|my) \w+ $")
_NARROWS_A_CLAUSE = re.compile(r"(?i) (?:in|on|for|at|with|without|from|before|after|within) (?!\d{4}-)")

_NAMES_A_PERSON = Signal("names_a_person")
_IS_A_BARE_SUBJECT = Signal("is_a_bare_subject")
_OPENS_WITH_A_NAME = Signal("opens_with_a_name")
_LABEL = re.compile(r"^[^:：,]{1,40}(?::\s|：)")
_WORD_OR_CJK_RUN = rf"[{CJK}]+|[^\W_{CJK}]+"
_LATIN_AMONG_CHINESE = rf"(?<=[{CJK}]) ?([a-z]{{3,}}) ?(?=[{CJK}])"
"""Slow to compile, so that is left until it is used."""
_THE_OWNER = frozenset(map(stem, ("owner", "user", "用户")))

END_OF_A_CLAUSE = re.compile(r"[,;:]\s|[()]| [-–—] | (?:and|but|while|whereas|because|so|since|which) |[，：（）]")

_WORD = rf"[{CJK}]|[^\W_{CJK}]+(?:[.:]\d+)*"
"""Slow to compile, so that is left until it is used."""
_GROUNDS_FOR_AN_ORDER = frozenset(
    {
        *(
            "owner_speaks",
            "owner_wishes",
            "owner_decides",
            "taste",
            "always_or_never",
            "standing_rule",
            "declares_a_rule",
        ),
        *(
            "prohibition",
            "obligation",
            "instruction",
            "rule_word",
            "declares_a_lesson",
            "learning",
            "failure",
            "cause",
            "remedy",
        ),
        *("remedy_label", "cause_label", "trouble_label", "warning", "choice", "declares_a_decision", "limit"),
    }
)

_FEWEST_WORDS_RESTATED = 2
_SHARE_OF_A_CLOSE_RESTATEMENT = 0.6
_LEAST_SHARE_OF_ITS_SOURCE = 0.2
_SHARE_OF_ONE_SOURCE = 0.8
"""A sentence with less of its words in any one source is held against them statement by statement."""
_MOST_WORDS_OF_A_SMALL_DIFFERENCE = 2
_Position = Literal["start", "middle", "end"]


class Stretch(NamedTuple):
    """What the sentence (`said`) and its source (`meant`) have at one place. Either may be nothing."""

    said: str
    meant: str
    place: _Position

    def within_its_clause(self) -> "Stretch":
        """The difference, cut to the clause of the shared words that follow it or, at the end, that precede it."""
        clause = 0 if self.place == "end" else -1
        said, meant = (END_OF_A_CLAUSE.split(words)[clause] for words in (self.said, self.meant))
        return Stretch(said, meant, self.place)

    @property
    def is_small(self) -> bool:
        return max(size_of(key_words(words)) for words in (self.said, self.meant)) <= _MOST_WORDS_OF_A_SMALL_DIFFERENCE


@dataclass
class Restatement:
    sentence: str
    source: str

    @cached_property
    def own_words(self) -> frozenset[str]:
        """The key words that the source does not have."""
        return key_words(self.sentence) - key_words(self.source)

    @property
    def only_shortens(self) -> bool:
        """True if it has no word of its own. Chinese goes by characters, since a cut makes a new pair."""
        return all(not word.isascii() and set(word) <= set(self.source) for word in self.own_words)

    @property
    def is_close(self) -> bool:
        """True if it follows this one source. In a summary of several, a difference shows nothing."""
        return share_of(key_words(self.sentence), key_words(self.source)) >= _SHARE_OF_A_CLOSE_RESTATEMENT

    def starts(self) -> tuple[str, str]:
        """What stands in the sentence and in the source before the longest row of words that the two share."""
        rows = self._matcher.get_matching_blocks()[:-1]
        if not rows:
            return "", ""
        # A row that opens both, such as `The neighbour's`, may be part of the subject.
        row = max(rows, key=lambda row: (bool(row.a or row.b), row.size))
        return self.sentence[: self._ours[row.a].start()], self.source[: self._theirs[row.b].start()]

    def differences(self) -> Iterator[Stretch]:
        steps = self._matcher.get_opcodes()
        ends: dict[int, _Position] = {len(steps) - 1: "end", 0: "start"}  # An only step is the start.
        for number, (kind, start, end, their_start, their_end) in enumerate(steps):
            if kind != "equal":
                said = _between(self.sentence, self._ours, start, end)
                meant = _between(self.source, self._theirs, their_start, their_end)
                yield Stretch(said, meant, ends.get(number, "middle")).within_its_clause()

    @cached_property
    def _ours(self) -> list[re.Match[str]]:
        return list(re.finditer(_WORD, self.sentence))

    @cached_property
    def _theirs(self) -> list[re.Match[str]]:
        return list(re.finditer(_WORD, self.source))

    @cached_property
    def _matcher(self) -> SequenceMatcher[str]:
        ours, theirs = ([stem(word[0].lower()) for word in words] for words in (self._ours, self._theirs))
        return SequenceMatcher(None, ours, theirs, autojunk=False)


class Grounds(NamedTuple):
    """What a text restates: the lines that it cites or, where it cites none, the entries that it rewords."""

    vault: Snapshot
    passages: list[Passage]
    text: str
    """All from which it may take its words."""

    @property
    def notes(self) -> bytes:
        return b" ".join(self.vault.note(path).data for path in {passage.entry.path for passage in self.passages})


def why_doubtful(vault: Snapshot, edit: Edit) -> str:
    """What the text may have changed, as the end of the sentence `It …`. Or nothing."""
    text, cited = plain(edit.text), [passage for quotation in edit.quotations for passage in quotation.passages]
    old = [Passage(entry, entry.text, entry.line, entry.last_line) for entry in edit.entries]
    told = dict.fromkeys(part for passage in cited for part in passage_with_context(passage))
    grounds = Grounds(vault, [*told, *old], edit.grounds)
    sources = {sentence: passage for passage in grounds.passages[::-1] for sentence in _sentences_of(passage)}
    is_of_one_sentence = any(share_of(key_words(text), key_words(source)) >= HALF for source in sources)
    if is_of_one_sentence and (stranger := stranger_in(text, grounds)):
        return f"speaks of “{excerpt(stranger, 60)}”, which its source does not"
    if edit.action == "add" and _has_nothing_of(text, grounds):
        return "has next to no word of its source"
    if _makes_up_an_order(text, grounds):
        return "gives an order, and its source only tells what happened"
    for restated in restatements(text, [*sources][::-1]):
        passage = sources[restated.source]
        # News is meant to change an entry.
        is_corrected = bool(cited) and passage in old
        if restated.is_close and not is_corrected and (doubt := _doubt_about(restated, passage, edit, grounds)):
            return f"{doubt}, in restating “{excerpt(restated.source, 80)}”"
    return ""


def _sentences_of(passage: Passage) -> list[str]:
    """A turn has a time in front, and its lines were joined."""
    if not passage.is_of_a_conversation:
        return sentences(plain(passage.text))
    lines = plain(words_of(passage.entry)).removeprefix(REPLY).split(LINE_BREAK)
    return [sentence for line in lines for sentence in sentences(line)]


def _doubt_about(restated: Restatement, source: Passage, edit: Edit, grounds: Grounds) -> str:
    """A summary of several sources regroups their words, so there only what changes the sense for sure counts."""
    text = plain(edit.text)
    is_all_of_it = share_of(key_words(text), key_words(restated.source)) >= _SHARE_OF_A_CLOSE_RESTATEMENT
    is_affirmed = _drops_a_denial(restated) and not _is_negative(text) and len(key_words(restated.sentence)) > 2
    if is_affirmed or (is_all_of_it and (is_turned_around(restated) or _has_another_value(restated))):
        return "may have lost or gained a denial, or give another value"
    if is_all_of_it and (has_another_subject(restated, text, grounds) or _swaps_two_things(restated)):
        return "may have another subject"
    after = list(dropwhile(restated.source.__ne__, sentences(plain(source.text))))[1:2]
    lead_ins = [plain(lead_in.text) for lead_in in source.lead_ins() if lead_in.introduces]
    limiting = [restated.source, *lead_ins, *filter(_LIMITS_WHAT_WENT_BEFORE.search, after)]
    in_its_place = f"{edit.setting}. {text}"
    conditions = (clause for clause in conditions_lost(in_its_place, limiting) if _limits(clause, restated, text))
    losses = [*conditions, *_hedges_lost(text, restated)]
    if is_all_of_it:
        losses += [*_words_cut(in_its_place, restated), *names_lost(restated, in_its_place, grounds)]
    if edit.proposal.until:
        losses = [loss for loss in losses if not _IS_AN_END.match(loss) and not holds_for_a_while(loss)]
    return f"leaves out “{excerpt(losses[0], 60)}”" if losses else ""


def _limits(condition: str, restated: Restatement, text: str) -> bool:
    """True if the text keeps half of the rest of the source. Else the condition may go with what was left out."""
    return share_of(key_words(restated.source) - key_words(condition), key_words(text)) >= HALF


def _has_nothing_of(text: str, grounds: Grounds) -> bool:
    """A true line can be cited for any claim. A translation has no word of its source either, and is not meant."""
    words, known = key_words(text), frozenset[str]().union(*map(key_words, grounds.text.split("\n")))
    is_translated = bool(CJK_RUN.search(text)) != bool(CJK_RUN.search(grounds.text))
    return share_of(words, known) < _LEAST_SHARE_OF_ITS_SOURCE and not is_translated


def _makes_up_an_order(text: str, grounds: Grounds) -> bool:
    """True for `always` or `never` from lines in which nobody wants anything, and nothing went wrong."""
    signals = frozenset[str]().union(*map(signals_in, grounds.text.split("\n")))
    return (
        text.isascii()
        and gives_a_rule(text)
        and signals.isdisjoint(_GROUNDS_FOR_AN_ORDER)
        and not _is_negative(grounds.text)
        and not any(passage.is_typed for passage in grounds.passages)
    )


def _swaps_two_things(restated: Restatement) -> bool:
    """True if it is its source, but for the order of its names or its numbers."""
    ours, theirs = (re.findall(_WORD, words) for words in (restated.sentence, restated.source))
    changed = [word for word, other in zip(ours, theirs, strict=False) if word != other]
    return sorted(ours) == sorted(theirs) and len(changed) == 2 and not any(word.islower() for word in changed)


def _drops_a_denial(restated: Restatement) -> bool:
    denied = frozenset[str]().union(*map(denied_words, END_OF_A_CLAUSE.split(restated.source)))
    return (
        not _is_negative(restated.sentence) and share_of(denied, key_words(restated.sentence)) > HALF and bool(denied)
    )


def is_turned_around(restated: Restatement) -> bool:
    """True if it drops a denial, or if only one of the two denies what both go on with."""
    sentence, source = restated.sentence, restated.source
    if _drops_a_denial(restated):
        return True
    differences = list(restated.differences())
    small = [diff for diff in differences if diff.is_small]
    if any(_is_negative(diff.said) != _is_negative(diff.meant) for diff in small if diff.place != "end"):
        return True
    return len(differences) == len(small) == 1 and _is_negative(sentence) and not _is_negative(source)


def _has_another_value(restated: Restatement) -> bool:
    """True if its one difference is a word that contradicts the source's."""
    sentence, source, differences = restated.sentence, restated.source, list(restated.differences())
    if len(differences) != 1 or not differences[0].is_small or (_is_negative(sentence) and _is_negative(source)):
        return False
    return compare(sentence, source) is Comparison.CONFLICTS


def _is_negative(text: str) -> bool:
    return bool(_IS_NEGATIVE.search(text))


def conditions_lost(text: str, sources: list[str]) -> Iterator[str]:
    """The sources' conditions of which the text lacks over half the words, a value, or that they are exceptions."""
    words = key_words(text)
    for match in (match for source in sources for match in _SETS_A_CONDITION.matches(source)):
        clause = match[match.lastindex or 0]
        needed = key_words(clause)
        is_an_exception = _EXCEPTS.match(clause) and not _EXCEPTS.search(text)
        if is_an_exception or 2 * size_of(needed & words) < size_of(needed) or value_words(clause) - words:
            yield clause


def _hedges_lost(text: str, restated: Restatement) -> list[str]:
    """What puts the source in the past or in doubt, if nothing does that in the text."""
    hedge = _IS_NOT_SO_NOW.search(restated.source)
    return [hedge[0]] if hedge and not _IS_NOT_SO_NOW.search(text) else []


def _words_cut(text: str, restated: Restatement) -> Iterator[str]:
    """The narrowing words that a mere shortening cuts out of a clause that it keeps. It may drop whole clauses."""
    if not restated.only_shortens:
        return
    for said, cut, place in restated.differences():
        narrowing = _NARROWS_A_SUBJECT if place == "start" else _NARROWS_A_CLAUSE
        is_in_the_subject = (
            place == "middle" and cut and _NARROWS_A_SUBJECT.match(restated.source.partition(cut)[0] + cut)
        )
        narrows = is_in_the_subject or narrowing.match(cut)
        if narrows and not said.strip() and key_words(f"the {cut}") - key_words(text):
            yield cut.strip(" .")


def has_another_subject(restated: Restatement, text: str, grounds: Grounds) -> bool:
    """True if sentence and source differ in subject: what stands in the clause before the words that they share."""
    vault, starts = grounds.vault, [_LABEL.sub("", start) for start in restated.starts()]
    said, meant = (END_OF_A_CLAUSE.split(start)[-1].strip() for start in starts)
    lost = key_words(meant) - with_the_owners_names(vault, key_words(text))
    # What names nobody is taken to be about the owner.
    if (lost - owners_words(vault)) & _person_at_the_end_of(meant, grounds):
        return True
    if not lost or not key_words(said) - with_the_owners_names(vault, key_words(meant)):
        return False
    # Further on in a sentence, another word is mostly a synonym.
    both_open_their_sentences = not any(map(END_OF_A_CLAUSE.search, starts))
    is_swapped = both_open_their_sentences and all(_IS_A_BARE_SUBJECT.search(subject) for subject in (said, meant))
    return is_swapped or key_words(said) <= _person_at_the_end_of(said, grounds)


def names_lost(restated: Restatement, text: str, grounds: Grounds) -> Iterator[str]:
    """The start of the source, less any label, if that names someone or something that the text does not."""
    is_chinese = bool(CJK_RUN.search(restated.source))
    words = key_words(text) | owners_words(grounds.vault)
    # `Postgres` is short for `PostgreSQL`.
    starts = {word[:4] for word in words}
    for _, difference, _ in (stretch for stretch in restated.differences() if stretch.place == "start"):
        meant = _LABEL.sub("", difference)
        if any(name[:4] not in starts for name in _names_in(meant, grounds, is_chinese=is_chinese)):
            yield meant.strip(" .")


def stranger_in(text: str, grounds: Grounds) -> str:
    """A word for a person, or in Chinese a word in Latin letters, that the grounds do not have. Or nothing."""
    words, vault = plain(text), grounds.vault
    roles = [match[0] for match in map(_NAMES_A_PERSON.search, re.findall(_WORD_OR_CJK_RUN, words)) if match]
    foreign = re.findall(_LATIN_AMONG_CHINESE, words)
    known = frozenset({"他", "她", "助手"}).union(owners_words(vault), *map(key_words, grounds.text.split("\n")))
    written = grounds.text.lower()
    return next((word for word in (*roles, *foreign) if key_words(word) - known and word.lower() not in written), "")


def name_that_opens(sentence: str) -> frozenset[str]:
    """The key word of the name in `Jack lives here`, or of the noun in `Invoices are due`."""
    match = _OPENS_WITH_A_NAME.search(_LABEL.sub("", sentence))
    return key_words(match[match.lastindex or 0]) if match else frozenset()


def with_the_owners_names(vault: Snapshot, words: frozenset[str]) -> frozenset[str]:
    """The words, with all of the owner's names if they have one of them."""
    owner = owners_words(vault)
    return words | owner if words & owner else words


def owners_words(vault: Snapshot) -> frozenset[str]:
    return _THE_OWNER | frozenset(map(stem, owners_names(vault)))


def _person_at_the_end_of(subject: str, grounds: Grounds) -> frozenset[str]:
    """The names among its last two words. Any word has a capital at a sentence's start, so there it must be alone."""
    words = re.findall(_WORD_OR_CJK_RUN, subject)
    return _names_in(" ".join(words[1:][-2:] or words), grounds, is_chinese=False)


def _names_in(text: str, grounds: Grounds, *, is_chinese: bool) -> frozenset[str]:
    """The key words of its names and words for a person. A name has a capital wherever its note writes it."""
    note, shows_names = grounds.notes, not capitalises_nouns(grounds.text)
    words = re.findall(_WORD_OR_CJK_RUN, text)
    names = [
        word
        for word in words
        if (is_chinese and word.isascii() and word.isalpha())
        or (shows_names and word[0].isupper() and not word.endswith("ed") and f" {word.lower()} ".encode() not in note)
    ]
    roles = [match[0] for match in map(_NAMES_A_PERSON.search, words) if match]
    return key_words(" ".join([*names, *roles]))


def _between(text: str, words: list[re.Match[str]], start: int, end: int) -> str:
    """The text of `words[start:end]`, with the spaces and marks around them."""
    if start == end:
        return ""
    return text[words[start - 1].end() if start else 0 : words[end].start() if end < len(words) else len(text)]


def restatements(text: str, sources: Sequence[str]) -> Iterator[Restatement]:
    """Each statement of the text with the source that has most of its words, if any has enough."""

    def restating(words: str) -> Restatement:
        shared = {source: size_of(key_words(source) & key_words(words)) for source in sources}
        return Restatement(words, max(shared, key=shared.__getitem__, default=""))

    for sentence in sentences(text):
        whole = restating(sentence)
        is_of_one_source = share_of(key_words(sentence), key_words(whole.source)) >= _SHARE_OF_ONE_SOURCE
        for restated in [whole] if is_of_one_source else map(restating, _BETWEEN_STATEMENTS.split(sentence)):
            if len(key_words(restated.source) & key_words(restated.sentence)) >= _FEWEST_WORDS_RESTATED:
                yield restated
