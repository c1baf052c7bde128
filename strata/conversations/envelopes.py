"""Takes a person's words out of all that OpenClaw wraps them in, and says who sent them."""

import re
from collections.abc import Iterator

from strata.conversations.transcript import Record, decoded
from strata.conversations.turn import Speaker
from strata.conversations.typed import unless_a_command, without_injections

_LONGEST = 200_000
_QUEUED = re.compile(r"(?m)^---\nQueued #\d+.*\n")
_METADATA = re.compile(r"(?m)^([A-Z][^\n(]{0,60}) \((?:untrusted|for context)[^\n()]{0,60}\):\n```json\n")
_END_OF_METADATA = "\n```"
_AFTER_THE_HISTORY = "[Current message - respond to this]"
_NOTICES = re.compile(
    r"(?:\s*(?:System(?: \(untrusted\))?: .*|\[media attached.*|To send an image back.*|\[message_id: [^\]]*\]|"
    r"\[(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun) \d{4}-[^\]\n]*\]|User Message From \w+:|Note: The previous agent run.*))*+\s*"
)
_ENVELOPE = re.compile(r"\[([A-Zi][A-Za-z]+ [^\]\n]{0,200}\d{4}-\d\d-\d\d[ T]\d\d:\d\d[^\]\n]{0,20})\] *")
_ID_IN_AN_ENVELOPE = re.compile(r"\bid:(\w+)|(\+\d{6,}|ou_\w+)")
_ENVELOPE_OF_A_GROUP = re.compile(r"id:-|channel id:|@g\.us|\bGuild\b| #|\boc_")
_SENDER_AT_THE_END = re.compile(r"\n\[from: [^\n]*\(([\w+]+)\)\]\s*$")
_TRAILER = re.compile(
    r"\n(?:\[message_id: |\[from: |\[Replying to |\[Quoting |Untrusted context \(|\[Bootstrap truncation warning)"
)
_NOT_TYPED = re.compile(
    r"\[(?:cron:|System|Subagent|Queued announce|Inter-session|Internal task|OpenClaw heartbeat|Forwarded|Startup)|"
    r"""A (?:(?:cron job|subagent task|background task) "|scheduled reminder has been|new session was started)|"""
    r"Read HEARTBEAT\.md|Pre-compaction|An async command you ran|OpenClaw runtime context|GatewayRestart|"
    r"<<<(?:BEGIN_OPENCLAW|EXTERNAL_UNTRUSTED)|Agent-to-agent announce|You are running a boot check|SECURITY NOTICE|"
    r"Based on this conversation, generate|Continue where you left off\. The previous|Write a dream diary"
)
_ENDS_A_SCHEDULED_PROMPT = re.compile(r"\nCurrent time: \w+day, ")
_STANDS_FOR_A_FILE = re.compile(
    r'\{"(?:image_key|file_key|user_id|chat_id)":.*\}$|<media:\w+>(?: \(.*\))?$|\[User sent media'
)
_OF_THIS_MACHINE = re.compile(r"openclaw-|gateway-client|webchat|cli$")


def opened(text: str) -> Iterator[tuple[str, Speaker]]:
    """One for each message that it holds. Several are sent as one if they came while the agent was busy."""
    text = without_injections(text)[:_LONGEST]
    first, *queued = _QUEUED.split(text)
    for message in queued if "[Queued messages" in first else [text]:
        blocks, rest = _metadata_of(message)
        words, speaker = _without_its_envelope(_without_notices(rest.rpartition(_AFTER_THE_HISTORY)[2]), blocks)
        is_the_hosts = (
            _NOT_TYPED.match(words) or _STANDS_FOR_A_FILE.match(words) or _ENDS_A_SCHEDULED_PROMPT.search(words)
        )
        if not is_the_hosts and speaker.id != "system" and "Forwarded message context" not in blocks:
            yield unless_a_command(_TRAILER.split(words, maxsplit=1)[0]), speaker


def _metadata_of(message: str) -> tuple[dict[str, Record], str]:
    """Its blocks by their titles, and what follows them. A sender can type one, so the first of a title counts."""
    blocks: dict[str, Record] = {}
    opening = _METADATA.search(message)
    while opening:
        content, _, message = message[opening.end() :].partition(_END_OF_METADATA)
        blocks.setdefault(opening[1], decoded(content))
        opening = _METADATA.match(message := message.lstrip())
    return blocks, message


def _without_notices(text: str) -> str:
    return _NOTICES.sub("", text, count=1)


def _without_its_envelope(text: str, blocks: dict[str, Record]) -> tuple[str, Speaker]:
    """Before there were blocks, a message started with `[Telegram Name id:1 2026-01-31 10:00 UTC]`."""
    if not (envelope := _ENVELOPE.match(text)):
        return text, _speaker_in(blocks)
    words, is_in_a_group = text[envelope.end() :], bool(_ENVELOPE_OF_A_GROUP.search(envelope[1]))
    sender = _SENDER_AT_THE_END.search(words) if is_in_a_group else _ID_IN_AN_ENVELOPE.search(envelope[1])
    speaker = Speaker(sender[sender.lastindex or 0] if sender else "", is_in_a_group)
    return words, _speaker_in(blocks) if blocks else speaker


def _speaker_in(blocks: dict[str, Record]) -> Speaker:
    chat, sender = blocks.get("Conversation info", {}), blocks.get("Sender", {})
    is_in_a_group = any(map(chat.get, ("is_group_chat", "group_subject", "group_channel", "was_mentioned")))
    label = "" if is_in_a_group else chat.get("conversation_label")
    names = (
        chat.get("sender_id"),
        sender.get("id"),
        sender.get("e164"),
        chat.get("sender"),
        sender.get("label"),
        label,
    )
    name = str(next(filter(None, names), "")).rpartition(":")[2]
    return Speaker("" if _OF_THIS_MACHINE.match(name) else name, is_in_a_group)
