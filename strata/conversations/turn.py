"""One thing that a person typed to an agent."""

from datetime import datetime
from functools import cached_property

from msgspec import Struct

from strata.model.change import digest_of

_KEY_CHARACTERS = 12


class Speaker(Struct, frozen=True):
    """Who typed it, in a host that others can write to. Without an id it is whoever sits at this machine."""

    id: str = ""
    is_in_a_group: bool = False
    is_the_owner: bool | None = None
    """By the host's own word, if it gives one."""


class Turn(Struct, frozen=True, dict=True):
    conversation: str
    time: datetime
    words: str
    reply: str
    """The end of what the model said before it."""
    folders: tuple[str, ...]
    """The working folder in which the conversation began and, if that is another, the one that it is in now."""
    speaker: Speaker = Speaker()
    follows: str = ""
    """The key of the turn that the reply is to, if there is one."""
    folders_of_the_reply: tuple[str, ...] = ()
    trail: str = ""
    """A key by which a copy can be known that its host gives a new time."""
    copy_of: str = ""
    """The trail of the turn that it may be such a copy of."""

    @cached_property
    def key(self) -> str:
        """The same in a fork, a backup and a resumed conversation."""
        return key_for(f"{self.time.timestamp():.3f}", self.words)


def key_for(*parts: str) -> str:
    return digest_of("\0".join(parts).encode())[:_KEY_CHARACTERS]
