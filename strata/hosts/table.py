"""The agent hosts that `connect` knows. Each is one row, and no other code asks for one by name."""

import os
from pathlib import Path
from typing import NamedTuple

HOOK_CHARACTERS = 10_000
"""The most that a host takes from a start hook."""


class Places(NamedTuple):
    """A host's files, from some folder."""

    servers: str
    """JSON or TOML, by its ending."""
    instructions: str
    hooks: str = ""
    """A host with no start hook gets its context in a block of its instructions."""


class HostFiles(NamedTuple):
    servers: Path
    instructions: Path
    hooks: Path | None


class Host(NamedTuple):
    name: str
    servers_key: str
    in_home: Places
    in_code_folder: Places
    variable: str = ""
    """The environment variable that names another folder for the user's files."""
    in_that_folder: Places | None = None

    def files(self, code_folder: Path | None) -> HostFiles:
        """Those of one code folder or, without one, those of the user."""
        if code_folder:
            folder, places = code_folder, self.in_code_folder
        elif self.in_that_folder and (moved := os.environ.get(self.variable)):
            folder, places = Path(moved), self.in_that_folder
        else:
            folder, places = Path.home(), self.in_home
        hooks = folder / places.hooks if places.hooks else None
        return HostFiles(folder / places.servers, folder / places.instructions, hooks)


_ROWS = (
    Host(
        "claude",
        servers_key="mcpServers",
        in_home=Places(".claude.json", ".claude/CLAUDE.md", hooks=".claude/settings.json"),
        in_code_folder=Places(".mcp.json", "CLAUDE.md", hooks=".claude/settings.local.json"),
        variable="CLAUDE_CONFIG_DIR",
        in_that_folder=Places(".claude.json", "CLAUDE.md", hooks="settings.json"),
    ),
    Host(
        "codex",
        servers_key="mcp_servers",
        in_home=Places(".codex/config.toml", ".codex/AGENTS.md"),
        in_code_folder=Places(".codex/config.toml", "AGENTS.md"),
        variable="CODEX_HOME",
        in_that_folder=Places("config.toml", "AGENTS.md"),
    ),
)
HOSTS = {host.name: host for host in _ROWS}
