"""The use cases as an agent may have them. Every call checks read-only, the project and `#private`."""

from collections.abc import Callable
from datetime import date

from msgspec.structs import replace

from strata.app import capture, forgetting, recall, review, writing
from strata.app.session import Session
from strata.app.status import Status, status
from strata.memory.archive import archived
from strata.memory.facts import states
from strata.memory.projects import project_of
from strata.model.errors import StrataError
from strata.model.note import Entry
from strata.model.results import Hit, Outcome
from strata.model.suggestion import Suggestion
from strata.plans.agent_notes import write_journal, write_snapshot
from strata.plans.inbox import Capture
from strata.recall.search import Filter
from strata.vault.layout import Role
from strata.vault.snapshot import Snapshot

_MOST_FINDINGS = 30
_AGENT = "agent"


class AgentAccess:
    """With a project, it reads that project and what belongs to none, and writes to that project alone."""

    def __init__(
        self, open_session: Callable[[], Session], *, read_only: bool = False, project: str | None = None
    ) -> None:
        self._open = open_session
        self._read_only = read_only
        vault = open_session().snapshot()
        self._scope = vault.project(project).name if project else ""

    def recall(self, query: str, wanted: Filter, limit: int) -> list[Hit]:
        self._project(wanted.project)
        allowed = wanted._replace(scope=self._scope, private=False)
        return recall.search(self._open(), query, allowed, limit, touch=not self._read_only)

    def context(self, project: str, budget: int | None) -> str:
        return recall.context(self._open(), self._project(project), budget).text

    def history(self, subject: str, as_of: date | None, known_on: date | None) -> list[capture.FactVersion]:
        vault = self._open().snapshot()
        if not any(self._may_read(vault, entry) for entry in states(vault).get(subject, ())):
            raise StrataError(f"No fact has exactly the subject {subject!r}.")
        found = capture.timeline(vault, subject, as_of, known_on)
        return [capture.described(version) for version in found if self._may_read(vault, version.entry)]

    def status(self) -> Status:
        session = self._open()
        vault, current = session.snapshot(), status(session.root)
        visible = (
            each for each in current.findings if each.needs_attention and self._may_see(vault, each.path, each.line)
        )
        return replace(current, findings=tuple(each for each, _ in zip(visible, range(_MOST_FINDINGS), strict=False)))

    def suggestions(self) -> list[Suggestion]:
        session = self._open()
        vault = session.snapshot()
        visible = [
            each
            for each in review.review(session, everything=True)
            if self._owns(vault, each.destination)
            and all(self._may_see(vault, place.path, place.line) for place in each.evidence)
        ]
        return visible[: session.settings.max_suggestions]

    def settle(self, name: str, *, accepts: bool) -> Outcome:
        session = self._writable()
        if all(each.id != name for each in self.suggestions()):
            raise StrataError(f"There is no suggestion {name!r}.")
        return review.settle(session, [name], accepts=accepts)

    def remember(self, wanted: Capture) -> Outcome:
        session = self._writable()
        vault = session.snapshot()
        if not all(self._may_change(vault, entry) for entry in states(vault).get(wanted.subject, ())):
            raise StrataError("That subject is not this server's to change. Choose another.")
        return capture.remember(session, wanted._replace(project=self._project(wanted.project), source=_AGENT))

    def journal(self, text: str, how: str, outcome: str, project: str) -> Outcome:
        session, name = self._writable(), self._project(project)
        return writing.change(
            session,
            "journal",
            lambda plan: write_journal(plan, session.now(), text, how, outcome, name),
            patience=capture.PATIENCE_SECONDS,
        )

    def snapshot(self, text: str, project: str) -> Outcome:
        session, name = self._writable(), self._project(project)
        return writing.change(
            session,
            "snapshot",
            lambda plan: write_snapshot(plan, session.now(), text, name),
            patience=capture.PATIENCE_SECONDS,
        )

    def forget(self, entry: str, reason: str) -> Outcome:
        return forgetting.forget(self._writable(), entry, reason, who=_AGENT, allowed=self._may_change)

    def _writable(self) -> Session:
        if self._read_only:
            raise StrataError("This server is read-only.")
        return self._open()

    def _project(self, asked: str) -> str:
        if self._scope and asked and asked.casefold() != self._scope.casefold():
            raise StrataError(f"This server is limited to the project {self._scope}.")
        return self._scope or (self._open().snapshot().project(asked).name if asked else "")

    def _owner(self, vault: Snapshot, entry: Entry) -> str:
        role = vault.layout.role(entry.path)
        if role is Role.ARCHIVE:
            record = next((each for each in archived(vault) if entry in each.entries), None)
            project = vault.project_at(record.label.home.path) if record else None
        else:
            project = None if role is Role.MEMORY else project_of(vault, entry)
        return project.name if project else ""

    def _may_read(self, vault: Snapshot, entry: Entry) -> bool:
        return not entry.private and (not self._scope or self._owner(vault, entry) in ("", self._scope))

    def _may_change(self, vault: Snapshot, entry: Entry) -> bool:
        return not entry.private and (not self._scope or self._owner(vault, entry) == self._scope)

    def _owns(self, vault: Snapshot, path: str) -> bool:
        project = vault.project_at(path)
        return not self._scope or bool(project and project.name == self._scope)

    def _may_see(self, vault: Snapshot, path: str, line: int | None) -> bool:
        if vault.project_at(path) and not self._owns(vault, path):
            return False
        above = (
            [entry for entry in vault.note(path).entries if entry.line <= line] if line and vault.exists(path) else []
        )
        return not above or self._may_read(vault, above[-1])
