"""Obsidian Sync carries notes, and neither strata.yaml nor `.strata/`. A second machine must notice that."""

from strata.records.history import STATES, history_of
from strata.records.settings_file import SETTINGS_FILE, settings_source
from strata.vault.snapshot import Snapshot
from strata.writer.local import intent_file

_OF_A_DAILY_RUN = ("index", "log", "report")


def why_to_hold_off(vault: Snapshot, *, unattended: bool) -> str:
    """Nothing, unless another machine maintains the vault. Where that goes by the defaults too, a person may."""
    history = history_of(vault)
    if (
        (vault.root / SETTINGS_FILE).exists()
        or history.files(STATES)
        or any(run.is_maintenance for run in history.runs)
    ):
        return ""
    if intent_file(vault.root).exists():
        return ""
    generated = (vault.note(path) for path in vault.paths if vault.outlines[path].generated)
    signs = [note for note in generated if note.value("strata") in _OF_A_DAILY_RUN]
    if not signs or (not unattended and any(note.value("settings") == settings_source(vault.root) for note in signs)):
        return ""
    return (
        f"This looks like a synced copy: it has {signs[-1].path} from a daily run, but neither {SETTINGS_FILE} nor "
        "that run's history in .strata/, which Obsidian Sync leaves behind. So Strata holds off, and does not "
        f"maintain it by the defaults. To maintain it here instead, copy {SETTINGS_FILE} over, or run `strata init`."
    )
