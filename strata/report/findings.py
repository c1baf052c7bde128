"""Findings for the report: grouped by kind, the new ones first, and capped."""

import posixpath
from collections.abc import Callable, Iterable

from strata.memory.breaks import days_aged
from strata.memory.freshness import last_updated
from strata.model.finding import Code, Finding
from strata.model.results import Inspection
from strata.model.wording import counted
from strata.report.markup import capped, place, sentence
from strata.report.names import FINDINGS
from strata.vault.snapshot import Snapshot
from strata.work.life import last_day_of

_MOST = 8
_REST = " (`strata check --all` lists them)"

_EXCUSABLE = {
    "journal_coverage": (Code.DATE_INVALID,),
    "dev_status": (Code.STATUS_STALE, Code.LAYER_MISSING, Code.DATE_INVALID),
    "core_archive": (Code.CORE_STALE, Code.LAYER_MISSING, Code.DATE_INVALID),
}
"""The areas of health that an excused finding can be in, each with what else makes it warn."""
IsNew = Callable[[Finding], bool]


def is_excused(vault: Snapshot, finding: Finding) -> bool:
    """True for a day off, and for a note that is only stale because of a break or because nothing has happened."""
    if finding.code not in (Code.STATUS_STALE, Code.CORE_STALE):
        return finding.code is Code.JOURNAL_MISSING
    settings, updated, project = vault.settings, last_updated(vault, finding.path).day, vault.project_at(finding.path)
    fresh_days = settings.status_fresh_days if finding.code is Code.STATUS_STALE else settings.core_fresh_days
    last_day = last_day_of(vault, project) if project else None
    # The autopilot would have dated it, had the journals had anything for it.
    is_followed = settings.autopilot and last_day is not None
    return is_followed or days_aged(vault, updated) <= fresh_days


def to_look_at(vault: Snapshot, inspection: Inspection) -> list[Finding]:
    return [finding for finding in inspection.findings if finding.needs_attention and not is_excused(vault, finding)]


def without_the_excused(vault: Snapshot, inspection: Inspection) -> dict[str, str]:
    """The health, in which an area is `ok` if all that is wrong in it is excused."""
    codes = {finding.code for finding in to_look_at(vault, inspection)}
    excused = {area for area, own in _EXCUSABLE.items() if codes.isdisjoint(own)}
    return {area: "ok" if state == "warn" and area in excused else state for area, state in inspection.health.items()}


def by_code(findings: Iterable[Finding]) -> dict[Code, list[Finding]]:
    groups: dict[Code, list[Finding]] = {}
    for finding in findings:
        groups.setdefault(finding.code, []).append(finding)
    return groups


def title(code: Code, count: int) -> str:
    return f"{FINDINGS[code]} ({count:,})" if count > 1 else FINDINGS[code]


def items(vault: Snapshot, findings: list[Finding], is_new: IsNew) -> list[str]:
    """The list for findings of one code."""
    code = findings[0].code
    if code.startswith("link-") and len(findings) > _MOST:
        return _most_wanted(vault, findings, is_new)
    shown = sorted(findings, key=lambda finding: not is_new(finding))[:_MOST]
    return capped([_item(vault, finding, is_new) for finding in shown], _MOST, _REST, len(findings))


def _item(vault: Snapshot, finding: Finding, is_new: IsNew) -> str:
    where = f"{place(vault, finding.path, finding.line)}: " if finding.path else ""
    return f"{_flag(is_new(finding))}{where}{sentence(finding.message)}"


def _most_wanted(vault: Snapshot, findings: list[Finding], is_new: IsNew) -> list[str]:
    """One line for each thing that is missing, however many links ask for it."""
    wanted: dict[str, list[Finding]] = {}
    for finding in findings:
        wanted.setdefault(_missing_folder(vault, finding) or _missing_part(finding), []).append(finding)
    ranked = sorted(wanted.values(), key=lambda group: (not any(map(is_new, group)), -len(group)))
    lines = []
    for group in ranked[:_MOST]:
        first = next(filter(is_new, group), group[0])
        message = first.message
        if len(group) > 1 and (folder := _missing_folder(vault, first)):
            message = f"The folder “{folder}” is not in the vault. Bring it back, or remove the links."
        others = f" and {counted(len(group) - 1, 'more link')}" if len(group) > 1 else ""
        lines.append(f"{_flag(is_new(first))}{place(vault, first.path, first.line)}{others}: {sentence(message)}")
    return capped(lines, _MOST, ", less wanted (`strata links --broken` lists them)", len(wanted))


def _missing_part(finding: Finding) -> str:
    """The note, heading or block that a broken link asks for."""
    name, _, fragment = finding.subject.lower().partition("#")
    return name if finding.code is Code.LINK_MISSING_NOTE else fragment


def _missing_folder(vault: Snapshot, finding: Finding) -> str:
    """The first folder of a broken link's target, if the vault has no such folder."""
    folder, slash, _ = finding.subject.partition("#")[0].lstrip("./").partition("/")
    beside = posixpath.join(posixpath.dirname(finding.path), folder)
    known = finding.code is not Code.LINK_MISSING_NOTE or vault.layout.has(folder) or vault.layout.has(beside)
    return folder + slash if slash and not known else ""


def _flag(new: bool) -> str:
    return "**New:** " if new else ""
