"""Archives outdated memories, word for word, and puts the newer statement where a superseded one stood."""

from collections.abc import Sequence

from strata.judge.outdated.collect import Outdated
from strata.judge.suggest import says_already
from strata.markdown.definitions import with_definitions
from strata.markdown.parts import Part, found_again, with_what_they_empty
from strata.markdown.quoting import excerpt, wikilink
from strata.markdown.removal import removal_of_parts
from strata.memory.movable import must_stay
from strata.model.change import Action, Change, Step
from strata.model.errors import EditRefusedError
from strata.model.note import Note
from strata.model.suggestion import Suggestion
from strata.plans.decay import add_to_archive
from strata.plans.leaving import removable
from strata.plans.plan import Plan, edit, objection_to
from strata.plans.write_up import in_place_of
from strata.records.archive import Label, archived_today, format_record, todays_archive
from strata.vault.snapshot import Snapshot


def retire_all(plan: Plan, every: Sequence[Outdated]) -> None:
    """What cannot be done is reported, and the rest goes on."""
    by_note: dict[str, list[Outdated]] = {}
    for one in every:
        by_note.setdefault(one.part.note.path, []).append(one)
    for path, some in by_note.items():
        with plan.reporting_refusals():
            leaving = _removable(plan, plan.vault.note(path), _as_they_stand(plan.vault, some))
            step = retirement(plan.vault, leaving) if leaving else None
            if step and plan.attempt(step.changes, step.actions):
                plan.applied |= dict(zip(step.actions, (one.suggestion for one in leaving), strict=True))


def _removable(plan: Plan, note: Note, some: list[Outdated]) -> list[Outdated]:
    return removable(
        some,
        lambda tried: objection_to(plan.vault, edit(note, *removal_of_parts(note, _blocks(plan.vault, tried)))),
        lambda one, cause: plan.refuse(
            note.path, f"without “{excerpt(one.suggestion.text, 60)}”, {cause}", one.part.line
        ),
    )


def retirement(vault: Snapshot, some: Sequence[Outdated]) -> Step:
    """Of parts of one note, with an action for each."""
    note, standing = vault.note(some[0].part.note.path), _as_they_stand(vault, some)
    if len(standing) < len(some):
        raise EditRefusedError(note.path, "the entry, or the one that says it too, has changed since it was suggested")
    blocks = _blocks(vault, standing)
    # An interrupted run can leave its words in both places.
    kept = {record.source.rstrip() for record in archived_today(vault) if record.label.home.path == note.path}
    records = [
        format_record(
            Label(block.home(), vault.today),
            source,
            _cause(next(one.suggestion for one in standing if block.holds(one.part))),
        )
        for block in blocks
        if (source := with_definitions(note, block.source())).rstrip() not in kept
    ]
    changes: list[Change] = [add_to_archive(vault, records)] if records else []
    changes.append(edit(note, *removal_of_parts(note, blocks), destination=todays_archive(vault)))
    for one in standing:
        after = vault.after(changes)
        if _is_to_be_replaced(after, one):
            changes.append(
                in_place_of(after, one.part, one.suggestion.replacement or "", one.suggestion.evidence[1].path)
            )
    return Step(tuple(changes), tuple(map(_action, standing)))


def _as_they_stand(vault: Snapshot, some: Sequence[Outdated]) -> list[Outdated]:
    """Earlier steps may have moved their lines, or taken the twin of a copy."""
    standing = []
    for one in some:
        part = found_again(one.part, vault.note(one.part.note.path))
        twin = one.relies_on and found_again(one.relies_on, vault.note(one.relies_on.note.path))
        if part and (one.suggestion.kind != "duplicate" or (twin and twin is not part)):
            standing.append(one._replace(part=part, relies_on=twin))
    return standing


def _blocks(vault: Snapshot, some: Sequence[Outdated]) -> list[Part]:
    """A status note keeps its `Next`, empty or not. So does any heading under which something is to be written."""
    replaced = {outer for one in some if _is_to_be_replaced(vault, one) for outer in one.part.ancestors()}

    def may_go(outer: Part) -> bool:
        is_kept_empty = outer.heading and vault.project_at(outer.note.path)
        is_needed = outer in replaced and (outer.heading or outer.entry)
        return not is_kept_empty and not is_needed and not must_stay(vault, outer)

    return with_what_they_empty([one.part for one in some], may_go)


def _is_to_be_replaced(vault: Snapshot, one: Outdated) -> bool:
    newer, path = one.suggestion.replacement, one.part.note.path
    return bool(newer) and not one.relies_on and not says_already(vault, newer or "", path)


def _cause(suggestion: Suggestion) -> str:
    grounds = dict.fromkeys(wikilink(place.path) for place in suggestion.evidence[1:])
    return f"{suggestion.kind}, see {', '.join(grounds)}" if grounds else suggestion.kind


def _action(one: Outdated) -> Action:
    suggestion, entries = one.suggestion, one.part.entries
    text = f"{excerpt(suggestion.text, 70)} ({suggestion.kind})"
    return Action("archived", one.part.note.path, text, entries[0].id if entries else "")
