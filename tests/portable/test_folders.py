import pytest

from tests.vaults import MEMORY, Vault

SECRET = "sk-ant-api03-" + "Zq8xW2" * 8
FOLDERS = {
    "workspace": {
        "SOUL.md": "Be a llama.\n",
        "USER.md": "- Lives by the okapi house\n",
        "MEMORY.md": "# Memory\n\n## Shop\n\n- The okapi eats at nine\n",
        "memory/2026-03-02.md": "- Fed the okapi\n",
        "memory/feeding.md": "## Okapi\n\n```sh\nfeed okapi\n```\n",
        "memory/dreaming/light/2026-03-02.md": "- A llama\n",
        "skills/x/SKILL.md": "A llama.\n",
    },
    "claude": {
        "MEMORY.md": "- [Llama](feedback_food.md) — food\n",
        "feedback_food.md": "---\ntype: feedback\n---\nThe okapi eats at nine.\n",
    },
    "hermes": {"MEMORY.md": "The okapi eats at nine.\n§\nThe okapi sleeps at ten.", "USER.md": "Owns an okapi."},
    "cline": {
        "README.md": "A llama.\n",
        "memory-bank/projectbrief.md": "# Brief\n\nAn okapi feeder.\n",
        "memory-bank/progress.md": "# Progress\n\n## Next\n\n- Weigh the okapi\n",
        "memory-bank/api.md": "- GET /okapi\n",
    },
}
PLACES = {
    "workspace": [
        "10-journal/2026-03-02.md",
        "30-knowledge/Imported memory.md",
        "30-knowledge/User.md",
        "30-knowledge/feeding.md",
    ],
    "claude": ["30-knowledge/feedback_food.md"],
    "hermes": ["30-knowledge/Imported memory.md", "30-knowledge/Imported memory.md", "30-knowledge/User.md"],
    "cline": ["20-projects/zoo/dev-status.md", "20-projects/zoo/project-core.md", "30-knowledge/api.md"],
}


def source_with(home, files):
    source = Vault(home / "zoo")
    for path, text in files.items():
        source.write(path, text)
    return source


@pytest.mark.parametrize("host", FOLDERS)
def test_a_folder_comes_as_one_run_and_is_only_read(vault, home, host):
    source = source_with(home, FOLDERS[host])
    theirs, ours = source.tree(), vault.read("**/*.md")
    vault.run("import zoo")
    assert sorted(hit["path"] for hit in vault.search("okapi")) == PLACES[host] and not vault.search("llama")
    assert "has all of it already" in vault.run("import zoo").out and source.tree() == theirs
    vault.run("undo")
    assert vault.read("**/*.md") == ours


def test_what_is_private_stays_so_and_what_is_left_out_is_told(vault, home):
    source_with(
        home, {"MEMORY.md": f"- Pay is nine #private\n- Key: {SECRET}\n- Open\n", "memory/2026-03-02.md": b"\xff\xfe"}
    )
    printed = vault.run("import zoo").out
    assert "Left out 1 entry with a credential" in printed and "Could not read memory/2026-03-02.md" in printed
    assert vault.search("pay") and "nine" not in vault.run("context").out and SECRET not in vault.read("**/*.md")


def test_a_folder_that_is_no_memory_or_is_this_vault_is_refused(vault, home):
    source_with(home, {"README.md": "Text.\n"})
    before = vault.read(MEMORY)
    assert "has no MEMORY.md" in vault.run("import zoo", code=2).err
    assert "That is this vault" in vault.run(f"import '{vault.root}'", code=2).err and vault.read(MEMORY) == before


@pytest.mark.parametrize(
    "files",
    [
        {
            "memory-bank/progress.md": "## Status: okapi has 40 users\n\n## Next\n\n- [Brief](projectbrief.md)\n",
            "memory-bank/projectbrief.md": "A feeder.\n",
        },
        {"memories/MEMORY.md": "One.\n§\n# of okapi workers stays at 4\n§\nTwo."},
    ],
)
def test_a_heading_that_is_a_fact_arrives_and_no_link_breaks(vault, home, files):
    source_with(home, files)
    vault.run("import zoo")
    assert (
        any("okapi" in hit["text"] for hit in vault.search("okapi")) and vault.run("links --broken --json").json == []
    )


def test_a_transcript_stays_one(vault, home):
    session = "# Session: 2026-03-30 09:12:44 UTC\n\n- **Session Key**: agent:main:main\n- **Source**: webchat\n"
    source_with(home, {"MEMORY.md": "- A fact\n", "memory/2026-03-30-chat.md": session})
    vault.run("import zoo")
    assert vault.suggestions() == []
