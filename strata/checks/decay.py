from collections.abc import Iterator

from strata.memory.ageing import Aged, Fate, ages, fault_of
from strata.memory.visibility import name_of
from strata.model.finding import Code, Finding, Severity
from strata.vault.layout import STRATA
from strata.vault.snapshot import Snapshot


def unused_entries(vault: Snapshot) -> Iterator[Finding]:
    """What is never used crowds out what is. An entry is marked first, and archived later."""
    for path, tagged in ages(vault).items():
        if braked := sum(len(vault.note(path).family(aged.entry)) for aged in tagged if aged.fate is Fate.BRAKED):
            message = (
                f"{braked} entries expired at once, which is most of the note, so none was archived. "
                "If the date is right and they should go, run `strata maintain --force`."
            )
            yield Finding(Code.ARCHIVE_HELD, path, message)
        yield from (_finding(vault, aged) for aged in tagged if aged.fate is not Fate.FRESH)


def invalid_dates(vault: Snapshot) -> Iterator[Finding]:
    """A guessed date could archive an entry that is in use, so an entry with a bad one stays."""
    for entry in vault.entries(*STRATA):
        for tag in entry.last_used:
            if fault := fault_of(tag, vault.today):
                message = (
                    f"The last_used date of “{name_of(entry)}” {fault}. Write it as {vault.today}; "
                    f"until then the entry stays."
                )
                yield Finding(Code.DATE_INVALID, entry.path, message, tag.line, name_of(entry))


def _finding(vault: Snapshot, aged: Aged) -> Finding:
    entry = aged.entry
    code, severity = Code.ENTRY_EXPIRED, Severity.INFO
    if aged.fate is Fate.RARELY_USED:
        code, advice = Code.ENTRY_RARELY_USED, f"It is archived after {vault.settings.auto_archive_days}."
    elif aged.fate is Fate.STAYS:
        advice = f"It stays, because {aged.reason}."
    elif aged.fate is Fate.BRAKED:
        advice = "It stays, because most of its note expired at once."
    else:
        severity = Severity.WARNING
        advice = f"`strata maintain` archives it; `strata touch {entry.id}` keeps it."
    message = f"“{name_of(entry)}” has not been used for {aged.idle} days. {advice}"
    return Finding(code, entry.path, message, entry.line, name_of(entry), severity)
