"""How long each tagged entry has gone unused, and what that means for it."""

from datetime import date
from enum import Enum, auto
from typing import NamedTuple

from strata.links.resolver import ResolvedLink, heading_key, links_of
from strata.markdown.lead_ins import introduces_a_block
from strata.memory.anchors import is_pinned
from strata.memory.breaks import days_aged
from strata.memory.index_lines import topic_listed_by
from strata.memory.lifetimes import lifetimes
from strata.memory.old_tags import old_tags
from strata.memory.uses import block_named, uses
from strata.model.note import Entry, Form, LastUsed, Note
from strata.model.settings import Settings
from strata.records.history import history_of
from strata.vault.layout import STRATA
from strata.vault.snapshot import Snapshot, remembered


class Fate(Enum):
    FRESH = auto()
    RARELY_USED = auto()
    LEAVES = auto()
    STAYS = auto()
    """Expired, and kept for the reason given."""
    BRAKED = auto()
    """Expired, with too many others."""


class Aged(NamedTuple):
    entry: Entry
    tag: LastUsed
    """Its own newest."""
    used: date
    """The date that this tag should have."""
    idle: int
    """Days since it, or anything in it, was used, less those of breaks."""
    fate: Fate
    reason: str = ""


@remembered
def ages(vault: Snapshot) -> dict[str, list[Aged]]:
    """By note. Pinned entries, those with a bad date and those that leave inside another are not among them."""
    notes = [note for note in vault.notes(*STRATA) if any(entry.last_used for entry in note.entries)]
    if not notes:
        return {}
    inbound: dict[str | None, list[ResolvedLink]] = {note.path: [] for note in notes}
    for link in links_of(vault):
        if "#" in link.target and (path := vault.layout.first_name(link.resolved)) in inbound:
            inbound[path].append(link)
    return {note.path: _with_brake(vault, note, _ages(vault, note, inbound[note.path])) for note in notes}


def fault_of(tag: LastUsed, today: date) -> str:
    return "is in the future" if tag.day and tag.day > today else tag.fault


def _ages(vault: Snapshot, note: Note, inbound: list[ResolvedLink]) -> list[Aged]:
    settings, today = vault.settings, vault.today
    used = _last_uses(vault, note)
    kept = _reasons_to_keep(vault, note, inbound)
    held = _held(vault, note)
    aged: list[Aged] = []
    settled_until = 0
    """The end of the last entry whose fate is that of its children too."""
    for entry in note.entries:
        if entry not in used or entry.start < settled_until or is_pinned(entry, settings):
            continue
        if entry in old_tags(vault).entries:
            continue
        family = note.family(entry)
        if any(fault_of(tag, today) for member in family for tag in member.last_used):
            continue
        idle = days_aged(vault, max(used[member] for member in family if member in used))
        fate = Fate.RARELY_USED if idle > settings.stale_warning_days else Fate.FRESH
        reason = ""
        if idle > settings.auto_archive_days:
            reason = next((kept[member] for member in family if member in kept), "")
            if until := next((held[member] for member in family if member in held), None):
                reason = f"an undo brought it back, so it is held until {until}"
            fate = Fate.STAYS if reason else Fate.LEAVES
            # What leaves takes its children along; what is held or linked to keeps them.
            if not reason or entry in held or entry in kept:
                settled_until = entry.end
        newest_tag = max(entry.last_used, key=lambda tag: tag.day or date.min)
        aged.append(Aged(entry, newest_tag, used[entry], idle, fate, reason))
    return aged


def _held(vault: Snapshot, note: Note) -> dict[Entry, date]:
    """What an undo brought back, and the last day on which it is left alone."""
    holds = history_of(vault).held(vault.today, vault.settings.undo_hold_days)
    if not holds:
        return {}
    return {entry: holds[name] for entry in note.entries for name in lifetimes(vault).ids(entry) if name in holds}


def _last_uses(vault: Snapshot, note: Note) -> dict[Entry, date]:
    """For each tagged entry. The use of an untagged child counts for the entry that it would leave with."""
    used: dict[Entry, date] = {}
    for entry in note.entries:
        if bearer := next((outer for outer in entry.lineage() if outer.last_used), None):
            tagged = (tag.day for tag in entry.last_used if tag.day)
            used[bearer] = max([used.get(bearer, date.min), *tagged, *uses(vault).days(entry)])
    return used


def _reasons_to_keep(vault: Snapshot, note: Note, inbound: list[ResolvedLink]) -> dict[Entry, str]:
    blocks = {block_named(link): link.path for link in inbound}
    headings = {heading_key(link.target.rpartition("#")[2]): link.path for link in inbound}
    reasons = {}
    for entry in note.entries:
        linked_from = [blocks.get(entry.block_id)] if entry.block_id else []
        if section := next((outer for outer in entry.lineage() if outer.kind is Form.SECTION), None):
            inside = (heading for heading in entry.headings if heading.start >= section.start)
            linked_from += [headings.get(heading_key(heading.text)) for heading in inside]
        if source := next(filter(None, linked_from), None):
            reasons[entry] = f"{source} links to it"
            if not entry.text:
                reasons |= dict.fromkeys(_block_above(note, entry), reasons[entry])
        elif is_pinned(entry, vault.settings):
            reasons[entry] = "it holds a pinned entry"
        elif topic_listed_by(vault, entry):
            reasons[entry] = "its note would no longer be listed"
        elif not entry.parent and introduces_a_block(note, entry):
            reasons[entry] = "what follows it would mean something else alone"
    return reasons


def _block_above(note: Note, lone_id: Entry) -> list[Entry]:
    """An id on a line of its own names the whole list, table or paragraph above it."""
    block: list[Entry] = []
    for entry in reversed(note.entries[: lone_id.index]):
        if block:
            is_same_list_or_table = entry.kind is block[0].kind and entry.kind is not Form.PARAGRAPH
            if not is_same_list_or_table or entry.headings != lone_id.headings:
                break
        block.append(entry)
    return block


def is_too_much(settings: Settings, leaving: int, entries: int) -> bool:
    """To archive from one note with nobody looking."""
    return leaving > settings.brake_entries and leaving / entries > settings.brake_share


def _with_brake(vault: Snapshot, note: Note, ages: list[Aged]) -> list[Aged]:
    """A wrong clock, or tags that nobody kept up, can expire most of a note. Then a person should decide."""
    leaving = sum(len(note.family(aged.entry)) for aged in ages if aged.fate is Fate.LEAVES)
    if not is_too_much(vault.settings, leaving, len(note.entries)):
        return ages
    return [aged._replace(fate=Fate.BRAKED) if aged.fate is Fate.LEAVES else aged for aged in ages]
