"""Ranks entries for a query."""

import sqlite3
from collections.abc import Callable, Iterator
from datetime import date
from typing import NamedTuple

from strata.language.words import content_words, tokens
from strata.memory.facts import is_replaced
from strata.memory.withdrawals import withdrawal_of
from strata.model.results import Hit
from strata.recall.index import with_index
from strata.recall.terms import any_of, terms_of
from strata.vault.snapshot import Snapshot

Scores = dict[int, float]
"""By the entry's number in the index, which counts up through each note."""
Meaning = Callable[[sqlite3.Connection, str, "Filter"], Scores]
"""Finds entries by what a query means."""

_CANDIDATES = 300
_CONTEXT_WEIGHT = 0.6
_MEANING_WEIGHT = 0.65
_NEIGHBOURS = {-2: 0.2, -1: 0.35, 1: 0.2, 2: 0.1}
_LABEL_WEIGHT = 1.6
_NOTE_WEIGHT = 0.6
_STATUS_WEIGHTS = {"archived": 0.7, "stale": 0.7}
_OUTDATED = ("superseded", "pending-cleanup")


class Filter(NamedTuple):
    tags: tuple[str, ...] = ()
    project: str = ""
    """Only this project's entries."""
    scope: str = ""
    """No other project's entries."""
    stratum: str = ""
    since: date | None = None
    until: date | None = None
    decisions: bool = False
    procedures: bool = False
    private: bool = True

    def as_sql(self) -> tuple[str, list[str]]:
        tagged = "(instr(tags, ' ' || ? || ' ') OR instr(tags, ' ' || ? || '/'))"
        conditions: list[tuple[object, str, list[str]]] = [
            *((True, tagged, [tag.lstrip("#").lower()] * 2) for tag in self.tags),
            (not self.private, f"NOT {tagged}", ["private"] * 2),
            (self.project, "project = ?", [self.project]),
            (self.scope, "project IN ('', ?)", [self.scope]),
            (self.stratum, "lower(stratum) = lower(?)", [self.stratum]),
            (self.since, "day >= ?", [str(self.since)]),
            (self.until, "day <= ?", [str(self.until)]),
            (self.decisions, "is_decision", []),
            (self.procedures, "is_procedure", []),
        ]
        wanted = [(sql, values) for applies, sql, values in conditions if applies]
        return " AND ".join(sql for sql, _ in wanted) or "1", [value for _, values in wanted for value in values]


def search(vault: Snapshot, query: str, wanted: Filter, limit: int | None, meaning: Meaning | None = None) -> list[Hit]:
    """Best first; without a query, newest first. What is superseded comes after all that is current."""

    def ranked(database: sqlite3.Connection) -> list[Hit]:
        most = -1 if limit is None else max(_CANDIDATES, 2 * limit)
        scores = _by_id(database, query, wanted) or _by_words(database, query, wanted, most)
        if meaning and query.strip():
            for number, score in meaning(database, query, wanted).items():
                scores[number] = scores.get(number, 0) + _MEANING_WEIGHT * score
        hits = sorted(_hits(vault, database, scores, set(terms_of(query))), key=_rank)
        remembered = (
            hit
            for hit in hits
            if not withdrawal_of(vault, hit.text, hit.project or "", live=hit.stratum in ("L1", "L2", "L3"))
        )
        return [hit for hit, _ in zip(remembered, range(len(hits) if limit is None else limit), strict=False)]

    return with_index(vault, ranked)


def matched_well(query: str, hits: list[Hit]) -> list[Hit]:
    """Those that count as used: near the best, and holding most of what was asked for."""
    asked = set(content_words(query))
    return [
        hit
        for hit in hits
        if hit.id == query.strip()
        or (
            asked
            and hit.score >= 0.4 * hits[0].score
            and len(asked & set(content_words(hit.text))) > (len(asked) - (len(asked) > 2)) / 2
        )
    ]


def _rank(hit: Hit) -> tuple[bool, float, int, str, int]:
    return hit.status in _OUTDATED, -hit.score, -(hit.date or date.min).toordinal(), hit.path, hit.line


def _by_id(database: sqlite3.Connection, query: str, wanted: Filter) -> Scores:
    condition, values = wanted.as_sql()
    name = query.strip().lstrip("^").lower()
    sql = f"SELECT number, 1.0 FROM entries WHERE (id = ? OR (block_id = ? AND block_id != '')) AND {condition}"
    return (
        dict(database.execute(sql, [name, name, *values]))
        if len(name) >= 10 and name.isascii() and name.isalnum()
        else {}
    )


def _by_words(database: sqlite3.Connection, query: str, wanted: Filter, most: int) -> Scores:
    """BM25, as a share of the best."""
    condition, values = wanted.as_sql()
    if not query.strip():
        return dict(
            database.execute(
                f"SELECT number, 1.0 FROM entries WHERE {condition} ORDER BY day DESC LIMIT ?", [*values, most]
            )
        )
    if not (terms := terms_of(query)):
        return {}
    source = "words" if condition == "1" else "words CROSS JOIN entries ON number = words.rowid"
    sql = (
        f"SELECT words.rowid, -bm25(words, 1, {_CONTEXT_WEIGHT}) AS score FROM {source} WHERE words MATCH ? AND "
        f"{condition} ORDER BY score DESC LIMIT ?"
    )
    rows = database.execute(sql, [any_of(terms), *values, most]).fetchall()
    return {number: score / rows[0][1] for number, score in rows}


def _hits(vault: Snapshot, database: sqlite3.Connection, scores: Scores, asked: set[str]) -> Iterator[Hit]:
    columns = "number, id, path, line, stratum, text, day, status, project, has_subject"
    rows = database.execute(f"SELECT {columns} FROM entries WHERE number IN ({','.join(map(str, scores))})").fetchall()
    journals = {number: path for number, _, path, _, stratum, *_ in rows if stratum == "L4" and asked}
    best_in_note: dict[str, float] = {}
    for number, path in journals.items():
        best_in_note[path] = max(best_in_note.get(path, 0), scores[number])
    for number, name, path, line, stratum, text, day, status, project, has_subject in rows:
        score = scores[number]
        if number in journals:
            # A journal is a story: the answer often stands next to the line that holds the question's words.
            near = sum(
                weight * scores[number + step]
                for step, weight in _NEIGHBOURS.items()
                if journals.get(number + step) == path
            )
            score = (score + near + _NOTE_WEIGHT * best_in_note[path]) / (1 + _NOTE_WEIGHT)
        if asked & set(tokens(_label(text))):
            score *= _LABEL_WEIGHT
        if has_subject and status not in _OUTDATED and is_replaced(vault, path, line):
            status = "superseded"
        score *= _STATUS_WEIGHTS.get(status, 1)
        yield Hit(name, path, line, stratum, text, round(score, 4), date.fromisoformat(day), status, project or None)


def _label(text: str) -> str:
    """The few words before a colon, which say what or whom an entry is about."""
    label, colon, _ = text[:40].replace("：", ":").partition(":")
    return label if colon else ""
