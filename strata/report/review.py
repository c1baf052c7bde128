"""The review note: the best suggestions, as tasks."""

from collections.abc import Iterator

from strata.markdown.quoting import excerpt, inert, plain, wikilink
from strata.model.note import name_of_note
from strata.model.results import Inspection
from strata.model.suggestion import ARCHIVE, QUESTION, Suggestion
from strata.model.wording import counted
from strata.records.generated_notes import generated_note
from strata.records.review_note import pending_ticks, review_path, task_line
from strata.report.markup import callout, fenced, place, sentence
from strata.suggest.offers import ROUND, offers
from strata.vault.layout import Role
from strata.vault.snapshot import Snapshot

_HOW = (
    "Tick a suggestion to accept it, or put `-` in its box to reject it for good. "
    "The daemon, or the next run, acts on it."
)
_NONE = "Nothing is waiting. `strata review --explain` says what counted for and against each line."


def to_review(vault: Snapshot, inspection: Inspection) -> dict[str, list[Suggestion]]:
    """By heading: the offers, a section for each note that something goes to, and what is outdated.

    The moves out of MEMORY.md are the one offer to tidy it.
    """
    sections = {
        "Questions for you": [offer for offer in offers(vault) if offer.kind == QUESTION],
        "In one step": [offer for offer in offers(vault) if offer.kind != QUESTION],
    }
    for suggestion in sorted(inspection.suggestions, key=lambda suggestion: suggestion.to_stratum):
        if suggestion.kind != "demote":
            sections.setdefault(_title(vault, suggestion.destination), []).append(suggestion)
    sections["Outdated"] = [one for one in inspection.outdated if not one.is_a_rewrite]
    sections["Rewrites"] = [one for one in inspection.outdated if one.is_a_rewrite]
    return {title: suggestions for title, suggestions in sections.items() if suggestions}


def link_to_the_review(vault: Snapshot, inspection: Inspection) -> str:
    """Nothing, if nothing is waiting."""
    waiting = sum(map(len, to_review(vault, inspection).values()))
    return wikilink(review_path(vault), label=counted(waiting, "suggestion")) if waiting else ""


def review_note(vault: Snapshot, inspection: Inspection, diff_of_the_round: str) -> str:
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
    return generated_note("review", "\n\n".join(["# Review", *parts]), date=vault.today)


def _lines(vault: Snapshot, suggestion: Suggestion, tick: str, diff: str) -> Iterator[str]:
    yield task_line(vault, suggestion, tick)
    places = [place(vault, source.path, source.line) for source in suggestion.evidence[:6] if source.line]
    if suggestion.to_stratum == ARCHIVE:
        grounds = f" See {', '.join(places[1:])}." if places[1:] else ""
        yield f"    - **{suggestion.kind.capitalize()}**, at {places[0]}. {inert(suggestion.reason)}{grounds}"
    else:
        yield f"    - {sentence(suggestion.reason)} {', '.join(places)}".rstrip()
    if suggestion.kind == ROUND:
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
