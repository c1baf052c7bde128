"""A status note and a snapshot tell of one moment, and the journals go on."""

from datetime import date

from strata.judge.progress import State, Update, is_over
from strata.judge.sequels import is_a_next_step, open_topic
from strata.language.days import days_in
from strata.language.key_words import key_words
from strata.language.topics import Topic
from strata.markdown.tags import source_named
from strata.memory.facts import day_written
from strata.memory.freshness import last_updated
from strata.memory.projects import owner_of
from strata.model.note import Entry
from strata.vault.layout import Role
from strata.vault.snapshot import Project, Snapshot

_DAYS_TO_OUTLIVE_A_SNAPSHOT = 3
"""With a journal of the same work."""
_STEPS_THAT_A_LIST_OUTLIVES = 2


class Overtaken:
    def __init__(self, vault: Snapshot, project: Project | None, own: list[Update], general: list[Update]) -> None:
        self._vault = vault
        self._status = project.status if project else None
        self._updated = last_updated(vault, self._status).day if self._status else date.max
        self._known = key_words(project.name if project else "")
        self._own = own
        self._general = general

    def is_over(self, entry: Entry) -> bool:
        """True for a line that Strata or a snapshot wrote, once the journals have gone past it."""
        role, note = self._vault.layout.role(entry.path), self._vault.note(entry.path)
        if role is Role.CONTEXT and self._days_in(self._later_than(entry)[1]) > _DAYS_TO_OUTLIVE_A_SNAPSHOT:
            return True
        return (role is Role.CONTEXT or bool(source_named(note.bytes_of(entry)))) and bool(self.ended_by(entry))

    def ended_by(self, entry: Entry) -> Update | None:
        """The later line by which its work seems done, its wait over, or its step long past."""
        day, later = self._later_than(entry)
        topic = open_topic(entry) if later else None
        if not topic or len(self._vault.note(entry.path).family(entry)) > 1:
            return None
        update = Update(day, State.BLOCKED if topic is Topic.BLOCKER else State.OPEN, entry.text, entry, "")
        outlives = _STEPS_THAT_A_LIST_OUTLIVES if self._is_one_of_several(entry) else 0
        if not is_over(update, later, self._known, outlives=outlives):
            return None
        return next(
            one for count, one in enumerate(later, 1) if is_over(update, later[:count], self._known, outlives=outlives)
        )

    def _is_one_of_several(self, entry: Entry) -> bool:
        """A new next step takes the place of one, and not of a whole plan."""
        others = (other for other in self._vault.note(entry.path).entries if other is not entry)
        return entry.path == self._status and any(
            one.headings == entry.headings and is_a_next_step(one) for one in others
        )

    def remark_on(self, entry: Entry) -> str:
        """For its label."""
        day, later = self._later_than(entry)
        is_of_a_moment = self._vault.layout.role(entry.path) is Role.CONTEXT or not day_written(self._vault, entry)
        return f" (as of {day}; the journals are newer)" if later and is_of_a_moment else ""

    def _later_than(self, entry: Entry) -> tuple[date, list[Update]]:
        vault = self._vault
        if entry.path == self._status:
            day, updates = day_written(vault, entry) or self._updated, self._own
        elif vault.layout.role(entry.path) is Role.CONTEXT:
            day, updates = self._day_of_a_snapshot(entry), self._own if owner_of(vault, entry) else self._general
        else:
            return date.max, []
        return day, [update for update in updates if update.day > day]

    def _day_of_a_snapshot(self, entry: Entry) -> date:
        """A snapshot that someone typed has no date, and is never overtaken."""
        section = (other for other in self._vault.note(entry.path).entries if other.headings == entry.headings)
        stamps = (other.text for other in section if other.text.startswith("Written on "))
        return next((named.day for text in stamps for named in days_in(text, self._vault.today)), date.max)

    @staticmethod
    def _days_in(updates: list[Update]) -> int:
        return len({update.day for update in updates})
