"""Accepts and rejects suggestions. A journal is never edited."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from strata.judge.judgement import Judgement
from strata.judge.suggest import judgements
from strata.language.compare import Relation, are_one_fact, compare
from strata.language.key_words import key_words
from strata.markdown.definitions import with_definitions_inline
from strata.markdown.entries import read_note
from strata.markdown.extent import section_span, source_of
from strata.markdown.quoting import as_entry, excerpt, plain, wikilink
from strata.markdown.removal import removal, removal_of_spans
from strata.markdown.tags import last_used_tag
from strata.memory.filing import NOTES
from strata.memory.lifetimes import lifetimes
from strata.memory.pins import is_pinned
from strata.model.change import Action, Change, Splice, spliced
from strata.model.errors import StrataError
from strata.model.home import Home
from strata.model.note import Entry, Note
from strata.model.suggestion import Suggestion
from strata.plans import arrivals, own_notes
from strata.plans.plan import Plan, edit
from strata.plans.relinking import for_another_note, relinked
from strata.records.history import history_of
from strata.records.ledgers import VERDICTS, Event
from strata.records.review_note import Tick, pending_ticks, review_path, written_on
from strata.vault.layout import Role
from strata.vault.snapshot import Snapshot

_Step = tuple[list[Change], list[Action]]


class _Offer(NamedTuple):
    suggestion: Suggestion
    judgement: Judgement


def decide(plan: Plan, name: str, *, accepts: bool) -> None:
    wanted = name.strip("` ").lower()
    offer = next((offer for offer in _offered(plan.start) if offer.suggestion.id == wanted), None)
    if not offer:
        raise StrataError(f"There is no suggestion {name!r}. `strata review` lists them.")
    if accepts:
        plan.add(*_acceptance(plan, offer, wanted))
    else:
        plan.add(*_rejection(plan, offer, wanted, offer.suggestion.text, offer.suggestion.to_stratum))


def act_on_ticks(plan: Plan) -> None:
    for tick in pending_ticks(plan.vault):
        offer = next(
            (_as_ticked(offer, tick) for offer in _offered(plan.start) if _is_ticked(offer.suggestion, tick)), None
        )
        if not tick.accepts:
            plan.attempt(*_rejection(plan, offer, tick.id, tick.text, tick.to_stratum))
        elif offer:
            with plan.reporting_refusals():
                plan.attempt(*_acceptance(plan, offer, tick.id))
        else:
            plan.refuse(review_path(plan.vault), f"the ticked suggestion “{excerpt(tick.text, 60)}” no longer holds")


def accept_unattended(plan: Plan) -> None:
    """From the journals to L3 only, by the rules only, and not what an undo took back."""
    vault = plan.vault
    held = history_of(vault).held(vault.today, vault.settings.undo_hold_days)
    offers = filter(None, map(_as_taken_unattended, judgements(vault, proposals=())))
    for offer in islice((offer for offer in offers if offer.suggestion.id not in held), vault.settings.max_suggestions):
        with plan.reporting_refusals():
            plan.attempt(*_acceptance(plan, offer, offer.suggestion.id))


def _as_taken_unattended(judgement: Judgement) -> _Offer | None:
    """What is established goes to L3, also where a person would be offered a higher place for it."""
    if not judgement.origin or not judgement.suggestion:
        return None
    if judgement.origin.is_established or (judgement.suggestion.certain and not judgement.lower):
        return next(_offers([judgement.lower or judgement]))
    return None


def _offers(judged: Iterable[Judgement]) -> Iterator[_Offer]:
    return (_Offer(judgement.suggestion, judgement) for judgement in judged if judgement.suggestion)


def _offered(vault: Snapshot) -> Iterator[_Offer]:
    """Today's, and then those of the review note's day: a journal may have left the window since."""
    yield from _offers(judgements(vault))
    if vault.exists(review_path(vault)) and written_on(vault) < vault.today:
        yield from _offers(judgements(vault.on(written_on(vault))))


def _is_ticked(suggestion: Suggestion, tick: Tick) -> bool:
    """Its wording may have changed since, but it must not say what nobody has read."""
    text = plain(suggestion.text)
    if suggestion.id == tick.id:
        return compare(tick.text, text) is not Relation.CONFLICTS
    # What leaves L1 must be the very entry that was ticked.
    is_same_move = suggestion.from_stratum != "L1" and suggestion.to_stratum == tick.to_stratum
    return is_same_move and len(key_words(text) - key_words(tick.text)) <= 1 and are_one_fact(tick.text, text)


def _as_ticked(offer: _Offer, tick: Tick) -> _Offer:
    """It goes no higher than the line that was ticked said."""
    lower = offer.judgement.lower
    return next(_offers([lower])) if lower and tick.to_stratum == "L3" else offer


def _rejection(plan: Plan, offer: _Offer | None, name: str, text: str, to_stratum: str) -> _Step:
    vault = plan.vault
    event = Event(vault.today, "rejected", name, {"to": to_stratum, **_entry_fields(plan, offer)}, plain(text))
    action = Action("rejected", VERDICTS.path(vault), excerpt(text, 80), name)
    return [own_notes.enter(vault, VERDICTS, event)], [action]


def _acceptance(plan: Plan, offer: _Offer, name: str) -> _Step:
    vault, (suggestion, judgement) = plan.vault, offer
    note = own_notes.note_or_new(vault, suggestion.destination)
    if suggestion.from_stratum != "L1":
        changes = [_write_up(vault, note, offer)]
    elif judgement.entry:
        changes = _move_entry_down(vault, note, judgement.entry, judgement.sections[0])
    else:
        changes = _move_section_down(plan, note, judgement)
    fields = {"to": suggestion.to_stratum, "note": note.path, **_entry_fields(plan, offer)}
    changes.append(
        own_notes.enter(vault, VERDICTS, Event(vault.today, "accepted", name, fields, plain(suggestion.text)))
    )
    return changes, [Action("accepted", note.path, excerpt(suggestion.text, 80), name)]


def _entry_fields(plan: Plan, offer: _Offer | None) -> dict[str, str]:
    """They tie a verdict to its entry's lifetime, which the run must then know of."""
    if not offer or not (entry := offer.judgement.entry):
        return {}
    plan.sighted.append(entry)
    return {"from": offer.suggestion.from_stratum, "entry": lifetimes(plan.start).ids(entry)[0]}


def _write_up(vault: Snapshot, note: Note, offer: _Offer) -> Change:
    suggestion, judgement = offer
    is_for_memory = suggestion.to_stratum == "L1"
    links = []
    for path in sorted({place.path for place in suggestion.evidence}):
        # In L1, a link to `project-core` would not say which project's.
        project = vault.project_at(path) if is_for_memory else None
        links.append(wikilink(path, label=project.name if project else ""))
    origin = judgement.place.path
    text = as_entry(with_definitions_inline(vault.note(origin), suggestion.text))
    item = relinked(vault, f"- {text}", origin, note.path)
    line = f"{item} ({'sources' if len(links) > 1 else 'source'}: {', '.join(links)})"
    splices = arrivals.under_a_heading(note, judgement.sections, line)
    can_decay = vault.layout.role(note.path) in (Role.MEMORY, Role.STATUS)
    if can_decay and not is_pinned(_written_by(note, splices[0]), vault.settings):
        splices = arrivals.under_a_heading(note, judgement.sections, f"{line} {last_used_tag(vault.today)}")
    return own_notes.add_to(vault, note, *splices)


def _written_by(note: Note, splice: Splice) -> Entry:
    after = read_note(note.path, spliced(note.data, [splice]))
    return next(entry for entry in after.entries if entry.start >= splice.start)


def _move_entry_down(vault: Snapshot, note: Note, judged: Entry, default_heading: str) -> list[Change]:
    """Word for word, with its children. Earlier steps may have moved its lines."""
    memory = vault.note(judged.path)
    entry = next(entry for entry in memory.entries if entry.text == judged.text and not entry.parent)
    home = Home(note.path, entry.kind, ((2, entry.section or default_heading),))
    arrival = arrivals.in_a_place_like(note, home, for_another_note(vault, memory, source_of(memory, entry), note))
    return [own_notes.add_to(vault, note, *arrival), edit(memory, *removal(memory, [entry]), destination=note.path)]


def _move_section_down(plan: Plan, note: Note, judgement: Judgement) -> list[Change]:
    place, memory = judgement.place, plan.vault.note(judgement.place.path)
    name = next(heading.text for heading in plan.start.note(place.path).headings if heading.line == place.line)
    heading = next(heading for heading in memory.headings if heading.level == 2 and heading.text == name)
    start, end = section_span(memory, heading)
    arrival = arrivals.at_the_end(note, for_another_note(plan.vault, memory, memory.data[start:end], note), NOTES[0])
    departure = edit(memory, *removal_of_spans(memory, [(start, end)]), destination=note.path)
    return [own_notes.add_to(plan.vault, note, *arrival), departure]
