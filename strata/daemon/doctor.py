"""`doctor`: each layer that a daily run rests on, from the settings up, and the fix for the one that fails."""

import os
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import Literal

from msgspec import Struct

from strata.daemon import service
from strata.hosts.blocks import connections_with_a_block
from strata.hosts.locations import is_misplaced
from strata.model.errors import StrataError
from strata.model.settings import UserSettings
from strata.records.history import history_of
from strata.records.settings_file import load_user_settings
from strata.run import due
from strata.run.daemon_lock import is_running
from strata.run.model_command import try_out
from strata.run.session import Session
from strata.run.synced_copy import why_to_hold_off
from strata.vault.snapshot import Snapshot
from strata.writer.machine import machine
from strata.writer.swap import has_exchange


class Diagnosis(Struct, frozen=True):
    layer: str
    state: Literal["ok", "warn", "fail", "skipped"]
    detail: str = ""
    fix: str = ""


def examine(root: Path) -> Iterator[Diagnosis]:
    try:
        session = Session.open(root)
        vault = session.checked_snapshot()
    except StrataError as error:
        yield Diagnosis("settings valid", "fail", str(error), "Fix that, and run this again.")
        return
    detail = f"The {vault.layout.kind.name} layout; due at {session.settings.schedule}; this machine is {machine()}."
    yield Diagnosis("settings valid", "ok", detail)
    yield from _disk(root)
    yield from _model_command(root)
    for connection in filter(is_misplaced, connections_with_a_block(root)):
        detail = f"{connection.block} is not the file that {connection.host} should get the memory from."
        yield Diagnosis("block in its place", "warn", detail, "Run that `strata connect` again.")
    if holding_off := why_to_hold_off(vault, unattended=True):
        yield Diagnosis("maintained here", "warn", holding_off)
        return
    if due.is_maintainer(session.settings):
        yield from _scheduler(root)
    else:
        yield Diagnosis("unit installed", "skipped", f"{session.settings.maintainer} maintains this vault.")
    yield _last_run(session, vault)


def _disk(root: Path) -> Iterator[Diagnosis]:
    try:
        exchanges = has_exchange(root)
    except OSError as error:
        yield Diagnosis(
            "vault writable", "fail", f"{error.strerror}.", "Free some space, or give this user write access."
        )
        return
    yield Diagnosis("vault writable", "ok")
    if exchanges:
        yield Diagnosis("atomic exchange", "ok")
    else:
        weaker = "This file system has none, so a save at the very moment of an edit could be missed."
        fix = "Keep the vault on a local disk (ext4, XFS, Btrfs or APFS)."
        yield Diagnosis("atomic exchange", "warn", weaker, fix)


def _model_command(root: Path) -> Iterator[Diagnosis]:
    """The service has a PATH of its own."""
    try:
        settings = load_user_settings()
    except StrataError as error:
        yield Diagnosis("model command found", "fail", str(error), "Fix that, and run this again.")
        return
    if not (command := settings.model_command):
        return
    if found := shutil.which(os.path.expanduser(command[0]), path=service.search_path(root)):
        yield Diagnosis("model command found", "ok", found)
        yield _model_answers(root, settings)
    else:
        fix = "Give its whole path, or run `strata service install` in a shell that finds it."
        yield Diagnosis("model command found", "fail", f"{command[0]} is not on the service's PATH.", fix)


def _model_answers(root: Path, settings: UserSettings) -> Diagnosis:
    """It is sent one line, and no note."""
    environment = service.environment(root)
    try:
        try_out(settings, os.environ if environment is None else environment)
    except StrataError as error:
        fix = "Run it by hand, and log in if it asks."
        if environment is not None:
            fix += " The service lacks your shell's variables, and gets those in ~/.config/environment.d/."
        return Diagnosis("model command answers", "fail", str(error), fix)
    return Diagnosis("model command answers", "ok")


def _scheduler(root: Path) -> Iterator[Diagnosis]:
    name, running = service.installed(root), is_running(root)
    if not shutil.which("systemctl"):
        yield Diagnosis("unit installed", "skipped", "This machine has no systemd.", service.alternatives(root))
    elif not name:
        yield Diagnosis("unit installed", "warn" if running else "fail", "No unit is there.", "strata service install")
    else:
        yield Diagnosis("unit installed", "ok", name)
        for state, verb in (("enabled", "enable"), ("active", "start")):
            if problem := service.systemctl(f"is-{state}", name):
                yield Diagnosis(f"unit {state}", "fail", problem, f"systemctl --user {verb} {name}")
            else:
                yield Diagnosis(f"unit {state}", "ok")
    if running:
        yield Diagnosis("daemon alive", "ok")
    elif name and name.endswith(".service"):
        yield Diagnosis("daemon alive", "fail", "No daemon holds the lock.", f"journalctl --user -u {name} says why.")
    else:
        yield Diagnosis("daemon alive", "skipped", "None is running; a timer or cron needs none.")


def _last_run(session: Session, vault: Snapshot) -> Diagnosis:
    layer = "last due run left a report"
    day = due.last_due_day(session.now(), session.settings)
    run = due.run_for(day, history_of(vault), session.settings)
    if not run:
        fix = "`strata maintain` makes it up. If it was missed while you were logged out: loginctl enable-linger"
        return Diagnosis(layer, "fail", f"No run has finished for {day}.", fix)
    report = vault.own_path(f"{vault.layout.paths.reports}/{run.day}.md", "report")
    if not vault.exists(report):
        return Diagnosis(layer, "fail", f"Run {run.id} finished, but {report} is gone.", "strata maintain")
    return Diagnosis(layer, "ok", report)
