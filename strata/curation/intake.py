"""Checks each proposal of an answer, and keeps those that pass."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import date

from msgspec import Struct
from msgspec.structs import replace

from strata.curation.answer import Proposed, read_proposal
from strata.curation.names import Names
from strata.curation.sheets import Sheet
from strata.language.key_words import LIKENESS_OF_ONE_MATTER, key_words, likeness
from strata.markdown.dates import parse_date
from strata.markdown.parts import Part
from strata.markdown.quoting import excerpt
from strata.markdown.secrets import redact
from strata.memory.visibility import View
from strata.model import limits
from strata.model.errors import DroppedError
from strata.model.note import Entry, name_of_note
from strata.records.curation import Curation, Repeated, curation_of
from strata.records.proposal import Proposal, Target
from strata.suggest.archiving import outdated
from strata.suggest.from_conversations import was_there_for
from strata.suggest.proposed.checks import checked_edit
from strata.suggest.proposed.edits import Edit, target_of
from strata.suggest.proposed.holds import why_it_waits
from strata.suggest.proposed.pending import CompatibleEdits, Pending, named_by
from strata.suggest.proposed.places import MEMORY, WRITABLE, note_called
from strata.suggest.proposed.quotations import NOT_FOUND
from strata.vault.layout import Role

_ACTIONS = ("add", "rewrite", "move", "retire", "ask", "show", "keep", "repeated")
_MOST_REPEATS = 50
_KINDS = ("superseded", "finished", "expired", "duplicate", "junk")


class Dropped(Struct, frozen=True):
    number: int
    """Its place in the answer, from 1."""
    proposal: str
    cause: str


class Intake:
    def __init__(self, view: View, sheet: Sheet, raw_proposals: Sequence[object]) -> None:
        self._view, self._vault, self.names = view, view.vault, Names(view, sheet)
        self._dismissed: list[str] = []
        self._repeated: list[Repeated] = []
        self._causes: dict[int, str] = {}
        self.proposed: dict[int, Proposed] = {}
        """Those that could be read, by their number."""
        self.wanted: list[str] = []
        """The pages that it asks to see."""
        self.numbered: list[tuple[int, Pending]] = []
        """What was taken. A retirement may be there in two halves, of which one waits."""
        drafts: list[tuple[int, Proposal]] = []
        for number, raw in enumerate(raw_proposals[: limits.PROPOSALS_IN_AN_ANSWER], 1):
            with self._dropping(number):
                self.proposed[number] = read_proposal(raw)
                drafts += [(number, draft) for draft in self._drafts(self.proposed[number])]
        self._round = self._take(drafts)
        if lone := self._alone_on_a_new_page():
            self._round = self._take([(number, lone.get(draft, draft)) for number, draft in drafts])
        if (more := len(raw_proposals) - limits.PROPOSALS_IN_AN_ANSWER) > 0:
            most = limits.PROPOSALS_IN_AN_ANSWER
            self.proposed[most + 1] = Proposed(text=f"this and all {more - 1:,} after it")
            self._causes[most + 1] = f"an answer has at most {most:,} proposals"

    @property
    def dropped(self) -> list[Dropped]:
        return [self.described(number, cause) for number, cause in sorted(self._causes.items())]

    @property
    def taken(self) -> int:
        return len({*self.proposed} - {*self._causes})

    def described(self, number: int, cause: str) -> Dropped:
        proposed = self.proposed.get(number, Proposed())
        name = proposed.text or proposed.new or ", ".join(proposed.entries) or proposed.quote or proposed.note
        return Dropped(number, excerpt(redact(name), 200), cause)

    def drop(self, unworkable: Pending, cause: str) -> None:
        self._causes |= {number: cause for number, pending in self.numbered if pending is unworkable}
        self.numbered = [(number, pending) for number, pending in self.numbered if pending is not unworkable]

    def curation(self) -> Curation:
        """With what has been taken, and those earlier proposals that it neither mends nor clashes with."""
        earlier, most = curation_of(self._vault), limits.PROPOSALS_WAITING
        new = [pending.edit for _, pending in self.numbered]
        waiting, leaving = [], named_by([*earlier.proposals, *(edit.proposal for edit in new)])
        for proposal in earlier.proposals:
            with suppress(DroppedError):
                pending = self._round.take(proposal, leaving)
                waiting += [] if pending.hold and any(_mends(edit, pending.edit) for edit in new) else [proposal]
        return replace(
            earlier,
            proposals=(*waiting, *(edit.proposal for edit in new))[-most:],
            dismissed=(*earlier.dismissed, *self._dismissed)[-most:],
            repeated=(*earlier.repeated, *self._repeated)[-_MOST_REPEATS:],
        )

    @contextmanager
    def _dropping(self, number: int) -> Iterator[None]:
        try:
            yield
        except DroppedError as error:
            self._causes[number] = str(error)

    def _take(self, drafts: list[tuple[int, Proposal]]) -> CompatibleEdits:
        taken, leaving = CompatibleEdits(self._vault), named_by(draft for _, draft in drafts)
        self.numbered = []
        for number, _ in drafts:
            self._causes.pop(number, None)
        for number, draft in drafts:
            with self._dropping(number):
                self.numbered.append((number, taken.take(draft, leaving, self._view.audience.project)))
        return taken

    def _alone_on_a_new_page(self) -> dict[Proposal, Proposal]:
        """Each addition for which alone a topic note would be made, and the same for MEMORY.md."""
        vault, edits = self._vault, [pending.edit for _, pending in self.numbered]
        if vault.layout.kind.is_an_index or not vault.layout.kind.has_memory:
            return {}
        lines = Counter(pending.edit.path for _, pending in self.numbered if not pending.hold)
        new = (edit for edit in edits if edit.action == "add" and not vault.exists(edit.path) and lines[edit.path] <= 1)
        return {
            edit.proposal: replace(edit.proposal, note=MEMORY, section=name_of_note(edit.path), about="")
            for edit in new
            if vault.layout.role(edit.path) is Role.TOPIC
        }

    def _drafts(self, proposed: Proposed) -> list[Proposal]:
        """What is to be stored of it, if it passes."""
        scope = self._view.audience.project
        if proposed.action not in _ACTIONS:
            raise DroppedError(f"its action is none of {', '.join(_ACTIONS)}")
        if scope and proposed.project.casefold() not in ("", scope.casefold()):
            raise DroppedError(f"this server is limited to the project {scope}")
        if any(redact(quote) != quote for quote in (proposed.quote, *proposed.also)):
            raise DroppedError("its quote holds a credential")
        if proposed.action == "show":
            self.wanted.append(note_called(self._vault, proposed.note))
            return []
        parts = [] if proposed.action in ("add", "ask") else self.names.parts(proposed.entries)
        _require_its_fields(proposed)
        if proposed.action == "keep":
            self._keep({entry for part in parts for entry in part.entries})
            return []
        if proposed.action == "repeated":
            self._note_a_repeat(parts, proposed)
            return []
        draft = self._located(self._draft(proposed._replace(project=scope or proposed.project), parts))
        return self._sure_and_waiting(draft) if draft.action == "retire" and len(parts) > 1 else [draft]

    def _draft(self, proposed: Proposed, parts: list[Part]) -> Proposal:
        """A text that comes with `retire` or `move` is only the model's echo of the entry."""
        text = proposed.text or _with_a_new_value(proposed, parts)
        usual_kind = ("duplicate" if len(parts) > 1 else "superseded") if proposed.action == "rewrite" else ""
        return Proposal(
            action=proposed.action,
            day=self._vault.today,
            kind=proposed.kind if proposed.kind in _KINDS and parts and proposed.action != "move" else usual_kind,
            targets=tuple(map(target_of, parts)),
            text="" if proposed.action in ("retire", "move") else text,
            quote=proposed.quote,
            also=proposed.also,
            cited=tuple(quotation.citation for quotation in self.names.lines(proposed.cited)),
            reason=redact(proposed.reason),
            project=proposed.project,
            note=proposed.note,
            section=proposed.section,
            about=proposed.about,
            until=_day_in(proposed.until),
            is_doubtful=proposed.is_doubtful,
        )

    def _located(self, draft: Proposal) -> Proposal:
        """With the first place where its quote, if it has one, bears it out."""
        if not draft.quote:
            return draft
        near = [
            *(target.path for target in draft.targets[:1]),
            *(self._vault.paths_of(*WRITABLE) if draft.targets else ()),
        ]
        errors = [DroppedError(NOT_FOUND)]
        for first in self.names.places_with(draft.quote, near):
            whole = first.joined_by(draft.also)
            located = replace(draft, path=whole.place.path, also=whole.quotes[1:], grounds=whole.digest)
            try:
                return checked_edit(self._vault, located).proposal
            except DroppedError as error:
                errors.append(error)
        raise errors[-1]

    def _sure_and_waiting(self, retirement: Proposal) -> list[Proposal]:
        """One entry that must wait does not hold the others back."""
        whole = checked_edit(self._vault, retirement)
        if not why_it_waits(self._vault, whole):
            return [retirement]
        halves: dict[bool, list[Target]] = {}
        for part in whole.parts:
            waits = bool(why_it_waits(self._vault, whole._replace(parts=[part])))
            halves.setdefault(waits, []).append(target_of(part))
        return [replace(retirement, targets=tuple(targets)) for targets in halves.values()]

    def _note_a_repeat(self, parts: list[Part], proposed: Proposed) -> None:
        turns = [cited.passage.entry for cited in self.names.lines(proposed.cited) if cited.passage.is_typed]
        if not turns:
            raise DroppedError("`repeated` needs a line that the owner typed in `from`")
        rules = (part.entry for part in parts if part.entry and was_there_for(self._vault, part.entry, turns[-1]))
        self._repeated += [Repeated(self._vault.today, rule.id, turns[-1].id) for rule in rules]

    def _keep(self, entries: set[Entry]) -> None:
        """To keep what nobody doubts is no error."""
        doubted = (item for item in outdated(self._vault) if not entries.isdisjoint(item.entries))
        self._dismissed += [item.suggestion.id for item in doubted]


def _require_its_fields(proposed: Proposed) -> None:
    action, has_grounds = proposed.action, bool(proposed.cited or proposed.quote)
    if action in ("add", "ask") and not (proposed.text and has_grounds):
        raise DroppedError(f"`{action}` needs a text, and `from` or a quote")
    if action not in ("add", "ask") and not proposed.entries:
        raise DroppedError("it names no entry")
    if action == "rewrite" and not (proposed.text or proposed.old):
        raise DroppedError("`rewrite` needs a text, or `old` and `new`")
    if action == "retire" and proposed.kind not in _KINDS:
        raise DroppedError(f"its kind is none of {', '.join(_KINDS)}")


def _with_a_new_value(proposed: Proposed, parts: list[Part]) -> str:
    if proposed.action != "rewrite":
        return ""
    if len(parts) != 1 or parts[0].text.count(proposed.old) != 1:
        raise DroppedError("its `old` must stand exactly once in its one entry")
    box = f"[{parts[0].entry.task}] " if parts[0].entry and parts[0].entry.task in (" ", "x") else ""
    return box + parts[0].text.replace(proposed.old, proposed.new)


def _day_in(typed: str) -> date | None:
    try:
        return parse_date(typed) if typed else None
    except ValueError:
        raise DroppedError("its `until` is no date such as 2026-04-03") from None


def _mends(new: Edit, old: Edit) -> bool:
    """True if it says much the same, from one of the same lines."""
    is_alike = likeness(key_words(new.text), key_words(old.text)) >= LIKENESS_OF_ONE_MATTER
    return bool(new.text) and is_alike and not set(new.cited).isdisjoint(old.cited)
