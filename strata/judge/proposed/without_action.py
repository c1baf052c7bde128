"""L4 to L3, on a model's word. It is believed only as far as its quotation can be found."""

from collections.abc import Iterable, Iterator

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
from strata.records.state import Proposal
from strata.vault.snapshot import Snapshot


def from_model(vault: Snapshot, proposals: Iterable[Proposal]) -> Iterator[Judgement]:
    for proposal in proposals:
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


def quotes(text: str, quote: str) -> bool:
    return len(content_words(quote)) >= 2 and phrase_key(plain(quote)) in phrase_key(plain(text))


def _quoted(vault: Snapshot, proposal: Proposal) -> Place | None:
    if not vault.exists(proposal.path):
        return None
    note = vault.note(proposal.path)
    lines = readable(blanked(note.shown, View(vault, SUGGESTION).private_spans(note))).split("\n")
    for length in (1, 8):
        for number in range(len(lines) - 1, -1, -1):
            if quotes(" ".join(lines[number : number + length]), proposal.quote):
                return Place(proposal.path, number + 1, number + 1)
    return None
