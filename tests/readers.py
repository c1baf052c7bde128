"""What each reader of a vault gets to see, and the suggestion that a test means."""

from strata.mcp.access import AgentAccess
from strata.search.filters import Filter


def recalled(vault, query):
    """What an agent finds. No use is recorded."""
    return [hit.text for hit in AgentAccess(vault.session, read_only=True).recall(query, Filter(), 20)]


def is_private(vault, word):
    """The owner finds it, and an agent does not. A word that is nowhere fails the test."""
    assert any(word in hit["text"] for hit in vault.search(word)), f"{word} is gone"
    return not any(word in text for text in [*recalled(vault, word), vault.run("context").out])


def generated(vault):
    """All of Strata's own notes, but for the archive, which keeps private entries as such."""
    notes = (data.decode() for path, data in vault.tree().items() if path.endswith(".md") and "/archive/" not in path)
    return "".join(note for note in notes if note.startswith("---\nstrata: "))


def suggestion(vault, words):
    [name] = [offer["id"] for offer in vault.suggestions() if words in offer["text"]]
    return name


def promote(vault, lines, words):
    """Writes the lines in two journals, and accepts the suggestion that has these words."""
    for day in ("03-25", "03-28"):
        vault.journal(day, lines)
    vault.run(f"accept {suggestion(vault, words)}")
