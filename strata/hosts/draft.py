"""A host's files as they are, and as they are to be."""

import json
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from strata.hosts import config_files
from strata.hosts.config_files import Addition
from strata.hosts.table import Syntax
from strata.model.errors import StrataError
from strata.report.diff import diff
from strata.writer import files


class Draft:
    """None is a file that is not there."""

    def __init__(self) -> None:
        self._before: dict[Path, bytes | None] = {}
        self._after: dict[Path, bytes | None] = {}
        self._syntaxes: dict[Path, Syntax] = {}
        self._closed: dict[Path, int] = {}

    def original(self, file: Path) -> bytes | None:
        return self._before[self._name_of(file)]

    def __getitem__(self, file: Path) -> bytes | None:
        return self._after[self._name_of(file)]

    def __setitem__(self, file: Path, data: bytes | None) -> None:
        self._after[self._name_of(file)] = data

    def add(self, file: Path, addition: Addition) -> str:
        """Returns the text that it inserted."""
        with self._editing(file, addition):
            new, inserted = config_files.added((self[file] or b"").decode(), addition)
        self[file] = new.encode()
        return inserted

    def remove(self, file: Path, addition: Addition, inserted: str) -> None:
        if data := self[file]:
            with self._editing(file, addition):
                self[file] = config_files.removed(data.decode(), addition, inserted).encode()

    def original_value(self, file: Path, addition: Addition) -> Any:
        with self._editing(file, addition):
            return config_files.value_at(
                config_files.loaded((self.original(file) or b"").decode(), addition.syntax), addition.keys
            )

    def diff(self) -> str:
        """Without context lines: a host's file can hold other servers' keys."""
        return "".join(
            diff(str(file), self._shown(file, self._before[file]), self._shown(file, self._after[file]), context=0)
            for file in self.changed()
        )

    def write(self) -> None:
        for file in self.changed():
            files.replace_unless_changed(file, self._before[file], self._after[file], self._closed.get(file, 0))

    def close(self, file: Path, closed: int) -> None:
        """It is to lack these permission bits."""
        self._closed[self._name_of(file)] = closed

    def changed(self) -> list[Path]:
        return [file for file in self._before if self._after[file] != self._before[file]]

    def _name_of(self, file: Path) -> Path:
        """Two names of one file have one draft. A file is read when it is first named."""
        name = next((known for known in self._before if known.resolve() == file.resolve()), file)
        if name not in self._before:
            self._before[name] = self._after[name] = name.read_bytes() if name.exists() else None
        return name

    @contextmanager
    def _editing(self, file: Path, addition: Addition) -> Iterator[None]:
        self._syntaxes[self._name_of(file)] = addition.syntax
        try:
            yield
        except ValueError as error:
            cause = "it is not UTF-8" if isinstance(error, UnicodeDecodeError) else error
            raise StrataError(f"{file} cannot be edited: {cause}. Nothing was changed.") from None

    def _shown(self, file: Path, data: bytes | None) -> bytes | None:
        """JSON spread over lines. In a file of one line, the diff would show all of it."""
        syntax = self._syntaxes.get(file)
        if data and (syntax == "json" or syntax == "json5"):
            with suppress(ValueError):
                document = config_files.loaded(data.decode(), syntax)
                return json.dumps(document, indent=2, ensure_ascii=False).encode(errors="replace")
        return data
