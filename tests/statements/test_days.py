from datetime import date

import pytest

from strata.statements.store import statements_in
from tests.vaults import MEMORY

REMARK = "after a long talk with the landlord about the boiler"


@pytest.mark.parametrize(
    ("section", "day"),
    [
        ("## Rent\n\n", None),
        ("## Rent (03-01)\n\n", date(2026, 3, 1)),
        ("## Rent (05-20)\n\n", date(2025, 5, 20)),
        ("## Rent\n\nLast updated: September 21, 2025\n\n", date(2025, 9, 21)),
        ("## Rent\n\nLast updated: 2026-01-05, next check due 2026-03-01\n\n", date(2026, 1, 5)),
    ],
)
def test_a_memory_has_the_day_of_its_heading_or_of_a_stamp_under_it(empty, section, day):
    empty.write(MEMORY, f"# Memory\n\n{section}- The rent is $900.\n")
    assert statements_in(empty.snapshot(), [MEMORY])[MEMORY][-1].day == day


@pytest.mark.parametrize(("remarks", "kinds"), [(1, []), (3, ["duplicate"])])
def test_a_stamp_may_be_repeated_and_a_long_line_is_no_stamp(empty, remarks, kinds):
    line = f"- Last updated: 2026-01-05, {', '.join([REMARK] * remarks)}\n"
    empty.write(MEMORY, f"# Memory\n\n{line}- The rent is $900.\n{line}")
    assert [entry["kind"] for entry in empty.outdated()] == kinds
