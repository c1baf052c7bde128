"""The memory that a host keeps, looked after where it lies."""

import fcntl
import json
import threading

import pytest

from strata.writer import host_lock
from tests.vaults import Vault

MARKER = "<!-- openclaw-memory-promotion:memory:memory/2026-01-0{}.md:3:3 -->\n"
PRINTER = MARKER.format(2) + "- The label printer takes 62 mm rolls [last_used: 2026-01-04]\n"
PLOTTER = MARKER.format(3) + "- The plotter needs ten minutes to warm up [last_used: 2026-03-29]\n"
PROMOTED = "# Memory\n\n## Promoted From Short-Term Memory (2026-01-04)\n\n"


@pytest.fixture
def workspace(empty):
    empty.write("SOUL.md", "Be brief.\n")
    empty.write("memory/2026-03-30.md", "- Swept the workshop.\n")
    return empty


@pytest.fixture
def claude(empty):
    empty.write("MEMORY.md", "- [Releases](project_releases.md) — cut on Thursdays\n- [Style](feedback_style.md)\n")
    empty.write("project_releases.md", "---\ntype: project\n---\nReleases are cut on Thursdays, after the smoke run.\n")
    empty.write("feedback_style.md", "---\ntype: feedback\ndescription: tone\n---\nAnswers open with the result.\n")
    return empty


@pytest.fixture
def hermes(empty):
    empty.write("MEMORY.md", "The kiln cools in nine hours.\n§\nThe lathe's belt is changed in spring.")
    empty.write("USER.md", "Likes short answers.")
    return empty


def over_budget(vault):
    return [(finding["path"], finding["line"], finding["message"]) for finding in vault.findings("memory-over-budget")]


def test_openclaw_keeps_the_head_and_the_tail(workspace):
    workspace.write(
        "MEMORY.md", "".join(f"- Shelf {number:03} holds {'paper ' * 13}pens\n" for number in range(1, 301))
    )
    [(_, line, message)] = over_budget(workspace)
    # Lines of 101 characters: 14,917 of the head end in line 148, and 4,972 of the tail begin in line 251.
    assert line == 148 and "lines 148 to 251: 104 entries starting at “Shelf 148" in message


def test_openclaw_counts_an_emoji_twice(workspace):
    workspace.write("MEMORY.md", f"- {'🙂' * 10_100}\n")
    assert "20,202 of 20,000 characters" in over_budget(workspace)[0][2]


@pytest.mark.parametrize(("command", "back"), [("maintain", "restore printer"), ("forget printer", "undo")])
@pytest.mark.parametrize("pairs", [PRINTER + PLOTTER, PLOTTER + PRINTER])
def test_a_promotion_marker_goes_and_returns_with_its_bullet(workspace, command, back, pairs):
    workspace.write("MEMORY.md", PROMOTED + pairs)
    workspace.run(command)
    assert workspace.read("MEMORY.md") == PROMOTED + PLOTTER
    workspace.run(back)
    assert workspace.read("MEMORY.md").replace("2026-03-31", "2026-01-04") == PROMOTED + pairs


def test_erase_takes_the_marker_too_and_another_comment_stays(workspace):
    workspace.write(
        "MEMORY.md", f"{PROMOTED}{PRINTER}<!-- keep sorted -->\n- Old saw [last_used: 2026-01-04]\n{PLOTTER}"
    )
    workspace.run("erase printer --yes")
    workspace.maintain()
    assert workspace.read("MEMORY.md") == f"{PROMOTED}<!-- keep sorted -->\n{PLOTTER}"


def test_a_directive_is_no_link(workspace):
    workspace.write("memory/2026-03-29.md", "[[ Reply_To_Current ]] [[reply_to: 7]] [[audio_as_voice]] [[reply]]\n")
    assert [link["target"] for link in workspace.run("links --json").json] == ["reply"]


def test_a_topic_file_is_a_memory_and_feedback_is_a_rule(claude):
    assert claude.codes() == [] and claude.search("smoke")[0]["stratum"] == "L3"
    rules, _, rest = claude.run("context").out.partition("## More")
    assert "open with the result" in rules and "smoke run" in rest and ".md)" not in rules + rest
    assert "smoke run" in claude.run("export").out


def test_the_index_line_goes_with_the_last_of_its_topic(claude):
    before = claude.read("*.md")
    claude.run("forget 'smoke run'")
    assert "Thursdays" not in claude.read("*.md") and "[Style]" in claude.read("MEMORY.md") and claude.codes() == []
    claude.run("undo")
    assert claude.read("*.md") == before


def test_a_topic_that_is_not_listed_is_named_and_one_that_strata_makes_is_listed(claude):
    claude.write("reference_graphs.md", "Latency graphs are on the second board.\n")
    claude.run("remember 'The kiln cools in nine hours'")
    assert [(one["code"], one["path"]) for one in claude.maintain()["findings"]] == [
        ("topic-unlisted", "reference_graphs.md")
    ]
    assert "kiln" in claude.read("general.md") and "\n- [general](general.md) — " in claude.read("MEMORY.md")
    claude.run("undo")
    assert "general" not in claude.read("MEMORY.md")


def test_an_index_line_is_never_outdated(claude):
    claude.write("project_freeze.md", "No merges during a freeze.\n")
    claude.append("MEMORY.md", "- [Freeze](project_freeze.md) — merge freeze until 2026-03-05\n")
    assert claude.outdated() == []


def test_claude_code_loads_utf_16_units_and_tidy_keeps_every_topic_within_reach(claude):
    for number in range(100):
        claude.write(f"topic_{number}.md", f"Fact {number}.\n")
        claude.append("MEMORY.md", f"- [Topic {number}](topic_{number}.md) — {'记🧠' * 80}\n")
    assert "of 25,000 characters" in over_budget(claude)[0][2]
    assert claude.run("tidy --yes --json").json["fits"] and claude.codes() == []
    assert len(claude.read("MEMORY.md").encode()) > 20_000


@pytest.mark.parametrize(
    ("files", "layout"),
    [
        ({"MEMORY.md": "- [A](a.md)\n", "a.md": "Text.\n"}, "claude"),
        ({"MEMORY.md": "- [A](a.md)\n- b\n- c\n", "a.md": "---\ntype: user\n---\n"}, "claude"),
        ({"MEMORY.md": "- [A](a.md)\n- b\n- c\n", "a.md": "Text.\n"}, "workspace"),
        ({"MEMORY.md": "- [A](a.md)\n", "a.md": "Text.\n", "SOUL.md": "Be brief.\n"}, "workspace"),
        ({"MEMORY.md": "- Set-up is in [the guide](a.md)\n", "a.md": "Text.\n"}, "workspace"),
        ({"MEMORY.md": "-\u00a0[A](a.md)\n", "a.md": "Text.\n"}, "claude"),
        ({"MEMORY.md": "One.  \n§  \nTwo."}, "hermes"),
        ({"MEMORY.md": "One.", "MEMORY.md.lock": ""}, "hermes"),
        ({"USER.md": "One.\r\n§\r\nTwo."}, "hermes"),
        ({"USER.md": "One.", "MEMORY.md": "See § 4."}, "workspace"),
    ],
)
def test_a_hosts_folder_is_known_by_its_files(empty, files, layout):
    for path, text in files.items():
        empty.write(path, text)
    assert empty.snapshot().layout.kind.name == layout


@pytest.mark.parametrize(
    ("folder", "layout"), [(".claude/projects/x/memory", "claude"), (".hermes/memories", "hermes")]
)
def test_or_by_its_place(home, folder, layout):
    vault = Vault(home / folder)
    vault.write("MEMORY.md", "One fact.")
    assert vault.snapshot().layout.kind.name == layout


def test_each_of_hermess_files_has_its_limit(hermes):
    assert hermes.codes() == [] and "short answers" in hermes.run("context").out
    hermes.append("USER.md", "".join(f"\n§\nHas met the owner of shop {number} at the fair." for number in range(40)))
    [(path, _, message)] = over_budget(hermes)
    assert path == "USER.md" and "of 1,375 characters" in message and "can save nothing more" in message
    assert hermes.run("tidy --yes --json").json["fits"]
    entries = hermes.read("USER.md").strip().split("\n§\n")
    assert all(entry and "\n" not in entry for entry in entries) and hermes.search("fair --count") == 40


def test_what_is_filed_there_is_one_more_of_its_entries(hermes):
    hermes.run("remember 'Use metric units' --kind preference")
    hermes.maintain()
    *_, last = hermes.read("MEMORY.md").split("\n§\n")
    assert last.startswith("- Use metric units") and "last_used" not in last


def test_an_edit_waits_for_hermess_lock_and_keeps_what_it_saved(hermes):
    def save_and_let_go():
        hermes.write("MEMORY.md", "The saw is new.\n§\n" + hermes.read("MEMORY.md"))
        lock.close()

    lock = open(hermes.root / "MEMORY.md.lock", "w")  # noqa: SIM115
    fcntl.flock(lock, fcntl.LOCK_EX)
    threading.Timer(0.5, save_and_let_go).start()
    hermes.run("forget kiln")
    assert hermes.read("MEMORY.md") == "The saw is new.\n§\nThe lathe's belt is changed in spring."


def test_a_lock_that_is_never_freed_is_named(hermes, monkeypatch):
    monkeypatch.setattr(host_lock, "_PATIENCE_SECONDS", 0)
    with open(hermes.root / "MEMORY.md.lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        assert "holds MEMORY.md.lock" in hermes.run("forget kiln", code=2).err
    assert "kiln" in hermes.read("MEMORY.md")


def test_a_forgotten_bullet_is_known_without_openclaws_scores(workspace):
    workspace.write("memory/2026-03-29.md", "- The bike lock is at the okapi garage.\n")
    scores = "[score=0.910 recalls=4 avg=0.800 source=memory/2026-03-29.md:1-1]"
    workspace.write("MEMORY.md", f"{PROMOTED}{MARKER.format(2)}- The bike lock is at the okapi garage. {scores}\n")
    assert "score=" not in workspace.run("context").out
    workspace.run("forget okapi")
    assert workspace.search("okapi") == []


@pytest.mark.parametrize(("properties", "mark"), [("private: true\n", ""), ("", " #private")])
def test_what_sums_up_a_private_memory_is_private(claude, properties, mark):
    claude.write(
        "user_pay.md", f"---\n{properties}description: paid by okapi\n---\nPaid by okapi.{mark}\n\nLikes tea.\n"
    )
    claude.append("MEMORY.md", "- [Pay](user_pay.md) — paid by okapi\n")
    shown = [claude.run(command).out for command in ("context --query okapi", "export", "curate")]
    assert "okapi" not in "".join(shown) and len(claude.search("okapi")) == 3


@pytest.mark.parametrize("words", ["Thursdays", "smoke run", "Releases cut on Thursdays"])
def test_a_memory_and_its_line_are_forgotten_as_one(claude, words):
    claude.run(f"forget '{words}'")
    assert "Thursdays" not in claude.read("*.md")


def test_a_part_of_a_listed_memory_is_never_archived_unasked(claude):
    claude.write("project_releases.md", "Merge freeze until 2026-02-10.\n\n**How to apply:** flag every change.\n")
    assert [(one["kind"], one["certain"]) for one in claude.outdated()] == [("expired", False)]


def test_too_many_lines_go_to_a_second_index_and_rules_stay(claude):
    claude.write("strata.yaml", "autopilot: true\n")
    for number in range(215):
        claude.write(f"note_{number}.md", f"---\ntype: {'project' if number % 2 else 'user'}\n---\nFact {number}.\n")
        claude.append("MEMORY.md", f"- [Note {number}](note_{number}.md) — on note_{number}\n")
    topics = claude.read("note_*.md")
    result = claude.maintain()
    assert (result["findings"], result["outdated"], claude.read("note_*.md")) == ([], [], topics)
    assert all(f"(note_{number}.md)" in claude.read("MEMORY.md") for number in range(0, 215, 2))
    assert "[[More memories]]" in claude.read("MEMORY.md") and "— on" not in claude.run("context").out


def test_a_hermes_file_of_one_entry_gets_a_divider(hermes):
    hermes.write("MEMORY.md", "The kiln cools in nine hours.")
    hermes.write("MEMORY.md.lock", "")
    hermes.run("remember 'Use metric units' --kind preference")
    hermes.maintain()
    assert hermes.read("MEMORY.md").startswith("The kiln cools in nine hours.\n§\n- Use metric units")


def test_two_pointers_are_no_duplicates(hermes):
    for name in ("MEMORY.md", "USER.md"):
        hermes.append(name, "\n§\n- Moved from here: [[memory/topics/general]]")
    hermes.write("memory/topics/general.md", "- A fact\n")
    assert hermes.codes() == hermes.outdated() == []


def test_a_procedure_is_listed_too(claude):
    claude.run("remember 'Deploy:\n1. Tag it' --kind procedure")
    assert claude.maintain()["findings"] == [] and "(memory/procedures/Deploy.md)" in claude.read("MEMORY.md")


def test_tidy_works_among_hundreds_of_notes(claude):
    for number in range(260):
        claude.write(f"n{number}.md", f"Widget{number} uses shelf{number}.\n")
        claude.append("MEMORY.md", f"- [Note {number}](n{number}.md) — about w{number}\n")
    assert claude.run("tidy --yes --json").json["fits"] and claude.codes() == []


def test_erase_takes_the_line_and_the_description_too(claude):
    claude.write("user_locker.md", "---\ndescription: locker code 4471\n---\nThe gym locker code is 4471.\n")
    claude.append("MEMORY.md", "- [Locker](user_locker.md) — it opens with 4471\n")
    claude.run("erase 'gym locker code' --yes")
    assert not any(b"4471" in data for data in claude.tree().values()) and "[Style]" in claude.read("MEMORY.md")


def test_a_private_line_makes_its_note_private_here_and_after_an_import(claude, tmp_path):
    claude.write("user_gym.md", "---\ntype: user\nname: okapi\n---\nSees an okapi on Mondays.\n")
    claude.append("MEMORY.md", "- [Gym](user_gym.md) #private\n")
    target = Vault(tmp_path / "target").healthy()
    target.run(f"import '{claude.root}'")
    for vault in (claude, target):
        assert vault.search("okapi") and "okapi" not in vault.run("context --query okapi").out + vault.run("export").out


def test_a_line_does_not_decay_away_from_its_note(claude):
    claude.replace("MEMORY.md", "Thursdays", "Thursdays [last_used: 2025-01-01]")
    assert claude.maintain()["archived_count"] == 0


@pytest.mark.parametrize(("day", "kinds"), [("30", ["junk"]), ("20", [])])
def test_a_promoted_bullet_is_only_a_scrap_while_its_journal_is_there(workspace, day, kinds):
    scores = f"[score=0.912 recalls=5 avg=0.850 source=memory/2026-03-{day}.md:1-1]"
    workspace.write("MEMORY.md", f"{PROMOTED}{MARKER.format(2)}- Swept the workshop. {scores}\n")
    assert [one["kind"] for one in workspace.outdated()] == kinds


@pytest.mark.parametrize("entry", ["#private\n{}", "{}\nTags: private", "<private>\n{}"])
@pytest.mark.parametrize("place", [0, 1])
def test_a_private_entry_of_hermes_hides_no_other(hermes, entry, place):
    entries = ["The editor is Helix.", "The kiln fires on Tuesdays."]
    entries.insert(place, entry.format("The salary is 41750."))
    hermes.write("MEMORY.md", "\n§\n".join(entries))
    context = hermes.run("context").out
    assert "Helix" in context and "kiln" in context and "41750" not in context


def test_a_nearly_full_file_of_hermes_gets_room_before_it_refuses(hermes):
    hermes.write(
        "MEMORY.md",
        "\n§\n".join(
            f"Shelf {number} of the store holds crate {number * 7} and spare rope" for number in range(10, 50)
        ),
    )
    assert 2_100 < len(hermes.read("MEMORY.md")) < 2_200 and hermes.codes() == ["memory-nearly-full"]
    hermes.write("strata.yaml", "autopilot: true\n")
    hermes.maintain()
    assert 1_500 < len(hermes.read("MEMORY.md")) <= 2_024 and all(
        hermes.search(f"'shelf {number}'") for number in (10, 49)
    )


def test_openclaw_cuts_the_note_about_the_user_too(workspace):
    workspace.write("MEMORY.md", "- A fact\n")
    workspace.write("USER.md", "- Likes long walks\n" * 220)
    [(path, _, message)] = over_budget(workspace)
    assert path == "USER.md" and "of 4,000 characters" in message


def test_an_agents_own_limit_is_followed_wherever_its_workspace_is(workspace, home):
    agents = {
        "defaults": {"bootstrapMaxChars": 9000},
        "entries": {"shop": {"workspace": str(workspace.root), "bootstrapMaxChars": 500}},
    }
    Vault(home).write(".openclaw/openclaw.json", json.dumps({"agents": agents}))
    workspace.write("MEMORY.md", "- Likes long walks\n" * 30)
    assert "of 500 characters" in over_budget(workspace)[0][2]


def test_claude_code_does_not_count_properties_or_block_comments(claude):
    index = claude.read("MEMORY.md")
    claude.write(
        "MEMORY.md",
        "---\n" + "".join(f"key{number}: 1\n" for number in range(150)) + "---\n" + "<!-- x -->\n" * 250 + index,
    )
    assert claude.codes() == []


def test_an_index_may_be_a_table(claude):
    claude.write("MEMORY.md", "| Note | Is about |\n| --- | --- |\n| [Style](feedback_style.md) | Tone |\n")
    assert claude.snapshot().layout.kind.is_an_index


def test_all_of_claude_codes_rules_come_before_any_long_body(claude):
    for number in range(20):
        story = f"It came up in week {number}, when a long day went by on it. " * 12
        claude.write(
            f"rule_{number}.md",
            f"---\ndescription: Oil press {number} first\nmetadata:\n  type: feedback\n---\n{story}\n",
        )
    assert claude.run("context --budget 600").out.count("Oil press") == 20
