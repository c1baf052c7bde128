import re

import yaml

from strata.links.resolver import resolver_of
from tests.vaults import Vault


def test_every_mechanism_shows_in_the_demo(empty):
    printed = empty.run(f"demo '{empty.root}'").out
    told = (
        "`tidy` took MEMORY.md.*Taken: retire “Commute.*Dropped: .*autopilot.*applied 00-brain/MEMORY.md.*obsidian://"
    )
    assert re.search(told, printed, re.DOTALL)
    runs = empty.run("log --limit 999 --json").json
    kinds = {change["kind"] for run in runs for change in run["changes"]}
    assert sum(run["command"] == "maintain" for run in runs) == 42
    assert kinds >= {
        "archived",
        "marked",
        "moved",
        "renewed",
        "linked",
        "filed",
        "superseded",
        "accepted",
        "rejected",
        "restored",
        "withdrawn",
    }
    reports = empty.read("10-journal/maintenance/*.md")
    assert all(title in reports for title in ("Lost anchors", "Credentials in notes", "Expiring within"))
    index = empty.read("00-brain/index.md")
    assert index.count("```mermaid") == 4 and len(index.splitlines()) < 100
    assert all(
        words in index
        for words in ("of its budget", "| atlas |", "Expiring soon", "to review", "The procedure", "Reports.base")
    )
    assert {link.broken for link in resolver_of(empty.snapshot()).links_in("00-brain/index.md")} == {None}
    assert "Memory report" in empty.run("report").out and "[[" in empty.read("10-journal/maintenance/2026-03-01.md")
    earlier = empty.run("report 2026-03-01").out
    assert "Memory report" in earlier and "[[" not in earlier
    before = empty.tree()
    empty.run(f"demo '{empty.root}'", code=2)
    assert empty.tree() == before


def test_the_bases_show_properties_that_the_notes_have(tmp_path):
    vault = Vault(tmp_path / "new")
    for command in ("init", "init-project atlas", "maintain"):
        vault.run(command)
    for base, path in (
        ("Projects", "20-projects/atlas/dev-status.md"),
        ("Reports", "10-journal/maintenance/2026-03-31.md"),
    ):
        text = vault.read(f"00-brain/{base}.base")
        assert set(yaml.safe_load(text)) <= {"filters", "formulas", "properties", "views"}
        shown = set(re.findall(r"note\.(\w+)", text))
        assert shown and shown <= set(vault.snapshot().note(path).properties)
