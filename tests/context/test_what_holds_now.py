"""The context after the work has gone on."""

import json
import re

import pytest

from tests.vaults import CORE, MEMORY, STATUS

PICTURE = "![plan](data:image/png;base64," + "iVBORw0KGgo" * 40 + ")"


def context(vault, options="--project atlas"):
    return vault.run(f"context {options}").out


def status_of(vault, day, text):
    vault.project()
    vault.write(STATUS, f"---\nupdated: 2026-{day}\n---\n[[project-core]]\n\n{text}")


def test_a_tight_budget_keeps_a_rule_and_drops_a_diary(vault):
    diary = "".join(f"- 2026-03-{day:02}: looked through the mail and sorted shelf {day}\n" for day in range(1, 29))
    vault.write(MEMORY, f"# Memory\n\n## Diary\n\n{diary}\n## Other\n\n- NEVER force-push to main.\n")
    text = context(vault, "--budget 200")
    assert "NEVER force-push" in text and "shelf 28" in text and "shelf 1\n" not in text


def test_it_tells_what_the_journals_know_since_the_status_with_dates(vault):
    status_of(vault, "03-10", "## Notes\n\n- The importer reads CSV\n")
    vault.journal("03-05", "- atlas: decided to write the importer in Go\n")
    vault.journal("03-20", "## atlas\n\n- Decided to bill monthly\n- [x] Ship the PDF export\n- [ ] Add tax rates\n")
    vault.journal("03-22", "- atlas is blocked on the bank's sandbox key\n")
    text = context(vault)
    for line in (
        "03-20 Decided to bill monthly",
        "03-20 Ship the PDF export",
        "03-20 Add tax",
        "03-22 atlas is blocked",
    ):
        assert line in text
    assert "in Go" not in text and "bill monthly" not in context(vault, "")


def test_the_owners_finished_step_is_followed_by_the_news_and_a_journals_cleared_blocker_is_gone(vault):
    status_of(vault, "03-10", "## Next\n\n- Write the PDF export\n- Translate the help pages\n")
    vault.journal("03-12", "- atlas is blocked on the sandbox key from the bank\n")
    vault.journal("03-20", "- atlas: finished the PDF export\n- atlas: unblocked, the sandbox key came\n")
    text = context(vault)
    assert "Write the PDF export\n  - Later: atlas: finished the PDF export" in text and "is blocked" not in text
    assert "Translate the help pages" in text and "as of 2026-03-10" in text


def test_a_workspace_with_no_projects_gets_its_last_days(empty):
    empty.write("MEMORY.md", "# Memory\n\n- The kiln cools in nine hours\n")
    empty.write("memory/2026-03-30.md", "- Decided to move the kiln to the shed\n- HEARTBEAT_OK\n")
    text = context(empty, "")
    assert "2026-03-30 Decided to move the kiln" in text and "HEARTBEAT" not in text


@pytest.mark.parametrize("budget", [100, 130, 160, 8_000])
def test_an_old_value_never_comes_without_the_new(vault, budget):
    vault.memory("- The staging database listens on port 5432.\n")
    vault.journal("03-28", "- Moved the staging database from port 5432 to port 5544.\n")
    text = context(vault, f"--budget {budget}")
    assert "5544" in text or ("5432" not in text and budget < 8_000)


def test_a_private_newer_value_is_not_given_away(vault):
    vault.memory("- The staging database listens on port 5432.\n")
    vault.journal("03-28", "- Moved the staging database from port 5432 to port 5544. #private\n")
    assert "5544" not in context(vault, "") + context(vault, "--query 'staging database'")


def test_a_subject_is_shown_and_no_picture_or_bookkeeping(vault):
    vault.memory(f"- The floor plan {PICTURE} [last_used: 2026-03-30] ^abc123\n")
    vault.run("remember 192.0.2.7 --subject office:gateway")
    text = context(vault, "")
    assert "office:gateway" in text and "The floor plan" in text
    assert not any(junk in text for junk in ("iVBOR", "last_used", "::", "^abc"))


def test_a_new_vault_gives_none_of_its_placeholders(empty):
    empty.run(f"init '{empty.root}'")
    empty.run("init-project atlas")
    assert re.findall("(?m)^## (.*)", context(empty)) == ["Anchors and preferences"]


def test_the_stored_context_follows_an_edit_and_a_withdrawal(vault):
    vault.memory("- The kiln cools in nine hours\n")
    assert "nine hours" in context(vault, "") and "nine hours" in context(vault, "")
    vault.replace(MEMORY, "nine", "four")
    assert "four hours" in context(vault, "")
    vault.run("forget kiln")
    assert "kiln" not in context(vault, "")


def test_a_query_adds_what_bears_on_it_from_this_project_only(vault):
    vault.project()
    vault.project("borealis", core="- The label printer of the lab takes 29 mm rolls\n")
    vault.journal("01-05", "- The label printer takes 62 mm rolls\n")
    text = context(vault, "--project atlas --query 'order rolls for the label printer'")
    assert "62 mm" in text and "29 mm" not in text and "62 mm" not in context(vault)


def test_an_alias_names_the_project_everywhere(vault, home, monkeypatch):
    vault.project()
    vault.write(CORE, "---\naliases: [Billing App]\n---\n[[dev-status]]\n\n- Amounts are in cents\n")
    vault.journal("03-30", "- billing app: decided to drop the fax option\n")
    assert "drop the fax" in context(vault, "--project 'billing app'")
    (home / "billing-app/src").mkdir(parents=True)
    monkeypatch.chdir(home / "billing-app/src")
    assert "in cents" in vault.run("hook").out


def test_an_alias_of_two_projects_is_nobodys(vault):
    for name in ("atlas", "borealis"):
        vault.write(f"20-projects/{name}/project-core.md", "---\naliases: app\n---\n")
    assert "There is no project 'app'" in vault.run("context --project app", code=2).err


@pytest.mark.parametrize(
    ("prompt", "is_given"),
    [
        ("Order more rolls for the label printer", True),
        ("Why does LABEL_WIDTH fail?", True),
        ("which printer?", True),
        ("printer", False),
        ("thanks, go on", False),
        ("Write a function that rolls two dice and prints the sum", False),
        ("What is my salary at the label firm?", False),
    ],
)
def test_the_prompt_hook_gives_what_bears_on_the_prompt_or_nothing(vault, prompt, is_given):
    vault.memory("- The label printer takes 62 mm rolls, by LABEL_WIDTH\n- My salary at the label firm is 9 #private\n")
    before = vault.tree()
    text = vault.run("hook --prompt", stdin=json.dumps({"prompt": prompt, "cwd": "/"})).out
    assert ("62 mm" in text and "salary" not in text) if is_given else text == ""
    assert vault.tree() == before


@pytest.mark.parametrize("event", ["", "[]", "{}", '{"prompt": 7}'])
def test_the_prompt_hook_never_fails(vault, event):
    assert vault.run("hook --prompt", stdin=event) == (0, "", "")


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("API base URL: https://old.example.com/v1", "API base URL: https://new.example.com/v2"),
        ("Node version: 18", "Bumped Node to 22"),
        ("Deploys go through Jenkins", "Switched from Jenkins to Buildkite"),
        ("We use PayPal for payments", "Decided to drop PayPal and use Stripe for payments"),
    ],
)
def test_a_fact_with_no_day_is_followed_by_what_a_journal_says_since(vault, old, new):
    vault.project(core=f"- {old}\n- Node modules are cached\n- Status: beta\n")
    vault.journal("03-22", f"## atlas\n\n- {new}\n- Status: tired\n")
    text = context(vault)
    assert f"- {old}\n  - Later: {new} (2026-03-22)" in text and text.count("Later") == 1


def test_a_list_of_next_steps_is_doubted_after_three_new_steps_and_not_after_one(vault):
    status_of(vault, "03-10", "## Next\n\n- Add the search page\n- Renew the certificate\n")
    vault.journal("03-12", "- atlas: Next: load test\n")
    assert "Renew the certificate" in context(vault) and "no longer hold" not in context(vault)
    vault.journal("03-13", "- atlas: Next: tune the pool\n")
    vault.journal("03-14", "- atlas: Next: ship it\n")
    assert "Renew the certificate\n  - (This may no longer hold.)" in context(vault)
    assert re.findall("load test|ship it", context(vault)) == ["ship it"]


def test_rules_and_open_work_come_before_a_projects_diary_and_its_facts(vault):
    status_of(vault, "03-10", "## Next\n\n- Add the search page\n")
    vault.append(CORE, "".join(f"- Shelf {number} holds paper\n" for number in range(200)))
    vault.append(CORE, "- Migrations must be reversible\n")
    vault.journal("03-30", "".join(f"- atlas: looked at page {number} of the help\n" for number in range(20)))
    text = context(vault, "--project atlas --budget 220")
    assert "must be reversible" in text and "Add the search page" in text and "looked at" not in text


def test_a_journals_list_stays_with_its_item_and_in_its_order(vault):
    vault.project()
    vault.journal("03-30", "- 09:00 atlas: the build needs these:\n  - a newer compiler\n  - twice the memory\n")
    assert "2026-03-30 the build needs these: a newer compiler · twice the memory\n" in context(vault)


def test_code_keeps_its_lines_and_its_spaces(vault):
    vault.memory("- Release with:\n  ```\n  make  release\n  ```\n")
    vault.write("Loose.md", "## Clean\n\n```\ncd app\n# drop the cache\nrm -r cache\n```\n")
    text = context(vault, "--query 'clean cache'")
    assert "make  release" in text and "cd app ⏎ # drop the cache ⏎ rm -r cache" in text


@pytest.mark.parametrize("later", ["Cut the warnings: 77 → 22", "Moved the lint job from 22 to 30 minutes"])
def test_a_number_in_common_corrects_nothing(vault, later):
    vault.memory("- The shares are 22 and 77\n")
    vault.journal("03-30", f"- {later}\n")
    assert "Later" not in context(vault, "")


def test_a_log_of_moved_files_is_no_news(empty):
    empty.write("MEMORY.md", "# Memory\n")
    empty.write(
        "memory/2026-03-30.md", "- `notes/2026-03-01.md` → archive/2026-03/\n- Switched from Jenkins to Buildkite\n"
    )
    assert re.findall("archive|Jenkins", context(empty, "")) == ["Jenkins"]


def test_a_decision_to_move_ends_the_one_before_and_a_filed_milestone_has_no_next_step(vault):
    status_of(vault, "03-01", "")
    vault.write("strata.yaml", "autopilot: true\n")
    vault.journal("03-10", "- atlas: decided to keep sessions in Redis\n")
    vault.journal("03-20", "- atlas: decided to move sessions from Redis to Postgres, because they were lost\n")
    vault.journal("03-21", "- atlas: refunds shipped in v1.2. Next: the dashboard\n")
    assert re.findall(r"(\w+) sessions", context(vault)) == ["move"]
    vault.maintain()
    milestones = vault.read(STATUS).partition("## Milestones")[2]
    assert "refunds shipped" in milestones and "dashboard" not in milestones


def answer_to(vault, prompt):
    return vault.run("hook --prompt", stdin=json.dumps({"prompt": prompt, "cwd": "/"})).out


def test_the_hook_gives_a_lead_in_and_a_memory_that_a_journal_repeats(vault):
    line = "- We decided to use Postgres for the billing database\n"
    vault.memory(f"{line}\nThe nightly backup needs:\n\n- a second disk\n")
    vault.journal("03-30", line)
    assert "Postgres" in answer_to(vault, "which database for billing?")
    assert "second disk" in answer_to(vault, "what does the nightly backup need?")


@pytest.mark.parametrize("command", ["forget okapi", "remember 'The staging host is beta' --whole --replaces {}"])
def test_a_line_that_is_over_is_no_heading_for_its_children(vault, command):
    vault.journal("03-02", "- The staging host is okapi\n  - Its ssh port is 2201\n")
    [line] = (hit["id"] for hit in vault.search("okapi") if "okapi" in hit["text"])
    vault.memory("- The staging host is okapi\n" if "forget" in command else "")
    vault.run(command.format(line))
    assert "okapi" not in answer_to(vault, "which ssh port?") + context(vault, "--query 'ssh port'")


def test_the_innermost_folder_names_the_project(vault, home, monkeypatch):
    vault.project("apps")
    vault.project("zeta")
    (home / "apps/zeta").mkdir(parents=True)
    monkeypatch.chdir(home / "apps/zeta")
    assert "for the project zeta" in vault.run("hook").out


def test_code_between_tildes_is_code(vault):
    vault.memory("- Deploy:\n  ~~~\n  make ship\n  ~~~\n")
    assert "make ship" in context(vault, "")


def test_an_old_date_stamp_casts_no_doubt_on_its_list(vault):
    stamp = "**Last updated**: 2026-03-{} **Notes**:\n"
    vault.memory(f"{stamp.format('01')}- The kiln is blue\n- The saw is new\n\n{stamp.format(20)}- Swept\n")
    assert "kiln is blue\n  - The saw is new\n" in context(vault, "")
