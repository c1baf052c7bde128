"""One of a host's files while it is read: its records, and the turns that a reader finds in them."""

import io
import sqlite3
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import IO, Any

import msgspec
import zstandard

from strata.conversations.turn import Speaker, Turn
from strata.conversations.typed import is_stratas_own, without_injections
from strata.model import limits
from strata.vault.databases import opened_to_read

Record = dict[str, Any]

_ENDS_KEPT = 3_000
"""Of a long text. A note gets far less, but a credential is known by the words around it."""
_A_MOMENT = timedelta(minutes=5)
_LONGEST_PATH = 1_000
_FIRST_YEAR, _LAST_YEAR = 2000, 2200
_FIRST_TIME_IN_MILLISECONDS = 10**11
_AT_THIS_MACHINE = Speaker()
_decode = msgspec.json.Decoder(Record).decode


class Transcript:
    def __init__(self, path: Path, positions: Mapping[str, int], known_bytes: int = 0) -> None:
        self.path = path
        self.positions = dict(positions)
        """Where reading goes on: in a file the offset of its last turn, under "", and in a database a row a session."""
        self.turns: list[Turn] = []
        self.prompts = 0
        self.replies = 0
        """How many of its new records were known for prompts, typed or not, and for a model's."""
        self.lines_refused = 0
        self.begin(path.name)
        self._offset, self._known_bytes = 0, known_bytes

    def begin(self, conversation: str) -> None:
        self.conversation = conversation
        self.reply = ""
        self._folders: tuple[str, ...] = ()
        self._visited: set[str] = set()

    def works_in(self, folder: object) -> None:
        if folder and isinstance(folder, str):
            self._folders = tuple(dict.fromkeys([*self._folders[:1], folder[:_LONGEST_PATH].replace("\0", "")]))
            self._visited.add(self._folders[-1])

    def model_says(self, text: str) -> None:
        self.replies += self._is_at_something_new
        if text.strip():
            self.reply = text[-_ENDS_KEPT:]

    def notes_a_prompt(self) -> None:
        self.prompts += self._is_at_something_new

    def person_types(
        self, text: str, time: object, speaker: Speaker = _AT_THIS_MACHINE, *, trail: str = "", copy_of: str = ""
    ) -> None:
        """Adds a turn, unless nothing is left of it that a person typed."""
        if not (moment := _moment(time)):
            return
        self.notes_a_prompt()
        words = without_injections(text)
        if len(words) > 2 * _ENDS_KEPT:
            words = f"{words[:_ENDS_KEPT]}\n{words[-_ENDS_KEPT:]}"
        if words and not is_stratas_own(words) and not self._has_just_had(words, moment, speaker):
            before = [turn.key for turn in self.turns[-1:] if turn.conversation == self.conversation]
            self.turns.append(
                Turn(
                    conversation=self.conversation,
                    time=moment,
                    words=words,
                    reply=self.reply,
                    folders=self._folders,
                    speaker=speaker,
                    follows="".join(before),
                    folders_of_the_reply=tuple(self._visited),
                    trail=trail,
                    copy_of=copy_of,
                )
            )
            self.reply, self._visited = "", set(self._folders[-1:])
            if self._offset:
                self.positions[""] = self._offset

    def _has_just_had(self, words: str, moment: datetime, speaker: Speaker) -> bool:
        """A host may store a message in two forms, and people send one again that got no answer."""
        if not self.turns or self.reply:
            return False
        last = self.turns[-1]
        is_the_same = (last.words, last.conversation, last.speaker) == (words, self.conversation, speaker)
        return is_the_same and moment - last.time < _A_MOMENT

    def records(self) -> Iterator[Record]:
        """The first, which names the conversation, and those from the last turn on, with the reply to it."""
        start = self.positions.get("", 0)
        with self._opened() as file:
            while line := self._next_line(file):
                if record := decoded(line):
                    yield record
                if start > file.tell():
                    file.seek(start)
                self._offset = 0 if self._is_compressed else file.tell()

    def document(self) -> Record:
        """A file that is one JSON value."""
        with self.path.open("rb") as file:
            data = file.read(limits.TRANSCRIPT_LINE_BYTES + 1)
        self.lines_refused += len(data) > limits.TRANSCRIPT_LINE_BYTES
        return decoded(data)

    @contextmanager
    def database(self) -> Iterator[sqlite3.Connection]:
        with opened_to_read(self.path) as database:
            database.row_factory = sqlite3.Row
            database.text_factory = lambda data: data.decode(errors="replace")
            yield database

    @property
    def _is_at_something_new(self) -> bool:
        """The first record counts too, since it may say that the whole conversation is to be passed over."""
        return not self._offset or self._offset >= self._known_bytes

    @property
    def _is_compressed(self) -> bool:
        return self.path.suffix == ".zst"

    def _opened(self) -> IO[bytes]:
        file = self.path.open("rb", buffering=256 * limits.KB)
        if not self._is_compressed:
            return file
        return io.BufferedReader(zstandard.ZstdDecompressor().stream_reader(file, read_across_frames=True))

    def _next_line(self, file: IO[bytes]) -> bytes:
        """One that is past the limit is given as a blank line."""
        line = file.readline(limits.TRANSCRIPT_LINE_BYTES)
        if len(line) < limits.TRANSCRIPT_LINE_BYTES or line.endswith(b"\n"):
            return line
        self.lines_refused += 1
        while (line := file.readline(limits.MB)) and not line.endswith(b"\n"):
            if file.tell() > limits.UNREAD_STORE_BYTES:
                return b""
        return b"\n"


def decoded(data: bytes | str) -> Record:
    """Nothing, if it is torn or is no object."""
    try:
        return _decode(data)
    except (ValueError, RecursionError):
        return {}


def text_of(content: object) -> str:
    """Of a message, which is a string or a list of blocks. Pictures, thoughts and the calls of tools have none."""
    if isinstance(content, str):
        return content
    texts = []
    for block in content if isinstance(content, list) else [content]:
        match block:
            case {"thought": True}:
                pass
            case {"text": str(text)} | str(text):
                texts.append(text)
    return "\n".join(texts)


def _moment(time: object) -> datetime | None:
    """From ISO text, or from seconds or milliseconds."""
    with suppress(ValueError, OverflowError, OSError):
        if isinstance(time, str):
            moment = datetime.fromisoformat(time).astimezone(UTC)
        elif isinstance(time, int | float):
            moment = datetime.fromtimestamp(time / 1000 if time > _FIRST_TIME_IN_MILLISECONDS else time, UTC)
        else:
            return None
        return moment if _FIRST_YEAR <= moment.year <= _LAST_YEAR else None
    return None
