"""Keeps the memory out of a host's group chats, where strangers get what the agent's instructions and tools give."""

from pathlib import Path
from typing import Any

from strata.hosts import config_files
from strata.hosts.memories import usual_folders
from strata.hosts.table import HOSTS
from strata.model.errors import StrataError
from strata.model.wording import listed

_ALL_OF_STRATAS_TOOLS = ("strata__*", "*")
_LISTS_OF_GROUPS = ("groups", "guilds", "channels")


def require_no_group_reads(file: Path) -> None:
    """Refuses a block in the instructions of a workspace whose host has group chats."""
    for host in (host for host in HOSTS.values() if host.has_group_chats):
        if file.name == "AGENTS.md" and file.resolve().parent in map(Path.resolve, usual_folders(host)):
            raise StrataError(f"{host.name} loads {file} in group chats too, so it gets no block. Nothing was changed.")


def require_groups_closed(config: bytes) -> None:
    """Refuses a server unless each channel in this config has no groups, or denies them its tools."""
    channels = config_files.value_at(config_files.loaded(config.decode(), "json5"), ["channels"])
    named = channels.items() if isinstance(channels, dict) else ()
    if still_open := [name for name, channel in named if name != "defaults" and _lets_a_group_in(channel)]:
        raise StrataError(
            f"Group chats on {listed(still_open)} would get Strata's tools. Nothing was changed. For each, set "
            '`groupPolicy: "disabled"`, or `groups: {"*": {tools: {deny: ["strata__*"]}}}`, and run this again.'
        )


def _lets_a_group_in(channel: Any) -> bool:
    """A group's own `tools` take the place of those for all groups, and an account's settings of the channel's."""
    if not isinstance(channel, dict) or channel.get("enabled") is False:
        return False
    accounts = channel.get("accounts")
    inherited = {key: value for key, value in channel.items() if key != "accounts"}
    if isinstance(accounts, dict) and accounts:
        return any(_lets_a_group_in(inherited | one) for one in accounts.values() if isinstance(one, dict))
    if channel.get("groupPolicy") == "disabled":
        return False
    lists = [groups for name in _LISTS_OF_GROUPS if isinstance(groups := channel.get(name), dict)]
    with_tools = (group for groups in lists for group in groups.values() if config_files.value_at(group, ["tools"]))
    return not lists or not all(map(_denies_strata, [*(groups.get("*") for groups in lists), *with_tools]))


def _denies_strata(group: Any) -> bool:
    denied = config_files.value_at(group, ["tools", "deny"])
    return isinstance(denied, list) and any(name in denied for name in _ALL_OF_STRATAS_TOOLS)
