"""The signals by which a text is worth keeping or not. Their weights are fitted; only their direction is given here."""

from collections.abc import Iterable
from functools import lru_cache

from strata.language.signals import Signal, names_found
from strata.markdown.quoting import plain

_FOR = (
    Signal("cause_label"),
    Signal("remedy_label"),
    Signal("owner_speaks"),
    Signal("owner_wishes"),
    Signal("owner_decides"),
    Signal("names_the_owner"),
    Signal("about_the_owner"),
    Signal("person"),
    Signal("identity"),
    Signal("taste"),
    Signal("declares_a_rule"),
    Signal("standing_rule"),
    Signal("always_or_never"),
    Signal("obligation"),
    Signal("prohibition"),
    Signal("rule_word"),
    Signal("instruction"),
    Signal("condition"),
    Signal("generality"),
    Signal("explicitly"),
    Signal("emphasis"),
    Signal("shouting"),
    Signal("to_remember"),
    Signal("permission"),
    Signal("declares_a_lesson"),
    Signal("learning"),
    Signal("cause"),
    Signal("remedy"),
    Signal("limit"),
    Signal("contrast"),
    Signal("persistence"),
    Signal("declares_a_decision"),
    Signal("choice"),
    Signal("change"),
    Signal("renaming"),
    Signal("launch"),
    Signal("purpose"),
    Signal("way_of_working"),
    Signal("infrastructure"),
    Signal("machine"),
    Signal("setting"),
    Signal("whereabouts"),
    Signal("repository"),
    Signal("schedule"),
    Signal("automation"),
    Signal("model_name"),
    Signal("host_address"),
    Signal("long_id"),
    Signal("home_path"),
    Signal("option"),
    Signal("arrow"),
)
_AGAINST = (
    Signal("chore"),
    Signal("still_to_do"),
    Signal("proposal"),
    Signal("asks"),
    Signal("state_of_the_day"),
    Signal("health"),
    Signal("monitoring"),
    Signal("tally"),
    Signal("reading_matter"),
    Signal("bookkeeping"),
    Signal("file_list"),
    Signal("code_detail"),
    Signal("describes_code"),
    Signal("improvement"),
    Signal("stage"),
    Signal("time_of_day"),
    Signal("clock"),
    Signal("a_date"),
    Signal("commit_hash"),
    Signal("enumeration"),
    Signal("ornament"),
    Signal("about_the_note"),
    Signal("addresses_the_reader"),
)
_EITHER_WAY = (
    Signal("trouble_label"),
    Signal("failure"),
    Signal("discovery"),
    Signal("creation"),
    Signal("states"),
    Signal("product_name"),
    Signal("web_address"),
    Signal("file_name"),
    Signal("money"),
    Signal("quotation"),
    Signal("first_person"),
    Signal("denial"),
    Signal("tick"),
    Signal("warning"),
)
SCORED = (*_FOR, *_AGAINST, *_EITHER_WAY)
_DIRECTIONS = {signal.name: 1 for signal in _FOR} | {signal.name: -1 for signal in _AGAINST}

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
