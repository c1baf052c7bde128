"""The ids that ledgers, archives and `.strata/` have stored must go on naming the same things."""

import pytest

from tests.vaults import MEMORY, STATUS

MILESTONE = "092e87ef"


@pytest.mark.parametrize(
    ("path", "text", "ids"),
    [
        (MEMORY, "- Billing uses postgres", ["b7b5bc9ad0"]),
        (STATUS, "- Billing uses postgres", ["702a44d22f"]),
        (MEMORY, "- **Build command**: `make fast` [last_used: 2026-03-01] ⚡", ["1c201fa4a8"]),
        (MEMORY, "- Never deploy on Fridays #pinned ^fridays", ["8437747985"]),
        (MEMORY, "- 10:30 Decided on 2026-03-02 not to use [[Kafka|the broker]]", ["3bce4398b1"]),
        (MEMORY, "- [x] Café Zürich moved", ["928d427655"]),
        (MEMORY, "- The gateway is 192.0.2.1 [subject:: gateway] [valid_from:: 2026-03-10]", ["4d298f1d2d"]),
        (MEMORY, "A paragraph\nof two lines.", ["2c71e7f7ba"]),
        (MEMORY, "| Part | Count |\n| - | - |\n| bolt | 4 |", ["e0564b8b18"]),
        (MEMORY, "### Old plan [last_used: 2026-03-20]", ["c62444b46d"]),
        (MEMORY, "- Servers\n  - web1 in Dublin", ["048c959008", "e3da4cace2"]),
        (MEMORY, "- Twin\n- Twin", ["8fb7574205", "5f7eb204d3"]),
        (MEMORY, "- **横屏**：产品默认横屏使用 #决定 [last_used: 2026年3月1日]", ["5e92b8e046"]),
        (MEMORY, "- 不要在周五部署", ["a5ce0458ed"]),
        ("20-projects/灯塔/开发状态.md", "- 不要在周五部署", ["b5c364d26a"]),
        ("10-journal/2026-03-30.md", "- 09:15 尚未确认使用消息队列", ["d26cd20a3a"]),
    ],
)
def test_entry_ids(empty, path, text, ids):
    empty.write(MEMORY, "")
    empty.write(path, text + "\n")
    assert [hit["id"] for hit in sorted(empty.search("--since 2000-01-01"), key=lambda hit: hit["line"])] == ids


@pytest.mark.parametrize(
    ("line", "name"),
    [
        ("The atlas staging database listens on port 5544", "50dae75b"),
        ("10:30 The atlas staging database listens on port 5544", "50dae75b"),
        ("The atlas staging database listens on port 5544 #infra", "50dae75b"),
        ("No deploys on Fridays because support is offline.", "a7892e6b"),
        ("The VPN certificate expires on 2026-06-01.", "7a80dea6"),
        ("[x] atlas: released version 2.0 #milestone", MILESTONE),
        ("atlas 的测试数据库监听 5544 端口", "9b13ceaf"),
        ("09:15 生产环境部署必须先备份数据库。 #运维", "8c15a29c"),
        ("生产环境不能在周五部署数据库。", "69950028"),
        ("atlas 2.0 于 2026年3月25日 正式上线", "9784a20d"),
        ("The atlas staging database does not listen on port 5544", "50dae75b"),
    ],
)
def test_the_ids_of_what_rises_from_journals(vault, line, name):
    vault.project()
    for day in ("03-25", "03-28"):
        vault.journal(day, f"- {line}\n")
    assert [suggestion["id"] for suggestion in vault.suggestions()] == [name]


def test_the_ids_of_what_rises_from_a_project(vault):
    vault.project(
        status="- **Radio module**: confirmed on 2026-01-05 to be the QX7\n- 2026-01-05 确认使用增量编译方案\n",
        core="- The user prefers short commit messages\n",
    )
    assert {suggestion["id"] for suggestion in vault.suggestions()} == {"057e267b", "b60ab627", "a39839cc"}


def test_the_id_of_what_moves_down(vault):
    vault.project()
    vault.write("strata.yaml", "memory_max_lines: 12\n")
    vault.memory("- **Board**: atlas is on rev C [last_used: 2026-03-20]\n" + "  - a detail\n" * 6)
    assert [suggestion["id"] for suggestion in vault.suggestions()] == ["202b5ace"]
