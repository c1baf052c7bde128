"""Takes Strata's own `last_used` tags off lasting entries, and brings back those that were archived for having one."""

from strata.memory.old_tags import UNTAGGED, old_tags, tag_of_stratas, without_its_old_tag
from strata.memory.private_copies import is_private_record
from strata.memory.visibility import name_of, quoted
from strata.model.change import Action, Splice, Step
from strata.plans.plan import Plan, edit
from strata.plans.restore import put_back, take_out
from strata.suggest.offers import wrongly_expired
from strata.vault.layout import STRATA
from strata.vault.snapshot import Snapshot


def drop_old_tags(plan: Plan) -> None:
    for note in plan.vault.notes(*STRATA):
        tagged = [entry for entry in note.entries if entry in old_tags(plan.vault).entries]
        spans = filter(None, (tag_of_stratas(note, entry) for entry in tagged))
        actions = [Action(UNTAGGED, note.path, name_of(entry), entry.id) for entry in tagged]
        plan.attempt([edit(note, *(Splice(*span) for span in spans))], actions)


def restoration(vault: Snapshot) -> Step:
    """Each goes back to its place without its tag."""
    records, changes = wrongly_expired(vault), []
    for record in records:
        source = without_its_old_tag(record)
        if change := put_back(vault, record.label.home, source, private=is_private_record(vault, record)):
            changes.append(change)
            vault = vault.after([change])
    for path in dict.fromkeys(record.path for record in records):
        changes.append(take_out(vault, [record for record in records if record.path == path]))
    actions = (Action("restored", record.label.home.path, quoted(record, 60), record.id) for record in records)
    return Step(tuple(changes), tuple(actions))
