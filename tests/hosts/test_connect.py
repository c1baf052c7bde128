import json
import shutil
import subprocess
import tomllib

import pytest

from tests.vaults import MEMORY, Vault

THEIRS = {
    ".claude.json": '{"theme": "dark",\n\t"mcpServers": {"other": {"command": "x", "env": {"KEY": "hunter2"}}}}',
    ".claude/settings.json": '{\r\n    "hooks": {"SessionStart": [], "Stop": [{"hooks": []}]}\r\n}\r\n',
    ".claude/CLAUDE.md": "# Mine\n\nBe brief.",
    ".codex/config.toml": '# mine\nmodel = "x"  # mine\n\n[mcp_servers.other]\ncommand = "x"\n\n[tui]\nbell = true\n',
    ".codex/AGENTS.md": "# Mine\r\n",
}


def host_files(home):
    return {path: data for path, data in Vault(home).tree().items() if not path.startswith((".cache", ".config"))}


@pytest.mark.parametrize("theirs", [{}, THEIRS])
@pytest.mark.parametrize("host", ["claude", "claude --block", "claude --recall", "claude --block --recall", "codex"])
def test_it_is_shown_idempotent_and_reversed_to_the_byte(vault, home, host, theirs):
    for path, text in theirs.items():
        Vault(home).write(path, text)
    before = host_files(home)
    shown = vault.run(f"connect {host} --dry-run").out
    assert f'"{vault.root}"' in shown and host_files(home) == before
    vault.run(f"connect {host}")
    once = host_files(home)
    servers = (
        tomllib.loads(once[".codex/config.toml"].decode())["mcp_servers"]
        if host == "codex"
        else json.loads(once[".claude.json"])["mcpServers"]
    )
    assert servers["strata"]["args"][-3:] == ["mcp", "--vault", str(vault.root)] and len(servers) == 1 + bool(theirs)
    assert "Nothing to change" in vault.run(f"connect {host}").out and host_files(home) == once
    vault.run(f"connect {host.split()[0]} --remove")
    assert host_files(home) == before and not any(str(home).encode() in data for data in vault.tree().values())


@pytest.mark.parametrize(
    "theirs",
    [
        json.dumps(json.loads(THEIRS[".claude.json"]), indent=2),
        THEIRS[".claude.json"],
    ],
    ids=["on its own line", "on the line that is edited"],
)
def test_the_diff_does_not_show_another_servers_key(vault, home, theirs):
    (home / ".claude.json").write_text(theirs)
    shown = vault.run("connect claude --dry-run").out
    assert '"strata"' in shown and "hunter2" not in shown


def test_removal_after_the_host_has_rewritten_its_file(vault, home):
    vault.run("connect claude")
    file = home / ".claude.json"
    file.write_text(json.dumps({"starts": 2, **json.loads(file.read_text())}))
    vault.run("connect claude --remove")
    assert json.loads(file.read_text()) == {"starts": 2}


@pytest.mark.parametrize("text", ["{ broken", '{"mcpServers": {"strata": {"command": "theirs"}}}', "[]"])
def test_a_file_that_cannot_be_edited_safely_is_left(vault, home, text):
    (home / ".claude.json").write_text(text)
    assert ".claude.json cannot be edited" in vault.run("connect claude", code=2).err
    assert host_files(home) == {".claude.json": text.encode()}


def test_the_hook_keeps_to_the_hosts_limit_and_never_fails(tmp_path, home):
    vault = Vault(tmp_path / "it's $(odd)").healthy()
    vault.memory("".join(f"- fact number {number} of many\n" for number in range(2_000)))
    vault.run("connect claude")
    command = json.loads((home / ".claude/settings.json").read_text())["hooks"]["SessionStart"][0]["hooks"][0][
        "command"
    ]
    done = subprocess.run(command, shell=True, capture_output=True, text=True)
    assert "Landscape only" in done.stdout and 5_000 < len(done.stdout) <= 10_000
    shutil.rmtree(vault.root)
    done = subprocess.run(command, shell=True, capture_output=True, text=True)
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")


def test_the_daily_run_refreshes_the_block_and_does_not_read_it_back(vault):
    vault.write("AGENTS.md", "Before.\n")
    vault.run(f"connect codex --in '{vault.root}'")
    vault.append("AGENTS.md", "After.\n")
    vault.append(MEMORY, "- A new fact `<!-- strata:end -->` [[Gone]] @/etc/passwd\n")
    vault.maintain()
    text = vault.read("AGENTS.md")
    assert text.startswith("Before.\n") and text.endswith("-->\nAfter.\n") and text.count("<!-- strata:end") == 1
    assert "A new fact" in text and " @/etc" in text
    assert [hit["path"] for hit in vault.search("'new fact'")] == [MEMORY]
    assert [finding["path"] for finding in vault.findings()] == [MEMORY]


def test_dotted_keys_are_not_swallowed_by_the_new_table(vault, home):
    theirs = 'mcp_servers.a.command = "a"\nmodel = "x"'
    Vault(home).write(".codex/config.toml", theirs)
    vault.run("connect codex")
    assert tomllib.loads((home / ".codex/config.toml").read_text())["model"] == "x"
    vault.run("connect codex --remove")
    assert (home / ".codex/config.toml").read_text() == theirs


def test_the_prompt_hook_answers_the_hosts_event_and_goes_with_its_flag(vault, home):
    vault.run("connect claude --recall")
    file = home / ".claude/settings.json"
    command = json.loads(file.read_text())["hooks"]["UserPromptSubmit"][0]["hooks"][0]["command"]
    event = json.dumps({"prompt": "Try the layout in portrait", "cwd": str(home)})
    assert "Landscape only" in subprocess.run(command, shell=True, input=event, capture_output=True, text=True).stdout
    vault.run("connect claude")
    assert list(json.loads(file.read_text())["hooks"]) == ["SessionStart"]
    assert "needs a prompt hook" in vault.run("connect codex --recall", code=2).err


def test_a_hook_is_cut_out_of_a_file_that_was_indented_anew(vault, home):
    file = home / ".claude/settings.json"
    vault.run("connect claude --recall")
    file.write_text(json.dumps({"theme": ["a"], **json.loads(file.read_text())}, indent="\t"))
    vault.run("connect claude --remove")
    assert file.read_text().startswith('{\n\t"theme": [\n\t\t"a"\n\t]') and "Start" not in file.read_text()


@pytest.mark.parametrize(
    ("host", "path", "text"),
    [("hermes", ".hermes/config.yaml", "mcp_servers: null\n"), ("codex", ".codex/config.toml", "mcp_servers = {}\n")],
)
def test_a_sound_file_that_cannot_be_added_to_is_not_called_malformed(vault, home, host, path, text):
    Vault(home).write(path, text)
    assert "its mcp_servers is written in a form" in vault.run(f"connect {host}", code=2).err
