"""What `forget`, `erase` and decay take out of a note, and what they leave."""

import io

import pytest

from tests.readers import is_private
from tests.vaults import CORE, HEAD, MEMORY

NOTE = "30-knowledge/office.md"
FACTS = ["The build server runs Debian.\n", "The guest network is called harbour.\n", "Reports are plain text.\n"]
LEAD_INS = [
    "Offers under negotiation: #private\n\n- the zanzibar lease\n",
    "**Offers under negotiation** #private\n- the zanzibar lease\n",
    "Offers under negotiation: #private\n\n| Lease |\n| - |\n| zanzibar |\n",
    "- Offers under negotiation <private>are\n- the zanzibar lease\n- and more</private>\n",
]
removing = pytest.mark.parametrize("command", ["forget", "erase --yes"])


@removing
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(("number", "word"), [(0, "Debian"), (1, "harbour"), (2, "Reports")])
def test_a_fact_between_section_signs_goes_alone_with_one_sign(empty, command, newline, number, word):
    empty.write("MEMORY.md", "§\n".join(FACTS).replace("\n", newline))
    empty.run(f"{command} {word}")
    assert empty.read("MEMORY.md") == "§\n".join(FACTS[:number] + FACTS[number + 1 :]).replace("\n", newline)


@pytest.mark.parametrize("command", ["undo", "reinstate {}"])
@pytest.mark.parametrize("word", ["Debian", "harbour", "Reports"])
def test_a_fact_returns_between_section_signs(empty, command, word):
    empty.write("MEMORY.md", "§\n".join(FACTS))
    empty.run(command.format(empty.run(f"forget {word} --json").json["changes"][0]["id"]))
    assert empty.read("MEMORY.md") == "§\n".join(FACTS)


def test_a_section_sign_within_a_line_divides_nothing(empty):
    empty.write("MEMORY.md", "The lease follows\n§ 12 of the act.\n§\nToner comes by post.\n")
    texts = [entry.text for entry in empty.snapshot().note("MEMORY.md").entries]
    assert texts == ["The lease follows § 12 of the act.", "Toner comes by post."]


@removing
@pytest.mark.parametrize(
    ("named", "gone", "sibling"),
    [
        ("north gate", "The north gate camera keeps its recordings for 30 days", ("north", "south")),
        ("30 seconds", "The gateway drops idle connections after 30 seconds", ("seconds", "minutes")),
        ("db01", "The backup of server db01 runs nightly to the cold bucket", ("db01", "db02")),
        ("staging", "The staging database is backed up nightly to the cold bucket", ("staging", "production")),
    ],
)
def test_the_same_said_of_another_thing_stays(vault, command, named, gone, sibling):
    kept = f"- {gone.replace(*sibling)}\n"
    vault.write(NOTE, f"- {gone}\n{kept}")
    vault.run(f"{command} '{named}'")
    assert vault.read(NOTE) == kept and [hit["text"] for hit in vault.search(sibling[1])] == [kept[2:-1]]


def test_forget_refuses_one_line_of_a_paragraph_and_erase_takes_only_that(vault):
    vault.write(NOTE, "".join(FACTS))
    error = vault.run("forget harbour", code=2).err
    assert "one line of a paragraph" in error and vault.search("harbour")[0]["id"] in error
    assert vault.read(NOTE) == "".join(FACTS)
    vault.run("erase harbour --yes")
    assert vault.read(NOTE) == f"{FACTS[0]}(erased).\n{FACTS[2]}"


def test_a_wrapped_sentence_is_forgotten_whole(vault):
    vault.write(NOTE, "The guest network is\ncalled harbour.\n\nKept.\n")
    assert vault.run("forget harbour").err == "" and vault.read(NOTE).strip() == "Kept."


@pytest.fixture
def family(vault):
    vault.memory("- The locker is by the blue door\n  - its key is on the hook\n")
    vault.project(core="- The locker is by the blue door\n")
    return vault


def test_forget_says_what_else_goes(family):
    name = family.search("locker --stratum L1")[0]["id"]
    before = family.tree()
    assert "on the hook" in family.run(f"forget {name} --dry-run").err and family.tree() == before
    result = family.run(f"forget {name} --yes")
    assert result.err.startswith("Forgetting it also takes:") and f"{MEMORY}:10" in result.err and CORE in result.err
    assert f"with it, {MEMORY}:10" in result.out and family.read(MEMORY) == HEAD


@pytest.mark.parametrize(("flags", "answer", "code"), [("", "n\n", 2), ("", "y\n", 0), ("--yes", "n\n", 0)])
def test_at_a_terminal_forget_asks_before_it_takes_more(family, monkeypatch, flags, answer, code):
    class Terminal(io.StringIO):
        def isatty(self):
            return True

    monkeypatch.setattr(io, "StringIO", Terminal)
    result = family.run(f"forget locker {flags}", stdin=answer, code=code)
    assert ("Forget them all?" in result.err) == (not flags) and ("hook" in family.read(MEMORY)) == bool(code)


def test_erase_says_what_else_goes(family):
    taken = [place for place in family.run("erase locker --dry-run --json").json if place.startswith("with it")]
    assert len(taken) == 1 and "its key is on the hook" in taken[0]


@pytest.mark.parametrize("text", LEAD_INS)
def test_forgetting_the_line_that_keeps_others_private_is_refused(vault, text):
    vault.write(NOTE, text)
    refusal = vault.run("forget negotiation", code=2).err
    assert ("would no longer be private" in refusal or "introduces" in refusal) and vault.read(NOTE) == text


@pytest.mark.parametrize("text", [*LEAD_INS, "## Offers under negotiation #private\n\n- the zanzibar lease\n"])
def test_erasing_the_line_that_keeps_others_private_publishes_nothing(vault, text):
    vault.write(NOTE, f"The plotter takes rolls.\n\n{text}\n## After\n\nToner comes by post.\n")
    vault.run("erase 'Offers under negotiation' --yes")
    assert "negotiation" not in vault.read(NOTE)
    assert [is_private(vault, word) for word in ("plotter", "zanzibar", "Toner")] == [False, True, False]


def test_a_private_lead_in_is_not_archived_from_its_list(vault):
    vault.memory("**Offers** #private [last_used: 2026-01-10]\n- zanzibar\n")
    assert vault.maintain()["archived_count"] == 0 and is_private(vault, "zanzibar")


def test_a_removal_that_would_hide_a_public_list_is_refused(vault):
    vault.write(NOTE, "Offers: #private\n\n- zanzibar\n\nThe plotter takes rolls.\n\n- Toner comes by post\n")
    assert "would become private" in vault.run("forget plotter", code=2).err and not is_private(vault, "Toner")


@pytest.mark.parametrize(
    "text", ["North gate is red\nSouth gate is blue\n", "> [!note]\n> North gate is red.\n> South gate is blue.\n"]
)
def test_one_line_of_several_does_not_take_the_others(vault, text):
    vault.memory(text)
    assert "one line of a paragraph" in vault.run("forget 'North gate is red'", code=2).err
    vault.run("erase 'North gate is red' --yes")
    assert "North" not in vault.read(MEMORY) and "South gate is blue" in vault.read(MEMORY)


def test_erase_names_the_details_of_an_archived_entry(vault):
    vault.memory("- The old broker is kafka [last_used: 2026-01-10]\n  - on port 9092\n")
    vault.maintain()
    assert "on port 9092" in vault.run("erase 'old broker is kafka' --dry-run").out
