"""The files of a vault, and one safe way to read them."""

import errno
import os
import stat
from pathlib import Path
from typing import NamedTuple

from strata.model import limits
from strata.vault.saves import read_between_saves

Stamp = tuple[int, int, int, int]
"""Size, mtime, ctime and inode. The ctime gives away an edit that keeps the size and the mtime."""

NO_STAMP: Stamp = (0, 0, 0, 0)
SIZE, MTIME, CTIME = 0, 1, 2
"""Their places in a stamp, which is a plain tuple because a scan makes one for every note."""


class Listing(NamedTuple):
    stamps: dict[str, Stamp]
    """Notes and canvases."""
    attachments: list[str]
    folders: list[str]
    unreadable: dict[str, str]
    """What could not be listed, and why."""
    linked_notes: set[str]
    """The notes that are symbolic links."""


def scan(root: Path) -> Listing:
    listing = Listing({}, [], [], {}, set())
    entered = [os.path.realpath(root)]
    waiting = [""]
    links: list[str] = []
    while waiting or links:
        if not waiting:
            # Obsidian follows a link only to a folder apart from the vault and from the others it followed.
            links.sort(reverse=True)
            link = links.pop()
            target = os.path.realpath(root / link)
            if not any(os.path.commonpath([target, other]) in (target, other) for other in entered):
                entered.append(target)
                waiting.append(link + "/")
            continue
        prefix = waiting.pop()
        try:
            _list_folder(f"{root}/{prefix}", prefix, listing, waiting, links)
        except OSError as error:
            if not prefix:
                raise
            if error.errno != errno.ENOENT:
                listing.unreadable[prefix[:-1]] = f"The folder cannot be read: {error.strerror}."
    return listing


def _list_folder(folder: str, prefix: str, listing: Listing, waiting: list[str], links: list[str]) -> None:
    if prefix:
        listing.folders.append(prefix[:-1])
    stamps = listing.stamps
    # By descriptor, the kernel does not walk the whole path again for each file.
    descriptor = os.open(folder, os.O_RDONLY | os.O_DIRECTORY)
    try:
        for item in os.scandir(descriptor):
            name = item.name
            if name[0] == "." or not (name.isascii() or _is_unicode(prefix + name, listing)):
                continue
            is_note = name.endswith(".md") or name.lower().endswith((".md", ".canvas"))
            try:
                if item.is_dir():
                    if item.is_symlink():
                        links.append(prefix + name)
                    else:
                        waiting.append(f"{prefix}{name}/")
                elif is_note:
                    status = item.stat()
                    stamps[prefix + name] = (status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino)
                    if item.is_symlink():
                        listing.linked_notes.add(prefix + name)
                else:
                    listing.attachments.append(prefix + name)
            except OSError as error:
                if is_note and (error.errno != errno.ENOENT or item.is_symlink()):
                    stamps[prefix + name] = NO_STAMP
    finally:
        os.close(descriptor)


def _is_unicode(path: str, listing: Listing) -> bool:
    try:
        path.encode()
    except UnicodeEncodeError:
        listing.unreadable[os.fsencode(path).decode(errors="replace")] = "Its name is not UTF-8. Rename it."
        return False
    return True


def read_file(file: str | Path) -> bytes:
    """A note's bytes, up to just past the limit. A pipe or a device is refused, not waited for."""
    return read_between_saves(file, _read_at_once)


def _read_at_once(file: str | Path) -> bytes:
    descriptor = os.open(file, os.O_RDONLY | os.O_NONBLOCK)
    try:
        status = os.fstat(descriptor)
        if not stat.S_ISREG(status.st_mode):
            raise OSError(errno.EINVAL, "It is not a regular file")
        data = os.read(descriptor, min(status.st_size, limits.NOTE_BYTES) + 1)
        while (
            len(data) != status.st_size and len(data) <= limits.NOTE_BYTES and (more := os.read(descriptor, limits.MB))
        ):
            data += more
        return data
    finally:
        os.close(descriptor)
