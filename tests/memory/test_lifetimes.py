from datetime import date

import pytest

from strata.memory.lifetimes import lifetimes
from strata.records.history import History
from strata.vault.layout import LIVE
from tests.vaults import ARCHIVE, CORE, INBOX, MEMORY, REVIEW, STATUS

BROKER = "- **Message broker**: runs on kafka in the basement rack"
CAMERA = "- The {} gate camera keeps its recordings for 30 days\n"
TOPIC = "30-knowledge/general.md"
OLD = " [last_used: 2026-01-10]\n"
REWORDINGS = [
    "- **Message broker**: now runs on kafka in the basement rack",
    "- **Message broker**: moved to a hosted service",
    "- Kafka is our message broker, down in the basement",
]


def lifetime(vault, words):
    snapshot = vault.snapshot()
    return next(lifetimes(snapshot).of(entry) for entry in snapshot.entries(*LIVE) if words in entry.text)


def id_of(vault, words):
    return vault.search(words)[0]["id"]


@pytest.mark.parametrize("reworded", REWORDINGS)
@pytest.mark.parametrize("maintained_before", [False, True])
def test_a_use_survives_rewording(vault, reworded, maintained_before):
    vault.memory(BROKER + OLD + "- **Old cache**: was memcached" + OLD)
    if maintained_before:
        vault.maintain("2026-01-11")
    vault.run("touch kafka")
    vault.replace(MEMORY, BROKER, reworded)
    vault.maintain()
    assert f"{reworded} [last_used: 2026-03-31]" in vault.read(MEMORY) and "memcached" in vault.read(ARCHIVE)


def test_a_use_survives_a_move_and_two_rewordings(vault):
    vault.project()
    vault.memory(BROKER + OLD)
    vault.maintain("2026-01-11")
    vault.replace(MEMORY, BROKER, REWORDINGS[0])
    vault.run("search kafka --touch")
    vault.memory("")
    vault.append(CORE, REWORDINGS[2] + OLD)
    assert vault.maintain()["archived_count"] == 0
    assert "[last_used: 2026-03-31]" in vault.read(CORE)


def test_a_use_does_not_pass_to_an_entry_that_was_there_all_along(vault):
    vault.memory(CAMERA.format("north").rstrip() + OLD + CAMERA.format("south").rstrip() + OLD)
    vault.maintain("2026-01-11")
    vault.run("touch north")
    vault.memory(CAMERA.format("south").rstrip() + OLD)
    vault.maintain()
    assert "south" in vault.read(ARCHIVE)


def test_a_use_survives_the_removal_of_an_earlier_repeat(vault):
    vault.memory(BROKER + OLD + BROKER + OLD)
    vault.maintain("2026-01-11")
    vault.run(f"touch {max(vault.search('kafka'), key=lambda hit: hit['line'])['id']}")
    vault.memory(BROKER + OLD)
    assert vault.maintain()["archived_count"] == 0


def test_two_reworded_siblings_each_keep_their_own(vault):
    vault.memory(CAMERA.format("north") + CAMERA.format("south"))
    vault.maintain()
    north, south = id_of(vault, "north"), id_of(vault, "south")
    vault.memory((CAMERA.format("south") + CAMERA.format("north")).replace("30", "60"))
    assert (lifetime(vault, "north").former_ids, lifetime(vault, "south").former_ids) == ((north,), (south,))


def test_its_dates_and_its_origin(vault):
    vault.project(status="- The radio module is the QX7 (source: [[2026-03-24]])\n- The screen is the large panel\n")
    vault.maintain("2026-03-01")
    vault.run("touch radio", today="2026-03-02")
    vault.replace(STATUS, "is the QX7", "is the QX7, as ordered")
    vault.replace(STATUS, "- The screen is the large panel\n", "")
    vault.append(CORE, "- The screen is not the large panel\n")
    vault.maintain("2026-03-05")
    vault.maintain("2026-12-01")
    radio, screen = lifetime(vault, "radio"), lifetime(vault, "screen")
    assert (radio.first_seen, radio.last_changed) == (date(2026, 3, 1), date(2026, 3, 1))
    assert (screen.first_seen, screen.last_changed) == (date(2026, 3, 1), date(2026, 3, 5))
    assert (radio.origin, screen.origin) == ("10-journal/2026-03-24.md", STATUS)
    assert [kept.last_used for kept in History(vault.root).state.lifetimes if "radio" in kept.seen.text] == [
        date(2026, 3, 2)
    ]


@pytest.mark.parametrize(
    ("later", "rises"),
    [("verified to be the QX7, by the way", True), ("verified to be the QX9", False)],
)
def test_only_another_meaning_makes_a_status_entry_young_again(vault, later, rises):
    vault.project(status="- **Radio module**: verified to be the QX7\n")
    vault.maintain()
    vault.replace(STATUS, "verified to be the QX7", later)
    vault.maintain("2026-04-20")
    assert bool(vault.suggestions("2026-04-30")) == rises
    assert vault.suggestions("2026-05-20")


@pytest.mark.parametrize("maintained_between", [False, True])
def test_an_old_id_still_names_its_entry(vault, maintained_between):
    vault.memory(BROKER + "\n")
    vault.maintain()
    old = id_of(vault, "kafka")
    vault.memory("")
    vault.write(TOPIC, REWORDINGS[2] + "\n")
    if maintained_between:
        vault.maintain()
    new = id_of(vault, "kafka")
    assert new != old and id_of(vault, old) == new
    assert vault.run(f"touch {old} --json").json["changes"][0]["id"] == new
    assert new in vault.run(f"erase {old} --yes", code=2).err and "Kafka" in vault.read(TOPIC)
    vault.run(f"forget {old}")
    assert vault.read(TOPIC) == ""


def test_the_id_of_a_forgotten_entry_does_not_name_its_correction(vault):
    vault.memory("- The backup of server db01 runs nightly\n")
    vault.maintain()
    old = id_of(vault, "nightly")
    vault.run(f"forget {old}")
    vault.append(MEMORY, "- The backup of server db01 runs weekly\n")
    assert "No entry" in vault.run(f"forget {old}", code=2).err


def test_an_entry_that_is_cut_and_pasted_back_days_later_is_the_same(vault):
    vault.memory(BROKER + "\n")
    vault.maintain("2026-03-20")
    vault.memory("")
    vault.maintain("2026-03-21")
    assert not any("kafka" in kept.seen.text for kept in History(vault.root).state.lifetimes)
    vault.write(TOPIC, BROKER + "\n")
    assert lifetime(vault, "kafka").first_seen == date(2026, 3, 20)


def test_a_hold_survives_rewording(vault):
    vault.memory(BROKER + OLD)
    vault.maintain()
    vault.run("undo")
    vault.maintain()
    vault.replace(MEMORY, BROKER, REWORDINGS[0])
    assert vault.maintain()["archived_count"] == 0
    assert vault.maintain("2026-05-01")["archived_count"] == 1


def test_a_hold_survives_rewording_before_the_next_run(vault):
    vault.memory(BROKER + OLD)
    vault.maintain()
    vault.run("undo")
    vault.replace(MEMORY, BROKER, REWORDINGS[0])
    assert vault.maintain()["archived_count"] == 0


@pytest.mark.parametrize("verb", ["reject", "accept"])
def test_a_verdict_survives_rewording(vault, verb):
    vault.project(status="- **Radio module**: the QX7, confirmed on 2026-02-01\n")
    vault.run(f"{verb} {vault.suggestions()[0]['id']}")
    vault.project(status="- **Radio module**: after field trials we confirmed the QX7 for all boards on 2026-02-01\n")
    assert vault.suggestions() == []
    vault.maintain()
    assert vault.suggestions() == []
    vault.write("00-brain/verdicts.md", "")
    assert len(vault.suggestions()) == 1


def test_a_new_value_is_news_though_the_old_was_accepted(vault):
    vault.project(status="- **Radio module**: the QX7, confirmed on 2026-02-01\n")
    vault.run(f"accept {vault.suggestions()[0]['id']}")
    vault.replace(STATUS, "QX7", "QX9")
    assert ["QX9" in suggestion["text"] for suggestion in vault.suggestions()] == [True]


@pytest.mark.parametrize(
    ("later", "lost"),
    [
        ("- The north and the south gate camera keep their recordings for 30 days\n", 0),
        (CAMERA.format("south").replace("30", "60"), 1),
    ],
)
def test_two_anchors_can_merge_but_one_does_not_stand_in_for_its_sibling(vault, later, lost):
    vault.write(MEMORY, "## Anchors\n\n" + CAMERA.format("north") + CAMERA.format("south"))
    vault.maintain()
    vault.write(MEMORY, "## Anchors\n\n" + later)
    assert ["north" in finding["message"] for finding in vault.findings("anchor-lost")] == [True] * lost


def test_nothing_is_written_into_a_note_and_the_state_does_not_grow(vault):
    sizes = []
    for day in range(1, 29):
        text = f"- The queue holds {day + 10} jobs at most\n- Scratch{day + 10} value{day + 10}\n"
        vault.write(TOPIC, text)
        vault.maintain(f"{2026 + day}-04-01")
        assert vault.read(TOPIC) == text
        sizes.append(sum(len(kept.ids) for kept in History(vault.root).state.lifetimes))
    assert sizes[-1] == sizes[-5]
    assert date(2027, 4, 1) in [
        kept.first_seen for kept in History(vault.root).state.lifetimes if "queue" in kept.seen.text
    ]


def test_erase_reaches_an_earlier_wording_and_a_text_that_was_cut_short(vault):
    long = "- " + "The handbook says much. " * 16 + "The quokka lodge burrow stands by the lake.\n"
    vault.memory("- **Hideout**: the quokka den, behind the zanzibar mill\n")
    vault.write(TOPIC, long)
    vault.maintain()
    vault.run("touch hideout")
    vault.memory("- **Hideout**: the quokka lodge burrow\n")
    vault.maintain()
    vault.run("erase 'quokka lodge burrow' --all --yes")
    stored = b"".join(data for path, data in vault.tree().items() if path.startswith((".strata/state", ".strata/runs")))
    assert b"quokka" not in stored and b"Landscape" in stored


def test_a_private_entry_keeps_its_use_and_its_words_are_not_stored(vault):
    vault.memory(f"{BROKER} #private{OLD}")
    vault.maintain("2026-01-11")
    vault.run("touch kafka")
    vault.replace(MEMORY, BROKER, REWORDINGS[2])
    assert "kafka" not in vault.read(".strata/*/*.json") and "Landscape" in vault.read(".strata/*/*.json")
    assert vault.maintain()["archived_count"] == 0


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("20-projects/borealis/project-core.md", "Invoices go out by email on Fridays"),
        (CORE, "Pager alerts are sent by email"),
    ],
)
def test_an_old_id_does_not_forget_what_may_be_another_entry(vault, path, text):
    vault.project(core="- Invoices are sent by email\n")
    vault.project("borealis")
    vault.maintain()
    old = id_of(vault, "invoices")
    vault.project()
    vault.append(path, f"- {text}\n")
    vault.maintain()
    vault.run(f"forget {old}", code=2)
    assert text in vault.read(path)


@pytest.mark.parametrize(
    "later", ["Decided: the order queue uses Kafka", "Decided: the pager alert service uses RabbitMQ"]
)
def test_a_rejection_does_not_hold_for_another_decision(vault, later):
    vault.project(status="- Decided: the order queue uses RabbitMQ, confirmed on 2026-02-01\n")
    vault.run(f"reject {vault.suggestions()[0]['id']}")
    vault.project(status=f"- {later}, confirmed on 2026-02-01\n")
    assert len(vault.suggestions()) == 1


def test_words_added_to_an_old_entry_wait_their_own_month(vault):
    vault.project(status="- Orders are stored in Postgres\n")
    vault.maintain("2026-02-01")
    vault.replace(STATUS, "Postgres", "Postgres. Decided: refunds need two signatures")
    assert (vault.maintain()["suggestions"], len(vault.suggestions("2026-04-30"))) == ([], 1)


@pytest.mark.parametrize("later", ["are rendered with Typst. Update: reverted to LaTeX", "are not rendered with Typst"])
def test_a_tick_accepts_nothing_that_was_not_read(vault, later):
    vault.project(status="- Decided on 2026-02-01: monthly reports are rendered with Typst\n")
    vault.maintain()
    vault.replace(REVIEW, "- [ ]", "- [x]")
    vault.replace(STATUS, "are rendered with Typst", later)
    vault.maintain()
    assert "Typst" not in vault.read(CORE)


ANCHOR = "Never deploy the billing service on Fridays"


@pytest.mark.parametrize(
    ("stays", "path", "text", "lost"),
    [
        ("", "30-knowledge/procedures/ship.md", "1. Deploy the billing service with make ship", 1),
        ("", INBOX, "- The billing service deploys from main", 1),
        (f"- {ANCHOR} or before holidays", "00-brain/context-snapshot.md", f"- {ANCHOR}", 0),
        ("- " + "Some background comes first. " * 20 + ANCHOR, TOPIC, "- Nothing else", 0),
    ],
)
def test_where_an_anchor_can_live_on(vault, stays, path, text, lost):
    vault.write(MEMORY, f"## Anchors\n\n- {ANCHOR}\n")
    vault.maintain()
    vault.write(MEMORY, f"## Anchors\n\n{stays}\n")
    vault.write(path, text + "\n")
    assert len(vault.findings("anchor-lost")) == lost


def test_erase_reaches_words_that_only_history_has(vault):
    vault.memory("- The router login is kumquat harbour nine\n")
    vault.maintain()
    vault.memory("")
    vault.run("erase 'kumquat harbour' --yes")
    assert "kumquat" not in vault.read(".strata/*/*.json")


@pytest.mark.parametrize("between", ["maintain", "forget quillfeather"])
def test_erase_reaches_a_wording_that_was_never_matched(vault, between):
    vault.memory("- The owner sees doctor Quillfeather on Mondays\n")
    vault.maintain()
    vault.memory("- Weekly appointment with Quillfeather\n")
    vault.run(between)
    vault.run("erase 'Weekly appointment' --yes")
    assert "Quillfeather" not in vault.read(".strata/*/*.json")
