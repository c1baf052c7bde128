"""Which of the files that `connect` writes could take something personal into a repository."""

import os
from collections.abc import Iterator
from pathlib import Path

from strata.hosts.locations import Locations
from strata.model.wording import listed


def warnings_of_commits(at: Locations, written: list[Path], block: Path | None) -> Iterator[str]:
    if block and at.code_folder and at.instructions and at.instructions.is_personal and not block.is_symlink():
        yield f"{block.name} holds your memory. Add it to .gitignore, or it may be committed."
    elif block and (at.code_folder or _is_in_a_repository(block)):
        advice = ", or connect without --in" if at.code_folder else ""
        yield f"Your memory is in {block.resolve()}, a file that usually gets committed. Keep it out of git{advice}."
    shared = [file for file in written if at.is_shared(file)]
    if shared and at.code_folder:
        names = listed([str(file.relative_to(at.code_folder)) for file in shared])
        yield f"Paths of this machine are in {names}, which usually gets committed."


def _is_in_a_repository(file: Path) -> bool:
    return any(os.path.exists(folder / ".git") for folder in file.resolve().parents)
