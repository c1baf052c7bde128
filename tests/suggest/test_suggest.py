from datetime import date, timedelta

import pytest

from tests.vaults import CORE, HEAD, MEMORY, STATUS


def twice(vault, first, second=None):
    vault.journal("03-25", f"- {first}\n")
    vault.journal("03-28", f"- {second or first}\n")


def moves(vault, today=None):
    return [(suggestion["to"], suggestion["destination"]) for suggestion in vault.suggestions(today)]


@pytest.fixture(autouse=True)
def atlas(vault):
    vault.project()


@pytest.mark.parametrize(
    ("first", "second", "destination"),
    [
        (
            "atlas: the staging database listens on port 5544.",
            "Noted that the staging database is on port 5544",
            STATUS,
        ),
        ("The atlas export job times out after 90 seconds", "atlas: export jobs time out after 90 seconds", STATUS),
        (
            "Release builds need the hardware token, see [[atlas/dev-status]]",
            "Release builds need the hardware token",
            STATUS,
        ),
        ("atlas 的测试数据库监听 5544 端口", "再次确认：atlas 测试数据库的端口是 5544", STATUS),
        ("No deploys on Fridays because support is offline.", None, None),
        ("The billing webhook must return HTTP 200 within 5 seconds.", None, None),
        ("生产环境部署必须先备份数据库。", "部署生产环境之前必须备份数据库。", None),
        (
            "Shared drive lives at /mnt/team.",
            "The shared drive is mounted at /mnt/team.",
            None,
        ),
        ("The office printer jams when the tray is full", None, None),
        ("办公室打印机必须先关闭纸盒", "打印机必须先关闭纸盒才能用", None),
    ],
)
def test_a_fact_in_two_journals_rises(vault, first, second, destination):
    twice(vault, first, second)
    is_certain = vault.suggestions()[0]["certain"]
    elsewhere = ("L1", MEMORY) if is_certain else ("L3", "30-knowledge/Facts.md")
    assert moves(vault) == [("L3", destination) if destination else elsewhere]
    assert len(vault.suggestions()[0]["evidence"]) == 2


@pytest.mark.parametrize(
    ("line", "why"),
    [
        ("atlas heartbeat check passed for all three workers", "heartbeat"),
        ("Good morning, hope the atlas build is going well", "greeting"),
        ("`docker compose up atlas --detach`", "bare command"),
        ("atlas nightly backup finished in 24s", "status line"),
        ("[ ] Rotate the atlas signing certificate", "open to-do"),
        ("because the atlas cache was cold and", "fragment"),
        ("Reviewed the atlas pull requests", "what was done"),
        ("Maybe atlas needs a bigger disk", "tentative"),
        ("The atlas salary sheet is in the drawer #private", "private"),
        ("Handles missing files gracefully", "what it is about"),
        ("Inbox is empty, calendar is clear.", "status line"),
        ("atlas build 481 is green.", "status line"),
        ("今天是周末，休息一天。", "that day only"),
        ("atlas：继续写导入功能。", "what was done"),
        ("Remember to renew the passport, it is urgent.", "open to-do"),
        ("还需要给客户回邮件。", "open to-do"),
        ("性能优化和错误处理", "fragment"),
    ],
)
def test_the_gate_and_its_reasons(vault, line, why):
    twice(vault, line)
    assert moves(vault) == []
    explained = vault.run("review --explain --json").json
    assert why in next(suggestion["why"] for suggestion in explained if suggestion["path"].endswith("03-25.md"))


@pytest.mark.parametrize(
    "later", ["atlas staging database moved to port 6000", "The atlas staging database is no longer on port 5544"]
)
def test_a_value_that_a_later_day_replaced_does_not_rise(vault, later):
    twice(vault, "The atlas staging database is on port 5544")
    assert moves(vault) == [("L3", STATUS)]
    vault.journal("03-30", f"- {later}\n")
    assert {suggestion["text"] for suggestion in vault.suggestions()} <= {later}


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("The VPN certificate expires on 2026-06-01.", "The VPN certificate expires on 2026-09-01."),
        ("atlas must migrate from MySQL to Postgres", "atlas must migrate from Postgres to MySQL"),
        ("atlas billing runs on postgres", "atlas billing runs on sqlite"),
        ("The atlas database listens on port 5544", "The borealis database listens on port 5544"),
    ],
)
def test_like_words_are_not_one_fact(vault, first, second):
    vault.project("borealis")
    twice(vault, first)
    assert len(moves(vault)) == 1
    twice(vault, first, second)
    assert all(len(suggestion["evidence"]) == 1 for suggestion in vault.suggestions())


@pytest.mark.parametrize(
    ("text", "rises"),
    [
        ("- Shipped atlas 2.0 to customers", True),
        ("- atlas 2.0 正式上线", True),
        ("## atlas importer rewrite ✅\n- It was slow\n- Replaced the row loop with batches\n- Measured", True),
        ("- Will ship atlas 2.0 next week #milestone", False),
        ("- Shipped atlas v2.0 with Next.js support.", True),
        ("- atlas 发布失败，已回滚。\n- atlas 发布会议改到周三。\n- 苹果发布了新款手机。", False),
        ("- The atlas migration is 40% complete.\n- Launched Chrome to debug the login page.", False),
        ("- Released the lock on the staging table.\n- Shipped the parcel to the depot.", False),
        ("- Postgres 18 was released", False),
    ],
)
def test_milestones(vault, text, rises):
    vault.journal("03-30", text + "\n")
    milestones = [offer["destination"] for offer in vault.suggestions() if offer["reason"].startswith("A milestone")]
    assert milestones == [STATUS] * rises


def test_an_id_stays_when_the_fact_comes_up_again(vault):
    twice(vault, "The atlas staging database listens on port 5544")
    before = vault.suggestions()[0]["id"]
    vault.journal("03-30", "- atlas staging database: port 5544\n")
    assert [(suggestion["id"], len(suggestion["evidence"])) for suggestion in vault.suggestions()] == [(before, 3)]


def test_a_confirmed_entry_rises_once_history_shows_it_unchanged(vault):
    vault.project(status="- **Radio module**: verified to be the QX7\n- **Screen**: not confirmed, the larger panel\n")
    vault.maintain()
    assert (moves(vault, "2026-04-29"), moves(vault, "2026-04-30")) == ([], [("L2", CORE)])


def test_preferences_and_general_lessons_rise_if_they_fit(vault):
    vault.project(
        core="- The user prefers short commit messages\n\n## Lessons\n\n- Never migrate without a tested backup\n- "
        "Never restart atlas at noon\n"
    )
    assert moves(vault) == [("L1", MEMORY)] * 2
    vault.memory("- x\n" * 190)
    assert moves(vault) == []


def test_over_budget_the_least_used_is_moved_down_word_for_word(vault):
    vault.project()
    old = "- **Board**: atlas is on rev C [last_used: 2026-03-18]\n  - since spring\n"
    vault.memory(old + "".join(f"- fact {number} [last_used: 2026-03-30]\n" for number in range(191)))
    suggestion = vault.suggestions()[0]
    vault.run(f"accept {suggestion['id']}")
    assert suggestion["to"] == "L2" and old in vault.read(CORE) and "Board" not in vault.read(MEMORY)


def test_a_diary_inside_memory_is_moved_whole(vault):
    diary = "## Achievements\n\n" + "".join(f"### 2026-03-{day:02}\n\n" + "- did a thing\n" * 9 for day in range(1, 25))
    vault.memory(diary)
    vault.run(f"accept {vault.suggestions()[0]['id']}")
    assert vault.read(MEMORY) == f"{HEAD}## Elsewhere\n\n- Moved from here: [[30-knowledge/Achievements]]\n"
    assert diary in vault.read("30-knowledge/Achievements.md")


def test_ninety_days_of_a_project(vault):
    """Its owner accepts all that is suggested, and its agent keeps adding to MEMORY.md."""
    vault.project("borealis")
    vault.write("strata.yaml", "memory_max_lines: 30\n")
    planted = {
        (3, 9): "atlas: the staging database listens on port 5544",
        (5, 12): "atlas: confirmed that the radio module is the QX7",
        (6, 8): "atlas: decided that release builds are signed with the hardware token",
        (14, 17): "borealis: decided that release builds are signed with the hardware token",
    }
    for number in range(90):
        day = date(2026, 4, 1) + timedelta(number)
        lines = [
            "Heartbeat OK",
            f"Backup finished in {number}s",
            *(text for days, text in planted.items() if number in days),
        ]
        vault.write(f"10-journal/{day}.md", "".join(f"- {line}\n" for line in lines))
        if number % 2:
            vault.append(
                MEMORY, f"- Scratch value{number} kept around" + f" [last_used: {day}]" * (number % 4 == 1) + "\n"
            )
        if number % 7 == 0:
            for query in ("hardware token", "staging database", "radio module"):
                vault.run(f"search '{query}' --touch", today=str(day))
        if ids := [suggestion["id"] for suggestion in vault.maintain(str(day))["suggestions"]]:
            vault.run(f"accept {' '.join(ids)}", today=str(day))
    assert not {"memory-over-budget", "anchor-lost", "entry-duplicate", "fact-conflict"} & set(vault.codes(str(day)))
    strata = [vault.read(path) for path in (STATUS, CORE, MEMORY)]
    reached = {word: sum(word in text for text in strata) for word in ("5544", "QX7", "hardware token", "Heartbeat")}
    assert reached == {"5544": 1, "QX7": 1, "hardware token": 2, "Heartbeat": 0}
    assert "QX7" in strata[1] and "Landscape only" in strata[2]


@pytest.mark.parametrize(
    ("confirmation", "line"),
    [
        ("确定使用 Kafka 消息队列", "尚不确定是否使用 Kafka 消息队列"),
        (
            "Verified that the nightly backup restores on the staging server",
            "Never verified that the nightly backup restores on the staging server",
        ),
        ("Decided to use MongoDB for sessions", "~~Decided to use MongoDB for sessions~~"),
    ],
)
def test_a_denial_is_no_confirmation(vault, confirmation, line):
    vault.project(status=f"- 2026-01-05 {confirmation}\n")
    assert moves(vault) == [("L2", CORE)]
    vault.project(status=f"- 2026-01-05 {line}\n")
    assert moves(vault) == []
