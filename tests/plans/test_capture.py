import pytest

from tests.vaults import CORE, INBOX, MEMORY, STATUS

OLD, NEW = "Invoices go out on the 3rd", "Invoices go out on the 5th"


def places(vault, query):
    return [(hit["path"], hit["status"]) for hit in vault.search(f"'{query}'")]


@pytest.mark.parametrize(
    ("options", "place"),
    [
        ("--kind preference", MEMORY),
        ("--kind lesson", MEMORY),
        ("--kind lesson --project atlas", CORE),
        ("--kind decision --project atlas", CORE),
        ("--project atlas", STATUS),
        ("--kind procedure", f"30-knowledge/procedures/{OLD}.md"),
    ],
)
def test_its_kind_says_where_it_is_filed(vault, options, place):
    vault.project()
    vault.run(f"remember '{OLD}' {options}")
    vault.maintain()
    assert places(vault, "invoices") == [(place, "active")]
    assert not any(field in vault.read(place) for field in ("kind::", "project::", "source::", "valid_from::"))


def test_a_procedure_keeps_its_steps(vault):
    vault.run("remember 'Release:\n1. Tag it\n2. Run `make ship`' --kind procedure")
    vault.maintain()
    assert "\n  1. Tag it\n  2. Run `make ship`\n" in vault.read("30-knowledge/procedures/*.md")


def test_the_reply_lists_what_it_may_contradict(vault):
    vault.memory(f"- {OLD}\n- Invoices go out on the 9th #private\n- Lunch is at noon\n")
    [old] = vault.search("3rd")
    related = vault.run(f"remember '{NEW}' --json").json["related"]
    assert (old["id"], OLD, "otherwise") in [(one["id"], one["text"], one["says"]) for one in related]
    assert "Lunch" not in str(related)


def test_a_repeat_is_no_error_and_is_filed_once(vault):
    vault.run(f"remember '{OLD}'")
    assert "says the same" in vault.run(f"remember '{OLD}'").out
    vault.maintain()
    vault.run(f"remember '{OLD}.'")
    vault.maintain()
    assert vault.search("invoices --count") == 1


@pytest.mark.parametrize("place", [MEMORY, CORE, STATUS, "30-knowledge/Office.md", INBOX, "10-journal/2026-03-30.md"])
def test_it_replaces_an_entry_wherever_that_stands(vault, place):
    vault.project()
    vault.write(place, f"{vault.read(place)}- {OLD}\n")
    before = vault.read(place)
    vault.run(f"remember '{NEW}' --replaces 'on the 3rd'")
    for _ in range(2):
        context = vault.run("context --project atlas --query invoices").out
        assert "5th" in context and "3rd" not in context
        assert [status for _, status in places(vault, "invoices")] == ["active", "superseded"]
        vault.maintain()
    assert "journal" not in place or vault.read(place) == before


def test_the_new_fact_is_filed_beside_the_old_and_stays_as_private(vault):
    vault.memory(f"- {OLD} #private\n")
    vault.run(f"remember '{NEW}' --replaces 3rd")
    vault.maintain()
    assert NEW in vault.read(MEMORY) and "Invoices" not in vault.run("context").out


def test_undo_takes_a_replacement_back(vault):
    vault.memory(f"- {OLD}\n")
    before = vault.read(MEMORY)
    vault.run(f"remember '{NEW}' --replaces 3rd")
    vault.run("undo")
    assert vault.read(MEMORY) == before and NEW not in vault.read(INBOX)


@pytest.mark.parametrize("words", ["no such words", "go out"])
def test_it_writes_nothing_unless_one_entry_is_meant(vault, words):
    vault.memory(f"- {OLD}\n- Parcels go out on Fridays\n")
    before = vault.read("**/*.md")
    vault.run(f"remember '{NEW}' --replaces '{words}'", code=2)
    assert vault.read("**/*.md") == before


def test_the_reply_names_all_that_goes_and_the_autopilot_leaves_it_in_its_note(vault):
    vault.write("strata.yaml", "autopilot: true\n")
    more = "They are sent by the back office, on paper. Reminders follow after ten days."
    vault.memory(f"- {OLD}. {more}\n- Deploy steps\n  - NEVER deploy on a Friday\n")
    assert more in vault.run(f"remember '{NEW}' --replaces 3rd --whole").out
    assert "NEVER deploy" in vault.run("remember 'Deploy with one command' --replaces 'Deploy steps' --whole").out
    vault.maintain()
    assert more in vault.read(MEMORY) and "NEVER deploy" in vault.read(MEMORY)


def test_a_fact_that_is_corrected_twice_in_a_day_keeps_its_home_and_does_not_decay(vault):
    vault.project(core="- Staging port: 5544\n")
    vault.run("remember 'Staging port: 6655' --replaces 5544")
    vault.run("remember 'Staging port: 7766' --replaces 6655")
    vault.maintain()
    assert "7766" in vault.read(CORE) and "last_used" not in vault.read(CORE)


def test_a_procedure_is_not_related_to_its_own_steps(vault):
    assert vault.run("remember 'Release:\n1. Tag the release' --kind procedure --json").json["related"] == []


@pytest.mark.parametrize("by_id", [False, True])
@pytest.mark.parametrize(
    "rest", [". She is allergic to peanuts.", "; she is allergic to peanuts", "\n  - Allergic to peanuts"]
)
def test_a_correction_must_say_again_what_else_the_entry_says(vault, rest, by_id):
    vault.memory(f"- The bookkeeper works in Lisbon{rest}\n")
    name = vault.search("Lisbon")[0]["id"] if by_id else "'works in Lisbon'"
    before = vault.tree()
    assert "peanuts" in vault.run(f"remember 'The bookkeeper works in Porto' --replaces {name}", code=2).err
    assert vault.tree() == before
    vault.run(f"remember 'The bookkeeper works in Porto, and is allergic to peanuts' --replaces {name}")
    assert "peanuts" in (context := vault.run("context").out) and "Lisbon" not in context
