"""Notices that the vault has changed: by the system's events where they can be trusted, else by polling."""

import logging
import os
import re
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from watchdog import events
from watchdog.observers import Observer
from watchdog.observers.api import BaseObserver

POLL_SECONDS = 2

# Without this filter, each note that the daemon reads would wake it.
_EVENTS: list[type[events.FileSystemEvent]] = [
    events.FileCreatedEvent,
    events.FileModifiedEvent,
    events.FileMovedEvent,
    events.FileDeletedEvent,
    events.DirCreatedEvent,
    events.DirMovedEvent,
    events.DirDeletedEvent,
    events.EventsLostEvent,
]
_REMOTE = re.compile(r"nfs\d?|cifs|smb\d?|9p|afs|ceph|virtiofs|vboxsf|drvfs|fuse\.(?:sshfs|rclone|davfs|s3fs|gvfsd.*)")
_SETTINGS = re.compile(
    r"strata\.yaml|\.strata/runs/\d[^/]*|"
    r"\.obsidian/(?:app|daily-notes|templates|community-plugins|plugins/periodic-notes/data)\.json"
)

log = logging.getLogger("strata")


class Watch(events.FileSystemEventHandler):
    def __init__(self, root: Path, wake: Callable[[], None]) -> None:
        self.method = ""
        self.last_event = 0.0
        self._root = root
        self._wake = wake
        self._observer: BaseObserver | None = None
        self._watched: tuple[int, int, bool] | None = None
        """The folder's device and inode, and whether polling was asked for."""
        self._changed = False
        self._polled = 0.0

    def tend(self, *, poll: bool) -> bool:
        """Starts the watch, or starts it again if the vault is no longer the folder that it was. True if it did."""
        try:
            status = self._root.stat()
        except OSError:
            was_watching = bool(self._watched)
            self.stop()
            return was_watching
        wanted = status.st_dev, status.st_ino, poll
        if wanted == self._watched and (not self._observer or self._is_alive(self._observer)):
            return False
        self.stop()
        self._watched = wanted
        reason = "the settings ask for it" if poll else _remote_file_system(self._root) or self._observe()
        method = f"polling every {POLL_SECONDS} s, because {reason}" if reason else "file system events"
        if method != self.method:
            log.info("Watching by %s.", method)
        self.method = method
        return True

    def take_change(self) -> bool:
        """Whether the vault may have changed since this was last asked."""
        if not self._observer and time.monotonic() - self._polled >= POLL_SECONDS * 0.9:
            self._polled = time.monotonic()
            return True
        changed, self._changed = self._changed, False
        return changed

    def stop(self) -> None:
        if self._observer:
            _stop_observer(self._observer)
        self._observer = self._watched = None

    def dispatch(self, event: events.FileSystemEvent) -> None:
        paths = [os.fsdecode(path)[len(str(self._root)) + 1 :] for path in (event.src_path, event.dest_path) if path]
        # A folder made again in the same place can have the same inode, so only this event tells.
        if paths[:1] == [""] and not isinstance(event, events.EventsLostEvent):
            self._watched = None
        if any(_matters(path, event) for path in paths):
            self.last_event = time.monotonic()
            if not self._changed:
                self._changed = True
                self._wake()

    def _observe(self) -> str:
        """Why there are no events to be had, or nothing."""
        observer = Observer()
        try:
            observer.schedule(self, str(self._root), recursive=True, event_filter=_EVENTS)
            observer.start()
        except OSError as error:
            _stop_observer(observer)
            return f"the system gives no events ({error.strerror or error})"
        self._observer = observer
        return ""

    @staticmethod
    def _is_alive(observer: BaseObserver) -> bool:
        return observer.is_alive() and all(emitter.is_alive() for emitter in observer.emitters)


def _stop_observer(observer: BaseObserver) -> None:
    with suppress(OSError, RuntimeError):
        observer.stop()
        observer.join(timeout=5)


def _matters(path: str, event: events.FileSystemEvent) -> bool:
    if _SETTINGS.fullmatch(path):
        return True
    if path.startswith(".") or "/." in path:
        return False
    return not isinstance(event, events.FileModifiedEvent) or path.lower().endswith((".md", ".canvas"))


def _remote_file_system(root: Path) -> str:
    """Changes made on another machine raise no event on this one."""
    kind = ""
    with suppress(OSError):
        for line in Path("/proc/self/mounts").read_text(errors="replace").splitlines():
            _, place, file_system, *_ = line.split()
            if root.is_relative_to(place.replace("\\040", " ")):
                kind = file_system
    return f"the vault is on {kind}" if _REMOTE.fullmatch(kind) else ""
