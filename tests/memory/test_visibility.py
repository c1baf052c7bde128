import pytest

from strata.memory import visibility
from strata.memory.visibility import View
from strata.vault.layout import LIVE
from tests.vaults import MEMORY

EVERYTHING = {"plain", "private", "secret", "superseded", "atlas", "borealis"}


@pytest.fixture
def mixed(vault):
    vault.memory("- withdrawn fact about the old plotter\n")
    vault.run("forget plotter")
    vault.append(
        MEMORY,
        "- plain\n- private #private\n- secret postgres://app:Vq8madeUpPass@db.example.com/main\n"
        "- superseded [status:: superseded]\n- withdrawn fact about the old plotter\n",
    )
    vault.project("atlas", core="- atlas\n")
    vault.project("borealis", core="- borealis\n")
    return vault


@pytest.mark.parametrize(
    ("audience", "hidden"),
    [
        (visibility.OWNER, set()),
        (visibility.CURRENT, {"superseded"}),
        (visibility.GENERATED_NOTE, {"private"}),
        (visibility.FILING, {"secret"}),
        (visibility.SUGGESTION, {"private", "secret", "superseded"}),
        (visibility.agent(), {"private"}),
        (visibility.agent("atlas"), {"private", "borealis"}),
        (visibility.waking_agent(), {"private", "superseded", "atlas", "borealis"}),
        (visibility.waking_agent("atlas"), {"private", "superseded", "borealis"}),
        (visibility.exported(private=False, secrets=False), {"private", "secret"}),
        (visibility.exported(private=True, secrets=True), set()),
    ],
)
def test_what_each_audience_sees(mixed, audience, hidden):
    shown = {entry.text.split()[0] for entry in View(mixed.snapshot(), audience).entries(*LIVE)}
    assert shown & {*EVERYTHING, "withdrawn"} == EVERYTHING - hidden


def test_an_agent_with_a_project_changes_only_that_project(mixed):
    view = View(mixed.snapshot(), visibility.agent("atlas"))
    assert {entry.text for entry in view.vault.entries(*LIVE) if view.may_change(entry)} == {
        "atlas",
        "[[dev-status]]",
        "[[project-core]]",
    }


def test_a_withdrawal_from_one_project_leaves_anothers_line_in_the_summary(vault):
    vault.project("atlas", core="- Decided to sign release builds with the hardware token\n")
    vault.project("borealis")
    line = "- Decided to sign release builds with the hardware token\n"
    vault.journal("03-29", f"## atlas\n\n{line}")
    vault.journal("03-30", f"## borealis\n\n{line}")
    vault.run("forget 'hardware token'")
    vault.maintain()
    assert ["hardware" in vault.read(f"10-journal/summary/2026-03-{day}.md") for day in (29, 30)] == [False, True]
