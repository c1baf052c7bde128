"""The signals by which a text is worth keeping or not. Their weights are fitted; only their direction is given here."""

from collections.abc import Iterable
from functools import lru_cache

from strata.language.signals import Signal, names_found
from strata.markdown.quoting import plain

_FOR = """
    cause_label remedy_label owner_speaks owner_wishes owner_decides names_the_owner about_the_owner person identity
    taste declares_a_rule standing_rule always_or_never obligation prohibition rule_word instruction condition
    generality explicitly emphasis shouting to_remember permission declares_a_lesson learning cause remedy limit
    contrast persistence declares_a_decision choice change renaming launch purpose way_of_working infrastructure
    machine setting whereabouts repository schedule automation model_name host_address long_id home_path option arrow
"""
_AGAINST = """
    chore still_to_do proposal asks state_of_the_day health monitoring tally reading_matter bookkeeping file_list
    code_detail describes_code improvement stage time_of_day clock a_date commit_hash enumeration ornament
    about_the_note addresses_the_reader
"""
_EITHER_WAY = """
    trouble_label failure discovery creation states product_name web_address file_name money quotation first_person
    denial tick warning
"""
SCORED = tuple(map(Signal, (_FOR + _AGAINST + _EITHER_WAY).split()))
_DIRECTIONS = dict.fromkeys(_FOR.split(), 1) | dict.fromkeys(_AGAINST.split(), -1)

# A text says what it is early on.
_OPENING_CHARACTERS = 700


@lru_cache(maxsize=50_000)
def signals_in(markdown: str) -> frozenset[str]:
    text = plain(markdown[:_OPENING_CHARACTERS])
    return names_found(SCORED, text) if text else frozenset()


def has_a_reason(texts: Iterable[str]) -> bool:
    """Some signal speaks for one of them. Form and place alone make nothing worth keeping."""
    return any(direction_of(name) > 0 for text in texts for name in signals_in(text))


def direction_of(name: str) -> int:
    """1 for a signal that can only speak for a text, -1 for one that can only speak against it, and else 0."""
    return _DIRECTIONS.get(name, 0)
