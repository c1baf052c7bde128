"""What `strata setup` did for a vault, so that one command can take it back."""

from pathlib import Path

from strata.records.formats import Record, read_record
from strata.vault.locate import config_folder, vault_key


class SetUp(Record, frozen=True, kw_only=True):
    version: int = 1
    vault: str
    empty_folders: tuple[str, ...] = ()
    """Those that the vault had before."""
    laid_down: dict[str, str] = {}
    """The digest of each file that it added to the vault, as it was added."""
    output: dict[str, str] = {}
    """The same for the reports and the like that its first run began."""
    settings: tuple[str, str] | None = None
    """If it turned the autopilot on, strata.yaml before and after."""
    hosts: tuple[str, ...] = ()
    model: str = ""
    conversations: tuple[str, ...] = ()
    runs: tuple[str, ...] = ()
    service: bool = False


def setup_file(root: Path) -> Path:
    return config_folder() / "setups" / f"{vault_key(root)}.json"


def setup_of(root: Path) -> SetUp | None:
    return read_record(setup_file(root), SetUp)


def vaults_set_up() -> list[Path]:
    records = (read_record(file, SetUp) for file in sorted(config_folder().glob("setups/*.json")))
    return [Path(record.vault) for record in records if record]
