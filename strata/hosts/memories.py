"""The memories that hosts keep on this machine, in their usual places. Nothing is changed, and no note is read."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from strata.hosts import config_files
from strata.hosts.table import HOSTS, Host
from strata.portable.from_folder import MEMORY_BANK


class Memory(NamedTuple):
    host: str
    folder: Path
    is_kept_in_place: bool = True
    """Else it can only be imported."""


def host_memories() -> list[Memory]:
    """Each host's most recently used first."""
    found = [Memory(host.name, folder) for host in HOSTS.values() for folder in _folders_of(host)]
    if os.path.isdir(bank := Path.cwd() / MEMORY_BANK):
        found.append(Memory("cline", bank, is_kept_in_place=False))
    return found


def _folders_of(host: Host) -> list[Path]:
    with_memory = {folder: changed for folder in usual_folders(host) if (changed := _last_change_in(folder))}
    return sorted(with_memory, key=with_memory.__getitem__, reverse=True)


def usual_folders(host: Host) -> Iterator[Path]:
    folder, places = host.users_places()
    if kept := places.memory:
        yield from folder.glob(kept.pattern)
        config = config_files.document_in(folder / kept.config, "json5") if kept.moved_by else None
        agents = config_files.value_at(config, kept.agents) if kept.agents else None
        own = (
            [config_files.value_at(agent, kept.moved_by[-1:]) for agent in agents.values()]
            if isinstance(agents, dict)
            else []
        )
        for moved in (config_files.value_at(config, kept.moved_by), *own):
            if moved and isinstance(moved, str):
                yield folder / os.path.expanduser(moved)


def _last_change_in(folder: Path) -> float:
    files = (folder / name for name in ("MEMORY.md", "USER.md"))
    return max(map(os.path.getmtime, filter(os.path.isfile, files)), default=0)
