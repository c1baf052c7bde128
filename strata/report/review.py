"""The review note: the best suggestions, as tasks."""

from collections.abc import Iterator, Sequence

from strata.markdown.quoting import excerpt, inert, plain, wikilink
from strata.memory.visibility import GENERATED_NOTE, View, name_of, quoted
from strata.model.note import Entry, name_of_note
from strata.model.results import Inspection
from strata.model.suggestion import ARCHIVE, QUESTION, Suggestion
from strata.model.wording import counted
from strata.records.archive import Archived
from strata.records.generated_notes import generated_note
from strata.records.review_note import ROOM_FOR_AN_ANSWER, pending_ticks, review_path, task_line
from strata.report.markup import callout, fenced, place, sentence
from strata.report.names import tally
from strata.suggest.offers import OF_A_PROJECTS_LIFE, ROUND, offers
from strata.suggest.shortcuts import Deed, Shortcut, expiring_soon, pins_for_what_was_said_again
from strata.vault.layout import Role
from strata.vault.snapshot import Snapshot

_HOW = (
    "Tick a suggestion to accept it, or put `-` in its box to reject it for good. "
    "To answer a question, type after `Answer:`. The daemon, or the next run, acts on it."
)
SAID_AGAIN = "You had to say it again"
_SHORTCUTS = {
    "About to expire": (Deed.KEEP, Deed.PIN),
    "Let go lately": (Deed.RESTORE,),
    "Recent runs": (Deed.UNDO,),
}
_NONE = "Nothing is waiting. `strata review --explain` says what counted for and against each line."


def to_review(vault: Snapshot, inspection: Inspection) -> dict[str, list[Suggestion]]:
    """By heading: the offers, a section for each note that something goes to, and what is outdated.

    The moves out of MEMORY.md are the one offer to tidy it.
    """
    sections = {
        "Questions for you": questions(vault),
        "In one step": [offer for offer in offers(vault) if offer not in questions(vault)],
    }
    for suggestion in sorted(inspection.suggestions, key=lambda suggestion: suggestion.to_stratum):
        if suggestion.kind != "demote":
            sections.setdefault(_title(vault, suggestion.destination), []).append(suggestion)
    sections["Outdated"] = [one for one in inspection.outdated if not one.is_a_rewrite]
    sections["Rewrites"] = [one for one in inspection.outdated if one.is_a_rewrite]
    return {title: suggestions for title, suggestions in sections.items() if suggestions}


def questions(vault: Snapshot) -> list[Suggestion]:
    """A model's, and those about a project's life."""
    return [offer for offer in offers(vault) if offer.kind in (QUESTION, *OF_A_PROJECTS_LIFE)]


def link_to_the_review(vault: Snapshot, inspection: Inspection) -> str:
    """Nothing, if nothing is waiting."""
    waiting = sum(map(len, to_review(vault, inspection).values()))
    return wikilink(review_path(vault), label=counted(waiting, "suggestion")) if waiting else ""


def review_note(vault: Snapshot, inspection: Inspection, diff_of_the_round: str, offered: Sequence[Shortcut]) -> str:
    """A tick that still waits is kept."""
    ticks = {tick.id: "x" if tick.accepts else "-" for tick in pending_ticks(vault)}
    sections = [
        f"## {title}\n\n"
        + "\n".join(
            line for one in suggestions for line in _lines(vault, one, ticks.get(one.id, " "), diff_of_the_round)
        ).rstrip()
        for title, suggestions in to_review(vault, inspection).items()
    ]
    parts = [callout("help", "How to review", [_HOW]), *sections] if sections else [_NONE]
    again = pins_for_what_was_said_again(vault)
    by_title = {
        title: [one for one in offered if one.deed in deeds and one not in again] for title, deeds in _SHORTCUTS.items()
    }
    for title, some in {SAID_AGAIN: again, **by_title}.items():
        lines = [_shortcut_line(vault, one, ticks.get(one.id, " ")) for one in some]
        parts += [f"## {title}\n\n" + "\n".join(lines)] if lines else []
    return generated_note("review", "\n\n".join(["# Review", *parts]), date=vault.today)


def _shortcut_line(vault: Snapshot, shortcut: Shortcut, tick: str) -> str:
    subject = shortcut.subject
    if isinstance(subject, Entry):
        why = f"which expires on {expiring_soon(vault)[subject]}" if shortcut.deed is Deed.KEEP else "for good"
        what = f"“{inert(name_of(subject))}”, {why}"
    elif isinstance(subject, Archived):
        entry = subject.entries[0]
        words = quoted(entry, 100) if View(vault, GENERATED_NOTE).shows(entry) else f"entry {entry.id}"
        what = f"“{inert(words)}”, archived on {subject.label.day} as {subject.cause or 'unused'}"
    else:
        what = f"the run of {subject.day} at {subject.started:%H:%M}, which {tally(subject.actions)}"
    return f"- [{tick}] **{shortcut.deed}** {what} `{shortcut.id}`"


def _lines(vault: Snapshot, suggestion: Suggestion, tick: str, diff: str) -> Iterator[str]:
    yield task_line(vault, suggestion, tick)
    places = [place(vault, source.path, source.line) for source in suggestion.evidence[:6] if source.line]
    if suggestion.to_stratum == ARCHIVE:
        grounds = f" See {', '.join(places[1:])}." if places[1:] else ""
        yield f"    - **{suggestion.kind.capitalize()}**, at {places[0]}. {inert(suggestion.reason)}{grounds}"
    else:
        yield f"    - {sentence(suggestion.reason)} {', '.join(places)}".rstrip()
    if suggestion.kind == QUESTION:
        yield ROOM_FOR_AN_ANSWER
    elif suggestion.kind == ROUND:
        # In a callout, so that no line of a note can pass for a tick.
        yield "\n" + callout("note", "What it would change", fenced(diff, "diff").splitlines()) + "\n"
    elif suggestion.is_a_rewrite:
        old = "<br>".join(inert(plain(text)) for text in suggestion.text.split(" · "))
        yield f"\n| Old | New |\n| --- | --- |\n| {old} | {inert(plain(suggestion.replacement or ''))} |\n"
    elif suggestion.replacement:
        yield f"    - Now: {inert(excerpt(suggestion.replacement, 300))}"


def _title(vault: Snapshot, path: str) -> str:
    name, project = name_of_note(path), vault.project_at(path)
    is_of_a_new_project = vault.layout.role(path) in (Role.CORE, Role.STATUS) and "/" in path
    owner = project.name if project else path.split("/")[-2] if is_of_a_new_project else ""
    title = inert(f"{owner}: {name}" if owner else name)
    return f"For {title}" if vault.exists(path) else f"For {title}, a new note"
