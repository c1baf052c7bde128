"""Where an entry stood."""

from msgspec import Struct

from strata.model.note import Form


class Home(Struct, frozen=True, omit_defaults=True):
    """Where an entry stood, so that it can go back."""

    path: str
    kind: Form
    headings: tuple[tuple[int, str], ...] = ()
    parent: str = ""
    """The id of the entry that held it."""
    follows: str = ""
    precedes: str = ""
    """The ids of its neighbours, by which its own list or table is found."""
