"""A round of curation. The command, the MCP tool and the model command all go through here."""

from msgspec import Struct
from msgspec.structs import replace

from strata.curation.answer import Answer
from strata.curation.intake import Dropped, Intake
from strata.curation.sheets import Sheet, keep_sheet, sheet_called
from strata.curation.worksheet import Worksheet, worksheet
from strata.memory.visibility import View, curator
from strata.model.suggestion import ARCHIVE, Suggestion
from strata.records.curation import CURATION, Curation, Round, curation_of
from strata.records.formats import read_record
from strata.run.lock import exclusive
from strata.run.session import Session, plain_errors
from strata.vault.snapshot import Snapshot
from strata.writer.local import set_aside, store


class Curated(Struct, frozen=True):
    """What came of an answer."""

    taken: int
    suggestions: list[Suggestion]
    outdated: list[Suggestion]
    dropped: list[Dropped]
    sheet_is_known: bool
    """So that what it asked is not asked again."""


def ask(vault: Snapshot, budget: int, project: str = "") -> Worksheet:
    with plain_errors():
        asked = worksheet(View(vault, curator(project)), budget)
    keep_sheet(vault.root, asked.worksheet.sheet, Sheet(asked.keys, asked.worksheet.more))
    return asked.worksheet


def hand_in(session: Session, answer: Answer, project: str = "") -> Curated:
    """It is checked under the lock, so that it cannot bring back what was erased meanwhile."""
    with exclusive(session, "curate"):
        vault, file = session.snapshot(), session.root / CURATION
        intake = Intake(View(vault, curator(project)), answer.proposals)
        curation, sheet = intake.curation(), sheet_called(session.root, answer.sheet or "")
        if sheet:
            curation = replace(curation, answered=tuple(dict.fromkeys([*curation.answered, *sheet.keys])))
        if sheet or intake.suggestions:
            latest = Round(vault.today, left_some=bool(sheet and sheet.left_some))
            curation = replace(curation, rounds=curation.rounds | {project: latest})
        if curation != curation_of(vault):
            if not read_record(file, Curation):
                set_aside(file)
            store(file, curation)
    return Curated(
        taken=intake.taken,
        suggestions=[one for one in intake.suggestions if one.to_stratum != ARCHIVE],
        outdated=[one for one in intake.suggestions if one.to_stratum == ARCHIVE],
        dropped=intake.dropped,
        sheet_is_known=bool(sheet),
    )
