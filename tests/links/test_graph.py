from tests.vaults import MEMORY, REPORT


def test_backlinks_orphans_dead_ends_and_islands(vault):
    vault.append(MEMORY, "[[a]] [[b]]\n")
    for name, text in {"a": "[[b]]", "b": "End.", "c": "[[d]]", "d": "[[c]]", "alone": "[[alone]]"}.items():
        vault.write(f"{name}.md", text)
    assert [link["path"] for link in vault.run("links --backlinks b --json").json] == [MEMORY, "a.md"]
    assert vault.run("links --orphans --json").json == ["alone.md"]
    assert vault.run("links --dead-ends --json").json == ["alone.md", "b.md"]
    assert vault.run("links --islands --json").json == [["c.md", "d.md"]]
    assert vault.check()["ok"]


def test_the_report_names_pages_that_nothing_leads_to(vault):
    for number in range(40):
        vault.write(f"30-knowledge/t{number:02}.md", "Text.\n", modified="2026-03-01" if number < 2 else "2026-03-30")
    vault.append(MEMORY, "[[hub]]\n")
    vault.write("hub.md", " ".join(f"[[t{number:02}]]" for number in range(1, 40)))
    vault.maintain()
    assert "Pages that nothing leads to\n> - [[30-knowledge/t00" in vault.read(REPORT)
