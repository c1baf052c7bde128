"""The quality gate: what is never worth promoting, however often it is said."""

from strata.language.claims import ClaimIndex, claim_of, same
from strata.language.cues import TENTATIVE, Topic, topic_of
from strata.language.noise import is_fragment, noise
from strata.markdown.quoting import plain
from strata.markdown.secrets import MASK
from strata.memory.facts import is_current
from strata.model.note import Entry, Kind
from strata.vault.layout import Role
from strata.vault.snapshot import Snapshot, remembered

_LONGEST = 400


def objection_to(vault: Snapshot, entry: Entry) -> str:
    """Why this entry may not rise, or nothing."""
    if entry.private or MASK in entry.text:
        return "it is private, or holds a credential"
    if entry.task not in ("", "x", "X") or topic_of(entry) is Topic.OPEN:
        return "it is an open to-do"
    if kind := noise(entry.text):
        return f"it is {kind}"
    if entry.kind in (Kind.ROW, Kind.SECTION) or is_fragment(entry.text):
        return "it is a fragment, which would not stand alone"
    if len(entry.text) > _LONGEST:
        return "it is too long for one entry"
    if TENTATIVE.search(plain(entry.text)):
        return "it is tentative"
    if "~~" in entry.text[:20]:
        return "it is struck out"
    claim = claim_of(entry.text)
    if any(same(claim, other) for other, _ in _template_text(vault).near(claim)):
        return "it is template text"
    return "" if is_current(vault, entry) else "it is superseded"


@remembered
def _template_text(vault: Snapshot) -> ClaimIndex[None]:
    templates = (vault.note(path) for path in vault.paths_of(Role.TARGET_ONLY) if "node_modules/" not in path)
    return ClaimIndex((claim_of(entry.text), None) for note in templates for entry in note.entries)
