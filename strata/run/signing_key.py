"""The user's own key for signing exports: 32 random bytes, in hexadecimal."""

import secrets
from pathlib import Path

from strata.vault.locate import config_folder
from strata.writer import files


def read_signing_key() -> str:
    return _file().read_text().strip()


def signing_key() -> str:
    """It is made on first use."""
    if not _file().exists():
        files.make_folder(config_folder())
        files.write_new(_file(), f"{secrets.token_hex(32)}\n".encode(), mode=0o600)
    return read_signing_key()


def _file() -> Path:
    return config_folder() / "signing-key"
