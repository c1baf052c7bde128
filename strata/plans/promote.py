"""Files what rises to a higher stratum. A journal is never edited."""

from collections.abc import Iterator
from itertools import islice

from strata.markdown.quoting import excerpt, plain
from strata.memory.lifetimes import lifetimes
from strata.model.change import Action, Step
from strata.model.suggestion import Suggestion
from strata.plans import own_notes, write_up
from strata.plans.plan import Plan
from strata.records.history import history_of
from strata.records.ledgers import VERDICTS, Event
from strata.suggest.judgement import Judgement
from strata.suggest.shortlist import judgements
from strata.suggest.unattended import was_undone


def promotion(plan: Plan, judgement: Judgement, name: str) -> Step:
    vault, suggestion = plan.vault, judgement.suggestion
    assert suggestion
    note = own_notes.note_or_new(vault, suggestion.destination)
    sources = [judgement.place.path, *(place.path for place in suggestion.evidence)]
    written = write_up.under_a_heading(vault, note, judgement.sections, suggestion.text, sources)
    entered = own_notes.enter(vault, VERDICTS, verdict(plan, "accepted", name, suggestion, judgement))
    return Step(
        (*write_up.with_its_receipt(vault, written, suggestion.evidence), entered),
        (Action("accepted", note.path, excerpt(suggestion.text, 80), name),),
    )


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
