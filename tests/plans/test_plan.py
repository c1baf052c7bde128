from strata.markdown import structure
from tests.vaults import ARCHIVE, Vault


def with_expired_cores(root, projects):
    vault = Vault(root)
    vault.memory("")
    for number in range(projects):
        facts = (f"- Fact {fact} of part {number} [last_used: 2025-01-10]\n" for fact in "abc")
        vault.write(f"20-projects/p{number:02}/project-core.md", "## Facts\n\n- Kept\n" + "".join(facts))
    return vault


def test_planning_parses_bytes_in_proportion_to_the_notes_that_change(tmp_path, monkeypatch):
    parse, parsed = structure.Structure.__init__, []

    def counting(self, data, *offsets):
        parsed[-1] += len(data)
        parse(self, data, *offsets)

    monkeypatch.setattr(structure.Structure, "__init__", counting)
    for projects in (16, 64):
        parsed.append(0)
        vault = with_expired_cores(tmp_path / str(projects), projects)
        assert vault.run("maintain --dry-run --json").json["archived_count"] == 3 * projects
    assert 0 < parsed[1] < 5 * parsed[0]


def test_a_note_that_cannot_be_edited_does_not_hold_back_its_batch(tmp_path):
    vault = with_expired_cores(tmp_path / "vault", 17)
    (vault.root / "20-projects/p04/project-core.md").chmod(0o444)
    assert vault.maintain()["archived_count"] == vault.read(ARCHIVE).count("- Fact") == 3 * 16
    assert "of part 4 " not in vault.read(ARCHIVE) and vault.read("20-projects/*/*.md").count("- Fact") == 3
