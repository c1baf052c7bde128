"""Which turns are the owner's, in a host that others can write to."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Set

from strata.conversations.turn import Speaker, Turn

_FEWEST_TURNS_ON_A_FURTHER_CHANNEL = 10
_FEWEST_TURNS_IN_GROUPS = 20
_LEAST_SHARE_OF_GROUPS = 2 / 3
_LONGEST_SHORT_NUMBER = 14
_OPEN_TO_ANYONE = ("email", "sms")


def counted_senders(turns: Iterable[Turn], *, in_groups: bool) -> Counter[str]:
    """Of those on whom the host gives no word of its own."""
    speakers = (turn.speaker for turn in turns if turn.speaker.is_the_owner is None)
    return Counter(speaker.id for speaker in speakers if speaker.id and speaker.is_in_a_group == in_groups)


def owners_among(known: Set[str], direct: Mapping[str, int], in_groups: Mapping[str, int]) -> set[str]:
    """The known ones and, on each channel with none, who writes most in direct chats or nearly all in groups."""
    owners = set(known)
    for sender, count in Counter(direct).most_common():
        is_the_first = not owners and _channel_of(sender) not in _OPEN_TO_ANYONE
        is_regular = count >= _FEWEST_TURNS_ON_A_FURTHER_CHANNEL
        if (is_the_first or is_regular) and _channel_of(sender) not in map(_channel_of, owners):
            owners.add(sender)
    for sender, count in Counter(in_groups).most_common():
        total = sum(turns for other, turns in in_groups.items() if _channel_of(other) == _channel_of(sender))
        is_dominant = count >= max(_FEWEST_TURNS_IN_GROUPS, _LEAST_SHARE_OF_GROUPS * total)
        if is_dominant and _channel_of(sender) not in map(_channel_of, owners):
            owners.add(sender)
    return owners


def is_the_owner(speaker: Speaker, owners: Set[str]) -> bool:
    if not owners.isdisjoint((speaker.id, speaker.id.rpartition(":")[2])):
        return True
    return not speaker.id and not speaker.is_in_a_group if speaker.is_the_owner is None else speaker.is_the_owner


def _channel_of(sender: str) -> str:
    """Old records do not name it, but each channel's ids have a form: `+49…`, `ou_…`, `U0…`, a short or long number."""
    if sender.isdecimal():
        return "short number" if len(sender) <= _LONGEST_SHORT_NUMBER else "long number"
    form = re.match(r"\w+(?=:)|\+|@|[a-z]{2}_|U(?=[A-Z\d]{8})", sender)
    return form[0] if form else "name"
