import pytest

from strata.checks import health
from tests.vaults import CORE, HEAD, MEMORY, STATUS


def test_a_healthy_vault_has_no_finding_and_is_not_written_to(vault):
    vault.project()
    before = vault.tree()
    result = vault.run("check --json").json
    assert (result["ok"], result["findings"], result["health"]["memory_decay"]) == (True, [], "skipped")
    assert vault.tree() == before


@pytest.mark.parametrize("text", ["", "# 2026\n\n## Notes\n\n- \n", "---\na: b\n---\n%% fill in %%\n<!-- x -->\n"])
def test_a_journal_of_headings_is_missing(vault, text):
    vault.journal("03-27", text)
    assert [finding["subject"] for finding in vault.findings("journal-missing")] == ["2026-03-27"]


def test_only_working_days_need_a_journal_and_a_summary_is_none(vault):
    for day in (27, 28, 29):
        (vault.root / f"10-journal/2026-03-{day}.md").unlink()
    vault.write("10-journal/summary/2026-03-27.md", "- By another tool.\n")
    vault.write("strata.yaml", "working_days: [mon, tue, wed, thu, fri]\n")
    assert [finding["subject"] for finding in vault.findings("journal-missing")] == ["2026-03-27"]


@pytest.mark.parametrize(
    ("start", "codes"),
    [
        ("---\nupdated: 2026-03-24\n---\n", []),
        ("---\nUpdated: 23 Mar 2026\n---\n", ["status-stale"]),
        ("---\nupdated: 2026-01-01\nstatus: Paused\n---\n", []),
        ("> **Last updated:** 2026-03-02\n\n", ["status-stale"]),
        ("- Updated: the readme\n\n> 📅 Last updated: 2026-03-01\n\n", ["status-stale"]),
        ("```\nLast updated: 2020-01-01\n```\n", []),
        ("_Last updated: 2026-01-05_\n\n", ["status-stale"]),
        ("> Last updated on 2026-01-05\n\n", ["status-stale"]),
        ("> Created: 2026-03-30 | Last updated: 2026-01-05\n\n", ["status-stale"]),
        ("Last updated on request\n\n", []),
        ("- Price list\n  - Last updated: 2025-01-05\n\n", []),
        ("## Prices\n- Last updated: 2025-01-05\n\n---\n> Last updated: 2026-03-30\n\n", []),
        ("> Last updated: 2026-01-05\n\n## Prices\n- Last updated: 2026-03-30\n\n", ["status-stale"]),
        ("最后更新：2026年3月2日\n\n", ["status-stale"]),
        ("---\nupdated: 2026-02-30\n---\n", ["date-invalid"]),
    ],
)
def test_freshness(vault, start, codes):
    vault.project()
    vault.write(STATUS, start + "[[project-core]]\n", modified="2026-03-30")
    assert vault.codes() == codes


def test_an_edit_by_strata_does_not_make_a_note_fresh(vault):
    vault.project()
    vault.write(STATUS, "# Status\n\n- a [last_used: 2026-03-17]\n", modified="2026-03-01")
    for day in ("2026-03-31", "2026-04-01", "2026-04-02"):
        assert "status-stale" in [finding["code"] for finding in vault.maintain(day)["findings"]]
    assert "⚡" in vault.read(STATUS)


def test_a_link_to_another_projects_note_is_no_backlink(vault):
    vault.project()
    vault.project("borealis")
    vault.replace(CORE, "[[dev-status]]", "# Core\n[[borealis/dev-status]]")
    assert vault.codes() == ["backlink-missing"]
    assert vault.maintain()["findings"] == []
    assert "# Core\n\nSee [[20-projects/atlas/dev-status|dev-status]].\n\n[[borealis" in vault.read(CORE)


def test_check_for_one_project(vault):
    vault.project()
    vault.write("20-projects/borealis/dev-status.md", "Text.\n")
    assert vault.codes() == ["layer-missing"]
    assert vault.run("check --project Atlas --json").json["findings"] == []
    assert "atlas, borealis" in vault.run("check --project nope", code=2).err


def test_the_budget_names_what_is_cut(vault):
    vault.memory("".join(f"- fact {number}\n" for number in range(192)) + "## Lessons\n- newest\n")
    [finding] = vault.findings("memory-over-budget")
    assert finding["line"] == 201 and "Lessons" in finding["message"] and "1 pinned" in finding["message"]


def test_a_workspace_with_journals_counts_characters_alone(empty):
    empty.write("MEMORY.md", HEAD + "- x\n" * 300)
    assert empty.findings("memory-over-budget")
    empty.write("memory/2026-03-30.md", "- Wrote.\n")
    assert not empty.findings("memory-over-budget")


def test_a_workspaces_code_docs_raise_no_warning(empty):
    empty.write("MEMORY.md", HEAD + "[tools](tools/)\n")
    empty.write("tools/README.md", "[x](#a-slug) [y](gone.md)\n")
    assert [finding["severity"] for finding in empty.findings()] == ["info", "info"]


@pytest.mark.parametrize(
    ("rewritten", "lost"),
    [
        ("## Anchors\n- **Radio chosen**: the search is over.\n", False),
        ("## Anchors\n- **The radio is chosen**: do not research modules again.\n", False),
        ("## Elsewhere\n- **Radio chosen**: do not research modules again.\n", False),
        ("## Anchors\n- **Lunch**: at noon.\n", True),
    ],
)
def test_an_anchor_may_be_reworded_or_moved_but_not_dropped(vault, rewritten, lost):
    vault.write(MEMORY, "## Anchors\n- **Radio chosen**: do not research modules again.\n")
    vault.maintain()
    vault.write(MEMORY, rewritten)
    vault.maintain()
    messages = [finding["message"] for finding in vault.findings("anchor-lost", "2026-04-09")]
    assert ["do not research modules again" in message for message in messages] == [True] * lost


def test_an_anchor_in_an_unreadable_note_is_not_called_lost_nor_forgotten(vault):
    vault.maintain()
    vault.write(MEMORY, HEAD.encode("utf-16"))
    assert [finding["code"] for finding in vault.maintain()["findings"]] == ["note-unreadable"]
    vault.write(MEMORY, "# Memory\n")
    assert vault.codes() == ["anchor-lost", "anchors-missing"]


def test_a_check_that_crashes_is_one_more_finding(vault, monkeypatch):
    def fragile(snapshot):
        yield 1 / 0

    monkeypatch.setattr(health, "OTHER_CHECKS", [fragile])
    vault.write("a.md", "[[Gone]]")
    assert vault.codes() == ["check-failed", "link-missing-note"]


def test_a_line_that_was_already_there_is_not_a_reworded_anchor(vault):
    notes = "## Notes\n- We push to main after review.\n"
    vault.write(MEMORY, "## Anchors\n- Kept.\n- Never push to main on Friday.\n" + notes)
    vault.maintain()
    vault.write(MEMORY, "## Anchors\n- Kept.\n" + notes)
    assert vault.codes() == ["anchor-lost"]


def test_a_missing_picture_is_not_a_note_to_write(vault):
    vault.memory("![[big.png]]\n")
    assert vault.findings("link-missing-note")[0]["message"].endswith("Add the file, or remove the link.")


@pytest.mark.parametrize(
    ("link", "path", "text"),
    [
        ("[[counsel]]", "Divorce lawyer.md", "---\ntags: [private]\naliases: [counsel]\n---\nCall.\n"),
        ("[[Divorse lawyer]]", "Divorce lawyer.md", "---\nprivate: true\n---\nCall.\n"),
        ("[[Notes#^divorse]]", "Notes.md", "- Open\n- Papers #private ^divorce\n"),
        ("the shed", "Notes.md", "%% #private\ncall [[Divorce lawyer]] %%\n"),
    ],
)
def test_a_broken_link_gives_nothing_private_away(vault, link, path, text):
    vault.memory(f"- Ask about {link}\n")
    vault.write(path, text)
    [finding] = (finding for finding in vault.findings() if finding["code"].startswith("link-"))
    assert "divorce" not in str(finding).lower()
