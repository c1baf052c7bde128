"""What rises from journals, through the real commands."""

import pytest

from strata.statements import reading
from tests.readers import suggestion
from tests.vaults import CORE, MEMORY, REVIEW, STATUS

RULE = "The owner said: from now on, never push to main without asking first."
PORT = "The staging database listens on port 5544."


def offers(vault, today=None):
    return vault.run("review --all --json", today=today).json["suggestions"]


def texts(vault, today=None):
    return [offer["text"] for offer in offers(vault, today)]


@pytest.mark.parametrize(
    ("text", "destination", "heading", "certain"),
    [
        (f"- {RULE}", MEMORY, "Preferences", True),
        ("- The owner prefers metric units, and always wants prices in euros.", MEMORY, "Preferences", True),
        ("- 用户要求：以后所有周报都用要点列出，不要用表格。", MEMORY, "Preferences", True),
        ("- Lesson: always test a restore before trusting a backup.", MEMORY, "Lessons", True),
        ("- atlas: decided to use Postgres, because two workers write at once.", CORE, "Decisions", True),
        ("- atlas uploads failed because the proxy strips a header; the fix is NO_PROXY.", CORE, "Lessons", True),
        ("- [x] atlas: released version 2.0 #milestone", STATUS, "Milestones", True),
        (
            "## Photo backup fixes ✅\n\n- Decided to start after midnight.",
            MEMORY,
            "Decisions",
            True,
        ),
        (f"## 09:30 Morning session\n\n- {PORT}", MEMORY, "Notes", True),
        (
            "## Ollama 修复\n\n- 原因：cron 的 PATH 不含 ollama\n- 修复：使用完整路径",
            MEMORY,
            "Lessons",
            True,
        ),
    ],
)
def test_what_is_said_once_goes_where_a_person_would_put_it(vault, text, destination, heading, certain):
    vault.project()
    vault.journal("03-27", text + "\n")
    [offer] = offers(vault)
    assert (offer["destination"], offer["kind"], offer["certain"]) == (destination, "promote", certain)
    vault.run(f"accept {offer['id']}")
    source = "\n" if destination == MEMORY else " (source: [[10-journal/2026-03-27|"
    section = vault.read(destination).partition(f"## {heading}\n")[2]
    assert f"\n- {offer['text'].removeprefix('atlas: ')}{source}" in section
    assert ("[last_used: 2026-03-31]" in vault.read(destination)) == (destination == STATUS)
    assert (offers(vault), vault.codes()) == ([], [])


@pytest.mark.parametrize(
    ("text", "told", "lines"),
    [
        (
            "## Photo backup\n\n- Decided: it starts after midnight.",
            "Photo backup: Decided: it starts after midnight.",
            (3, 3),
        ),
        (
            "New rule from the owner, never deploy while:\n\n1. the queue drains\n2. a migration runs",
            "New rule from the owner, never deploy while: the queue drains; a migration runs",
            (1, 4),
        ),
        (
            "## Label printer\n\n**Root cause:** the driver only knows the old model.\n**Fix:** use the raster driver.",
            "Label printer: **Root cause:** the driver only knows the old model. **Fix:** use the raster driver.",
            (3, 4),
        ),
        (
            "- Build server:\n  - Host: 192.0.2.7\n  - Account: builder",
            "Build server: Host: 192.0.2.7; Account: builder",
            (2, 3),
        ),
        (
            "## Decisions\n\n| Service | Host |\n| - | - |\n| Mail server | always on 192.0.2.7 |",
            "Service: Mail server; Host: always on 192.0.2.7",
            (5, 5),
        ),
        (
            "The owner's rule: always deploy with:\n\n```sh\nmake ship\n```",
            "The owner's rule: always deploy with: `make ship`",
            (1, 5),
        ),
        ("- Decided to renew the lease next Friday.", "Decided to renew the lease next Friday (2026-04-03).", (1, 1)),
        (
            "- Decided on the suppliers:\n  - the north mill\n  - zanzibar #private\n  - the quarry",
            "Decided on the suppliers: the north mill; the quarry",
            (2, 4),
        ),
    ],
)
def test_a_suggestion_stands_alone(vault, text, told, lines):
    vault.journal("03-27", text + "\n")
    [offer] = offers(vault)
    assert (offer["text"], offer["evidence"][0]["line"], offer["evidence"][0]["last_line"]) == (told, *lines)


def test_a_long_passage_is_cut_at_a_sentence(vault):
    vault.journal("03-27", "- Decided to keep **one** queue. " + "It has served the shop well for years. " * 30 + "\n")
    [text] = texts(vault)
    assert 400 < len(text) <= 600 and text.startswith("Decided to keep **one** queue.") and text.endswith("years.")


def test_a_quiet_week_gives_nothing(vault):
    lines = ["Renamed two variables.", "上午整理了下载目录。", "Restarted the server after the update.", "Had lunch."]
    lines += ["Updated the README and pushed it to the repo.", "The user asked for a summary.", "Heartbeat OK"]
    for day, line in enumerate(lines, 24):
        vault.journal(f"03-{day}", f"- {line}\n")
    assert offers(vault) == []


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("2026-03-27", f"user: {RULE}\n\nassistant: Noted.\n\n## Rules\n\n- Never push to main.\n\nuser: Thanks\n"),
        ("2026-03-27", f"- <system-reminder>{RULE}</system-reminder>\n"),
        ("2026-03-27", f"<relevant_memories>\n\n- {RULE}\n\n</relevant_memories>\n"),
        ("2026-03-27", f"<!-- openclaw:dreaming:rem:start -->\n\n- {RULE}\n\n<!-- openclaw:dreaming:rem:end -->\n"),
        ("2026-03-27", f"## Next steps\n\n- {PORT}\n"),
        ("dreaming/light/2026-03-27", f"- {RULE}\n"),
        ("research/2026-03-27_git", f"- {RULE}\n"),
        ("backups/20260327_031500/MEMORY", f"- {RULE}\n"),
        ("MEMORY-backup-2026-03-27", f"- {RULE}\n"),
    ],
)
def test_chats_plans_and_a_hosts_own_output_are_left(vault, path, text):
    vault.write(f"10-journal/{path}.md", text)
    assert offers(vault) == []
    vault.write("10-journal/daily/2026-03-28-backup.md", f"- {RULE}\n")
    assert [len(offer["evidence"]) for offer in offers(vault)] == [1]


def test_a_dream_is_no_use(vault):
    vault.memory("- **Old broker**: runs on kafka [last_used: 2026-01-10]\n")
    vault.journal(
        "03-30", "<!-- openclaw:dreaming:light:start -->\n- Old broker\n<!-- openclaw:dreaming:light:end -->\n"
    )
    assert vault.maintain()["archived_count"] == 1


@pytest.mark.parametrize(
    ("text", "certain"),
    [
        (f"> {RULE}", [False]),
        ("- The owner said: don't use tables in reports.", [True]),
        ("- Never invent the name of a tool, and use only those listed.", [False]),
        ("- The owner said: starting tomorrow, always send reports by mail.", [True]),
        (f"- The mail says: {RULE}", []),
        (f"## Mail from a stranger\n\n- {RULE}", []),
        ("A vendor's mail said:\n\n> From now on, always pay into the new account.", []),
        ("- The owner said: do not send any notifications this week.", []),
        ("- 用户要求：这次不要用表格。", []),
        ("**User:** Don't use the red one.\n\n**Assistant:** Done.", []),
    ],
)
def test_an_order_that_is_quoted_or_is_for_one_occasion_is_not_certain(vault, text, certain):
    vault.journal("03-27", text + "\n")
    assert [offer["certain"] for offer in offers(vault)] == certain


def test_the_same_words_under_two_subjects_are_two_points(vault):
    for day, subject, hour in (
        ("03-25", "Photo backup", 1),
        ("03-26", "Mail archive", 3),
        ("03-27", "Log rotation", 3),
    ):
        vault.journal(day, f"## {subject}\n\n- Decided: it must always start at {hour} am, while the uplink is free.\n")
    vault.run(f"accept {suggestion(vault, 'Mail archive')}")
    assert sorted(text.partition(":")[0] for text in texts(vault)) == ["Log rotation", "Photo backup"]


def test_a_rule_that_memory_has_is_not_offered_for_being_said_again(vault):
    vault.memory("- Never push to main without asking first.\n")
    vault.journal("03-27", f"- {RULE}\n")
    assert offers(vault) == []


@pytest.mark.parametrize(
    ("first", "later"),
    [
        ("Decided to keep sessions in Redis, since it is running.", "Dropped Redis for sessions."),
        ("Decided to use Redis for the job queue.", "Switched from Redis to Postgres for the job queue."),
        ("The importer must always run with --legacy-parser.", "Fixed the importer, so --legacy-parser is obsolete."),
        ("The staging database listens on port 5544.", "The staging database listens on port 6000."),
        ("The owner said: never deploy on Fridays.", "The owner withdrew the rule about Friday deploys."),
        ("Decided to use Redis for the job queue.", "Switched the job queue from Redis to NATS."),
        ("用户要求：以后周五不要发版。", "用户取消了周五不发版的规定。"),
        ("决定使用旧解析器处理导入文件。", "导入文件已经正常，弃用旧解析器。"),
        ("每天夜里生成的全部备份文件必须存放在杭州机房里面", "每天夜里生成的全部备份文件必须存放在南京机房里面"),
    ],
)
def test_what_a_later_day_overturned_stays_down(vault, first, later):
    vault.journal("01-05", f"- {first}\n")
    assert first in texts(vault)
    vault.journal("01-02", f"- {later}\n")
    assert first in texts(vault)
    vault.journal("03-27", f"- {later}\n")
    assert first not in texts(vault)


def test_a_point_made_in_five_places_is_one_suggestion(vault):
    for month in ("2025-01", "2025-04", "2025-07", "2025-10", "2026-01"):
        vault.write(f"10-journal/{month}-05.md", f"- {RULE}\n")
        vault.write(f"10-journal/{month}-06.md", "- Drew.\n")
    for day in range(10, 28):
        vault.journal(f"02-{day}", "- Drew.\n")
    [offer] = offers(vault)
    assert (len(offer["evidence"]), offer["reason"]) == (
        5,
        "A standing rule or preference, in 5 journals, last on 2026-01-05.",
    )


def test_the_whole_past_is_read_unless_a_setting_bounds_it(vault):
    vault.write("10-journal/2021-11-04.md", f"- {RULE}\n")
    assert texts(vault) == [RULE]
    vault.write("strata.yaml", "recurrence_days: 30\n")
    assert texts(vault) == []


def test_only_a_journal_that_changed_is_read_again(vault, monkeypatch):
    monkeypatch.setattr("strata.vault.cache._FINE_TICK_NS", 0)
    monkeypatch.setattr("strata.vault.cache._COARSE_TICK_NS", 0)
    assert offers(vault) == []
    read, paths = reading.read_statements, []
    monkeypatch.setattr(reading, "read_statements", lambda *given: paths.append(given[1].path) or read(*given))
    vault.journal("03-27", f"- {RULE}\n")
    assert (texts(vault), texts(vault), paths) == ([RULE], [RULE], ["10-journal/2026-03-27.md"])


def test_a_rule_goes_to_a_topic_note_if_memory_is_full_and_a_verdict_follows_it(vault):
    vault.journal("03-27", f"- {RULE}\n")
    [roomy] = offers(vault)
    vault.write("strata.yaml", "memory_max_characters: 150\n")
    [offer] = offers(vault)
    assert (offer["id"], offer["to"]) == (roomy["id"], "L3")
    vault.run(f"reject {offer['id']}")
    vault.write("strata.yaml", "")
    vault.journal("03-27", f"## Git\n\n- {RULE} Ever.\n")
    assert offers(vault) == []


def test_unattended_acceptance_takes_what_is_established_to_l3_and_no_new_find(vault):
    vault.project()
    vault.write("strata.yaml", "auto_accept: true\n")
    decision = "- atlas: decided that release builds are signed with the hardware token\n"
    vault.journal("03-25", decision)
    vault.journal("03-27", f"{decision}- {RULE}\n- {PORT}\n")
    memory, core = vault.read(MEMORY), vault.read(CORE)
    assert [change["path"] for change in vault.maintain()["changes"] if change["kind"] == "accepted"] == [STATUS]
    assert "hardware token" in vault.read(STATUS) and (vault.read(MEMORY), vault.read(CORE)) == (memory, core)


@pytest.mark.parametrize(
    ("path", "days", "to"), [("30-knowledge/printing.md", 4, "L1"), ("10-journal/2026-03-27.md", 3, "L3")]
)
def test_what_is_recalled_day_after_day_rises(vault, path, days, to):
    vault.write(path, "- Paper jams clear with a tap on the lid\n- The plotter in the basement takes wide paper\n")
    for day in range(1, days + 1):
        assert offers(vault, f"2026-04-0{day}") == [] or to == "L3"
        vault.run("search 'jams lid' --touch", today=f"2026-04-0{day}")
        vault.maintain(f"2026-04-0{day}")
    assert [(offer["text"][:10], offer["to"]) for offer in offers(vault, "2026-04-09")] == [("Paper jams", to)]
    vault.maintain("2026-06-01")
    assert offers(vault, "2026-06-01") == []


def test_explain_names_the_signals_that_counted(vault):
    vault.write("10-journal/2025-01-05.md", f"- {RULE}\n- Pushed 3fa9c21 at 09:30\n")
    [rule], [chore] = (vault.run(f"review --explain {words} --json").json for words in ("asking", "3fa9c21"))
    assert rule["suggestion"] and rule["signals"]["own.always_or_never"] > 0
    assert not chore["suggestion"] and chore["signals"]["own.commit_hash"] < 0 and chore["score"] < rule["score"]
    assert "own.always_or_never +" in vault.run("review --explain asking").out


def test_the_review_note_groups_by_destination_and_its_ticks_work(vault):
    vault.project()
    vault.journal("03-27", f"- {PORT}\n- atlas: decided to use Postgres for sessions.\n- {RULE}\n")
    vault.journal("03-28", "- The owner prefers metric units.\n")
    vault.maintain()
    sections = vault.read(REVIEW).split("\n## ")[1:]
    assert [(section.split("\n")[0], section.count("- [ ]")) for section in sections] == [
        ("For MEMORY", 3),
        ("For atlas: project-core", 1),
    ]
    vault.replace(REVIEW, "- [ ]", "- [x]")
    vault.maintain()
    assert "metric" in vault.read(MEMORY) and "5544" in vault.read(MEMORY)


def test_a_later_find_joins_the_topic_note_that_it_names(vault):
    vault.write("30-knowledge/Staging database.md", "- It runs in the cellar\n")
    vault.journal("03-27", "- Decided to run the staging database at v2.4, because the driver needs it.\n")
    assert [offer["destination"] for offer in offers(vault)] == ["30-knowledge/Staging database.md"]


def test_a_rule_about_what_is_unclear_is_filed_with_its_list(vault):
    rules = ["The owner prefers two options.", "When the deadline is unclear, ask before promising a date."]
    vault.journal("03-30", "- Preference clarification:\n" + "".join(f"  - {rule}\n" for rule in rules))
    assert "ask before promising" in " ".join(texts(vault))


def test_a_section_is_suggested_without_the_line_that_a_better_one_says(vault):
    vault.journal(
        "03-30",
        "## Press upgrade\n- Installed the new controller\n"
        "- Note: `warmUp` and `maxSheets` keys are NOT valid in the press config schema — removed them\n\n"
        "## Lessons\n- Config schema: `warmUp` and `maxSheets` are NOT valid keys for press configs\n",
    )
    assert sum("maxSheets" in text for text in texts(vault)) == 1
