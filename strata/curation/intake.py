"""Checks each proposal of an answer, and keeps those that pass."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from datetime import date
from functools import cached_property
from itertools import chain, islice

from msgspec import Struct
from msgspec.structs import replace

from strata.curation.answer import Proposed, read_proposal
from strata.language.words import content_words, normal, tokens
from strata.markdown.quoting import excerpt
from strata.markdown.secrets import redact
from strata.memory.lookup import matching_entries
from strata.memory.visibility import View
from strata.model import limits
from strata.model.errors import DroppedError
from strata.model.note import Entry
from strata.model.suggestion import Suggestion
from strata.records.curation import Curation, curation_of
from strata.records.proposal import Proposal
from strata.suggest.archiving import outdated
from strata.suggest.proposed.additions import addition, additions
from strata.suggest.proposed.quotations import NOT_FOUND, quotations_in, quote_key
from strata.suggest.proposed.retirements import CompatibleRetirements, retirement, retirements, target_of
from strata.suggest.shortlist import Shortlist
from strata.vault.layout import IS_A_COPY, STRATA, Role
from strata.vault.scan import read_file
from strata.vault.snapshot import Snapshot

_KINDS = ("superseded", "finished", "expired", "duplicate", "junk")
_MOST_PLACES_TRIED = 20


class Dropped(Struct, frozen=True):
    number: int
    """Its place in the answer, from 1."""
    proposal: str
    cause: str


class Intake:
    def __init__(self, view: View, raw_proposals: Sequence[object]) -> None:
        self._view, self._vault = view, view.vault
        self._proposals: list[Proposal] = []
        self._dismissed: list[str] = []
        self._texts: dict[str, str] = {}
        self.suggestions: list[Suggestion] = []
        self.dropped: list[Dropped] = []
        self.taken = 0
        for number, raw in enumerate(raw_proposals[: limits.PROPOSALS_IN_AN_ANSWER], 1):
            proposed = Proposed()
            try:
                self._take(proposed := read_proposal(raw))
                self.taken += 1
            except DroppedError as error:
                name = proposed.text or ", ".join(proposed.entries) or proposed.quote
                self.dropped.append(Dropped(number, excerpt(redact(name), 200), str(error)))
        if (more := len(raw_proposals) - limits.PROPOSALS_IN_AN_ANSWER) > 0:
            cause = f"an answer has at most {limits.PROPOSALS_IN_AN_ANSWER} proposals"
            self.dropped.append(
                Dropped(limits.PROPOSALS_IN_AN_ANSWER + 1, f"this and all {more - 1:,} after it", cause)
            )

    def curation(self) -> Curation:
        """What was kept and still holds, with what has been taken."""
        earlier, most = curation_of(self._vault), limits.PROPOSALS_WAITING
        waiting = [proposal for proposal in earlier.proposals if _is_waiting(self._vault, proposal)]
        return replace(
            earlier,
            proposals=tuple(dict.fromkeys([*waiting, *self._proposals]))[-most:],
            dismissed=(*earlier.dismissed, *self._dismissed)[-most:],
        )

    def _take(self, proposed: Proposed) -> None:
        takers = {"add": self._add, "retire": self._retire, "rewrite": self._retire, "keep": self._keep}
        if proposed.action not in takers:
            raise DroppedError("its action is none of add, retire, rewrite and keep")
        scope = self._view.audience.project
        if scope and proposed.project.casefold() not in ("", scope.casefold()):
            raise DroppedError(f"this server is limited to the project {scope}")
        if any(redact(quote) != quote for quote in (proposed.quote, *proposed.also)):
            raise DroppedError("its quote holds a credential")
        takers[proposed.action](proposed._replace(project=scope or proposed.project, reason=redact(proposed.reason)))

    def _add(self, proposed: Proposed) -> None:
        if not proposed.text or not proposed.quote:
            raise DroppedError("`add` needs a text and a quote")
        vault = self._vault
        proposal = self._located(_as_stored(proposed, vault.today), self._paths(Role.JOURNAL), addition)
        judgement = self._shortlist.consider(addition(vault, proposal))
        if not judgement.suggestion:
            raise DroppedError(judgement.why)
        self._proposals.append(proposal)
        self.suggestions.append(judgement.suggestion)

    def _retire(self, proposed: Proposed) -> None:
        vault, entries, is_a_rewrite = self._vault, self._entries(proposed), proposed.action == "rewrite"
        kind = proposed.kind or (("duplicate" if len(entries) > 1 else "superseded") if is_a_rewrite else "")
        if kind not in _KINDS:
            raise DroppedError(f"its kind is none of {', '.join(_KINDS)}")
        if is_a_rewrite and not proposed.text:
            raise DroppedError("`rewrite` needs a text")
        if proposed.kind in ("superseded", "finished") and not proposed.quote:
            raise DroppedError(f"`{kind}` needs a quote")
        targets = tuple(target_of(vault, entry) for entry in entries)
        proposal = replace(_as_stored(proposed, vault.today), kind=kind, targets=targets)
        if proposal.quote:
            paths = chain([entries[0].path], self._paths(*STRATA, Role.TOPIC, Role.JOURNAL))
            proposal = self._located(proposal, paths, retirement)
        every = retirement(vault, proposal)
        if any(map(self._leaving.clashes, every)):
            raise DroppedError("another proposal takes one of its entries, or takes or needs its twin")
        for one in every:
            self._leaving.add(one)
            self.suggestions.append(one.suggestion)
        self._proposals.append(proposal)

    def _keep(self, proposed: Proposed) -> None:
        """To keep what nobody doubts is no error."""
        entries = set(self._entries(proposed))
        doubted = (one for one in outdated(self._vault) if not entries.isdisjoint(one.entries))
        self._dismissed += [one.suggestion.id for one in doubted]

    def _entries(self, proposed: Proposed) -> list[Entry]:
        """One that is hidden gets the same answer as one that is not there."""
        if not proposed.entries:
            raise DroppedError("it names no entry")
        entries = []
        for name in proposed.entries:
            found = [self._memories[name]] if name in self._memories else []
            found = found or matching_entries(self._vault, name, self._memories.values())
            if len(found) != 1:
                count = f"{len(found)} memories match" if found else "no memory that you may change matches"
                raise DroppedError(f"{count} “{excerpt(redact(name), 60)}”: give one's id")
            entries += found
        return list(dict.fromkeys(entries))

    def _located(
        self, proposal: Proposal, paths: Iterator[str], check: Callable[[Snapshot, Proposal], object]
    ) -> Proposal:
        """With the first place where its quote bears it out."""
        if _is_too_short(proposal.quote):
            raise DroppedError("its quote is too short to be told from chance")
        words, errors = quote_key(proposal.quote).split(), list[DroppedError]()
        notes = (path for path in dict.fromkeys(paths) if self._has_the_words(path, words))
        quotations = (quotation for path in notes for quotation in quotations_in(self._view, path, proposal.quote))
        for first in islice(quotations, _MOST_PLACES_TRIED):
            whole = first.joined_by(proposal.also)
            located = replace(proposal, path=whole.place.path, also=whole.quotes[1:], grounds=whole.digest)
            try:
                check(self._vault, located)
            except DroppedError as error:
                errors.append(error)
            else:
                return located
        raise errors[-1] if errors else DroppedError(NOT_FOUND)

    def _has_the_words(self, path: str, words: list[str]) -> bool:
        """Only a note that has all its words is parsed."""
        if path not in self._texts:
            self._texts[path] = ""
            with suppress(OSError):
                self._texts[path] = normal(read_file(self._vault.root / path).decode(errors="ignore"))
        return all(word in self._texts[path] for word in words)

    def _paths(self, *first: Role) -> Iterator[str]:
        """All that people and agents wrote: those in these roles first, and the newest journal before the rest."""
        vault = self._vault
        journals = [path for paths in reversed(vault.journals.values()) for path in paths]
        ordered = [path for role in first for path in (journals if role is Role.JOURNAL else vault.paths_of(role))]
        return filter(self._authored.__contains__, chain(ordered, vault.authored))

    @cached_property
    def _authored(self) -> set[str]:
        return {path for path in self._vault.authored if path.lower().endswith(".md") and not IS_A_COPY.search(path)}

    @cached_property
    def _memories(self) -> dict[str, Entry]:
        entries = self._view.entries(*STRATA, Role.TOPIC)
        return {entry.id: entry for entry in entries if entry.text and self._view.may_change(entry)}

    @cached_property
    def _leaving(self) -> CompatibleRetirements:
        return CompatibleRetirements(retirements(self._vault))

    @cached_property
    def _shortlist(self) -> Shortlist:
        shortlist = Shortlist(self._vault)
        for judgement in additions(self._vault):
            shortlist.consider(judgement)
        return shortlist


def _is_too_short(quote: str) -> bool:
    """`Sold the car` will do, and so will `it is the bicycle`. `The carrier` will not."""
    telling = len(content_words(quote))
    return telling == 0 or (telling == 1 and len(tokens(quote)) < 3)


def _as_stored(proposed: Proposed, day: date) -> Proposal:
    """A text that comes with `retire` is only the model's echo of the entry."""
    return Proposal(
        action=proposed.action,
        day=day,
        text="" if proposed.action == "retire" else proposed.text,
        quote=proposed.quote,
        also=proposed.also if proposed.action == "add" else (),
        reason=proposed.reason,
        project=proposed.project,
        is_doubtful=proposed.is_doubtful,
    )


def _is_waiting(vault: Snapshot, proposal: Proposal) -> bool:
    try:
        if proposal.action == "add":
            return bool(Shortlist(vault).consider(addition(vault, proposal)).suggestion)
        return bool(retirement(vault, proposal))
    except DroppedError:
        return False
