import pytest
from hypothesis import given
from hypothesis import strategies as st

from strata.markdown.as_written import as_item
from strata.markdown.entries import read_note


@pytest.mark.parametrize(
    ("text", "item"),
    [
        ("One line", "- 09:00 One line"),
        ("Steps:\n1. build\n2. ship\n   - twice", "- 09:00 Steps:\n  1. build\n  2. ship\n     - twice"),
        ("- [ ] a\n- [x] b", "- 09:00\n  - [ ] a\n  - [x] b"),
        ("Ran\n```sh\nls  # <b> [[x]]\n\n  cd\n```", "- 09:00 Ran\n  ```sh\n  ls  # <b> [[x]]\n\n    cd\n  ```"),
        ("Open\n```\nls", "- 09:00 Open\n  ```\n  ls\n  ```"),
        ("See\n```dataviewjs\nrun()\n```", "- 09:00 See\n  ```text\n  run()\n  ```"),
    ],
)
def test_lists_and_code_keep_their_shape(text, item):
    assert as_item("09:00 ", text) == item


PIECES = [
    "\n",
    "\n\n",
    "```",
    "~~~",
    "# ",
    "- ",
    "2. ",
    "    ",
    "\t",
    "> ",
    "---",
    "===",
    "<!--",
    "%%",
    "<div>",
    "a",
    "\r",
]


@given(st.lists(st.sampled_from(PIECES), max_size=14).map("".join))
def test_nothing_breaks_out_of_the_item(text):
    note = read_note("a.md", f"{as_item('09:00 ', text)}\n- After\n".encode())
    outermost = [entry for entry in note.entries if not entry.parent]
    assert [entry.line for entry in outermost[:-1]] == [1]
    assert (outermost[-1].text, outermost[-1].headings) == ("After", ())
