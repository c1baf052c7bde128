"""A proposal with no action: from the last two days to L3, and never unasked."""

import re
from collections.abc import Iterator

from strata.judge.judgement import Judgement, suggest
from strata.language.words import content_words, phrase_key
from strata.markdown.entries import read_note
from strata.markdown.lines import blanked
from strata.markdown.quoting import as_entry, excerpt, plain
from strata.markdown.secrets import readable, redact
from strata.memory.filing import NOTES, note_for
from strata.memory.projects import project_named
from strata.memory.visibility import SUGGESTION, View
from strata.model.suggestion import Place
from strata.records.curation import recent_without_action
from strata.records.state import ProposalWithoutAction
from strata.vault.layout import Role
from strata.vault.snapshot import Snapshot


def without_action(vault: Snapshot) -> Iterator[Judgement]:
    for proposal in recent_without_action(vault):
        # As plain text, a model's words can link to, embed and run nothing.
        text = as_entry(excerpt(redact(proposal.text), 400).replace("<", "‹").replace("[", "(").replace("]", ")"))
        place, entries = _quoted(vault, proposal), read_note("", f"- {text}".encode()).entries
        if place and entries:
            project = project_named(vault, proposal.project) or project_named(vault, text)
            reason = f"Proposed by your model. {excerpt(redact(proposal.reason), 200)}".strip()
            yield suggest(
                text,
                move=("L4", "L3"),
                reason=reason,
                evidence=[place],
                destination=note_for(vault, entries[0], project),
                worth=2.5,
                sections=NOTES,
            )


def last_two_days(view: View) -> dict[str, str]:
    """The text of the journals and the inbox, by path."""
    vault = view.vault
    notes = {note.path: note for _, note in vault.recent_journals(1)}
    for inbox in vault.notes(Role.INBOX):
        if inbox.entries:
            # The next daily run keeps the inbox under this name.
            notes[vault.own_path(f"{vault.layout.paths.inbox_snapshots}/{vault.today}.md", "inbox-snapshot")] = inbox
    return {path: re.sub(r"(?m) +$", "", view.body_of(note)) for path, note in notes.items()}


def quotes(text: str, quote: str) -> bool:
    return len(content_words(quote)) >= 2 and phrase_key(plain(quote)) in phrase_key(plain(text))


def _quoted(vault: Snapshot, proposal: ProposalWithoutAction) -> Place | None:
    if not vault.exists(proposal.path):
        return None
    note = vault.note(proposal.path)
    lines = readable(blanked(note.shown, View(vault, SUGGESTION).private_spans(note))).split("\n")
    for length in (1, 8):
        for number in range(len(lines) - 1, -1, -1):
            if quotes(" ".join(lines[number : number + length]), proposal.quote):
                return Place(proposal.path, number + 1, number + 1)
    return None
