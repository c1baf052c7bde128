"""`strata.yaml` and the user's own config, read into settings."""

import re
import shlex
from collections.abc import Mapping
from datetime import time
from difflib import get_close_matches
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from strata.model import limits
from strata.model.clock import zone_named
from strata.model.errors import StrataError, explain
from strata.model.settings import WEEK, Settings, UserSettings
from strata.records.formats import require_readable
from strata.vault.layouts import LAYOUTS
from strata.vault.locate import config_folder

SETTINGS_FILE = "strata.yaml"

_Schema = TypeVar("_Schema", Settings, UserSettings)
_SWITCHES = {"yes": True, "on": True, "no": False, "off": False}


def load_settings(root: Path, overrides: Mapping[str, object] | None = None) -> Settings:
    typed = {**_read(root / SETTINGS_FILE, SETTINGS_FILE), **(overrides or {})}
    if not typed:
        return Settings()
    settings = _convert(typed, Settings, "settings" if overrides else SETTINGS_FILE)
    time_of_day(settings.schedule)
    if settings.layout not in ("auto", *LAYOUTS):
        raise _bad(SETTINGS_FILE, "layout", f"use one of auto, {', '.join(LAYOUTS)}")
    try:
        zone_named(settings.timezone)
    except (KeyError, ValueError, OSError):
        raise _bad(SETTINGS_FILE, "timezone", "use a name such as Europe/Berlin") from None
    if "stale_warning_days" in typed and settings.stale_warning_days > settings.auto_archive_days:
        raise _bad(SETTINGS_FILE, "stale_warning_days", "it must not be over auto_archive_days")
    if settings.context_global_share == settings.context_project_share == 0:
        raise _bad(SETTINGS_FILE, "context_global_share", "it and context_project_share cannot both be 0")
    return settings


def load_user_settings() -> UserSettings:
    file = config_folder() / "config.yaml"
    return _convert(_read(file, str(file)), UserSettings, str(file))


def time_of_day(text: str) -> time:
    found = re.fullmatch(r"(\d\d?)(?:[:.：](\d\d))?(?::00)? ?(?:([ap])\.?m\.?)?", text.strip().lower())
    if found and int(found[2] or 0) < 60:
        hour, minute, half = int(found[1]), int(found[2] or 0), found[3]
        if half and 0 < hour <= 12:
            return time(hour % 12 + (12 if half == "p" else 0), minute)
        if found[2] and not half and hour < 24:
            return time(hour, minute)
    raise _bad(SETTINGS_FILE, "schedule", "use a time such as 09:30")


def _read(file: Path, name: str) -> dict[str, Any]:
    """Every value as text, so that YAML never turns `12:30` into 750."""
    if not file.is_file():
        return {}
    # A vault with no settings does not wait for the parser to load.
    import yaml

    from strata.markdown.properties import yaml_fault

    try:
        if file.stat().st_size > limits.PROPERTIES_BYTES:
            raise StrataError(f"{name} is over {limits.PROPERTIES_BYTES // limits.KB} KB. Is it the right file?")
        documents = [node for node in yaml.compose_all(file.read_bytes(), yaml.BaseLoader) if node.value]
        if not documents:
            return {}
        if len(documents) > 1 or not isinstance(documents[0], yaml.MappingNode):
            raise StrataError(f"{name} must hold `key: value` lines, with a space after the colon.")
        keys = [str(key.value) for key, _ in documents[0].value]
        if repeated := next((key for key in keys if keys.count(key) > 1), None):
            raise _bad(name, repeated, "it is set twice")
        return dict(yaml.BaseLoader("").construct_document(documents[0]))
    except yaml.YAMLError as error:
        cause, line = yaml_fault(error)
        raise StrataError(
            f"{name}, line {line}, is not valid YAML in UTF-8: {cause}. Look for a tab or a pasted character."
        ) from None
    except RecursionError:
        raise StrataError(f"{name} is nested too deeply.") from None
    except OSError as error:
        raise StrataError(f"{name} cannot be read: {explain(error)}.") from None


def _convert(typed: Mapping[str, Any], schema: type[_Schema], name: str) -> _Schema:
    defaults = schema()
    require_readable(name, str(typed.get("version", "")), defaults.version)
    values = {}
    for key, value in typed.items():
        if key not in schema.__struct_fields__:
            raise StrataError(f"{name}: there is no setting `{key}`.{_hint(key, schema)}")
        if value not in ("", "~", "null", None):
            values[key] = _as_meant(key, value, getattr(defaults, key))
    try:
        return msgspec.convert(values, schema, strict=False)
    except msgspec.ValidationError as error:
        # msgspec says: Expected `int` >= 1, got `str` - at `$.key`
        cause, _, place = str(error).partition(" - at `$.")
        key = re.split(r"\W", place)[0]
        cause = re.sub(r", got `\w+`", "", cause).replace("`int", "a whole number `").replace(" ``", "")
        cause = cause.replace("Invalid RFC3339 encoded date", "use a date such as 2026-03-31")
        raise _bad(name, key, cause[0].lower() + cause[1:]) from None


def _as_meant(key: str, value: Any, default: object) -> Any:
    if key == "model_command" and isinstance(value, str):
        try:
            return shlex.split(value)
        except ValueError as error:
            raise _bad("config.yaml", key, str(error).lower()) from None
    if isinstance(default, tuple) and isinstance(value, str):
        value = [word.strip() for word in re.split("[,，]", value)]
    if key == "working_days" and isinstance(value, list | tuple):
        return [next((day for day in WEEK if str(name).lower().startswith(day)), name) for name in value]
    if isinstance(default, bool) and isinstance(value, str):
        return _SWITCHES.get(value.lower(), value)
    return value.lower() if key == "layout" and isinstance(value, str) else value


def _hint(key: str, schema: type[_Schema]) -> str:
    if schema is Settings and key in UserSettings.__struct_fields__:
        return f" It belongs in {config_folder() / 'config.yaml'}, where agents and sync tools cannot set it."
    close = get_close_matches(key.lower(), schema.__struct_fields__, n=1)
    return f" Did you mean `{close[0]}`?" if close else ""


def _bad(name: str, key: str, advice: str) -> StrataError:
    return StrataError(f"{name}: bad value for `{key}`: {advice}.")


def settings_source(root: Path) -> str:
    """The index note has it, so that a copy which lacks the file can tell."""
    return SETTINGS_FILE if (root / SETTINGS_FILE).exists() else "defaults"
