"""The layouts that Strata knows. Each is one row, and no other code asks for one by name."""

from msgspec import Struct
from msgspec.structs import replace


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
    host_counts_lines: bool = True
    """False if, once the journal folder is there, its host limits L1 by characters alone."""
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
    host_counts_lines=False,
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

LAYOUTS = {kind.name: kind for kind in (TEMPLATE, _WORKSPACE, FALLBACK)}
"""In the order in which they are tried."""
