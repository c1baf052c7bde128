"""A prompt or a query that names a note gets that note, and then what is one link away."""

import json

import pytest


@pytest.fixture
def people(vault):
    vault.write("people/Marta Oyelaran.md", "---\naliases: [Mo]\n---\n- Prefers mornings\n- Runs [[Bindery]]\n")
    vault.write("people/Ilse.md", "---\naliases: [the notary]\n---\n- Charges by the page\n")
    vault.write("places/Bindery.md", "- Closed on Wednesdays\n- Its landlord is [[Harbour Trust]]\n")
    vault.write("places/Harbour Trust.md", "- Raises the rent each May\n")
    vault.write("30-knowledge/Suppliers.md", "- Paper comes by van\n- Deeds are witnessed by [[Ilse]]\n")
    vault.write("Test.md", "- An everyday title\n")
    return vault


def hook(vault, prompt):
    return vault.run("hook --prompt", stdin=json.dumps({"prompt": prompt})).out


def test_a_prompt_gets_the_note_and_its_neighbour_and_no_more(people):
    said = hook(people, "meeting marta oyelaran tomorrow")
    assert said.index("Prefers mornings") < said.index("Closed on Wednesdays") and "rent" not in said


def test_an_alias_counts_and_so_does_a_link_that_leads_in(people):
    said = hook(people, "I will see the notary later")
    assert "Charges by the page" in said and "Deeds are witnessed" in said and "Paper" not in said


@pytest.mark.parametrize("prompt", ["fix the failing test", "a moment please", "the binderymachine is loud"])
def test_an_everyday_word_or_part_of_a_word_names_nothing(people, prompt):
    assert hook(people, prompt) == ""


def test_a_search_puts_the_note_above_a_line_that_only_mentions_it(people):
    people.journal("03-30", "- Ilse, Ilse, Ilse.\n")
    assert people.run("search Ilse --json").json[0]["path"] == "people/Ilse.md"


def test_a_line_that_answers_the_question_stays_first(people):
    people.journal("03-30", "- Ilse moved her office to Quay Street.\n")
    first, second, *_ = people.run("search 'Ilse office' --json").json
    assert (first["path"], second["path"]) == ("10-journal/2026-03-30.md", "people/Ilse.md")


def test_what_is_private_is_neither_given_nor_followed(people):
    people.replace("people/Marta Oyelaran.md", "[[Bindery]]", "[[Bindery]] #private")
    people.write("people/Ilse.md", "---\ntags: [private]\n---\n- Charges by the page, at [[Harbour Trust]]\n")
    assert "Wednesdays" not in hook(people, "meeting Marta Oyelaran") and "rent" not in hook(people, "meeting Ilse")
    assert "Charges" not in hook(people, "meeting Ilse") + hook(people, "about Harbour Trust")
