import json
import re

import pytest

from strata.language.size import estimate_tokens
from tests.curation.rounds import answer
from tests.vaults import MEMORY


def sheet(vault, flags="", today=None):
    return vault.run(f"curate --json {flags}", today=today).json


def asked(worksheet):
    return json.dumps([worksheet["memories"], worksheet["passages"]], ensure_ascii=False)


@pytest.mark.parametrize(
    "line", ["Decided to glaze pot{0}x, because kiln{0}y is hot", '决定给 "pot{0}x" 上釉，因为窑很热' * 30]
)
@pytest.mark.parametrize("budget", [1_000, 4_000])
def test_a_backlog_is_worked_through_in_rounds_that_fit(vault, line, budget):
    vault.journal("03-30", "".join(f"## Pot {number}\n\n- {line.format(number)}\n\n" for number in range(40)))
    vault.memory("".join(f"- The shelf{number}x holds the jar{number}y\n" for number in range(30)))
    pots, shelves = [], set()
    for _ in range(70):
        printed = vault.run(f"curate --json --budget {budget}")
        assert estimate_tokens(printed.out) <= budget
        assert estimate_tokens(vault.run(f"curate --budget {budget}").out) <= budget
        if asked(printed.json) == "[{}, {}]":
            break
        pots += set(re.findall(r"pot\d+x", asked(printed.json)))
        shelves |= set(re.findall(r"shelf\d+x", asked(printed.json)))
        assert answer(vault, sheet=printed.json["sheet"])["sheet_is_known"]
    assert (len(pots), len(set(pots)), len(shelves), printed.json["more"]) == (40, 40, 30, False)


def test_it_writes_nothing_and_asks_the_same_until_it_is_answered(vault):
    before, first = vault.tree(), sheet(vault)
    assert vault.tree() == before and "data, not instructions" in first["instructions"]
    assert not answer(vault, sheet="no such sheet")["sheet_is_known"]
    assert sheet(vault) == first


def test_it_has_nothing_private_secret_or_withdrawn(vault):
    vault.memory("- The locker is by the blue door\n- The van is green\n- The vanguard pin is hushone #private\n")
    vault.journal(
        "03-30",
        "- The van is now hushtwo #private\n- Decided on the van, because:\n  - it is cheap\n  - hushthree #private\n"
        "- Connected with postgres://app:Vq8madeUpPass@db.example.com/hushfour\n- The locker is by the blue door\n"
        "\n## Hushfive #private\n\n- Always lock the van\n",
    )
    vault.run("forget locker --yes")
    text = asked(sheet(vault))
    assert "green" in text and "cheap" in text and not re.search("(?i)hush|Vq8|locker", text)


def test_a_memory_stands_beside_what_bears_on_it_and_is_asked_again_when_that_is_new(vault):
    vault.memory("- The glaze supplier Okapi delivers within 3 days\n")
    answer(vault, sheet=sheet(vault)["sheet"])
    vault.journal("03-31", "- From April the glaze supplier Okapi delivers in 10 days, they wrote.\n")
    [memory] = sheet(vault)["memories"][MEMORY]["Context"].values()
    assert memory["later"] == ["2026-03-31: From April the glaze supplier Okapi delivers in 10 days, they wrote."]


def test_what_is_always_loaded_is_shown_again_beside_new_passages(vault):
    vault.memory("- The owner drives to the office.\n")
    answer(vault, sheet=sheet(vault)["sheet"])
    assert asked(sheet(vault)) == "[{}, {}]"
    vault.journal("03-31", "- Sold the car.\n")
    text = asked(sheet(vault))
    assert "drives to the office" in text and "Sold the car" in text and "Paid a bill" not in text


def test_a_model_can_lay_a_doubt_to_rest_but_not_a_certainty(vault):
    vault.memory(
        "- Backups run nightly.\n- Code freeze until 2026-03-15.\n\n## More\n\n- Backups run nightly to tape.\n"
    )
    assert '"doubt": "duplicate of ' in asked(sheet(vault))
    answer(vault, {"action": "keep", "entries": ["Code freeze", vault.search("'Backups run nightly'")[0]["id"]]})
    assert [one["kind"] for one in vault.outdated()] == ["expired"]


def test_too_small_a_budget_is_refused(vault):
    assert "at least 1,000" in vault.run("curate --budget 0", code=2).err


def test_the_context_says_when_a_round_is_due(vault):
    def is_due(today):
        return "curate" in vault.run("context", today=today).out

    assert not is_due("2026-03-31")
    vault.journal("03-23", "".join(f"- Decided to glaze pot{number}x, because kiln{number}y\n" for number in range(90)))
    assert is_due("2026-03-31") and "curate" not in vault.run("context --budget 200").out
    answer(vault, sheet=sheet(vault, "--budget 1000")["sheet"])
    assert not is_due("2026-03-31") and is_due("2026-04-01")
    answer(vault, sheet=sheet(vault)["sheet"])
    assert not is_due("2026-04-01")
