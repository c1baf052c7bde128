"""A model that says what it is told to, in three hosts' protocols, and a Telegram that has scripted senders."""

import json
import threading
import time
from collections import deque
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count
from typing import Any, NamedTuple

PORT = 8099
URL = f"http://127.0.0.1:{PORT}"
OWNER, GUEST, GROUP = 111, 222, -1001
_LAST_WORD = "Fine."


class Call(NamedTuple):
    tool: str
    arguments: dict[str, Any]
    namespace: str = ""


class Mock(ThreadingHTTPServer):
    def __init__(self) -> None:
        super().__init__(("127.0.0.1", PORT), _Handler)
        self.script: deque[Call | str] = deque()
        """What it replies to the next requests. After those it says its last word."""
        self.requests: list[dict[str, Any]] = []
        self.updates: deque[dict[str, Any]] = deque()
        self.sent = threading.Event()
        """The host has passed the last word on to Telegram."""
        self.numbers = count(1)
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def expect(self, *replies: Call | str) -> None:
        self.script, self.requests = deque(replies), []

    def message(self, text: str, sender: int = OWNER, chat: int = OWNER) -> None:
        number, place = (
            next(self.numbers),
            {"id": chat, "type": "private" if chat > 0 else "supergroup", "title": "Studio"},
        )
        message = {"message_id": number, "date": int(time.time()), "chat": place, "text": text}
        self.sent.clear()
        self.updates.append(
            {"update_id": number, "message": message | {"from": {"id": sender, "is_bot": False, "first_name": "A"}}}
        )

    def handle_error(self, request: Any, client_address: Any) -> None:
        """A host that ends drops its connections."""


class _Handler(BaseHTTPRequestHandler):
    server: Mock

    def do_POST(self) -> None:
        body = self.rfile.read(int(self.headers.get("Content-Length") or 0))
        if self.path.startswith("/bot"):
            self._send(json.dumps({"ok": True, "result": self._as_telegram(self.path.rpartition("/")[2], body)}))
            return
        protocols = {"/chat/completions": _as_a_chat, "/responses": _as_a_response, "enerateContent": _as_gemini}
        if not (protocol := next((protocols[name] for name in protocols if name in self.path), None)):
            self._send(json.dumps({"data": [{"id": "mock"}], "models": []}))
            return
        self.server.requests.append(request := json.loads(body))
        reply = self.server.script.popleft() if self.server.script else _LAST_WORD
        events = protocol(reply, f"call_{next(self.server.numbers)}")
        if request.get("stream") or "stream" in self.path:
            end = "data: [DONE]\n\n" if protocol is _as_a_chat else ""
            self._send("".join(f"data: {json.dumps(event)}\n\n" for event in events) + end, "text/event-stream")
        else:
            self._send(json.dumps(events[0]).replace('"delta"', '"message"'))

    def do_GET(self) -> None:
        self.do_POST()

    def _as_telegram(self, method: str, body: bytes) -> object:
        if method == "getUpdates":
            time.sleep(0.3)
            return [self.server.updates.popleft()] if self.server.updates else []
        if _LAST_WORD.encode() in body:
            self.server.sent.set()
        bot = {"id": 1, "is_bot": True, "first_name": "Kiln", "username": "kiln_bot"}
        message = {"message_id": next(self.server.numbers), "date": int(time.time()), "chat": {"id": OWNER}}
        return {"getMe": bot, "getChat": {"id": GROUP, "type": "supergroup"}, "sendMessage": message}.get(method, True)

    def _send(self, text: str, kind: str = "application/json") -> None:
        self.send_response(200)
        self.send_header("Content-Type", kind)
        self.send_header("Content-Length", str(len(text.encode())))
        self.end_headers()
        self.wfile.write(text.encode())

    def log_message(self, format: str, *arguments: Any) -> None:
        """It would bury the results."""


def _as_a_chat(reply: Call | str, name: str) -> list[dict[str, Any]]:
    delta: dict[str, Any] = {"role": "assistant", "content": reply}
    if isinstance(reply, Call):
        function = {"name": reply.tool, "arguments": json.dumps(reply.arguments)}
        delta |= {"content": None, "tool_calls": [{"index": 0, "id": name, "type": "function", "function": function}]}
    choice = {"index": 0, "delta": delta, "finish_reason": "tool_calls" if isinstance(reply, Call) else "stop"}
    usage = {"prompt_tokens": 10, "completion_tokens": 5, "total_tokens": 15}
    return [{"id": name, "object": "chat.completion.chunk", "model": "mock", "choices": [choice], "usage": usage}]


def _as_a_response(reply: Call | str, name: str) -> list[dict[str, Any]]:
    item: dict[str, Any] = {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": reply}]}
    if isinstance(reply, Call):
        item = {"type": "function_call", "call_id": name, "name": reply.tool, "namespace": reply.namespace}
        item["arguments"] = json.dumps(reply.arguments)
    return [
        {"type": "response.created", "response": {"id": name}},
        {"type": "response.output_item.done", "item": item},
        {"type": "response.completed", "response": {"id": name}},
    ]


def _as_gemini(reply: Call | str, name: str) -> list[dict[str, Any]]:
    part = (
        {"functionCall": {"name": reply.tool, "args": reply.arguments}} if isinstance(reply, Call) else {"text": reply}
    )
    return [{"candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}]}]


def tools_in(request: dict[str, Any]) -> set[str]:
    """The names of those that the model is offered."""
    offered = request.get("tools") or []
    inner = (one for tool in offered for one in tool.get("functionDeclarations", tool.get("tools", [tool])))
    return {tool.get("function", tool).get("name") or tool.get("type") for tool in inner}
