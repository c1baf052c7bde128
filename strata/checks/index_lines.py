from collections.abc import Iterator

from strata.memory.index_lines import unlisted_topics
from strata.model.finding import Code, Finding
from strata.vault.snapshot import Snapshot


def unlisted(vault: Snapshot) -> Iterator[Finding]:
    """Claude Code loads only the index, so a memory that is not in it is never opened."""
    for path in unlisted_topics(vault):
        message = "MEMORY.md does not list it, so the agent never opens it. Add a line that links to it, or delete it."
        yield Finding(Code.TOPIC_UNLISTED, path, message)
