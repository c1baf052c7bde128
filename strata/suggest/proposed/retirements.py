"""What a model would archive or reword. It is certain only where Strata sees the grounds too, and nothing against."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import date

from strata.language.compare import Comparison, compare
from strata.language.key_words import key_words, share_of, size_of
from strata.language.literals import literals_not_in
from strata.language.noise import noise
from strata.language.signals import Signal
from strata.language.words import phrase_key
from strata.markdown.definitions import with_definitions
from strata.markdown.parts import Part, parts_of, with_what_they_empty
from strata.markdown.quoting import plain
from strata.markdown.tags import PIN, hashtags
from strata.memory.clauses import clauses_of
from strata.memory.movable import holds_a_pin, must_stay
from strata.memory.verdicts import verdicts
from strata.memory.visibility import SUGGESTION, View
from strata.model.change import digest_of
from strata.model.errors import DroppedError
from strata.model.note import Entry, Form
from strata.model.statement import Statement
from strata.model.suggestion import ARCHIVE, Place, Suggestion, suggestion_id
from strata.records.archive import todays_archive
from strata.records.curation import curation_of
from strata.records.proposal import Proposal, Target
from strata.statements.kinds import gives_a_rule, has_an_end, is_anothers_word, is_the_owners_rule
from strata.statements.standalone import retold
from strata.statements.store import journal_statements
from strata.statements.subjects import subject_words
from strata.suggest.judgement import words_as_they_stand
from strata.suggest.outdated.expired import past_plan
from strata.suggest.outdated.survey import Memory, Outdated, memories_in, place_of_part
from strata.suggest.proposed.distortions import name_that_opens, owners_words
from strata.suggest.proposed.quotations import NOT_FOUND, Quotation, quotations_of
from strata.suggest.proposed.wording import checked_text, reason_of
from strata.timeline.relate import relate
from strata.timeline.relations import Sureness
from strata.timeline.timeline import earliest_day_of, timeline_of
from strata.vault.layout import STRATUM_NAMES
from strata.vault.snapshot import Snapshot, remembered

_LONGEST_REWRITE = 2_000

_SETS_A_CONDITION = Signal("sets_a_condition")
_CHANGES_NOTHING = Signal("changes_nothing")

_LONGEST_CERTAIN_ENTRY = 300
"""A longer entry says more than one thing, and the rest may still hold."""


class CompatibleRetirements:
    """Keeps suggestions apart, so that all can be accepted: no entry goes twice, and no copy goes with its twin."""

    def __init__(self, candidates: list[Outdated]) -> None:
        self._going: set[Entry] = set()
        self._staying: set[Entry] = set()
        self.chosen: list[Outdated] = []
        for outdated in candidates:
            self.add(outdated)

    def clashes(self, outdated: Outdated) -> bool:
        if not self._going.isdisjoint([*outdated.entries, *outdated.entries_of_its_twin]):
            return True
        return not self._staying.isdisjoint(outdated.entries)

    def add(self, outdated: Outdated) -> None:
        if not self.clashes(outdated):
            self.chosen.append(outdated)
            self._going.update(outdated.entries)
            self._staying.update(outdated.entries_of_its_twin)


@remembered
def retirements(vault: Snapshot) -> list[Outdated]:
    """The suggestions from all proposals that still hold: the latest day's first, in the order of their answer."""
    candidates = []
    for proposal in sorted(curation_of(vault).proposals, key=lambda proposal: proposal.day, reverse=True):
        if proposal.action != "add":
            with suppress(DroppedError):
                candidates += retirement(vault, proposal)
    return CompatibleRetirements(candidates).chosen


def retirement(vault: Snapshot, proposal: Proposal) -> list[Outdated]:
    """One suggestion for a rewrite, and else one for each run of neighbours."""
    parts = _parts_named(vault, proposal.targets)
    if any(must_stay(vault, part) for part in parts):
        raise DroppedError("an entry of it must stay where it is, as when a link leads to it")
    kind_in_the_ledger = "rewrite" if proposal.action == "rewrite" else proposal.kind
    if any(verdicts(vault).keeps(part.entries, kind_in_the_ledger) for part in parts):
        raise DroppedError("the owner has turned that down")
    quotation = _grounds(vault, proposal, parts) if proposal.quote else None
    if proposal.action == "rewrite":
        candidates = [_rewrite(vault, proposal, parts, quotation)]
    else:
        if proposal.kind == "duplicate" and not quotation and len(parts) > 1:
            raise DroppedError("it could archive both copies: name the one that goes, and quote the one that stays")
        candidates = [_retired(vault, proposal, run, quotation) for run in _in_runs(vault, parts)]
    if not (unsettled := [outdated for outdated in candidates if not verdicts(vault).has(outdated.suggestion.id)]):
        raise DroppedError("the owner has settled that")
    return unsettled


def target_of(vault: Snapshot, entry: Entry) -> Target:
    """A proposal's name for the entry. It counts the numbered copies, so the last cannot inherit the first's fate."""
    note = vault.note(entry.path)
    copies = sum(other.text == entry.text for other in note.entries)
    words = [f"{member.task} {member.text}" for member in note.family(entry)]
    return Target(entry.path, entry.id, digest_of("\n".join([str(copies), *words]).encode()))


def _parts_named(vault: Snapshot, targets: Sequence[Target]) -> list[Part]:
    """The outermost parts that the targets name, in their notes' order."""
    parts = {_part_named(vault, target) for target in targets}
    outermost = (part for part in parts if parts.isdisjoint(part.ancestors()))
    return sorted(outermost, key=lambda part: (part.note.path, part.start))


def _part_named(vault: Snapshot, target: Target) -> Part:
    parts = parts_of(vault.note(target.path)).walk() if vault.exists(target.path) else ()
    part = next((part for part in parts if part.entry and part.entry.id == target.id), None)
    if not part or not part.entry or target_of(vault, part.entry) != target:
        raise DroppedError("an entry of it has changed, or cannot be taken out by itself")
    return part


def _in_runs(vault: Snapshot, parts: list[Part]) -> list[list[Part]]:
    """The parts in runs of neighbours. A whole list or section is one neighbour to the next."""
    blocks = with_what_they_empty(parts, lambda outer: not must_stay(vault, outer))
    runs: list[list[Part]] = []
    above = None
    for block in sorted(blocks, key=lambda block: (block.note.path, block.start)):
        if not above or above.note is not block.note or block.note.data[above.end : block.start].strip():
            runs.append([])
        runs[-1] += [part for part in parts if block.holds(part)]
        above = block
    return runs


def _grounds(vault: Snapshot, proposal: Proposal, parts: list[Part]) -> Quotation:
    """The first quotation that can be its grounds. An entry can show by itself that it is junk or has expired."""
    cause = NOT_FOUND
    leaving = {entry for part in parts for entry in part.entries}
    needs_another = proposal.action == "retire" and proposal.kind not in ("junk", "expired")
    for quotation in quotations_of(vault, proposal):
        if needs_another and any(passage.entry in leaving for passage in quotation.passages):
            cause = "its quote is from the entry itself, and not from what makes that outdated"
        elif needs_another and quotation.day and proposal.kind == "duplicate":
            cause = "its quote is from a journal, and not from a memory that stays"
        elif quotation.day and any(
            earliest_day_of(vault, memory.statement) > quotation.day for memory in _memories(vault, parts)
        ):
            cause = "its quote is older than the entry"
        else:
            return quotation
    raise DroppedError(cause)


def _retired(vault: Snapshot, proposal: Proposal, run: list[Part], quotation: Quotation | None) -> Outdated:
    """The suggestion to archive one run. It is certain only where Strata can see the grounds too."""
    must_wait = proposal.is_doubtful or any(holds_a_pin(vault, part) for part in run)
    certain = not must_wait and all(
        is_sure(vault, memory, proposal.kind, quotation) for memory in _memories(vault, run)
    )
    newer, view = None, View(vault, SUGGESTION)
    if quotation and proposal.kind == "superseded":
        newer = retold(quotation.passage, quotation.day, lambda passage: view.shows(passage.entry)).text
    place = Place(run[0].note.path, run[0].line, run[-1].last_line)
    evidence = (place, quotation.place) if quotation else (place,)
    suggestion = _suggestion(vault, proposal, run, evidence, newer, certain=certain)
    return Outdated(suggestion, run[0], _quoted_part(vault, quotation) if quotation else None, tuple(run[1:]))


def _rewrite(vault: Snapshot, proposal: Proposal, parts: list[Part], quotation: Quotation | None) -> Outdated:
    """The suggestion to put new words in place of a pinned entry, or else of the highest. The tags are kept."""
    entries = [entry for part in parts for entry in part.entries]
    if why := _why_no_rewrite(vault, proposal, parts):
        raise DroppedError(why)
    old = [text for entry in entries for text in (entry.text, *(heading.text for heading in entry.headings))]
    text = checked_text(vault, proposal.text, "\n".join([*old, quotation.grounds if quotation else ""]))
    view = View(vault, SUGGESTION)
    if not view.shows_words(text):
        raise DroppedError("it was withdrawn")
    others = (entry for entry in parts[0].note.entries if entry not in entries and view.shows(entry))
    if any(phrase_key(entry.text) == phrase_key(text) for entry in others):
        raise DroppedError("another entry already says it: retire these as its duplicates")
    tags = {tag for entry in entries for tag in hashtags(entry.text) & entry.tags} - hashtags(text)
    text = " ".join([text, *(tag if tag == PIN else f"#{tag}" for tag in sorted(tags))])
    if [text] == [entry.text for entry in entries]:
        raise DroppedError("it changes nothing")
    parts = sorted(parts, key=lambda part: (vault.layout.role(part.note.path), not holds_a_pin(vault, part)))
    evidence = (*map(place_of_part, parts), *([quotation.place] if quotation else []))
    suggestion = _suggestion(vault, proposal, parts, evidence, text, certain=False)
    return Outdated(suggestion, parts[0], None, tuple(parts[1:]))


def _why_no_rewrite(vault: Snapshot, proposal: Proposal, parts: list[Part]) -> str:
    """Why they cannot be rewritten, or nothing. One line must replace all that goes, and the model must name it all."""
    entries = [entry for part in parts for entry in part.entries]
    objections = {
        f"it rewrites more than {_LONGEST_REWRITE:,} characters at once": (
            sum(len(entry.text) + 3 for entry in entries) > _LONGEST_REWRITE
        ),
        "its entries do not belong to one project": len({vault.project_at(entry.path) for entry in entries}) > 1,
        "its entries' check boxes differ": len({part.entry.task for part in parts if part.entry}) > 1,
        "an entry of it has a subject, and gets a new value from `remember`": any(
            "subject" in entry.fields for entry in entries
        ),
        "an entry of it has entries under it, which it does not name": len(entries) > len(proposal.targets),
        "an entry of it is a table's row, or has a code block, a footnote or a link's definition": any(
            map(_is_more_than_a_line, parts)
        ),
    }
    return next((why for why, holds in objections.items() if holds), "")


def _is_more_than_a_line(part: Part) -> bool:
    source = part.source()
    is_a_row = any(entry.kind is Form.ROW for entry in part.entries)
    return is_a_row or b"```" in source or b"~~~" in source or with_definitions(part.note, source) != source


def _suggestion(
    vault: Snapshot,
    proposal: Proposal,
    parts: list[Part],
    evidence: tuple[Place, ...],
    newer: str | None,
    *,
    certain: bool,
) -> Suggestion:
    text, path = " · ".join(map(words_as_they_stand, parts)), parts[0].note.path
    names = " ".join(target.id for target in proposal.targets)
    return Suggestion(
        id=suggestion_id(f"{proposal.action} {proposal.kind} {names} {text} {proposal.text}"),
        from_stratum=STRATUM_NAMES[vault.layout.role(path)],
        to_stratum=ARCHIVE,
        text=text,
        reason=reason_of(proposal),
        evidence=evidence,
        destination=todays_archive(vault),
        kind=proposal.kind,
        certain=certain,
        replacement=newer,
        is_a_rewrite=proposal.action == "rewrite",
    )


def _memories(vault: Snapshot, parts: list[Part]) -> list[Memory]:
    return [memory for part in parts for memory in memories_in(vault, part)]


def _quoted_part(vault: Snapshot, quotation: Quotation) -> Part | None:
    entry = quotation.passage.entry
    if not vault.layout.role(entry.path).is_live:
        return None
    return next((part for part in parts_of(vault.note(entry.path)).walk() if part.entry is entry), None)


def is_sure(vault: Snapshot, memory: Memory, kind: str, quotation: Quotation | None) -> bool:
    if len(memory.text) > _LONGEST_CERTAIN_ENTRY or memory.part.children or b"```" in memory.part.source():
        return False
    if kind == "junk":
        return bool(noise(memory.entry.text)) and not gives_a_rule(memory.text)
    if kind == "expired":
        return not memory.entry.task and bool(past_plan(memory, vault.today))
    if not quotation or not quotation.is_a_fact_in_its_own_words:
        return False
    return _is_a_copy(memory, quotation) if kind == "duplicate" else _is_ended_by(vault, memory, kind, quotation)


def _is_a_copy(memory: Memory, quotation: Quotation) -> bool:
    """True if its twin is in the same note, under no other subject, and says all that it does."""
    twin, statement = quotation.passage, memory.statement
    if twin.entry.path != statement.path or literals_not_in(statement.text, quotation.grounds):
        return False
    is_of_its_subject = subject_words(statement.subject) - statement.words <= quotation.words
    return is_of_its_subject and compare(twin.text, memory.text) in (Comparison.SAME, Comparison.SAYS_MORE)


def _is_ended_by(vault: Snapshot, memory: Memory, kind: str, quotation: Quotation) -> bool:
    """True if the quoted news ends the entry's one statement, is recent, and still stands."""
    passage, statement, news = quotation.passage, memory.statement, quotation.statement
    if not news or not quotation.is_recent or news.project not in ("", statement.project):
        return False
    if len(clauses_of(vault, memory.entry)) > 1 or not _shares_its_matter(vault, memory, quotation):
        return False
    # Only the owner ends a rule, and the passage may be written in the entry's place.
    is_the_owners = is_the_owners_rule(passage) and not is_anothers_word(vault, passage)
    if (gives_a_rule(memory.text) or gives_a_rule(passage.text)) and not is_the_owners:
        return False
    # A new rule can end an old one without saying so, but it ends no fact.
    is_rule_for_rule = is_the_owners and gives_a_rule(memory.text) and size_of(statement.words & quotation.words) >= 2
    if not (is_rule_for_rule or _tells_of_an_end(memory, kind, news)) or _subjects_differ(vault, memory, quotation):
        return False
    is_overturned = timeline_of(vault).ending_of(news, Sureness.POSSIBLE)
    return not has_an_end(passage) and not is_overturned and not _is_mentioned_after(vault, statement, news)


def _tells_of_an_end(memory: Memory, kind: str, news: Statement) -> bool:
    """True if the news says that something is done, over or different. A shared word only shows a shared topic."""
    text, statement = plain(news.text), memory.statement
    conditions = (match[match.lastindex or 0] for match in _SETS_A_CONDITION.matches(text))
    if any(not key_words(condition) <= statement.words | statement.setting for condition in conditions):
        return False
    if news.is_done and (kind == "finished" or memory.entry.task):
        return True
    if memory.entry.task or _CHANGES_NOTHING.search(text):
        return False
    relation = relate(statement, news)
    return relation.is_an_ending if relation else bool(news.updates) or news.ends_a_wait


def _is_mentioned_after(vault: Snapshot, statement: Statement, news: Statement) -> bool:
    """True if a journal of a later day has most of its words, whatever it says of them."""
    later = (other for other in journal_statements(vault) if (other.day or date.min) > (news.day or date.min))
    return any(share_of(statement.words, other.words) > 2 / 3 for other in later)


def _subjects_differ(vault: Snapshot, memory: Memory, quotation: Quotation) -> bool:
    """True if either opens with a name, not the owner's, that the other does not have."""
    owner, statement = owners_words(vault), memory.statement
    ours, theirs = name_that_opens(memory.text) - owner, name_that_opens(plain(quotation.passage.text)) - owner
    return not ours <= quotation.words or not theirs <= statement.words | statement.setting


def _shares_its_matter(vault: Snapshot, memory: Memory, quotation: Quotation) -> bool:
    """True if the quoted lines have a word of it, other than whom or which project it is about."""
    who = owners_words(vault) | key_words(memory.statement.project)
    shared = (memory.statement.words & key_words(quotation.lines)) - who
    opening = key_words(memory.text.partition(" ")[0]) if not memory.entry.title else frozenset()
    return size_of(shared) >= 2 or size_of(shared - opening) >= 1
