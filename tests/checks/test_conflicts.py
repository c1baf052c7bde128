import pytest


@pytest.mark.parametrize(
    ("one", "other", "conflicts"),
    [
        ("30 seconds", "30 minutes", True),
        ("vim", "emacs", True),
        ("C++", "C#", True),
        ("on", "off", True),
        ("public", "not public", True),
        ("https://example.com", "http://example.com", True),
        ("60s", "1 minute", False),
        ("postgres", "postgres 16, on the new host", False),
        ("React, Node, Postgres", "Postgres, Node, React", False),
        ("pytest with coverage", "coverage with pytest", False),
        ("v2.1", "2.1", False),
        ("/srv/atlas/", "/srv/atlas", False),
        ("scripts/run.sh", "./scripts/run.sh", False),
        ("example.com/atlas", "https://example.com/atlas", False),
    ],
)
def test_two_values_of_one_title(vault, one, other, conflicts):
    vault.memory(f"- **Setup**: {one}\n")
    vault.project(core=f"- **Setup**: {other}\n")
    assert bool(vault.findings("fact-conflict")) == conflicts
