"""`init`: makes a vault, or adopts one in its own layout."""

import re
from pathlib import Path

from strata.hosts import yaml_text
from strata.hosts.draft import Draft
from strata.model.errors import StrataError
from strata.model.results import Outcome
from strata.plans.plan import Plan
from strata.plans.scaffold import lay_down
from strata.records.settings_file import SETTINGS_FILE, load_settings
from strata.run.lock import exclusive
from strata.run.session import Session, plain_errors
from strata.vault.disk import Disk
from strata.vault.layouts import TEMPLATE, LayoutKind
from strata.vault.snapshot import Snapshot
from strata.writer import files
from strata.writer.writer import Writer


def session_for_new(root: Path) -> Session:
    with plain_errors():
        files.make_folder(root)
    return Session.open(root)


def set_autopilot(root: Path, *, is_on: bool) -> bool:
    """In strata.yaml, of which no other line changes. Returns whether that is a change."""
    if load_settings(root).autopilot == is_on:
        return False
    draft, file = Draft(), root / SETTINGS_FILE
    try:
        text = (draft[file] or b"").decode()
    except UnicodeDecodeError:
        raise StrataError(f"{file} is not UTF-8, and is not edited. Set `autopilot` there yourself.") from None
    # The template has the line, as a comment.
    line = re.search(r"(?m)^autopilot *:[ \w'\"]*?(?= *(?:#|\r?$))", text) or re.search(
        r"(?m)^# autopilot: false", text
    )
    if line:
        text = f"{text[: line.start()]}autopilot: {str(is_on).lower()}{text[line.end() :]}"
    else:
        text = yaml_text.with_value(yaml_text.without_key(text, ["autopilot"]), ["autopilot"], 0, is_on)
    draft[file] = text.encode()
    draft.write()
    return True


def lacks_a_memory(session: Session) -> bool:
    """True if the folder has no MEMORY.md, and `init` would add none."""
    vault = Snapshot(Disk(session.root, session.settings), session.now().date())
    return not vault.layout.kind.has_memory and not _is_new(vault)


def _is_new(vault: Snapshot) -> bool:
    # Obsidian puts a welcome note into each new vault.
    return set(vault.paths) <= {"Welcome.md"} and vault.settings.layout == "auto"


def init(session: Session, *, whole: bool = False, autopilot: bool = True) -> tuple[LayoutKind, Outcome]:
    """The layout that the vault now has, and what was added. Only a new, empty vault can get the autopilot."""
    with exclusive(session, "init"):
        vault = Snapshot(Disk(session.root, session.settings), session.now().date())
        is_new = _is_new(vault)
        whole = whole or is_new or vault.layout.kind is TEMPLATE
        plan = Plan(vault)
        lay_down(plan, whole=whole, autopilot=autopilot and is_new)
        writer = Writer.begin(session.root, "init", session.now())
        failures = writer.apply(plan.steps, {})
        run = writer.finish(finished=not failures).id if plan.steps else None
    if failures:
        raise StrataError(f"{failures[0]} Run `strata init` again once that is fixed.")
    return TEMPLATE if whole else vault.layout.kind, Outcome(run, plan.actions)
