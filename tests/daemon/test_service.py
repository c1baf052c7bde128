import getpass
import os
import shutil
import subprocess

import pytest

from strata.daemon import service
from tests.vaults import REPORT, Vault, program

ANALYZE = shutil.which("systemd-analyze")


@pytest.fixture
def calls(monkeypatch):
    return program(monkeypatch, "systemctl")


def units(home):
    return sorted((home / ".config/systemd/user").glob("*"))


def doctor(vault):
    return {diagnosis["layer"]: diagnosis for diagnosis in vault.run("doctor --json", code=1).json}


def test_each_vault_gets_its_unit_and_uninstall_reverses_it(vault, tmp_path, home, calls):
    other = Vault(tmp_path / "else/my vault").healthy()
    vault.run("service install")
    [unit] = units(home)
    assert calls.read_text() == f"--user daemon-reload\n--user enable {unit.name}\n--user restart {unit.name}\n"
    other.run("service install")
    other.run("service install --timer")
    assert [file.suffix for file in units(home) if file != unit] == [".service", ".timer"]
    other.run("service uninstall")
    assert units(home) == [unit] and "disable --now" in calls.read_text()


@pytest.mark.parametrize("flags", ["", "--timer"])
def test_an_awkward_path_stays_text_and_systemd_accepts_the_units(tmp_path, home, calls, flags):
    Vault(tmp_path / '100% $HOME "a"\nb').healthy().run(f"service install {flags}")
    assert '/100%% $$HOME \\x22a\\x22\\x0ab"\n' in units(home)[0].read_text()
    if not ANALYZE:
        pytest.skip("systemd-analyze is not installed")
    command = [ANALYZE, "--user", "verify", "--recursive-errors=no", *units(home)]
    done = subprocess.run(command, env=os.environ | {"XDG_RUNTIME_DIR": str(home)}, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")


def test_without_systemd_it_says_what_to_use(vault, home, monkeypatch):
    monkeypatch.setenv("PATH", str(home))
    assert "cron" in vault.run("service install", code=2).err and units(home) == []


def test_doctor_goes_layer_by_layer_and_gives_the_fix(vault, calls, monkeypatch):
    layers = doctor(vault)
    assert [diagnosis["state"] for diagnosis in layers.values()] == ["ok", "ok", "ok", "fail", "skipped", "fail"]
    assert layers["unit installed"]["fix"] == "strata service install"
    vault.run("service install --timer")
    vault.run("daemon --once")
    vault.run("doctor")
    program(monkeypatch, "systemctl", exit_code=3)
    (vault.root / REPORT).unlink()
    layers = doctor(vault)
    assert layers["unit enabled"]["fix"].startswith("systemctl --user enable strata-my-vault")
    assert "is gone" in layers["last due run left a report"]["detail"]
    vault.write("strata.yaml", "shedule: 1\n")
    assert [diagnosis["state"] for diagnosis in doctor(vault).values()] == ["fail"]


@pytest.mark.parametrize("flags", ["", "--timer"])
def test_the_service_finds_the_model_command_that_the_shell_found(vault, home, calls, monkeypatch, flags):
    Vault(home).write(".config/strata/config.yaml", "model_command: [thinker]\n")
    vault.run(f"service install {flags}")
    Vault(home).write("my 100% bin é/thinker", "#!/bin/sh\n")
    (home / "my 100% bin é/thinker").chmod(0o755)
    monkeypatch.setenv("PATH", str(home / "my 100% bin é"), prepend=os.pathsep)
    assert doctor(vault)["model command found"]["state"] == "fail"
    vault.run(f"service install {flags}")
    assert doctor(vault)["model command found"]["state"] == "ok" and "TimeoutStopSec=" in units(home)[0].read_text()


def test_no_advice_is_given_that_has_been_followed(vault, home, calls, monkeypatch):
    monkeypatch.setattr(service, "_LINGERING", home)
    assert "enable-linger" in vault.run("service install").out
    (home / getpass.getuser()).touch()
    assert "enable-linger" not in vault.run("service install --timer").out
    assert "service install" not in vault.run("status", code=...).out
