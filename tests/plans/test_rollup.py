def test_old_reports_are_rolled_up_unless_someone_made_them_theirs(vault):
    for day in range(1, 5):
        vault.maintain(f"2026-01-0{day}")
    folder = "10-journal/maintenance"
    vault.append(f"{folder}/2026-01-02.md", "\nMy remark.\n")
    vault.write("note.md", "[[maintenance/2026-01-03]]")
    vault.write(f"{folder}/2025-12-01.md", "# By another tool\n")
    vault.maintain()
    names = sorted(file.stem for file in (vault.root / folder).iterdir())
    assert names == ["2025-12-01", "2026", "2026-01-02", "2026-01-03", "2026-03-31"]
    assert vault.read(f"{folder}/2026.md").count("\n- 2026-01-0") == 2
    assert f"{folder}/2026.md" in vault.run("report 2026-01-01", code=2).err
