"""What `fuzz.py` does with the readers of conversations: an input is read as a host's file, and as what was typed."""

import json
import sqlite3
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from strata.conversations import claude, codex, gemini, hermes, openclaw, pi
from strata.conversations.transcript import Transcript, decoded
from strata.markdown.entries import read_note
from strata.plans.typed_words import end_of, masked, own_and_pasted

_TEXT = "Never order clay"
_TIME = {"timestamp": "2026-03-30T12:00:00.000Z"}
_WRAPPED = (
    '[Queued messages]\n---\nQueued #1\nSystem: [x] y\nSender (untrusted metadata):\n```json\n{"id": "1"}\n```\n'
    "[Telegram A id:-1 2026-03-30 12:00] <a-b>c</a-b> /go on with it now\n[from: B (2)]"
)
_ASKED = {"questions": [{"options": [{"label": "A"}]}], "answers": {"Which?": _TEXT}}
_COLUMNS = ("role", "content", "timestamp", "tool_name", "active", "compacted", "observed")

_PI = [
    {"type": "session", "id": "1", "cwd": "/a"},
    {"type": "message", "message": {"role": "assistant", "content": [{"type": "text", "text": "Fine."}]}},
    {"type": "message", **_TIME, "message": {"role": "user", "content": _TEXT, "__openclaw": {"senderIsOwner": True}}},
]
_RECORDS: dict[str, list[dict[str, object]]] = {
    "claude": [
        {"type": "assistant", "message": {"content": [{"type": "tool_use", "id": "1", "input": _ASKED}]}},
        {"type": "user", **_TIME, "cwd": "/a", "origin": {"kind": "human"}, "message": {"content": _TEXT}},
        {
            "type": "user",
            **_TIME,
            "toolUseResult": _ASKED,
            "message": {"content": [{"type": "tool_result", "content": "User has answered"}]},
        },
        {"type": "queue-operation", "operation": "enqueue", **_TIME, "content": _TEXT},
        {"type": "attachment", **_TIME, "attachment": {"type": "queued_command", "prompt": _TEXT}},
    ],
    "codex": [
        {"type": "session_meta", "payload": {"id": "1", "cwd": "/a", "source": "cli", "forked_from_id": "0"}},
        {"type": "event_msg", **_TIME, "payload": {"type": "user_message", "message": _TEXT}},
        {"type": "event_msg", "payload": {"type": "item_completed", "item": {"type": "AgentMessage", "content": []}}},
        {"type": "event_msg", "payload": {"type": "thread_rolled_back", "num_turns": 1}},
        {"type": "response_item", "payload": {"name": "request_user_input", "call_id": "1"}},
        {
            "type": "response_item",
            **_TIME,
            "payload": {"call_id": "1", "output": '{"answers": {"a": {"answers": []}}}'},
        },
    ],
    "pi": _PI,
    "gemini": [
        {"$set": {"messages": [{"id": "1", "type": "gemini", "content": "Fine."}]}},
        {"id": "2", "type": "user", **_TIME, "content": [{"text": _TEXT}]},
        {"$rewindTo": "2"},
        {"id": "3", "type": "user", **_TIME, "displayContent": _TEXT},
    ],
    "openclaw": [*_PI, {"type": "message", **_TIME, "message": {"role": "user", "content": _WRAPPED}}],
    "hermes": [
        {"role": "assistant", "content": '\0json:[{"text": "Fine."}]'},
        {"role": "user", "content": _TEXT, "timestamp": 1774872000.5, "active": 0, "compacted": 1},
        {"role": "tool", "tool_name": "clarify", **_TIME, "content": '{"question": "A", "user_response": "B"}'},
    ],
}


def seeds_for(host: str) -> tuple[str, ...]:
    return "".join(f"{json.dumps(record)}\n" for record in _RECORDS[host]), _WRAPPED, "```\na\n```\n> b\nThe log:\nc"


def check_for(host: str) -> Callable[[bytes], None]:
    """Most changes to JSON only tear it, so the input also stands where the typed words do."""

    def check(data: bytes) -> None:
        as_typed = seeds_for(host)[0].replace(_TEXT, json.dumps(data.decode(errors="replace"))[1:-1]).encode()
        for content in (data, as_typed):
            for turn in _read(host, content).turns[:2]:
                own, pasted = own_and_pasted(masked(turn.words, turn.reply)[0])
                note = read_note(
                    "a.md", f"- 12:00 {own}\n    - a {pasted}\n    - a {end_of(turn.words)}\n- b\n".encode()
                )
                assert [bool(entry.parent) for entry in note.entries] == [False, True, True, False], note.data
                assert not note.outline.links and not note.entries[-1].private, note.data

    return check


def _read(host: str, content: bytes) -> Transcript:
    transcript = Transcript(Path.home() / "store.jsonl", {})
    transcript.path.unlink(missing_ok=True)
    if host == "hermes":
        _store_as_hermes(transcript.path, content)
    else:
        transcript.path.write_bytes(content)
    readers = {"claude": claude, "codex": codex, "pi": pi, "gemini": gemini, "hermes": hermes}
    (readers[host].read if host in readers else openclaw.read_file)(transcript)
    return transcript


def _store_as_hermes(file: Path, content: bytes) -> None:
    """Each line is a row, whose columns may have any type."""
    with closing(sqlite3.connect(file, isolation_level=None)) as database:
        database.executescript(
            "PRAGMA synchronous = off; PRAGMA journal_mode = off; CREATE TABLE sessions AS SELECT 'a' AS id; "
            f"CREATE TABLE messages (id INTEGER PRIMARY KEY, session_id, {', '.join(_COLUMNS)})"
        )
        for record in filter(None, map(decoded, content.splitlines())):
            values = ({"active": 1} | record).get
            row = [
                value if isinstance(value, str | float | None) else str(value).encode()
                for value in map(values, _COLUMNS)
            ]
            database.execute(f"INSERT INTO messages VALUES (NULL, 'a'{', ?' * len(row)})", row)
