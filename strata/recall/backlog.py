"""Which notes to index first, when there are more than one search should wait for."""

import math
from contextlib import suppress

from strata.language.words import normal
from strata.recall.query import Query, Term
from strata.vault.layout import Role
from strata.vault.scan import read_file
from strata.vault.snapshot import Snapshot

_MOST_PLAIN_NOTES = 1_200


def for_this_search(vault: Snapshot, paths: list[str], query: Query) -> list[str]:
    """All of the memory, and of other notes those that have the most of the query's rare words."""
    plain = [path for path in paths if vault.layout.role(path) is Role.OTHER]
    if len(plain) <= _MOST_PLAIN_NOTES:
        return paths
    starts = list(map(_start_of, query.words))
    counts = {path: _counts(vault, path, starts) for path in plain}
    rarities = [
        math.log(2 * len(plain) / (1 + sum(map(bool, of_a_word)))) for of_a_word in zip(*counts.values(), strict=True)
    ]

    def promise(path: str) -> float:
        return sum(rarity * count / (count + 0.5) for rarity, count in zip(rarities, counts[path], strict=True))

    waiting = set(sorted(plain, key=promise, reverse=True)[_MOST_PLAIN_NOTES:])
    return [path for path in paths if path not in waiting]


def _start_of(term: Term) -> str:
    """What its forms have in common. A stem may end in a letter of its own, as `copi` does."""
    first = term.text.partition(" ")[0]
    return first if first in (term.word or first) else first[:-1]


def _counts(vault: Snapshot, path: str, starts: list[str]) -> list[int]:
    text = path
    with suppress(OSError):
        text += read_file(f"{vault.root}/{path}").decode(errors="replace")
    return list(map(normal(text).count, starts))
