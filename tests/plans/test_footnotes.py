import pytest

from tests.readers import is_private, promote, suggestion
from tests.vaults import ARCHIVE, HEAD, INBOX, MEMORY, STATUS, Vault

GENERAL = "30-knowledge/general.md"
OLD = "[last_used: 2026-01-10]"
CITED = [
    ("[^2]", "[^2]: Only for the ledger feed.\n"),
    ("[^Why]", "[^why]: Only for\n    the ledger feed.\n"),
    ("[^2]", "[^2]: See [the docs].\n\n[the docs]: https://example.com/ledger\n"),
    (", see [the docs][d]", '[d]: https://example.com/ledger "Docs"\n'),
]


@pytest.mark.parametrize(("citation", "definition"), CITED)
def test_a_definition_goes_to_the_archive_with_its_entry_and_comes_back(vault, citation, definition):
    vault.memory(f"- Uses redis[^1]\n- Runs on kafka{citation} {OLD}\n\n[^1]: Since spring.\n\n{definition}")
    before = vault.read(MEMORY)
    vault.maintain()
    assert vault.read(MEMORY).rstrip() == HEAD + "- Uses redis[^1]\n\n[^1]: Since spring."
    assert definition in vault.read(ARCHIVE) and "spring" not in vault.read(ARCHIVE)
    vault.run("restore kafka")
    assert vault.read(MEMORY).split() == before.replace("01-10", "03-31").split()
    assert "ledger" not in vault.read(ARCHIVE)


def test_a_footnote_that_another_entry_cites_is_in_both_places_and_returns_once(vault):
    vault.memory(f"- Uses redis[^1]\n- Runs on kafka[^1] {OLD}\n\n[^1]: Since spring.\n")
    vault.maintain()
    assert "[^1]: Since spring." in vault.read(MEMORY) and "[^1]: Since spring." in vault.read(ARCHIVE)
    vault.run("restore kafka")
    assert vault.read(MEMORY).count("Since spring") == 1


def test_a_label_that_was_taken_meanwhile_is_changed(vault):
    vault.memory(f"- Runs on kafka[^1] {OLD}\n\n[^1]: For the ledger.\n")
    vault.maintain()
    vault.memory("- Uses redis[^1]\n\n[^1]: Since spring.\n")
    vault.run("restore kafka")
    for part in ("redis[^1]\n", "[^1]: Since spring.", "kafka[^1-2]", "[^1-2]: For the ledger."):
        assert part in vault.read(MEMORY)


def test_a_forgotten_entry_takes_its_footnote_and_is_reinstated_with_it(vault):
    vault.memory("- Uses redis\n- Runs on kafka[^1]\n\n[^1]: For the ledger.\n")
    before = vault.read(MEMORY)
    name = vault.run("forget kafka --json").json["changes"][0]["id"]
    assert vault.read(MEMORY).rstrip() == HEAD + "- Uses redis" and vault.search("ledger") == []
    vault.run(f"reinstate {name}")
    assert vault.read(MEMORY).split() == before.split()


def test_an_erased_entry_takes_only_its_own_footnote(vault):
    vault.memory("- Uses redis[^1]\n- Runs on kafka[^1][^2]\n\n[^1]: Since spring.\n\n[^2]: Hosted in zanzibar.\n")
    vault.maintain()
    vault.run("erase kafka --yes")
    assert vault.read(MEMORY).rstrip() == HEAD + "- Uses redis[^1]\n\n[^1]: Since spring."
    assert not any(b"zanzibar" in data for data in vault.tree().values())


def test_the_footnote_of_a_private_entry_stays_private_in_the_archive_and_back(vault):
    vault.memory(f"- Runs on kafka[^1] #private {OLD}\n\n[^1]: Hosted in zanzibar.\n")
    vault.maintain()
    assert is_private(vault, "zanzibar")
    vault.run("restore kafka")
    assert is_private(vault, "zanzibar")


@pytest.mark.parametrize(("citation", "definition"), CITED)
def test_a_definition_is_filed_with_its_entry(vault, citation, definition):
    vault.write(INBOX, f"- Runs on kafka{citation}\n\n{definition}")
    vault.maintain()
    assert vault.read(INBOX).strip() == "" and f"- Runs on kafka{citation} " in vault.read(GENERAL)
    assert vault.read(GENERAL).endswith(f"\n\n{definition}")


def test_a_footnote_moves_down_with_its_entry(vault):
    vault.write("strata.yaml", "memory_max_lines: 10\n")
    vault.memory("- Runs on kafka[^1]\n\n[^1]: For the ledger.\n")
    vault.run(f"accept {suggestion(vault, 'kafka')}")
    assert "[^1]" not in vault.read(MEMORY)
    assert vault.read("30-knowledge/*.md").endswith("- Runs on kafka[^1]\n\n[^1]: For the ledger.\n")


@pytest.mark.parametrize(
    ("citation", "definition", "written"),
    [
        ("[^1]", "[^1]: Since spring.", " (Since spring.)"),
        ("[^1]", "[^1]: Since spring. #private", ""),
        (", see [docs][d]", "[d]: https://example.com/db", ", see [docs](https://example.com/db)"),
    ],
)
def test_an_accepted_line_needs_no_definition(vault, citation, definition, written):
    vault.project()
    fact = "- The atlas staging database listens on port 5544"
    promote(vault, f"{fact}{citation}\n\n{definition}\n", "5544")
    assert vault.read(STATUS).splitlines()[-1].partition(" (sources: ")[0] == fact + written


@pytest.mark.parametrize("archived", [False, True])
@pytest.mark.parametrize(("citation", "definition"), CITED)
def test_a_definition_is_exported_and_imported_with_its_entry(vault, tmp_path, citation, definition, archived):
    vault.project(core=f"- Runs on kafka{citation} {OLD if archived else ''}\n\n{definition}")
    assert vault.run("maintain --json", today="2026-09-30").json["archived_count"] == archived
    vault.run("export all.json")
    target = Vault(tmp_path / "target")
    target.run("init")
    target.run("import all.json")
    [hit] = target.search("kafka")
    note = target.read(hit["path"])
    assert f"kafka{citation}" in note and note.count("ledger") == 1 and set(definition.split()) <= set(note.split())
    assert target.run("import all.json --json").json["changes"] == []


def test_an_imported_footnote_does_not_take_the_place_of_one_with_its_label(vault, tmp_path):
    vault.write(GENERAL, "## Notes\n\n- Runs on kafka[^1]\n\n[^1]: For the ledger.\n")
    vault.run("export all.json")
    target = Vault(tmp_path / "target").healthy()
    target.write(GENERAL, "## Notes\n\n- Uses redis[^1]\n\n[^1]: Since spring.\n")
    target.run("import all.json")
    for part in ("redis[^1]\n", "[^1]: Since spring.", "kafka[^1-2]", "[^1-2]: For the ledger."):
        assert part in target.read(GENERAL)
    assert target.run("import all.json --json").json["changes"] == []


def test_a_shared_footnote_is_imported_once(vault, tmp_path):
    text = "## Notes\n\n- Runs on kafka[^1]\n- Uses redis[^1]\n\n[^1]: Since spring.\n\n[^9]: Cited by nothing.\n"
    vault.write(GENERAL, text)
    vault.run("export all.json")
    target = Vault(tmp_path / "target").healthy()
    target.run("import all.json")
    assert target.read(GENERAL) == "# General\n\n" + text


@pytest.mark.parametrize(
    "text",
    [
        "- Runs on kafka[^1]\n\n[^1]: In zanzibar. #private\n",
        "- Runs on kafka[^1]\n\n## Mine #private\n\n[^1]: In zanzibar.\n",
        "- Runs on kafka\n  - far away[^1] #private\n\n[^1]: In zanzibar.\n",
        "- Runs on kafka[^1] #private\n\n[^1]: In zanzibar.\n",
    ],
)
def test_a_private_footnote_is_exported_only_if_asked_for_and_stays_private(vault, tmp_path, text):
    vault.write(GENERAL, text)
    assert "zanzibar" not in vault.run("export").out
    vault.run("export all.json --private")
    target = Vault(tmp_path / "target").healthy()
    target.run("import all.json")
    assert is_private(target, "zanzibar")


@pytest.mark.parametrize("definition", ["[^1]: At {}", "[1]: {}"])
def test_a_credential_in_a_definition_is_not_exported(vault, definition):
    address = "postgres://app:Vq8madeUpPass@db.example.com/main"
    vault.write(GENERAL, f"- Runs on kafka[^1] [1]\n\n{definition.format(address)}\n")
    exported = vault.run("export").out
    assert "kafka" in exported and "Vq8madeUpPass" not in exported


@pytest.mark.parametrize("path", ["00-brain/inbox.md", "00-brain/MEMORY.md"])
def test_a_footnote_in_a_private_section_stays_there_when_its_entry_moves(vault, path):
    vault.append(path, "- Runs on kafka[^1] [last_used: 2026-01-10]\n\n## Mine #private\n\n[^1]: In zanzibar.\n")
    vault.maintain()
    assert "kafka" not in vault.read(path) and is_private(vault, "zanzibar")


@pytest.mark.parametrize("command", ["erase", "forget"])
def test_a_footnote_that_is_named_goes_though_it_is_cited(vault, command):
    vault.write(GENERAL, "The desk[^1] is oak.\n\n[^1]: Bought in zanzibar\n")
    vault.run(f"{command} 'Bought in zanzibar' --yes")
    assert vault.read(GENERAL).strip() == "The desk[^1] is oak."


def test_a_link_label_that_is_taken_is_changed(vault):
    vault.write(GENERAL, "## Notes\n\n- Redis [docs][d]\n\n[d]: https://example.com/redis\n")
    vault.write(
        "00-brain/inbox.md", "- Kafka [docs][d], [d], [d][], [d](x.md), `a[d]`\n\n[d]: https://example.com/kafka\n"
    )
    vault.maintain()
    assert "- Kafka [docs][d-2], [d][d-2], [d][d-2], [d](" in vault.read(GENERAL)
    assert "`a[d]`" in vault.read(GENERAL) and "\n[d-2]: https://example.com/kafka\n" in vault.read(GENERAL)
