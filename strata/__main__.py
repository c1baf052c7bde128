"""The `strata` program."""

import os
import sys
import threading
from contextlib import suppress

from strata.cli import main


def run() -> None:
    """Runs a command and ends the process, without the wait in which Python frees each module and object."""
    try:
        main()
    except SystemExit as ended:
        # Another thread may still be at work, and only the usual way out waits for it.
        if threading.active_count() > 1 or not isinstance(ended.code, int):
            raise
        for stream in filter(None, (sys.stdout, sys.stderr)):
            with suppress(OSError, ValueError):
                stream.flush()
        os._exit(ended.code)


if __name__ == "__main__":
    run()
