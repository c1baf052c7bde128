import pytest

from tests.vaults import ARCHIVE, EXPIRED, FRESH, HEAD, MEMORY

VENDORS = "30-knowledge/vendors.md"
TEXT = "# Vendors\n\n- Paper comes from the quokka company\n- Toner comes by post\n"


@pytest.fixture(params=["30-knowledge/shortcut.md", "30-knowledge/zz.md", "shortcut.md"])
def link(vault, request):
    vault.write(VENDORS, TEXT)
    (vault.root / request.param).symlink_to(vault.root / VENDORS)
    return vault.root / request.param


def test_a_note_with_a_second_name_is_found_forgotten_and_brought_back_once(vault, link):
    assert [hit["path"] for hit in vault.search("quokka")] == [VENDORS] and vault.codes() == ["page-unlinked"]
    vault.run("forget quokka")
    assert vault.search("quokka") == [] and "quokka" not in vault.read(VENDORS)
    vault.run("undo")
    assert vault.read(VENDORS) == TEXT and link.is_symlink()


def test_it_is_erased_once(vault, link):
    vault.run("erase quokka --yes")
    assert link.read_text() == "# Vendors\n\n- Toner comes by post\n" and link.is_symlink()


def test_the_name_with_a_part_in_the_memory_is_the_first_even_if_it_is_the_link(vault):
    vault.write("elsewhere.md", HEAD + EXPIRED + FRESH)
    (vault.root / MEMORY).unlink()
    (vault.root / MEMORY).symlink_to("../elsewhere.md")
    assert vault.maintain()["findings"] == []
    assert (vault.read("elsewhere.md"), vault.read(ARCHIVE).count("kafka")) == (HEAD + FRESH, 1)


def test_a_link_to_an_entry_by_the_second_name_keeps_it(vault):
    vault.memory(EXPIRED.replace("\n", " ^broker\n"))
    (vault.root / "shortcut.md").symlink_to(MEMORY)
    vault.write("a.md", "[[shortcut#^broker]]\n")
    assert vault.maintain()["archived_count"] == 0 and "link-missing-block" not in vault.codes()
