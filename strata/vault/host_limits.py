"""The limits that its user has set in the config of the host whose folder this is."""

from contextlib import suppress
from functools import reduce
from operator import getitem
from pathlib import Path
from typing import Any

from strata.vault.layouts import HostSetting
from strata.vault.scan import read_file


def limit_set_for(root: Path, setting: HostSetting) -> int | None:
    """The config lies beside the vault's folder. None if it sets no such limit, or cannot be read."""
    with suppress(OSError, ValueError, KeyError, TypeError, RecursionError):
        text = read_file(root.parent / setting.file).decode("utf-8-sig")
        if setting.keys[-1] in text:
            limit = int(reduce(getitem, setting.keys, _parsed(text, setting.file)))
            return limit if limit > 0 else None
    return None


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
