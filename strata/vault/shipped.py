"""The files that come with Strata: the vault template and the systemd units."""

from pathlib import Path


def shipped(name: str) -> Path:
    """A folder at the top of the repository, which a wheel carries inside the package."""
    package = Path(__file__).parent.parent
    return package / "shipped" / name if (package / "shipped").is_dir() else package.parent / name
