"""The record of withdrawals, and the lifting of one. The record is only ever added to."""

import getpass
from collections.abc import Iterable
from contextlib import suppress
from datetime import datetime
from typing import NamedTuple

from strata.markdown.secrets import redact
from strata.model.change import Action, Care, Change
from strata.model.errors import StrataError
from strata.plans import own_notes
from strata.plans.plan import Plan
from strata.plans.restore import put_back, take_out
from strata.records.archive import WITHDRAWN, withdrawn, withdrawn_path
from strata.records.ledgers import WITHDRAWALS, Event
from strata.records.runs import Run
from strata.vault.layout import Role
from strata.vault.snapshot import Snapshot


class Signature(NamedTuple):
    who: str
    when: str
    reason: str = ""

    @classmethod
    def at(cls, now: datetime, reason: str = "", who: str = "") -> "Signature":
        """By default, that of the user who runs Strata."""
        with suppress(OSError, KeyError):
            who = who or getpass.getuser()
        return cls(who or "unknown", f"{now:%H:%M}", reason)


def lift_withdrawal(plan: Plan, name: str, signature: Signature) -> None:
    name = name.strip("` ").lower()
    records = [record for record in withdrawn(plan.vault) if record.label.withdrawal == name]
    if not records:
        raise StrataError(f"No withdrawal {name!r} is in force. {WITHDRAWALS.path(plan.vault)} lists them.")
    vault, changes = plan.vault, []
    for record in records:
        home = record.label.home
        # A journal was never edited, so it needs nothing back.
        if vault.layout.role(home.path) is Role.JOURNAL:
            continue
        if change := put_back(vault, home, record.source, private=record.private):
            changes.append(change)
            vault = vault.after([change])
    changes += [take_out(vault, records), record_events(vault, "reinstated", [name], signature)]
    plan.add(changes, [Action("reinstated", records[0].label.home.path, f"withdrawal {name}", name)])


def record_undo(plan: Plan, undone: Run, signature: Signature) -> None:
    for was, now in (("withdrawn", "reinstated"), ("reinstated", "withdrawn")):
        if actions := [action for action in undone.actions if action.kind == was]:
            change = record_events(
                plan.vault, now, [action.id for action in actions], signature._replace(reason="undo")
            )
            plan.add([change], [Action(now, action.path, action.text, action.id) for action in actions])


def keep_withdrawn(vault: Snapshot, records: Iterable[bytes]) -> Change:
    introduction = (
        "# Withdrawn entries\n\nSearch, context and suggestions skip these. `strata reinstate` brings one back."
    )
    return own_notes.append(vault, withdrawn_path(vault), WITHDRAWN, introduction, b"".join(records), Care.RECORD)


def record_events(vault: Snapshot, what: str, names: list[str], signature: Signature, scope: str = "") -> Change:
    fields = {"scope": scope, "by": signature.who, "at": signature.when, "reason": redact(signature.reason)}
    events = (Event(vault.today, what, name, fields) for name in names)
    return own_notes.enter(vault, WITHDRAWALS, *events, care=Care.OUTPUT)
