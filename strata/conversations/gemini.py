"""Gemini CLI. Its file is a log of changes to a list of messages, and formerly was that list."""

from collections.abc import Iterable
from contextlib import suppress

from strata.conversations.transcript import Record, Transcript, text_of
from strata.conversations.typed import unless_a_command

_NOT_TYPED = ("?", "<session_context>", "<hook_context>", "<state_snapshot>", "System: Please continue")
_FILES_THAT_IT_NAMES = "--- Content from referenced files ---"


def read(transcript: Transcript) -> None:
    with suppress(OSError):
        transcript.works_in((transcript.path.parent.parent / ".project_root").read_text(errors="replace").strip())
    is_a_log = transcript.path.suffix == ".jsonl"
    _Replay(transcript).play(transcript.records() if is_a_log else [transcript.document()])


class _Replay:
    def __init__(self, transcript: Transcript) -> None:
        self._transcript = transcript
        self._turns_before: dict[str, int] = {}
        """By the id of each message, in order."""

    def play(self, records: Iterable[Record]) -> None:
        for record in records:
            match record:
                case {"kind": "subagent"}:
                    self._transcript.notes_a_prompt()
                    return
                # A list that is set anew may be shortened to a summary. What was typed before was typed all the same.
                case {"messages": list(messages)} | {"$set": {"messages": list(messages)}}:
                    for message in messages:
                        self._read(message)
                case {"$rewindTo": str(message)} if message in self._turns_before:
                    del self._transcript.turns[self._turns_before[message] :]
                    self._transcript.reply = ""
                case _:
                    self._read(record)

    def _read(self, message: object) -> None:
        transcript = self._transcript
        match message:
            case {"type": "gemini", "id": str(name), "content": content}:
                self._turns_before.setdefault(name, len(transcript.turns))
                transcript.model_says(text_of(content))
            case {"type": "user", "id": str(name), **rest} if name not in self._turns_before:
                self._turns_before[name] = len(transcript.turns)
                transcript.person_types(
                    _typed_in(rest.get("displayContent") or rest.get("content")), rest.get("timestamp")
                )


def _typed_in(content: object) -> str:
    """A tool's result is a message of the user's too, and may have text beside it."""
    parts = content if isinstance(content, list) else [content]
    if any(isinstance(part, dict) and "functionResponse" in part for part in parts):
        return ""
    text = text_of(content).partition(_FILES_THAT_IT_NAMES)[0].strip()
    return "" if text.startswith(_NOT_TYPED) else unless_a_command(text)
