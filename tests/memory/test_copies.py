"""What `forget` and `erase` take along with the entry that was named, and what they leave."""

import pytest

from tests.vaults import ARCHIVE, CORE, MEMORY, Vault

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
    (
        "The main app server runs on postgres with nginx in front",
        "The main app server runs on sqlite with caddy in front",
    ),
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


def test_a_projects_name_is_not_taken_apart(vault):
    kept = "- The server validates the session token\n"
    vault.project("client-server", core="- The client validates the session token\n" + kept)
    vault.run("erase 'client validates' --yes")
    assert vault.read("20-projects/client-server/project-core.md").endswith(f"## Facts\n\n{kept}")


@pytest.mark.parametrize(
    "text",
    [
        "Allowed:\n\n- {0}\n\nForbidden on Fridays:\n\n- {0}\n",
        "| Has backups |\n| --- |\n| {0} |\n\n| Public access |\n| --- |\n| {0} |\n",
        "- {0}\n  - tag the build\n- {0}\n  - call support\n",
    ],
)
def test_a_lead_in_a_table_head_or_other_children_make_another_memory(vault, text):
    fact = "Deploys of the billing service"
    vault.write(TOPIC, text.format(fact))
    first = min(vault.search("service"), key=lambda hit: hit["line"])
    assert f"stays in {TOPIC}" in vault.run(f"forget {first['id']}").out
    assert vault.read(TOPIC).count(fact) == 1


def test_what_forget_left_survives_a_rename_and_an_export(vault, tmp_path):
    vault.write(TOPIC, "## North gate\n\n- {0}\n\n## South gate\n\n- {0}\n".format("The lock opens with the brass key"))
    vault.run(f"forget {min(vault.search('brass'), key=lambda hit: hit['line'])['id']}")
    (vault.root / TOPIC).rename(vault.root / "30-knowledge/gates.md")
    vault.run(f"export {tmp_path}/memory.json")
    other = Vault(tmp_path / "other").healthy()
    other.run(f"import {tmp_path}/memory.json")
    assert [len(place.search("brass")) for place in (vault, other)] == [1, 1]


def test_two_lines_with_one_credential_are_copies_and_with_two_are_not(vault):
    line = "- The billing database is at postgres://app:{}@db.example.com/main\n"
    vault.memory(line.format("Vq8madeUpPass"))
    vault.project(core=line.format("Vq8madeUpPass"))
    vault.write(TOPIC, line.format("Zz9otherPass"))
    vault.run(f"forget {id_in(vault, MEMORY, 'billing')}")
    assert ["billing" in vault.read(path) for path in (MEMORY, CORE, TOPIC)] == [False, False, True]


@pytest.mark.parametrize(
    "again",
    [
        "The owner still works at the harbour office",
        "The owner works at the harbour office (ask if unsure)",
        "They said when we met that the owner works at the harbour office",
    ],
)
def test_a_forgotten_fact_is_refused_in_other_words(vault, again):
    vault.memory("- The owner works at the harbour office\n")
    vault.run("forget harbour")
    assert "withdrawn" in vault.run(f"remember '{again}'", code=2).err


def test_a_forgotten_fact_that_is_typed_in_again_stays_hidden(vault):
    vault.memory("- The owner works at the harbour office\n")
    vault.run("forget harbour")
    vault.memory("- The owner still works at the harbour office\n- The owner's sister works at the harbour office\n")
    assert [hit["text"] for hit in vault.search("harbour")] == ["The owner's sister works at the harbour office"]


def test_erase_takes_a_journals_retelling_and_names_a_memorys(vault):
    vault.memory("- The owner works at the harbour office\n")
    vault.journal("03-30", "- The owner is working at the harbour office\n- Kept\n")
    vault.write(TOPIC, "- At the harbour office is where the owner works\n")
    assert f"not {TOPIC}:1" in vault.run(f"erase {id_in(vault, MEMORY, 'harbour')} --yes").out
    assert vault.read("10-journal/2026-03-30.md") == "- Kept\n" and "harbour" in vault.read(TOPIC)


def test_what_erase_leaves_on_purpose_does_not_make_it_incomplete(vault):
    vault.memory("- Deploy the billing engine on Fridays\n- Never deploy the billing engine on Fridays\n")
    vault.run("connect codex")
    first = min(vault.search("engine"), key=lambda hit: hit["line"])
    assert "managed blocks: completed" in vault.run(f"erase {first['id']} --yes").out
