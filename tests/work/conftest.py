import pytest

from strata.mcp.access import AgentAccess


@pytest.fixture
def alone(vault):
    """On autopilot, with the project atlas."""
    vault.write("strata.yaml", "autopilot: true\n")
    vault.project()
    return vault


@pytest.fixture
def agent(vault):
    return AgentAccess(vault.session)
