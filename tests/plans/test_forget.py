import shutil

import pytest

from strata.vault.locate import cache_folder
from tests.vaults import CORE, HEAD, MEMORY, REVIEW

FACT = "- **Staging database**: listens on port 5544\n"
RECORD = "00-brain/withdrawals.md"


def forget(vault, words="5544"):
    return vault.run(f"forget {words} --reason moved --json").json["changes"][0]["id"]


def test_nothing_brings_it_back(vault, home):
    vault.project(core=FACT)
    vault.memory(FACT)
    for day in ("03-25", "03-30"):
        vault.journal(day, "- Decided that the atlas staging database listens on port 5544.\n")
    vault.run("connect codex")
    assert "5544" in (home / ".codex/AGENTS.md").read_text()
    vault.run(f"export {home}/before.json")
    name = forget(vault)
    assert (
        "5544"
        not in vault.read(MEMORY) + vault.read(CORE) + vault.read(RECORD) + (home / ".codex/AGENTS.md").read_text()
    )
    assert all(words in vault.read(RECORD) for words in (name, "scope:: vault", "reason:: moved", "by::", "2026-03-31"))
    assert name in vault.run("remember 'The staging database is on port 5544'", code=2).err
    assert "matches '5544'" in vault.run("restore 5544", code=2).err
    vault.run(f"import {home}/before.json")
    shutil.rmtree(cache_folder(vault.root))
    assert (vault.maintain()["suggestions"], vault.search("5544")) == ([], [])
    assert "5544" not in vault.run("context --project atlas").out + vault.read(REVIEW) + vault.read(
        "10-journal/summary/*"
    )
    vault.run("remember 'The staging database listens on port 6000'")


@pytest.mark.parametrize("command", ["undo", "reinstate {}"])
def test_it_is_reversed_and_the_record_only_grows(vault, command):
    vault.memory(FACT)
    name = forget(vault)
    record = vault.read(RECORD)
    vault.run(command.format(name))
    assert vault.read(MEMORY) == HEAD + FACT and vault.search("5544")
    assert vault.read(RECORD).startswith(record) and f"**reinstated** `{name}`" in vault.read(RECORD)


def test_a_forgotten_anchor_is_not_lost_and_an_archived_entry_can_be_forgotten(vault):
    vault.memory(
        "- Brokers [last_used: 2026-01-10]\n  - the first was kafka\n  - the second was redis\n- Kept #anchor\n"
    )
    vault.maintain()
    forget(vault, "landscape")
    forget(vault, "kafka")
    assert (vault.codes(), vault.search("kafka"), len(vault.search("redis"))) == ([], [], 1)


def test_forgetting_a_value_does_not_revive_the_one_before(vault):
    for value in ("alpha", "bravo"):
        vault.run(f"remember 'The host is {value}' --subject host")
    vault.maintain()
    assert "bravo" in vault.run("context").out
    forget(vault, "bravo")
    assert vault.codes() == [] and "alpha" not in vault.run("context").out


def test_another_projects_fact_is_its_own(vault):
    vault.project(core=FACT)
    vault.project("borealis", core=FACT)
    assert "2 entries match" in vault.run("forget 5544", code=2).err
    forget(vault, vault.search("5544 --project atlas")[0]["id"])
    assert [hit["project"] for hit in vault.search("5544")] == ["borealis"]


def test_what_only_shares_words_with_it_stays_in_sight(vault):
    vault.memory("- Staging database lives on host kestrel\n  - Status: in progress\n")
    more = "- Staging database lives on host kestrel until the northern migration; backups run nightly to glacier\n"
    vault.project(core=more + "  - Status: in progress\n")
    forget(vault, vault.search("kestrel --stratum L1")[0]["id"])
    assert vault.search("glacier") and "Status: in progress" in vault.run("context --project atlas").out


@pytest.mark.parametrize(
    ("text", "other"),
    [
        ("- The club owns the boat. Its key is in the red box.\n", "red box"),
        ("- 俱乐部 owns the boat。钥匙在红盒子里。\n", "红盒子"),
        ("Never lend what the club owns the boat for:\n\n- oars\n- sails\n", "sails"),
        ("Who owns the boat:\n\n| Club | Share |\n| - | - |\n| north | half |\n", "Share"),
        ("To see who owns the boat:\n\n```\ncat owners\n```\n", "cat owners"),
    ],
)
def test_what_was_not_named_goes_only_with_a_yes(vault, text, other):
    vault.memory(text)
    assert "nothing was forgotten" in vault.run("forget 'owns the boat'", code=2).err
    assert vault.read(MEMORY).endswith(text)
    name = vault.run("forget 'owns the boat' --yes --json").json["changes"][0]["id"]
    assert other not in vault.read(MEMORY)
    vault.run(f"reinstate {name}")
    assert text in vault.read(MEMORY)


@pytest.mark.parametrize(
    ("text", "typed"),
    [
        ("Dr. Berg at St. Mary keeps version 2.1 of the map, e.g. for walks.", "'keeps version'"),
        ("**Mooring**: the north pier. It costs nothing.", "Mooring"),
        ("The club owns the boat. It is red.", "'owns the boat. It is red'"),
    ],
)
def test_an_entry_that_is_named_whole_needs_no_yes(vault, text, typed):
    vault.memory(f"- {text}\n")
    vault.run(f"forget {typed}")
    assert text not in vault.read(MEMORY)


@pytest.mark.parametrize(
    ("old", "new"), [("#1A2B3C", "#E8D5B7"), ("#fc0", "#3b9"), ("#FFF", "#CCC"), ("#ffffff", "#aa00cc")]
)
def test_forgetting_one_colour_does_not_bar_another(vault, old, new):
    vault.memory(f"- The poster background is {old} on every size.\n")
    vault.run("forget poster")
    vault.run(f"remember 'The poster background is {old} on every size.'", code=2)
    assert vault.run(f"remember 'The poster background is {new} on every size.' --json").json["changes"]
