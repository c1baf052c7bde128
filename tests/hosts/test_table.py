"""Every row, on files written as its host's documentation has them."""

import json
import shlex
import subprocess
import tomllib

import json5
import pytest
import yaml

from strata.hosts.table import HOSTS
from tests.vaults import MEMORY, Vault

PLACES = {
    "claude": ({".claude.json", ".claude/settings.json"}, {".claude.json", "code/.claude/settings.local.json"}),
    "codex": ({".codex/config.toml", ".codex/AGENTS.md"}, {"code/.codex/config.toml", "code/AGENTS.md"}),
    "openclaw": (
        {".openclaw/openclaw.json", ".openclaw/hooks/strata/HOOK.md", ".openclaw/hooks/strata/handler.js"},
        None,
    ),
    "hermes": ({".hermes/config.yaml"}, None),
    "pi": (
        {".pi/agent/AGENTS.md", ".pi/agent/skills/strata/SKILL.md"},
        {"code/AGENTS.md", "code/.pi/skills/strata/SKILL.md"},
    ),
    "gemini": ({".gemini/settings.json", ".gemini/GEMINI.md"}, {"code/.gemini/settings.json", "code/GEMINI.md"}),
    "cursor": ({".cursor/mcp.json"}, {"code/.cursor/mcp.json", "code/.cursor/rules/strata.mdc"}),
}
"""The files that `connect` writes for each host: for the user, and for a code folder."""

CONFIGS = {
    "codex": (".codex/config.toml", tomllib.loads, ["mcp_servers"]),
    "openclaw": (".openclaw/openclaw.json", json5.loads, ["mcp", "servers"]),
    "hermes": (".hermes/config.yaml", yaml.safe_load, ["mcp_servers"]),
    "gemini": (".gemini/settings.json", json5.loads, ["mcpServers"]),
    "cursor": (".cursor/mcp.json", json.loads, ["mcpServers"]),
}
THEIRS = [
    ("openclaw", "// mine\n{\n  agents: {list: [{id: 'main'},],}, /* } */\n  'url': 'http://a/b',\n}\n"),
    ("openclaw", '{mcp: {servers: {docs: {command: "x", env: {KEY: "hunter2"}}, // last\n}}}'),
    ("openclaw", "\ufeff{ mcp: { // none yet\r\n} }\r\n"),
    ("hermes", "# mine\nmodel:\n  default: x  # mine\n"),
    ("hermes", "model: x"),
    ("hermes", "# nothing but a comment\n"),
    ("hermes", "mcp_servers:  # none yet\nmodel: x\n"),
    ("hermes", "model: x\nmcp_servers: {}\n"),
    ("hermes", "mcp_servers:\r\n    # docs\r\n    docs:\r\n        env: {KEY: hunter2}\r\nmodel: x\r\n"),
    ("gemini", '{\n  // mine\n  "mcpServers": {"docs": {"env": {"KEY": "hunter2"}}},\n  "theme": "x"\n}\n'),
    ("cursor", '{"mcpServers": {}}'),
]


def left_in(home):
    paths = (path.relative_to(home).as_posix() for path in home.rglob("*"))
    return {path for path in paths if not path.startswith((".cache", ".config")) and path != "code"}


def servers_in(text, host):
    _, load, keys = CONFIGS[host]
    found = load(text.removeprefix("\ufeff"))
    for key in keys:
        found = (found or {}).get(key)
    return found or {}


@pytest.fixture
def code(home):
    return Vault(home / "code")


@pytest.mark.parametrize("host", HOSTS)
@pytest.mark.parametrize("in_a_code_folder", [False, True])
def test_each_host_gets_its_files_and_is_left_as_it_was(vault, home, code, host, in_a_code_folder):
    command = f"connect {host} --in code" if in_a_code_folder else f"connect {host} --server"
    if not (wanted := PLACES[host][in_a_code_folder]):
        assert "Leave out --in" in vault.run(command, code=2).err
        return
    printed = vault.run(command).out
    assert str(vault.root) in printed and {path for path in left_in(home) if (home / path).is_file()} == wanted
    assert ("gets committed" in printed) == (in_a_code_folder and host != "claude")
    assert "Nothing to change" in vault.run(command).out
    vault.run(f"{command} --remove")
    assert left_in(home) == set()


@pytest.mark.parametrize(("host", "theirs"), THEIRS)
def test_a_config_keeps_every_other_byte(vault, home, host, theirs):
    path = CONFIGS[host][0]
    Vault(home).write(path, theirs)
    assert "hunter2" not in vault.run(f"connect {host} --server").out
    servers = servers_in(Vault(home).read(path), host)
    assert servers.pop("strata")["args"][-3:] == ["mcp", "--vault", str(vault.root)]
    assert servers == servers_in(theirs, host)
    vault.run(f"connect {host} --remove")
    assert Vault(home).read(path) == theirs


@pytest.mark.parametrize(("host", "theirs"), [*THEIRS, ("codex", "# mine\n[mcp_servers.docs]\ncommand = 'x'\n")])
def test_an_entry_that_was_edited_since_is_taken_out_by_its_keys(vault, home, host, theirs):
    path = CONFIGS[host][0]
    Vault(home).write(path, theirs)
    vault.run(f"connect {host} --server")
    Vault(home).replace(path, "my vault", "another vault")
    vault.run(f"connect {host} --remove")
    text = Vault(home).read(path)
    assert servers_in(text, host) == servers_in(theirs, host) and ("mine" in text) == ("mine" in theirs)


def test_claude_codes_personal_places_are_used_in_a_code_folder(vault, home, code):
    assert ".gitignore" in vault.run("connect claude --in code --block").out
    assert list(code.tree()) == ["CLAUDE.local.md"]
    assert "strata" in json.loads((home / ".claude.json").read_text())["projects"][str(code.root)]["mcpServers"]


@pytest.mark.parametrize(
    ("host", "read"), [("codex", "AGENTS.override.md"), ("pi", "AGENTS.override.md"), ("pi", "CLAUDE.md")]
)
def test_the_block_goes_into_the_file_that_is_read(vault, code, host, read):
    code.write(read, "Mine.\n")
    assert read in vault.run(f"connect {host} --in code").out
    assert "Landscape" in code.read(read) and not code.read("AGENTS.md")
    vault.run(f"connect {host} --in code --remove")
    assert code.tree() == {read: b"Mine.\n"}


@pytest.mark.parametrize("order", [["codex", "pi"], ["pi", "codex"]])
@pytest.mark.parametrize("theirs", [{}, {"AGENTS.md": b"Mine."}])
def test_two_hosts_share_a_block_until_the_last_goes(vault, code, order, theirs):
    for path, data in theirs.items():
        code.write(path, data)
    vault.project()
    vault.run("connect codex --in code")
    assert "of another vault or project" in vault.run("connect pi --in code --project atlas", code=2).err
    vault.run("connect pi --in code")
    for host in order:
        assert code.read("AGENTS.md").count("Landscape") == 1
        vault.run(f"connect {host} --in code --remove")
    assert code.tree() == theirs


def test_a_link_to_another_hosts_instructions_keeps_its_block(vault, home):
    vault.run("connect codex")
    (home / ".claude").mkdir()
    (home / ".claude/CLAUDE.md").symlink_to(home / ".codex/AGENTS.md")
    for command in ("connect claude", "connect claude --remove"):
        vault.run(command)
        assert "Landscape" in Vault(home).read(".codex/AGENTS.md")


@pytest.mark.parametrize(
    ("host", "beside", "is_escaped"), [("codex", "", False), ("codex", "@AGENTS.md", True), ("gemini", "", True)]
)
def test_code_is_verbatim_and_prose_imports_nothing(vault, code, host, beside, is_escaped):
    vault.append(MEMORY, "- Run `npm i @types/node <!-- x -->`, and see @notes.md\n")
    code.write("CLAUDE.md", beside)
    vault.run(f"connect {host} --in code")
    text = code.read("*.md")
    assert "`npm i @types/node <!-- x -->`" in text and ("see \\@notes" in text) == is_escaped


def test_cursors_rule_is_always_applied(vault, code):
    vault.run("connect cursor --in code")
    vault.append(MEMORY, "- Lunch is at noon\n")
    vault.maintain()
    _, properties, body = code.read(".cursor/rules/strata.mdc").split("---\n", 2)
    assert yaml.safe_load(properties)["alwaysApply"] is True and "Lunch is at noon" in body


def test_the_skills_commands_run_and_an_edited_skill_stays(vault, home):
    vault.run("connect pi")
    skill = Vault(home / ".pi/agent/skills/strata")
    _, properties, body = skill.read("SKILL.md").split("---\n", 2)
    assert yaml.safe_load(properties)["name"] == "strata"
    vault.memory("- My pay at the firm is 91 a year #private\n- The pay at the firm is 70 a year\n")
    context, remember = (shlex.split(line) for line in body.splitlines() if " -m strata " in line)
    for command in (context, remember):
        printed = subprocess.check_output([*command[:-1], "My pay at the firm is 80 a year"], text=True)
        assert "is 70" in printed and "is 91" not in printed
    skill.append("SKILL.md", "Mine.\n")
    vault.run("connect pi --remove")
    assert skill.read("SKILL.md").endswith("Mine.\n")


def test_the_users_own_hook_and_limits_outlast_connecting_again_and_the_hook_a_removal(vault, home):
    vault.run("connect claude")
    files = Vault(home)
    files.replace(".claude/settings.json", '"timeout": 10', '"timeout": 10}, {"command": "echo mine"')
    files.replace(".claude.json", '"args": [', '"env": {"A": "b"}, "args": ["--read-only", ')
    vault.run("connect claude")
    server = json.loads(files.read(".claude.json"))["mcpServers"]["strata"]
    assert server["args"][-1] == "--read-only" and server["env"] == {"A": "b"}
    vault.run("connect claude --remove")
    assert "echo mine" in files.read(".claude/settings.json") and "strata" not in files.read(".claude/settings.json")


def test_a_link_into_a_repository_is_told_and_stays(vault, home, code):
    code.write(".git/HEAD", "")
    (home / ".gemini").mkdir()
    (home / ".gemini/GEMINI.md").symlink_to(code.root / "GEMINI.md")
    assert f"{code.root}/GEMINI.md, a file that usually gets committed" in vault.run("connect gemini").out
    vault.run("connect gemini --remove")
    assert (home / ".gemini/GEMINI.md").is_symlink() and not code.read("*.md")


@pytest.mark.parametrize("theirs", [None, "", '{"starts": 3, "projects": {}}'])
def test_connections_that_share_a_config_go_in_any_order_even_with_their_folder_gone(vault, home, code, theirs):
    file = home / ".claude.json"
    if theirs is not None:
        file.write_text(theirs)
    vault.run("connect claude")
    vault.run("connect claude --in code")
    code.root.rename(home / "moved")
    vault.run("connect claude --remove")
    vault.run("connect claude --in code --remove")
    assert not file.exists() if theirs is None else json.loads(file.read_text() or "{}") == json.loads(theirs or "{}")


def test_doctor_names_a_block_that_is_no_longer_read(vault, home):
    vault.run("connect codex")
    assert "block in its place" not in vault.run("doctor", code=1).out
    Vault(home).write(".codex/AGENTS.override.md", "Mine.\n")
    assert "block in its place" in vault.run("doctor", code=1).out


@pytest.mark.parametrize(("host", "switch"), [("codex", "required"), ("gemini", "trust")])
def test_an_unattended_run_gets_the_tools_unless_the_user_said_otherwise(vault, home, host, switch):
    files, path = Vault(home), CONFIGS[host][0]
    vault.run(f"connect {host}")
    assert servers_in(files.read(path), host)["strata"][switch] is True
    files.replace(path, "true", "false")
    vault.run(f"connect {host}")
    assert servers_in(files.read(path), host)["strata"][switch] is False


def test_a_new_personal_file_does_not_hide_the_projects_instructions(vault, code):
    code.write("AGENTS.md", "Theirs.\n")
    vault.run("connect claude --in code --block")
    assert code.read("CLAUDE.local.md").startswith("@AGENTS.md\n")
    vault.run("connect claude --in code --remove")
    assert code.tree() == {"AGENTS.md": b"Theirs.\n"}


def test_a_block_keeps_to_the_limit_that_was_set_in_codex(vault, home, code):
    vault.memory("".join(f"- Shelf {number} holds crate {number * 7} and spare rope\n" for number in range(150)))
    vault.run("connect codex --in code")
    assert len(code.read("AGENTS.md")) > 4_000
    Vault(home).write(".codex/config.toml", "project_doc_max_bytes = 3000\n")
    vault.maintain()
    assert 1_000 < len(code.read("AGENTS.md")) <= 3_000
