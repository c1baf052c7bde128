"""Keeps a status note's Now, Next, Blockers and Milestones current: by the journals, or as an agent says."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from strata.language.key_words import key_words, share_of
from strata.language.words import phrase_key
from strata.markdown.parts import Part, parts_of
from strata.markdown.quoting import as_entry, excerpt, one_line, plain
from strata.markdown.removal import removal_of_parts
from strata.markdown.tags import last_used_tag, without_bookkeeping
from strata.memory.decisions import link_to_record, record_above
from strata.memory.filing import takes_entries
from strata.memory.freshness import last_updated
from strata.memory.lifetimes import lifetimes
from strata.memory.sections import section_of
from strata.memory.sources import has_a_trace_of, lines_at, receipt_of_its_words, source_of_entry
from strata.memory.visibility import SUGGESTION, View, quoted
from strata.model.change import Action, Care, Change
from strata.model.errors import EditRefusedError, StrataError
from strata.model.note import Entry, Note
from strata.model.statement import Statement
from strata.plans import arrivals, own_notes
from strata.plans.capture import require_writable
from strata.plans.decay import add_to_archive
from strata.plans.plan import Plan, edit, objection_to
from strata.plans.properties import updated_today
from strata.plans.scaffold import missing_notes_of
from strata.plans.write_up import as_an_item
from strata.records.archive import Label, format_record
from strata.records.following import Following, followings
from strata.records.history import history_of
from strata.records.ledgers import Event
from strata.records.receipts import SOURCES, Receipt
from strata.statements.reading import statement_of_text
from strata.statements.store import entry_of
from strata.timeline.relations import MOST
from strata.vault.snapshot import Project, Snapshot
from strata.work.life import last_day_of
from strata.work.reversals import record_behind
from strata.work.status import (
    Stage,
    kept_lines,
    stage_called,
    stage_of,
    standing_work,
    status_update,
    told_until,
    wording_of,
)

_MOST_LINES_OF_A_LIST = 30


def follow_the_journals(plan: Plan) -> None:
    for project in plan.vault.projects:
        vault, path = plan.vault, project.status
        if not path or not takes_entries(vault, path) or not (last_day := last_day_of(vault, project)):
            continue
        arriving, over = status_update(View(vault, SUGGESTION), project)
        spared = history_of(vault).spared
        arriving = {line: stage for line, stage in arriving.items() if line.key not in spared}
        over = [entry for entry in over if spared.isdisjoint(lifetimes(vault).ids(entry))]
        is_behind = last_updated(vault, path).day < last_day
        if (arriving or over or is_behind) and plan.may_edit([path]):
            with plan.reporting_refusals():
                lines = [_copy_of(vault, project, line, stage) for line, stage in arriving.items()]
                first = [] if followings(vault, project) else [Following(vault.today, path, told_until(vault, project))]
                plan.attempt(_rewriting(vault, path, lines, over, first), _actions(path, lines, over))


def set_progress(plan: Plan, name: str, lists: Mapping[Stage, Sequence[str]]) -> None:
    """Each list takes the place of the lines in its section that are not the owner's."""
    project = plan.vault.project(name)
    if not lists:
        raise StrataError("Give at least one of `now`, `next`, `blocked` and `done`. An empty list clears its section.")
    if not project.status:
        plan.add(missing_notes_of(plan.vault, project.name))
    vault, project = plan.vault, plan.vault.project(name)
    path = project.status or ""
    if not takes_entries(vault, path):
        raise StrataError(f"{path} is private or a plugin's note, so nothing was written.")
    wanted = [line for stage, texts in lists.items() for line in _said(vault, project, stage, texts)]
    keys = {(line.stage, phrase_key(plain(line.text))) for line in wanted}
    there = {entry: (stage_of(entry), phrase_key(plain(entry.text))) for entry in vault.note(path).entries}
    # One that is said again is written again, so that it counts from today and as the agent's.
    done = [key_words(line.text) for line in wanted if line.stage is Stage.MILESTONES]
    over = [entry for entry in kept_lines(vault, project) if stage_of(entry) in lists or _is_among(entry.text, done)]
    staying = {there[entry] for entry in there if entry not in over}
    lines = [line for line in wanted if (line.stage, phrase_key(plain(line.text))) not in staying]
    passed = (
        line.key
        for line, stage in standing_work(View(vault, SUGGESTION), project).items()
        if (stage in lists and line.day == vault.today) or _is_among(wording_of(line), done)
    )
    sections = tuple(stage.name.lower() for stage in lists)
    following = Following(vault.today, path, told_until(vault, project), sections, tuple(passed))
    gone = [entry for entry in over if there[entry] not in keys]
    plan.add(_rewriting(vault, path, lines, over, [following]), _actions(path, lines, gone))


def _is_among(text: str, done: Sequence[frozenset[str]]) -> bool:
    return any(share_of(key_words(text), words) >= MOST for words in done)


class _Line(NamedTuple):
    stage: Stage
    text: str
    item: str
    source: Entry | None = None
    copies: str = ""


def _copy_of(vault: Snapshot, project: Project, line: Statement, stage: Stage) -> _Line:
    text = wording_of(line)
    item = as_an_item(vault, vault.note(project.status or ""), text, [line.path])
    return _Line(stage, text, item + _marks(vault, project, line, stage), entry_of(vault, line), line.key)


def _said(vault: Snapshot, project: Project, stage: Stage, texts: Sequence[str]) -> Iterator[_Line]:
    if len(texts) > _MOST_LINES_OF_A_LIST:
        raise StrataError(f"A list may have up to {_MOST_LINES_OF_A_LIST} lines, so nothing was written.")
    for text in dict.fromkeys(re.sub(r"^[-*+] (?:\[.\] )?", "", one_line(text)) for text in texts if text.strip()):
        require_writable(vault, text, project.name)
        if line := statement_of_text(vault, as_entry(text), project.status or ""):
            yield _Line(stage, text, f"- {as_entry(text)}{_marks(vault, project, replace(line, line=0), stage)}")


def _marks(vault: Snapshot, project: Project, line: Statement, stage: Stage) -> str:
    """The link to the decision that it rests on and, for finished work, the tag by which it decays."""
    decision = record_behind(vault, project, line)
    heading = record_above(decision) if decision else None
    link = f" (decision: {link_to_record(decision.path, heading.text)})" if decision and heading else ""
    return f"{link} {last_used_tag(vault.today)}" if stage is Stage.MILESTONES else link


def _rewriting(
    vault: Snapshot, path: str, lines: Sequence[_Line], over: Sequence[Entry], said: Sequence[Following]
) -> list[Change]:
    """Wherever it is cut short, no word is lost and no new line lacks its receipt."""
    changes = _departure(vault, path, over, {phrase_key(plain(line.text)) for line in lines})
    events = [following.as_event() for following in said]
    for stage in Stage:
        if arriving := [line for line in lines if line.stage is stage]:
            before = vault.after(changes)
            changes.append(_arrival(before, before.note(path), arriving))
            events += _receipts(before, vault.after(changes).note(path), arriving)
    changes.append(updated_today(vault.after(changes), path))
    return [own_notes.enter(vault, SOURCES, *events), *changes] if events else changes


def _arrival(vault: Snapshot, note: Note, lines: Sequence[_Line]) -> Change:
    stage = lines[0].stage
    sections = (part for part in parts_of(note).walk() if part.heading and stage_called(part.text) is stage)
    label = next(filter(None, map(section_of, sections)), stage.value[0])
    splices = arrivals.in_section_called(note, label, "\n".join(line.item for line in lines))
    return own_notes.add_to(vault, note, *splices, sources={line.source.path for line in lines if line.source})


def _receipts(before: Snapshot, note: Note, lines: Sequence[_Line]) -> Iterator[Event]:
    written = {entry.text: entry for entry in note.entries if stage_of(entry) is lines[0].stage}
    for line in lines:
        if entry := written.get(without_bookkeeping(line.item.removeprefix("- "))):
            family = before.note(line.source.path).family(line.source) if line.source else ()
            sources = (member for member in family if member is line.source or has_a_trace_of(entry, member))
            yield Receipt(
                before.today, entry.id, entry.path, tuple(map(source_of_entry, sources)), copies=line.copies
            ).as_event()


def _departure(vault: Snapshot, path: str, over: Sequence[Entry], said_again: set[str]) -> list[Change]:
    """Only words that stand nowhere else go to the archive. Most are copies of a journal's."""
    note = vault.note(path)
    if not (parts := [part for part in parts_of(note).walk() if part.entry in over]):
        return []
    removal = edit(note, *removal_of_parts(note, parts))
    if cause := objection_to(vault, removal):
        raise EditRefusedError(path, cause)
    unique = (
        part for part in parts if phrase_key(plain(part.text)) not in said_again and not _is_in_a_journal(vault, part)
    )
    records = [format_record(Label(part.home(), vault.today), part.source(), "finished") for part in unique]
    return [*([add_to_archive(vault, records)] if records else []), replace(removal, care=Care.RECORD)]


def _is_in_a_journal(vault: Snapshot, part: Part) -> bool:
    receipt = receipt_of_its_words(vault, part.entry) if part.entry else None
    is_only_its_words = without_bookkeeping(part.source().decode()).endswith(part.text)
    return bool(receipt and receipt.copies and is_only_its_words and any(lines_at(vault, receipt.sources)))


def _actions(path: str, lines: Sequence[_Line], over: Sequence[Entry]) -> list[Action]:
    arrived = (Action("noted", path, f"{line.stage.value[0]}: {excerpt(line.text, 80)}", line.copies) for line in lines)
    left = (Action("closed", path, f"{entry.section}: {quoted(entry, 80)}", entry.id) for entry in over)
    return [*left, *arrived] or [Action("dated", path, "it is up to date")]
