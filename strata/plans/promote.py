"""Accepts and rejects suggestions. A journal is never edited."""

from collections.abc import Iterator

from strata.distill.suggest import verdicts
from strata.distill.verdict import Verdict
from strata.language.claims import claim_of, same
from strata.markdown import placing
from strata.markdown.entries import read_note
from strata.markdown.quoting import as_entry, excerpt, plain, wikilink
from strata.markdown.tags import last_used_tag
from strata.memory.ledgers import VERDICTS, Event
from strata.memory.pins import is_pinned
from strata.memory.review_note import Mark, pending_marks, review_path, written_on
from strata.model.change import Action, Change, Splice, spliced
from strata.model.errors import StrataError
from strata.model.history import Home
from strata.model.note import Note
from strata.model.suggestion import Suggestion
from strata.plans import own_notes
from strata.plans.plan import Plan, edit
from strata.vault.snapshot import Snapshot

_Step = tuple[list[Change], list[Action]]


def decide(plan: Plan, name: str, *, accepts: bool) -> None:
    verdict = _find(plan.start, name.strip("` ").lower())
    if not verdict or not verdict.suggestion:
        raise StrataError(f"There is no suggestion {name!r}. `strata review` lists them.")
    suggestion = verdict.suggestion
    plan.add(
        *(
            _acceptance(plan, verdict)
            if accepts
            else _rejection(plan.vault, suggestion.id, suggestion.text, suggestion.to_stratum)
        )
    )


def act_on_marks(plan: Plan) -> None:
    for mark in pending_marks(plan.vault):
        if not mark.accepts:
            plan.attempt(*_rejection(plan.vault, mark.id, mark.text, mark.to_stratum))
        elif verdict := _find(plan.start, mark.id, mark):
            plan.attempt(*_acceptance(plan, verdict, mark.id))
        else:
            plan.refuse(review_path(plan.vault), f"the ticked suggestion “{excerpt(mark.text, 60)}” no longer holds")


def accept_unattended(plan: Plan) -> None:
    """From the journals only, by the rules only, and not what an undo took back."""
    vault = plan.vault
    held = vault.history.held(vault.today, vault.settings.undo_hold_days)
    rising = [
        each
        for each in verdicts(vault, ())
        if each.suggestion and each.suggestion.from_stratum == "L4" and each.suggestion.id not in held
    ]
    for verdict in rising[: vault.settings.max_suggestions]:
        plan.attempt(*_acceptance(plan, verdict))


def _find(vault: Snapshot, name: str, mark: Mark | None = None) -> Verdict | None:
    for verdict in _offered(vault):
        if suggestion := verdict.suggestion:
            reworded = (
                mark
                and mark.to_stratum == suggestion.to_stratum
                and same(claim_of(mark.text), claim_of(suggestion.text))
            )
            if suggestion.id == name or (reworded and suggestion.from_stratum != "L1"):
                return verdict
    return None


def _offered(vault: Snapshot) -> Iterator[Verdict]:
    """Today's, and then those of the review note's day: a journal may have left the window since."""
    yield from verdicts(vault)
    if vault.exists(review_path(vault)) and written_on(vault) < vault.today:
        yield from verdicts(vault.on(written_on(vault)))


def _rejection(vault: Snapshot, name: str, text: str, to_stratum: str) -> _Step:
    event = Event(vault.today, "rejected", name, {"to": to_stratum}, plain(text))
    return [own_notes.enter(vault, VERDICTS, event)], [
        Action("rejected", VERDICTS.path(vault), excerpt(text, 80), name)
    ]


def _acceptance(plan: Plan, verdict: Verdict, marked_id: str = "") -> _Step:
    vault, suggestion = plan.vault, verdict.suggestion
    assert suggestion
    name, note = marked_id or suggestion.id, own_notes.note_or_new(vault, suggestion.destination)
    changes = (
        _move_down(plan, note, verdict)
        if suggestion.from_stratum == "L1"
        else [_write_up(vault, note, suggestion, verdict.sections)]
    )
    event = Event(
        vault.today, "accepted", name, {"to": suggestion.to_stratum, "note": note.path}, plain(suggestion.text)
    )
    return [*changes, own_notes.enter(vault, VERDICTS, event)], [
        Action("accepted", note.path, excerpt(suggestion.text, 80), name)
    ]


def _write_up(vault: Snapshot, note: Note, suggestion: Suggestion, sections: tuple[str, ...]) -> Change:
    paths = dict.fromkeys(place.path for place in suggestion.evidence)
    from_projects = suggestion.to_stratum == "L1"
    links = [
        wikilink(path, label=project.name if from_projects and (project := vault.project_at(path)) else "")
        for path in paths
    ]
    line = f"- {as_entry(suggestion.text)} ({'sources' if len(links) > 1 else 'source'}: {', '.join(links)})"
    splice = placing.under_heading(note, sections, line)
    if suggestion.to_stratum == "L1":
        written = next(
            entry
            for entry in read_note(note.path, spliced(note.data, [splice])).entries
            if entry.end > splice.start + 2
        )
        if not is_pinned(written, vault.settings):
            splice = placing.under_heading(note, sections, f"{line} {last_used_tag(vault.today)}")
    return own_notes.add_to(vault, note, splice)


def _move_down(plan: Plan, note: Note, verdict: Verdict) -> list[Change]:
    """Word for word: an entry with its children, or a whole section. Earlier steps may have moved its lines."""
    vault, (path, line) = plan.vault, (verdict.place.path, verdict.place.line)
    judged, memory = plan.start.note(path), vault.note(path)
    if verdict.sections:
        text = next(entry.text for entry in judged.entries if entry.line == line)
        entry = next(entry for entry in memory.entries if entry.text == text and not entry.parent)
        span = entry.start, entry.end
        heading = entry.headings[-1].text if entry.headings and entry.headings[-1].level > 1 else verdict.sections[0]
        arrival = placing.back_home(
            note, Home(note.path, entry.kind, ((2, heading),)), placing.source_of(memory, entry).decode()
        )
    else:
        text = next(each.text for each in judged.headings if each.line == line)
        span = placing.section_span(
            memory, next(each for each in memory.headings if (each.level, each.text) == (2, text))
        )
        arrival = placing.at_end(note, memory.data[slice(*span)].decode())
    return [own_notes.add_to(vault, note, arrival), edit(memory, Splice(*span), destination=note.path)]
