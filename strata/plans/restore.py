"""Brings an archived entry or a lost anchor back under its heading."""

from msgspec.structs import replace

from strata.markdown.definitions import with_definitions
from strata.markdown.entries import read_note
from strata.markdown.extent import source_of
from strata.markdown.quoting import excerpt
from strata.markdown.tags import renewals
from strata.memory.anchors import lost_anchors
from strata.memory.lookup import matching, the_one
from strata.memory.old_tags import old_tags, without_its_old_tag
from strata.memory.private_copies import is_private_record
from strata.memory.visibility import quoted, require_not_withdrawn
from strata.model.change import Action, Care, Change, Splice, Step, spliced
from strata.model.errors import StrataError
from strata.model.home import Home
from strata.plans import arrivals, own_notes
from strata.plans.plan import Plan
from strata.plans.returning import spare_what_returns
from strata.records.archive import Archived, archived
from strata.records.state import Anchor
from strata.vault.layout import Role
from strata.vault.modes import closed_in
from strata.vault.snapshot import Snapshot


def bring_back(plan: Plan, typed: str) -> None:
    vault = plan.vault
    candidates: list[Archived | Anchor] = [*archived(vault), *lost_anchors(vault)]
    found = the_one(typed, matching(typed, candidates, _names), _described, "archived entry or lost anchor")
    require_not_withdrawn(vault, found.text)
    step = bringing_back(vault, found)
    plan.add(step.changes, step.actions)
    spare_what_returns(plan)


def bringing_back(vault: Snapshot, found: Archived | Anchor) -> Step:
    if isinstance(found, Anchor):
        home, source, removal = found.home, found.source.encode(), None
    else:
        home, removal = found.label.home, take_out(vault, [found])
        source = without_its_old_tag(found) if found in old_tags(vault).expired else found.source
    is_private = found.private if isinstance(found, Anchor) else is_private_record(vault, found)
    changes = put_back(vault, home, _used_today(vault, home, source), private=is_private), removal
    action = Action("restored", vault.present_path(home.path), quoted(found, 60), found.id)
    return Step(tuple(filter(None, changes)), (action,))


def let_go(plan: Plan, typed: str) -> None:
    anchor = the_one(typed, matching(typed, lost_anchors(plan.vault), _names), _described, "lost anchor")
    plan.released.append(anchor.id)
    plan.tell(Action("dismissed", anchor.home.path, quoted(anchor, 60), anchor.id))


def put_back(vault: Snapshot, home: Home, source: bytes, *, private: bool) -> Change | None:
    """Nothing, if the note holds these very lines already."""
    home = replace(home, path=vault.present_path(home.path))
    # The archive is a note, which anyone can edit; it must not steer a write out of the vault.
    hidden = any(part.startswith(".") or not part for part in home.path.split("/"))
    if hidden or not home.path.lower().endswith(".md") or vault.layout.role(home.path) is Role.TARGET_ONLY:
        raise StrataError(f"The entry claims to come from {home.path!r}, which is no memory note.")
    note = vault.note(home.path) if vault.exists(home.path) else read_note(home.path, b"")
    if any(with_definitions(note, source_of(note, entry)).split() == source.split() for entry in note.entries):
        return None
    change = own_notes.add_to(vault, note, *arrivals.back_home(note, home, source.decode(), private=private))
    # The mode of a note that is gone is not known.
    return change if vault.exists(home.path) else replace(change, closed=closed_in(vault, vault.paths_of(Role.ARCHIVE)))


def take_out(vault: Snapshot, records: list[Archived]) -> Change:
    """Removes records from the one archive note that holds them."""
    note = vault.note(records[0].path)
    return Change(note.path, note.data, tuple(Splice(record.start, record.end) for record in records), Care.RECORD)


def _used_today(vault: Snapshot, home: Home, source: bytes) -> bytes:
    """The lines with today in each `last_used` tag and no ⚡, or the next run would archive them again."""
    indent = len(source) - len(source.lstrip(b" \t"))
    tags = [tag for entry in read_note(home.path, source[indent:]).entries for tag in entry.last_used]
    return source[:indent] + spliced(source[indent:], renewals(tags, vault.today))


def _names(found: Archived | Anchor) -> tuple[list[str], str]:
    if isinstance(found, Anchor):
        return [found.id, found.block_id], found.text
    ids = [name for entry in found.entries for name in (entry.id, entry.block_id)]
    return ids, " ".join(entry.text for entry in found.entries)


def _described(found: Archived | Anchor) -> str:
    where = f"lost from {found.home.path}" if isinstance(found, Anchor) else f"archived on {found.label.day}"
    return f"{found.id}  {where}  {excerpt(found.text, 70)}"
