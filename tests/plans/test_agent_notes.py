import re

import pytest

from strata.mcp.access import AgentAccess
from tests.readers import is_private

SNAPSHOT = "00-brain/context-snapshot.md"


@pytest.fixture
def agent(vault):
    return AgentAccess(vault.session)


@pytest.mark.parametrize(
    "text",
    [
        "# Today\n\n## Personal #private\n\n- zanzibar\n",
        "# Today #private\n\n- zanzibar\n",
        "Offers: #private\n- zanzibar\n",
        "---\ntags: #private\n---\n- zanzibar\n",
        "<private>\n\n- zanzibar\n",
    ],
)
def test_an_agents_journal_line_avoids_private_places(vault, agent, text):
    vault.journal("03-31", text)
    agent.journal("Replaced the cartridge", "", "", "")
    assert not is_private(vault, "cartridge") and is_private(vault, "zanzibar")
    assert vault.read("10-journal/2026-03-31.md").startswith(text)


@pytest.mark.parametrize(
    "own",
    [
        "- Ask for a raise\n",
        "- Ask for a raise #private\n",
        "\nA paragraph of mine.\n",
        "\n```\nmake fast\n```\n",
        "\n### Mine\n\n| a |\n| - |\n| b |\n",
        "\n<private>\n- Ask for a raise\n</private>\n",
        "\n## Mine\n\n- Ask for a raise\n",
    ],
)
def test_a_snapshot_replaces_the_last_and_keeps_the_owners_lines(vault, agent, own):
    agent.snapshot("Port the importer\nRead the logs", "")
    vault.append(SNAPSHOT, own)
    agent.snapshot("Tune the exporter", "")
    agent.snapshot("Ship the release", "")
    text = vault.read(SNAPSHOT)
    assert text.endswith(f"- Ship the release\n\n{own.lstrip()}") and text.count("Written on") == 1
    assert not re.search("importer|logs|exporter", text) and not is_private(vault, "release")


@pytest.mark.parametrize("changed", ["- Port the importer, by Friday\n", "- Port the importer\n  - by Friday\n"])
def test_a_line_that_the_owner_changed_is_the_owners(vault, agent, changed):
    agent.snapshot("Port the importer\nRead the logs", "")
    vault.replace(SNAPSHOT, "- Port the importer\n", changed)
    agent.snapshot("Tune the exporter", "")
    assert vault.read(SNAPSHOT).endswith(changed) and "logs" not in vault.read(SNAPSHOT)


def test_a_snapshot_without_marks_is_known_from_history(vault, agent):
    agent.snapshot("Port the importer", "")
    vault.write(SNAPSHOT, re.sub(" <!--.*-->", "", vault.read(SNAPSHOT)) + "- Mine\n")
    agent.snapshot("Tune the exporter", "")
    assert vault.read(SNAPSHOT).endswith("- Tune the exporter\n\n- Mine\n") and "importer" not in vault.read(SNAPSHOT)


def test_a_new_journal_starts_from_the_vaults_template_and_the_line_is_not_under_its_last_heading(vault):
    vault.write(".obsidian/daily-notes.json", '{"folder": "10-journal", "template": "templates/Daily"}')
    vault.write("templates/Daily.md", "# {{date:dddd, MMMM Do}} ({{title}})\n\n## Habits\n\n- [ ] Stretch\n\n## Next\n")
    access = AgentAccess(vault.session)
    for text in ("Fixed the printer", "Fed the cat"):
        access.journal(text, "", "", "")
    before, log = vault.read("10-journal/2026-03-31.md").split("## Log")
    assert before.startswith("# Tuesday, March 31st (2026-03-31)\n\n## Habits") and log.count("\n- ") == 2


def test_a_private_template_is_not_used(vault):
    vault.write(".obsidian/daily-notes.json", '{"folder": "10-journal", "template": "templates/Daily"}')
    vault.write("templates/Daily.md", "---\ntags: [private]\n---\n## Mood\n")
    AgentAccess(vault.session).journal("Fixed the printer", "", "", "")
    assert "Fixed the printer" in vault.run("search printer").out and "Mood" not in vault.read("10-journal/*31*.md")


@pytest.mark.parametrize("form", ["{}.03.2026", "2026/03/2026-03-{}", "2026_03_{}"])
def test_a_journal_is_named_like_the_others(empty, form):
    empty.write("MEMORY.md", "- Text #pinned\n")
    for day in (24, 25, 26, 28, 29, 30):
        empty.write(f"memory/{form.format(day)}.md", "- Swept.\n")
    assert [finding["path"] for finding in empty.check()["findings"]] == [f"memory/{form.format(27)}.md"]
    AgentAccess(empty.session).journal("Fixed the printer", "", "", "")
    assert "printer" in empty.read(f"memory/{form.format(31)}.md")
