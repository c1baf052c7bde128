"""What the daemon tells systemd and the desktop. Never the words of a note."""

import logging
import os
import socket
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from strata.model.finding import Finding
from strata.model.wording import counted, listed
from strata.records.daemon_status import Status
from strata.report.names import FINDINGS

_JOURNAL_ERROR, _JOURNAL_INFO = "<3>", "<6>"
_LONGEST_RUN_SECONDS = 2 * 3_600

log = logging.getLogger("strata")


def start_logging() -> None:
    """Plain lines. systemd's journal adds the time, and reads a leading `<3>` as the priority."""

    class Formatter(logging.Formatter):
        def format(self, record: logging.LogRecord) -> str:
            line = " ".join(record.getMessage().split())
            if not os.environ.get("JOURNAL_STREAM"):
                return line
            priority = _JOURNAL_ERROR if record.levelno >= logging.ERROR else _JOURNAL_INFO
            return priority + line

    handler = logging.StreamHandler()
    handler.setFormatter(Formatter())
    log.handlers, log.propagate = [handler], False
    log.setLevel(logging.INFO)


def to_systemd(message: str) -> None:
    if address := os.environ.get("NOTIFY_SOCKET"):
        if address.startswith("@"):
            # An abstract socket, whose name starts with a NUL.
            address = "\0" + address[1:]
        with suppress(OSError), socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as channel:
            channel.setblocking(False)
            channel.sendto(message.encode(), address)


def between_pings() -> float:
    """In seconds, so that systemd's watchdog hears three times within its limit. 0 if there is none."""
    return int(os.environ.get("WATCHDOG_USEC", 0)) / 1e6 / 3


@contextmanager
def keeping_the_watchdog_calm() -> Iterator[None]:
    """During a run, which a model can make long. Not for ever, or a run that hangs would never be ended."""
    ended, deadline = threading.Event(), time.monotonic() + _LONGEST_RUN_SECONDS

    def ping() -> None:
        while not ended.wait(between_pings()) and time.monotonic() < deadline:
            to_systemd("WATCHDOG=1")

    if between_pings():
        threading.Thread(target=ping, daemon=True).start()
    try:
        yield
    finally:
        ended.set()


def summary(status: Status) -> str:
    attention = sum(finding.needs_attention for finding in status.findings)
    state = f"{attention:,} to look at" if attention else "Nothing to look at"
    if status.errors:
        state = "See `strata status`"
    upcoming = f"next run {status.next_run:%a %H:%M}" if status.next_run else "another machine maintains"
    return f"{state}; {upcoming}"


def on_the_desktop(news: list[Finding]) -> None:
    if not news:
        return
    title = f"Strata: {counted(len(news), 'new warning')}"
    kinds = listed(list(dict.fromkeys(FINDINGS[finding.code] for finding in news)), 3)
    command = ["notify-send", "--app-name=Strata", title, kinds]
    if sys.platform == "darwin":
        command = ["osascript", "-e", f'display notification "{kinds}" with title "{title}"']
    try:
        subprocess.run(command, timeout=5, check=True, capture_output=True)
    except (OSError, subprocess.SubprocessError):
        log.error("A desktop notification could not be shown with %s.", command[0])
