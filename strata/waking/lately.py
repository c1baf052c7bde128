"""What the journals know and the notes do not yet, as items of the context."""

from collections.abc import Iterator
from itertools import chain, zip_longest

from strata.judge.progress import State, Update
from strata.markdown.pictures import without_picture_data
from strata.markdown.tags import without_bookkeeping
from strata.model.wording import clipped
from strata.waking.items import Item, Section

_LONGEST_TEXT = 320


def items_of(updates: list[Update], *, of_project: bool, remark: str = "") -> Iterator[Item]:
    """Each state takes its turn, newest first, so that a long list of tasks does not crowd the decisions out."""
    by_state = ([update for update in updates if update.state is state] for state in State)
    in_order = (sorted(alike, key=_order, reverse=True) for alike in by_state)
    for update in filter(None, chain.from_iterable(zip_longest(*in_order))):
        entry, text = update.entry, clipped(without_picture_data(update.text), _LONGEST_TEXT)
        subject = without_bookkeeping(update.subject)
        if subject and subject.casefold() not in text.casefold():
            text = f"{subject}: {text}"
        section, label = (
            (Section.DIARY, "") if update.state is State.NOTED else (Section.LATELY, update.state.value + remark)
        )
        yield Item(section, label, f"- {update.day} {text}", entry.path, (entry.line, entry.last_line), of_project)


def _order(update: Update) -> tuple[object, float]:
    """Of one day's decisions, the last may undo the first."""
    return update.day, update.entry.line if update.state is State.DECIDED else update.score
