from itertools import count

import pytest

from strata.records.generated_notes import is_as_written
from tests.vaults import ARCHIVE, CORE, EXPIRED, FRESH, HEAD, MEMORY, Vault
from tests.writer.crashes import killed_at

pytestmark = pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
LOCKER = "- **Locker**: the code is zanzibar7 [last_used: 2026-01-10]\n"


def holders(*folders):
    return [
        file
        for folder in folders
        for file in folder.rglob("*")
        if file.is_file() and b"zanzibar" in file.read_bytes().lower()
    ]


def test_after_every_feature_has_handled_it_no_file_holds_it(vault, home):
    vault.project()
    vault.memory(LOCKER + "- The spare locker code is Zanzibar7 #anchor\n")
    for day in ("03-28", "03-30"):
        vault.journal(
            day,
            "## About zanzibar7\n- Decided that the atlas gym code is zanzibar7\n- Kept this line\n```\nopen "
            "zanzibar7\n```\n",
        )
    vault.write("other.md", "---\nhint: zanzibar7\n---\nSee [[zanzibar7]].\n")
    vault.run("remember 'Door code zanzibar7 for guests' --subject door")
    vault.run("connect codex")
    vault.run(f"accept {vault.maintain()['suggestions'][0]['id']}")
    for command in (
        "search zanzibar7 --touch",
        "restore 'code is zanzibar7'",
        "undo",
        "forget guests",
        "maintain",
        "links",
    ):
        vault.run(command)
    before = vault.tree()
    assert MEMORY in vault.run("erase zanzibar7", code=2).out and vault.tree() == before
    assert {file.suffix for file in holders(vault.root, home)} >= {".md", ".json", ".held", ".db"}
    assert home / ".codex/AGENTS.md" in holders(home)
    receipt = vault.run("erase zanzibar7 --yes --json").json
    assert holders(vault.root, home) == []
    assert (
        set(receipt["holders"].values()) == {"completed", "unevaluated"}
        and receipt["holders"]["git history"] == "unevaluated"
    )
    assert "[caches:: completed]" in vault.read("00-brain/erasures.md") and "Kept this line" in vault.read(
        "10-journal/2026-03-30.md"
    )
    assert "anchor-lost" not in [finding["code"] for finding in vault.maintain()["findings"]]
    assert holders(vault.root, home) == []


@pytest.mark.parametrize("text", [LOCKER + EXPIRED + FRESH, EXPIRED + LOCKER + FRESH, FRESH + LOCKER + EXPIRED])
def test_by_id_and_the_other_entries_of_a_run_can_still_be_undone(vault, home, text):
    vault.memory(text)
    vault.maintain()
    assert "Locker" in vault.read("10-journal/maintenance/*")
    vault.run(f"erase {vault.search('locker')[0]['id']} --yes")
    assert holders(vault.root, home) == [] and "Locker" not in vault.read("10-journal/maintenance/*")
    vault.run("undo")
    assert vault.read(MEMORY) == HEAD + text.replace(LOCKER, "") and "kafka" not in vault.read(ARCHIVE)


def test_words_that_different_memories_have_are_refused(vault):
    vault.memory(FRESH)
    vault.journal("03-30", "- Read a book about redis internals\n")
    assert "--all" in vault.run("erase redis --yes", code=2).err
    vault.run("erase 'uses redis' --yes")
    assert vault.read(MEMORY) == HEAD and "redis internals" in vault.read("10-journal/2026-03-30.md")


def test_what_cannot_be_cleared_is_said(vault):
    vault.memory(LOCKER)
    vault.write("old.md", "café zanzibar7".encode("latin-1"))
    result = vault.run("erase zanzibar7 --yes", code=2)
    assert "notes: partially completed" in result.out and "old.md" in result.err


def test_a_credential_can_be_erased(vault, home):
    vault.journal("03-30", "- Connected with postgres://app:Zanzibar7Pass@db.example.com/main\n- Kept\n")
    vault.maintain()
    vault.run("erase Zanzibar7Pass --yes")
    assert holders(vault.root, home) == [] and vault.read("10-journal/2026-03-30.md") == "- Kept\n"


def test_killed_at_any_step_the_next_run_finishes_it(tmp_path, home):
    resumed = 0
    for step in count(1, 2):
        vault = Vault(tmp_path / str(step))
        vault.memory(LOCKER + FRESH)
        vault.maintain()
        killed = killed_at(step, lambda vault=vault: vault.run("erase zanzibar7 --yes"))
        begun = any(vault.root.glob(".strata/local/machines/*/erasure.json")) or not killed
        vault.maintain()
        assert vault.read(MEMORY) == HEAD + FRESH
        if begun:
            assert holders(vault.root) == [] and vault.read("00-brain/erasures.md").count("**erased**") == 1
        if not killed:
            break
        resumed += begun
    assert resumed > 10


def test_only_that_memory_goes(vault):
    kept = "- Migration\n  - Status: in progress since May\n- Move from Postgres to MySQL\n"
    vault.project(core=kept)
    vault.memory("- Move from MySQL to Postgres\n  - Status: in progress\n- Spare key is under the blue pot\n")
    vault.write(
        "a.md", "We agreed the whole roadmap for summer. Move from MySQL to Postgres. The launch party is in July.\n"
    )
    vault.write("b.md", "## Hauptstraße 12\n\n- The car has a spare key in the blue drawer\n")
    assert "--all" in vault.run("erase 'spare key' --yes", code=2).err
    vault.run("erase 'from MySQL to Postgres' --yes")
    vault.run("erase 'Hauptstraße 12' --yes")
    assert vault.read(CORE).endswith(kept) and vault.read("b.md").startswith("## (erased)\n")
    assert vault.read("a.md") == "We agreed the whole roadmap for summer. (erased). The launch party is in July.\n"


@pytest.mark.parametrize("remark", ["", "My remark.\n"])
def test_no_seal_is_left_to_confirm_a_guess(vault, remark):
    summary = "10-journal/summary/2026-03-30.md"
    vault.journal("03-30", "- Decided on the locker code zanzibar7\n- Decided to use Go\n")
    vault.maintain()
    old_seal = vault.snapshot().note(summary).value("seal")
    vault.append(summary, remark)
    vault.run("erase zanzibar7 --yes")
    assert not any(old_seal.encode() in data for data in vault.tree().values())
    assert is_as_written(vault.snapshot().note(summary)) == (not remark) and remark in vault.read(summary)
