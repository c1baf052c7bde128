"""Codex. Its events have what was typed; its `response_item` rows repeat that among much that was not."""

import re

from strata.conversations.transcript import Transcript, decoded, text_of
from strata.conversations.turn import key_for

_NOT_TYPED = re.compile(r"\s*(?:# AGENTS\.md instructions|PLEASE IMPLEMENT THIS PLAN|Automation: .*\nAutomation ID:)")
_AFTER_THE_EDITORS_CONTEXT = "## My request for Codex:"
_OWN_ANSWER = "user_note: "


def read(transcript: Transcript) -> None:
    is_a_fork, has_begun, questions = False, False, set()
    for record in transcript.records():
        time = record.get("timestamp")
        match record.get("type"), record.get("payload"):
            # A fork has its parent's first line too.
            case "session_meta", dict(about) if not has_begun:
                if isinstance(about.get("source"), dict) or about.get("thread_source") not in (None, "user"):
                    transcript.notes_a_prompt()
                    return
                is_a_fork, has_begun = bool(about.get("forked_from_id")), True
                transcript.begin(str(about.get("id") or transcript.conversation))
                transcript.works_in(about.get("cwd"))
            case "turn_context", {"cwd": folder}:
                transcript.works_in(folder)
            case "event_msg", (
                {"type": "user_message", "message": content}
                | {"type": "item_completed", "item": {"type": "UserMessage", "content": content}}
            ):
                _prompt(transcript, text_of(content), time, is_a_fork=is_a_fork)
            case "event_msg", (
                {"type": "agent_message", "message": content}
                | {"type": "item_completed", "item": {"type": "AgentMessage", "content": content}}
            ):
                transcript.model_says(text_of(content))
            case "event_msg", {"type": "thread_rolled_back", "num_turns": int(count)} if count > 0:
                del transcript.turns[-count:]
                transcript.reply = ""
            case "response_item", {"name": "request_user_input", "call_id": str(call)}:
                questions.add(call)
            case "response_item", {"call_id": str(call), "output": str(output)} if call in questions:
                _prompt(transcript, _own_answers_in(output), time, is_a_fork=is_a_fork)


def _prompt(transcript: Transcript, text: str, time: object, *, is_a_fork: bool) -> None:
    """A fork gives its copies new times, so each is known by its words and those of the turn before."""
    words = "" if _NOT_TYPED.match(text) else text.rpartition(_AFTER_THE_EDITORS_CONTEXT)[2].strip()
    trail = key_for(transcript.turns[-1].words if transcript.turns else "", words)
    transcript.person_types(words, time, trail=trail, copy_of=trail if is_a_fork else "")


def _own_answers_in(output: str) -> str:
    answers, said = decoded(output).get("answers"), []
    for answer in answers.values() if isinstance(answers, dict) else ():
        match answer:
            case {"answers": list(texts)}:
                said += [text.removeprefix(_OWN_ANSWER) for text in map(str, texts) if text.startswith(_OWN_ANSWER)]
    return "\n".join(said)
