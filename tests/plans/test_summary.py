SUMMARY = "10-journal/summary/2026-03-30.md"


def sections(text):
    parts = [part.split("\n\n") for part in text.split("\n## ")[1:]]
    return {title: [line[2:].split(" [[")[0] for line in body.strip().split("\n")] for title, body in parts}


def test_all_of_a_days_journals_in_both_languages(vault):
    vault.journal(
        "03-30",
        "- 10:00 heartbeat ok\n- Good morning!\n- Decided to move billing to postgres\n- [x] Importer\n- [ ] Call "
        "the bank\n"
        "- Blocked on the signing key\n- Learned that retries hide races\n- Decided on a raise #private\n"
        "## Blockers\n- None\n## Completed\n- The login page\n",
    )
    vault.journal(
        "03-30-晚上",
        "- 决定使用增量编译\n- 完成了导入模块\n- 卡在证书申请\n- 教训：先备份再迁移\n- 下一步：写文档\n- 心跳正常\n",
    )
    vault.maintain()
    assert sections(vault.read(SUMMARY)) == {
        "Decisions": ["决定使用增量编译", "Decided to move billing to postgres"],
        "Finished": ["完成了导入模块", "Importer", "The login page"],
        "Blockers": ["卡在证书申请", "Blocked on the signing key"],
        "Lessons": ["教训：先备份再迁移", "Learned that retries hide races"],
        "Open tasks": ["下一步：写文档", "Call the bank"],
    }
    assert "[[10-journal/2026-03-30#Completed|↗]]" in vault.read(SUMMARY)


def test_missing_summaries_are_made_up_and_a_users_note_is_not_overwritten(vault):
    vault.write(SUMMARY, "Mine.\n")
    vault.maintain()
    assert vault.read(SUMMARY) == "Mine.\n"
    assert len(list(vault.root.glob("10-journal/summary/*.md"))) == 8
    assert "strata: summary" in vault.read("10-journal/summary/2026-03-30 (strata).md")


def test_news_that_starts_with_a_denial_or_reads_like_a_status_is_kept(vault):
    lines = (
        "- Fixed login bug, all tests pass\n- 无法连接数据库，卡住了\n## Blockers\n- No access to the prod database\n"
    )
    vault.journal("03-30", lines + "## Decisions\n- No more Friday deploys\n- None today\n")
    vault.maintain()
    assert sections(vault.read(SUMMARY)) == {
        "Decisions": ["No more Friday deploys"],
        "Finished": ["Fixed login bug, all tests pass"],
        "Blockers": ["无法连接数据库，卡住了", "No access to the prod database"],
    }


def test_plans_questions_and_what_was_taken_back_are_not_told_as_facts(vault):
    vault.journal(
        "03-30",
        "- ~~Decided to use Mongo~~\n- Should we have decided on Vue?\n- The VPN blocker is resolved\n- "
        "证书阻塞已解除\n"
        "- Decided on this build command:\n  ```\n  make\n  ```\n"
        "## 明日计划\n- 完成支付模块\n## 未完成\n- 修复搜索问题\n## Tomorrow\n- Get the release shipped\n- Fixed "
        "the cron job\n",
    )
    vault.maintain()
    assert sections(vault.read(SUMMARY)) == {
        "Decisions": ["Decided on this build command: (code)"],
        "Finished": ["The VPN blocker is resolved", "证书阻塞已解除", "Fixed the cron job"],
        "Open tasks": ["完成支付模块", "修复搜索问题", "Get the release shipped"],
    }


def test_a_summary_follows_its_journal_until_someone_writes_in_it(vault):
    older = "10-journal/summary/2026-03-27.md"
    vault.journal("03-27", "- Decided to hire a designer\n")
    vault.maintain()
    assert "designer" in vault.read(older)
    vault.write(older, vault.read(older), modified="2026-03-28")
    vault.journal("03-27", "- Decided to hire a designer #private\n")
    vault.append(SUMMARY, "My remark\n")
    vault.journal("03-30", "- Decided to use Go\n")
    vault.maintain()
    assert "designer" not in vault.read(older) and "My remark" in vault.read(SUMMARY)


def test_a_summary_tells_each_subject_of_the_day_beside_its_tasks(vault):
    vault.journal(
        "03-30",
        "# 2026-03-30\n\n## 09:10 Heartbeat\n\n- All quiet.\n\n## Label printer\n\nLooked at it for a while.\n\n"
        "The vendor's driver cannot print, so the raster driver is now the default.\n\n"
        "## Travel\n\nThe night train is cheaper than flying.\n\n- [ ] Buy stamps\n\n"
        "## Health #private\n\nThe knee is fine now.\n",
    )
    vault.journal("03-29", "- Heartbeat OK\n")
    vault.maintain()
    assert sections(vault.read(SUMMARY)) == {
        "The day": [
            "Label printer: The vendor's driver cannot print, so the raster driver is now the default.",
            "Travel: The night train is cheaper than flying.",
        ],
        "Open tasks": ["Buy stamps"],
    }
    assert vault.read("10-journal/summary/2026-03-29.md").endswith("Nothing to summarise.\n")
