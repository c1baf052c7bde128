"""`import`: checks an export or reads another agent's folder, and adds the entries."""

from collections.abc import Callable
from pathlib import Path
from typing import Literal, NamedTuple

from strata.memory.visibility import View, exported
from strata.model import limits
from strata.model.errors import StrataError
from strata.model.results import Outcome
from strata.plans.backlinks import add_backlinks
from strata.plans.importing import import_entries
from strata.plans.plan import Plan
from strata.plans.supersede import mark_superseded
from strata.portable import crypto, pam, sdk_form
from strata.portable.from_folder import MEMORY_BANK, entries_in, is_a_memory_bank, notes_of
from strata.portable.from_pam import exported_entries
from strata.portable.to_pam import Exporter
from strata.records.exported_entry import ExportedEntry
from strata.run.change import change
from strata.run.session import Session
from strata.run.signing_key import read_signing_key
from strata.vault.layout import Role
from strata.vault.layouts import LAYOUTS
from strata.vault.modes import closed_in_the_memory

Trust = Literal["well-formed", "verified"]


class Opened(NamedTuple):
    entries: list[ExportedEntry]
    trust: Trust
    why: str


class Folder(NamedTuple):
    entries: list[ExportedEntry]
    with_a_credential: int
    unread: list[str]
    closed: int
    """The permission bits that its notes lack."""


def open_export(file: Path, key: str | None, passphrase: Callable[[], str]) -> Opened:
    if not file.is_file() or file.stat().st_size > limits.IMPORT_BYTES + 1_000:
        raise StrataError(f"{file} is no file, or is over {limits.IMPORT_BYTES // limits.MB} MB. Nothing was changed.")
    data = file.read_bytes()
    document = pam.document_in(crypto.unseal(data, passphrase()) if data.startswith(crypto.SEALED) else data)
    artifact = sdk_form.read(document) if sdk_form.is_one(document) else pam.read(document)
    return Opened(exported_entries(artifact), *_trust(artifact, key))


def open_folder(folder: Path, into: Session) -> Folder:
    """It is only read. Private entries come along and stay private; those with a credential do not."""
    folder = _memory_in(folder)
    if into.root == folder.resolve():
        raise StrataError("That is this vault. Name the one to import into with --vault.")
    vault = Session.open(folder).snapshot()
    if not (vault.paths_of(Role.MEMORY) or vault.journals or is_a_memory_bank(vault)):
        raise StrataError(f"{folder} has no MEMORY.md, journals or memory bank. Nothing was changed.")
    view = View(vault, exported(private=True, secrets=False))
    exporter = Exporter(view)
    entries = list(entries_in(view, exporter))
    unread = [note.path for note in notes_of(vault) if not note.readable]
    return Folder(entries, exporter.left_out["secret"], unread, closed_in_the_memory(vault))


def import_(session: Session, entries: list[ExportedEntry], *, dry_run: bool, closed: int = 0) -> Outcome:
    def planner(plan: Plan) -> None:
        import_entries(plan, entries, closed)
        if plan.steps:
            mark_superseded(plan)
            add_backlinks(plan)

    return change(session, "import", planner, dry_run=dry_run)


def _memory_in(folder: Path) -> Path:
    """A host's or a project's folder stands for the one memory inside it."""
    inside = [*(file.parent for file in folder.glob("*/MEMORY.md")), *folder.glob(f"{MEMORY_BANK}/")]
    is_one_itself = any((folder / kind.paths.memory).exists() for kind in LAYOUTS.values())
    return inside[0] if len(inside) == 1 and not is_one_itself else folder


def _trust(artifact: pam.Artifact, key: str | None) -> tuple[Trust, str]:
    if key:
        crypto.require_signed(artifact.root_hash, artifact.signature or "", key.strip())
        return "verified", "It is signed with the key that you gave."
    if not artifact.signature:
        return "well-formed", "It is not signed, so anyone could have made or rewritten it."
    try:
        crypto.require_signed(artifact.root_hash, artifact.signature, crypto.public_key(read_signing_key()))
    except (OSError, StrataError):
        return "well-formed", "Its signature was not checked: give the signer's public key with --key."
    return "verified", "It is signed with your own key."
