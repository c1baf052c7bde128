"""How a stored record is read: by its own version, through its own migrations."""

from collections.abc import Callable, Mapping
from functools import cache
from pathlib import Path
from typing import Any, ClassVar, TypeVar

import msgspec

from strata.model.errors import NewerFormatError

Migration = Callable[[dict[str, Any]], dict[str, Any]]
"""Turns the JSON of one version into that of the next."""


class Record(msgspec.Struct, frozen=True, kw_only=True):
    """Stored as JSON. Each kind gives `version` a default, which is the version that this release writes."""

    version: int
    migrations: ClassVar[Mapping[int, Migration]] = {}
    """By the version that each starts from."""


_Record = TypeVar("_Record", bound=Record)


def read_record(file: Path, kind: type[_Record]) -> _Record | None:
    """The record in today's format, or None if it is missing or damaged. One in a newer format is refused."""
    try:
        return decode_record(file.read_bytes() if file.is_file() else b"", kind, str(file))
    except (msgspec.DecodeError, UnicodeDecodeError, FileNotFoundError):
        return None


def decode_record(data: bytes, kind: type[_Record], name: str) -> _Record:
    stored, current = msgspec.json.decode(data, type=Record).version, version_of(kind)
    require_readable(name, stored, current)
    if stored == current:
        return msgspec.json.decode(data, type=kind)
    document = msgspec.json.decode(data)
    try:
        for version in range(stored, current):
            document = kind.migrations[version](document)
    except (KeyError, TypeError, AttributeError) as error:
        raise msgspec.ValidationError(f"it is not in format {stored}") from error
    return msgspec.convert(document | {"version": current}, kind)


@cache
def version_of(kind: type[msgspec.Struct]) -> int:
    return next(int(field.default) for field in msgspec.structs.fields(kind) if field.name == "version")


def require_readable(name: str, stored: int | str, current: int) -> None:
    """What a later release wrote could be misread."""
    if str(stored).isdecimal() and int(stored) > current:
        raise NewerFormatError(name, stored)
