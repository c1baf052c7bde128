"""All that the context could give, in order of need, and each once."""

from collections.abc import Iterator
from datetime import date
from itertools import chain, zip_longest
from textwrap import indent

from strata.judge.outside_words import outside_words
from strata.judge.progress import still_standing, updates_on
from strata.judge.sequels import open_topic
from strata.language.key_words import key_words
from strata.markdown.lead_ins import introduced_items
from strata.markdown.quoting import one_line
from strata.markdown.suspects import without_labelled_suspects
from strata.markdown.tags import without_bookkeeping
from strata.memory.facts import field_date
from strata.memory.freshness import last_updated
from strata.memory.index_lines import topic_listed_by
from strata.memory.projects import owner_of
from strata.memory.visibility import View, waking_agent
from strata.model.note import Entry, name_of_note
from strata.model.wording import listed
from strata.records.curation import a_round_is_due
from strata.vault.layout import Role
from strata.vault.snapshot import Project, Snapshot
from strata.waking import lately
from strata.waking.corrections import corrections
from strata.waking.excerpts import is_bookkeeping, lead_in_of, rendered_aside, with_corrections
from strata.waking.items import Item, Section, Stock
from strata.waking.ordering import Ordering
from strata.waking.overtaken import Overtaken
from strata.waking.repeats import without_repeats

_FRESH_DAYS = 7
_MOST_PROJECTS_NAMED = 10


def gathered(vault: Snapshot, project: Project | None) -> Stock:
    name = project.name if project else ""
    items = _Gathering(View(vault, waking_agent(name)), project).items()
    remarks = [*_about_missing_notes(vault, project), *([] if project else _about_the_projects(vault))]
    return Stock(items, remarks, a_round_is_due(vault, name))


def _about_missing_notes(vault: Snapshot, project: Project | None) -> Iterator[str]:
    """Else an agent would take an empty context for an empty memory."""
    own = filter(None, (project.core, project.status)) if project else ()
    for path in (*vault.paths_of(Role.MEMORY), *own):
        if not vault.note(path).readable:
            yield f"{one_line(path)} cannot be read, and is missing here."
        elif path in vault.disk.untrusted:
            yield f"OpenClaw distrusts {one_line(path)}, so it is missing here."


def _about_the_projects(vault: Snapshot) -> list[str]:
    def is_private(project: Project) -> bool:
        return any(vault.note(path).is_private for path in (project.core, project.status) if path)

    names = [one_line(project.name) for project in vault.projects if not is_private(project)]
    return [f"Each project has a context of its own: {listed(names, _MOST_PROJECTS_NAMED)}."] if names else []


class _Gathering:
    def __init__(self, view: View, project: Project | None) -> None:
        vault = view.vault
        self._view = view
        self._project = project
        self._own = [vault.note(path) for path in (project.core, project.status) if path] if project else []
        self._memory, self._snapshots = vault.notes(Role.MEMORY), vault.notes(Role.CONTEXT)
        self._lower = vault.notes(Role.INBOX, Role.TOPIC, Role.FEEDBACK)
        notes = [*self._memory, *self._own, *self._lower]
        self._lead_ins = {item: line for note in (*notes, *self._snapshots) for item, line in introduced_items(note)}
        self._introducing = set(self._lead_ins.values())
        self._updates = updates_on(view, project) if project else []
        self._general_updates = updates_on(view, None)
        self._overtaken = Overtaken(vault, project, self._updates, self._general_updates)
        ended = {entry: self._overtaken.ended_by(entry) for note in self._own for entry in note.entries}
        self._corrections = corrections(view, notes, [*self._updates, *self._general_updates], ended)
        self._ordering = Ordering(vault, self._corrections.keys(), self._lead_ins)
        self._outside = {entry for run in outside_words(vault) if not run.is_accepted for entry in run.entries}

    def items(self) -> list[Item]:
        ordering, vault = self._ordering, self._view.vault
        memory, own = (list(map(ordering.by_need, notes)) for notes in (self._memory, self._own))
        # By turns, so that a long core note does not crowd the status out.
        of_project = list(filter(None, chain.from_iterable(zip_longest(*own))))
        in_memory, lower = list(chain.from_iterable(memory)), ordering.by_use(self._lower)
        rest = sorted([*in_memory, *lower], key=lambda entry: entry in self._corrections and not self._has_news(entry))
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
        return [*without_repeats(from_notes, list(self._lately()), self._known), *self._asides()]

    @property
    def _known(self) -> frozenset[str]:
        return key_words(self._project.name if self._project else "")

    def _is_open_work(self, entry: Entry) -> bool:
        return self._view.vault.layout.role(entry.path) is Role.STATUS and bool(open_topic(entry))

    def _has_news(self, entry: Entry) -> bool:
        return self._corrections[entry].kind == "superseded"

    def _lately(self) -> Iterator[Item]:
        status = self._project.status if self._project else None
        since = last_updated(self._view.vault, status).day if status else date.min
        news = [update for update in self._updates if update.day >= since]
        yield from lately.items_of(still_standing(news, self._known), of_project=True)
        remark = ", with no project named" if self._project else ""
        yield from lately.items_of(still_standing(self._general_updates, self._known), of_project=False, remark=remark)

    def _item(self, section: Section, entry: Entry) -> Item:
        view = self._view
        is_given = not (
            entry in self._introducing
            or entry in self._outside
            or topic_listed_by(view.vault, entry)
            or is_bookkeeping(view, entry)
            or self._overtaken.is_over(entry)
        )
        text = with_corrections(view, entry, self._corrections) if is_given else ""
        text = without_labelled_suspects(view.vault.note(entry.path).data, text)
        lead_in = lead_in_of(view, entry, self._lead_ins.get(entry)) if text else None
        return Item(
            section=section,
            label=_label(entry) + self._overtaken.remark_on(entry),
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
        for section, notes in ((Section.PROJECT, self._own), (Section.MORE, self._memory)):
            for note in (vault.read(note.path, with_asides=True) for note in notes):
                for aside in filter(self._view.shows, note.asides):
                    lines = aside.line, aside.last_line
                    text = without_labelled_suspects(note.data, rendered_aside(note, aside))
                    yield Item(section, _label(aside), text, note.path, lines, section is Section.PROJECT)


def _label(entry: Entry) -> str:
    headings = (without_bookkeeping(heading.text) for heading in entry.headings if heading.level > 1)
    return " › ".join([name_of_note(entry.path), *headings])


def _is_fresh(vault: Snapshot, entry: Entry) -> bool:
    if vault.layout.role(entry.path) is Role.INBOX:
        return True
    recorded = field_date(entry, "recorded")
    return recorded is not None and (vault.today - recorded).days <= _FRESH_DAYS
