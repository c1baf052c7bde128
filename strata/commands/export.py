"""`export`: the memory as Portable Agent Memory JSON."""

from collections import Counter
from datetime import UTC
from importlib.metadata import version
from pathlib import Path
from typing import NamedTuple

import msgspec

from strata.memory.visibility import View, exported
from strata.model import limits
from strata.model.errors import StrataError
from strata.portable import crypto, pam, sdk_form
from strata.portable.to_pam import Exporter
from strata.run.session import Session
from strata.run.signing_key import signing_key
from strata.writer import files


class Export(NamedTuple):
    data: bytes
    entries: int
    left_out: dict[str, int]
    public_key: str | None


def export(
    session: Session, *, private: bool, secrets: bool, sign: bool, passphrase: str | None, for_the_sdk: bool = False
) -> Export:
    exporter = Exporter(
        View(session.snapshot(), exported(private=private, secrets=secrets, superseded=not for_the_sdk))
    )
    created = f"{session.now().astimezone(UTC):%Y-%m-%dT%H:%M:%SZ}"
    artifact = pam.assemble(exporter.components(), created, version("strata-vault"))
    if for_the_sdk:
        whole, artifact = artifact, sdk_form.converted(artifact)
        exporter.left_out += Counter(outdated=_count(whole) - _count(artifact))
    key = signing_key() if sign else None
    artifact.signature = crypto.sign(artifact.root_hash, key) if key else ""
    document = sdk_form.document_of(artifact) if for_the_sdk else artifact
    data = msgspec.json.format(msgspec.json.encode(document), indent=1) + b"\n"
    if len(data) > (most := sdk_form.MOST_BYTES if for_the_sdk else limits.IMPORT_BYTES):
        raise StrataError(f"The export would be over {most // limits.MB} MB, which is more than can be imported.")
    return Export(
        data=crypto.seal(data, passphrase) if passphrase else data,
        entries=_count(artifact),
        left_out=dict(exporter.left_out),
        public_key=crypto.public_key(key) if key else None,
    )


def _count(artifact: pam.Artifact) -> int:
    return sum(map(len, artifact.components.values()))


def save(file: Path, data: bytes) -> None:
    """Readable by its owner alone, and never over another file."""
    try:
        files.write_new(file, data, mode=0o600)
    except FileExistsError:
        raise StrataError(f"{file} is already there. Choose another name, or remove it.") from None
