"""Answers a query: takes candidates from the index, drops what is hidden, folds copies together and orders the hits."""

import re
import sqlite3
from collections.abc import Callable, Iterable, Iterator, Sized
from datetime import date
from itertools import islice

from strata.language.words import content_words
from strata.memory.facts import UPCOMING, status_by_dates
from strata.memory.lookup import successor_of, typed_id
from strata.memory.visibility import Standing, View
from strata.model.note import is_entry_id
from strata.model.results import Hit
from strata.records.conversations import PASTE, REPLY
from strata.search.filters import Condition, Filter, condition_for
from strata.search.index import Found, Scores, rows_numbered, with_index
from strata.search.named import with_the_notes_named
from strata.search.query import Query, read_query
from strata.search.scoring import Scorer
from strata.statements.store import statement_at, statements_in
from strata.timeline.relations import Sureness
from strata.timeline.timeline import Timeline
from strata.vault.layout import IS_A_COPY, original_of
from strata.vault.snapshot import Snapshot

Meaning = Callable[[sqlite3.Connection, str, Condition], Scores]
"""Finds entries by what a query means."""

_FIRST_CANDIDATES = 300
_MOST_DETAIL_ROWS = 10
_MOST_HITS_REORDERED = 20
_STATUS_WEIGHTS = {"archived": 0.7, "stale": 0.7}
_PLAIN_NOTE_FACTOR = 0.85
_SECOND_HAND_FACTOR = 0.2
_OUTDATED = ("superseded", "pending-cleanup", UPCOMING)

_TIME_OR_MARKUP = re.compile(r"^\W*\d\d?:\d\d\W*|[*`]|[.。!！]\s*$")
_SHORTEST_SELF_CONTAINED_TEXT = 30
"""In bytes. `Backups are off` is another statement under another heading."""
_STRATA_BEST_FIRST = ("L1", "L2", "L3", "inbox", "L4", "note", "archive")


def ranked_hits(view: View, text: str, wanted: Filter, limit: int | None, meaning: Meaning | None = None) -> list[Hit]:
    """The hits, best first or, without words, newest first. With no limit, each copy is a hit of its own."""
    return [hit for hit, _ in ranked_rows(view, text, wanted, limit, meaning)]


def ranked_rows(
    view: View, text: str, wanted: Filter, limit: int | None, meaning: Meaning | None = None
) -> list[tuple[Hit, Found]]:
    """The hits, each with its row. With a limit, a row's text takes in the code or the list that it introduces."""
    query = read_query(text, view.vault.today)
    if query.period and not query.telling:
        wanted = wanted._replace(since=wanted.since or query.period.first, until=wanted.until or query.period.last)
    condition = condition_for(wanted, view)

    def ranked(database: sqlite3.Connection) -> list[tuple[Hit, Found]]:
        page: list[tuple[Hit, Found]] = []
        for scores in _rounds_of_candidates(view.vault, database, text, query, condition, limit, meaning):
            named = with_the_notes_named(view, database, text, condition, scores) if query.telling and limit else scores
            page = _page(view, _with_status_and_weight(view.vault, database, named), query, limit)
            if len(page) == limit:
                break
        return [(hit, _with_its_details(view, database, row) if limit else row) for hit, row in page]

    return with_index(view.vault, ranked)


def matched_well(query: str, hits: list[Hit]) -> list[Hit]:
    """The hits that count as used: asked for by id, or near the best and holding half of what was asked for."""
    if is_entry_id(query.strip()):
        return hits[:1]
    asked = set(content_words(query))
    needed = max(len(asked) / 2, min(len(asked), 2))
    near_the_best = (hit for hit in hits if hit.score >= 0.4 * hits[0].score)
    return [hit for hit in near_the_best if asked and len(asked & set(content_words(hit.text))) >= needed]


def _rounds_of_candidates(
    vault: Snapshot,
    database: sqlite3.Connection,
    text: str,
    query: Query,
    condition: Condition,
    limit: int | None,
    meaning: Meaning | None,
) -> Iterator[dict[Found, float]]:
    """Scored candidates: first a few, then more, in case those were copies of each other, or hidden."""
    most = max(_FIRST_CANDIDATES, 2 * limit) if limit else None
    if numbers := _by_id(vault, database, text, condition):
        yield dict.fromkeys(rows_numbered(database, numbers), 1.0)
    elif not text.strip() or (query.period and not query.telling):
        sql = f"SELECT number FROM entries WHERE id != '' AND {condition.sql} ORDER BY day DESC"
        numbers = [number for (number,) in database.execute(sql, condition.values)]
        for size in _round_sizes(most, numbers):
            yield dict.fromkeys(rows_numbered(database, numbers[:size]), 1.0)
    else:
        scorer = Scorer(database, query, condition, meaning(database, text, condition) if meaning else {})
        yield from map(scorer.best, _round_sizes(most, scorer))


def _round_sizes(most: int | None, candidates: Sized) -> list[int]:
    """How many candidates to take in each round: `most`, ten times as many, and all."""
    sizes = (most, 10 * most) if most else ()
    return [*(size for size in sizes if size < len(candidates)), len(candidates)]


def _by_id(vault: Snapshot, database: sqlite3.Connection, text: str, condition: Condition) -> list[int]:
    def called(name: str) -> list[int]:
        sql = f"SELECT number FROM entries WHERE ? IN (id, block_id) AND {condition.sql}"
        return [number for (number,) in database.execute(sql, [name, *condition.values])]

    name = typed_id(text)
    if len(name) < 10 or not (name.isascii() and name.isalnum()):
        return []
    if numbers := called(name):
        return numbers
    successor = successor_of(vault, name)
    return called(successor.id) if successor else []


def _with_status_and_weight(
    vault: Snapshot, database: sqlite3.Connection, scores: dict[Found, float]
) -> dict[Found, float]:
    """The rows with the status that other entries give them, and their scores weighed by status and place."""
    replaced = {name for (name,) in database.execute("SELECT replaces FROM entries WHERE replaces != ''")}
    sql = "SELECT path, line FROM entries WHERE id IN (SELECT replaces FROM entries WHERE replaces != '')"
    their_places = set(database.execute(sql)) if replaced else set()
    standing = {}
    for row, score in scores.items():
        status = "superseded" if row.id in replaced or (row.path, row.lead_in) in their_places else row.status
        if row.has_subject and status not in _OUTDATED:
            status = status_by_dates(vault, row.path, row.line) or status
        weighed = score * _STATUS_WEIGHTS.get(status, 1) * _place_factor(vault, row)
        standing[row._replace(status=status)] = round(weighed, 4)
    return standing


def _place_factor(vault: Snapshot, row: Found) -> float:
    """The factor for a row's note. It is low for what the owner excluded, and for digests and backups, which repeat."""
    if row.is_of_a_conversation:
        return _SECOND_HAND_FACTOR if row.text.startswith((REPLY, PASTE)) else _PLAIN_NOTE_FACTOR
    if row.stratum != "note" or row.is_named:
        return 1
    is_second_hand = IS_A_COPY.search(row.path) or original_of(row.path) or vault.is_ignored(row.path)
    return _SECOND_HAND_FACTOR if is_second_hand else _PLAIN_NOTE_FACTOR


def _page(view: View, scores: dict[Found, float], query: Query, limit: int | None) -> list[tuple[Hit, Found]]:
    """The hits to show, best first. What is superseded comes after all that is current."""
    rows = sorted(scores, key=lambda row: (row.path, row.line))
    rows.sort(key=lambda row: (row.status not in _OUTDATED, scores[row], row.day), reverse=True)
    groups = _grouped_copies(rows) if limit and query.words else [[row] for row in rows]
    shown = (visible for group in groups if (visible := [row for row in group if _is_shown(view, row)]))
    most_groups = limit + _FIRST_CANDIDATES // 10 if limit else limit
    copies = {group[0]: group for group in islice(shown, most_groups)}
    best_first = (max(map(scores.__getitem__, group)) for group in copies.values())
    # A hit that moves up takes the score of its new place, so that scores only fall.
    page = zip(_newer_first(view.vault, list(copies), query)[:limit], best_first, strict=False)
    return [(_hit(row, score, len(copies[row]) - 1), row) for row, score in page]


def _newer_first(vault: Snapshot, rows: list[Found], query: Query) -> list[Found]:
    """Puts a hit just above the one that it may end, since an agent acts on the top hit. Age alone buries nothing."""
    top = [row for row in rows[:_MOST_HITS_REORDERED] if row.id and row.stratum != "note" and row.status == "active"]
    if query.period or not query.words or len(top) < 2:
        return rows
    statements_in(vault, {row.path for row in top})
    hits = {statement: row for row in top if (statement := statement_at(vault, row.path, row.line))}
    timeline, ordered = Timeline(vault, hits, are_shown=True), list(rows)
    for statement, row in hits.items():
        ending = timeline.ending_of(statement, Sureness.POSSIBLE)
        if ending and ordered.index(newer := hits[ending.later]) > ordered.index(row):
            ordered.remove(newer)
            ordered.insert(ordered.index(row), newer)
    return ordered


def _with_its_details(view: View, database: sqlite3.Connection, row: Found) -> Found:
    """The row with its code and its list added to its text, since `The backup needs:` says nothing alone."""
    below = rows_numbered(database, range(row.number + 1, row.number + _MOST_DETAIL_ROWS))
    introduced = (other for other in below if (other.path, other.lead_in) == (row.path, row.line))
    details = (detail.text for detail in introduced if _is_shown(view, detail))
    if row.lead_in and not view.shows_words(row.trail.rpartition(" › ")[2], row.project):
        row = row._replace(trail=row.trail.rpartition(" › ")[0])
    code = row.code if view.shows_words(row.code, row.project) else ""
    return row._replace(text=" ".join(filter(None, [row.text, code, "; ".join(details)])))


def _is_shown(view: View, row: Found) -> bool:
    # With an index, what is private depends on other notes, which a row does not follow.
    if view.vault.layout.kind.is_an_index and not view.shows_place(row.path, row.line):
        return False
    is_outdated, is_a_memory = row.status in _OUTDATED, bool(row.id) and row.is_a_memory
    is_private = row.is_private or ((is_a_memory or row.stratum == "L4") and view.hides_as_a_copy(row.path, row.line))
    is_untrusted = row.path in view.vault.disk.untrusted
    return not view.rule(
        Standing(row.text, row.project, is_a_memory, is_private, superseded=is_outdated, untrusted=is_untrusted)
    )


def _hit(row: Found, score: float, copies: int) -> Hit:
    day = date.fromisoformat(row.day)
    return Hit(row.id, row.path, row.line, row.stratum, row.text, score, day, row.status, row.project or None, copies)


def _grouped_copies(rows: Iterable[Found]) -> list[list[Found]]:
    """Groups of copies, in order of first appearance. Each is headed by the highest in the memory, or else newest."""
    groups: dict[object, list[Found]] = {}
    seen: set[tuple[object, str]] = set()
    for row in rows:
        key = _copy_key(row)
        # A note that says a thing twice says it of two things. A journal only repeats itself.
        is_again = row.stratum not in ("L4", "inbox") and (key, row.path) in seen
        groups.setdefault(row.number if is_again else key, []).append(row)
        seen.add((key, row.path))
    for group in groups.values():
        group.sort(key=lambda row: row.day, reverse=True)
        group.sort(key=lambda row: _STRATA_BEST_FIRST.index(row.stratum))
    return list(groups.values())


def _copy_key(row: Found) -> object:
    words = _TIME_OR_MARKUP.sub("", row.text).casefold()
    # What follows a colon may differ.
    if words.endswith((":", "：")) or row.status == "unreadable":
        return row.number
    trail = "" if len(words.encode()) >= _SHORTEST_SELF_CONTAINED_TEXT and not row.lead_in else row.trail
    return words, row.code, trail, row.project, row.status, row.is_private
