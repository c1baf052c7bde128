"""The limits that its user has set in the config of the host whose folder this is."""

import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from strata.vault.layouts import HostSetting
from strata.vault.scan import read_file
from strata.vault.trust_record import state_folders


def limit_set_for(root: Path, setting: HostSetting) -> int | None:
    """By the config beside the vault's folder, or one that gives an agent this folder. None if it sets no limit."""
    for folder in dict.fromkeys([root.parent, *(state_folders(root) if setting.for_each_agent else ())]):
        with suppress(OSError, ValueError, TypeError, RecursionError):
            text = read_file(folder / setting.file).decode("utf-8-sig")
            if (
                setting.keys[-1] in text
                and (limit := _limit_in(_parsed(text, setting.file), folder, root, setting)) > 0
            ):
                return limit
    return None


def _limit_in(config: Any, folder: Path, root: Path, setting: HostSetting) -> int:
    def works_here(agent: dict[str, Any], usual: str) -> bool:
        return (folder / os.path.expanduser(agent.get("workspace") or usual)).resolve() == root.resolve()

    defaults = _table_at(config, setting.keys[:-1])
    agents = _table_at(config, setting.for_each_agent) if setting.for_each_agent else {}
    for name in agents:
        usual = defaults.get("workspace", "workspace") if name == "main" else f"workspace-{name}"
        if works_here(agent := _table_at(agents, [name]), usual):
            return int((defaults | agent).get(setting.keys[-1], 0))
    is_its_own = folder == root.parent or works_here(defaults, "workspace")
    return int(defaults.get(setting.keys[-1], 0)) if is_its_own else 0


def _table_at(config: Any, keys: Sequence[str]) -> dict[str, Any]:
    for key in keys:
        config = config.get(key) if isinstance(config, dict) else None
    return config if isinstance(config, dict) else {}


def _parsed(text: str, name: str) -> Any:
    """Few configs set a limit, and the others should not wait for a parser to load."""
    if name.endswith(".json"):
        import json5

        return json5.loads(text)
    import yaml

    try:
        return yaml.safe_load(text)
    except yaml.YAMLError as error:
        raise ValueError(name) from error
