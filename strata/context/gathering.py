"""Gathers the stock from the notes and journals: each item once and in order of need, and remarks on the vault."""

from collections.abc import Iterator
from datetime import date
from itertools import chain, zip_longest
from textwrap import indent

from msgspec.structs import replace

from strata.context.excerpts import doubts_by_entry, is_bookkeeping, lead_in_of, rendered_aside, with_its_doubts
from strata.context.lately import items_of, news_beside_the_status
from strata.context.ordering import Ordering
from strata.context.repeats import without_repeats
from strata.context.stock import Item, Section, Stock
from strata.language.key_words import key_words
from strata.language.times import days_in
from strata.markdown.lead_ins import introduced_items
from strata.markdown.quoting import one_line
from strata.markdown.secrets import redact
from strata.markdown.suspects import without_labelled_suspects
from strata.markdown.tags import without_bookkeeping
from strata.memory.decisions import number_of
from strata.memory.facts import day_written, field_date
from strata.memory.freshness import day_last_confirmed
from strata.memory.index_lines import holds_rules, topic_listed_by
from strata.memory.projects import owner_of
from strata.memory.sources import is_filed, receipt_of_its_words
from strata.memory.visibility import View, waking_agent
from strata.model.note import Entry, name_of_note
from strata.model.wording import listed
from strata.records.curation import a_round_is_due
from strata.statements.store import statement_at
from strata.suggest.offers import outside_words
from strata.timeline.relations import Sureness
from strata.timeline.timeline import timeline_of
from strata.vault.layout import Role
from strata.vault.snapshot import Project, Snapshot
from strata.work.life import is_done
from strata.work.lines import progress_of
from strata.work.status import StatusUpdate, open_stage_of, stage_of, status_update

_FRESH_DAYS = 7
_DAYS_TO_OUTLIVE_A_SNAPSHOT = 3
"""Only days with a journal of the same work count."""
_MOST_PROJECTS_NAMED = 10
_LONGEST_PLAIN_RULE = 200
"""A note with no more is given as it stands."""


def gathered(vault: Snapshot, project: Project | None) -> Stock:
    name = project.name if project else ""
    items = _Gathering(View(vault, waking_agent(name)), project).items()
    remarks = [*_about_missing_notes(vault, project), *([] if project else _about_the_projects(vault))]
    return Stock(items, remarks, a_round_is_due(vault, name))


def _about_missing_notes(vault: Snapshot, project: Project | None) -> Iterator[str]:
    """A remark on each main note that is left out, lest an agent take an empty context for an empty memory."""
    of_project = filter(None, (project.core, project.status)) if project else ()
    for path in (*vault.paths_of(Role.MEMORY), *of_project):
        if not vault.note(path).readable:
            yield f"{one_line(path)} cannot be read, and is missing here."
        elif path in vault.disk.untrusted:
            yield f"OpenClaw distrusts {one_line(path)}, so it is missing here."


def _about_the_projects(vault: Snapshot) -> list[str]:
    def is_private(project: Project) -> bool:
        return any(vault.note(path).is_private for path in (project.core, project.status) if path)

    active = (project for project in vault.projects if not is_done(vault, project))
    names = [one_line(project.name) for project in active if not is_private(project)]
    return [f"Each project has a context of its own: {listed(names, _MOST_PROJECTS_NAMED)}."] if names else []


class _Gathering:
    def __init__(self, view: View, project: Project | None) -> None:
        vault = view.vault
        self._view = view
        self._project = project
        self._project_notes = [vault.note(path) for path in (project.core, project.status) if path] if project else []
        self._memory, self._snapshots = vault.notes(Role.MEMORY), vault.notes(Role.CONTEXT)
        self._lower_notes = vault.notes(Role.INBOX, Role.TOPIC, Role.FEEDBACK)
        notes = [*self._memory, *self._project_notes, *self._lower_notes]
        self._lead_ins = {item: line for note in (*notes, *self._snapshots) for item, line in introduced_items(note)}
        self._introducing = set(self._lead_ins.values())
        self._progress = progress_of(view, project) if project else {}
        self._update = status_update(view, project) if project else StatusUpdate({}, [])
        self._general_progress = progress_of(view, None)
        self._doubts = doubts_by_entry(vault, notes)
        self._ordering = Ordering(vault, self._doubts.keys(), self._lead_ins)
        self._outside_words = {entry for run in outside_words(vault) if not run.is_accepted for entry in run.entries}

    def items(self) -> list[Item]:
        ordering, vault = self._ordering, self._view.vault
        memory, project = (list(map(ordering.by_need, notes)) for notes in (self._memory, self._project_notes))
        # By turns, so that a long core note does not crowd the status out.
        of_project = list(filter(None, chain.from_iterable(zip_longest(*project))))
        in_memory, lower = list(chain.from_iterable(memory)), ordering.by_use(self._lower_notes)
        rest = sorted([*in_memory, *lower], key=lambda entry: entry in self._doubts and not self._is_superseded(entry))
        sections = {
            Section.PINNED: ordering.rules_among([*in_memory, *of_project], lower),
            Section.SNAPSHOT: [entry for note in self._snapshots for entry in note.entries if entry.is_outermost],
            Section.OPEN: [entry for entry in of_project if self._is_open_work(entry)],
            Section.PROJECT: of_project,
            Section.FRESH: ordering.newest_first([entry for entry in rest if _is_fresh(vault, entry)]),
            Section.MORE: rest,
        }
        placed: dict[Entry, Section] = {}
        for section, entries in sections.items():
            for entry in entries:
                placed.setdefault(entry, section)
        from_notes = [(self._item(section, entry), entry.text) for entry, section in placed.items() if entry.text]
        from_notes[:0] = self._rules_in_brief()
        return [*without_repeats(from_notes, list(self._lately()), self._project_words), *self._asides()]

    def _rules_in_brief(self) -> Iterator[tuple[Item, str]]:
        """Claude Code gives each rule a note, whose description is the rule and whose body is mostly its story."""
        view = self._view
        for note in (note for note in self._lower_notes if holds_rules(note) and note.entries):
            text = without_labelled_suspects(note.data, redact(one_line(note.value("description"))))
            is_whole = not view.private_spans(note) and all(map(view.shows, note.entries)) and view.shows_words(text)
            if text and is_whole and sum(len(entry.text) for entry in note.entries) > _LONGEST_PLAIN_RULE:
                line = note.properties["description"].line
                yield Item(Section.PINNED, "Rules", f"- {text}", note.path, (line, line)), text

    @property
    def _project_words(self) -> frozenset[str]:
        return key_words(self._project.name if self._project else "")

    def _is_open_work(self, entry: Entry) -> bool:
        statement = statement_at(self._view.vault, entry.path, entry.line)
        is_open = (statement and statement.is_open_work) or open_stage_of(entry)
        return bool(is_open) and self._view.vault.layout.role(entry.path) is Role.STATUS

    def _is_superseded(self, entry: Entry) -> bool:
        return self._doubts[entry].suggestion.kind == "superseded"

    def _lately(self) -> Iterator[Item]:
        vault = self._view.vault
        if self._project:
            yield from items_of(vault, news_beside_the_status(vault, self._project, self._progress, self._update))
        yield from items_of(vault, self._general_progress, remark=", with no project named" if self._project else "")

    def _is_over(self, entry: Entry) -> bool:
        """True for a snapshot's line that the journals have gone past, and for filed work that they have finished."""
        vault = self._view.vault
        if vault.layout.role(entry.path) is not Role.CONTEXT:
            is_finished = entry in self._doubts and self._doubts[entry].suggestion.kind == "finished"
            return entry in self._update.over or entry.task == "-" or (is_finished and is_filed(vault, entry))
        day, statement = self._as_of(entry), statement_at(vault, entry.path, entry.line)
        if len(self._days_of_work_after(entry)) > _DAYS_TO_OUTLIVE_A_SNAPSHOT:
            return True
        if day and statement and statement.is_open_work and statement.last_line <= entry.line:
            return bool(timeline_of(vault).ending_of(replace(statement, day=day), Sureness.LIKELY))
        return False

    def _remark_on_its_age(self, entry: Entry) -> str:
        """What to add to the label of a status note's or a snapshot's line, if the journals have gone on since."""
        vault = self._view.vault
        is_undated = vault.layout.role(entry.path) is Role.CONTEXT or not day_written(vault, entry)
        is_behind = is_undated and self._days_of_work_after(entry)
        return f" (as of {self._as_of(entry)}; the journals are newer)" if is_behind else ""

    def _days_of_work_after(self, entry: Entry) -> set[date]:
        day = self._as_of(entry)
        progress = self._progress if owner_of(self._view.vault, entry) else self._general_progress
        return {line.day for line in progress if line.day and line.day > day} if day else set()

    def _as_of(self, entry: Entry) -> date | None:
        """When its status note was updated, or its snapshot written. A snapshot that someone typed has no day."""
        vault = self._view.vault
        if self._project and entry.path == self._project.status:
            receipt = receipt_of_its_words(vault, entry)
            return vault.today if receipt and stage_of(entry) else day_last_confirmed(vault, entry)
        if vault.layout.role(entry.path) is not Role.CONTEXT:
            return None
        section = (other for other in vault.note(entry.path).entries if other.headings == entry.headings)
        stamps = (other.text for other in section if other.text.startswith("Written on "))
        return next((named.day for text in stamps for named in days_in(text, vault.today)), None)

    def _item(self, section: Section, entry: Entry) -> Item:
        view = self._view
        is_given = not (
            entry in self._introducing
            or entry in self._outside_words
            or topic_listed_by(view.vault, entry)
            or is_bookkeeping(view, entry)
            or self._is_over(entry)
        )
        text = with_its_doubts(view, entry, self._doubts) if is_given else ""
        text = without_labelled_suspects(view.vault.note(entry.path).data, text)
        lead_in = lead_in_of(view, entry, self._lead_ins.get(entry)) if text else None
        return Item(
            section=section,
            label=_label(entry) + self._remark_on_its_age(entry),
            text="" if lead_in is None else indent(text, "  " if lead_in else ""),
            path=entry.path,
            lines=(entry.line, entry.last_line),
            of_project=bool(owner_of(view.vault, entry)),
            lead_in=lead_in or "",
            is_withheld=lead_in is None and entry not in self._introducing,
        )

    def _asides(self) -> Iterator[Item]:
        """Code straight under a heading, and folded blocks."""
        vault = self._view.vault
        for section, notes in ((Section.PROJECT, self._project_notes), (Section.MORE, self._memory)):
            for note in (vault.read(note.path, with_asides=True) for note in notes):
                for aside in filter(self._view.shows, note.asides):
                    lines = aside.line, aside.last_line
                    text = without_labelled_suspects(note.data, rendered_aside(note, aside))
                    yield Item(section, _label(aside), text, note.path, lines, section is Section.PROJECT)


def _label(entry: Entry) -> str:
    headings = (without_bookkeeping(heading.text) for heading in entry.headings if heading.level > 1)
    # The title of a record that Strata wrote only repeats the decision.
    told = (
        text
        for text in headings
        if number_of(text) is None or not key_words(text.partition(": ")[2].rstrip("…")) <= key_words(entry.text)
    )
    return " › ".join([name_of_note(entry.path), *told])


def _is_fresh(vault: Snapshot, entry: Entry) -> bool:
    if vault.layout.role(entry.path) is Role.INBOX:
        return True
    recorded = field_date(entry, "recorded")
    return recorded is not None and (vault.today - recorded).days <= _FRESH_DAYS
