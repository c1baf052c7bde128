"""A function as an MCP tool. Its signature gives the schema, and checks each call."""

import gc
import inspect
import json
from collections.abc import Callable
from contextlib import suppress
from enum import Enum, auto
from typing import Any

import msgspec

from strata.model.errors import StrataError

_ADDED_BY_HOSTS = {"wait_for_previous"}
"""Gemini CLI offers its model this argument for every tool."""


class Effect(Enum):
    NONE = auto()
    ADDS = auto()
    MAY_REMOVE = auto()


class Tool:
    def __init__(self, function: Callable[..., object], effect: Effect, remark: str, *, is_listed: bool) -> None:
        self.name = function.__name__
        self.is_listed = is_listed
        self._function = function
        self._effect = effect
        self._description = " ".join(f"{function.__doc__} {remark}".split())
        fields = [
            (one.name, one.annotation, msgspec.NODEFAULT if one.default is one.empty else one.default)
            for one in inspect.signature(function).parameters.values()
        ]
        self._arguments = msgspec.defstruct(self.name, fields)
        self._schema = msgspec.json.schema(self._arguments)["$defs"][self.name]

    def described(self) -> dict[str, Any]:
        hints = {
            "readOnlyHint": self._effect is Effect.NONE,
            "destructiveHint": self._effect is Effect.MAY_REMOVE,
            "openWorldHint": False,
        }
        schema = {key: value for key, value in self._schema.items() if key != "title"}
        return {"name": self.name, "description": self._description, "inputSchema": schema, "annotations": hints}

    def call(self, given: dict[str, Any]) -> dict[str, Any]:
        """What fails is a result too, so that the model reads why."""
        # To pass over one would lose its words, or a wish for privacy, and report success.
        if unknown := given.keys() - self._schema["properties"].keys() - _ADDED_BY_HOSTS:
            return failure(f"It takes no {', '.join(sorted(unknown))}, but: {', '.join(self._schema['properties'])}.")
        try:
            meant = {name: self._as_meant(name, value) for name, value in given.items() if value is not None}
            arguments = msgspec.convert(meant, self._arguments, strict=False)
        except (msgspec.ValidationError, UnicodeError) as error:
            return failure(f"Bad arguments: {error}.")
        try:
            return _as_a_result(self._function(**msgspec.structs.asdict(arguments)))
        except StrataError as error:
            return failure(str(error))
        except Exception as error:
            # Its message might quote a private note, and the next call may well succeed.
            return failure(f"An unexpected {type(error).__name__}. This is a fault in Strata.")
        finally:
            # A snapshot is full of reference cycles, so those of many calls would pile up.
            gc.collect()

    def _as_meant(self, name: str, value: object) -> object:
        """Some models send a list as the text of one."""
        kinds = self._schema["properties"].get(name, {}).get("anyOf", ())
        if isinstance(value, str) and any(kind.get("type") == "array" for kind in kinds):
            with suppress(ValueError, RecursionError):
                return json.loads(value)
        return value


def failure(message: str) -> dict[str, Any]:
    return _as_a_result(message) | {"isError": True}


def _as_a_result(result: object) -> dict[str, Any]:
    """JSON also goes as structured content, which must be an object. Without that, Gemini CLI refuses a list."""
    if isinstance(result, str):
        return {"content": [{"type": "text", "text": result}], "isError": False}
    text = msgspec.json.encode(result).decode()
    value = json.loads(text)
    return _as_a_result(text) | {"structuredContent": value if isinstance(value, dict) else {"result": value}}
