"""The few of Obsidian's own settings that decide what Strata sees."""

import posixpath
import re
from datetime import date, datetime, timedelta
from pathlib import Path
from typing import TypeVar

import msgspec

from strata.markdown.dates import month_number
from strata.vault.scan import read_file

_Config = TypeVar("_Config")

_MOMENT_TOKEN = r"\[[^\]]*\]|YYYY|YY|M{1,4}|DDDD?|Do|DD?|d{1,4}|[gG]{2,4}|[wW][wWo]?|[Hhms]{1,2}|[QEeAa]|."
_MOMENT_PARTS = {
    "YYYY": ("year", r"\d{4}"),
    "YY": ("year", r"\d\d"),
    "MMMM": ("month", r"[^\W\d_]++"),
    "MMM": ("month", r"[^\W\d]{3}"),
    "MM": ("month", r"\d\d"),
    "M": ("month", r"\d\d?"),
    "DD": ("day", r"\d\d"),
    "D": ("day", r"\d\d?"),
    "Do": ("day", r"\d\d?(?:st|nd|rd|th)"),
}
_STRFTIME = {
    "YYYY": "%Y",
    "YY": "%y",
    "MMMM": "%B",
    "MMM": "%b",
    "MM": "%m",
    "M": "%-m",
    "DD": "%d",
    "D": "%-d",
    "dddd": "%A",
    "ddd": "%a",
}
_STRFTIME_IN_TEMPLATES = {"HH": "%H", "H": "%-H", "hh": "%I", "h": "%-I", "mm": "%M", "ss": "%S", "A": "%p", "a": "%P"}
_WEEKS = {"WW": "%V", "W": "%-V", "ww": "%V", "w": "%-V", "GGGG": "%G", "gggg": "%G"}
"""Near enough for a text. A week's number depends on the locale, so no file is named by these."""
_TEMPLATE_FIELD = r"(?i)\{\{ *(?P<name>title|date|time|yesterday|tomorrow) *(?::(?P<format>[^{}\n]*))?\}\}"
_SKIPPED = "DdgGwWHhmsQEeAa"
"""A weekday, a week, a time or the like, which the date does not need."""
_MOST_SKIPPED = 5
_MOST_PARTS = 9


class _Folder(msgspec.Struct):
    folder: str = ""
    format: str = ""
    template: str = ""


class _Period(_Folder):
    enabled: bool = False


class _CalendarSet(msgspec.Struct):
    day: _Period | None = None


class _PeriodicNotes(msgspec.Struct, rename="camel"):
    """Its first releases have `daily`, and the later ones sets of calendars."""

    daily: _Period | None = None
    calendar_sets: list[_CalendarSet] = []


class _App(msgspec.Struct, rename="camel"):
    user_ignore_filters: list[str] | None = None


class DailyNotes:
    """The folder, the file name format and the template of the Daily notes plugin, or of Periodic Notes."""

    def __init__(self, folder: str, moment_format: str, template: str = "") -> None:
        self.folder = folder
        self.format = moment_format
        self.template = template
        self._fields: list[str] = []
        pattern = re.escape(folder + "/") if folder else ""
        self._tokens = tokens = re.findall(_MOMENT_TOKEN, moment_format)
        # No real format has more, and with many the search would not end.
        is_sane = sum(token[0] in _SKIPPED for token in tokens if token not in _MOMENT_PARTS) <= _MOST_SKIPPED
        for token in tokens if is_sane and sum(token in _MOMENT_PARTS for token in tokens) <= _MOST_PARTS else ():
            if token in _MOMENT_PARTS:
                field, expression = _MOMENT_PARTS[token]
                self._fields.append(field)
                pattern += f"({expression})"
            elif token[0] in _SKIPPED:
                pattern += r"[^\W_]{1,10}"
            else:
                pattern += re.escape(token.strip("[]"))
        self._pattern = re.compile(pattern + r"\.md", re.IGNORECASE)

    def path_for(self, day: date) -> str | None:
        """The note that the plugin would open. None if its format has a part that Strata cannot write."""
        path = posixpath.join(self.folder, f"{formatted(day, self.format)}.md")
        is_known = all(token in _STRFTIME or token == "Do" or token[0] not in _SKIPPED for token in self._tokens)
        return path if is_known and self.day_of(path) == day and ".." not in path else None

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


def formatted(moment: date, moment_format: str) -> str:
    """By a format of Moment.js, as Obsidian has them. A part that Strata does not know stays as it is."""
    ordinal = "th" if 11 <= moment.day <= 13 else {1: "st", 2: "nd", 3: "rd"}.get(moment.day % 10, "th")
    known = _STRFTIME | _STRFTIME_IN_TEMPLATES | _WEEKS | {"Do": f"%-d{ordinal}"}
    tokens = re.findall(_MOMENT_TOKEN, moment_format)
    return moment.strftime("".join(known.get(token, token.strip("[]").replace("%", "%%")) for token in tokens))


def filled_in(template: str, title: str, now: datetime) -> str:
    """The template with its `{{title}}`, `{{date}}` and `{{time}}`, which may each have a format."""

    def value(field: re.Match[str]) -> str:
        name = field["name"].lower()
        usual = "HH:mm" if name == "time" else "YYYY-MM-DD"
        day = now + timedelta({"yesterday": -1, "tomorrow": 1}.get(name, 0))
        return title if name == "title" else formatted(day, (field["format"] or usual).strip())

    return re.sub(_TEMPLATE_FIELD, value, template)


def daily_notes(root: Path) -> list[DailyNotes]:
    """Periodic Notes first, since it takes over where it is in use."""
    configs = filter(None, [*_periodic_days(root), _read(root, "daily-notes.json", _Folder)])
    return [
        DailyNotes(config.folder.strip("/ "), config.format.strip() or "YYYY-MM-DD", config.template.strip("/ "))
        for config in configs
    ]


def _periodic_days(root: Path) -> list[_Period]:
    is_in_use = "periodic-notes" in (_read(root, "community-plugins.json", list[str]) or ())
    config = _read(root, "plugins/periodic-notes/data.json", _PeriodicNotes) if is_in_use else None
    days = [config.daily, *(calendar.day for calendar in config.calendar_sets)] if config else []
    return [day for day in days if day and day.enabled]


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
            _periodic_days(root),
            _read(root, "templates.json", _Folder),
            _read(root, "app.json", _App),
        ]
    )


def _read(root: Path, name: str, schema: type[_Config]) -> _Config | None:
    try:
        return msgspec.json.decode(read_file(root / ".obsidian" / name).decode("utf-8-sig"), type=schema)
    except (OSError, ValueError, msgspec.DecodeError):
        return None
