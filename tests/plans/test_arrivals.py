import pytest

from tests.readers import generated, is_private, promote, suggestion
from tests.vaults import CORE, INBOX, MEMORY, STATUS

GENERAL = "30-knowledge/general.md"
FACT = "- The atlas staging database listens on port 5544\n"
PRIVATE_ENDINGS = [
    "# Title\n\n## Notes #private\n\n- zanzibar\n",
    "# Title\n\n## Notes\n\n#private\n\n- zanzibar\n",
    "# Title\n\n## Notes\n\nOffers: #private\n\n- zanzibar\n",
    "# Title\n\n## Mine #private\n\n### Notes\n\n- zanzibar\n",
    "Start.\n\n# Title #private\n\n- zanzibar\n",
    "# Title\n\n## Notes\n\n<private>\n- zanzibar\n</private>\n",
]


@pytest.mark.parametrize(
    "text",
    [
        "Bands: #private\n\n| Level | Pay |\n| - | - |\n| junior | zanzibar |\n",
        "Offers: #private\n\n- first\n- zanzibar\n",
        "**Offers** #private\n\n- zanzibar\n",
        "- Offers #private\n  - zanzibar\n",
        "- Offers\n  - zanzibar #private\n",
        "## Mine #private\n\n- zanzibar\n",
        "## Mine #private\n\n- Tag zanzibar with `#private`\n",
        "## Mine\n\n#private\n\nzanzibar\n",
        "- The ceiling is <private>zanzibar</private>\n",
        "<private>\n- zanzibar\n</private>\n",
        "- One <private>two\n- zanzibar\n- three</private>\n",
        "- An offer[^1] #private\n\n[^1]: From zanzibar.\n",
    ],
)
def test_private_text_stays_private_when_the_inbox_is_filed(vault, text):
    vault.write(INBOX, "# Inbox\n\n- The plotter takes rolls\n\n" + text)
    vault.maintain()
    assert "plotter" in vault.read(GENERAL) and not is_private(vault, "plotter")
    assert is_private(vault, "zanzibar") and "zanzibar" not in generated(vault)
    assert (vault.read(INBOX) + vault.read(GENERAL)).count("zanzibar") == 1


@pytest.mark.parametrize("text", [*PRIVATE_ENDINGS, "---\ntags: private\n---\n- zanzibar\n"])
def test_a_filed_capture_avoids_private_places(vault, text):
    vault.write(GENERAL, text)
    vault.run("remember 'Invoices go out on the 3rd'")
    vault.maintain()
    assert "Invoices" not in vault.read(INBOX) and not is_private(vault, "Invoices") and is_private(vault, "zanzibar")


@pytest.mark.parametrize("text", PRIVATE_ENDINGS)
def test_a_capture_avoids_the_private_end_of_the_inbox(vault, text):
    vault.write(INBOX, text)
    vault.run("remember 'Invoices go out on the 3rd'")
    assert not is_private(vault, "Invoices") and is_private(vault, "zanzibar")


@pytest.mark.parametrize("text", PRIVATE_ENDINGS)
def test_an_accepted_fact_avoids_private_places(vault, text):
    vault.project()
    vault.write(STATUS, text)
    promote(vault, FACT, "5544")
    shown = vault.run("context --project atlas").out
    assert "5544" in vault.read(STATUS) and "5544" in shown and "zanzibar" not in shown


def test_an_accepted_fact_passes_a_private_note_by(vault):
    vault.project()
    vault.write(STATUS, "---\ntags: private\n---\n- zanzibar\n")
    promote(vault, FACT, "5544")
    assert "5544" in vault.read(CORE) and "5544" not in vault.read(STATUS)


def test_nothing_is_suggested_for_a_private_note(vault):
    vault.project(status="- Decided on 2026-01-05 to keep billing in postgres\n")
    assert [offer["to"] for offer in vault.suggestions()] == ["L2"]
    vault.write(CORE, "---\ntags: private\n---\n- zanzibar\n")
    assert vault.suggestions() == [] and f"{CORE} is private" in vault.run("review --explain billing").out


def test_a_private_entry_is_not_moved_out_of_a_full_memory(vault):
    vault.write("strata.yaml", "memory_max_lines: 24\n")
    toner = "".join(f"- Toner {number} came by post\n" for number in range(12))
    vault.memory(f"{toner}\nOffers: #private\n- zanzibar\n\n<private>\n- madagascar\n</private>\n")
    vault.run("tidy --yes")
    assert "zanzibar" in vault.read(MEMORY) and "madagascar" in vault.read(MEMORY)
    assert "Toner" in vault.read("30-knowledge/*.md") and vault.codes() == []


@pytest.mark.parametrize(
    "heading",
    ["Next milestones", "Planned milestones", "Open milestones", "Not done", "Definition of done", "下一个里程碑"],
)
def test_finished_work_is_not_put_under_open_work(vault, heading):
    vault.project()
    before = f"# Status\n\n## {heading}\n\n- Port the importer\n\n## Risks\n\n- The supplier is slow\n"
    vault.write(STATUS, before)
    vault.journal("03-28", "- [x] atlas: released version 2.0 #milestone\n")
    vault.run(f"accept {suggestion(vault, '2.0')}")
    last = vault.snapshot().note(STATUS).entries[-1]
    assert vault.read(STATUS).startswith(before) and "version 2.0" in last.text and last.section == "Milestones"


def test_a_fact_does_not_join_the_list_of_a_lead_in(vault):
    vault.project(status="Never run these:\n\n- the purge job\n")
    promote(vault, FACT, "5544")
    assert vault.read(STATUS).index("5544") < vault.read(STATUS).index("Never run these:\n\n- the purge job\n")


def test_a_fact_goes_under_an_outlines_heading(vault):
    vault.project()
    vault.write(STATUS, "- ## Notes\n\t- First\n- ## Risks\n\t- The supplier is slow\n")
    promote(vault, FACT, "5544")
    assert vault.read(STATUS).splitlines()[2].startswith("\t" + FACT.rstrip())


@pytest.mark.parametrize(
    ("lines", "written"),
    [
        ("> [!warning]\n> {}\n", "{}"),
        ("> [!tip]- {}\n", "{}"),
        ("> [!info|wide] Ports\n> {}\n", "Ports: {}"),
        ("- 10:30 **What**: {}\n", "{}"),
        ("- 10:30 **What:** {}\n", "{}"),
        ("- 10:30:15 - **Ports**: {}\n", "**Ports**: {}"),
        ("- 9:30 am `db`: {}\n", "`db`: {}"),
    ],
)
def test_an_accepted_line_has_no_callout_marker_and_no_half_of_a_mark(vault, lines, written):
    vault.project()
    fact = FACT.strip("- \n")
    promote(vault, lines.format(fact), "5544")
    assert vault.read(STATUS).splitlines()[-1].partition(" (sources: ")[0] == "- " + written.format(fact)


def test_one_refused_suggestion_does_not_stop_the_others(vault):
    vault.project()
    vault.project("borealis")
    for day in ("03-25", "03-28"):
        vault.journal(day, FACT + "- The borealis mail relay is called kestrel\n")
    refused, other = suggestion(vault, "5544"), suggestion(vault, "kestrel")
    (vault.root / STATUS).chmod(0o444)
    before = vault.read(STATUS) + vault.read(CORE) + vault.read(MEMORY)
    error = vault.run(f"accept {refused} {other}", code=2).err
    assert f"{refused} was not accepted" in error and "read-only" in error and other not in error
    assert "kestrel" in vault.read("20-projects/borealis/dev-status.md")
    assert vault.read(STATUS) + vault.read(CORE) + vault.read(MEMORY) == before
    assert [offer["id"] for offer in vault.suggestions()] == [refused]
