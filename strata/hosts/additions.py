"""What Strata adds to a host's config: its MCP server, and its hooks."""

import shlex
import sys

from strata.hosts.config_files import Setting
from strata.hosts.table import Host


def server_setting(host: Host, vault: str = "", project: str = "") -> Setting:
    program, *arguments = _command("mcp", vault, project)
    return Setting(
        keys=(host.servers_key, "strata"),
        value={"command": program, "args": arguments},
        in_a_list=False,
        is_ours=lambda old: "'strata', 'mcp'" in str(old),
    )


def hook_setting(vault: str = "", project: str = "") -> Setting:
    # Even a Strata that has been uninstalled must not fail the host.
    command = f"{shlex.join(_command('hook', vault, project))} || true"
    return Setting(
        keys=("hooks", "SessionStart"),
        value={"matcher": "*", "hooks": [{"type": "command", "command": command, "timeout": 10}]},
        in_a_list=True,
        is_ours=lambda old: "-m strata hook" in str(old),
    )


def prompt_hook_setting(vault: str = "", project: str = "") -> Setting:
    command = f"{shlex.join([*_command('hook', vault, project), '--prompt'])} || true"
    return Setting(
        keys=("hooks", "UserPromptSubmit"),
        value={"hooks": [{"type": "command", "command": command, "timeout": 10}]},
        in_a_list=True,
        is_ours=lambda old: "-m strata hook" in str(old),
    )


def _command(name: str, vault: str, project: str) -> list[str]:
    # With -P, a folder named strata in the host's working folder is not taken for the package.
    command = [sys.executable, "-P", "-m", "strata", name, "--vault", vault]
    return [*command, "--project", project] if project else command
