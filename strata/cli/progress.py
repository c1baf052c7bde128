"""A progress bar for a terminal, shown only when there is much to read."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rich.progress import Progress

_WORTH_SHOWING = 1_000


class ProgressBar:
    def __init__(self) -> None:
        self._bar: Progress | None = None

    def __call__(self, done: int, total: int) -> None:
        if total < _WORTH_SHOWING:
            return
        if not self._bar:
            from rich.console import Console
            from rich.progress import Progress

            self._bar = Progress(console=Console(stderr=True), transient=True, auto_refresh=False)
            self._bar.add_task("Reading notes", total=total)
            self._bar.start()
        self._bar.update(self._bar.task_ids[0], completed=done, refresh=True)
        if done == total:
            self._bar.stop()
            self._bar = None
