import pytest

from tests.vaults import MEMORY, REVIEW, STATUS

FACT = "The atlas staging database listens on port 5544"


@pytest.fixture(autouse=True)
def suggested(vault):
    vault.project()
    for day in ("03-01", "03-28"):
        vault.journal(day, f"- {FACT}\n")


def test_a_tick_is_accepted_with_its_sources_even_after_the_window_has_moved(vault):
    vault.maintain()
    journals = vault.read("10-journal/*.md")
    vault.replace(REVIEW, "- [ ]", "- [x]")
    vault.maintain("2026-04-02")
    sources = "[[10-journal/2026-03-01|2026-03-01]], [[10-journal/2026-03-28|2026-03-28]]"
    assert vault.read(STATUS).endswith(f"## Notes\n\n- {FACT} (sources: {sources})\n")
    assert vault.read("10-journal/*.md") == journals and "5544" not in vault.read(REVIEW)


def test_a_rejection_holds_when_the_fact_is_reworded(vault):
    vault.maintain()
    vault.replace(REVIEW, "- [ ]", "- [-]")
    vault.maintain()
    for day in ("05-01", "05-02"):
        vault.journal(day, "- atlas: staging database is on port 5544\n")
    assert vault.suggestions("2026-05-03") == []
    assert "rejected on 2026-03-31" in vault.run("review --explain 5544", today="2026-05-03").out


@pytest.mark.parametrize("verdict", ["accept", "reject"])
def test_a_verdict_on_a_fact_is_none_on_its_denial(vault, verdict):
    vault.run(f"{verdict} {vault.suggestions()[0]['id']}")
    denial = "The atlas staging database does not listen on port 5544"
    for day in ("03-29", "03-30"):
        vault.journal(day, f"- {denial}\n")
    assert [suggestion["text"] for suggestion in vault.suggestions()] == [denial]


def test_a_tick_that_cannot_be_acted_on_is_kept(vault):
    vault.maintain()
    vault.replace(REVIEW, "- [ ]", "- [x]")
    (vault.root / STATUS).chmod(0o444)
    vault.maintain("2026-03-31")
    assert "- [x]" in vault.read(REVIEW)


def test_unattended_acceptance_respects_an_undo(vault):
    vault.write("strata.yaml", "auto_accept: true\n")
    before = vault.read(STATUS)
    vault.maintain()
    assert "5544" in vault.read(STATUS)
    vault.run("undo")
    vault.maintain()
    assert vault.read(STATUS) == before


def test_what_rises_to_l1_gets_no_tag(vault):
    shared = "- **Signing**: release builds are signed with the hardware token\n"
    vault.project(core=shared + "- The user prefers short commit messages\n")
    vault.project("borealis", core=shared)
    vault.run(f"accept {' '.join(suggestion['id'] for suggestion in vault.suggestions())}")
    tagged = {
        line.split()[1]: "[last_used: 2026-03-31]" in line
        for line in vault.read(MEMORY).splitlines()
        if line.startswith("- ") and "Landscape" not in line
    }
    assert tagged == {"**Signing**:": False, "The": False}
    assert (vault.codes(), vault.suggestions()) == ([], [])


def test_an_entry_does_not_land_in_the_templates_comment(empty):
    empty.run("init-project beacon")
    empty.append("20-projects/beacon/dev-status.md", "\n- Decided on 2026-01-05 to keep billing in postgres\n")
    empty.run(f"accept {empty.suggestions()[0]['id']}")
    assert len(empty.snapshot().note("20-projects/beacon/project-core.md").entries) == 1
