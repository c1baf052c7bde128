"""The owner's verdict on anything that is suggested or offered, by command or by a tick in the review note."""

from collections.abc import Iterator
from typing import NamedTuple

from msgspec.structs import replace

from strata.language.compare import Comparison, are_one_fact, compare
from strata.language.key_words import key_words
from strata.markdown.parts import found_again
from strata.markdown.quoting import as_entry, excerpt, plain
from strata.memory.freshness import DONE
from strata.memory.old_tags import RESTORE
from strata.memory.verdicts import verdicts
from strata.model.change import Action, Step
from strata.model.errors import EditRefusedError, StrataError
from strata.model.suggestion import ARCHIVE, OUTSIDE, QUESTION, Place, Suggestion
from strata.plans import own_notes
from strata.plans.move_down import moving_down
from strata.plans.old_tags import restoration
from strata.plans.plan import Plan
from strata.plans.projects import new_project, with_status
from strata.plans.promote import promotion, verdict
from strata.plans.retire import retirement
from strata.plans.rounds import apply_round, step_for
from strata.plans.shortcuts import act_on_shortcuts
from strata.plans.tidy import tidy
from strata.records.ledgers import VERDICTS, Event
from strata.records.review_note import Tick, pending_ticks, review_path, written_on
from strata.suggest.archiving import outdated, todays_outdated
from strata.suggest.judgement import Judgement
from strata.suggest.offers import BEGIN, FINISH, OF_A_PROJECTS_LIFE, PAUSE, RESUME, ROUND, offers
from strata.suggest.outdated.survey import Outdated
from strata.suggest.proposed.pending import Pending, pending_edits, sure_edits
from strata.suggest.shortlist import judgements
from strata.vault.snapshot import Snapshot


class _Offer(NamedTuple):
    suggestion: Suggestion
    judgement: Judgement
    outdated: Outdated | None = None
    pending: Pending | None = None


def decide(plan: Plan, name: str, *, accepts: bool) -> None:
    wanted = name.strip("` ").lower()
    offer = next((offer for offer in _offered(plan.start) if offer.suggestion.id == wanted), None)
    if not offer:
        raise StrataError(f"There is no suggestion {name!r}. `strata review` lists them.")
    step = _acceptance(plan, offer, wanted) if accepts else _rejection(plan, offer, wanted)
    plan.add(step.changes, step.actions)


def act_on_ticks(plan: Plan) -> None:
    act_on_shortcuts(plan)
    on_suggestions = (tick for tick in pending_ticks(plan.vault) if not tick.deed)
    # Crosses come first, so that a round is applied without what was crossed out of it.
    for tick in sorted(on_suggestions, key=lambda tick: tick.accepts):
        ticked = (_as_ticked(offer, tick) for offer in _offered(plan.start) if _is_ticked(offer.suggestion, tick))
        offer = next(ticked, None)
        if tick.accepts and not offer:
            plan.refuse(review_path(plan.vault), f"the ticked suggestion “{excerpt(tick.text, 60)}” no longer holds")
            continue
        with plan.reporting_refusals():
            step = (
                _acceptance(plan, offer, tick.id)
                if tick.accepts and offer
                else _rejection(plan, offer or _gone(tick), tick.id)
            )
            plan.attempt(step.changes, step.actions)


def _offered(vault: Snapshot) -> Iterator[_Offer]:
    """Today's, and then those of the review note's day: a journal may have left the window since."""
    is_stale = vault.exists(review_path(vault)) and written_on(vault) < vault.today
    for then in (vault, vault.on(written_on(vault))) if is_stale else (vault,):
        yield from (_Offer(one.suggestion, one.as_judgement(), pending=one) for one in pending_edits(then))
        yield from (_Offer(offer, _bare(offer)) for offer in offers(then))
        for one in (*todays_outdated(then), *outdated(then)):
            yield _Offer(one.suggestion, _bare(one.suggestion)._replace(entry=next(iter(one.part.entries), None)), one)
        yield from (_Offer(judgement.suggestion, judgement) for judgement in judgements(then) if judgement.suggestion)


def _bare(suggestion: Suggestion) -> Judgement:
    return Judgement(suggestion.evidence[0], suggestion.text, suggestion.reason, suggestion)


def _gone(tick: Tick) -> _Offer:
    """It is rejected by its words, should it come again."""
    suggestion = Suggestion(tick.id, "", tick.to_stratum, tick.text, "", (Place("", 0),), "")
    return _Offer(suggestion, _bare(suggestion))


def _is_ticked(suggestion: Suggestion, tick: Tick) -> bool:
    """A promotion's wording may have changed since, but it must not say what nobody has read."""
    if suggestion.kind != "promote":
        return suggestion.id == tick.id
    text = plain(suggestion.text)
    if suggestion.id == tick.id:
        return tick.is_reworded or compare(tick.text, text) is not Comparison.CONFLICTS
    is_no_more = len(key_words(text) - key_words(tick.text)) <= 1
    return suggestion.to_stratum == tick.to_stratum and is_no_more and are_one_fact(tick.text, text)


def _as_ticked(offer: _Offer, tick: Tick) -> _Offer:
    """It goes no higher than the line that was ticked said, and in the owner's words if they changed any."""
    lower = offer.judgement.lower
    if lower and lower.suggestion and tick.to_stratum == "L3":
        offer = _Offer(lower.suggestion, lower)
    if not (tick.accepts and tick.is_reworded and offer.suggestion.kind == "promote"):
        return offer
    reworded = replace(offer.suggestion, text=as_entry(tick.text))
    pending = offer.pending and offer.pending._replace(edit=offer.pending.edit._replace(text=reworded.text))
    return _Offer(reworded, offer.judgement._replace(suggestion=reworded), pending=pending)


def _rejection(plan: Plan, offer: _Offer, name: str) -> Step:
    action = Action("rejected", VERDICTS.path(plan.vault), excerpt(offer.suggestion.text, 80), name)
    # A round that is turned down whole closes none of its lines, and leaves what was ticked in it.
    ticked = {tick.id for tick in pending_ticks(plan.vault) if tick.accepts}
    each = sure_edits(plan.start) if offer.suggestion.kind == ROUND else []
    each = [pending for pending in each if pending.suggestion.id not in ticked]
    events = [verdict(plan, "rejected", name, offer.suggestion, offer.judgement, is_proposed=bool(offer.pending))]
    events += [Event(plan.vault.today, "rejected", pending.suggestion.id, {"to": ARCHIVE}) for pending in each]
    return Step((own_notes.enter(plan.vault, VERDICTS, *events),), (action,))


def _acceptance(plan: Plan, offer: _Offer, name: str) -> Step:
    suggestion, judgement = offer.suggestion, offer.judgement
    if suggestion.kind == "promote" and not offer.pending:
        return promotion(plan, judgement, name)
    step = _carried_out(plan, offer)
    event = verdict(plan, "accepted", name, suggestion, judgement, is_proposed=bool(offer.pending))
    accepted = Action("accepted", suggestion.destination, excerpt(suggestion.text, 80), name)
    return Step((*step.changes, own_notes.enter(plan.vault, VERDICTS, event)), (accepted, *step.actions))


def _carried_out(plan: Plan, offer: _Offer) -> Step:
    suggestion, judged = offer.suggestion, offer.judgement.part
    if suggestion.kind == QUESTION:
        return Step(())
    if offer.pending and offer.suggestion in plan.applied.values():
        return Step(())
    if offer.pending:
        return step_for(plan, [offer.pending])
    if suggestion.kind == ROUND:
        settled = verdicts(plan.vault)
        apply_round(plan, [pending for pending in sure_edits(plan.start) if not settled.has(pending.suggestion.id)])
        return Step(())
    if offer.outdated:
        return retirement(plan.vault, [offer.outdated])
    if judged:
        if not (part := found_again(judged, plan.vault.note(judged.note.path))):
            raise EditRefusedError(judged.note.path, "the entry has changed since it was suggested")
        return Step(tuple(moving_down(plan.vault, {part: suggestion.destination})))
    if suggestion.kind == BEGIN:
        return Step(tuple(new_project(plan.vault, suggestion.destination.split("/")[-2])))
    if suggestion.kind in OF_A_PROJECTS_LIFE:
        paused = next(iter(plan.vault.settings.resting_statuses), "paused")
        status = {PAUSE: paused, FINISH: DONE, RESUME: "active"}[suggestion.kind]
        return Step(tuple(with_status(plan.vault, suggestion.destination, status)))
    if suggestion.kind == RESTORE:
        return restoration(plan.vault)
    if suggestion.kind == OUTSIDE:
        # The verdict is all it takes: the inbox's next filing goes by it.
        return Step(())
    # A tidy is several steps of its own.
    tidy(plan)
    return Step(())
