import pytest

from tests.readers import promote, suggestion
from tests.vaults import INBOX, MEMORY, STATUS

GENERAL = "30-knowledge/general.md"


@pytest.mark.parametrize(
    ("link", "written"),
    [
        ("![rack](./img/rack.png)", "![rack](../../10-journal/img/rack.png)"),
        ("![rack](img/rack.png)", "![rack](../../10-journal/img/rack.png)"),
        ("[plan](../Rack%20plan.md#Top)", "[plan](../../Rack%20plan.md#Top)"),
        ("![[./img/rack.png]]", "![[10-journal/img/rack.png]]"),
        ("[[Rack plan]]", "[[Rack plan]]"),
        ("[docs](https://example.com/a.md)", "[docs](https://example.com/a.md)"),
        ("`[rack](./img/rack.png)`", "`[rack](./img/rack.png)`"),
    ],
)
def test_an_accepted_lines_link_leads_where_it_led(vault, link, written):
    vault.project()
    vault.write("10-journal/img/rack.png", "picture")
    vault.write("Rack plan.md", "## Top\n")
    promote(vault, f"- The atlas switch is in the top slot, see {link}\n", "top slot")
    assert f"see {written} (sources" in vault.read(STATUS) and vault.codes() == []


@pytest.mark.parametrize("source", [INBOX, MEMORY])
@pytest.mark.parametrize(
    ("text", "written"),
    [
        ("![rack](./rack.png)", "![rack](../00-brain/rack.png)"),
        ("[[Plan]]", "[[00-brain/Plan|Plan]]"),
        ("[the rack][r]\n\n[r]: ./rack.png", "[r]: ../00-brain/rack.png"),
        ("this[^1]\n\n[^1]: ![rack](./rack.png)", "[^1]: ![rack](../00-brain/rack.png)"),
    ],
)
def test_so_does_that_of_an_entry_that_is_filed_or_moved_down(vault, source, text, written):
    for path in ("00-brain/rack.png", "00-brain/Plan.md", "30-knowledge/Plan.md"):
        vault.write(path, "Text.\n")
    vault.write(GENERAL, "# General\n")
    entry = f"- The switch is in the top slot #general, see {text}\n"
    if source == INBOX:
        vault.write(INBOX, entry)
        vault.maintain()
    else:
        vault.write("strata.yaml", "memory_max_lines: 10\n")
        vault.memory(entry + "- Pinned #anchor\n" * 2)
        vault.run(f"accept {suggestion(vault, 'top slot')}")
    assert written in vault.read("30-knowledge/*.md") and "top slot" not in vault.read(source)
