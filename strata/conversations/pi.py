"""pi, whose records are OpenClaw's too."""

from collections.abc import Callable, Iterable

from strata.conversations.transcript import Record, Transcript, text_of


def read(transcript: Transcript) -> None:
    read_records(
        transcript,
        transcript.records(),
        lambda message, time: transcript.person_types(text_of(message.get("content")), time),
    )


def read_records(
    transcript: Transcript, records: Iterable[Record], on_a_prompt: Callable[[Record, object], None]
) -> None:
    for record in records:
        match record:
            case {"type": "session", "id": str(conversation)}:
                transcript.begin(conversation)
                transcript.works_in(record.get("cwd"))
            case {"type": "message", "message": {"role": "assistant", "content": content}}:
                transcript.model_says(text_of(content))
            case {"type": "message", "message": {"role": "user"} as message}:
                on_a_prompt(message, record.get("timestamp") or message.get("timestamp"))
