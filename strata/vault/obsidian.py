"""The few of Obsidian's own settings that decide what Strata sees."""

import re
from datetime import date
from pathlib import Path
from typing import TypeVar

import msgspec

from strata.markdown.dates import month_number
from strata.vault.scan import read_file

_Config = TypeVar("_Config", bound=msgspec.Struct)

_MOMENT_TOKEN = re.compile(r"\[[^\]]*\]|YYYY|YY|M{1,4}|DDDD?|Do|DD?|d{1,4}|[gG]{2,4}|[wW][wWo]?|[Hhms]{1,2}|[QEeAa]|.")
_MOMENT_PARTS = {
    "YYYY": ("year", r"\d{4}"),
    "YY": ("year", r"\d\d"),
    "MMMM": ("month", r"[^\W\d]+"),
    "MMM": ("month", r"[^\W\d]{3}"),
    "MM": ("month", r"\d\d"),
    "M": ("month", r"\d\d?"),
    "DD": ("day", r"\d\d"),
    "D": ("day", r"\d\d?"),
    "Do": ("day", r"\d\d?(?:st|nd|rd|th)"),
}


class _Folder(msgspec.Struct):
    folder: str = ""
    format: str = ""


class _App(msgspec.Struct, rename="camel"):
    user_ignore_filters: list[str] | None = None


class DailyNotes:
    """The folder and the file name format of the Daily notes plugin."""

    def __init__(self, folder: str, moment_format: str) -> None:
        self.folder = folder
        self._fields: list[str] = []
        pattern = re.escape(folder + "/") if folder else ""
        for token in _MOMENT_TOKEN.findall(moment_format):
            if token in _MOMENT_PARTS:
                field, expression = _MOMENT_PARTS[token]
                self._fields.append(field)
                pattern += f"({expression})"
            elif token[0] in "DdgGwWHhmsQEeAa":
                # A weekday, a week, a time or the like, which the date does not need.
                pattern += r"\w{1,10}"
            else:
                pattern += re.escape(token.strip("[]"))
        self._pattern = re.compile(pattern + r"\.md", re.IGNORECASE)

    def day_of(self, path: str) -> date | None:
        found = self._pattern.fullmatch(path)
        if not found:
            return None
        # Where a field comes twice, as in `YYYY/MM-MMMM/DD`, its number is surer than its name.
        parts = dict(sorted(zip(self._fields, found.groups(), strict=True), key=lambda part: part[1].isdigit()))
        try:
            year = int(parts["year"])
            if year < 100:
                year += 2000
            # `1st`, `2nd`, `3rd`, `4th`.
            day = int(parts["day"].rstrip("stndrh"))
            return date(year, month_number(parts["month"]), day)
        except (KeyError, ValueError):
            return None


def daily_notes(root: Path) -> DailyNotes | None:
    config = _read(root, "daily-notes.json", _Folder)
    return DailyNotes(config.folder.strip("/ "), config.format.strip() or "YYYY-MM-DD") if config else None


def templates_folder(root: Path) -> str:
    config = _read(root, "templates.json", _Folder)
    return config.folder.strip("/ ") if config else ""


def excluded_files(root: Path) -> list[re.Pattern[str]]:
    """Each filter is the start of a path, or a regular expression between slashes."""
    config = _read(root, "app.json", _App)
    filters = config.user_ignore_filters if config else None
    patterns = []
    for text in filter(None, map(str.strip, filters or [])):
        is_expression = len(text) > 2 and text[0] == text[-1] == "/"
        try:
            patterns.append(re.compile(text[1:-1] if is_expression else "^" + re.escape(text), re.IGNORECASE))
        except re.error:
            continue
    return patterns


def settings_text(root: Path) -> str:
    """All that is read of them, to tell when it changes."""
    return repr(
        [
            _read(root, "daily-notes.json", _Folder),
            _read(root, "templates.json", _Folder),
            _read(root, "app.json", _App),
        ]
    )


def _read(root: Path, name: str, schema: type[_Config]) -> _Config | None:
    try:
        return msgspec.json.decode(read_file(root / ".obsidian" / name).decode("utf-8-sig"), type=schema)
    except (OSError, ValueError, msgspec.DecodeError):
        return None
