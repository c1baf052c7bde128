"""The notes that hold what the owner typed to their agents, and the ledger of the turns that have been read."""

import re

from strata.model.note import Entry, Note
from strata.records.formats import require_readable
from strata.records.ledgers import Ledger

FOLDER = "sessions"
"""Under the journal folder."""
RUN = "conversations"
"""The command of the runs that write them."""
REPLY = "Model: "
PASTE = "Pasted: "
LINE_BREAK = " ⏎ "
IN_A_GROUP = ", in a group"

TURNS_READ = Ledger(
    "conversations",
    "# Conversations\n\nA key for each turn that has been read, so that one which you delete or erase stays away.",
)

_VERSION = 1
_HEADING = re.compile(rf"(?:(?P<folder>.*) · )?(?P<conversation>[a-z]+ [0-9a-f]{{6}})(?:{IN_A_GROUP})?(?: #\S+)*$")
_TIME = re.compile(r"\d\d:\d\d ")


def new_note(day: object) -> str:
    return (
        f"---\nstrata_conversations: {_VERSION}\n---\n\n# Conversations, {day}\n\n"
        "> [!help] What you typed to your agents\n"
        "> A line with a time is yours. Any other is a model's, or was pasted.\n"
    )


def require_known_format(note: Note) -> None:
    require_readable(note.path, note.value("strata_conversations"), _VERSION)


def is_a_turn(entry: Entry) -> bool:
    """True if this entry of such a note has the owner's own words."""
    return not entry.parent and not entry.quoted and bool(_TIME.match(entry.text))


def words_of(turn: Entry) -> str:
    return turn.text[time.end() :] if (time := _TIME.match(turn.text)) else turn.text


def conversation_in(heading: str) -> str:
    """The host and a short id, or nothing if it heads no conversation."""
    return found["conversation"] if (found := _HEADING.match(heading)) else ""


def folder_in(heading: str) -> str:
    """The name of the conversation's project or working folder, or nothing."""
    return (found["folder"] or "") if (found := _HEADING.match(heading)) else ""
