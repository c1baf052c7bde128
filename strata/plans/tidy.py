"""Archives what is certainly outdated, and then moves parts of MEMORY.md down until it is within its budget."""

from strata.markdown.parts import Part
from strata.markdown.quoting import excerpt
from strata.markdown.removal import removal_of_parts
from strata.memory.budget import budget_of
from strata.model.change import Action
from strata.model.note import Note
from strata.plans.leaving import removable
from strata.plans.move_down import blocks_that_leave, moving_down
from strata.plans.plan import Plan, edit, objection_to
from strata.plans.retire import retire_all
from strata.suggest.archiving import outdated
from strata.suggest.proposed.pending import a_model_is_answering
from strata.suggest.tidy import NO_ROOM, Room, Tidying, moves_down
from strata.vault.layout import Role

_MOST_ROUNDS = 6
_SPARE_WHEN_UNATTENDED = 0.45
"""Of the budget, as far as that takes only what is little needed. Else each day's new line would cost a move."""
_SPARE_IN_AN_INDEX = 0.1
"""There each line that moves puts a whole note a step further off."""


def tidy(plan: Plan) -> None:
    retire_all(plan, [one for one in outdated(plan.vault) if one.suggestion.certain and not one.is_proposed])
    slim(plan, unattended=False)


def slim(plan: Plan, *, unattended: bool, wanted: Room = NO_ROOM) -> None:
    """Also frees the room that is `wanted` in MEMORY.md.

    A part that cannot go safely is passed over in the next round, and another goes for it.
    """
    for path in plan.vault.paths_of(Role.MEMORY):
        stuck: set[bytes] = set()
        for _ in range(_MOST_ROUNDS):
            note = plan.vault.note(path)
            spare = wanted if path == plan.vault.layout.paths.memory else NO_ROOM
            is_for_a_model = unattended and a_model_is_answering(plan.vault)
            if unattended and not is_for_a_model and (any(spare) or budget_of(plan.vault, note).is_over):
                least = _SPARE_IN_AN_INDEX if plan.vault.layout.kind.is_an_index else _SPARE_WHEN_UNATTENDED
                spare = spare._replace(of_the_little_needed=max(spare.of_the_little_needed, least))
            tidying = Tidying(plan.vault, note, unattended=unattended, spare=spare, stuck=stuck)
            # A model knows better what is needed, and makes its own room, so no more goes than must.
            leaving = tidying.fewest_lines() if is_for_a_model else tidying.leaving()
            if not leaving or not _move(plan, note, leaving, stuck):
                break


def _move(plan: Plan, note: Note, wanted: list[Part], stuck: set[bytes]) -> bool:
    """False if another round would fare no better."""
    vault = plan.vault
    parts = removable(
        sorted(wanted, key=lambda part: part.start),
        lambda tried: objection_to(vault, edit(note, *removal_of_parts(note, blocks_that_leave(vault, tried)))),
        lambda part, _: stuck.add(part.source()),
    )
    moves = {move.part: move.suggestion for move in moves_down(vault, parts) if move.part and move.suggestion}
    if not moves:
        return True
    actions = {Action("moved", move.destination, excerpt(move.text, 70), move.id): move for move in moves.values()}
    with plan.reporting_refusals():
        if plan.attempt(moving_down(vault, {part: move.destination for part, move in moves.items()}), actions):
            plan.applied |= actions
            return True
    return False
