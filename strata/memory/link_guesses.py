"""Guesses at broken links, with what the last run knew of the notes that they led to."""

from strata.links.guesses import Guesser
from strata.records.history import history_of
from strata.vault.snapshot import Snapshot, remembered


@remembered
def guesser(vault: Snapshot) -> Guesser:
    return Guesser(vault, history_of(vault).state.link_targets)
