"""What goes back to the model once: the proposals that it could mend, each with its cause and its lines."""

from collections.abc import Sequence
from itertools import islice

from msgspec.structs import astuple

from strata.curation.answer import Proposed
from strata.curation.intake import Dropped, Intake
from strata.curation.lines import within
from strata.curation.names import Names
from strata.curation.sheets import Returned, Sheet
from strata.language.key_words import key_words
from strata.markdown.parts import head_of
from strata.markdown.quoting import excerpt, plain
from strata.markdown.suspects import redact_on_suspicion, without_suspects
from strata.model import limits
from strata.model.errors import DroppedError
from strata.statements.passages import Passage
from strata.suggest.proposed.holds import MAY_DISTORT
from strata.suggest.proposed.pending import Pending
from strata.suggest.proposed.places import WRITABLE
from strata.suggest.proposed.quotations import Quotation
from strata.vault.snapshot import Snapshot

_UNFOUNDED = "it names or cites nothing, or something that is not there to be read"
_MOST_LINES = 12
_LONGEST_LINE = 150
"""In tokens."""


def doubtful_in(intake: Intake) -> list[Dropped]:
    """The proposals that passed, and wait for the owner since they may change what their source says."""
    doubtful = ((number, pending.hold) for number, pending in intake.numbered if pending.hold.startswith(MAY_DISTORT))
    return [intake.described(number, hold) for number, hold in doubtful]


def to_return(vault: Snapshot, intake: Intake, sheet: Sheet, raw_proposals: Sequence[object]) -> list[Returned]:
    """Not what has had its second try. That has none of the short names of a worksheet with news."""
    waiting = [intake.described(number, pending.hold) for number, pending in intake.numbered if _can_be_mended(pending)]
    returned = []
    for number, _, cause in map(astuple, [*intake.dropped, *waiting]):
        proposed = intake.proposed.get(number, Proposed())
        names = {name.partition("-")[0] for name in (*proposed.cited, *proposed.entries)}
        is_of_this_sheet = bool(sheet.lines) and not names.isdisjoint([*sheet.lines, *sheet.entries])
        if number <= limits.PROPOSALS_IN_AN_ANSWER and (is_of_this_sheet or not sheet.is_a_second_try):
            returned.append(_returned(vault, intake.names, raw_proposals[number - 1], proposed, cause))
    return returned


def _can_be_mended(pending: Pending) -> bool:
    return bool(pending.hold) and not pending.edit.proposal.is_doubtful and pending.edit.action != "ask"


def _returned(vault: Snapshot, names: Names, raw: object, proposed: Proposed, cause: str) -> Returned:
    """Its short names give way to ids and places, which hold on the next worksheet too."""
    try:
        entries = [entry for part in names.parts(proposed.entries) for entry in head_of(part).entries]
        cited = [
            *names.lines(proposed.cited),
            *(islice(names.places_with(proposed.quote, ()), 1) if proposed.quote else ()),
        ]
    except DroppedError:
        entries, cited = [], []
    # What it rests on may have been made private while the model was at work.
    if not isinstance(raw, dict) or not (entries or cited) or (proposed.quote and not cited):
        return Returned({"action": proposed.action[:10]}, _UNFOUNDED if proposed.action else cause)
    proposal = {key: _masked(value) for key, value in raw.items() if key not in ("entries", "from")}
    proposal |= {"entries": [entry.id for entry in entries]} if entries else {}
    proposal |= {"from": list(map(_name_of_a_line, cited))} if proposed.cited else {}
    lines = {entry.id: excerpt(without_suspects(vault.note(entry.path).data, entry.text), 40) for entry in entries}
    lines |= {
        _name_of(passage): within(plain(passage.text) if passage.is_of_a_conversation else passage.text, _LONGEST_LINE)
        for passage in _lines_for(proposed.text, cited)
    }
    return Returned(proposal, cause, lines)


def _masked(value: object) -> object:
    return redact_on_suspicion(value) if isinstance(value, str) else value


def _lines_for(text: str, cited: list[Quotation]) -> list[Passage]:
    """The journals' lines that it cites, and their neighbours that have words which it did not get from those."""
    own = [quotation.passage for quotation in cited if quotation.day]
    further = key_words(text).difference(*(quotation.words for quotation in cited))
    neighbours = (other for passage in own for other in _around(passage) if further & key_words(other.text))
    return [passage for passage in dict.fromkeys([*own, *neighbours]) if cited[0].view.shows(passage.entry)][
        :_MOST_LINES
    ]


def _around(passage: Passage) -> list[Passage]:
    """A conversation is one long section, of which little is near."""
    is_near = (other for other in passage.section if abs(other.entry.index - passage.entry.index) <= 1)
    return list(is_near) if passage.is_of_a_conversation else passage.section


def _name_of_a_line(quotation: Quotation) -> str:
    """A memory goes by its id, since its note has changed by the next worksheet."""
    entry = quotation.passage.entry
    is_a_memory = quotation.view.vault.layout.role(entry.path) in WRITABLE
    return entry.id if is_a_memory else f"{entry.path}:{quotation.span[0]}"


def _name_of(passage: Passage) -> str:
    return f"{passage.entry.path}:{passage.line}"
