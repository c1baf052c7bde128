"""Where each agent host keeps its settings, and what Strata adds to them."""

import os
import shlex
import sys
from pathlib import Path
from typing import NamedTuple

from strata.agents.config_files import Setting

HOOK_CHARACTERS = 10_000
"""Claude Code cuts a hook's output here."""


class HostFiles(NamedTuple):
    servers: Path
    hooks: Path | None
    instructions: Path


def files_of(host: str, folder: Path | None) -> HostFiles:
    """Those of one code project or, without a folder, those of the user."""
    if host == "codex":
        home = Path(os.environ.get("CODEX_HOME") or Path.home() / ".codex")
        return HostFiles((folder / ".codex" if folder else home) / "config.toml", None, (folder or home) / "AGENTS.md")
    if folder:
        return HostFiles(folder / ".mcp.json", folder / ".claude/settings.local.json", folder / "CLAUDE.md")
    moved = os.environ.get("CLAUDE_CONFIG_DIR")
    home = Path(moved or Path.home() / ".claude")
    return HostFiles((home if moved else Path.home()) / ".claude.json", home / "settings.json", home / "CLAUDE.md")


def settings_for(host: str, files: HostFiles, vault: str, project: str) -> dict[Path, Setting]:
    def command(name: str) -> list[str]:
        # With -P, a folder named strata in the host's working folder is not taken for the package.
        return [sys.executable, "-P", "-m", "strata", name, "--vault", vault, *["--project", project] * bool(project)]

    program, *arguments = command("mcp")
    keys = ("mcp_servers" if host == "codex" else "mcpServers", "strata")
    settings = {
        files.servers: Setting(
            keys, {"command": program, "args": arguments}, False, lambda old: "'strata', 'mcp'" in str(old)
        )
    }
    if files.hooks:
        # Even a Strata that has been uninstalled must not fail the host.
        hook = {"type": "command", "command": f"{shlex.join(command('hook'))} || true", "timeout": 10}
        settings[files.hooks] = Setting(
            ("hooks", "SessionStart"), {"matcher": "*", "hooks": [hook]}, True, lambda old: "-m strata hook" in str(old)
        )
    return settings
