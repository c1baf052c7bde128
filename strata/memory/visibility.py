"""Who may see an entry. This is the one rule, and all that shows or hands on an entry reads through a `View`.

A credential itself is masked as a note is parsed, for every audience.
"""

from collections.abc import Iterator
from enum import Enum
from typing import NamedTuple

from strata.markdown.quoting import excerpt
from strata.markdown.suspects import redact_on_suspicion
from strata.memory.facts import is_current
from strata.memory.index_lines import lines_and_their_notes, topic_listed_by
from strata.memory.private_copies import private_copies_in
from strata.memory.private_lines import private_lines_of
from strata.memory.projects import owner_of
from strata.memory.withdrawals import withdrawal_of
from strata.model.change import CORRECTED_TO, Action
from strata.model.errors import StrataError
from strata.model.note import Entry, Note
from strata.model.suggestion import ARCHIVE, Suggestion
from strata.records.archive import Archived
from strata.records.state import Anchor
from strata.vault.layout import Role
from strata.vault.snapshot import Snapshot, remembered

_LONGEST_IN_AN_ACTION = 200


class Reason(Enum):
    """Why an entry may be hidden. Each value ends the sentence `It …`."""

    PRIVATE = "is private"
    UNTRUSTED = "is in a note that OpenClaw has marked as untrusted"
    SECRET = "holds a credential"
    OTHER_PROJECT = "belongs to another project"
    WITHDRAWN = "was withdrawn"
    SUPERSEDED = "is superseded"


class Audience(NamedTuple):
    hidden: frozenset[Reason]
    project: str = ""
    """Where other projects are hidden, the one that is not."""


def _hiding(*reasons: Reason, project: str = "") -> Audience:
    return Audience(frozenset({Reason.WITHDRAWN, *reasons}), project)


_FROM_A_MODEL = Reason.PRIVATE, Reason.UNTRUSTED
"""What is kept from every model, and so from all that one may read."""
OWNER = _hiding()
CURRENT = _hiding(Reason.SUPERSEDED)
"""The owner's, less what no longer holds."""
GENERATED_NOTE = _hiding(*_FROM_A_MODEL)
"""Reports, summaries and the index. An agent can read them."""
FILING = _hiding(Reason.SECRET)
"""What is filed stays private, and a credential is not copied about."""
SUGGESTION = _hiding(*_FROM_A_MODEL, Reason.SECRET, Reason.SUPERSEDED)


def agent(project: str = "") -> Audience:
    """An agent that asks. With a project, it sees that one and what belongs to none."""
    return _hiding(*_FROM_A_MODEL, Reason.OTHER_PROJECT, project=project) if project else _hiding(*_FROM_A_MODEL)


def curator(project: str = "") -> Audience:
    """A model that fills in a worksheet: only what can be suggested, and with a project nothing of another's."""
    return Audience(SUGGESTION.hidden | agent(project).hidden, project)


def waking_agent(project: str = "") -> Audience:
    """The context: only what holds now. Without a project, it has no project's entries."""
    return _hiding(*_FROM_A_MODEL, Reason.SUPERSEDED, Reason.OTHER_PROJECT, project=project)


def exported(*, private: bool, secrets: bool, superseded: bool = True) -> Audience:
    left_out = {Reason.PRIVATE: not private, Reason.SECRET: not secrets, Reason.SUPERSEDED: not superseded}
    return _hiding(*(reason for reason, is_left_out in left_out.items() if is_left_out))


class Standing(NamedTuple):
    """All that the rule needs to know of an entry. The search index has it without reading the note."""

    text: str
    project: str = ""
    is_a_memory: bool = False
    """It is an entry of a memory note or the archive, where `forget` would have found it."""
    private: bool = False
    secret: bool = False
    superseded: bool = False
    untrusted: bool = False


class View:
    """The vault as one audience may see it."""

    def __init__(self, vault: Snapshot, audience: Audience) -> None:
        self.vault = vault
        self.audience = audience

    def hides(self, reason: Reason) -> bool:
        return reason in self.audience.hidden

    def with_the_withdrawn(self) -> "View":
        return View(self.vault, self.audience._replace(hidden=self.audience.hidden - {Reason.WITHDRAWN}))

    def rule(self, standing: Standing) -> Reason | None:
        """The first reason for which it is hidden."""
        if standing.private and self.hides(Reason.PRIVATE):
            return Reason.PRIVATE
        if standing.untrusted and self.hides(Reason.UNTRUSTED):
            return Reason.UNTRUSTED
        if standing.secret and self.hides(Reason.SECRET):
            return Reason.SECRET
        if standing.project not in ("", self.audience.project) and self.hides(Reason.OTHER_PROJECT):
            return Reason.OTHER_PROJECT
        if self.hides(Reason.WITHDRAWN) and self._is_withdrawn(standing):
            return Reason.WITHDRAWN
        if standing.superseded and self.hides(Reason.SUPERSEDED):
            return Reason.SUPERSEDED
        return None

    def why_hidden(self, entry: Entry) -> Reason | None:
        role = self.vault.layout.role(entry.path)
        standing = Standing(
            text=entry.text,
            project=owner_of(self.vault, entry),
            is_a_memory=bool(entry.id) and (role is Role.ARCHIVE or (role.is_live and role is not Role.INBOX)),
            private=entry.private
            or self._is_private_by_an_index(entry)
            or self.hides_as_a_copy(entry.path, entry.line),
            untrusted=entry.path in self.vault.disk.untrusted,
            secret=entry.secret,
            superseded=self.hides(Reason.SUPERSEDED) and not is_current(self.vault, entry),
        )
        return self.rule(standing)

    def shows(self, entry: Entry) -> bool:
        return not self.why_hidden(entry)

    def entries(self, *roles: Role) -> Iterator[Entry]:
        return filter(self.shows, self.vault.entries(*roles))

    def shows_words(self, text: str, project: str = "", *, is_a_memory: bool = False) -> bool:
        """For words that are in no note yet, or are cut loose from their entry."""
        return not self.rule(Standing(text, project, is_a_memory))

    def shows_place(self, path: str, line: int | None) -> bool:
        """Whether what is said about this line may be seen."""
        if self.audience == OWNER:
            return True
        project = self.vault.project_at(path)
        if self.rule(Standing("", project.name if project else "")):
            return False
        if self.hides(Reason.PRIVATE) and (
            is_private_line(self.vault, path, line) or path in listed_as_private(self.vault)
        ):
            return False
        entries = self.vault.note(path).entries if line and self.vault.exists(path) else ()
        above = [entry for entry in entries if entry.line <= (line or 0)]
        return not above or self.why_hidden(above[-1]) in (None, Reason.WITHDRAWN)

    def shows_suggestion(self, suggestion: Suggestion) -> bool:
        """An audience with a project sees those that would write to that project."""
        written = suggestion.evidence[0].path if suggestion.to_stratum == ARCHIVE else suggestion.destination
        project = self.vault.project_at(written)
        if self.audience.project and (not project or project.name != self.audience.project):
            return False
        return all(self.shows_place(place.path, place.line) for place in suggestion.evidence)

    def may_change(self, entry: Entry) -> bool:
        """An audience with a project reads what belongs to none, and does not change it."""
        if self.audience.project and owner_of(self.vault, entry) != self.audience.project:
            return False
        return self.why_hidden(entry) in (None, Reason.WITHDRAWN)

    def private_spans(self, note: Note) -> tuple[tuple[int, int], ...]:
        """Those that it hides. They take in headings and code, which are no entries."""
        return note.private if self.hides(Reason.PRIVATE) else ()

    def hides_as_private(self, path: str, line: int) -> bool:
        """Of a line of a journal. Only a journal that may hold something private is read to find out."""
        is_marked = self.hides(Reason.PRIVATE) and is_private_line(self.vault, path, line)
        return is_marked or self.hides_as_a_copy(path, line)

    def hides_as_a_copy(self, path: str, line: int) -> bool:
        """True if the entry there copies private text, and no run has given it a mark of its own yet."""
        return self.hides(Reason.PRIVATE) and line in private_copies_in(self.vault, path)

    def _is_private_by_an_index(self, entry: Entry) -> bool:
        """A note and the line that lists it are one memory."""
        if not self.vault.layout.kind.is_an_index or not self.hides(Reason.PRIVATE):
            return False
        topic = topic_listed_by(self.vault, entry)
        return bool(topic and topic.private) or entry.path in listed_as_private(self.vault)

    def _is_withdrawn(self, standing: Standing) -> bool:
        return bool(withdrawal_of(self.vault, standing.text, standing.project, is_a_memory=standing.is_a_memory))


@remembered
def listed_as_private(vault: Snapshot) -> set[str]:
    """The notes whose line in an index is private."""
    return {topic.path for line, topic in lines_and_their_notes(vault) if line.private}


def is_private_line(vault: Snapshot, path: str, line: int | None) -> bool:
    """Only a note that may hold something private is read to find out."""
    if not line or not vault.exists(path) or not vault.outline(path).may_be_private:
        return False
    return line in private_lines_of(vault, path)


def quoted(entry: Entry | Anchor | Archived, most: int) -> str:
    """An entry's words in a message, which may end up in a report. A private one goes by its id."""
    return f"private entry {entry.id}" if entry.private else excerpt(redact_on_suspicion(entry.text[: 10 * most]), most)


def words_of(entry: Entry) -> str:
    """Like `quoted`, whole and with its markup."""
    return quoted(entry, 0) if entry.private else entry.text


def name_of(entry: Entry) -> str:
    """Like `quoted`, by its title if it has one."""
    return excerpt(entry.title, 60) if entry.title and not entry.private else quoted(entry, 60)


def correction(old: Entry, new_words: str) -> Action:
    """The action that tells of an entry's old words beside its new ones."""
    text = (
        quoted(old, 0)
        if old.private
        else f"{quoted(old, _LONGEST_IN_AN_ACTION)}{CORRECTED_TO}{excerpt(new_words, _LONGEST_IN_AN_ACTION)}"
    )
    return Action("corrected", old.path, text, old.id)


def require_not_withdrawn(vault: Snapshot, text: str, project: str = "") -> None:
    if name := withdrawal_of(vault, text, project):
        raise StrataError(f"That was withdrawn (withdrawal {name}). To allow it again: strata reinstate {name}")
