"""A progress bar for a terminal, shown only when there is much to read."""

import sys
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rich.progress import Progress


class ProgressBar:
    def __init__(self, title: str = "Reading notes", worth_showing: int = 1_000) -> None:
        self._title = title
        self._worth_showing = worth_showing
        self._bar: Progress | None = None

    def __call__(self, done: int, total: int) -> None:
        if total < self._worth_showing or not sys.stderr.isatty():
            return
        if not self._bar:
            from rich.console import Console
            from rich.progress import Progress

            self._bar = Progress(console=Console(stderr=True), transient=True, auto_refresh=False)
            self._bar.add_task(self._title, total=total)
            self._bar.start()
        self._bar.update(self._bar.task_ids[0], completed=done, refresh=True)
        if done == total:
            self.close()

    def close(self) -> None:
        if self._bar:
            self._bar.stop()
            self._bar = None
