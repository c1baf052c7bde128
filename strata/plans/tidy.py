"""Archives what is certainly outdated, and then moves parts of MEMORY.md down until it is within its budget."""

from strata.markdown.parts import Part
from strata.markdown.quoting import excerpt
from strata.markdown.removal import removal_of_parts
from strata.model.change import Action
from strata.model.note import Note
from strata.plans.leaving import removable
from strata.plans.move_down import blocks_that_leave, moving_down
from strata.plans.plan import Plan, edit, objection_to
from strata.plans.retire import retire_all
from strata.suggest.archiving import outdated
from strata.suggest.tidy import Tidying, moves_down
from strata.vault.layout import Role

_MOST_ROUNDS = 6
_SPARE_WHEN_UNATTENDED = 0.1
"""Of the budget. Else each day's new line would cost a move."""


def tidy(plan: Plan) -> None:
    retire_all(plan, [one for one in outdated(plan.vault) if one.suggestion.certain])
    slim(plan, unattended=False)


def slim(plan: Plan, *, unattended: bool) -> None:
    """A part that cannot go safely is passed over in the next round, and another goes for it."""
    for path in plan.vault.paths_of(Role.MEMORY):
        stuck: set[bytes] = set()
        for _ in range(_MOST_ROUNDS):
            note, spare = plan.vault.note(path), _SPARE_WHEN_UNATTENDED if unattended else 0
            wanted = Tidying(plan.vault, note, unattended=unattended, spare=spare, stuck=stuck).leaving()
            if not wanted or not _move(plan, note, wanted, stuck):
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
