"""`demo`: a vault with six weeks of history, made by really running maintenance on each of those days."""

import os
import tomllib
from collections.abc import Callable
from datetime import date, datetime, time, timedelta
from importlib.resources import files as package_files
from pathlib import Path
from typing import Any, NamedTuple

from strata.commands.accept import accept, reject
from strata.commands.curate import propose
from strata.commands.forget import forget
from strata.commands.init import init
from strata.commands.init_project import init_project
from strata.commands.maintain import maintain
from strata.commands.remember import remember
from strata.commands.restore import restore
from strata.commands.review import review
from strata.commands.tidy import tidy
from strata.commands.touch import touch
from strata.curation.answer import Answer
from strata.markdown.quoting import plain
from strata.model import clock
from strata.model.errors import StrataError
from strata.model.results import Maintenance
from strata.model.wording import listed
from strata.plans.capture import Capture
from strata.records.settings_file import load_settings
from strata.run.session import Session
from strata.vault.layouts import TEMPLATE
from strata.writer import files

_DAYS = 42
_MEMORY = TEMPLATE.paths.memory


class _Story:
    """Plays `demo.toml`, as the vault's owner and its agent would have."""

    def __init__(self, root: Path) -> None:
        self.highlights: list[str] = []
        """What happened on the way, for the reader."""
        self._root = root
        self._script = tomllib.loads((package_files("strata.commands") / "demo.toml").read_text(encoding="utf-8"))

    def play(self, number: int, day: date) -> None:
        session = _session_at(self._root, day, time(15))
        events: dict[str, Any] = self._script["day"].get(str(number), {})
        for name in events.get("projects", ()):
            init_project(session, name)
        for path, text in events.get("write", {}).items():
            self._save(path, text, day)
        for path, old, new in events.get("replace", ()):
            self._save(path, (self._root / path).read_text(encoding="utf-8").replace(old, new, 1), day)
        for name in events.get("update", ()):
            path = f"20-projects/{name}.md"
            head, _, rest = (self._root / path).read_text(encoding="utf-8").partition("updated: ")
            self._save(path, f"{head}updated: {day}\n" + rest.partition("\n")[2], day)
        if deletion := events.get("delete_line"):
            written_on, words = deletion
            path = f"10-journal/{day - timedelta(number - written_on)}.md"
            kept = (self._root / path).read_text(encoding="utf-8").splitlines(keepends=True)
            self._save(path, "".join(line for line in kept if words not in line), day)
        self._run_commands(session, events)
        if not events.get("no_journal"):
            lines = ["09:00 Heartbeat OK, no new messages", *events.get("journal", [self._routine(number)])]
            self._save(
                f"10-journal/{day}.md", f"# {day}\n\n## Work\n\n" + "".join(f"- {line}\n" for line in lines), day
            )

    def _run_commands(self, session: Session, events: dict[str, Any]) -> None:
        for wanted in events.get("remember", ()):
            remember(session, Capture(**wanted))
        if events.get("tidy"):
            self._tidy(session)
        if proposals := events.get("curate"):
            self._curate(session, proposals)
        if words := events.get("accept"):
            accept(session, _suggestions_with(session, words))
        if words := events.get("reject"):
            reject(session, _suggestions_with(session, words))
        for words in events.get("touch", ()):
            touch(session, words)
        for words in events.get("restore", ()):
            restore(session, words)
        for words, reason in events.get("forget", ()):
            forget(session, words, reason, who="owner")

    def _tidy(self, session: Session) -> None:
        before = session.snapshot().size(_MEMORY)
        notes = listed(sorted({move.destination for move in tidy(session).suggestions}))
        after = session.snapshot().size(_MEMORY)
        self._tell(session, f"`tidy` took MEMORY.md from {before:,} to {after:,} bytes, by moving lines to {notes}.")

    def _curate(self, session: Session, proposals: list[Any]) -> None:
        result = propose(session, Answer(proposals))
        lines = ["A round of `curate`, with a scripted answer in place of your model's."]
        lines += [
            f"  Taken: retire “{plain(one.text)}”, which no rule could know to be over." for one in result.outdated
        ]
        lines += [f"  Dropped: “{proposals[one.number - 1]['text']}”, since {one.cause}." for one in result.dropped]
        self._tell(session, "\n".join(lines))

    def _tell(self, session: Session, text: str) -> None:
        self.highlights.append(f"{session.now().date()}  {text}")

    def _routine(self, number: int) -> str:
        return str(self._script["routine"][number % len(self._script["routine"])])

    def _save(self, path: str, text: str, day: date) -> None:
        files.replace(self._root / path, text.replace("{today}", str(day)).encode())
        afternoon = datetime.combine(day, time(15)).timestamp()
        os.utime(self._root / path, (afternoon, afternoon))


class Demo(NamedTuple):
    highlights: list[str]
    last_run: Maintenance


def demo(root: Path, progress: Callable[[int, int], None]) -> Demo:
    if root.exists() and any(root.iterdir()):
        raise StrataError(f"{root} is not empty, and the demo overwrites nothing. Name another folder.")
    today = clock.now().date()
    first = today - timedelta(_DAYS)
    files.make_folder(root)
    init(_session_at(root, first, time(9)), autopilot=False)
    story = _Story(root)
    for number in range(_DAYS):
        day = first + timedelta(number)
        story.play(number, day)
        result = maintain(_session_at(root, day + timedelta(1), time(9, 30)), ask_model=False)
        progress(number + 1, _DAYS)
    return Demo(story.highlights, result)


def _suggestions_with(session: Session, words: list[str]) -> list[str]:
    waiting = review(session)
    return [one.id for one in (*waiting.suggestions, *waiting.outdated) if any(word in one.text for word in words)]


def _session_at(root: Path, day: date, moment: time) -> Session:
    return Session(root, load_settings(root), stopped_clock=datetime.combine(day, moment).astimezone())
