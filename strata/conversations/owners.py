"""Which turns are the owner's, in a host that others can write to."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Set

from msgspec.structs import replace

from strata.conversations.turn import Speaker, Turn

_FEWEST_TURNS_IN_GROUPS = 20
_LEAST_SHARE_OF_GROUPS = 2 / 3
_LONGEST_SHORT_NUMBER = 14


def counted_senders(turns: Iterable[Turn], *, in_groups: bool) -> Counter[str]:
    speakers = (turn.speaker for turn in turns if turn.speaker.is_the_owner is not False)
    return Counter(speaker.id for speaker in speakers if speaker.id and speaker.is_in_a_group == in_groups)


def owners_among(named: Set[str], direct: Mapping[str, int], in_groups: Mapping[str, int]) -> set[str]:
    """On each channel, those who are named; else who writes most in direct chats; else who writes nearly all."""
    owners = set(named)
    for sender, _ in Counter(direct).most_common():
        if _channel_of(sender) not in map(_channel_of, owners):
            owners.add(sender)
    for sender, count in Counter(in_groups).most_common():
        total = sum(turns for other, turns in in_groups.items() if _channel_of(other) == _channel_of(sender))
        is_dominant = count >= max(_FEWEST_TURNS_IN_GROUPS, _LEAST_SHARE_OF_GROUPS * total)
        if is_dominant and _channel_of(sender) not in map(_channel_of, owners):
            owners.add(sender)
    return owners


def only_the_owners(turns: Iterable[Turn], owners: Set[str]) -> Iterator[Turn]:
    """A reply to someone else may have that person's words, and is left out with them."""
    after_another: set[str] = set()
    for turn in turns:
        if not _is_the_owner(turn.speaker, owners):
            after_another.add(turn.conversation)
        else:
            yield replace(turn, reply="") if turn.conversation in after_another else turn
            after_another.discard(turn.conversation)


def _is_the_owner(speaker: Speaker, owners: Set[str]) -> bool:
    if speaker.is_the_owner is not None:
        return speaker.is_the_owner
    return speaker.id in owners if speaker.id else not speaker.is_in_a_group


def _channel_of(sender: str) -> str:
    """Old records do not name it, but each channel's ids have a form: `+49…`, `ou_…`, `U0…`, a short or long number."""
    if sender.isdecimal():
        return "short number" if len(sender) <= _LONGEST_SHORT_NUMBER else "long number"
    form = re.match(r"\+|@|[a-z]{2}_|U(?=[A-Z\d]{8})", sender)
    return form[0] if form else "name"
