"""Which project an agent's working folder belongs to."""

import os
import re
from contextlib import suppress
from itertools import chain, takewhile
from pathlib import Path

from strata.vault.snapshot import Project, Snapshot


def project_in(vault: Snapshot, folder: Path) -> Project | None:
    """The one whose name or alias is last in the folder's path."""

    def key(text: str) -> str:
        return re.sub(r"[-_ ]", "", text.casefold())

    named = {key(alias): project for alias, project in vault.aliases.items()}
    named |= {key(project.name): project for project in vault.projects}
    names = chain(reversed(checkout_of(folder).parts), reversed(folder.parts))
    return next(filter(None, (named.get(key(name)) for name in names)), None)


def name_for_the_work_in(vault: Snapshot, folder: Path) -> str:
    """Its project's, else its checkout's, else its own. A home folder, or a host's own in that, has none."""
    if project := project_in(vault, folder):
        return project.name
    visible = Path(*takewhile(lambda name: not name.startswith("."), checkout_of(folder).parts))
    above = (top for top in (visible, *visible.parents) if not _is_a_home(top) and os.path.isdir(top / ".git"))
    return "" if _is_a_home(visible) else next(above, visible).name


def _is_a_home(folder: Path) -> bool:
    return folder in (Path.home(), Path("/root")) or folder.parent in (Path("/home"), Path("/Users"))


def checkout_of(folder: Path) -> Path:
    """In a git worktree, the same place in the checkout that it was made from."""
    for top in (folder, *folder.parents):
        with suppress(OSError, ValueError):
            if (top / ".git").is_dir():
                break
            link = (top / ".git").read_text(encoding="utf-8").removeprefix("gitdir:").strip()
            if (records := Path(os.path.normpath(top / link))).parent.name == "worktrees":
                repository = records.parent.parent
                checkout = repository.parent if repository.name.startswith(".") else repository.with_suffix("")
                return checkout / folder.relative_to(top)
    return folder
