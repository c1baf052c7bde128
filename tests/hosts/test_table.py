import pytest

from strata.hosts.table import HOSTS
from tests.vaults import Vault

PLACES = {
    "claude": ({".claude.json", ".claude/settings.json"}, {".mcp.json", ".claude/settings.local.json"}),
    "codex": ({".codex/config.toml", ".codex/AGENTS.md"}, {".codex/config.toml", "AGENTS.md"}),
}
"""The files that `connect` writes for each host: in the home folder, and in a code folder."""


def host_files(folder):
    return {path for path in Vault(folder).tree() if not path.startswith((".cache/", ".config/strata/"))}


@pytest.mark.parametrize("host", HOSTS)
@pytest.mark.parametrize("in_a_code_folder", [False, True])
def test_each_host_gets_its_files_and_is_left_as_it_was(vault, home, tmp_path, host, in_a_code_folder):
    folder = Vault(tmp_path / "code").root if in_a_code_folder else home
    command = f"connect {host} --in {folder}" if in_a_code_folder else f"connect {host}"
    assert str(vault.root) in vault.run(command).out
    assert host_files(folder) == PLACES[host][in_a_code_folder]
    vault.run(f"{command} --remove")
    assert host_files(folder) == set()
