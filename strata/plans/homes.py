"""Where a capture is filed: with the entry that it replaces, or else by its kind and its project."""

from strata.language.days import days_in
from strata.language.signals import Signal
from strata.markdown.quoting import excerpt, plain
from strata.memory.filing import (
    FACTS,
    GENERAL,
    NOTES,
    SHELVES,
    STEPS,
    Destination,
    destinations,
    safe_name,
    takes_entries,
)
from strata.model.note import Entry
from strata.model.statement import Kind
from strata.statements.kinds import holds_for_a_while
from strata.vault.layout import STRATA, Role
from strata.vault.snapshot import Project, Snapshot

_ENDS_WITHIN_A_MONTH = Signal("ends_within_a_month")
_KINDS = {"preference": Kind.RULE, "decision": Kind.DECISION, "lesson": Kind.LESSON}
_LONGEST_NAME = 60


def home_for(vault: Snapshot, capture: Entry, project: Project | None) -> Destination:
    """A public entry passes a private note by."""
    kind = _KINDS.get(capture.fields.get("kind", ""), Kind.FACT)
    *higher, lowest = destinations(vault, capture, kind, project, GENERAL if kind is Kind.FACT else SHELVES[kind].note)
    if _is_a_rule_for_a_while(capture):
        # Under Preferences it would be pinned for good.
        higher = [home._replace(sections=FACTS) for home in higher]
    homes = filter(None, [_of_the_replaced(vault, capture), _of_a_procedure(vault, capture), *higher])
    return next((home for home in homes if takes_entries(vault, home.path, private=capture.private)), lowest)


def is_passing(vault: Snapshot, capture: Entry) -> bool:
    """True for a state, and for a rule that ends within weeks and names no day. Only these are tagged to decay."""
    if capture.fields.get("kind") == "state":
        return True
    ends_soon = _is_a_rule_for_a_while(capture) and bool(_ENDS_WITHIN_A_MONTH.search(plain(capture.text)))
    return ends_soon and not days_in(capture.text, vault.today)


def _is_a_rule_for_a_while(capture: Entry) -> bool:
    return capture.fields.get("kind") == "preference" and holds_for_a_while(capture.text)


def replaced_by(vault: Snapshot, capture: Entry) -> Entry | None:
    """The filed entry, even if other captures came between the two."""
    if "replaces" not in capture.fields:
        return None
    waiting = {entry.id: entry.fields.get("replaces", "") for entry in vault.entries(Role.INBOX)}
    name = capture.fields["replaces"]
    while name in waiting:
        name = waiting.pop(name)
    entries = vault.entries(*STRATA, Role.TOPIC, Role.PROCEDURE, Role.FEEDBACK)
    return next((entry for entry in entries if entry.id == name), None)


def _of_the_replaced(vault: Snapshot, capture: Entry) -> Destination | None:
    """Unless the capture was given a kind or a project of its own."""
    old = replaced_by(vault, capture)
    if not old or capture.fields.get("kind") in (*_KINDS, "procedure"):
        return None
    owner = vault.project_at(old.path)
    if capture.fields.get("project", "") != (owner.name if owner else old.fields.get("project", "")):
        return None
    return Destination(old.path, (old.section,) if old.section else NOTES)


def _of_a_procedure(vault: Snapshot, capture: Entry) -> Destination | None:
    if capture.fields.get("kind") != "procedure":
        return None
    title = "Private" if capture.private else excerpt(capture.text, _LONGEST_NAME).partition(": ")[0]
    return Destination(vault.layout.spelled(f"{vault.layout.paths.procedures}/{safe_name(title)}.md"), STEPS)
