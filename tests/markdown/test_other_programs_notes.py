"""Notes whose form belongs to a plugin or a host."""

import pytest

from tests.vaults import Vault

SETTINGS = '%% kanban:settings\n```\n{"kanban-plugin":"board"}\n```\n%%'
LANES = "## Todo\n\n- [ ] Sand the deck\n- [ ] Sand the deck\n\n## Done\n\n- [x] Clear the shed\n"
BOARD = f"---\nkanban-plugin: board\n---\n\n{LANES}\n\n{SETTINGS}"
LABELS = "Worker with a cache ^aB3dE5fH\n\nWorker with a cache ^aB3dE5fJ\n"
DRAWING = f"---\nexcalidraw-plugin: parsed\n---\n\n## Text Elements\n{LABELS}"


@pytest.mark.parametrize("text", [BOARD, DRAWING])
def test_the_daily_run_files_nothing_there_and_archives_nothing(vault, text):
    vault.write("strata.yaml", "autopilot: true\n")
    vault.write("30-knowledge/garden.md", text)
    vault.run("remember 'The [[garden]] hose is 25 m long'")
    vault.maintain()
    assert vault.read("30-knowledge/garden.md") == text and "25 m" in vault.read("30-knowledge/general.md")


def test_a_card_comes_back_above_the_boards_settings(vault):
    vault.write("30-knowledge/garden.md", BOARD)
    name = vault.run("forget shed --json").json["changes"][0]["id"]
    vault.replace("30-knowledge/garden.md", "## Done\n", "")
    vault.run(f"reinstate {name}")
    assert "Clear the shed" in vault.read("30-knowledge/garden.md") and vault.read("30-knowledge/garden.md").endswith(
        SETTINGS
    )


@pytest.fixture
def hermes(home):
    return Vault(home / ".hermes/memories")


@pytest.mark.parametrize(
    "first",
    [
        "Run:\n```sh\nmake",
        "<!-- a remark",
        "%% a remark",
        "# Health #private\nTakes pills",
        "## Old [last_used: 2026-01-10]\nA plan",
        "<div>\nA box",
    ],
)
def test_nothing_in_a_hermes_entry_reaches_past_its_divider(hermes, first):
    hermes.write("MEMORY.md", f"{first}\n§\nThe plotter takes rolls.\n§\nThe kiln fires on Tuesdays.\n")
    hermes.maintain()
    assert "The kiln fires" in hermes.run("context").out and "pills" not in hermes.run("context").out
    hermes.run("forget plotter")
    assert hermes.read("MEMORY.md") in (f"{first}\n§\nThe kiln fires on Tuesdays.\n", "The kiln fires on Tuesdays.\n")


@pytest.mark.parametrize(
    ("folder", "config", "text"),
    [
        (".hermes/memories", ".hermes/config.yaml", "memory:\n  memory_char_limit: 30000\n"),
        (".openclaw/workspace", ".openclaw/openclaw.json", "{agents: {defaults: {bootstrapMaxChars: 30000}}} // mine"),
    ],
)
def test_a_limit_that_is_set_in_the_host_is_the_budget(home, folder, config, text):
    memory = Vault(home / folder)
    memory.write("MEMORY.md", "".join(f"- Machine {number} stands in a rack of its own.\n" for number in range(600)))
    memory.write("memory/2026-03-30.md", "- Swept.\n")
    assert "memory-over-budget" in memory.codes()
    Vault(home).write(config, text)
    assert "memory-over-budget" not in memory.codes() and not memory.run("tidy --yes --json").json["changes"]


@pytest.mark.parametrize(
    "properties",
    [
        "metadata:\n  links: [a, b]\n  private: true",
        "metadata: {type: user, private: TRUE}",
        "tags: [work]\nmetadata:\n  tags:\n    - private",
        "description: a: b: c\nmetadata:\n  private: true",
    ],
)
def test_a_mark_under_metadata_counts(vault, properties):
    vault.write("30-knowledge/health.md", f"---\n{properties}\n---\nSees the cardiologist.\n")
    assert "cardiologist" not in vault.run("context").out and vault.search("cardiologist")
