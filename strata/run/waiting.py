"""Edits of the notes that OpenClaw guards. Strata does not make them: they wait in a note of its own, as a diff."""

import posixpath
import re
from datetime import timedelta

from strata.markdown.secrets import redact
from strata.markdown.tags import without_bookkeeping
from strata.model.change import Care, digest_of
from strata.model.finding import Code, Finding, Severity
from strata.model.note import Note
from strata.plans import own_notes
from strata.plans.plan import Plan
from strata.records.generated_notes import generated_note, is_as_written, seal
from strata.records.runs import DAILY
from strata.report.diff import PRIVATE_LINE, public_diff
from strata.report.markup import fenced
from strata.vault.layout import LIVE
from strata.vault.snapshot import Snapshot

_KIND = "waiting"
_DAYS_KEPT = 30
_WHY = """\
If a note that OpenClaw's agent wrote is edited from outside, the host stops loading it at the agent's next write, \
for good. So Strata has not made these edits.

- To have them made safely, ask the agent to make them all, in a turn with no MCP tool and no web page.
- To let Strata make them, at that cost, run the command again as `strata --edit-guarded {command} …`."""


def guarded_notes_in(plan: Plan) -> list[str]:
    return sorted(filter(plan.start.is_guarded, plan.paths))


def leave_waiting(plan: Plan, unhindered: Plan, command: str) -> None:
    """Adds the note that shows what the unhindered plan does beyond this one."""
    # Whoever carries it out keeps no archive, so this note is then the record.
    diff = public_diff(plan.vault, unhindered.vault, unhindered.paths)
    body = f"# Edits that wait\n\n{_WHY.format(command=command)}\n\n{fenced(diff, 'diff')}"
    wanted = f"{_folder(plan.vault)}/{command}-{digest_of(diff.encode())[:6]}.md"
    plan.waiting = plan.vault.own_path(wanted, _KIND)
    if not plan.vault.exists(plan.waiting):
        text = generated_note(_KIND, body, date=plan.vault.today, command=command, seal=seal(body))
        plan.add([own_notes.rewrite(plan.vault, wanted, _KIND, text)])
    for path in guarded_notes_in(unhindered):
        message = f"OpenClaw guards it, so it was not edited. The edits wait in {plan.waiting}."
        plan.findings.append(Finding(Code.EDIT_WAITING, path, message, severity=Severity.INFO))


def drop_outdated_diffs(plan: Plan) -> None:
    """The daily run's last one, and a command's after a month. One that somebody wrote in, or carried out, stays."""
    vault = plan.vault
    paths = (path for path in vault.paths if path.startswith(f"{_folder(vault)}/") and path != plan.waiting)
    for note in map(vault.note, paths):
        if note.value("strata") == _KIND and note.is_intact and is_as_written(note):
            is_old = note.value("date") < str(vault.today - timedelta(_DAYS_KEPT))
            if (is_old or note.value("command") == DAILY) and not _is_the_last_to_hold_a_line(vault, note):
                plan.add([own_notes.delete(vault, note.path, Care.OUTPUT)])


def edits_for_the_agent(vault: Snapshot) -> str:
    """The path of the daily run's diff, if it is as Strata wrote it and no note in it has been edited since."""
    paths = (path for path in vault.paths if path.startswith(f"{_folder(vault)}/{DAILY}-"))
    for note in map(vault.note, sorted(paths, key=vault.modified_ns)[-1:]):
        if note.value("strata") == _KIND and note.is_intact and is_as_written(note):
            guarded = filter(vault.is_guarded, re.findall(r"(?m)^\+\+\+ (?:b/)?(.+)$", note.data.decode()))
            if all(vault.modified_ns(path) <= vault.modified_ns(note.path) for path in guarded if vault.exists(path)):
                return note.path
    return ""


def _folder(vault: Snapshot) -> str:
    return posixpath.join(posixpath.dirname(vault.layout.paths.review), "waiting")


def _is_the_last_to_hold_a_line(vault: Snapshot, waiting: Note) -> bool:
    removed = re.findall(r"(?m)^-(?!-- )(.*\w.*)$", waiting.data.decode().partition("`diff\n")[2])
    memory = " ".join(without_bookkeeping(redact(note.data.decode(errors="replace"))) for note in vault.notes(*LIVE))
    return any(without_bookkeeping(line) not in memory for line in removed if line != PRIVATE_LINE.decode())
