"""The notes that a query names by title or alias, and what is one link away from those."""

import re
import sqlite3
from collections.abc import Iterator
from itertools import chain, islice
from operator import attrgetter

from strata.language.key_words import key_words
from strata.language.words import phrase_key
from strata.links.resolver import bare_name, resolver_of
from strata.memory.visibility import View
from strata.search.filters import Condition
from strata.search.index import Found, rows_numbered
from strata.vault.layout import SILENT, Role
from strata.vault.snapshot import Snapshot

_MOST_NAMESAKES = 2
_MOST_NOTES = 2
_MOST_NEIGHBOURS = 3
_ROWS_OF_A_NOTE = 3
_FIRST_ROWS = 50
# The least share of the best score that a row gets.
_FIRST_ROW = 0.99
_FURTHER_ROWS = 0.8
_ONE_LINK_AWAY = 0.6


def with_the_notes_named(
    view: View, database: sqlite3.Connection, text: str, condition: Condition, scores: dict[Found, float]
) -> dict[Found, float]:
    """The scores, with the best rows of each named note near the top, and a row of each of its neighbours below."""
    if not (named := _notes_named(view.vault, database, text)):
        return scores
    top = max(scores, key=scores.__getitem__, default=None)
    best, raised = scores[top] if top else 1, {row.number: (row, score) for row, score in scores.items()}

    def rows_in(path: str) -> list[Found]:
        span = database.execute("SELECT first, last FROM notes WHERE path = ?", [path]).fetchone() or (0, 0)
        sql = f"SELECT number FROM entries WHERE number BETWEEN ? AND ? AND id != '' AND {condition.sql} LIMIT ?"
        first = rows_numbered(
            database, (number for (number,) in database.execute(sql, [*span, *condition.values, _FIRST_ROWS]))
        )
        return list(dict.fromkeys([*(row for row in scores if row.path == path and row.id), *first]))

    def lift(row: Found, share: float) -> None:
        score = max(raised.get(row.number, (row, 0))[1], share * best)
        raised[row.number] = row._replace(is_named=True), score

    for path, name in named.items():
        further = key_words(text) - key_words(name)
        rows = sorted(rows_in(path), key=lambda row: (-len(further & key_words(row.text)), row.line))
        # A line that only mentions it is no better than the note itself.
        is_answered = top and further & key_words(top.text)
        for place, row in enumerate(rows[:_ROWS_OF_A_NOTE]):
            lift(row, (_FURTHER_ROWS if place else _FIRST_ROW) if is_answered else 1.1 - place / 100)
        for neighbour, line in _neighbours(view, database, path) if rows else ():
            above = [row for row in sorted(rows_in(neighbour), key=attrgetter("line")) if not line or row.line <= line]
            for row in above[-1:] if line else above[:1]:
                lift(row, _ONE_LINK_AWAY)
    return dict(raised.values())


def _notes_named(vault: Snapshot, database: sqlite3.Connection, text: str) -> dict[str, str]:
    """Each with its name, the longest first. A name within a longer one that the text has does not count."""
    by_name: dict[str, list[str]] = {}
    for name, path in database.execute("SELECT name, path FROM names WHERE instr(?, name)", [phrase_key(text[:2_000])]):
        # Code comes with notes called `install` and `README`, which a prompt does not mean by those words.
        is_spelled_so = re.search(rf"\b(?=[A-Z][a-z])(?i:{re.escape(name.strip())})\b", text)
        if not vault.is_ignored(path) and (
            not vault.layout.is_incidental(path) or " " in name.strip() or is_spelled_so
        ):
            by_name.setdefault(name, []).append(path)
    whole = (name for name in by_name if not any(name in other and name != other for other in by_name))
    names = sorted(
        (name for name in whole if len(by_name[name]) <= _MOST_NAMESAKES), key=lambda name: (-len(name), name)
    )
    return dict(islice({path: name for name in names for path in sorted(by_name[name])}.items(), _MOST_NOTES))


def _neighbours(view: View, database: sqlite3.Connection, path: str) -> list[tuple[str, int]]:
    """The notes that it links to, and then those that link to it, with the line of that link. Journals are neither."""
    vault, name = view.vault, bare_name(path)

    def links_in(source: str) -> Iterator[tuple[str, int, str | None]]:
        """Each that may matter: its note, its line and where it leads."""
        for link in vault.outline(source).links:
            if not link.commented and (source == path or bare_name(link.target) == name):
                yield source, link.line, resolver_of(vault).file(link.target.partition("#")[0], source)

    linking = database.execute(
        "SELECT path FROM linked WHERE instr(names, ?) ORDER BY path", [f"\n{name}\n"]
    ).fetchall()
    inward = (link for (source,) in linking for link in links_in(source) if link[2] == path)
    found: dict[str, int] = {}
    for source, its_line, resolved in chain(links_in(path), inward):
        other, line = (resolved, 0) if source == path else (source, its_line)
        is_a_page = (
            other and other != path and vault.exists(other) and vault.layout.role(other) not in (Role.JOURNAL, *SILENT)
        )
        if other and is_a_page and view.shows_place(source, its_line):
            found.setdefault(other, line)
        if len(found) == _MOST_NEIGHBOURS:
            break
    return list(found.items())
