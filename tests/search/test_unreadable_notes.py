import pytest

from tests.readers import recalled


@pytest.mark.parametrize("path", ["10-journal/2026-03-29.md", "30-knowledge/office.md"])
def test_a_note_that_cannot_be_read_is_named_and_not_quoted(vault, path):
    vault.write(path, "- Lunch at the café.\n- The plotter takes rolls.\n".encode("utf-16"))
    [hit] = vault.search("plotter")
    assert (hit["path"], hit["status"]) == (path, "unreadable") and "is not read" in hit["text"]
    assert "rolls" not in hit["text"] and recalled(vault, "plotter") == [hit["text"]] and vault.search("toner") == []
    vault.write(path, "- The plotter takes rolls.\n")
    assert [hit["text"] for hit in vault.search("plotter")] == ["The plotter takes rolls."]


def test_an_agent_cannot_probe_one_that_may_be_private(vault):
    vault.journal("03-29", "- The café lease is zanzibar #private\n".encode("latin-1"))
    assert len(vault.search("zanzibar")) == 1 and recalled(vault, "zanzibar") == []
