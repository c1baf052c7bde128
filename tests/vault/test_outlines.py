import os
import re
import shutil
import tempfile
import threading
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from strata.markdown import outline
from strata.vault import disk, outlines
from strata.vault.locate import cache_folder
from tests.vaults import Vault

names = st.sampled_from(["a.md", "b.md", "x/a.md", "x/c.md"])
contents = st.sampled_from(
    ["[[a]]   ", "[[b#H]] ", "[[c#^k]]", "# H\nt ^k", "# G\nt ^j", "# H\n[[e]]", "---\nalias: e\n---"]
)
edits = st.tuples(st.sampled_from(["write", "disguise", "rename", "delete"]), names, names, contents)


@settings(max_examples=40)
@given(st.lists(edits, max_size=8))
def test_results_are_the_same_with_and_without_the_cache(steps):
    with tempfile.TemporaryDirectory() as folder:
        vault = Vault(Path(folder))
        vault.write("keep.md", "[[a#H]] [[c]]")
        for action, name, other, content in steps:
            file = vault.root / name
            if action == "write" or not file.exists():
                vault.write(name, content)
            elif action == "disguise":
                status = file.stat()
                vault.write(name, content)
                os.utime(file, ns=(status.st_atime_ns, status.st_mtime_ns))
            elif action == "rename":
                os.renames(file, vault.root / other)
            else:
                file.unlink()
            cached = vault.run("links --broken --json", code=None).json, vault.run("links --json").json
            kept = shutil.move(cache_folder(vault.root), Path.home() / "kept")
            assert (vault.run("links --broken --json", code=None).json, vault.run("links --json").json) == cached
            shutil.rmtree(cache_folder(vault.root))
            shutil.move(kept, cache_folder(vault.root))


@pytest.fixture
def settled(monkeypatch):
    """As if every file had been written long ago."""
    stamp_key = disk.stamp_key
    monkeypatch.setattr(disk, "stamp_key", lambda stamp, now: stamp_key(stamp, now + 10**10))


def test_only_changed_notes_are_parsed(vault, settled, monkeypatch):
    vault.run("links")
    vault.journal("03-30", "- Changed, and longer now.\n")
    parsed = []
    read = outline.read_outline
    monkeypatch.setattr(
        outline, "read_outline", lambda path, *rest, **more: parsed.append(path) or read(path, *rest, **more)
    )
    vault.run("links")
    assert parsed == ["10-journal/2026-03-30.md"]


def test_a_first_read_that_is_stopped_goes_on_where_it_was(empty, settled, monkeypatch):
    for name in "abcde":
        empty.write(f"{name}.md", "[[a]]\n")
    monkeypatch.setattr(outlines, "_BATCH", 1)
    monkeypatch.setattr(outlines, "_STORED_AT_ONCE", 2)
    parsed = []
    read = outline.read_outline

    def read_and_stop_at_the_fourth(path, *rest, **more):
        parsed.append(path)
        if len(parsed) == 4:
            raise KeyboardInterrupt
        return read(path, *rest, **more)

    monkeypatch.setattr(outline, "read_outline", read_and_stop_at_the_fourth)
    empty.run("links", code=2)
    assert len(empty.run("links --json").json) == 5
    assert len(parsed[4:]) == 3 and not {*parsed[:2]} & {*parsed[4:]}


def test_an_edit_that_keeps_the_size_and_the_time_is_seen(empty, settled):
    file = empty.root / "a.md"
    empty.write("a.md", "[[Old]]", modified="2026-03-01")
    changed = file.stat().st_ctime_ns
    assert empty.run("links --json").json[0]["target"] == "Old"
    while file.stat().st_ctime_ns == changed:
        empty.write("a.md", "[[New]]", modified="2026-03-01")
    assert empty.run("links --json").json[0]["target"] == "New"


def test_an_edit_elsewhere_breaks_or_mends_a_link_that_was_cached(empty, settled):
    empty.write("a.md", "[[b#Plan]] [[Nick]]\n")
    for text, meant in (
        ("# Plan\n", [None]),
        ("# Plan\n[[c]]", [None, None]),
        ("# Plans\n", ["b#Plans", None]),
        ("---\nalias: Nick\n---\n# Plan", ["b"]),
    ):
        empty.write("b.md", text)
        assert [link["meant"] for link in empty.run("links --broken --json", code=1).json] == meant


def test_a_mark_that_moves_takes_the_cached_private_lines_along(vault, settled):
    for text, quoted in (
        ("- [[Loan]] #private\n- [[Shed]]\n", "Shed"),
        ("- [[Loan]] and\n- [[Shed]] #private\n", "Loan"),
    ):
        vault.write("a.md", text)
        for _ in range(2):
            assert re.findall("Loan|Shed", " ".join(finding["message"] for finding in vault.findings())) == [quoted]


@pytest.mark.parametrize("damage", ["garbage", "flipped", "unwritable"])
def test_a_bad_cache_is_never_fatal(vault, settled, damage):
    vault.write("a.md", "[[Nowhere]]\n")
    expected = vault.check()
    file = cache_folder(vault.root) / "outlines.db"
    assert b"Nowhere" in file.read_bytes()
    if damage == "unwritable":
        shutil.rmtree(file.parent)
        file.parent.write_text("not a folder")
    else:
        file.write_bytes(b"x" * 5000 if damage == "garbage" else file.read_bytes().replace(b"Nowhere", b"Nowhore"))
    assert vault.check() == expected


def test_many_cores_read_what_one_does(vault, monkeypatch):
    for number in range(30):
        vault.write(f"n{number}.md", f"[[n{number + 1}]]\n")
    alone = vault.snapshot().outlines
    shutil.rmtree(cache_folder(vault.root))
    monkeypatch.setattr(outlines, "_WORTH_MORE_CORES", 1)
    monkeypatch.setattr(outlines, "_BATCH", 4)
    monkeypatch.setattr(threading, "active_count", lambda: 1)
    monkeypatch.setattr(os, "sched_getaffinity", lambda process: {0, 1}, raising=False)
    assert vault.snapshot().outlines == alone
