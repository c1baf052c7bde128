"""`export` and `import`."""

import secrets
from collections.abc import Callable
from datetime import UTC
from importlib.metadata import version
from pathlib import Path
from typing import Literal, NamedTuple

import msgspec

from strata.app import writing
from strata.app.session import Session
from strata.model import limits
from strata.model.errors import StrataError
from strata.model.results import Outcome
from strata.plans.backlinks import add_backlinks
from strata.plans.importing import import_parcels
from strata.plans.plan import Plan
from strata.plans.supersede import mark_superseded
from strata.portable import crypto, pam
from strata.portable.inbound import parcels
from strata.portable.outbound import Outbound
from strata.vault.locate import config_folder
from strata.writer import files


class Export(NamedTuple):
    data: bytes
    entries: int
    left_out: dict[str, int]
    public_key: str | None


class Opened(NamedTuple):
    artifact: pam.Artifact
    trust: Literal["well-formed", "verified"]
    why: str


def export(session: Session, *, private: bool, with_secrets: bool, sign: bool, passphrase: str | None) -> Export:
    outbound = Outbound(session.snapshot(), private=private, secrets=with_secrets)
    created = f"{session.now().astimezone(UTC):%Y-%m-%dT%H:%M:%SZ}"
    artifact = pam.assemble(outbound.components(), created, f"strata-v{version('strata-vault')}")
    seed = _signing_seed() if sign else None
    artifact.signature = crypto.sign(artifact.root_hash, seed) if seed else ""
    data = msgspec.json.format(msgspec.json.encode(artifact), indent=1) + b"\n"
    if len(data) > limits.IMPORT_BYTES:
        raise StrataError(
            f"The export would be over {limits.IMPORT_BYTES // 2**20} MB, which is more than can be imported."
        )
    entries = sum(map(len, artifact.components.values()))
    return Export(
        crypto.seal(data, passphrase) if passphrase else data,
        entries,
        +outbound.left_out,
        seed and crypto.public_key(seed),
    )


def save(file: Path, data: bytes) -> None:
    """Readable by its owner alone, and never over another file."""
    try:
        files.write_new(file, data, mode=0o600)
    except FileExistsError:
        raise StrataError(f"{file} is already there. Choose another name, or remove it.") from None


def open_export(file: Path, key: str | None, passphrase: Callable[[], str]) -> Opened:
    if not file.is_file() or file.stat().st_size > limits.IMPORT_BYTES + 1_000:
        raise StrataError(f"{file} is no file, or is over {limits.IMPORT_BYTES // 2**20} MB. Nothing was changed.")
    data = file.read_bytes()
    artifact = pam.read(crypto.unseal(data, passphrase()) if data.startswith(crypto.SEALED) else data)
    parcels(artifact)
    if key:
        crypto.require_signed(artifact.root_hash, artifact.signature or "", key.strip())
        return Opened(artifact, "verified", "It is signed with the key that you gave.")
    if not artifact.signature:
        return Opened(artifact, "well-formed", "It is not signed, so anyone could have made or rewritten it.")
    try:
        crypto.require_signed(
            artifact.root_hash, artifact.signature, crypto.public_key(_key_file().read_text().strip())
        )
    except (OSError, StrataError):
        return Opened(
            artifact, "well-formed", "Its signature was not checked: give the signer's public key with --key."
        )
    return Opened(artifact, "verified", "It is signed with your own key.")


def import_artifact(session: Session, artifact: pam.Artifact, *, dry_run: bool) -> Outcome:
    def planner(plan: Plan) -> None:
        import_parcels(plan, parcels(artifact))
        if plan.steps:
            mark_superseded(plan)
            add_backlinks(plan)

    return writing.change(session, "import", planner, dry_run=dry_run)


def _key_file() -> Path:
    return config_folder() / "signing-key"


def _signing_seed() -> str:
    if not _key_file().exists():
        files.make_folder(config_folder())
        files.write_new(_key_file(), f"{secrets.token_hex(32)}\n".encode(), mode=0o600)
    return _key_file().read_text().strip()
