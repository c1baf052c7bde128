"""`remember --replaces`: finds the entry that a new fact corrects, and marks it. Nothing is removed."""

import re
from collections.abc import Iterator
from datetime import date

from strata.language.key_words import key_words
from strata.language.sentences import sentences
from strata.markdown.extent import end_of_words
from strata.markdown.tags import format_fields
from strata.memory.clauses import clauses_not_named, clauses_of
from strata.memory.lookup import described, matching_entries, the_one, typed_id
from strata.memory.visibility import View, name_of, quoted
from strata.model.change import Action, Splice
from strata.model.errors import StrataError
from strata.model.note import Entry, is_entry_id
from strata.model.wording import clipped
from strata.plans.plan import Plan, edit
from strata.vault.layout import LIVE, Role
from strata.vault.snapshot import Snapshot

_LONGEST_QUOTE = 600
_STATUS = re.compile(rb" ?\[(?:status|valid_to):: *[^\[\]\n]*\]", re.IGNORECASE)


def entry_to_replace(view: View, typed: str, new_text: str) -> Entry:
    """A memory if any matches, and else a line of a journal. The new fact may have been captured already."""
    vault = view.vault

    def matches(entries: Iterator[Entry]) -> list[Entry]:
        found = matching_entries(vault, typed, entries)
        found = [entry for entry in found if view.shows(entry) and view.may_change(entry)]
        return [entry for entry in found if entry.text != new_text] or found

    days = (vault.today - date.min).days if is_entry_id(typed_id(typed)) else vault.settings.recent_days
    found = matches(vault.entries(*LIVE))
    found = found or matches(entry for _, note in vault.recent_journals(days) for entry in note.entries)
    return the_one(typed, found, described, "current entry")


def require_nothing_dropped(vault: Snapshot, old: Entry, typed: str, new_text: str) -> None:
    """All of an entry stops holding, so the new text must say again whatever else it and its children say."""
    statements, words = clauses_of(vault, old), key_words(new_text)
    closest = max(statements, key=lambda statement: len(key_words(statement) & words), default="")
    is_by_id = is_entry_id(typed_id(typed)) or typed_id(typed) == old.block_id
    others = [one for one in statements if one is not closest] if is_by_id else clauses_not_named(vault, old, typed)
    texts = {statement: statement for statement in others}
    texts |= {child.text: quoted(child, 200) for child in vault.note(old.path).family(old)[1:]}
    if dropped := [told for text, told in texts.items() if 2 * len(key_words(text) & words) <= len(key_words(text))]:
        raise StrataError(
            f"That entry also says “{clipped(' '.join(dropped), _LONGEST_QUOTE)}”, so nothing was changed. Say all "
            f"that still holds in the new text or, if none of it does, add `whole` (--whole).\n  {described(old)}"
        )


def mark_replaced(plan: Plan, old: Entry, *, by_its_subject: bool) -> None:
    """A journal is never edited, and the versions of a subject are marked by their dates."""
    vault, actions = plan.vault, list(_all_that_goes(plan.vault, old))
    if by_its_subject or vault.layout.role(old.path) is Role.JOURNAL:
        plan.tell(actions[0])
        return
    note = vault.note(old.path)
    end = end_of_words(note, old)
    earlier = (Splice(*mark.span()) for mark in _STATUS.finditer(note.data, old.start, end))
    mark = format_fields({"status": "superseded", "valid_to": vault.today})
    plan.add([edit(note, *earlier, Splice(end, end, f" {mark}".encode()))], actions)


def _all_that_goes(vault: Snapshot, old: Entry) -> Iterator[Action]:
    """Whoever corrects one sentence must see the others, to remember again those that still hold."""
    has_more = len(sentences(old.text)) > 1
    yield Action("superseded", old.path, quoted(old, _LONGEST_QUOTE) if has_more else name_of(old), old.id)
    yield from (
        Action("superseded", one.path, quoted(one, _LONGEST_QUOTE), one.id)
        for one in vault.note(old.path).family(old)[1:]
    )
