"""`history`: the versions of one fact."""

from datetime import date

from msgspec import Struct

from strata.memory.facts import Version, by_subject, versions
from strata.memory.visibility import OWNER, Audience, View
from strata.model.errors import StrataError
from strata.model.wording import listed
from strata.run.session import Session


class FactVersion(Struct, frozen=True):
    id: str
    text: str
    status: str
    valid_from: date
    valid_to: date | None
    recorded: date
    path: str
    line: int


def history(
    session: Session, subject: str, as_of: date | None = None, known_on: date | None = None, audience: Audience = OWNER
) -> list[FactVersion]:
    vault = session.snapshot()
    view = View(vault, audience)
    subjects = sorted(name for name, entries in by_subject(vault).items() if any(map(view.shows, entries)))
    if subject not in subjects:
        known = f" There are: {listed(subjects, 10)}." if subjects else ""
        raise StrataError(f"No fact has exactly the subject {subject!r}.{known}")
    return [
        _described(version)
        for version in versions(vault, subject, known_on)
        if view.shows(version.entry) and (not as_of or version.held_on(as_of))
    ]


def _described(version: Version) -> FactVersion:
    return FactVersion(
        id=version.entry.id,
        text=version.entry.text,
        status=version.status,
        valid_from=version.valid_from,
        valid_to=version.valid_to,
        recorded=version.recorded,
        path=version.entry.path,
        line=version.entry.line,
    )
