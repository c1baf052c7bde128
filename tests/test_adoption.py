"""Vaults that other tools made."""

from tests.vaults import HEAD


def test_a_vault_of_pi_memory_strata(empty):
    theirs = {
        "10-journal/2026-03-30.md": "# 2026-03-30\n\n- 决定使用增量编译\n",
        "10-journal/maintenance/2026-03-31.md": "# 记忆系统维护报告\n\n- 旧报告提到 **旧网关** [[不存在]]\n",
        "10-journal/summary/2026-03-30.md": "# 每日摘要\n\n- - 旧摘要内容\n",
        "60-learnings/archive/2026-03-01_archived.md": "# 归档记忆\n\n- **旧打印机**：已经搬走\n",
        "20-projects/灯塔/开发状态.md": "# 状态\n\n> Last updated: 2026-03-02\n\n见 [[项目核心档案]]\n",
        "20-projects/灯塔/项目核心档案.md": "# 核心\n\n> Last updated: 2026-03-20\n\n见 [[开发状态]]\n",
    }
    for path, text in theirs.items():
        empty.write(path, text)
    empty.write(
        "00-brain/MEMORY.md",
        "# 记忆\n\n## 经验教训\n\n- **只用增量编译**\n\n## 近期\n\n- **旧网关**：停用 [last_used: 2026-01-05]\n",
    )
    empty.run("init")
    result = empty.maintain()
    assert ([finding["code"] for finding in result["findings"]], result["archived_count"]) == (["status-stale"], 1)
    assert result["report_path"] == "10-journal/maintenance/2026-03-31 (strata).md"
    empty.maintain("2027-01-01")
    assert {path: empty.read(path) for path in theirs} == theirs
    assert [empty.search(words)[0]["path"] for words in ("旧报告", "旧摘要", "打印机")] == list(theirs)[1:4]


def test_a_users_own_index_log_and_review_notes_are_left(empty):
    empty.write("MEMORY.md", HEAD)
    for name in ("index", "log", "review"):
        empty.write(f"strata/{name}.md", "Mine.\n")
    empty.maintain()
    empty.maintain()
    assert empty.read("strata/index.md") + empty.read("strata/log.md") + empty.read("strata/review.md") == "Mine.\n" * 3
    assert empty.read("strata/log (strata).md").count("\n- 2026") == 2
