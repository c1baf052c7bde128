import pytest

from strata.markdown.entries import read_note
from tests.vaults import ARCHIVE, MEMORY

TABLE = "| Door | Code |\n| - | - |\n| front | hidden |\n| back | hidden |\n"


@pytest.mark.parametrize(
    "text",
    [
        "Bank #private:\n\n- hidden\n  - hidden\n- hidden\n\nopen\n\n- open\n",
        "**Bank:** #private\n- hidden\n\n## Next\n\n- open\n",
        f"Doors #private:\n\n{TABLE}\nopen\n",
        TABLE.replace("Door", "Door #private") + "\n| A |\n| - |\n| open |\n",
        "# Health\n\n#private #health\n\n- hidden\n\n## Doses\n\nhidden\n",
        "- open\n\n## Pay\n\n#private\n\n- hidden\n\n## Next\n\n- open\n",
        "A remark #private\n\n- open\n",
    ],
)
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_private_is_handed_down_to_what_a_line_introduces_and_no_further(text, line_end):
    entries = read_note("a.md", text.replace("\n", line_end).encode()).entries
    assert any(entry.private for entry in entries)
    assert sum("open" in entry.text for entry in entries) == text.count("open")
    assert [entry.private for entry in entries] == ["open" not in entry.text for entry in entries]


@pytest.mark.parametrize("block", ["- alpha\n", "```\nmake reset\n```\n", TABLE])
def test_an_expired_lead_in_stays_with_its_block(vault, block):
    text = f"Never use these [last_used: 2026-01-01]:\n\n{block}"
    vault.memory(text)
    vault.maintain()
    assert text in vault.read(MEMORY) and not vault.read(ARCHIVE) and vault.codes() == ["entry-expired"]


def test_code_is_found_through_its_lead_in(vault):
    vault.memory("Restart with:\n\n```\nsystemctl restart zebra\n```\n\n- Build with\n  ```\n  make okapi\n  ```\n")
    assert [hit["text"] for word in ("zebra", "okapi") for hit in vault.search(word)] == ["Restart with:", "Build with"]
