"""A reworded line is followed to its sources, and they to it."""

import pytest

from strata.mcp.access import AgentAccess
from strata.search.filters import Filter
from tests.curation.rounds import answer, cite, move, rewrite
from tests.vaults import MEMORY

JOURNAL = "10-journal/2026-03-30.md"
SOURCE = "The doctor put the owner on quinoline pills after lunch"
FIRST = "The owner takes quinoline after lunch"
SECOND = "After lunch it is time for quinoline"


@pytest.fixture(params=["added", "reworded", "moved"])
def vault(request, vault):
    vault.write("strata.yaml", "autopilot: true\n")
    vault.write(JOURNAL, f"- {SOURCE}\n- The kiln is fired on Mondays\n")
    vault.project()
    answer(vault, cite(FIRST, f"{JOURNAL}:1"), cite("Mondays are for the kiln", f"{JOURNAL}:2"))
    vault.wording = FIRST if request.param == "added" else SECOND
    if request.param != "added":
        assert answer(vault, rewrite(SECOND, FIRST))["applied"]
    if request.param == "moved":
        assert answer(vault, move(SECOND, note="atlas/core"))["applied"]
    vault.maintain()
    return vault


def told(vault):
    agent = AgentAccess(vault.session, read_only=True)
    found = agent.recall("quinoline kiln", Filter(), 50)
    return repr([agent.context("atlas", None, "quinoline"), found, agent.worksheet(None), agent.suggestions()])


def test_history_gives_the_sources_and_then_each_wording(vault):
    versions = vault.run(f"history '{vault.wording}' --json").json
    assert [one["text"] for one in versions] == list(dict.fromkeys([SOURCE, FIRST, vault.wording]))
    assert (versions[0]["path"], versions[0]["line"], versions[-1]["status"]) == (JOURNAL, 1, "active")
    assert vault.run(f"history '{FIRST}' --json").json == versions
    assert "quinoline" not in vault.read("00-brain/sources.md") and "2026-03-30" not in vault.read(MEMORY)


@pytest.mark.parametrize("end", ["source", "entry"])
def test_forget_follows_them_and_reinstate_brings_it_back(vault, end):
    [change] = vault.run(f"forget '{SOURCE if end == 'source' else vault.wording}' --yes --json").json["changes"]
    assert "quinoline" not in told(vault) + vault.read(MEMORY) and "for the kiln" in told(vault)
    assert not answer(vault, cite("Pills were ordered by the doctor", f"{JOURNAL}:1"))["taken"]
    vault.run(f"reinstate {change['id']}")
    assert vault.wording in told(vault)


@pytest.mark.parametrize("end", ["source", "entry"])
def test_erase_follows_them(vault, end):
    [entry] = (hit["id"] for hit in vault.search("quinoline") if hit["text"] == vault.wording)
    vault.run(f"erase '{SOURCE if end == 'source' else vault.wording}' --yes")
    assert not [path for path, data in vault.tree().items() if b"quinoline" in data]
    assert entry not in vault.read("00-brain/sources.md") and "for the kiln" in vault.read(MEMORY)


@pytest.mark.parametrize("end", ["source", "entry"])
def test_a_private_mark_follows_them(vault, end):
    home = next(path for path in (MEMORY, "20-projects/atlas/project-core.md") if vault.wording in vault.read(path))
    path, words = (JOURNAL, SOURCE) if end == "source" else (home, vault.wording)
    vault.replace(path, words, f"{words} #private")
    assert "quinoline" not in told(vault) and "for the kiln" in told(vault)
    vault.maintain("2026-04-01")
    assert "quinoline" not in told(vault) + vault.read("10-journal/*/*.md")
    assert end == "entry" or "quinoline" not in vault.read(MEMORY)


def test_what_was_undone_does_not_come_back_in_other_words(vault):
    while vault.run("undo", code=...).code == 0:
        pass
    [one] = answer(vault, cite("Pills were ordered by the doctor", f"{JOURNAL}:1"))["suggestions"]
    assert "took back" in one["reason"] and not vault.maintain("2026-04-01")["applied"]


def test_forgetting_an_outdated_wording_leaves_what_replaced_it(vault):
    vault.append(MEMORY, "\n## Yard\n\n- The red van is in bay 14\n")
    vault.journal("03-31", "- Got bay 22 for the van\n")
    answer(vault, rewrite("The red van is in bay 22", "bay 14", **{"from": ["10-journal/2026-03-31.md:1"]}))
    vault.run("forget 'bay 14' --yes")
    assert "bay 22" in vault.read(MEMORY) and "bay 22" in vault.run("context").out


HIDINGS = ["forget '{}' --yes", "erase '{}' --yes"]


@pytest.mark.parametrize("command", HIDINGS)
def test_hiding_one_part_of_a_merged_line_brings_the_others_back(vault, command):
    lines = ["Invoices go out on the 3rd", "The dentist Okafor comes on Tuesdays", "The router is in the attic"]
    vault.append(MEMORY, "\n## House\n\n" + "".join(f"- {line}\n" for line in lines))
    assert answer(vault, rewrite("; ".join(lines), "Invoices", "Okafor", "attic"))["applied"]
    vault.run(command.format("dentist Okafor"))
    assert [line in vault.read(MEMORY) for line in lines] == [True, False, True]
    assert "Okafor" not in vault.run("search Okafor --json", code=...).out


@pytest.mark.parametrize("command", [*HIDINGS, "maintain"])
def test_hiding_a_source_takes_its_heading_and_its_hint_and_brings_the_older_words_back(vault, command):
    source, journal = "Okafor treats the migraine", "10-journal/2026-03-31.md"
    vault.write(journal, f"- {source}\n")
    vault.append(MEMORY, "\n## House\n\n- Tuesdays are kept free\n")
    merged = rewrite(f"Tuesdays are kept free; {source}", "Tuesdays", **{"from": [f"{journal}:1"]})
    assert answer(vault, merged | {"note": "health/core", "section": "Okafor", "about": "on migraine"})["applied"]
    if command == "maintain":
        vault.replace(journal, "migraine", "migraine #private")
    vault.run(command.format(source) if "{" in command else command)
    assert "- Tuesdays are kept free\n" in vault.read(MEMORY) and "migraine" not in vault.read(MEMORY)
    assert "Okafor" not in vault.run("context --project health").out + told(vault)
