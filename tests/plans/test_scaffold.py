import pytest

from tests.vaults import HEAD, STATUS


def test_a_new_vault_is_healthy_and_stays_so(empty):
    empty.run("init")
    empty.run("init-project 灯塔")
    empty.run("init-project 'Big plan'")
    for result in (empty.check(), empty.maintain(), empty.check()):
        assert (result["findings"], result["suggestions"]) == ([], [])
    assert "Big plan" in empty.read("20-projects/*/*.md") and "{{" not in empty.read("20-projects/*/*.md")
    assert (empty.root / ".obsidian/daily-notes.json").exists()
    assert empty.run("links --broken --json").json == []


def test_a_workspace_is_adopted_in_its_own_layout(empty):
    empty.write("MEMORY.md", HEAD)
    empty.write("AGENTS.md", "Mine.\n")
    empty.run("init")
    visible = {path for path in empty.tree() if not path.startswith(".strata")}
    assert visible == {"MEMORY.md", "AGENTS.md", "strata.yaml", "strata/inbox.md"}
    assert empty.read("AGENTS.md") == "Mine.\n"
    (empty.root / "MEMORY.md").unlink()
    assert empty.codes() == ["memory-missing"]


def test_a_project_that_lacks_a_note_gets_only_that(vault):
    vault.write(STATUS, "Mine. [[project-core]]\n")
    vault.run("init-project Atlas")
    assert (vault.read(STATUS), vault.codes()) == ("Mine. [[project-core]]\n", [])


@pytest.mark.parametrize("name", ["../x", "a/b", ".hidden", "a#b", "a]]", '"', ""])
def test_a_name_that_is_no_folder_is_refused(vault, name):
    before = vault.tree()
    vault.run(f"init-project '{name}'", code=2)
    assert vault.tree() == before
