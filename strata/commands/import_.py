"""`import`: checks an export, and adds its entries."""

from collections.abc import Callable
from pathlib import Path
from typing import Literal, NamedTuple

from strata.model import limits
from strata.model.errors import StrataError
from strata.model.results import Outcome
from strata.plans.backlinks import add_backlinks
from strata.plans.importing import import_entries
from strata.plans.plan import Plan
from strata.plans.supersede import mark_superseded
from strata.portable import crypto, pam
from strata.portable.from_pam import exported_entries
from strata.records.exported_entry import ExportedEntry
from strata.run.change import change
from strata.run.session import Session
from strata.run.signing_key import read_signing_key

Trust = Literal["well-formed", "verified"]


class Opened(NamedTuple):
    entries: list[ExportedEntry]
    trust: Trust
    why: str


def open_export(file: Path, key: str | None, passphrase: Callable[[], str]) -> Opened:
    if not file.is_file() or file.stat().st_size > limits.IMPORT_BYTES + 1_000:
        raise StrataError(f"{file} is no file, or is over {limits.IMPORT_BYTES // limits.MB} MB. Nothing was changed.")
    data = file.read_bytes()
    artifact = pam.read(crypto.unseal(data, passphrase()) if data.startswith(crypto.SEALED) else data)
    return Opened(exported_entries(artifact), *_trust(artifact, key))


def import_(session: Session, entries: list[ExportedEntry], *, dry_run: bool) -> Outcome:
    def planner(plan: Plan) -> None:
        import_entries(plan, entries)
        if plan.steps:
            mark_superseded(plan)
            add_backlinks(plan)

    return change(session, "import", planner, dry_run=dry_run)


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
