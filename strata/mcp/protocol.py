"""MCP on a pair of streams: JSON-RPC, a line a message, for a server that only has tools and prompts.

The official SDK takes most of a second to load, for which a host would wait in every session. The tests use its client.
"""

import json
from collections.abc import Iterable, Mapping
from importlib.metadata import version
from typing import Any, NamedTuple, TextIO

import msgspec

from strata.mcp.tool import Tool, failure

_WITH_A_HANDSHAKE = ("2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25")
_WITHOUT_ONE = ["2026-07-28"]
"""In these versions each request names its own."""
_META = "io.modelcontextprotocol/"
_CAN_BE_CACHED = ("server/discover", "tools/list", "prompts/list", "resources/list", "resources/templates/list")

_PARSE_ERROR, _INVALID_REQUEST, _NO_SUCH_METHOD, _INVALID_PARAMS, _UNKNOWN_VERSION = (
    -32700,
    -32600,
    -32601,
    -32602,
    -32022,
)

_Json = dict[str, Any]


class Prompt(NamedTuple):
    description: str
    text: str


class _Params(msgspec.Struct, rename={"meta": "_meta", "version": "protocolVersion"}):
    name: str = ""
    arguments: _Json | None = None
    version: str = ""
    meta: _Json | None = None


class _RequestError(Exception):
    def __init__(self, code: int, message: str, **more: object) -> None:
        self.error = {"code": code, "message": message, **more}


class Server:
    def __init__(self, instructions: str = "", tools: Iterable[Tool] = (), prompts: Mapping[str, Prompt] = {}) -> None:
        self._instructions = instructions
        self._tools = {tool.name: tool for tool in tools}
        self._prompts = prompts
        self._identity = {"name": "strata", "version": version("strata-vault")}

    def serve(self, requests: Iterable[bytes], replies: TextIO) -> None:
        """Answers one request after the other, until they end."""
        for line in filter(bytes.strip, requests):
            if reply := self.reply_to(line):
                print(json.dumps({"jsonrpc": "2.0", **reply}), file=replies, flush=True)

    def reply_to(self, line: bytes) -> _Json | None:
        """None for a notification, or for the client's own reply."""
        try:
            message = json.loads(line)
        except (ValueError, RecursionError):
            return {"id": None, "error": _RequestError(_PARSE_ERROR, "That line is no JSON.").error}
        if not isinstance(message, dict):
            return {"id": None, "error": _RequestError(_INVALID_REQUEST, "A message must be one object.").error}
        if "id" not in message or "method" not in message:
            return None
        try:
            params = msgspec.convert(message.get("params") or {}, _Params)
            return {"id": message["id"], "result": self._in_its_version(message["method"], params)}
        except (msgspec.ValidationError, UnicodeError) as error:
            return {"id": message["id"], "error": _RequestError(_INVALID_PARAMS, str(error)).error}
        except _RequestError as refusal:
            return {"id": message["id"], "error": refusal.error}

    def _in_its_version(self, method: str, params: _Params) -> _Json:
        if not (asked := (params.meta or {}).get(f"{_META}protocolVersion")) or method == "initialize":
            return self._result(method, params)
        if asked not in _WITHOUT_ONE:
            versions = {"supported": _WITHOUT_ONE, "requested": asked}
            raise _RequestError(_UNKNOWN_VERSION, "Unsupported protocol version", data=versions)
        caching = {"cacheScope": "private", "ttlMs": 0} if method in _CAN_BE_CACHED else {}
        envelope = {"resultType": "complete", "_meta": {f"{_META}serverInfo": self._identity}}
        return self._result(method, params) | envelope | caching

    def _result(self, method: str, params: _Params) -> _Json:
        about = {"capabilities": {"tools": {}, "prompts": {}}, "instructions": self._instructions}
        match method:
            case "initialize":
                agreed = params.version if params.version in _WITH_A_HANDSHAKE else _WITH_A_HANDSHAKE[-1]
                return about | {"protocolVersion": agreed, "serverInfo": self._identity}
            case "server/discover":
                return about | {"supportedVersions": _WITHOUT_ONE}
            case "ping":
                return {}
            case "tools/list":
                return {"tools": [tool.described() for tool in self._tools.values() if tool.is_listed]}
            case "tools/call":
                tool = self._tools.get(params.name)
                return tool.call(params.arguments or {}) if tool else failure(f"There is no tool {params.name!r}.")
            case "prompts/list":
                prompts = self._prompts.items()
                return {"prompts": [{"name": name, "description": prompt.description} for name, prompt in prompts]}
            case "prompts/get" if params.name in self._prompts:
                description, text = self._prompts[params.name]
                return {
                    "description": description,
                    "messages": [{"role": "user", "content": {"type": "text", "text": text}}],
                }
            case "prompts/get":
                raise _RequestError(_INVALID_PARAMS, f"There is no prompt {params.name!r}.")
            # Some hosts ask for these whatever the capabilities say.
            case "resources/list" | "resources/templates/list":
                return {"resourceTemplates" if "templates" in method else "resources": []}
        raise _RequestError(_NO_SUCH_METHOD, f"There is no method {method!r}.")
