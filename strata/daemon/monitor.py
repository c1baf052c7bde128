"""Keeps a check of the vault current, and its last good settings."""

import logging
from contextlib import suppress

from strata.commands.undo import undo_what_is_ticked
from strata.model.errors import LockedError, StrataError
from strata.model.finding import Finding
from strata.model.results import Inspection
from strata.plans.plan import Plan
from strata.plans.settle import act_on_ticks
from strata.plans.shortcuts import ticked_undos
from strata.records.formats import read_record
from strata.records.history import RUNS, STATES, History, history_of
from strata.records.review_note import pending_ticks
from strata.records.state import State
from strata.report.inspection import inspect
from strata.run import due
from strata.run.change import change
from strata.run.session import Session, plain_errors
from strata.run.synced_copy import why_to_hold_off
from strata.search.index import with_index
from strata.suggest.shortcuts import Deed
from strata.vault.snapshot import Snapshot

log = logging.getLogger("strata")


class Monitor:
    def __init__(self, session: Session) -> None:
        self.session = session
        self.inspection: Inspection | None = None
        self.settings_error = ""
        self.vault_error = ""
        self._fingerprint = 0
        self._told: set[tuple[str, str, str]] = set()
        self._index_is_behind = False
        self._ticks_wait = False
        self._busy_targets: list[str] = []
        """The notes that were being edited when the ticks were last tried."""

    def start(self) -> None:
        """The first check. A vault that cannot be read at the start is an error, not something to wait for."""
        self.recheck()
        if self.vault_error:
            raise StrataError(self.vault_error)
        self._told = set(History(self.session.root).state.findings)

    def is_outdated(self) -> bool:
        return bool(self.vault_error) or not self.inspection or self.inspection.date != self.session.now().date()

    def recheck(self, *, force: bool = False) -> bool:
        """Whether anything had changed. Only changed notes are parsed."""
        errors = self.settings_error, self.vault_error
        try:
            with plain_errors():
                vault = self._snapshot()
                fingerprint = _fingerprint(vault)
                changed = force or fingerprint != self._fingerprint
                if changed:
                    self.inspection, self._fingerprint = inspect(vault), fingerprint
                    self._ticks_wait, self._busy_targets = self._has_ticks(vault), []
                    self._index_is_behind = True
            self.vault_error = ""
        except StrataError as error:
            self.vault_error, changed = str(error), False
        for before, now in zip(errors, (self.settings_error, self.vault_error), strict=True):
            if now and now != before:
                log.error("%s", now)
            elif before and not now:
                log.info("Fixed: %s", before)
        return changed or errors != (self.settings_error, self.vault_error)

    def act_on_ticks(self) -> None:
        """A tick should not have to wait for tomorrow. The review note is left as it is: someone may still be in it."""
        session = self.session
        is_held_up = self._busy_targets and all(map(session.is_being_edited, self._busy_targets))
        if not self._ticks_wait or is_held_up:
            return

        def planner(plan: Plan) -> None:
            act_on_ticks(plan)
            self._ticks_wait, self._busy_targets = bool(plan.deferred), plan.deferred

        try:
            undo_what_is_ticked(session, session.is_being_edited)
            outcome = change(session, "review", planner, patience=0, is_busy=session.is_being_edited)
        except LockedError:
            return
        except StrataError:
            # Whatever puts that right changes the vault, and the ticks are tried again then.
            self._ticks_wait = False
            return
        if outcome.changes:
            log.info("Acted on %d ticked suggestions.", len(outcome.changes))

    def warm_the_index(self) -> bool:
        """Spares the next search the wait for what has changed. True if there was such a change."""
        was_behind, self._index_is_behind = self._index_is_behind, False
        if was_behind:
            # A vault that cannot be read is the next check's to report.
            with suppress(StrataError):
                with_index(self.session.snapshot(), lambda database: None)
        return was_behind

    def take_news(self) -> list[Finding]:
        """The warnings that nobody has been told of."""
        findings = self.inspection.findings if self.inspection else ()
        current = [finding for finding in findings if finding.needs_attention]
        news = [finding for finding in current if finding.key not in self._told]
        self._told = {finding.key for finding in current}
        return news

    def _snapshot(self) -> Snapshot:
        """With the settings on disk if they are good, else with the last that were."""
        try:
            session = Session.open(self.session.root)
            vault = session.snapshot()
            _ = vault.layout
        except StrataError as error:
            vault = self.session.snapshot()
            self.settings_error = f"{error} The last good settings are in use."
            return vault
        if session.settings != self.session.settings:
            log.info("The settings changed.")
        self.session, self.settings_error = session, ""
        return vault

    def _has_ticks(self, vault: Snapshot) -> bool:
        with suppress(StrataError):
            is_due_here = due.is_maintainer(self.session.settings) and not why_to_hold_off(vault, unattended=True)
            # An undo's tick stays until the note is written anew.
            return is_due_here and bool(
                ticked_undos(vault) or any(tick.deed != Deed.UNDO for tick in pending_ticks(vault))
            )
        return False


def news_of(session: Session, inspection: Inspection) -> list[Finding]:
    """The warnings of the run just finished that the run before did not have."""
    states = History(session.root).files(STATES)
    before = read_record(session.root / states[-2], State) if len(states) > 1 else None
    known = set(before.findings if before else ())
    return [finding for finding in inspection.findings if finding.needs_attention and finding.key not in known]


def _fingerprint(vault: Snapshot) -> int:
    """Of all that a check depends on."""
    disk = vault.disk
    others = (
        frozenset(disk.listing.attachments),
        frozenset(disk.listing.unreadable),
        *history_of(vault).files(RUNS)[-1:],
    )
    return hash((disk.fingerprint or disk.scanned_ns, others, vault.today))
