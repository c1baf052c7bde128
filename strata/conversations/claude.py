"""Claude Code. Few of its `user` records are typed, and some typed words are in others."""

import re

from strata.conversations.transcript import Record, Transcript, text_of
from strata.conversations.turn import key_for
from strata.conversations.typed import as_arguments, unless_a_command

_NOT_TYPED = re.compile(
    r"\s*(?:<(?:local-command|bash-|task-notification|tick>|scheduled-task|teammate-message|user-prompt-submit-hook)|"
    r"\[Request interrupted|Caveat: The messages below|This session is being continued|Operation stopped by hook|"
    r"\w+ hook feedback:|Unknown (?:slash command|skill):|Warmup$)"
)
_PLAN = "Implement the following plan"
_FEEDBACK_ON_A_PLAN = "\nUser feedback on this plan:"
_REFUSAL = re.compile(
    r"(?:The user doesn't want to|Permission for this tool use was denied)[^\n]{0,400}? user said:\s*"
)
_AFTER_A_REFUSAL = re.compile(r"^The user (?:wants to clarify|has indicated)|\n\nNote: The user's next message")
_ANSWERED = ("User has answered", "Your questions have been answered")
_ANSWER = re.compile(r'(?s)"([^"]{1,1000})"="(.{0,4000}?)"(?=, "|\. You can|\.?$)')
_ASKS = "AskUserQuestion"
_OF_THE_HOST = ("isMeta", "isCompactSummary", "isSidechain", "isVisibleInTranscriptOnly", "isApiErrorMessage")


def read(transcript: Transcript) -> None:
    reader = _Reader(transcript)
    for record in transcript.records():
        reader.read(record)


class _Reader:
    def __init__(self, transcript: Transcript) -> None:
        self._transcript = transcript
        self._other_tools: set[str] = set()
        """The ids of the calls that put no question, whose results may only look like an answer."""
        self._choices: set[str] = set()
        self._queued: list[str] = []
        """What was typed in mid-turn and has not been sent. It is stored when it is queued, and may be again."""
        self._is_from_the_queue = False
        self._last_prompt: tuple[object, int] = None, 0
        """The id of the record above it, and how many turns there were with it."""

    def read(self, record: Record) -> None:
        transcript, time = self._transcript, record.get("timestamp")
        transcript.works_in(record.get("cwd"))
        match record:
            case _ if any(map(record.get, _OF_THE_HOST)):
                transcript.notes_a_prompt()
            case {"type": "assistant", "message": {"content": content}}:
                transcript.model_says(text_of(content))
                self._note_the_calls(content)
            case {"type": "user", "origin": {"kind": kind}} if kind != "human":
                transcript.notes_a_prompt()
            case {"type": "user", "message": {"content": content}}:
                for block in content if isinstance(content, list) else ():
                    self._read_a_result(block, record)
                self._prompt(content, time, record.get("parentUuid"))
            case {"type": "attachment", "attachment": {"type": "queued_command", "prompt": content, **rest}}:
                if rest.get("commandMode", "prompt") == "prompt" and not rest.get("isMeta"):
                    self._is_from_the_queue = True
                    self._prompt(content, time, None)
            case {"type": "queue-operation", "operation": "enqueue", "content": content}:
                words = _typed_in(content)
                self._queued.append(words)
                transcript.person_types(words, time, trail=self._trail_of(words))
            case {"type": "queue-operation", "operation": "remove"}:
                del self._queued[:1]
            case {"type": "queue-operation", "operation": "dequeue"}:
                self._is_from_the_queue = True

    def _prompt(self, content: object, time: object, parent: object) -> None:
        if not text_of(content):
            return
        transcript, words = self._transcript, _typed_in(content)
        if words and set(words.split("\n")) <= set("\n".join(self._queued).split("\n")):
            transcript.notes_a_prompt()
            return
        # A prompt that is edited and sent again takes the place of the first.
        if words and parent and self._last_prompt == (parent, len(transcript.turns)):
            transcript.reply = transcript.turns.pop().reply
        before = len(transcript.turns)
        transcript.person_types(words, time, copy_of=self._trail_of(words) if self._is_from_the_queue else "")
        if len(transcript.turns) > before:
            self._last_prompt = parent, len(transcript.turns)
            self._queued = self._queued if self._is_from_the_queue else []
            self._is_from_the_queue = False

    def _trail_of(self, words: str) -> str:
        return key_for(self._transcript.conversation, words.strip())

    def _note_the_calls(self, content: object) -> None:
        for block in content if isinstance(content, list) else ():
            match block:
                case {"type": "tool_use", "id": str(call), "name": name} if name != _ASKS:
                    self._other_tools.add(call)
                case {"type": "tool_use", "input": questions}:
                    self._choices |= _choices_in(questions)

    def _read_a_result(self, block: object, record: Record) -> None:
        match block:
            case {"type": "tool_result", "content": content, **rest}:
                text, time = text_of(content), record.get("timestamp")
                if rest.get("is_error") and (refusal := _REFUSAL.match(text)):
                    self._transcript.person_types(_AFTER_A_REFUSAL.split(text[refusal.end() :])[0], time)
                elif text.startswith(_ANSWERED) and str(rest.get("tool_use_id")) not in self._other_tools:
                    self._read_the_answers(text, record.get("toolUseResult"), time)

    def _read_the_answers(self, text: str, result: object, time: object) -> None:
        """An option that was only picked is in the model's words."""
        match result:
            case {"answers": dict(answers)}:
                self._choices |= _choices_in(result)
            case _:
                answers = dict(_ANSWER.findall(text[:20_000]))
        for question, answer in answers.items():
            if isinstance(answer, str) and answer not in self._choices and not set(answer.split(", ")) <= self._choices:
                self._transcript.model_says(question)
                self._transcript.person_types(answer, time)


def _typed_in(content: object) -> str:
    blocks = map(text_of, content if isinstance(content, list) else [content])
    return "\n".join(filter(None, map(_typed_in_a_block, blocks)))


def _typed_in_a_block(text: str) -> str:
    if text.lstrip().startswith(("<command-name>", "<command-message>")):
        return as_arguments(text.partition("<command-args>")[2].partition("</command-args>")[0])
    if text.startswith(_PLAN):
        return text.partition(_FEEDBACK_ON_A_PLAN)[2]
    return "" if _NOT_TYPED.match(text) else unless_a_command(text)


def _choices_in(asked: object) -> set[str]:
    questions = asked.get("questions") if isinstance(asked, dict) else None
    labels: set[str] = set()
    for question in questions if isinstance(questions, list) else ():
        match question:
            case {"options": list(options)}:
                labels |= {str(option.get("label")) for option in options if isinstance(option, dict)}
    return labels
