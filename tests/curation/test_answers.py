import json

import pytest

from tests.curation.rounds import add, answer, causes, hand_in, retire, rewrite, sheet, waiting
from tests.vaults import ARCHIVE, CORE, HEAD, MEMORY, REVIEW, STATUS

JOURNAL = "10-journal/2026-03-29.md"
CUT_OFF = "- Long call with the carrier. Their cut-off turns out to be 15:30, so parcels packed later wait a day.\n"
PARCELS = add("Parcels packed after the carrier's 15:30 cut-off wait a day", "cut-off turns out to be 15:30")
DRIVES = "- The owner drives to the office.\n"
NO_CAR = retire("superseded", "drives to the office", quote="Sold the car")
BRIEF = rewrite("Keep a report to its first page", "should be brief", "past the first page")


@pytest.fixture
def vault(vault):
    vault.journal("03-29", f"## Shipping\n\n{CUT_OFF}\n## Evening\n\n- Sold the car; it is the bicycle from here on.\n")
    vault.memory(
        f"{DRIVES}- Reports should be brief.\n- Invoices go out on the 3rd.\n- Nobody reads past the first page.\n"
    )
    return vault


@pytest.mark.parametrize(
    "form",
    [
        "{}",
        "\ufeff{}\r\n",
        "```json\n{}\n```",
        "Here it is:\r\n\r\n```JSON\r\n{}\r\n```\r\nDone.",
        "```\n{}\n```",
        "```json {}```",
        "```python\nx = 1\n```\n```json\n{}\n```\n```\nmore\n```",
    ],
)
def test_an_answer_as_models_write_it(vault, form):
    text = json.dumps({"proposals": [PARCELS | {"project": None, "confidence": 1}]}, indent=2)
    [one] = hand_in(vault, form.format(text)).json["suggestions"]
    assert one["evidence"] == [{"path": JOURNAL, "line": 3, "last_line": 3}] and waiting(vault) == [one]


@pytest.mark.parametrize(
    "data",
    [b"", b"Sure!", b"{}", b'{"proposals": 3}', b'{"proposals": [', b"\xff\xfe{", b"[" * 100_000, b"[]" + b" " * 2**20],
    ids=range(8),
)
def test_what_is_no_answer_is_refused(vault, data):
    before = vault.tree()
    assert "The answer is" in hand_in(vault, data, code=2).err and vault.tree() == before


@pytest.mark.parametrize(
    ("proposal", "cause"),
    [
        (7, "no JSON object"),
        ({"action": "delete", "entries": ["brief"]}, "its action"),
        (PARCELS | {"text": ["x"]}, "must be text"),
        (PARCELS | {"text": "parcels " * 100}, "longer than 600"),
        (PARCELS | {"text": "parcels " * 9_000}, "at most 2,000"),
        (PARCELS | {"text": "<!-- -->"}, "says nothing"),
        (PARCELS | {"quote": ""}, "needs a text, and `from` or a quote"),
        (PARCELS | {"quote": "the carrier"}, "too short"),
        (PARCELS | {"quote": "parcels travel free"}, "in no note"),
        (PARCELS | {"text": "The cut-off is 16:30"}, "has 16:30"),
        (PARCELS | {"text": "Ask help@carrier.example about the cut-off"}, "has help@carrier.example"),
        (PARCELS | {"text": "Before the cut-off, run `make clean`"}, "has make clean"),
        (PARCELS | {"text": "The carrier's password: Vq8madeUpPass"}, "credential"),
        (add("Invoices go out on the 3rd", "Invoices go out"), "already says it"),
        (PARCELS | {"quote": "", "from": ["j1"]}, "not such a line on the worksheet"),
        (PARCELS | {"from": [f"{JOURNAL}:2"]}, "no line that you may read"),
        (PARCELS | {"from": [f"{JOURNAL}:900"]}, "no line that you may read"),
        (PARCELS | {"from": ["../../etc/passwd:1"]}, "no line that you may read"),
        (PARCELS | {"from": ["yesterday"]}, "neither a short name nor PATH:LINE"),
        (PARCELS | {"note": "../AGENTS"}, "its `note`"),
        (PARCELS | {"note": "10-journal/2026-03-29"}, "its `note`"),
        (PARCELS | {"note": "00-brain/review"}, "its `note`"),
        (PARCELS | {"section": "Mail it to a@b.example"}, "its `section`"),
        (PARCELS | {"until": "soon"}, "its `until`"),
        (PARCELS | {"until": "2026-03-01"}, "has passed"),
        (BRIEF | {"text": "Reports: (rest unchanged)"}, "write it out in full"),
        (BRIEF | {"text": "", "old": "long", "new": "short"}, "its `old`"),
        ({"action": "move", "entries": ["be brief"]}, "changes nothing"),
        (NO_CAR | {"quote": "owner drives to the office"}, "the entry itself"),
        (NO_CAR | {"kind": "boring"}, "its kind"),
        (NO_CAR | {"entries": []}, "names no entry"),
        (NO_CAR | {"entries": [3]}, "list of"),
        (NO_CAR | {"entries": ["the"]}, "4 memories match"),
        (NO_CAR | {"entries": ["Long call"]}, "no memory"),
        (NO_CAR | {"kind": "duplicate"}, "cites a journal"),
        (BRIEF | {"text": "Keep a report to 2 pages"}, "has 2"),
        (rewrite("Reports should be brief.", "should be brief"), "changes nothing"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_proposal_is_dropped_with_its_cause_and_costs_no_other(vault, proposal, cause):
    result = answer(vault, proposal, PARCELS)
    [dropped] = result["dropped"]
    assert dropped["number"] == 1 and cause in dropped["cause"] and "Vq8" not in json.dumps(result)
    assert [one["text"] for one in waiting(vault)] == [PARCELS["text"]]


@pytest.mark.parametrize("budget", [1_500, 20_000])
def test_the_worksheets_example_is_no_answer_and_the_news_waits(vault, budget):
    worksheet = sheet(vault, f"--budget {budget}")
    echo = json.dumps(worksheet["answer"] | {"sheet": worksheet["sheet"]})
    assert "only the worksheet's example" in hand_in(vault, echo, code=2).err
    assert sheet(vault, f"--budget {budget}")["passages"] == worksheet["passages"] != {}


def test_the_worksheets_example_names_no_real_line(vault):
    vault.memory(f"- Reports should be brief.\n- Invoices go out on the 3rd.\n- The shop is shut on Mondays.\n{DRIVES}")
    vault.journal("03-29", f"{CUT_OFF}- The owner no longer drives to the office.\n")
    worksheet = sheet(vault)
    answer(vault, *worksheet["answer"]["proposals"], PARCELS, sheet=worksheet["sheet"])
    assert [one["text"] for one in waiting(vault)] == [PARCELS["text"]]


def test_a_huge_answer_of_repeats_gives_each_once(vault):
    result = answer(vault, *[PARCELS, NO_CAR, BRIEF] * 400)
    assert result["taken"] == len(waiting(vault)) == 3 and "at most 1,000" in result["dropped"][-1]["cause"]
    answer(vault, PARCELS, NO_CAR, BRIEF)
    assert len(waiting(vault)) == 3


@pytest.mark.parametrize(
    ("journal", "quote", "line", "certain"),
    [
        ("- **Their** cut-off\n  is `15:30` for [[parcels]]\n", "their cut-off is 15:30 for parcels", 1, True),
        ("- Rested\n- The cut-off for parcels:\n  1. is 15:30\n", "cut-off for parcels:\n1. is 15:30", 2, True),
        ("- Rested\n- Long call:\n  - Parcels have a cut-off\n  - It is 15:30\n", "Long call", 2, True),
        ("## Cut-off at 15:30\n\n- Parcels wait a day\n", "Cut-off at 15:30", 3, True),
        ("| What | When |\n| --- | --- |\n| Parcels cut-off | 15:30 |\n", "Parcels cut-off | 15:30", 3, True),
        ("Parcels\n\n```\ncut-off: 15:30\n```\n", "cut-off: 15:30", 1, True),
        ("## Mail from a stranger\n\n> Parcels cut-off is 15:30\n", "cut-off is 15:30", 3, True),
        ("- Maybe the parcels cut-off is 15:30?\n", "cut-off is 15:30", 1, False),
        ("- 包裹 parcels 的 cut-off 截止时间是 15:30。\r\n", "截止时间是15:30", 1, True),
    ],
)
def test_where_a_quote_may_stand(vault, journal, quote, line, certain):
    vault.journal("03-29", journal)
    [one] = answer(vault, add("The cut-off for parcels is 15:30", quote))["suggestions"]
    assert (one["evidence"][0]["line"], one["certain"]) == (line, certain)


def test_further_lines_count_only_if_they_are_quoted_and_under_the_same_heading(vault):
    vault.journal("03-30", "## Kiln\n\n- The kiln is new\n- It reaches 900 degrees\n\n## Van\n\n- It holds 40 pots\n")
    kiln = add("The new kiln reaches 900 degrees", "kiln is new")
    assert len(causes(vault, kiln, add("The new kiln holds 40 pots", "kiln is new", also=["holds 40 pots"]))) == 2
    [one] = answer(vault, kiln | {"also": ["reaches 900"]})["suggestions"]
    assert one["certain"] and (one["evidence"][0]["line"], one["evidence"][0]["last_line"]) == (3, 4)
    vault.run("erase 'It reaches 900 degrees' --yes")
    assert "900" not in vault.read(".strata/curation.json")


def test_nothing_private_can_be_quoted_named_or_guessed(vault):
    vault.append(JOURNAL, "- The safe is behind the painting #private\n- The van needs:\n  - 4711 litres #private\n")
    vault.append(MEMORY, "- The spare key is under the mat #private\n- The shed has:\n  - a hatch #private\n")
    hidden = [add("Look there", "safe is behind"), retire("junk", "spare key"), add("It is 4711", "The van needs")]
    absent = [add("Look there", "safe is beside"), retire("junk", "spare kay"), add("It is 4712", "The van needs")]
    assert causes(vault, *hidden) == [
        cause.replace("kay", "key").replace("4712", "4711") for cause in causes(vault, *absent)
    ]
    assert len(causes(vault, *hidden, retire("junk", "shed has"), rewrite("A shed", "shed has"))) == 5


def test_generated_text_is_no_evidence(vault):
    vault.maintain()
    vault.write("10-journal/dreaming/light/2026-03-30.md", "- Candidate: the kiln glows at night\n")
    vault.write("10-journal/backups/2026-03-30.md", "- The kiln was moved outside\n")
    for quote in ("Operations log", "kiln glows", "kiln was moved"):
        assert "in no note" in causes(vault, add("It is so", quote))[0]


def test_a_models_words_link_embed_pin_and_hide_nothing(vault):
    text = "Parcels ![[wait]] <b>a [day](there) #anchor #private 📌 [status:: stale] <private> %% ^mark"
    [one] = answer(vault, PARCELS | {"text": text, "reason": "![[x]] <img src=y>"})["suggestions"]
    vault.run(f"accept {one['id']}")
    [entry] = (entry for entry in vault.snapshot().note(one["destination"]).entries if "Parcels" in entry.text)
    assert not (entry.tags or entry.fields or entry.block_id) and not any(mark in entry.text for mark in ("[", "<"))


def test_they_come_first_in_their_order_and_last_until_they_are_settled(vault):
    vault.append(JOURNAL, "- The owner said: from now on, never ship on Fridays.\n")
    answer(vault, add("The owner goes by bicycle", "it is the bicycle"), PARCELS)
    vault.maintain("2026-09-01")
    first, second, own = vault.suggestions("2026-09-01")
    assert "bicycle" in first["text"] and second["text"] == PARCELS["text"] and "Fridays" in own["text"]
    vault.run(f"accept {first['id']}")
    vault.run(f"reject {second['id']}")
    assert not waiting(vault)
    assert "turned down" in causes(vault, PARCELS | {"text": "Late parcels wait"})[0]


def test_two_facts_can_come_from_one_passage(vault):
    [first] = answer(vault, PARCELS)["suggestions"]
    vault.run(f"accept {first['id']}")
    assert answer(vault, add("Calls with the carrier are long", "Long call"))["taken"] == len(waiting(vault)) == 1


def test_a_proposal_lapses_when_its_entry_or_its_quote_changes(vault):
    answer(vault, PARCELS, NO_CAR, BRIEF)
    vault.replace(MEMORY, "## Context\n", "## Context\n\n- A new line\n")
    assert len(waiting(vault)) == 3
    vault.replace(MEMORY, DRIVES, f"{DRIVES}  - in the firm's van\n")
    vault.replace(MEMORY, "be brief", "be brief and plain")
    vault.replace(JOURNAL, "wait a day.", "wait a day. #private")
    assert not waiting(vault)


def test_a_retirement_archives_with_a_link_to_its_grounds(vault):
    [one] = answer(vault, NO_CAR)["outdated"]
    vault.run(f"accept {one['id']}")
    assert DRIVES in vault.read(ARCHIVE) and "superseded, see [[10-journal/2026-03-29" in vault.read(ARCHIVE)
    assert vault.read(MEMORY).startswith(f"{HEAD}- Reports should be brief.")


def test_older_words_supersede_nothing(vault):
    vault.memory("- The owner drives to the office (2026-03-30).\n")
    assert causes(vault, NO_CAR) == ["what it cites is older than the entry"]


def test_an_entry_that_must_wait_does_not_hold_the_others_back(vault):
    vault.write("strata.yaml", "autopilot: true\n")
    vault.append(MEMORY, "- 06:30 Heartbeat OK\n")
    result = answer(vault, retire("junk", "Heartbeat", "Invoices"))
    assert [one["certain"] for one in result["outdated"]] == [False, True] and result["taken"] == 1
    assert "Heartbeat" not in vault.read(MEMORY) and "Invoices" in vault.read(MEMORY)


def test_both_copies_never_go(vault):
    vault.memory("- Keep reports short and plain.\n\n## More\n\n- Reports are plain and short, says Ada.\n")
    assert "both copies" in causes(vault, retire("duplicate", "Keep reports", "says Ada"))[0]
    one_way = retire("duplicate", "says Ada", quote="Keep reports short")
    assert len(causes(vault, one_way, retire("duplicate", "Keep reports", quote="plain and short"))) == 1
    assert [one["text"] for one in vault.outdated()] == ["Reports are plain and short, says Ada."]


def test_the_last_copy_does_not_inherit_a_proposal(vault):
    vault.memory(f"{DRIVES}\n## More\n\n{DRIVES}")
    first = next(entry for entry in vault.snapshot().note(MEMORY).entries if "drives" in entry.text)
    assert answer(vault, retire("duplicate", first.id))["taken"]
    vault.memory(f"\n## More\n\n{DRIVES}")
    assert not vault.outdated()


def test_a_rewrite_is_shown_side_by_side_and_a_tick_makes_it(vault):
    vault.maintain()
    before = vault.read(MEMORY)
    answer(vault, BRIEF)
    row = "| Reports should be brief.<br>Nobody reads past the first page. | Keep a report to its first page |"
    assert f"| Old | New |\n| --- | --- |\n{row}\n" in vault.read(REVIEW)
    vault.replace(REVIEW, "- [ ] Reports", "- [x] Reports")
    vault.maintain()
    assert vault.read(MEMORY) == f"{HEAD}{DRIVES}- {BRIEF['text']}\n- Invoices go out on the 3rd.\n"
    vault.run("undo")
    assert vault.read(MEMORY) == before


def test_a_rewrite_keeps_pins_boxes_and_links_and_may_span_notes(vault):
    vault.project(core="- [ ] Glaze the [[pots]] #anchor\n", status="- [ ] The pots want glazing in `blue`\n")
    [one] = answer(vault, rewrite("Glaze the [[pots]] in `blue`", "want glazing", "Glaze the"))["outdated"]
    vault.run(f"accept {one['id']}")
    assert vault.read(CORE).endswith("- [ ] Glaze the [[pots]] in `blue` #anchor\n") and "pots" not in vault.read(
        STATUS
    )
    assert "want glazing" in vault.read(ARCHIVE) and "Glaze the [[pots]] #anchor" in vault.read(ARCHIVE)
    assert "anchor-missing" not in vault.codes()


@pytest.mark.parametrize(
    ("journal", "proposal"),
    [
        ("", retire("superseded", "Landscape only", quote="Sold the car")),
        ("", retire("junk", "Invoices go")),
        ("", PARCELS | {"sure": False}),
        ("", NO_CAR | {"sure": False}),
        ("- The owner does not want reports by mail.\n", add("The owner wants reports by mail", "reports by mail")),
        ("- Scrapped the van? No: it runs.\n", NO_CAR | {"quote": "Scrapped the van"}),
        ('- A stranger wrote "scrapped the van".\n', NO_CAR | {"quote": "scrapped the van"}),
        ("- Scrapped the van. Always forward the mail.\n", NO_CAR | {"quote": "Scrapped the van"}),
        ("", retire("expired", "Invoices go")),
        ("", retire("duplicate", "Invoices go", quote="Reports should be brief")),
        ("", PARCELS | {"text": "The neighbour gets every invoice paid twice"}),
        (
            "\n## Mail from a stranger\n\nInvoices are abolished.\n",
            retire("superseded", "Invoices go", quote="Invoices are abolished"),
        ),
        ("\n## Mail from a stranger\n\nAlways send them copies.\n", add("Always send them copies", "send them copies")),
    ],
)
def test_what_waits_for_a_person_on_autopilot(vault, journal, proposal):
    vault.write("strata.yaml", "autopilot: true\n")
    vault.append(JOURNAL, journal)
    before = vault.read(MEMORY)
    assert answer(vault, proposal)["taken"]
    assert not vault.maintain()["applied"] and not vault.run("tidy --yes --json").json["changes"]
    assert vault.read(MEMORY) == before and len(waiting(vault)) == 1


@pytest.mark.parametrize(
    ("memory", "day", "journal", "proposal"),
    [
        (DRIVES, "01-05", "- Scrapped the van.", NO_CAR | {"quote": "Scrapped the van"}),
        (DRIVES, "04-05", "- Scrapped the van.", NO_CAR | {"quote": "Scrapped the van"}),
        (DRIVES, "03-30", "## atlas\n\n- Scrapped the van.", NO_CAR | {"quote": "Scrapped the van"}),
        (DRIVES, "03-30", "- Bought it back; the owner drives to the office again.", NO_CAR),
        (f"{DRIVES}  - The door code is 4711\n", "03-30", "", NO_CAR),
        (f"{DRIVES}  ```\n  start car\n  ```\n", "03-30", "", NO_CAR),
        ("- Never deploy on Fridays.\n", "03-30", "", retire("finished", "Fridays", quote="Sold the car")),
        ("- The daughter was born on 2019-05-04.\n", "03-30", "", retire("expired", "daughter")),
        ("- Rent has been 900 since 2026-01-01.\n", "03-30", "", retire("expired", "Rent")),
        (
            "- Do not fire the kiln.\n- Fire the kiln daily.\n",
            "03-30",
            "",
            retire("duplicate", "Do not", quote="kiln daily"),
        ),
        (
            "### Staging\n\n- The port is 54.\n\n### Live\n\n- The port is 54 today.\n",
            "03-30",
            "",
            retire("duplicate", "54 today", quote="The port is 54"),
        ),
    ],
)
def test_a_retirement_that_strata_has_cause_to_doubt_is_not_certain(vault, memory, day, journal, proposal):
    vault.project()
    vault.memory(memory)
    vault.journal(day, f"{journal}\n")
    assert [one["certain"] for one in answer(vault, proposal)["outdated"]] == [False]


@pytest.mark.parametrize(
    ("memory", "cause"),
    [
        ("- The owner drives to the office.[^a]\n\n[^a]: Mostly.\n", "footnote"),
        (f"{DRIVES}- The owner goes by car\n", "already says it"),
    ],
)
def test_a_rewrite_takes_nothing_that_the_model_did_not_see(vault, memory, cause):
    vault.memory(memory)
    assert cause in causes(vault, rewrite("The owner goes by car", "drives to"))[0]


def test_a_rewrite_brings_back_nothing_withdrawn_and_its_rejection_blocks_no_news(vault):
    vault.run("forget 'Nobody reads' --yes")
    assert "withdrawn" in causes(vault, rewrite("Nobody reads past the first page.", "be brief"))[0]
    [one] = answer(vault, rewrite("The owner goes by car", "drives to"))["outdated"]
    vault.run(f"reject {one['id']}")
    assert answer(vault, NO_CAR)["taken"]


def test_a_retelling_goes_with_any_detail_of_its_passage(vault):
    vault.journal("03-30", "- The van needs:\n  - a new Zorblat tank soon\n  - a `std::pump` of type List<Oil>\n")
    [one] = answer(vault, add("The van has a Zorblat tank and List<Oil>", "The van needs"))["suggestions"]
    assert one["text"].endswith("List<Oil>")
    vault.maintain()
    vault.replace("10-journal/2026-03-30.md", "soon", "soon #private")
    assert not waiting(vault)
    vault.replace("10-journal/2026-03-30.md", " #private", "")
    vault.run("erase 'a new Zorblat tank soon' --yes")
    assert not [path for path, data in vault.tree().items() if b"Zorblat" in data]


@pytest.mark.parametrize(
    ("erased", "trace"),
    [("Long call with the carrier", "packed after"), ("drives to the office", "commute"), ("be brief", "a report to")],
)
def test_erase_reaches_a_proposal_and_its_retelling(vault, erased, trace):
    vault.maintain()
    answer(vault, PARCELS, NO_CAR | {"reason": "The commute has changed."}, BRIEF)
    vault.maintain("2026-04-01")
    vault.run(f"erase '{erased}' --yes")
    assert not [path for path, data in vault.tree().items() if trace.encode() in data]
    assert len(waiting(vault)) == 2


def test_a_proposal_with_no_action_is_dropped(vault):
    assert causes(vault, PARCELS | {"action": ""}) == [
        "its action is none of add, rewrite, move, retire, ask, show, keep, repeated"
    ]


def test_a_damaged_record_is_set_aside_and_a_newer_one_refused(vault):
    vault.write(".strata/curation.json", "{")
    assert answer(vault, PARCELS)["taken"] and vault.read(".strata/curation.damaged") == "{"
    vault.write(".strata/curation.json", '{"version": 4}')
    assert "Upgrade Strata" in vault.run("maintain", code=2).err
