"""Reads what is new in a store, and chooses the owner's turns from it, as their settings say."""

import os
from collections import Counter
from datetime import date, tzinfo
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from strata.conversations.owners import counted_senders, is_the_owner, owners_among
from strata.conversations.stores import Reading, Store, read_store
from strata.conversations.turn import Turn
from strata.memory.working_folders import checkout_of
from strata.model.change import digest_of
from strata.model.settings import UserSettings
from strata.records.bookmarks import Bookmarks


class Choice(NamedTuple):
    turns: list[Turn]
    reading: Reading
    bookmarks: Bookmarks
    guessed: list[str]
    """The senders whom it takes for the owner for the first time, though nobody has named them."""


def chosen_turns(store: Store, folder: Path, settings: UserSettings, earlier: Bookmarks, zone: tzinfo | None) -> Choice:
    named = {*settings.sessions_senders, *store.named_owners(folder)}
    terms = [
        folder,
        settings.sessions_ignore_folders,
        settings.sessions_since,
        settings.sessions_senders,
        sorted(named),
    ]
    blank = Bookmarks(terms=digest_of(repr(terms).encode()))
    earlier = earlier if earlier.terms == blank.terms else blank
    reading = read_store(store, folder, earlier.files, settings.sessions_since)
    direct = Counter(earlier.direct_senders) + counted_senders(reading.turns, in_groups=False)
    in_groups = Counter(earlier.group_senders) + counted_senders(reading.turns, in_groups=True)
    owners = named if settings.sessions_senders else owners_among({*named, *earlier.owners}, direct, in_groups)
    guessed = sorted(owners - named - {*earlier.owners})
    if guessed and earlier.files:
        # Their earlier turns were passed over.
        reading = read_store(store, folder, {}, settings.sessions_since)
    since, ignored = settings.sessions_since or date.min, _ignored_folders(reading.turns, settings)
    turns = [
        turn if ignored.isdisjoint(turn.folders_of_the_reply) else replace(turn, reply="")
        for turn in reading.turns
        if is_the_owner(turn.speaker, owners)
        and turn.time.astimezone(zone).date() >= since
        and ignored.isdisjoint(turn.folders)
    ]
    later = replace(
        blank, files=reading.bookmarks, direct_senders=direct, group_senders=in_groups, owners=tuple(sorted(owners))
    )
    return Choice(turns, reading, later, guessed)


def _ignored_folders(turns: list[Turn], settings: UserSettings) -> set[str]:
    """The working folders in an ignored one, by any of their names. A relative path is ignored wherever it stands."""
    patterns = {Path(os.path.expanduser(name)) for name in settings.sessions_ignore_folders} - {Path()}
    patterns |= {Path(os.path.realpath(path)) for path in patterns if path.is_absolute()}

    def is_ignored(folder: Path) -> bool:
        names = {folder, checkout_of(folder), Path(os.path.realpath(folder))}
        tops = [top for name in names for top in (name, *name.parents)]
        return any(top == path or top.match(str(path)) for top in tops for path in patterns)

    folders = {folder for turn in turns for folder in (*turn.folders, *turn.folders_of_the_reply)}
    return {folder for folder in folders if patterns and is_ignored(Path(folder))}
