"""Whether a proposal can be an edit at all. It is asked when it is handed in, and again whenever it is used."""

import re
from datetime import date

from strata.language.literals import capitalises_nouns
from strata.markdown.definitions import with_definitions
from strata.markdown.parts import Part, head_of
from strata.markdown.tags import PIN, hashtags
from strata.memory.filing import Destination
from strata.memory.map import pages_led_to_by
from strata.memory.movable import holds_a_pin, must_stay
from strata.memory.sections import section_of
from strata.memory.sources import lines_of_the_erased
from strata.memory.verdicts import verdicts
from strata.memory.visibility import SUGGESTION, View
from strata.model.errors import DroppedError
from strata.model.note import Form
from strata.records.proposal import Proposal
from strata.statements.passages import key_of_passage
from strata.suggest.outdated.survey import memories_in
from strata.suggest.proposed.edits import Edit, outermost, part_named
from strata.suggest.proposed.places import place_named, place_of_an_addition
from strata.suggest.proposed.quotations import Quotation, grounds_of
from strata.suggest.proposed.wording import checked_hint, checked_text
from strata.vault.snapshot import Snapshot

_SIGNS_OF_A_GERMAN_NOTE = 8
_STANDS_FOR_THE_REST = re.compile(
    r"(?i)(?:\.\.\.|…)\W*$|^\W*(?:\.\.\.|…)|[(\[]\W*(?:\.\.\.|…|etc|omitted|truncated)\W*[)\]]|"
    r"\b(?:rest|others?|remainder|everything else|entries|lines)\b[\w ]{0,20} (?:unchanged|as before|omitted)\b|"
    r"^\W*(?:unchanged|no changes?|same(?: as \w+)?|as (?:before|above)|see above|todo|tbd)\W*$|其余不变|同上"
)


def checked_edit(vault: Snapshot, proposal: Proposal) -> Edit:
    """Raises DroppedError with the cause, if it does not hold."""
    quotations = grounds_of(vault, proposal)
    named = [part_named(vault, target) for target in proposal.targets]
    edit = Edit(proposal, quotations, outermost(named))
    if any(must_stay(vault, part) for part in edit.parts):
        raise DroppedError("an entry of it must stay where it is, as when a link leads to it")
    kind_in_the_ledger = proposal.kind if proposal.action == "retire" else proposal.action
    if any(verdicts(vault).keeps(part.entries, kind_in_the_ledger) for part in edit.parts):
        raise DroppedError("the owner has turned that down")
    if proposal.action == "retire":
        edit = _retirement(vault, edit)
    elif proposal.action == "move":
        edit = _move(vault, edit)
    elif proposal.action == "rewrite":
        edit = _rewrite(vault, edit, named)
    else:
        edit = edit._replace(text=_new_text(vault, edit))
    if proposal.action == "add":
        edit = edit._replace(place=place_of_an_addition(vault, proposal, edit.text, quotations[0]))
    _require_the_map_whole(vault, edit)
    return edit._replace(about=checked_hint(proposal.about))


def _new_text(vault: Snapshot, edit: Edit) -> str:
    proposal = edit.proposal
    if any(key_of_passage(quotation.passage) in verdicts(vault).closed for quotation in edit.quotations):
        raise DroppedError("the owner has turned down what was made of one of its lines")
    if not lines_of_the_erased(vault).isdisjoint(entry.id for entry in edit.cited):
        raise DroppedError("what was made of one of its lines has been erased")
    grounds = edit.grounds
    notes = {vault.note(quotation.place.path) for quotation in edit.quotations}
    is_german = any(capitalises_nouns(note.data.decode(), _SIGNS_OF_A_GERMAN_NOTE) for note in notes)
    text = checked_text(vault, proposal.text, f"{grounds}\n{proposal.until or ''}", proposal.note, is_german=is_german)
    if _STANDS_FOR_THE_REST.search(text) and not any(map(_STANDS_FOR_THE_REST.search, grounds.split("\n"))):
        raise DroppedError("its text stands for words that it does not give: write it out in full")
    if not View(vault, SUGGESTION).shows_words(text):
        raise DroppedError("it was withdrawn")
    return _with_its_end(text, proposal.until, vault.today) if proposal.until else text


def _with_its_end(text: str, until: date, today: date) -> str:
    """The agent should see the day too, and the owner can take the end away by changing it."""
    if until < today:
        raise DroppedError("its `until` has passed")
    return text if str(until) in text else f"{text.rstrip('.。')} (until {until})"


def _retirement(vault: Snapshot, edit: Edit) -> Edit:
    """An entry can show by itself that it is junk or has expired. For the rest, it is no grounds."""
    kind, leaving = edit.proposal.kind, set(edit.entries)
    others = [quotation for quotation in edit.quotations if quotation.passage.entry not in leaving]
    if edit.quotations and not others and kind not in ("junk", "expired"):
        raise DroppedError("it cites the entry itself, and not what makes that outdated")
    if kind == "duplicate" and others and all(quotation.day for quotation in others):
        raise DroppedError("it cites a journal, and not a memory that stays")
    if kind == "duplicate" and not others and len(edit.parts) > 1:
        raise DroppedError("it could archive both copies: name the one that goes, and cite the one that stays")
    if _has_only_older_grounds(vault, edit.parts, others):
        raise DroppedError("what it cites is older than the entry")
    return edit._replace(quotations=others)


def _has_only_older_grounds(vault: Snapshot, parts: list[Part], quotations: list[Quotation]) -> bool:
    newest = max((quotation.day or date.max for quotation in quotations), default=date.max)
    days = (memory.statement.day for part in parts for memory in memories_in(vault, part))
    return any(newest < day <= vault.today for day in days if day)


def _move(vault: Snapshot, edit: Edit) -> Edit:
    first = edit.parts[0]
    place = place_named(vault, edit.proposal, first.note.path, "")
    if all(part.note.path == place.path and place.sections in ((), (section_of(part),)) for part in edit.parts):
        raise DroppedError("it changes nothing: give another `note` or `section`")
    return edit._replace(place=place, quotations=[])


def _rewrite(vault: Snapshot, edit: Edit, named: list[Part]) -> Edit:
    """The new words stand in the place of a pinned entry, or else of the highest. The tags are kept."""
    parts = sorted(edit.parts, key=lambda part: (vault.layout.role(part.note.path), not holds_a_pin(vault, part)))
    first, proposal = parts[0], edit.proposal
    place: Destination | None = place_named(vault, proposal, first.note.path, section_of(first))
    is_a_line = bool(first.entry and not first.entry.quoted)
    if first.entry and first.entry.kind is Form.ROW:
        is_a_line = len(parts) == 1 and proposal.text.strip("| ").count("|") == first.text.count("|")
    if is_a_line and place == (first.note.path, tuple(filter(None, [section_of(first)]))):
        place = None
    edit = edit._replace(parts=parts, place=place, keeps_children=named == [first] and bool(first.children))
    if why := _why_no_rewrite(vault, edit, named):
        raise DroppedError(why)
    text = _new_text(vault, edit).strip("| ")
    tags = {tag for entry in edit.entries for tag in hashtags(entry.text) & entry.tags} - hashtags(text)
    text = " ".join([text, *(tag if tag == PIN else f"#{tag}" for tag in sorted(tags))])
    if [text] == [entry.text for entry in edit.entries] and not place:
        raise DroppedError("it changes nothing")
    return edit._replace(text=text)


def _why_no_rewrite(vault: Snapshot, edit: Edit, named: list[Part]) -> str:
    """Why they cannot be rewritten, or nothing. One line must replace all that goes, and the model must name it all."""
    taken = [head_of(edit.parts[0])] if edit.keeps_children else edit.parts
    unnamed = [inner for part in taken for inner in part.walk() if inner.entry and inner not in named]
    objections = {
        "its entries do not belong to one project": (
            len({vault.project_at(entry.path) for entry in edit.entries} - {None}) > 1
        ),
        "an entry of it has a subject, and keeps its words: retire it, and add the new line": any(
            "subject" in entry.fields for entry in edit.entries
        ),
        "an entry of it has entries under it, which it does not name": bool(
            edit.place if edit.keeps_children else unnamed
        ),
        "an entry of it has a footnote or a link's definition: move it, or leave it": any(
            with_definitions(part.note, part.source()) != part.source() for part in taken
        ),
    }
    return next((why for why, holds in objections.items() if holds), "")


def _require_the_map_whole(vault: Snapshot, edit: Edit) -> None:
    """A page would be lost to the agent with the line of MEMORY.md that leads to it."""
    if edit.action == "move" and (edit.path == vault.layout.paths.memory or vault.layout.kind.is_an_index):
        return
    for entry in edit.entries:
        for page, link in pages_led_to_by(vault, entry).items():
            if link not in edit.text or edit.path != entry.path:
                raise DroppedError(f"it takes away the link to {page}: keep {link} in MEMORY, as it is")
