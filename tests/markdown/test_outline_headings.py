import pytest

from tests.vaults import ARCHIVE, MEMORY

OLD = "[last_used: 2026-01-10]"


@pytest.mark.parametrize(("indent", "marks"), [("\t", "##"), ("  ", "###"), ("    ", "#")])
def test_a_heading_written_as_a_bullet_pins_its_children_and_nothing_else(vault, indent, marks):
    pinned = f"- {marks} Anchors\n{indent}- Landscape only {OLD}\n{indent * 2}- portrait breaks {OLD}\n"
    rest = f"- {marks} Context\n{indent}- Uses redis\n"
    vault.write(MEMORY, f"{pinned}- Memcached {OLD}\n{rest}{indent}- Runs on kafka {OLD}\n")
    assert vault.maintain()["findings"] == [] and vault.read(MEMORY) == pinned + rest
    vault.run("restore kafka")
    assert vault.read(MEMORY) == f"{pinned}{rest}{indent}- Runs on kafka [last_used: 2026-03-31]\n"
    assert "Memcached" in vault.read(ARCHIVE)
