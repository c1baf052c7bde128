"""Where a vault is, and where Strata keeps what belongs to it outside."""

import os
from hashlib import blake2b
from pathlib import Path

import platformdirs

from strata.model.errors import NoVaultError, StrataError

_SIGNS = {"strata.yaml", ".obsidian", "00-brain"}


def find_vault(named: str | os.PathLike[str] | None = None, *, must_exist: bool = True) -> Path:
    named = named or os.environ.get("OBSIDIAN_VAULT_PATH", "").strip()
    if named:
        root = Path(os.path.expanduser(named))
        if must_exist and not root.is_dir():
            raise StrataError(f"There is no folder at {root}. Check the path, or make a vault with `strata init`.")
        return root.resolve()
    here = Path.cwd()
    for folder in (here, *here.parents):
        if _names_in(folder) & _SIGNS:
            return folder
    if "memory.md" in _names_in(here):
        return here
    raise NoVaultError("No vault here. Name one with --vault or OBSIDIAN_VAULT_PATH, or make one with `strata init`.")


def vault_key(root: Path) -> str:
    return blake2b(os.fsencode(root.resolve()), digest_size=6).hexdigest()


def cache_folder(root: Path) -> Path:
    return platformdirs.user_cache_path("strata") / vault_key(root)


def daemon_folder(root: Path) -> Path:
    """Outside the vault, so that a running daemon never keeps its disk from being unmounted."""
    return platformdirs.user_state_path("strata") / vault_key(root)


def config_folder() -> Path:
    return platformdirs.user_config_path("strata")


def _names_in(folder: Path) -> set[str]:
    try:
        return {name.lower() for name in os.listdir(folder)}
    except OSError:
        return set()
