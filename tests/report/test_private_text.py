import pytest

from tests.readers import generated
from tests.vaults import REPORT

NOTE = "30-knowledge/plans.md"


@pytest.mark.parametrize(
    "text",
    [
        "- Draft the [[Zanzibar letter]] #private\n",
        "- Draft <private>the [letter](zanzibar.md)</private>\n",
        "Letters: #private\n- [[Zanzibar letter]]\n",
        "## Letters #private\n\n### To zanzibar\n\n- [[Gone]]\n",
        "## About [[Zanzibar letter]] #private\n",
        "| [[Zanzibar letter]] #private |\n| - |\n| row |\n",
    ],
)
def test_a_broken_link_in_private_text_is_reported_and_not_quoted(vault, text):
    vault.write(NOTE, "# Plans\n\n- Read [[Plotter manual]]\n\n" + text)
    findings = vault.maintain()["findings"]
    assert [finding["code"] for finding in findings if finding["code"] != "page-unlinked"] == ["link-missing-note"] * 2
    assert "Plotter manual" in vault.read(REPORT) and "zanzibar" not in (generated(vault) + str(findings)).lower()


def test_a_private_heading_is_not_offered_as_a_guess(vault):
    vault.write("a.md", "[[plans#Letter to zanzibr]]\n")
    vault.write(NOTE, "## Letter to zanzibar\n\nText.\n")
    assert "zanzibar" in vault.findings()[0]["message"]
    vault.write(NOTE, "## Letter to zanzibar\n\n#private\n\nText.\n")
    assert "zanzibar" not in vault.findings()[0]["message"]


def test_a_finding_that_ends_by_being_made_private_is_not_repeated(vault):
    vault.write(NOTE, "- Draft the [[Zanzibar letter]]\n")
    vault.maintain("2026-03-30")
    vault.write(NOTE, "- Draft the [[Zanzibar letter]] #private\n")
    vault.maintain()
    assert "plans" in vault.read(REPORT) and "Zanzibar" not in vault.read(REPORT)


@pytest.mark.parametrize(
    "text",
    [
        "- **Zanzibar**: a lease #private [last_used: 2026-01-10]\n",
        "- <private>zanzibar</private> [last_used: 2026-03-10]\n",
        "- **Zanzibar**: north #private\n- **Zanzibar**: south #private\n",
        "- The zanzibar lease runs until the summer #private\n" * 2,
        "- north #private [subject:: zanzibar] [valid_from:: 2026-03-01]\n"
        "- south #private [subject:: zanzibar] [valid_from:: 2026-03-02]\n",
    ],
)
def test_what_a_run_does_or_finds_in_a_private_entry_is_told_without_its_words(vault, text):
    vault.memory(text)
    vault.maintain()
    assert vault.read(REPORT) and "zanzibar" not in generated(vault).lower()


def test_a_private_capture_is_not_quoted(vault):
    vault.run("remember 'The lease is zanzibar #private'")
    vault.maintain()
    assert "zanzibar" in vault.read("30-knowledge/general.md") and "zanzibar" not in generated(vault)
