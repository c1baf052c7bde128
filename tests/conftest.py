import os

import pytest
from hypothesis import HealthCheck, settings

from tests.vaults import TODAY, Vault

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """No test may see, or touch, the real home folder."""
    for name in list(os.environ):
        if name.startswith(
            (
                "XDG_",
                "STRATA_",
                "OBSIDIAN_",
                "CLAUDE_",
                "CODEX_",
                "OPENCLAW_",
                "HERMES_",
                "PI_",
                "GEMINI_",
                "NOTIFY_SOCKET",
                "DBUS_",
            )
        ):
            monkeypatch.delenv(name)
    folder = tmp_path / "home"
    folder.mkdir()
    monkeypatch.setenv("HOME", str(folder))
    monkeypatch.setenv("STRATA_TODAY", TODAY)
    monkeypatch.setenv("STRATA_DEBUG", "1")
    monkeypatch.chdir(folder)
    return folder


@pytest.fixture
def empty(tmp_path):
    return Vault(tmp_path / "my vault")


@pytest.fixture
def vault(empty):
    return empty.healthy()
