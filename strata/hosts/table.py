"""The agent hosts that `connect` knows. Each is one row, and no other code asks for one by name."""

import os
import shlex
from pathlib import Path
from typing import Literal, NamedTuple

from strata.vault.trust_record import STATE_VARIABLE

HOOK_CHARACTERS = 10_000
"""The most that a host takes from a start hook."""
FOLDER = "{folder}"
"""Among keys, it stands for the path of the code folder."""

POLICY = "{policy}"

Syntax = Literal["json", "json5", "toml", "yaml"]


class Servers(NamedTuple):
    """Where a host lists its MCP servers."""

    file: str
    keys: tuple[str, ...] = ("mcpServers",)
    syntax: Syntax = "json"
    is_the_users: bool = False
    """The file is among the user's own, even for a code folder."""
    switch: str = ""
    """What must be true of a server for an unattended run to have its tools."""


class Instructions(NamedTuple):
    """The file that a host loads in every session. Of several, it reads only the first that is there."""

    file: str
    before: tuple[str, ...] = ()
    after: tuple[str, ...] = ()
    header: str = ""
    """What a new one must start with."""
    is_personal: bool = False
    """In a code folder, it is not meant to be committed."""
    has_imports: bool = False
    """Its host reads `@path` as an order to load that file."""
    hides: str = ""
    """The file beside it that its host would read, were it not there. A new one imports that."""
    most_bytes: int = 32_768
    limit_set_by: str = ""
    """The key, in the file of its servers, by which its user can give another limit."""
    """Past this, Codex cuts all its instructions off without a word. It will do for a host with no limit."""


class OwnMemory(NamedTuple):
    """The folders in which a host keeps memories of its own."""

    pattern: str
    config: str = ""
    moved_by: tuple[str, ...] = ()
    """The keys, in that file, of a setting that names another."""
    agents: tuple[str, ...] = ()
    """Those of its agents, each of which may have that setting too."""


class Places(NamedTuple):
    """A host's files, from some folder."""

    servers: Servers | None = None
    instructions: Instructions | None = None
    hooks: str = ""
    """A host with no start hook gets its context in a block of its instructions."""
    skill: str = ""
    """A host with no MCP is taught the commands."""
    memory: OwnMemory | None = None
    conversations: str = ""
    """The folder in which it stores them."""
    bootstrap_hook: str = ""
    """The folder for a hook that adds to the files with which a chat starts."""


class Host(NamedTuple):
    name: str
    of_the_user: Places
    of_a_code_folder: Places | None = None
    folder: str = ""
    """The user's, from the home folder."""
    variable: str = ""
    """The environment variable that names another."""
    in_that_folder: Places | None = None
    """If its files lie otherwise there."""
    model_command: tuple[str, ...] = ()
    """How it answers a worksheet with no tools, if it can."""
    policy: str = ""
    """The text of a file that this needs, whose path stands for `POLICY` there."""
    policy_file: str = ""
    """Its name in the host's own folder, if it must lie there."""
    caution: str = ""
    """What its user should know before it is the model."""
    server_switch: str = ""
    """The setting that turns one MCP server off, if it has none for all."""
    shell_switch: str = ""
    """As a model command it has a shell, unless an argument names this."""
    has_group_chats: bool = False
    """Other people's turns load its instructions and get its servers. So it gets no block, and no server unasked."""

    def users_places(self) -> tuple[Path, Places]:
        if moved := os.environ.get(self.variable):
            return Path(moved).expanduser(), self.in_that_folder or self.of_the_user
        return Path.home() / self.folder, self.of_the_user

    def conversations_folder(self) -> Path | None:
        base, places = self.users_places()
        return base / places.conversations if places.conversations else None


def _words(command: str) -> tuple[str, ...]:
    return tuple(shlex.split(command))


_CODEX_INSTRUCTIONS = Instructions("AGENTS.md", before=("AGENTS.override.md",))
_CODEX_IN_A_FOLDER = _CODEX_INSTRUCTIONS._replace(limit_set_by="project_doc_max_bytes")
_PI_INSTRUCTIONS = Instructions("AGENTS.md", before=("AGENTS.override.md",), after=("CLAUDE.md",))
_WORKSPACE = ("agents", "defaults", "workspace")
_ALWAYS_APPLIED = "---\ndescription: Long-term memory\nalwaysApply: true\n---\n"

_ROWS = (
    Host(
        "claude",
        Places(
            Servers(".claude.json"),
            Instructions(".claude/CLAUDE.md", has_imports=True),
            hooks=".claude/settings.json",
            memory=OwnMemory(".claude/projects/*/memory", ".claude/settings.json", ("autoMemoryDirectory",)),
            conversations=".claude/projects",
        ),
        Places(
            Servers(".claude.json", ("projects", FOLDER, "mcpServers"), is_the_users=True),
            Instructions("CLAUDE.local.md", is_personal=True, has_imports=True, hides="AGENTS.md"),
            hooks=".claude/settings.local.json",
        ),
        variable="CLAUDE_CONFIG_DIR",
        model_command=_words('claude -p --safe-mode --tools "" --strict-mcp-config --no-session-persistence'),
        in_that_folder=Places(
            Servers(".claude.json"),
            Instructions("CLAUDE.md", has_imports=True),
            hooks="settings.json",
            memory=OwnMemory("projects/*/memory", "settings.json", ("autoMemoryDirectory",)),
            conversations="projects",
        ),
    ),
    Host(
        "codex",
        Places(
            Servers("config.toml", ("mcp_servers",), "toml", switch="required"), _CODEX_INSTRUCTIONS, conversations="."
        ),
        Places(Servers(".codex/config.toml", ("mcp_servers",), "toml", switch="required"), _CODEX_IN_A_FOLDER),
        folder=".codex",
        variable="CODEX_HOME",
        model_command=_words(
            "codex exec --skip-git-repo-check --ephemeral --sandbox read-only --disable shell_tool "
            "--disable view_image --disable goals --disable apps --disable plugins -c web_search=disabled "
            """-c agents.enabled=false -c 'mcp_servers.strata={command="false",enabled=false}' -"""
        ),
        server_switch="mcp_servers.{}.enabled=false",
        shell_switch="shell_tool",
    ),
    Host(
        "openclaw",
        Places(
            Servers("openclaw.json", ("mcp", "servers"), "json5"),
            memory=OwnMemory("workspace*", "openclaw.json", _WORKSPACE, ("agents", "entries")),
            conversations="agents",
            bootstrap_hook="hooks/strata",
        ),
        folder=".openclaw",
        variable=STATE_VARIABLE,
        has_group_chats=True,
        model_command=_words(f"openclaw agent exec --config {POLICY} --message-file -"),
        policy='{"$include": "./openclaw.json", "tools": {"deny": ["*"]}}\n',
        policy_file="strata-no-tools.json",
    ),
    Host(
        "hermes",
        Places(Servers("config.yaml", ("mcp_servers",), "yaml"), memory=OwnMemory("memories"), conversations="."),
        folder=".hermes",
        variable="HERMES_HOME",
        model_command=("sh", "-c", 'exec hermes chat -Q -t context_engine --ignore-rules --source tool -q "$(cat)"'),
        caution="It takes the worksheet only as an argument, which other users of this machine can see while it runs.",
    ),
    Host(
        "pi",
        Places(instructions=_PI_INSTRUCTIONS, skill="skills/strata/SKILL.md", conversations="sessions"),
        Places(instructions=_PI_INSTRUCTIONS, skill=".pi/skills/strata/SKILL.md"),
        folder=".pi/agent",
        variable="PI_CODING_AGENT_DIR",
        model_command=_words("pi -p --no-tools --no-mcp --no-extensions --no-skills --no-context-files --no-session"),
    ),
    Host(
        "gemini",
        Places(
            Servers(".gemini/settings.json", syntax="json5", switch="trust"),
            Instructions(".gemini/GEMINI.md", has_imports=True),
            conversations=".gemini/tmp",
        ),
        Places(
            Servers(".gemini/settings.json", syntax="json5", switch="trust"),
            Instructions("GEMINI.md", has_imports=True),
        ),
        variable="GEMINI_CLI_HOME",
        model_command=_words(f'gemini --skip-trust --policy {POLICY} --allowed-mcp-server-names none -e none -p ""'),
        policy='[[rule]]\ntoolName = "*"\ndecision = "deny"\npriority = 999\n',
    ),
    Host(
        "cursor",
        Places(Servers(".cursor/mcp.json", syntax="json5")),
        Places(
            Servers(".cursor/mcp.json", syntax="json5"),
            Instructions(".cursor/rules/strata.mdc", header=_ALWAYS_APPLIED),
        ),
    ),
)
HOSTS = {host.name: host for host in _ROWS}
NAMES_WITH_IMPORTS = {
    Path(places.instructions.file).name
    for host in _ROWS
    for places in (host.of_the_user, host.of_a_code_folder)
    if places and places.instructions and places.instructions.has_imports
}
