import pytest

from tests.readers import generated, is_private, recalled

NOTE = "30-knowledge/office.md"
PUBLIC = "# Office\n\nThe plotter takes rolls.\n\n"


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    "text",
    [
        "- The lease ends. <private>Our ceiling is zanzibar.</private>\n",
        "- The lease ends. <PRIVATE>zanzibar</PRIVATE>\n",
        '- The lease ends. <private reason="money">zanzibar</private>\n',
        "- The lease <private>is zanzibar, and nobody closed this\n",
        "<private>\n- zanzibar\n</private>\n",
        "<private>\n\n## Offers\n\n| Who |\n| - |\n| zanzibar |\n\n</private>\n",
        "<private>\nOne <private>two</private>\n\nzanzibar\n</private>\n",
        "Offers: #private\n\n- first\n- zanzibar\n",
        "**Offers** #private\n- zanzibar\n",
        "Offers: #private\n\n| Who |\n| - |\n| zanzibar |\n",
        "| Who #private |\n| - |\n| first |\n| zanzibar |\n",
        "## Offers\n\n#private\n\n### Harbour\n\nzanzibar\n",
        "## Offers\n#private\nOne\n\nzanzibar\n",
        "## Offers\n\nTags: #work #private\n\nzanzibar\n",
        "## Offers\ntags:: work, private\n\nzanzibar\n",
        "## Offers\n\nzanzibar\n\n#private\n",
        "#private\n- first\n- zanzibar\n",
        "> [!private]\n> zanzibar\n",
        "- An offer[^1] #private\n\n[^1]: One.\n\n[^1]: From zanzibar.\n",
        "- ## Offers #private\n\t- zanzibar\n",
        "- An offer[^1] #private\n\n[^1]: From zanzibar.\n",
    ],
)
def test_what_is_marked_is_private_and_its_neighbours_are_not(vault, text, newline):
    vault.write(NOTE, f"{PUBLIC}{text}\n## After\n\n- Toner comes by post\n".replace("\n", newline))
    assert [is_private(vault, word) for word in ("plotter", "zanzibar", "Toner")] == [False, True, False]


def test_an_element_left_open_on_a_line_of_its_own_hides_the_rest(vault):
    vault.write(NOTE, PUBLIC + "<private>\n\n## Later\n\n- zanzibar\n")
    assert is_private(vault, "zanzibar") and not is_private(vault, "plotter")


@pytest.mark.parametrize(
    "text",
    [
        "- Wrap zanzibar in `<private>` and `</private>`\n",
        "```\n<private>\n```\n\n- zanzibar\n",
        "- zanzibar is on the #private-network\n",
        "Tags: private-network\n\nzanzibar\n",
        "zanzibar\n\nA secret\n#private\n",
        "- zanzibar is at https://example.com/#private\n",
        "- Shared[^1]\n- Mine[^1] #private\n\n[^1]: From zanzibar.\n",
    ],
)
def test_what_only_looks_like_a_mark_hides_nothing(vault, text):
    vault.write(NOTE, PUBLIC + text)
    assert not is_private(vault, "zanzibar")


@pytest.mark.parametrize(
    ("properties", "private"),
    [
        ("tags: #private", True),
        ("tag: #private", True),
        ("private: true", True),
        ("private: false", False),
        ("tags: #work #private", True),
        ("tags: work #private", True),
        ("tags: #private/pay", True),
        ("tags:\n  - work\n  - #private", True),
        ("tags: [#private]", True),
        ("tags: [work, #private]", True),
        ("title: a: b: [\ntags:\n  - private", True),
        ("tags: #work", False),
        ("tags: work\ntitle: Pay #private", False),
        ("title: a: b: [\naliases:\n  - private", False),
    ],
)
def test_a_tag_with_a_hash_in_the_properties_counts(vault, properties, private):
    vault.write(NOTE, f"---\n{properties}\n---\n# Pay\n\n- The junior band is zanzibar\n")
    assert is_private(vault, "zanzibar") == private


@pytest.mark.parametrize(
    "text",
    [
        "- Decided to renew the lease <private>for zanzibar</private>.\n",
        "<private>\n- Decided to renew the zanzibar lease\n</private>\n",
        "Offers: #private\n- Decided to renew the zanzibar lease\n",
    ],
)
def test_a_private_journal_line_is_neither_summarised_nor_suggested(vault, text):
    vault.project()
    for day in ("03-28", "03-30"):
        vault.journal(day, "## atlas\n\n- [x] Finished the inventory\n\n" + text)
    result = vault.maintain()
    assert "inventory" in vault.read("10-journal/summary/2026-03-30.md")
    assert "zanzibar" not in generated(vault) + str(result["suggestions"]) and recalled(vault, "zanzibar") == []


def test_properties_below_a_blank_line_still_make_the_note_private(vault):
    vault.write(NOTE, f"\n---\ntags: [work, private]\n---\n{PUBLIC}")
    assert is_private(vault, "plotter")


def test_all_between_two_dividers_is_private_together(vault):
    vault.write(NOTE, "plotter\n§\nDoctor #private\n- pills\n\nzanzibar\n§\nToner\n")
    assert [is_private(vault, word) for word in ("plotter", "pills", "zanzibar", "Toner")] == [False, True, True, False]


def test_a_private_heading_in_a_tagged_section_is_not_exported(vault):
    vault.write(NOTE, "## Office [last_used: 2026-03-30]\n\nplotter\n\n### zanzibar #private\n\nOffers\n")
    exported = vault.run("export").out
    assert "plotter" in exported and "zanzibar" not in exported
