"""What the memory learned, corrected and let go, what else a run changed, and what the autopilot would have."""

from collections.abc import Iterator, Sequence
from functools import cached_property

from strata.language.sentences import sentences
from strata.markdown.quoting import excerpt, inert, wikilink
from strata.memory.budget import budget_of
from strata.memory.projects import without_its_project
from strata.memory.visibility import GENERATED_NOTE, View, quoted
from strata.model.change import CORRECTED_TO, Action
from strata.model.wording import clipped, counted
from strata.records.archive import Archived, archived_today
from strata.records.ledgers import VERDICTS
from strata.records.review_note import review_path
from strata.report.markup import capped, place
from strata.suggest.proposed.pending import sure_edits
from strata.suggest.unattended import to_archive, to_file
from strata.vault.layout import Role
from strata.vault.snapshot import Snapshot
from strata.work.status import is_old_progress

_LEARNED = ("accepted", "added", "filed")
_CORRECTED = ("rewritten", "corrected")
_MOST_LEARNED = 10
_MOST_GONE = 30
"""What left a note is named in full, since that is what its owner may miss."""
_LONGEST_LEARNED = 130
_LONGEST_GONE = 200
_SHORTEST_QUOTE = 25
_REST = " (`strata log` lists them)"
_HOW_TOLD = {
    "archived": ("Archived from", 5),
    "moved": ("Moved from MEMORY.md to", 5),
    "accepted": ("Applied to", 5),
    "refiled": ("Moved to", 5),
    "untagged": ("Made lasting in", 10),
    "hidden": ("Made private in", 2),
    "disconnected": ("Disconnected from", 1),
    "noted": ("Put in", 5),
    "closed": ("Took out of", 5),
}
_ONLY_COUNTED = ("read", "summarised", "pruned", "dated", "superseded")
_MOST_ON_ONE_LINE = 2


class Changes:
    """The actions of the runs that a report tells of, sorted by what they mean to the owner."""

    def __init__(self, vault: Snapshot, actions: Sequence[Action]) -> None:
        self._vault = vault
        self.corrected = [action for action in actions if action.kind in _CORRECTED and CORRECTED_TO in action.text]
        new_words = {action.text.partition(CORRECTED_TO)[2] for action in self.corrected}
        # An accepted offer or retirement has a `kind`, and teaches the memory nothing.
        offers = {event.id for event in VERDICTS.events(vault) if "kind" in event.fields}
        learned = [action for action in actions if action.kind in _LEARNED and action.id not in offers]
        self.learned = [action for action in learned if self._words(action) not in new_words]
        self.let_go = [action for action in actions if action.kind == "archived" and not self._is_old_progress(action)]
        told = {*learned, *self.corrected, *self.let_go}
        self.others = [action for action in actions if action not in told]

    def in_brief(self) -> str:
        """`learned 2 things, let go 1`, or nothing."""
        counts = {"learned": self.learned, "corrected": self.corrected, "let go": self.let_go}
        told = [(verb, len(actions)) for verb, actions in counts.items() if actions]
        return ", ".join(
            f"{verb} {counted(count, 'thing') if verb == told[0][0] else f'{count:,}'}" for verb, count in told
        )

    def blocks(self, told: str) -> Iterator[str]:
        """`told` is the report so far. A line that it has, as a project's news, is not given again."""
        new = (action for action in self.learned if not _is_quoted_in(told, self._words(action)))
        if learned := [self._with_its_note(clipped(self._words(action), _LONGEST_LEARNED), action) for action in new]:
            yield "\n".join(["**Learned**", "", *capped(learned, _MOST_LEARNED, _REST)])
        if self.corrected:
            pairs = ((*action.text.split(CORRECTED_TO, 1), action.path) for action in self.corrected[:_MOST_GONE])
            rows = (f"| {inert(old)} | {inert(new)} | {self._link(path, in_table=True)} |" for old, new, path in pairs)
            rest = [f"\nAnd {more:,} more{_REST}."] if (more := len(self.corrected) - _MOST_GONE) > 0 else []
            yield "\n".join(["**Corrected**", "", "| Old | New | In |", "| --- | --- | --- |", *rows, *rest])
        if gone := [self._with_its_note(self._words(action), action) for action in self.let_go]:
            how = f"To bring one back, tick it in {wikilink(review_path(self._vault), label='the review note')}."
            yield "\n".join([f"**Let go**, to the archive. {how}", "", *capped(gone, _MOST_GONE, _REST)])

    def bookkeeping(self) -> list[str]:
        """All the rest, by note."""
        by_place: dict[tuple[str, str], list[str]] = {}
        for action in self.others:
            by_place.setdefault((action.kind, action.path), []).append(action.text)
        told = ((where, texts) for where, texts in by_place.items() if where[0] not in _ONLY_COUNTED)
        lines = [_change(self._vault, *where, texts) for where, texts in told]
        return capped(lines, 20, _REST)

    def _with_its_note(self, text: str, action: Action) -> str:
        return f"{inert(text)} · {self._link(action.path)}"

    def _link(self, path: str, *, in_table: bool = False) -> str:
        vault = self._vault
        project, role = vault.project_at(path), vault.layout.role(path)
        label = f"{project.name} {role.name.lower()}" if project and role in (Role.CORE, Role.STATUS) else ""
        return wikilink(path, label=label, in_table=in_table) if vault.exists(path) else inert(path)

    def _words(self, action: Action) -> str:
        """An action may give only a title, so what was filed or archived is looked up."""
        vault = self._vault
        if record := self._record_of(action):
            is_shown = View(vault, GENERATED_NOTE).shows(record.entries[0])
            return f"{quoted(record, _LONGEST_GONE)} ({record.cause or 'unused'})" if is_shown else action.text
        if action.kind == "accepted":
            text = next((event.text for event in VERDICTS.events(vault) if event.id == action.id), action.text)
            return excerpt(without_its_project(vault, text, action.path), _LONGEST_GONE)
        entries = vault.note(action.path).entries if action.kind == "filed" and vault.exists(action.path) else ()
        filed = (entry for entry in entries if action.id and action.id in (entry.block_id, entry.id))
        return next(
            (quoted(entry, _LONGEST_GONE) for entry in filed if View(vault, GENERATED_NOTE).shows(entry)), action.text
        )

    def _record_of(self, action: Action) -> Archived | None:
        return self._archived.get(action.id) if action.kind == "archived" else None

    @cached_property
    def _archived(self) -> dict[str, Archived]:
        return {record.id: record for record in archived_today(self._vault) if record.entries}

    def _is_old_progress(self, action: Action) -> bool:
        record = self._record_of(action)
        return bool(record and is_old_progress(self._vault, record.id, record.section))


def _is_quoted_in(report: str, text: str) -> bool:
    return any(len(sentence) > _SHORTEST_QUOTE and inert(sentence) in report for sentence in sentences(text))


def _change(vault: Snapshot, kind: str, path: str, texts: list[str]) -> str:
    phrase, most = _HOW_TOLD.get(kind, (f"{kind.capitalize()} in", 5))
    verb, _, rest = phrase.partition(" ")
    named = [*map(inert, texts[:most]), *([f"and {len(texts) - most} more"] if len(texts) > most else [])]
    is_a_list = kind in _HOW_TOLD and len(texts) > _MOST_ON_ONE_LINE
    return f"**{verb}** {rest} {place(vault, path)}:" + (
        "".join(f"\n    - {name}" for name in named) if is_a_list else f" {'; '.join(named)}"
    )


def what_the_autopilot_would_do(vault: Snapshot) -> list[str]:
    """Nothing if it is on, or would do nothing."""
    if vault.settings.autopilot:
        return []
    deeds = {
        "filed": [judgement.text for judgement in to_file(vault)],
        "applied your model's edit of": [pending.suggestion.text for pending in sure_edits(vault)],
        "archived": [one.suggestion.text for one in to_archive(vault)],
    }
    lines = [
        f"- {verb} “{inert(excerpt(texts[0], 80))}”" + (f" and {len(texts) - 1} more" if texts[1:] else "")
        for verb, texts in deeds.items()
        if texts
    ]
    if any(budget_of(vault, note).needs_room for note in vault.notes(Role.MEMORY)):
        lines.append("- moved what a session needs least out of MEMORY.md, to fit its budget")
    return (
        [
            "Today it would have",
            *lines,
            "",
            "To turn it on, put `autopilot: true` in strata.yaml. `strata undo` takes back any run.",
        ]
        if lines
        else []
    )
