import os

import pytest

from strata.vault.locate import find_vault
from tests.vaults import EXPIRED, HEAD


def test_the_vault_is_found_upwards(vault, monkeypatch):
    monkeypatch.chdir(vault.root / "10-journal")
    assert find_vault() == vault.root


def test_names_match_in_any_letter_case(empty):
    empty.write("00-Brain/Memory.MD", HEAD + EXPIRED)
    empty.write("10-Journal/2026-03-30.md", "- Decided to stay.\n")
    assert empty.maintain()["report_path"] == "10-Journal/maintenance/2026-03-31.md"
    assert empty.read("00-Brain/Memory.MD") == HEAD


def test_a_plain_vault_gets_only_the_checks_that_apply(empty):
    empty.write("Note.md", "[[Note]]\n")
    result = empty.maintain()
    assert result["ok"] and result["report_path"].startswith("strata/")
    assert [area for area, state in result["health"].items() if state != "skipped"] == ["link_integrity"]


@pytest.mark.parametrize(
    ("form", "name"), [("DD-MMM-YYYY", "30-Mar-2026"), ("YYYY/MMMM/[Day] Do, dddd", "2026/March/Day 30th, Monday")]
)
def test_daily_notes_settings_name_journals(empty, form, name):
    empty.write(".obsidian/daily-notes.json", f'{{"folder": "Days", "format": "{form}"}}')
    empty.write(f"Days/{name}.md", "- Wrote.\n")
    assert empty.check()["health"]["journal_coverage"] == "ok"


def test_folders_can_be_moved(vault):
    vault.memory(EXPIRED)
    vault.write("strata.yaml", "paths:\n  archive: attic/\n")
    vault.maintain()
    assert EXPIRED in vault.read("attic/*.md")


def test_loops_pipes_and_bad_names_do_not_stop_the_scan(vault):
    (vault.root / "loop").symlink_to(vault.root)
    (vault.root / "self.md").symlink_to("self.md")
    (vault.root / "nowhere.md").symlink_to("gone")
    os.mkfifo(vault.root / "pipe.md")
    with open(os.fsencode(vault.root) + b"/caf\xe9.md", "w"):
        pass
    unreadable = [finding["path"] for finding in vault.maintain()["findings"]]
    assert unreadable == ["caf\ufffd.md", "nowhere.md", "pipe.md", "self.md"]


def test_a_linked_folder_outside_the_vault_is_followed(vault, home):
    (home / "Shared.md").write_text("Text.\n")
    (vault.root / "outside").symlink_to(home)
    vault.write("a.md", "[[Shared]]\n")
    assert vault.run("links --json").json[0]["resolved"] == "outside/Shared.md"
