"""Durable and atomic file operations."""

import ctypes
import errno
import fcntl
import os
import secrets
import stat
import sys
import time
from contextlib import suppress
from functools import cache
from pathlib import Path

from strata.vault.saves import read_between_saves

# From the C headers of Linux, and of macOS.
_AT_FDCWD, _RENAME_NOREPLACE, _RENAME_EXCHANGE = -100, 1, 2
_RENAME_SWAP, _RENAME_EXCL = 2, 4
_UNSUPPORTED = (errno.EINVAL, errno.ENOSYS, errno.ENOTSUP, errno.EOPNOTSUPP)


def make_folder(folder: Path, mode: int = 0o777) -> None:
    if not folder.is_dir():
        make_folder(folder.parent)
        folder.mkdir(mode, exist_ok=True)
        adopt(folder)
        sync_folder(folder.parent)


def adopt(path: Path) -> None:
    """What root creates belongs to the folder's owner, who could otherwise not edit it."""
    if os.geteuid() == 0:
        parent = path.parent.stat()
        with suppress(OSError):
            os.chown(path, parent.st_uid, parent.st_gid)


def write_new(file: Path, data: bytes, like: Path | None = None, mode: int = 0o666, closed: int = 0) -> None:
    """A new file, on disk when this returns, with the mode, owner and extended attributes of another.

    It gets none of the permission bits in `closed`.
    """
    descriptor = os.open(file, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600 if like else mode & ~closed)
    try:
        with open(descriptor, "wb") as stream:
            stream.write(data)
            stream.flush()
            if like:
                _copy_metadata(like, descriptor, closed)
            else:
                adopt(file)
            _flush(descriptor)
    except OSError:
        file.unlink(missing_ok=True)
        raise


def replace(file: Path, data: bytes, staging: Path | None = None) -> None:
    """Replaces a file in one step. Only for files that nothing else is writing, unlike notes."""
    target = file.resolve()
    os.replace(_staged_for(target, data, staging), target)
    sync_folder(target.parent)


def replace_unless_changed(file: Path, before: bytes | None, after: bytes | None, closed: int = 0) -> None:
    """For another program's file outside the vault. None is a file that is not there.

    If that program writes between the comparison and the exchange, its file is put back.
    """
    target, changed = file.resolve(), OSError(errno.EAGAIN, "It changed meanwhile; try again", str(file))
    staged = None if after is None else _staged_for(target, after, closed=closed)
    try:
        if (target.read_bytes() if target.exists() else None) != before:
            raise changed
        if not staged:
            remove(target)
        elif before is None:
            move_without_replacing(staged, target)
        elif not exchange(staged, target):
            os.replace(staged, target)
        elif staged.read_bytes() != before:
            exchange(staged, target)
            raise changed
        sync_folder(target.parent)
    finally:
        if staged:
            remove(staged)


def _staged_for(target: Path, data: bytes, staging: Path | None = None, closed: int = 0) -> Path:
    make_folder(target.parent)
    staged = (staging or target.parent) / f".{secrets.token_hex(4)}.strata-new"
    write_new(staged, data, target if target.exists() else None, closed=closed)
    return staged


def close(file: Path, closed: int) -> None:
    """Takes these permission bits off the file, if it has any of them and that is allowed."""
    with suppress(OSError):
        if (mode := stat.S_IMODE(file.stat().st_mode)) & closed:
            file.chmod(mode & ~closed)


def remove(file: Path) -> None:
    file.unlink(missing_ok=True)


def exchange(one: Path, other: Path) -> bool:
    """Swaps two files atomically. False where the file system cannot."""
    return _rename(one, other, linux_flag=_RENAME_EXCHANGE, darwin_flag=_RENAME_SWAP)


def move_without_replacing(source: Path, target: Path) -> None:
    if _rename(source, target, linux_flag=_RENAME_NOREPLACE, darwin_flag=_RENAME_EXCL):
        return
    try:
        os.link(source, target)
    except OSError as error:
        if error.errno not in (errno.EPERM, *_UNSUPPORTED):
            raise
        write_new(target, source.read_bytes(), mode=stat.S_IMODE(source.stat().st_mode))
    source.unlink()


def sync_folder(folder: Path) -> None:
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        _flush(descriptor)
    except OSError as error:
        if error.errno not in _UNSUPPORTED:
            raise
    finally:
        os.close(descriptor)


def read_settled(file: Path, expected_size: int = -1) -> bytes:
    """The bytes of a file, but not from the middle of another program's write."""
    data = read_between_saves(file, Path.read_bytes)
    for _ in range(20):
        if not data or data.endswith(b"\n") or len(data) == expected_size:
            break
        time.sleep(0.005)
        earlier, data = data, read_between_saves(file, Path.read_bytes)
        if data == earlier:
            break
    return data


def _flush(descriptor: int) -> None:
    """On macOS, fsync leaves the data in the drive's cache, in any order. Not every file system there can do more."""
    if full := getattr(fcntl, "F_FULLFSYNC", None):
        with suppress(OSError):
            fcntl.fcntl(descriptor, full)
            return
    os.fsync(descriptor)


def _copy_metadata(source: Path, descriptor: int, closed: int) -> None:
    old, new = source.stat(), os.fstat(descriptor)
    if (old.st_uid, old.st_gid) != (new.st_uid, new.st_gid):
        try:
            os.fchown(descriptor, old.st_uid, old.st_gid)
        except PermissionError:
            raise PermissionError(errno.EPERM, "Its owner could not be kept", str(source)) from None
    if sys.platform == "linux":
        with suppress(OSError):
            for name in os.listxattr(source):
                os.setxattr(descriptor, name, os.getxattr(source, name))
    mode = stat.S_IMODE(old.st_mode) & ~closed
    if mode != stat.S_IMODE(os.fstat(descriptor).st_mode):
        os.fchmod(descriptor, mode)


def _rename(source: Path, target: Path, *, linux_flag: int, darwin_flag: int) -> bool:
    """False where the system or the file system does not know the flag."""
    library, old, new = _c_library(), os.fsencode(source), os.fsencode(target)
    if hasattr(library, "renameat2"):
        failed = library.renameat2(_AT_FDCWD, old, _AT_FDCWD, new, linux_flag)
    elif hasattr(library, "renamex_np"):
        failed = library.renamex_np(old, new, darwin_flag)
    else:
        return False
    number = ctypes.get_errno()
    if failed and number not in _UNSUPPORTED:
        raise OSError(number, os.strerror(number), str(target))
    return not failed


@cache
def _c_library() -> ctypes.CDLL:
    return ctypes.CDLL(None, use_errno=True)
