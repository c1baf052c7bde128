"""What `forget` and `erase` take along with the entry that was named, and what they leave."""

import pytest

from tests.vaults import ARCHIVE, CORE, MEMORY

TOPIC = "30-knowledge/general.md"
OTHER_STATEMENTS = [
    ("The gateway drops idle connections after 30 seconds", "The gateway drops idle connections after 30 minutes"),
    ("The north gate camera keeps recordings for 30 days", "The south gate camera keeps recordings for 30 days"),
    ("The backup of server db01 runs nightly", "The backup of server db01 runs weekly"),
    ("The spare key is under the blue pot", "The spare key is under the green pot"),
    ("Der Testserver ist am Wochenende erreichbar", "Der Testserver ist am Wochenende nicht erreichbar"),
    ("测试服务器周末可以从外网访问", "测试服务器周末不可以从外网访问"),
    ("The freezer in the cellar stays at -18 degrees", "The freezer in the cellar stays at 18 degrees"),
    ("Deploy the billing engine on Fridays", "Never deploy the billing engine on Fridays"),
    ("The billing engine is written in C++", "The billing engine is written in C#"),
]


def id_in(vault, path, words):
    return next(hit["id"] for hit in vault.search(f"'{words}'") if hit["path"] == path)


@pytest.mark.parametrize("command", ["forget {}", "erase {} --yes"])
@pytest.mark.parametrize(("named", "other"), OTHER_STATEMENTS)
def test_a_copy_goes_and_another_statement_stays(vault, command, named, other):
    vault.memory(f"- {named}\n")
    vault.project(core=f"- {named}.\n")
    vault.write(TOPIC, f"- {other}\n")
    vault.run(command.format(id_in(vault, MEMORY, named)))
    assert named not in vault.read(MEMORY) + vault.read(CORE)
    assert vault.read(TOPIC) == f"- {other}\n" and other in vault.run("context").out


@pytest.mark.parametrize(
    ("forgotten", "correction"), [*OTHER_STATEMENTS, ("Backups run nightly", "Backups run nightly, except on Sundays")]
)
def test_a_correction_is_taken_and_the_old_words_are_not(vault, forgotten, correction):
    vault.memory(f"- {forgotten}\n")
    vault.run(f"forget '{forgotten}'")
    assert "withdrawn" in vault.run(f"remember 'Note: {forgotten}.'", code=2).err
    vault.run(f"remember '{correction}'")
    vault.maintain()
    assert correction in vault.read(TOPIC) and correction in vault.run("context").out


@pytest.mark.parametrize("command", ["forget {}", "erase {} --yes"])
@pytest.mark.parametrize(
    "layout", ["## North gate\n\n- {0}\n\n## South gate\n\n- {0}\n", "- North gate\n  - {0}\n- South gate\n  - {0}\n"]
)
def test_the_same_words_under_two_subjects_are_two_memories(vault, layout, command):
    fact = "Keeps its recordings for 30 days"
    vault.write(TOPIC, layout.format(fact))
    assert "2 entries match" in vault.run(command.format("recordings"), code=2).err
    north = min(vault.search("recordings"), key=lambda hit: hit["line"])
    vault.run(command.format(north["id"]))
    assert vault.read(TOPIC).count(fact) == 1 and fact in vault.read(TOPIC).partition("South gate")[2]
    assert len(vault.search("recordings")) == 1 and fact in vault.run("context").out


def test_erase_says_what_it_leaves_and_all_takes_that_too(vault):
    vault.memory("- Never deploy the billing engine on Fridays [last_used: 2026-01-10]\n")
    vault.maintain()
    vault.write(TOPIC, "- Deploy the billing engine on Fridays\n")
    name = id_in(vault, TOPIC, "billing")
    assert "not 60-learnings/archive/2026-03-31.md:" in vault.run(f"erase {name} --yes").out
    assert (vault.read(TOPIC), "Never deploy the billing engine" in vault.read(ARCHIVE)) == ("", True)
    vault.write(TOPIC, "- Deploy the billing engine on Fridays\n")
    vault.run(f"erase {name} --all --yes")
    assert "billing" not in vault.read(TOPIC) + vault.read(ARCHIVE)


def test_the_context_gives_both_of_two_entries_that_differ_in_a_sign(vault):
    vault.memory("- The billing engine is written in C++\n- The billing engine is written in C#\n")
    assert vault.run("context").out.count("billing engine") == 2
