"""The quality gate: what is never worth promoting, however often it is said."""

from strata.language.compare import are_one_fact
from strata.language.key_words import WordIndex, key_words
from strata.language.noise import is_fragment, noise
from strata.language.signals import Signal
from strata.language.topics import Topic, topic_of
from strata.markdown.definitions import is_a_footnote
from strata.markdown.quoting import plain
from strata.memory.visibility import SUGGESTION, View
from strata.model.note import Entry, Kind
from strata.vault.layout import Role
from strata.vault.snapshot import Snapshot, remembered

_LONGEST = 400
_TENTATIVE = Signal("tentative")


def objection_to(vault: Snapshot, entry: Entry) -> str:
    """Why this entry may not rise, or nothing."""
    if reason := View(vault, SUGGESTION).why_hidden(entry):
        return f"it {reason.value}"
    if entry.task not in ("", "x", "X") or topic_of(entry) is Topic.OPEN:
        return "it is an open to-do"
    if kind := noise(entry.text):
        return f"it is {kind}"
    if entry.kind in (Kind.ROW, Kind.SECTION) or is_a_footnote(entry) or is_fragment(entry.text):
        return "it is a fragment, which would not stand alone"
    if len(entry.text) > _LONGEST:
        return "it is too long for one entry"
    if _TENTATIVE.search(plain(entry.text)):
        return "it is tentative"
    if "~~" in entry.text[:20]:
        return "it is struck out"
    if any(are_one_fact(entry.text, line) for line in _template_lines(vault).near(key_words(entry.text))):
        return "it is template text"
    return ""


@remembered
def _template_lines(vault: Snapshot) -> WordIndex[str]:
    templates = (vault.note(path) for path in vault.paths_of(Role.TARGET_ONLY) if "node_modules/" not in path)
    return WordIndex((key_words(entry.text), entry.text) for note in templates for entry in note.entries)
