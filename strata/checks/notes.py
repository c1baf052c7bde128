from collections.abc import Iterator
from posixpath import basename

from strata.model.finding import Code, Finding, Severity
from strata.records.history import history_of
from strata.records.ledgers import ERASURES, VERDICTS, WITHDRAWALS
from strata.vault.layout import Role
from strata.vault.snapshot import Snapshot


def damaged_notes(vault: Snapshot) -> Iterator[Finding]:
    """What reading found: bad bytes, bad properties, merge markers and credentials. Each is one finding."""
    for path, cause in vault.disk.listing.unreadable.items():
        yield Finding(Code.NOTE_UNREADABLE, path, cause)
    for path in vault.authored:
        for problem in vault.outlines[path].problems:
            severity = Severity.ERROR if problem.code is Code.SECRET_FOUND else Severity.WARNING
            if vault.layout.is_incidental(path):
                severity = Severity.INFO
            yield Finding(problem.code, path, problem.message, problem.line, severity=severity)


def damaged_records(vault: Snapshot) -> Iterator[Finding]:
    """Strata's other notes are written anew. The archive and the ledgers are the owner's data."""
    ledgers = (ledger.path(vault) for ledger in (VERDICTS, WITHDRAWALS, ERASURES))
    for path in (*vault.paths_of(Role.ARCHIVE), *filter(vault.exists, ledgers)):
        for problem in vault.outlines[path].problems:
            if problem.code is not Code.SECRET_FOUND:
                yield Finding(problem.code, path, problem.message, problem.line)


def conflict_copies(vault: Snapshot) -> Iterator[Finding]:
    """Until someone has merged the two versions, nobody knows which one is right."""
    for path, copy in vault.disk.conflict_copies.items():
        message = (
            f"“{basename(copy)}” is a conflict copy of it. Merge the two and delete the copy; "
            f"until then it is not edited."
        )
        yield Finding(Code.NOTE_CONFLICTED, path, message, subject=basename(copy))


def damaged_history(vault: Snapshot) -> Iterator[Finding]:
    """History is not needed to run, but its loss takes an undo away."""
    for path in history_of(vault).damaged_files():
        message = (
            "This history file is damaged, so its run cannot be undone. No note is affected; "
            "`strata maintain` sets it aside."
        )
        yield Finding(Code.HISTORY_DAMAGED, path, message)
