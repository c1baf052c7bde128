import pytest

from strata.mcp.access import AgentAccess
from strata.run import lock
from strata.search.filters import Filter
from strata.writer.local import locked
from strata.writer.writer import Writer
from tests.vaults import EXPIRED, FRESH, MEMORY

RECALLS = [
    lambda vault, query: [hit.text for hit in AgentAccess(vault.session).recall(query, Filter(), 5)],
    lambda vault, query: [hit["text"] for hit in vault.search(f"{query} --touch")],
]


@pytest.mark.parametrize("recall", RECALLS, ids=["agent", "command line"])
def test_a_recall_does_not_wait_for_the_lock_and_its_use_counts(vault, monkeypatch, recall):
    waits = []
    monkeypatch.setattr(lock, "locked", lambda root, command, wait: waits.append(wait) or locked(root, command, 0))
    vault.memory(EXPIRED + "- Memcached [last_used: 2026-01-10]\n")
    with locked(vault.root, "maintain", 1):
        assert recall(vault, "kafka") == ["**Old broker**: runs on kafka"]
    assert waits == [0]
    assert vault.maintain()["archived_count"] == 1 and "kafka" in vault.read(MEMORY)


def test_a_recall_in_the_middle_of_a_run_upsets_neither(vault, monkeypatch):
    vault.memory(EXPIRED + FRESH)
    finish, answers = Writer.finish, []

    def after_a_recall(writer, **outcome):
        if not answers:
            answers.extend(RECALLS[0](vault, "redis"))
        return finish(writer, **outcome)

    monkeypatch.setattr(Writer, "finish", after_a_recall)
    run = vault.maintain()["run"]
    assert answers == ["**Queue**: uses redis"]
    vault.run(f"undo {run.partition('-')[0]}")
    vault.maintain("2026-04-01")
    assert EXPIRED in vault.read(MEMORY) and "uses redis [last_used: 2026-03-31]" in vault.read(MEMORY)
