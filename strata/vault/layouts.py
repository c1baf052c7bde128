"""The layouts that Strata knows. Each is one row, and no other code asks for one by name."""

from collections.abc import Callable
from enum import Enum, auto
from pathlib import Path
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from strata.vault.host_signs import is_of_claude_code, is_of_hermes


class Paths(Struct, frozen=True):
    """Where each note and folder lies, from the vault's root. The setting `paths` can move any of them."""

    memory: str
    projects: str
    journal: str
    reports: str
    summaries: str
    archive: str
    inbox_snapshots: str
    inbox: str
    review: str
    index: str
    log: str
    context_snapshot: str
    topics: str
    procedures: str
    feedback: str
    templates: str = "templates"


class PastTheLimit(Enum):
    END_IS_CUT = auto()
    MIDDLE_IS_CUT = auto()
    NOTHING_IS_ADDED = auto()


class HostSetting(Struct, frozen=True):
    """A setting in a host's config, which lies beside its memory's folder."""

    file: str
    keys: tuple[str, ...]
    for_each_agent: tuple[str, ...] = ()
    """The keys of its agents, each of which may have a `workspace` anywhere, and a value of its own."""


class Loading(Struct, frozen=True):
    """How much of an L1 note its host takes. A limit of 0 is no limit."""

    lines: int = 200
    characters: int = 20_000
    past_it: PastTheLimit = PastTheLimit.END_IS_CUT
    counted_in: Literal["utf-16", "utf-32"] = "utf-32"
    """Its characters are the units of this encoding: JavaScript's or Python's."""
    notice: int = 0
    """The length of what it puts in place of the middle."""
    head: float = 1
    """The share of the rest that it takes from the top."""
    set_by: HostSetting | None = None
    """Where its user can give it another limit of characters."""
    reserve: float = 0
    """The share that is kept free, since the host's agent adds to the note between two daily runs."""
    skips_comments: bool = False
    """Properties, and comments on lines of their own, are not loaded and do not count."""

    def length_of(self, text: str) -> int:
        return len(text.encode("utf-16-le")) // 2 if self.counted_in == "utf-16" else len(text)


class LayoutKind(Struct, frozen=True):
    name: str
    paths: Paths
    has_memory: bool = True
    """It is an agent's memory: it is known by its L1, and a missing L1 is an error."""
    signs: tuple[tuple[str, ...], ...] = ()
    """Where no layout's L1 is found, it is known by all the paths of any one of these groups."""
    projects_anywhere: bool = True
    holds_code: bool = False
    """Its other notes were not written for Obsidian, so their faults are only information."""
    loading: Loading = Loading()
    loading_with_journals: Loading | None = None
    """Once the journal folder is there, which shows what host it has."""
    further_memory: dict[str, Loading] = {}
    """The other notes that its host always loads."""
    also_cut: dict[str, Loading] = {}
    """Those that it loads too, and that only their owner edits."""
    is_an_index: bool = False
    """L1 lists the notes beside it, which are its topics."""
    no_topics: tuple[str, ...] = ()
    """But for these."""
    divides_entries: bool = False
    """With `§`, in L1."""
    has_anchors: bool = True
    """False if its host has a form for L1 with no place for them."""
    is_this_hosts: Callable[[Path], bool] | None = None
    """It has a workspace's paths, and is told from one by this."""
    follows_daily_notes: bool = False
    """Its journal folder is that of Obsidian's Daily notes."""


TEMPLATE = LayoutKind(
    "strata",
    Paths(
        memory="00-brain/MEMORY.md",
        projects="20-projects",
        journal="10-journal",
        reports="10-journal/maintenance",
        summaries="10-journal/summary",
        archive="60-learnings/archive",
        inbox_snapshots="10-journal/inbox",
        inbox="00-brain/inbox.md",
        review="00-brain/review.md",
        index="00-brain/index.md",
        log="00-brain/log.md",
        context_snapshot="00-brain/context-snapshot.md",
        topics="30-knowledge",
        procedures="30-knowledge/procedures",
        feedback="60-learnings/feedback.md",
    ),
    signs=(("00-brain",), ("10-journal", "20-projects")),
    projects_anywhere=False,
)
"""That of the vault template."""

_OPENCLAW = Loading(
    0,
    20_000,
    PastTheLimit.MIDDLE_IS_CUT,
    "utf-16",
    notice=110,
    head=0.75,
    set_by=HostSetting("openclaw.json", ("agents", "defaults", "bootstrapMaxChars"), ("agents", "entries")),
    reserve=0.03,
)

_WORKSPACE = LayoutKind(
    "workspace",
    Paths(
        memory="MEMORY.md",
        projects="projects",
        journal="memory",
        reports="strata/maintenance",
        summaries="strata/summary",
        archive="strata/archive",
        inbox_snapshots="strata/inbox",
        inbox="strata/inbox.md",
        review="strata/review.md",
        index="strata/index.md",
        log="strata/log.md",
        context_snapshot="memory/context-snapshot.md",
        topics="memory/topics",
        procedures="memory/procedures",
        feedback="memory/feedback.md",
    ),
    holds_code=True,
    loading_with_journals=_OPENCLAW,
    also_cut={"USER.md": replace(_OPENCLAW, characters=4_000, set_by=None, reserve=0)},
)
"""OpenClaw's, and that of any agent that keeps a MEMORY.md beside its code."""

SIGNS_OF_A_WORKSPACE = ("SOUL.md", "AGENTS.md")
"""A folder with one of these is no other host's."""

_CLAUDE_CODE = LayoutKind(
    "claude",
    _WORKSPACE.paths,
    loading=Loading(200, 25_000, counted_in="utf-16", reserve=0.03, skips_comments=True),
    is_an_index=True,
    no_topics=("readme.md", "claude.md", "claude.local.md"),
    has_anchors=False,
    is_this_hosts=is_of_claude_code,
)


def _hermes_loading(characters: int, key: str) -> Loading:
    setting = HostSetting("config.yaml", ("memory", key))
    return Loading(0, characters, PastTheLimit.NOTHING_IS_ADDED, set_by=setting, reserve=0.08)


_HERMES = LayoutKind(
    "hermes",
    _WORKSPACE.paths,
    loading=_hermes_loading(2_200, "memory_char_limit"),
    further_memory={"USER.md": _hermes_loading(1_375, "user_char_limit")},
    divides_entries=True,
    has_anchors=False,
    is_this_hosts=is_of_hermes,
)

FALLBACK = LayoutKind(
    "plain",
    replace(
        _WORKSPACE.paths,
        context_snapshot="strata/context-snapshot.md",
        topics="strata/topics",
        procedures="strata/procedures",
        feedback="strata/feedback.md",
    ),
    has_memory=False,
    follows_daily_notes=True,
)
"""That of any vault which no other fits."""

LAYOUTS = {kind.name: kind for kind in (TEMPLATE, _HERMES, _CLAUDE_CODE, _WORKSPACE, FALLBACK)}
"""In the order in which they are tried."""
