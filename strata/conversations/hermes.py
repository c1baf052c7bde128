"""Hermes, which keeps all its sessions in one database."""

import re
import sqlite3

from strata.conversations.transcript import Record, Transcript, decoded, text_of
from strata.conversations.turn import Speaker
from strata.model import limits

_UNATTENDED = ("cron", "subagent", "kanban", "webhook", "tool", "batch")
_NOT_TYPED = re.compile(
    r"\s*(?:\[(?:CONTEXT (?:COMPACTION|SUMMARY)|SYSTEM|System|IMPORTANT:|Your active task list|Continuing toward)|"
    r"You've reached the maximum number of tool-calling|Review the conversation above)"
)
_NAMES_ITS_SENDER = re.compile(r"\[[^\[\]\n]{1,80}\] ")
_QUOTES_ANOTHER = re.compile(r'(?s)\[Replying to[^"]{0,40}".{0,1000}?"\]\s*')
_IS_JSON = "\0json:"
_LAST_ROWS = "SELECT session_id, max(id) FROM messages GROUP BY session_id"
_FROM_THE_LAST_PROMPT = """
    SELECT * FROM messages WHERE session_id = :session AND (role != 'tool' OR tool_name = 'clarify')
    AND id >= (SELECT coalesce(max(id), 0) FROM messages WHERE session_id = :session AND role = 'user' AND id <= :read)
    ORDER BY id
"""


def read(transcript: Transcript) -> None:
    with transcript.database() as database:
        last_rows = dict(map(tuple, database.execute(_LAST_ROWS)))
        for session in map(dict, database.execute("SELECT * FROM sessions")):
            if (name := str(session.get("id"))) in last_rows and last_rows[name] != transcript.positions.get(name):
                _read_a_session(transcript, database, session)
        transcript.positions = {str(name): row for name, row in last_rows.items() if isinstance(row, int)}


def _read_a_session(transcript: Transcript, database: sqlite3.Connection, session: Record) -> None:
    if session.get("source") in _UNATTENDED:
        transcript.notes_a_prompt()
        return
    transcript.begin(str(session["id"]))
    transcript.works_in(session.get("cwd"))
    sender = f"{session.get('source')}:{user}" if (user := session.get("user_id")) else ""
    speaker = Speaker(sender, is_in_a_group=session.get("chat_type") not in (None, "", "dm"))
    place = {"session": session["id"], "read": transcript.positions.get(session["id"], 0)}
    for message in map(dict, database.execute(_FROM_THE_LAST_PROMPT, place)):
        text = _text_of(message.get("content"))
        is_undone = not message.get("active", True) and not message.get("compacted")
        if len(text) > limits.TRANSCRIPT_LINE_BYTES:
            transcript.lines_refused += 1
        elif is_undone or message.get("observed") or _NOT_TYPED.match(text):
            transcript.notes_a_prompt()
        else:
            _read_a_message(transcript, message, text, speaker)


def _read_a_message(transcript: Transcript, message: Record, text: str, speaker: Speaker) -> None:
    match message.get("role"), decoded(text) if message.get("role") == "tool" else None:
        case "assistant", _:
            transcript.model_says(text)
        # In a session that a group shares, the id is only that of whoever began it.
        case "user", _ if speaker.is_in_a_group and _NAMES_ITS_SENDER.match(text):
            transcript.notes_a_prompt()
        case "user", _:
            quoted = _QUOTES_ANOTHER.match(text)
            transcript.person_types(text[quoted.end() :] if quoted else text, message.get("timestamp"), speaker)
        case "tool", {"question": str(question), "user_response": str(answer), **rest} if not speaker.is_in_a_group:
            if not isinstance(choices := rest.get("choices_offered"), list) or answer not in choices:
                transcript.model_says(question)
                transcript.person_types(answer, message.get("timestamp"), speaker)


def _text_of(content: object) -> str:
    """A message with a picture is stored as JSON."""
    text = text_of(content)
    return (
        text_of(decoded(f'{{"parts": {text.removeprefix(_IS_JSON)}}}').get("parts"))
        if text.startswith(_IS_JSON)
        else text
    )
