"""Ranks entries for a query."""

import sqlite3
from collections.abc import Callable, Iterator
from datetime import date
from itertools import islice

from strata.language.words import content_words, tokens
from strata.memory.facts import UPCOMING, status_by_dates
from strata.memory.lookup import successor_of, typed_id
from strata.memory.visibility import Standing, View
from strata.model.note import is_entry_id
from strata.model.results import Hit
from strata.recall.filters import EVERYTHING, Condition, Filter, condition_for
from strata.recall.index import with_index
from strata.recall.terms import any_of, terms_of
from strata.vault.snapshot import Snapshot

Scores = dict[int, float]
"""By the entry's number in the index, which counts up through each note."""
Meaning = Callable[[sqlite3.Connection, str, Condition], Scores]
"""Finds entries by what a query means."""

_CANDIDATES = 300
_CONTEXT_WEIGHT = 0.6
_MEANING_WEIGHT = 0.65
_NEIGHBOURS = {-2: 0.2, -1: 0.35, 1: 0.2, 2: 0.1}
_LABEL_WEIGHT = 1.6
_NOTE_WEIGHT = 0.6
_STATUS_WEIGHTS = {"archived": 0.7, "stale": 0.7}
_OUTDATED = ("superseded", "pending-cleanup", UPCOMING)


def ranked_hits(view: View, query: str, wanted: Filter, limit: int | None, meaning: Meaning | None = None) -> list[Hit]:
    """Best first; without a query, newest first. What is superseded comes after all that is current."""
    condition = condition_for(wanted, view)
    most = -1 if limit is None else max(_CANDIDATES, 2 * limit)

    def ranked(database: sqlite3.Connection) -> list[Hit]:
        scores = _by_id(view.vault, database, query, condition) or _by_words(database, query, condition, most)
        if meaning and query.strip():
            for number, score in meaning(database, query, condition).items():
                scores[number] = scores.get(number, 0) + _MEANING_WEIGHT * score
        found = sorted(_hits(view.vault, database, scores, set(terms_of(query))), key=lambda pair: _rank(pair[0]))
        return list(islice((hit for hit, is_private in found if not view.rule(_standing(hit, is_private))), limit))

    return with_index(view.vault, ranked)


def matched_well(query: str, hits: list[Hit]) -> list[Hit]:
    """Those that count as used: asked for by id, or near the best and holding half of what was asked for."""
    if is_entry_id(query.strip()):
        return hits[:1]
    asked = set(content_words(query))
    needed = max(len(asked) / 2, min(len(asked), 2))
    near_the_best = (hit for hit in hits if hit.score >= 0.4 * hits[0].score)
    return [hit for hit in near_the_best if asked and len(asked & set(content_words(hit.text))) >= needed]


def _rank(hit: Hit) -> tuple[bool, float, int, str, int]:
    return hit.status in _OUTDATED, -hit.score, -(hit.date or date.min).toordinal(), hit.path, hit.line


def _standing(hit: Hit, is_private: bool) -> Standing:
    is_a_memory = hit.stratum in ("L1", "L2", "L3", "archive")
    return Standing(hit.text, hit.project or "", is_a_memory, private=is_private, superseded=hit.status in _OUTDATED)


def _by_id(vault: Snapshot, database: sqlite3.Connection, query: str, condition: Condition) -> Scores:
    def called(name: str) -> Scores:
        sql = f"SELECT number, 1.0 FROM entries WHERE (id = ? OR (block_id = ? AND block_id != '')) AND {condition.sql}"
        return dict(database.execute(sql, [name, name, *condition.values]))

    name = typed_id(query)
    if len(name) < 10 or not (name.isascii() and name.isalnum()):
        return {}
    if scores := called(name):
        return scores
    successor = successor_of(vault, name)
    return called(successor.id) if successor else {}


def _by_words(database: sqlite3.Connection, query: str, condition: Condition, most: int) -> Scores:
    """BM25, as a share of the best."""
    if not query.strip():
        sql = f"SELECT number, 1.0 FROM entries WHERE {condition.sql} ORDER BY day DESC LIMIT ?"
        return dict(database.execute(sql, [*condition.values, most]))
    if not (terms := terms_of(query)):
        return {}
    source = "words" if condition == EVERYTHING else "words CROSS JOIN entries ON number = words.rowid"
    sql = (
        f"SELECT words.rowid, -bm25(words, 1, {_CONTEXT_WEIGHT}) AS score FROM {source} "
        f"WHERE words MATCH ? AND {condition.sql} ORDER BY score DESC LIMIT ?"
    )
    rows = database.execute(sql, [any_of(terms), *condition.values, most]).fetchall()
    return {number: score / rows[0][1] for number, score in rows}


def _hits(vault: Snapshot, database: sqlite3.Connection, scores: Scores, asked: set[str]) -> Iterator[tuple[Hit, bool]]:
    """Each with whether it is private."""
    columns = "number, id, path, line, stratum, text, day, status, project, has_subject, is_private"
    rows = database.execute(f"SELECT {columns} FROM entries WHERE number IN ({','.join(map(str, scores))})").fetchall()
    if asked:
        scores = scores | _as_a_story(
            scores, {number: path for number, _, path, _, stratum, *_ in rows if stratum == "L4"}
        )
    for number, name, path, line, stratum, text, day, status, project, has_subject, is_private in rows:
        score = scores[number]
        if asked & set(tokens(_label(text))):
            score *= _LABEL_WEIGHT
        if has_subject and status not in _OUTDATED:
            status = status_by_dates(vault, path, line) or status
        score = round(score * _STATUS_WEIGHTS.get(status, 1), 4)
        yield Hit(name, path, line, stratum, text, score, date.fromisoformat(day), status, project or None), is_private


def _as_a_story(scores: Scores, journals: dict[int, str]) -> Scores:
    """In a journal, the answer often stands next to the line that holds the question's words."""
    best_in_note: dict[str, float] = {}
    for number, path in journals.items():
        best_in_note[path] = max(best_in_note.get(path, 0), scores[number])
    shared = {}
    for number, path in journals.items():
        near = sum(
            weight * scores[number + step]
            for step, weight in _NEIGHBOURS.items()
            if journals.get(number + step) == path
        )
        shared[number] = (scores[number] + near + _NOTE_WEIGHT * best_in_note[path]) / (1 + _NOTE_WEIGHT)
    return shared


def _label(text: str) -> str:
    """The few words before a colon, which say what or whom an entry is about."""
    label, colon, _ = text[:40].replace("：", ":").partition(":")
    return label if colon else ""
