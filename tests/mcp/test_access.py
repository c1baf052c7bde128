import json

import pytest

from strata import StrataError
from strata.curation.answer import Answer
from strata.mcp.access import AgentAccess
from strata.plans.capture import Capture
from strata.search.filters import Filter
from tests.curation.rounds import add, retire
from tests.vaults import STATUS


@pytest.fixture
def access(vault):
    vault.project(core="- Database is postgres\n- Database password is in the drawer [[Hiding place]] #private\n")
    vault.project("borealis", core="- Database is sqlite [[Elsewhere]]\n")
    vault.journal("03-30", "- [x] borealis: released database version 2.0 #milestone\n")
    vault.run("remember 'Theirs' --subject theirs --project borealis")
    vault.run("remember 'Mine #private' --subject hidden --project atlas")
    return AgentAccess(vault.session, project="atlas")


def test_it_reads_its_own_project_and_nothing_private(vault, access):
    assert len(vault.search("database")) == 4 and len(vault.suggestions()) == 1
    assert vault.codes() == ["link-missing-note"] * 2
    assert [hit.text for hit in access.recall("database", Filter(), 10)] == ["Database is postgres"]
    assert (access.suggestions(), access.status().findings) == ([], ())


@pytest.mark.parametrize("words", ["sqlite", "drawer"])
def test_an_id_opens_no_door(vault, access, words):
    name = vault.search(words)[0]["id"]
    assert vault.search(name) and access.recall(name, Filter(), 10) == []
    with pytest.raises(StrataError, match="No entry"):
        access.forget(name, "")


@pytest.mark.parametrize(
    ("call", "why"),
    [
        (lambda access, vault: access.context("borealis", None), "limited to"),
        (lambda access, vault: access.recall("database", Filter(project="borealis"), 5), "limited to"),
        (lambda access, vault: access.remember(Capture("x", project="borealis")), "limited to"),
        (lambda access, vault: access.remember(Capture("x", subject="theirs")), "not this server's"),
        (lambda access, vault: access.history("theirs", None, None), "No fact"),
        (lambda access, vault: access.history("hidden", None, None), "No fact"),
        (lambda access, vault: access.forget("Landscape", ""), "No entry"),
        (lambda access, vault: access.settle(vault.suggestions()[0]["id"], accepts=True), "no suggestion"),
    ],
)
def test_what_is_refused_changes_nothing(vault, access, call, why):
    before = vault.tree()
    with pytest.raises(StrataError, match=why):
        call(access, vault)
    assert vault.tree() == before


def test_what_it_remembers_goes_to_its_project(vault, access):
    access.remember(Capture("Uses two cells"))
    vault.maintain()
    assert "Uses two cells" in vault.read(STATUS)


def test_a_round_for_one_project_neither_shows_nor_changes_the_rest(vault):
    vault.memory("- The office is upstairs\n")
    vault.project(status="- The importer reads CSV\n")
    vault.project("borealis", status="- The exporter writes XML\n")
    vault.journal("03-30", "- atlas: the importer chokes on tabs\n- borealis: the exporter is slow\n")
    limited = AgentAccess(vault.session, project="atlas")
    shown = repr(limited.worksheet(None))
    assert "CSV" in shown and "tabs" in shown and "exporter" not in shown and "borealis" not in shown
    outside = [
        retire("junk", "upstairs"),
        retire("junk", "writes XML"),
        add("The exporter is slow", "exporter is slow"),
        add("Tabs choke it", "chokes on tabs", project="borealis"),
    ]
    result = limited.propose(Answer(json.loads(json.dumps([*outside, add("A bill was paid", "Paid a bill")]))))
    assert len(result.dropped) == 4 and [one.destination for one in result.suggestions] == [STATUS]
