"""The live entries that say the same as a new fact, or something else about the same thing."""

from collections.abc import Iterator

from strata.judge.sequels import overturns
from strata.language.changes import without_the_now
from strata.language.compare import AGREEING, Relation, compare, have_two_subjects
from strata.language.key_words import WordIndex, key_words, size_of, value_words
from strata.language.noise import shape
from strata.markdown.quoting import plain
from strata.memory.projects import owner_of
from strata.memory.visibility import View
from strata.model.note import Entry
from strata.model.results import Related
from strata.vault.layout import LIVE

_MOST_COMPARED = 20
_MOST_LISTED = 5


def related(view: View, text: str, project: str, *, but: str) -> tuple[Related, ...]:
    """Those that differ come first. `but` is the block id of the new fact itself."""
    entries = (entry for entry in view.vault.entries(*LIVE) if all(one.block_id != but for one in entry.lineage()))
    near = WordIndex((key_words(entry.text), entry) for entry in entries).near(key_words(text))
    in_scope = (one for one in near if view.shows(one) and (not project or owner_of(view.vault, one) in ("", project)))
    found = list(_related(list(in_scope)[:_MOST_COMPARED], text, project))
    return tuple(sorted(found, key=lambda one: one.says != "otherwise")[:_MOST_LISTED])


def _related(entries: list[Entry], text: str, project: str) -> Iterator[Related]:
    as_it_holds = without_the_now(plain(text))
    for entry in entries:
        relation = compare(as_it_holds, without_the_now(plain(entry.text)), given=(project,) if project else ())
        if relation in AGREEING and not overturns(text, entry.text, key_words(project)):
            yield Related(entry.id, entry.path, entry.line, entry.text, "the same")
        elif relation is Relation.CONFLICTS or _may_differ(text, entry.text, project):
            yield Related(entry.id, entry.path, entry.line, entry.text, "otherwise")


def _may_differ(new: str, old: str, project: str) -> bool:
    """It is only shown, so most of the same words with another value is reason enough."""
    if overturns(new, old, key_words(project)):
        return True
    shared = size_of(shape(new) & shape(old))
    has_other_values = value_words(new) - key_words(old) and value_words(old) - key_words(new)
    is_one_matter = shared >= max(2, 0.6 * min(size_of(shape(new)), size_of(shape(old))))
    return bool(has_other_values) and is_one_matter and not have_two_subjects(without_the_now(plain(new)), old)
