"""Passes a private mark on to the copies that Strata made while the text was public."""

import re
from collections.abc import Iterable, Iterator

from strata.language.words import phrase_key
from strata.markdown.definitions import with_definitions
from strata.markdown.exposure import private_tag_for
from strata.markdown.extent import home_of, source_of
from strata.markdown.lines import overlaps
from strata.markdown.quoting import plain
from strata.markdown.removal import removal
from strata.memory.lifetimes import lifetimes
from strata.memory.private_copies import (
    behind_private_entries,
    is_a_private_place,
    is_private_record,
    notes_with_marks,
    private_copies_in,
    private_entries_by_journal,
)
from strata.memory.sources import without_marks
from strata.memory.visibility import is_private_line
from strata.model.change import Action, Care, Change, Splice
from strata.model.home import Home
from strata.model.note import Entry, Heading, Note
from strata.plans.decay import add_to_archive
from strata.plans.plan import Plan, edit
from strata.records.archive import (
    Label,
    archived,
    format_record,
    records_in,
    todays_archive,
    with_a_private_label,
    withdrawn,
)
from strata.records.curation import all_proposals
from strata.records.generated_notes import with_body
from strata.records.history import history_of
from strata.records.ledgers import VERDICTS, without_its_text
from strata.records.proposal import Proposal
from strata.vault.layout import LIVE, Role
from strata.vault.snapshot import Snapshot
from strata.work.lines import quotable_sentences

_PRIVATE = "(private)"
_QUOTING_KINDS = ("report", "inbox-snapshot", "waiting")
_WORDS_OF_A_QUOTE = 5
_FEWEST_WORDS_OF_AN_ENTRY = 3
_LINE_MARKERS = re.compile(r"[>\s]*(?:[-+] ?)*")
_AROUND_A_QUOTE = re.compile(r"\[\[.*?\]\]|\[\w+::.*?\]|\^\w+|[:;,] |[“”()→]")


def mark_copies(plan: Plan) -> None:
    """What it filed or moved gets `#private` or, in L1, is archived. What it archived gets a private label."""
    for path in plan.vault.paths_of(*LIVE):
        _tag(plan, plan.vault.note(path))
    if _newly_marked(plan.vault):
        for path in dict.fromkeys(record.path for record in (*archived(plan.vault), *withdrawn(plan.vault))):
            note = plan.vault.note(path)
            records = [one for one in records_in(note) if not one.private and is_private_record(plan.vault, one)]
            change = Change(path, note.data, tuple(with_a_private_label(note, one) for one in records), Care.OUTPUT)
            plan.attempt([change], [Action("hidden", path, f"private entry {one.id}", one.id) for one in records])


def clear_quotes(plan: Plan) -> None:
    """Takes private words out of earlier reports, summaries, copies of the inbox and verdicts."""
    vault = plan.vault
    if not (marked := _newly_marked(vault)):
        return
    words = _PrivateWords(vault, marked)
    journals = [*(note.path for note in marked), *private_entries_by_journal(vault)]
    days = {str(vault.layout.day_of(path)) for path in journals}
    for note in (vault.note(path) for path in vault.paths if vault.outlines[path].generated):
        kind = note.value("strata")
        if kind == VERDICTS.kind:
            clear = without_its_text
        elif kind in _QUOTING_KINDS or (kind == "summary" and note.value("date") in days):
            clear = _without_its_words
        else:
            continue
        lines = note.data[note.body_start :].decode().split("\n")
        body = "\n".join(clear(line) if words.are_quoted_in(line) else line for line in lines)
        plan.attempt([Change(note.path, note.data, (Splice(0, len(note.data), with_body(note, body)),), Care.OUTPUT)])


def _newly_marked(vault: Snapshot) -> list[Note]:
    """The notes with private text that have changed since the last run."""
    known = history_of(vault).state.private_notes
    changed = (vault.note(path) for path, digest in notes_with_marks(vault).items() if known.get(path) != digest)
    return [note for note in changed if note.private]


def _tag(plan: Plan, note: Note) -> None:
    copies = [*private_copies_in(plan.vault, note.path).values(), *_moved_from_a_private_place(plan.vault, note)]
    outermost = [entry for entry in dict.fromkeys(copies) if entry.parent not in copies]
    if outermost and plan.is_busy(note.path):
        plan.defer(note.path)
    elif outermost and plan.vault.layout.role(note.path) is Role.MEMORY:
        _archive(plan, note, outermost)
    elif outermost:
        tags = tuple(private_tag_for(note, entry) for entry in outermost)
        actions = [Action("hidden", note.path, f"a private entry at line {entry.line}") for entry in outermost]
        plan.attempt([Change(note.path, note.data, tags, Care.RECORD)], actions)


def _archive(plan: Plan, note: Note, entries: list[Entry]) -> None:
    """A host loads L1 whole, whatever is marked there."""
    vault = plan.vault
    labels = {entry: Label(home_of(note, entry), vault.today, private=True) for entry in entries}
    records = [format_record(labels[entry], with_definitions(note, source_of(note, entry))) for entry in entries]
    departure = edit(note, *removal(note, entries), destination=todays_archive(vault))
    actions = [
        Action("archived", note.path, f"private entry {entry.id} (its source is private now)", entry.id)
        for entry in entries
    ]
    plan.attempt([add_to_archive(vault, records), departure], actions)


def _moved_from_a_private_place(vault: Snapshot, note: Note) -> Iterator[Entry]:
    """`tidy` moves entries under copies of their headings, of which the originals may have been marked since."""
    for memory in (memory for memory in vault.notes(Role.MEMORY) if memory.private and memory is not note):
        for entry in (entry for entry in note.entries if entry.section and not entry.private):
            home = Home(
                memory.path, entry.kind, tuple((head.level, head.text) for head in entry.headings if head.level > 1)
            )
            if is_a_private_place(memory, home) and lifetimes(vault).of(entry).origin == memory.path:
                yield entry


def _without_its_words(line: str) -> str:
    markers = _LINE_MARKERS.match(line)
    return (markers[0] if markers else "") + _PRIVATE


class _PrivateWords:
    """A line quotes private text if it has five of its words in a row, or a title or a short entry as a whole."""

    def __init__(self, vault: Snapshot, notes: list[Note]) -> None:
        entries = [entry for note in notes for entry in note.entries if entry.private]
        records = [record for record in archived(vault) if record.private]
        entries += [entry for record in records for entry in record.entries]
        entries += behind_private_entries(vault)
        texts = [without_marks(text) for entry in entries for text in (entry.text, entry.title)]
        journals = (entry for entry in entries if vault.layout.role(entry.path) is Role.JOURNAL)
        sources = (vault.note(entry.path).bytes_of(entry).decode() for entry in journals)
        texts += [without_marks(sentence) for source in sources for sentence in quotable_sentences(source)]
        texts += [without_marks(head.text) for note in notes for head in note.headings if _is_private(note, head)]
        whole = phrase_key(plain(" ".join(texts)))
        texts += [one.text for one in all_proposals(vault) if one.quote and phrase_key(plain(one.quote)) in whole]
        texts += [one.text for one in all_proposals(vault) if _cites_a_private_line(vault, one)]
        public = [entry for note in (*notes, *vault.notes(*LIVE)) for entry in note.entries if not entry.private]
        public = [entry for entry in public if entry not in behind_private_entries(vault)]
        self._runs = _runs_in(texts) - _runs_in(text for entry in public for text in (entry.text, entry.title))
        self._short_entries = [run for run in self._runs if _FEWEST_WORDS_OF_AN_ENTRY <= len(run) < _WORDS_OF_A_QUOTE]

    def are_quoted_in(self, line: str) -> bool:
        if line.startswith(("#", "`")):
            return False
        key = phrase_key(plain(line))
        if any(f" {' '.join(run)} " in key for run in self._short_entries):
            return True
        return not self._runs.isdisjoint(_runs_in([line, *_AROUND_A_QUOTE.split(line.rpartition("` ")[2])]))


def _cites_a_private_line(vault: Snapshot, proposal: Proposal) -> bool:
    return any(is_private_line(vault, citation.path, citation.line) for citation in proposal.cited)


def _is_private(note: Note, heading: Heading) -> bool:
    return overlaps(note.private, heading.start, heading.end)


def _runs_in(texts: Iterable[str]) -> set[tuple[str, ...]]:
    """Each row of five words in them, and each shorter text whole."""
    runs = set()
    for words in filter(None, (phrase_key(plain(text)).split() for text in texts)):
        starts = range(max(1, len(words) - _WORDS_OF_A_QUOTE + 1))
        runs |= {tuple(words[start : start + _WORDS_OF_A_QUOTE]) for start in starts}
    return runs
