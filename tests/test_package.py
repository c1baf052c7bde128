import os
import subprocess
import sys
import zipfile

import pytest

from strata import MemoryStrata, StrataError
from tests.vaults import EXPIRED, REPOSITORY, STRATA

HEAVY = ("networkx", "rich", "mcp", "markdown_it", "apscheduler", "detect_secrets", "strata.language")


def test_from_python(vault):
    vault.memory(EXPIRED)
    assert MemoryStrata(vault.root, auto_archive_days=100, stale_warning_days=90).check().ok
    memory = MemoryStrata(str(vault.root))
    assert "-- **Old broker**" in memory.maintain(dry_run=True).diff and not memory.check().ok
    assert memory.maintain().archived_count == 1
    memory.init_project("my-project")
    assert memory.check().health["dev_status"] == "ok"
    with pytest.raises(StrataError, match="no folder"):
        MemoryStrata(vault.root / "nowhere")


def test_a_warm_link_check_loads_nothing_heavy(vault):
    vault.run("links")
    loaded = subprocess.run(
        [sys.executable, "-X", "importtime", *STRATA[1:], "links", "-v", vault.root],
        capture_output=True,
        text=True,
        check=True,
    ).stderr
    assert "strata.commands.links" in loaded
    assert not any(f" {name}\n" in loaded for name in HEAVY)


@pytest.mark.parametrize(
    "command", ["print('Done.')", "threading.Timer(0.1, print, ['Done.']).start()"], ids=["buffered", "in a thread"]
)
def test_the_program_ends_with_its_work_done_and_its_exit_code(command):
    program = f"""
import sys, threading, strata.__main__ as program
program.main = lambda: ({command}, sys.exit(3))
program.run()
"""
    environment = os.environ | {"PYTHONUNBUFFERED": ""}
    ended = subprocess.run([sys.executable, "-c", program], env=environment, capture_output=True, text=True)
    assert (ended.returncode, ended.stdout) == (3, "Done.\n")


def test_shell_completion():
    environment = os.environ | {"_STRATA_COMPLETE": "bash_complete", "COMP_WORDS": "strata mai", "COMP_CWORD": "1"}
    assert subprocess.run(STRATA, env=environment, capture_output=True, text=True).stdout == "plain,maintain\n"


def test_a_wheel_built_from_the_sdist_runs_outside_the_checkout(tmp_path):
    subprocess.run(
        [sys.executable, "-m", "build", "--no-isolation", "--outdir", tmp_path, REPOSITORY],
        check=True,
        capture_output=True,
    )
    zipfile.ZipFile(next(tmp_path.glob("*.whl"))).extractall(tmp_path / "site")

    def run(*arguments):
        environment = os.environ | {
            "PYTHONPATH": str(tmp_path / "site"),
            "OBSIDIAN_VAULT_PATH": str(tmp_path / "vault"),
        }
        return subprocess.run(
            [sys.executable, *arguments], env=environment, capture_output=True, text=True, check=True
        ).stdout

    assert run("-c", "from strata.vault.shipped import shipped; print(shipped('systemd'))").startswith(
        str(tmp_path / "site")
    )
    run("-m", "strata", "init")
    assert (
        "No journal was found" in run("-m", "strata", "maintain") and (tmp_path / "vault/.obsidian/graph.json").exists()
    )
    assert "Type=notify" in run("-m", "strata", "service", "install", "--dry-run")
    assert (tmp_path / "site/strata/commands/demo.toml").exists()


def test_each_row_of_the_stress_script_does_what_it_says_when_left_alone():
    no_writes_and_no_kills = [sys.executable, REPOSITORY / "scripts/stress.py", "0", "0"]
    done = subprocess.run(no_writes_and_no_kills, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
