import pytest

from tests.vaults import ARCHIVE, EXPIRED, FRESH, INBOX, MEMORY, REPORT


@pytest.mark.parametrize(
    "paths",
    [
        "archive: records, reports: records",
        "archive: Records, reports: records/",
        "archive: records, inbox_snapshots: records",
        "archive: records, reports: records, summaries: records, inbox_snapshots: records",
        "reports: 10-journal, summaries: 10-journal",
    ],
)
def test_output_that_is_given_anothers_folder_overwrites_nothing(vault, paths):
    vault.write("strata.yaml", f"paths: {{{paths}}}\n")
    vault.memory(EXPIRED + FRESH)
    vault.write(INBOX, "- Toner comes by post\n")
    for day in ("03-30", "03-31"):
        vault.journal(day, "- Decided to stay.\n")
    journals = vault.read("10-journal/*.md")
    report = vault.maintain()["report_path"]
    assert vault.maintain()["report_path"] == report and report.endswith("/reports/2026-03-31.md") == (
        "reports" in paths
    )
    assert vault.read(report).startswith("---\nstrata: report") and vault.read("10-journal/*.md") == journals
    vault.run("restore kafka")
    assert vault.read(MEMORY).count("kafka") == 1


@pytest.mark.parametrize(
    ("path", "kind"),
    [
        (REPORT, "report"),
        ("60-learnings/archive/2026-03-31.md", "archive"),
        ("10-journal/summary/2026-03-30.md", "summary"),
    ],
)
def test_a_generated_note_goes_beside_the_owners_and_stays_there(vault, path, kind):
    vault.memory(EXPIRED + FRESH)
    vault.journal("03-30", "- Decided to stay.\n")
    vault.write(path, "Mine.\n")
    vault.maintain()
    assert vault.read(path) == "Mine.\n"
    assert vault.read(path.replace(".md", " (strata).md")).startswith(f"---\nstrata: {kind}")
    (vault.root / path).unlink()
    vault.append(MEMORY, "- Memcached [last_used: 2026-01-10]\n")
    assert vault.maintain()["archived_count"] == 1 and not (vault.root / path).exists()


def test_a_note_that_is_given_the_archives_path_goes_beside_it(vault):
    vault.write("strata.yaml", "paths:\n  index: 60-learnings/archive/2026-03-31.md\n")
    vault.memory(EXPIRED + FRESH)
    vault.maintain()
    assert vault.read(ARCHIVE).count(EXPIRED) == 1
    vault.run("restore kafka")


def test_merge_markers_in_the_archive_are_reported(vault):
    path = "60-learnings/archive/2026-03-31.md"
    vault.memory(EXPIRED + FRESH)
    vault.maintain()
    vault.append(path, "\n<<<<<<< HEAD\n- was memcached\n=======\n- was squid\n>>>>>>> laptop\n")
    assert [(finding["code"], finding["path"]) for finding in vault.findings()] == [("note-conflicted", path)]
