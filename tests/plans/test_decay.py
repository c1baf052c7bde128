import tempfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.vaults import ARCHIVE, EXPIRED, FRESH, HEAD, MEMORY, Vault

OLD = "[last_used: 2026-01-10]"
NEW = "[last_used: 2026-03-30]"


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("[last_used: 2026-03-17]", "[last_used: 2026-03-17]"),
        ("[last_used: 2026-03-17] ⚡", "[last_used: 2026-03-17]"),
        ("[last_used: 2026-03-16] ^id", "[last_used: 2026-03-16] ⚡ ^id"),
        ("[Last Used：1 Mar 2026]", "[Last Used：1 Mar 2026] ⚡"),
        ("[last_used: 2026-03-01] ⚡\ufe0f", "[last_used: 2026-03-01] ⚡\ufe0f"),
    ],
)
def test_the_mark(vault, before, after):
    vault.memory(f"- a {before}\n")
    vault.maintain()
    assert vault.maintain()["changes"] == []
    assert vault.read(MEMORY) == f"{HEAD}- a {after}\n"


@pytest.mark.parametrize(
    ("above", "leaves", "below"),
    [
        ("- a\n", f"- b\n  more {OLD}\n  - child\n", "- c\n"),
        ("- parent\n", f"\t- stale {OLD}\n", f"\t- fresh {NEW}\n"),
        ("| h |\n| - |\n", f"| row {OLD} |\n", "| other |\n"),
        ("Kept.\n\n", f"A paragraph {OLD}\nof two lines.\n", "\nKept too.\n"),
        ("", f"### Section {OLD}\n\n- a\n\n#### Deeper\n\n```\n# code\n```\n", "\n### Next\n"),
        ("> - a\n", f"> - quoted {OLD}\n", "> - c\n"),
        ("", f"> [!warning] Do not run\n> Checked {OLD}\n> - rm the cache\n", ""),
        ("- a\n", f"-\u00a0pasted\0 {OLD}\n", "- c\n"),
        ("<!-- by the host -->\n", f"- last line {OLD}", ""),
        (f"- holder {OLD}\n  - key #pinned\n", f"  - stale {OLD}\n", ""),
    ],
    ids=["item", "child", "row", "paragraph", "section", "quote", "callout", "pasted", "last line", "beside a pin"],
)
def test_an_entry_leaves_verbatim_and_comes_back(vault, above, leaves, below):
    vault.memory(above + leaves + below)
    assert vault.maintain()["archived_count"] == 1
    assert vault.read(MEMORY) == HEAD + above + below
    assert vault.read(ARCHIVE).count(leaves) == 1
    vault.run("undo")
    assert (vault.read(MEMORY), vault.read(ARCHIVE)) == (HEAD + above + leaves + below, "")


@pytest.mark.parametrize(
    "text",
    [
        f"- parent {OLD}\n  - child {NEW}\n",
        f"- parent {OLD}\n  - child [last_used: 03/04/2026]\n",
        f"- a 📌 {OLD}\n",
        f"### Kept #pinned\n- a {OLD}\n",
        f"### 用户偏好\n- a {OLD}\n",
        f"- linked {OLD} ^id\n",
        f"- first {OLD}\n- second {OLD}\n\n^id\n",
        f"- parent {OLD}\n" + "  - child\n" * 30,
        f"> [!warning] Do not run {OLD}\n> - rm the cache {NEW}\n",
        f"- parent {OLD}\n  - linked ^id\n",
        f"### Linked {OLD}\n\n#### Inner\n\ntext\n",
        f"- `{OLD}` %% {OLD} %%\n",
    ],
)
def test_what_stays(vault, text):
    vault.memory(text)
    vault.write("other.md", "[[MEMORY#^id]] [[MEMORY#Inner]]\n")
    vault.maintain()
    assert vault.read(MEMORY) == HEAD + text


def test_an_entry_that_cannot_leave_safely_does_not_hold_the_others(vault):
    stuck = f"\nSteps\n1. first {OLD}\n2. second\n"
    vault.memory(EXPIRED + stuck)
    assert "edit-refused" in [finding["code"] for finding in vault.maintain()["findings"]]
    assert vault.read(MEMORY) == HEAD + stuck


@pytest.mark.parametrize(
    ("title", "journal", "renewed"),
    [
        ("Build command", "- Ran the BUILD\n  command.", True),
        ("Build command", "- Ran the rebuild commander.", False),
        ("横屏", "- 产品默认横屏使用", True),
    ],
)
def test_a_title_in_a_journal_is_a_use(vault, title, journal, renewed):
    vault.memory(f"- **{title}**: make fast {OLD} ⚡\n")
    vault.journal("03-29", journal)
    vault.maintain()
    assert vault.read(MEMORY) == HEAD + f"- **{title}**: make fast [last_used: 2026-03-29]\n" * renewed


def test_stratas_own_notes_are_no_use(vault):
    vault.memory("- **Build command**: make [last_used: 2026-03-05]\n")
    vault.maintain()
    assert "Build command" in vault.read("10-journal/maintenance/*.md")
    assert vault.maintain("2026-04-05")["archived_count"] == 1


@pytest.mark.parametrize(("expired", "others", "archived"), [(10, 0, 10), (11, 9, 0), (11, 10, 11)])
def test_the_brake(vault, expired, others, archived):
    vault.memory("".join(f"- old {n} {OLD}\n" for n in range(expired)) + "".join(f"- {n}\n" for n in range(others)))
    assert vault.maintain()["archived_count"] == archived
    assert vault.run("maintain --force --json").json["archived_count"] == expired - archived


def test_an_entry_that_an_editor_saved_back_is_archived_once(vault):
    for day in ("2026-03-31", "2026-04-01"):
        vault.memory(EXPIRED + FRESH)
        vault.maintain(day)
    assert (vault.read(ARCHIVE).count("kafka"), vault.read(MEMORY)) == (1, HEAD + FRESH)


def test_twins_are_both_kept(vault):
    vault.memory(EXPIRED + EXPIRED)
    vault.maintain()
    assert vault.read(ARCHIVE).count(EXPIRED) == 2


LINES = [
    *("- a", "  - b", "\t- c", "1. d", "  more", "text  ", "", "", "## h", "> q", "```", "| x |", "| - |", "---", "%%"),
    *(f"- e {OLD}", f"  - f {OLD}", f"g {OLD}", f"| i {OLD} |", f"### j {OLD}", f"> - k {OLD}", f"2. l {OLD}"),
]


@settings(max_examples=150)
@given(
    st.lists(st.sampled_from(LINES), max_size=10), st.sampled_from(["\n", "\r\n", "\r"]), st.booleans(), st.booleans()
)
def test_bytes_outside_an_edit_never_change(lines, newline, bom, ended):
    text = newline.join(lines) + newline * ended
    with tempfile.TemporaryDirectory() as folder:
        vault = Vault(Path(folder))
        vault.write(MEMORY, "\ufeff" * bom + text)
        archived = vault.maintain()["archived_count"]
        assert vault.read(MEMORY).startswith("\ufeff") == bom
        remaining = vault.read(MEMORY).removeprefix("\ufeff").splitlines(keepends=True)
        for line in text.splitlines(keepends=True):
            if remaining[:1] == [line]:
                remaining.pop(0)
            else:
                assert line in vault.read(ARCHIVE)
        assert not remaining
        if archived:
            vault.run("undo")
        assert vault.read(MEMORY) == "\ufeff" * bom + text


def test_a_journal_with_a_bad_byte_still_shows_a_use(vault):
    vault.memory(EXPIRED)
    vault.journal("03-30", "- Café, then the old broker\n".encode("latin-1"))
    assert vault.maintain()["archived_count"] == 0
