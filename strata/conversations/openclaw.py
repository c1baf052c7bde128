"""OpenClaw, which keeps pi's records in a database, and formerly in files. Others can write to it too."""

import re
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

import json5
import zstandard
from msgspec.structs import replace

from strata.conversations import pi
from strata.conversations.envelopes import opened
from strata.conversations.transcript import Record, Transcript, decoded, text_of
from strata.model import limits

_UNATTENDED = re.compile(r"(?:^|:)(?:cron|hook|subagent|acp|heartbeat)(?::|$)")
_OF_A_GROUP = re.compile(r":(?:group|channel):")
_SILENCE = ("NO_REPLY", "HEARTBEAT_OK")
_ROWS_READ_AGAIN = 20
"""They have the reply to the last turn."""
_LAST_ROWS = """
    SELECT session_id, session_key, (SELECT max(seq) FROM transcript_events WHERE session_id = windows.session_id)
    FROM session_windows AS windows
"""
_EVENTS = "SELECT * FROM transcript_events WHERE session_id = ? AND seq BETWEEN ? AND ? ORDER BY seq"


def read_file(transcript: Transcript) -> None:
    index = transcript.path.with_name("sessions.json")
    keys = _keys_in(index, index.stat().st_mtime_ns) if index.is_file() else {}
    _read(transcript, transcript.records(), keys.get(transcript.path.name.partition(".")[0], ""))


def read_database(transcript: Transcript) -> None:
    with transcript.database() as database:
        sessions = [row for row in database.execute(_LAST_ROWS) if isinstance(row[2], int)]
        for session, key, last in sessions:
            if last != (read := transcript.positions.get(session, -1)):
                transcript.begin(str(session))
                first = max(1, read - _ROWS_READ_AGAIN) if last > read else 1
                _read(transcript, _events(database, session, [(0, 0), (first, last)]), str(key))
        transcript.positions = {str(session): last for session, _, last in sessions}


def named_owners(folder: Path) -> set[str]:
    """The senders whom its config names as the owner, or as the only one who may write on a channel."""
    config: object = None
    with suppress(OSError, ValueError, RecursionError):
        config = json5.loads((folder / "openclaw.json").read_text(encoding="utf-8-sig"))
    named = []
    match config:
        case {"commands": {"ownerAllowFrom": list(senders)}}:
            named += senders
    match config:
        case {"channels": dict(channels)}:
            allowed = (channel.get("allowFrom") for channel in channels.values() if isinstance(channel, dict))
            named += [senders[0] for senders in allowed if isinstance(senders, list) and len(senders) == 1]
    return {str(sender).rpartition(":")[2] for sender in named} - {"*"}


def _read(transcript: Transcript, records: Iterable[Record], key: str) -> None:
    def on_a_prompt(message: Record, time: object) -> None:
        transcript.notes_a_prompt()
        if transcript.reply.strip() in _SILENCE:
            transcript.reply = ""
        match message:
            case {"provenance": {"kind": kind}} if kind != "external_user":
                return
        for words, speaker in opened(text_of(message.get("content"))):
            match message:
                case {"__openclaw": {"senderIsOwner": bool(is_the_owner), **rest}}:
                    speaker = replace(speaker, id=str(rest.get("senderId") or ""), is_the_owner=is_the_owner)
            is_in_a_group = speaker.is_in_a_group or bool(_OF_A_GROUP.search(key))
            transcript.person_types(words, time, replace(speaker, is_in_a_group=is_in_a_group))

    if _UNATTENDED.search(key):
        transcript.notes_a_prompt()
    else:
        pi.read_records(transcript, records, on_a_prompt)


def _events(database: sqlite3.Connection, session: str, spans: list[tuple[int, int]]) -> Iterator[Record]:
    for span in spans:
        for row in map(dict, database.execute(_EVENTS, [session, *span])):
            if isinstance(text := row.get("event_json"), str):
                yield decoded(text)
            elif isinstance(packed := row.get("event_zstd"), bytes):
                with suppress(zstandard.ZstdError):
                    yield decoded(zstandard.ZstdDecompressor().stream_reader(packed).read(limits.TRANSCRIPT_LINE_BYTES))


@lru_cache(maxsize=4)
def _keys_in(index: Path, modified: int) -> dict[str, str]:
    """By the id of each session that is current."""
    sessions = decoded(index.read_bytes())
    return {str(about.get("sessionId")): key for key, about in sessions.items() if isinstance(about, dict)}
