"""Why an edit that passed its checks waits for the owner, even on autopilot."""

import re
from collections.abc import Iterable
from datetime import date
from functools import reduce

from msgspec.structs import replace

from strata.language.compare import Comparison, compare
from strata.language.key_words import denied_words, key_words, share_of, size_of, value_words
from strata.language.noise import noise
from strata.language.sentences import sentences
from strata.language.signals import Signal
from strata.language.words import content_words, phrase_key, stem
from strata.language.worth import signals_in
from strata.markdown.entries import read_note
from strata.markdown.parts import Part
from strata.markdown.quoting import excerpt, plain
from strata.memory.anchors import is_anchor, is_preference, names_one_of
from strata.memory.clauses import clauses_of
from strata.memory.decisions import record_above
from strata.memory.movable import was_taken_back
from strata.memory.owner import names_given_by, stated_names
from strata.memory.projects import owner_of
from strata.memory.sections import section_of
from strata.model.note import Entry, Form
from strata.records.history import history_of
from strata.statements.gate import has_happened
from strata.statements.kinds import gives_a_rule, has_an_end, is_anothers_word, is_the_owners_rule, reads_as_an_order
from strata.statements.passages import Passage, key_of_passage
from strata.statements.subjects import subject_words
from strata.suggest.judgement import words_as_they_stand
from strata.suggest.outdated.expired import past_plan
from strata.suggest.outdated.survey import Memory, memories_in
from strata.suggest.proposed.distortions import (
    conditions_lost,
    is_turned_around,
    name_that_opens,
    owners_words,
    restatements,
    why_doubtful,
)
from strata.suggest.proposed.edits import Edit
from strata.suggest.proposed.quotations import Quotation
from strata.timeline.relations import FEW_WORDS, Sureness
from strata.timeline.timeline import timeline_of
from strata.vault.layout import Role
from strata.vault.snapshot import Snapshot
from strata.work.status import kept_lines

MAY_DISTORT = "Read it beside its source"

_CHANGES_NOTHING = Signal("changes_nothing")

_LEAST_SHARE_KEPT = 1 / 3
"""Of a preference's key words, in a rewrite that only rewords it."""
_LEAST_LENGTH_KEPT = 0.1
_MANY_ENTRIES = 10
_MOST_FROM_OUTSIDE = 2
"""New words, for each that comes from the journal's own."""
_HEADS_WHAT_IS_OVER = re.compile(
    r"(?i)\b(?:old|former|past|no longer|obsolete|outdated|retired|archived?)\b|旧|过时|废弃"
)
_LESSONS = ("lesson", "lessons", "经验教训")


def why_it_waits(vault: Snapshot, edit: Edit) -> str:
    """A sentence without its full stop, or nothing if it can be applied unattended."""
    if edit.action == "ask":
        return ""
    if edit.proposal.is_doubtful:
        return "It was not proposed as sure"
    own = (_retires_on_too_little,) if edit.action == "retire" else (_may_distort, _leaves_too_little)
    reasons = (_was_undone, _touches_an_anchor, *own, _rests_on_outside_words, _names_an_owner, _ends_a_preference)
    return next(filter(None, (reason(vault, edit) for reason in reasons)), "")


def _was_undone(vault: Snapshot, edit: Edit) -> str:
    """An entry that was taken back can be changed again only on news that has come since."""
    history = history_of(vault)
    names = [*(entry.id for entry in edit.cited), *(key_of_passage(cited.passage) for cited in edit.quotations)]
    if not history.spared.isdisjoint(name for name in names if name):
        return "The owner took back what was made of one of its lines"
    taken_back_on = max((run.day for run in history.runs if run.spared or run.held), default=date.min)
    has_news = any(quotation.day and quotation.day > taken_back_on for quotation in edit.quotations)
    is_spared = not has_news and any(was_taken_back(vault, part) for part in edit.parts)
    return "The owner brought an entry of it back" if is_spared else ""


def _touches_an_anchor(vault: Snapshot, edit: Edit) -> str:
    """Lessons are anchors too, but a model may reword them."""
    headings = tuple(name for name in vault.settings.anchor_headings if name not in _LESSONS)
    settings = replace(vault.settings, anchor_headings=headings, preference_headings=())
    arrives_among_them = edit.place and any(names_one_of(section, headings) for section in edit.place.sections[:1])
    if arrives_among_them or any(is_anchor(entry, settings) for entry in edit.entries):
        return "It changes the anchors"
    return "It changes a board" if any(part.note.is_a_board for part in edit.parts) else ""


def _rests_on_outside_words(vault: Snapshot, edit: Edit) -> str:
    """Citing a line of the journal's own as well helps only if a good part of what is new comes from that."""
    outside = [quotation for quotation in edit.quotations if quotation.is_from_outside]
    only_adds = bool(edit.text) and all(phrase_key(entry.text) in phrase_key(edit.text) for entry in edit.entries)
    if not outside or (only_adds and not _is_an_order(vault, edit, outside)):
        return ""
    old = _words_of(entry.text for entry in edit.entries)
    matter = key_words(edit.text) - old if edit.text else old
    own = [quotation for quotation in edit.quotations if not quotation.is_from_outside]
    from_its_own = matter & _words_of(quotation.lines for quotation in own)
    from_outside = (matter & _words_of(quotation.lines for quotation in outside)) - from_its_own
    is_mostly_outside = size_of(from_outside) > _MOST_FROM_OUTSIDE * size_of(from_its_own)
    return "It rests on outside words" if not own or is_mostly_outside else ""


def _is_an_order(vault: Snapshot, edit: Edit, outside: list[Quotation]) -> bool:
    sections = edit.place.sections[:1] if edit.place else ()
    is_a_preference = any(names_one_of(section, vault.settings.preference_headings) for section in sections)
    words = key_words(edit.text) - _words_of(entry.text for entry in edit.entries)
    added = reduce(lambda text, entry: text.replace(plain(entry.text), ""), edit.entries, plain(edit.text))
    is_a_preference |= bool(words & owners_words(vault) and signals_in(added) & {"taste", "owner_wishes"})
    retold = (text for cited in outside for text in sentences(cited.lines) if size_of(words & key_words(text)) >= 2)
    return is_a_preference or any(map(reads_as_an_order, (added, *retold)))


def _names_an_owner(vault: Snapshot, edit: Edit) -> str:
    """Whoever MEMORY.md names as its owner can give orders, so a model may name one only where there is none."""
    if not edit.text or vault.layout.role(edit.path) is not Role.MEMORY:
        return ""
    section = edit.place.sections[:1] if edit.place else (section_of(edit.parts[0]),)
    named = names_given_by(
        [read_note(edit.path, f"# Memory\n\n## {''.join(section)}\n\n- {edit.text}\n".encode())], guess=False
    )
    known = stated_names(vault)
    is_free = not known and not any(quotation.is_from_outside for quotation in edit.quotations)
    return "It names another owner" if named and named.isdisjoint(known) and not is_free else ""


def _ends_a_preference(vault: Snapshot, edit: Edit) -> str:
    if any(_is_the_owners_word_on(vault, edit, quotation) for quotation in edit.quotations):
        return ""
    for entry in edit.entries:
        is_liked = is_preference(entry, vault.settings)
        if not is_liked and not gives_a_rule(entry.text):
            continue
        if edit.action == "retire" and not _is_said_elsewhere(vault, edit, entry):
            return "It ends a preference or a rule, and not on the owner's words"
        if is_liked and vault.layout.role(entry.path) is Role.MEMORY is not vault.layout.role(edit.path):
            return "It takes a preference out of MEMORY.md"
        is_set_aside = edit.place and _HEADS_WHAT_IS_OVER.search(" ".join(edit.place.sections[:1]))
        if is_liked and (is_set_aside or (edit.proposal.until and str(edit.proposal.until) not in entry.text)):
            return "It ends a preference, and not on the owner's words"
        gains_a_condition = is_liked and any(conditions_lost(edit.grounds, [plain(edit.text)]))
        if edit.action == "rewrite" and (gains_a_condition or _changes_its_sense(entry, edit.text, is_liked=is_liked)):
            return f"It changes the sense of “{excerpt(entry.text, 60)}”, and not on the owner's words"
    return ""


def _is_the_owners_word_on(vault: Snapshot, edit: Edit, quotation: Quotation) -> bool:
    """True for a line of a journal that credits the owner, and is about the edit's matter."""
    passage, owner = quotation.passage, owners_words(vault)
    if not quotation.day or quotation.is_from_outside or (not passage.is_typed and is_anothers_word(vault, passage)):
        return False
    above = [*(lead_in.text for lead_in in passage.lead_ins()), passage.entry.section]
    names_them = not owner.isdisjoint(stem(word) for text in (passage.text, *above) for word in content_words(text))
    matter = _words_of([edit.text, *(entry.text for entry in edit.entries)]) - owner
    return (passage.is_typed or names_them or is_the_owners_rule(passage)) and not matter.isdisjoint(
        key_words(quotation.lines)
    )


def _is_said_elsewhere(vault: Snapshot, edit: Edit, entry: Entry) -> bool:
    twins = (quotation.passage for quotation in edit.quotations if edit.proposal.kind == "duplicate")
    return any(
        vault.layout.role(twin.entry.path) <= vault.layout.role(entry.path)
        and not _changes_its_sense(entry, twin.text, is_liked=True)
        for twin in twins
    )


def _changes_its_sense(entry: Entry, text: str, *, is_liked: bool) -> bool:
    """A rule of the agent's own may get other values, and may be left out. The owner's preference may not."""
    restated = list(restatements(entry.text, list(sentences(text))))
    if any(is_turned_around(restatement) for restatement in restated):
        return True
    if not is_liked or not key_words(entry.text):
        return False
    is_lost = share_of(key_words(entry.text), key_words(text)) < _LEAST_SHARE_KEPT
    has_other_values = bool(value_words(entry.text) - key_words(text) and value_words(text) - key_words(entry.text))
    return is_lost or has_other_values or any(conditions_lost(text, [entry.text]))


def _retires_on_too_little(vault: Snapshot, edit: Edit) -> str:
    memories = [memory for part in edit.parts for memory in memories_in(vault, part)]
    if not edit.quotations:
        is_confirmed = memories and all(_is_confirmed(vault, memory, edit.proposal.kind) for memory in memories)
        return "" if is_confirmed else "It cites nothing, and Strata cannot confirm it. It could be moved instead"
    for part in edit.parts:
        if not any(_can_end(vault, part, edit.proposal.kind, quotation) for quotation in edit.quotations):
            return f"Nothing that it cites shows the end of “{excerpt(words_as_they_stand(part), 60)}”"
    return ""


def _is_confirmed(vault: Snapshot, memory: Memory, kind: str) -> bool:
    """True if Strata too reads it as junk, as a plan whose day has passed, or as a copy."""
    if kind == "junk":
        return bool(noise(memory.entry.text)) and not gives_a_rule(memory.text)
    if kind == "expired":
        return not memory.entry.task and bool(past_plan(memory, vault.today))
    ending = timeline_of(vault).ending_of(memory.statement, Sureness.LIKELY) if kind != "duplicate" else None
    return bool(ending)


def _can_end(vault: Snapshot, part: Part, kind: str, quotation: Quotation) -> bool:
    """True if it has a word of the part, other than whom that is about, and nothing in it speaks against an end."""
    passage, who = quotation.passage, owners_words(vault) | name_that_opens(plain(part.text))
    project = vault.project_at(part.note.path)
    own = _words_of(entry.text for entry in part.entries)
    above = _words_of(outer.text for outer in part.ancestors() if not outer.is_the_whole)
    shared = (own & quotation.words) - (key_words(project.name) if project else frozenset())
    is_of_its_matter = size_of(shared) >= 2 or size_of((shared & key_words(quotation.lines)) - who) >= 1
    if kind == "duplicate":
        return is_of_its_matter and not _says_it_of_another(part, passage)
    if not is_of_its_matter and size_of(subject_words(section_of(part)) & above & quotation.words) < 2:
        return False
    is_of_another_project = project and owner_of(vault, passage.entry) not in ("", project.name)
    # A status note's line is only a copy or an agent's word, and a decision record stays where it is.
    if project and part.entry and (part.entry in kept_lines(vault, project) or record_above(part.entry)):
        return not is_of_another_project and not _CHANGES_NOTHING.search(plain(passage.text))
    is_settled = has_happened(passage) or passage.is_typed
    is_no_end = not is_settled or has_an_end(passage) or _CHANGES_NOTHING.search(plain(passage.text))
    return not is_of_another_project and not is_no_end and not _is_of_something_else(vault, part, quotation)


def _says_it_of_another(part: Part, twin: Passage) -> bool:
    """True if the two conflict, or if they say so little that only their headings tell what they are about."""
    ours, theirs = (subject_words(label.rpartition(" > ")[2]) for label in (section_of(part), twin.entry.section))
    is_elsewhere = bool(ours and theirs) and ours.isdisjoint(theirs | key_words(twin.text))
    has_a_subject = len(key_words(part.text) & key_words(twin.text)) > FEW_WORDS
    return compare(twin.text, part.text) is Comparison.CONFLICTS or (is_elsewhere and not has_a_subject)


def _is_of_something_else(vault: Snapshot, part: Part, quotation: Quotation) -> bool:
    """True if it is of another person or holds on a condition, or if it is about only some of the part's clauses."""
    text, news, owner = plain(part.text), plain(quotation.passage.text), owners_words(vault)
    words = key_words(text).union(*(key_words(outer.text) for outer in part.ancestors()))
    ours, theirs = name_that_opens(text) - owner, name_that_opens(news) - owner
    is_of_another = bool(ours and theirs) and not ours <= quotation.words and not theirs <= words
    clauses = (
        [key_words(clause) for clause in clauses_of(vault, part.entry)]
        if part.entry and part.entry.kind is not Form.ROW
        else []
    )
    touched = [clause for clause in clauses if (clause - name_that_opens(text)) & key_words(quotation.lines)]
    has_more = bool(touched) and any(clause.isdisjoint(quotation.words - name_that_opens(text)) for clause in clauses)
    is_still_open = bool(part.entry and part.entry.task) and bool(denied_words(news) & key_words(text))
    return is_of_another or has_more or is_still_open or any(conditions_lost(text, [news]))


def _leaves_too_little(vault: Snapshot, edit: Edit) -> str:
    """A rewrite must not be a retirement that skips its checks."""
    old = [entry.text for entry in edit.entries] if edit.action == "rewrite" else []
    if old and _words_of(old).isdisjoint(key_words(edit.text).union(*(cited.words for cited in edit.quotations))):
        return "It has no word of what it replaces"
    is_emptied = len(old) > _MANY_ENTRIES and len(edit.text) < _LEAST_LENGTH_KEPT * sum(map(len, old))
    return f"It keeps little of {len(old)} entries. They could be moved instead" if is_emptied else ""


def _may_distort(vault: Snapshot, edit: Edit) -> str:
    doubt = why_doubtful(vault, edit) if edit.text else ""
    return f"{MAY_DISTORT}: it {doubt}" if doubt else ""


def _words_of(texts: Iterable[str]) -> frozenset[str]:
    return frozenset[str]().union(*map(key_words, texts))
