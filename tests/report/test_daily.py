from strata.links.resolver import resolver_of
from strata.markdown.entries import read_note
from tests.vaults import EXPIRED, FRESH, MEMORY, REPORT


def body(vault, path=REPORT):
    return [line for line in vault.read(path).split("---\n", 2)[2].splitlines() if line]


def test_a_quiet_day_is_a_few_lines(vault):
    vault.maintain()
    vault.journal("03-31", "- Rested.\n")
    vault.maintain("2026-04-01")
    lines = body(vault, "10-journal/maintenance/2026-04-01.md")
    assert "All is well" in lines[1] and len(lines) <= 6
    assert vault.read("00-brain/log.md").count("\n- 2026-") == 2


def test_thousands_of_broken_links_are_a_few_lines_with_the_most_wanted_first(vault):
    vault.write("a.md", "".join(f"[[Gone {number}]]\n" for number in range(3_000)) + "[[Wanted]]\n" * 9)
    vault.maintain()
    lines = body(vault)
    assert len(lines) < 25
    assert "8 more links: There is no “Wanted”" in lines[lines.index("## Links to missing notes (3,009)") + 1]


def test_a_second_run_adds_to_the_account_and_says_what_is_new_and_resolved(vault):
    vault.memory(EXPIRED + FRESH + "- **Soon**: goes [last_used: 2026-03-05]\n")
    vault.write("a.md", "[[First]]")
    first = vault.maintain()["run"]
    vault.append(REPORT, "\nMy own remark.\n")
    earlier = body(vault)[1:]
    vault.write("a.md", "[[Second]]")
    vault.maintain()
    latest, kept = vault.read(REPORT).split("## Earlier today")
    assert all(line in kept for line in earlier) and f"strata undo {first}" in kept
    assert "**New:** [[a|a, line 1]]: There is no “Second”" in latest
    assert "Resolved since the last run\n> - Links to missing notes: [[a]] (First)" in latest
    assert "2026-04-05: “Soon”" in latest and "**Earlier today:** archived 1 entry" in latest


def test_a_run_with_no_news_leaves_the_report_alone(vault):
    vault.maintain()
    before = vault.read(REPORT)
    vault.maintain()
    assert before and vault.read(REPORT) == before


def test_quoted_text_is_inert_and_every_link_leads_somewhere(vault):
    vault.memory(
        "- **![[Evil]] <img src=x> <% run %> `$= go` a|b** [last_used: 2026-01-10]\n### A: [b] `c`\n- [[Gone]]\n"
    )
    vault.maintain()
    report = vault.read(REPORT)
    assert "Evil" in report and "src=x" in report and " run " in report
    assert "<%" not in report and "`$=" not in report and " <img" not in report
    snapshot = vault.snapshot()
    links = resolver_of(snapshot).links_in(REPORT)
    assert MEMORY in [link.resolved for link in links] and not any(link.broken for link in links)
    assert read_note(REPORT, report.encode()).value("strata") == "report"


def test_what_has_stood_for_a_week_is_one_line(vault):
    vault.write("a.md", "[[First]] [[Second]]")
    vault.maintain()
    vault.maintain("2026-04-06")
    result = vault.maintain("2026-04-07")
    assert "First" in vault.read("10-journal/maintenance/2026-04-06.md")
    lines = body(vault, "10-journal/maintenance/2026-04-07.md")
    assert "Nothing new needs you" in lines[1] and not any("First" in line for line in lines)
    assert sum(line.startswith("- Unchanged for a week or more: Links to missing notes (2)") for line in lines) == 1
    assert len(result["findings"]) == 9 and not result["ok"]


def test_a_suggestion_is_quoted_only_on_its_first_day(vault):
    vault.memory("- Code freeze until March 15.\n")
    vault.maintain()
    vault.maintain("2026-04-01")
    later = vault.read("10-journal/maintenance/2026-04-01.md")
    assert "Code freeze" in vault.read(REPORT) and "Code freeze" not in later and "1 suggestion" in later
