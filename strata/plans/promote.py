"""Files what rises to a higher stratum. A journal is never edited."""

from collections.abc import Iterator
from itertools import islice

from strata.markdown.placing import dedented
from strata.markdown.quoting import excerpt, plain
from strata.markdown.removal import removal
from strata.memory.decisions import takes_records
from strata.memory.filing import Destination
from strata.memory.lifetimes import lifetimes
from strata.model.change import Action, Change, Step
from strata.model.errors import EditRefusedError
from strata.model.note import Entry
from strata.model.suggestion import Suggestion
from strata.plans import arrivals, own_notes, write_up
from strata.plans.decisions import Decision, recording
from strata.plans.plan import Plan, edit
from strata.plans.relinking import for_another_note
from strata.records.history import history_of
from strata.records.ledgers import VERDICTS, Event
from strata.suggest.from_notes import rises_whole
from strata.suggest.judgement import Judgement
from strata.suggest.shortlist import judgements
from strata.suggest.unattended import was_undone
from strata.vault.snapshot import Snapshot


def promotion(plan: Plan, judgement: Judgement, name: str) -> Step:
    vault, suggestion = plan.vault, judgement.suggestion
    assert suggestion
    place = Destination(suggestion.destination, judgement.sections)
    sources = [judgement.place.path, *(place.path for place in suggestion.evidence)]
    if judgement.entry and rises_whole(vault, judgement):
        written = _moving_up(vault, judgement.entry, place)
    else:
        written = write_up.under_a_heading(vault, place, suggestion.text, sources)
        written = write_up.with_its_receipt(vault, written, suggestion.evidence)
    entered = own_notes.enter(vault, VERDICTS, verdict(plan, "accepted", name, suggestion, judgement))
    return Step(
        (*written, entered),
        (Action("accepted", place.path, excerpt(suggestion.text, 80), name),),
    )


def _moving_up(vault: Snapshot, entry: Entry, place: Destination) -> list[Change]:
    """The entry goes with its fields and its id, so that a later value of its subject still finds it."""
    status, core = vault.note(entry.path), vault.note(place.path)
    if not (entry_now := next((other for other in status.entries if other.id == entry.id), None)):
        raise EditRefusedError(status.path, "the entry has changed since it was suggested")
    item = dedented(for_another_note(vault, status, status.bytes_of(entry_now), core)).rstrip()
    if takes_records(vault, place):
        arrival = recording(vault, place, [Decision(item)], [status.path])
    else:
        splices = arrivals.under_a_heading(core, place.sections, item)
        arrival = [own_notes.add_to(vault, core, *splices, sources=[status.path])]
    return [*arrival, edit(status, *removal(status, [entry_now]), destination=core.path)]


def verdict(
    plan: Plan, what: str, name: str, suggestion: Suggestion, judgement: Judgement, *, is_proposed: bool = False
) -> Event:
    """Its line of the ledger. An entry's id ties it to that entry's lifetime, which the run must then know of."""
    fields = {"to": suggestion.to_stratum}
    if what == "accepted" or suggestion.kind != "promote":
        fields["note"] = suggestion.destination
    if suggestion.kind not in ("promote", "demote"):
        fields["kind"] = "rewrite" if suggestion.is_a_rewrite else suggestion.kind
    if judgement.entry:
        plan.sighted.append(judgement.entry)
        fields |= {"from": suggestion.from_stratum, "entry": lifetimes(plan.start).ids(judgement.entry)[0]}
    if judgement.part and len(judgement.part.entries) > 1:
        fields["entries"] = str(len(judgement.part.entries))
    if judgement.origin:
        fields["said"] = " ".join(judgement.origin.passages if is_proposed else judgement.origin.passages[:1])
    return Event(plan.vault.today, what, name, fields, plain(suggestion.text))


def file_unasked(plan: Plan, judgement: Judgement) -> None:
    assert judgement.suggestion
    with plan.reporting_refusals():
        step = promotion(plan, judgement, judgement.suggestion.id)
        if plan.attempt(step.changes, step.actions):
            plan.applied[step.actions[0]] = judgement.suggestion


def auto_accept(plan: Plan) -> None:
    """From the journals to L3 only, by the rules only, and not what an undo took back."""
    for judgement in list(islice(_established(plan), plan.vault.settings.max_suggestions)):
        file_unasked(plan, judgement)


def _established(plan: Plan) -> Iterator[Judgement]:
    """It goes to L3, also where a person would be offered a higher place for it."""
    vault = plan.vault
    held = history_of(vault).held(vault.today, vault.settings.undo_hold_days)
    for judgement in judgements(vault, by_rule_alone=True):
        if (suggestion := judgement.suggestion) and judgement.origin and suggestion.id not in held:
            is_sure = suggestion.certain and judgement.origin.is_sure_by_its_words and not judgement.lower
            if judgement.origin.is_established or (is_sure and not was_undone(vault, judgement)):
                yield judgement.lower or judgement
