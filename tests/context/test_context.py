import pytest

from strata.language.size import estimate_tokens
from tests.vaults import MEMORY


def test_what_is_given_in_what_order_and_what_never_is(vault):
    vault.project(
        core="- Core fact\n- Shared with L1\n- Parent\n  - Salary #private\n  - Child\n", status="- Status fact\n"
    )
    vault.project("borealis", core="- Other project\n")
    vault.memory(
        "- Loose fact [last_used: 2026-03-30] <!-- aside -->\n- Shared with L1\n\n## Pay #private\n\n- Hidden\n"
    )
    vault.write("00-brain/context-snapshot.md", "- Was debugging\n")
    for command in ("'Old value' --subject k", "'New value' --subject k", "'Foreign capture' --project borealis"):
        vault.run(f"remember {command}")
    before = vault.tree()
    text = vault.run("context --project atlas").out
    places = [
        text.index(words) for words in ("Landscape", "debugging", "Core fact", "Status fact", "New value", "Loose")
    ]
    assert places == sorted(places) and text.count("Shared with L1") == 1 and "- Parent\n  - Child\n" in text
    assert not any(
        words in text for words in ("Salary", "Hidden", "Other project", "Foreign", "Old value", "aside", "last_used")
    )
    assert "Core fact" not in vault.run("context").out and vault.tree() == before


@pytest.mark.parametrize("words", ["a fact of some length", "一条相当长的中文记忆内容"])
@pytest.mark.parametrize("budget", [150, 300, 1_000])
def test_the_budget_holds_and_entries_are_whole(vault, words, budget):
    vault.memory("".join(f"- {number} {words}\n  - end\n" for number in range(200)))
    text = vault.run(f"context --budget {budget}").out
    given = text.count(words)
    assert estimate_tokens(text) <= budget and "Landscape" in text
    assert text.count("  - end") == given > 0 and f"{200 - given} entries left out" in text


def test_shares(vault):
    vault.project(core="".join(f"- project fact {number}\n" for number in range(300)))
    vault.append(MEMORY, "".join(f"- global fact {number}\n" for number in range(300)))
    vault.write("strata.yaml", "context_global_share: 0.2\ncontext_project_share: 0.8\n")
    text = vault.run("context --project atlas --budget 2000").out
    assert 3 < text.count("project fact") / text.count("global fact") < 5


def test_a_child_of_another_project_and_a_private_note_with_bad_properties_stay_out(vault):
    vault.project()
    vault.project("borealis")
    vault.write("30-knowledge/a.md", "- Clients\n  - okapi deal [project:: borealis]\n  - emu deal\n")
    vault.write("30-knowledge/b.md", "---\ntags: [private]\ntitle: a: b: c\n---\n- capybara\n")
    text = vault.run("context --project atlas").out
    assert "emu" in text and "okapi" not in text and "capybara" not in text


def test_an_item_never_comes_without_the_line_that_introduces_its_list(vault):
    vault.memory("Never run any of these in production, whatever the reason:\n\n- make reset\n- make seed\n\nRelax.\n")
    given = set()
    for budget in range(100, 180, 10):
        text = vault.run(f"context --budget {budget}").out
        assert ("make " in text) == ("whatever the reason:\n  - make " in text) == ("Never" in text)
        assert "  - Relax" not in text and estimate_tokens(text) <= budget
        given.add(text.count("make "))
    assert {1, 2} <= given


def test_code_table_heads_and_short_facts_about_two_things_are_given(vault):
    vault.memory(
        "Restart with:\n\n```\nsystemctl restart api\n```\n\n| Service | Port |\n| - | - |\n| api | 80 |\n| db | "
        "5432 |\n\n"
        "## Staging\n\n- Backups are off\n\n## Sandbox\n\n- Backups are off\n"
    )
    text = vault.run("context").out
    assert "- Restart with:\n  ```\n  systemctl restart api\n  ```\n" in text
    assert "- Service | Port\n  - api | 80\n  - db | 5432\n" in text and text.count("Backups are off") == 2
