"""The use cases as an agent may have them: never `#private`, and within the server's limits."""

from collections.abc import Callable, Mapping, Sequence
from datetime import date
from itertools import islice

from msgspec.structs import replace

from strata.commands.accept import accept, reject
from strata.commands.context import context
from strata.commands.curate import curate, propose
from strata.commands.forget import forget
from strata.commands.history import FactVersion, history
from strata.commands.journal import journal
from strata.commands.progress import progress
from strata.commands.remember import remember
from strata.commands.review import review
from strata.commands.search import search
from strata.commands.snapshot import snapshot
from strata.commands.status import status
from strata.commands.touch import touch_what_matched
from strata.curation.answer import Answer
from strata.curation.worksheet import Worksheet
from strata.memory.facts import by_subject
from strata.memory.visibility import View, agent
from strata.model.errors import StrataError
from strata.model.results import Hit, Outcome
from strata.model.suggestion import Suggestion
from strata.plans.capture import Capture
from strata.records.daemon_status import Status
from strata.run.rounds import Curated
from strata.run.session import Session
from strata.search.filters import Filter
from strata.suggest.proposed.pending import pending_edits
from strata.work.status import Stage

_MOST_FINDINGS = 30
_AUTHOR = "agent"


class AgentAccess:
    """With a project, it reads that project and what belongs to none, and writes to that project alone."""

    def __init__(
        self, open_session: Callable[[], Session], *, read_only: bool = False, project: str | None = None
    ) -> None:
        self._open = open_session
        self.is_read_only = read_only
        vault = open_session().snapshot()
        self._scope = vault.project(project).name if project else ""
        self._audience = agent(self._scope)

    def recall(self, query: str, wanted: Filter, limit: int) -> list[Hit]:
        self._project(wanted.project)
        session = self._open()
        hits = search(session, query, wanted, limit, audience=self._audience)
        if not self.is_read_only:
            touch_what_matched(session, query, hits)
        return hits

    def context(self, project: str, budget: int | None, query: str = "") -> str:
        return context(self._open(), self._project(project), budget, query, may_curate=not self.is_read_only).text

    def history(self, subject: str, as_of: date | None, known_on: date | None) -> list[FactVersion]:
        return history(self._open(), subject, as_of, known_on, self._audience)

    def status(self) -> Status:
        session = self._open()
        view, current = View(session.snapshot(), self._audience), status(session.root)
        warnings = (finding for finding in current.findings if finding.needs_attention)
        visible = (finding for finding in warnings if view.shows_place(finding.path, finding.line))
        return replace(current, findings=tuple(islice(visible, _MOST_FINDINGS)))

    def suggestions(self) -> list[Suggestion]:
        return review(self._open(), audience=self._audience).suggestions

    def outdated(self) -> list[Suggestion]:
        return review(self._open(), audience=self._audience).outdated

    def settle(self, name: str, *, accepts: bool) -> Outcome:
        session = self._writable()
        shown = review(session, audience=self._audience)
        suggestion = next((one for one in (*shown.suggestions, *shown.outdated) if one.id == name), None)
        if not suggestion:
            raise StrataError(f"There is no suggestion {name!r}.")
        is_held = suggestion.id in {one.suggestion.id for one in pending_edits(session.snapshot()) if one.hold}
        if accepts and (suggestion.is_a_rewrite or is_held):
            raise StrataError(
                f"That waits for a person, who ticks it in the review note or runs `strata accept {name}`."
            )
        return accept(session, [name]) if accepts else reject(session, [name])

    def worksheet(self, budget: int | None) -> Worksheet:
        return curate(self._open(), budget, self._scope)

    def propose(self, answer: Answer) -> Curated:
        return propose(self._writable(), answer, self._scope)

    def remember(self, wanted: Capture) -> Outcome:
        session = self._writable()
        view = View(session.snapshot(), self._audience)
        if not all(map(view.may_change, by_subject(view.vault).get(wanted.subject, ()))):
            raise StrataError("That subject is not this server's to change. Choose another.")
        return remember(session, wanted._replace(project=self._project(wanted.project), source=_AUTHOR), self._audience)

    def journal(self, text: str, how: str, outcome: str, project: str) -> Outcome:
        return journal(self._writable(), text, how, outcome, self._project(project))

    def progress(self, project: str, lists: Mapping[Stage, Sequence[str] | None]) -> Outcome:
        if not (name := self._project(project)):
            raise StrataError("Name the project.")
        return progress(self._writable(), name, {stage: lines for stage, lines in lists.items() if lines is not None})

    def snapshot(self, text: str, project: str) -> Outcome:
        return snapshot(self._writable(), text, self._project(project))

    def forget(self, entry: str, reason: str) -> Outcome:
        return forget(self._writable(), entry, reason, who=_AUTHOR, audience=self._audience)

    def _writable(self) -> Session:
        if self.is_read_only:
            raise StrataError("This server is read-only.")
        return self._open()

    def _project(self, asked: str) -> str:
        if not asked:
            return self._scope
        vault = self._open().snapshot()
        own = [self._scope, *(alias for alias, project in vault.aliases.items() if project.name == self._scope)]
        if self._scope and asked.casefold() not in map(str.casefold, own):
            raise StrataError(f"This server is limited to the project {self._scope}.")
        return vault.project(asked).name
