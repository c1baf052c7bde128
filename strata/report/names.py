"""What findings, changes and the areas of health are called."""

from collections import Counter
from collections.abc import Iterable

from strata.model.change import Action
from strata.model.finding import Code
from strata.model.wording import counted

FINDINGS = {
    Code.SECRET_FOUND: "Credentials in notes",
    Code.ANCHOR_LOST: "Lost anchors",
    Code.WRITE_FAILED: "Writes that failed",
    Code.NOTE_CONFLICTED: "Notes with a conflict",
    Code.NOTE_UNTRUSTED: "Notes that OpenClaw no longer loads",
    Code.TRUST_AT_RISK: "Notes that OpenClaw may stop loading",
    Code.MEMORY_MISSING: "MEMORY.md is missing",
    Code.MEMORY_OVER_BUDGET: "More than the host takes",
    Code.MEMORY_NEARLY_FULL: "Nearly all that the host takes",
    Code.TOPIC_UNLISTED: "Memories that the index does not list",
    Code.ARCHIVE_HELD: "Too much expired at once",
    Code.FACT_CONFLICT: "Facts with two values",
    Code.NOTE_UNREADABLE: "Unreadable notes",
    Code.NOTE_OVER_LIMIT: "Notes past a limit",
    Code.HISTORY_DAMAGED: "Damaged history",
    Code.CHECK_FAILED: "Checks that failed",
    Code.MODEL_FAILED: "The model command failed",
    Code.SESSIONS_UNREAD: "Conversations that were not read",
    Code.EDIT_REFUSED: "Edits that were not safe",
    Code.ANCHORS_MISSING: "No anchors",
    Code.LAYER_MISSING: "Projects that lack a note",
    Code.STATUS_STALE: "Stale status notes",
    Code.CORE_STALE: "Stale core notes",
    Code.JOURNAL_MISSING: "Days without a journal",
    Code.BACKLINK_MISSING: "Project notes not linked",
    Code.DATE_INVALID: "Bad dates",
    Code.FRONTMATTER_INVALID: "Bad properties",
    Code.ENTRY_EXPIRED: "Expired entries",
    Code.LINK_MISSING_NOTE: "Links to missing notes",
    Code.LINK_MISSING_HEADING: "Links to missing headings",
    Code.LINK_MISSING_BLOCK: "Links to missing blocks",
    Code.EDIT_WAITING: "Edits that wait",
    Code.EDIT_DEFERRED: "Deferred edits",
    Code.ENTRY_DUPLICATE: "Duplicate entries",
    Code.ENTRY_RARELY_USED: "Rarely used entries",
    Code.PAGE_UNLINKED: "Pages that nothing leads to",
    Code.HOW_MISSING: "Work without a How",
    Code.PROCEDURE_MISSING: "How-tos without a procedure",
    Code.FAILURE_REPEATED: "Failures that repeat",
}
NOT_ALL_FOUND = "Strata did not find all that it looks for"

AREAS = {
    "journal_coverage": "Journals",
    "dev_status": "Status notes",
    "core_archive": "Core notes",
    "memory_decay": "Decay",
    "anchor_integrity": "Anchors",
    "bidirectional_links": "Project links",
    "link_integrity": "Links",
    "memory_budget": "Budget",
}
# For each kind of action: its phrase, and the noun that is counted in it.
ACTIONS = {
    "archived": ("archived {}", "entry"),
    "marked": ("marked {} as rarely used", "entry"),
    "unmarked": ("took the mark off {}", "entry"),
    "untagged": ("took its own expiry date off {}", "lasting entry"),
    "restored": ("restored {}", "entry"),
    "hidden": ("made {} private", "copy"),
    "kept": ("kept {} in the inbox", "typed text"),
    "disconnected": ("took itself out of {}", "host"),
    "renewed": ("renewed {}", "entry"),
    "moved": ("moved {} out of MEMORY.md", "part"),
    "added": ("added {} from your model", "line"),
    "rewritten": ("made {}", "rewrite"),
    "refiled": ("made {}", "move"),
    "linked": ("added {}", "project link"),
    "listed": ("listed {} in MEMORY.md", "new page"),
    "filed": ("filed {}", "capture"),
    "superseded": ("superseded {}", "fact"),
    "accepted": ("applied {}", "suggestion"),
    "rejected": ("rejected {}", "suggestion"),
    "corrected": ("corrected {}", "entry"),
    "noted": ("put {} in status notes", "line"),
    "closed": ("took {} out of status notes", "line"),
    "dated": ("dated {}", "project note"),
    "finished": ("marked {} as done", "project"),
    "renamed": ("followed the renaming of {}", "project"),
    "pinned": ("pinned {}", "entry"),
    "read": ("read {} of conversations", "day"),
    "summarised": ("summarised {}", "day"),
    "pruned": ("rolled up {}", "old report"),
}


def tally(actions: Iterable[Action]) -> str:
    """`archived 2 entries, renewed 1 entry`."""
    counts = Counter(action.kind for action in actions)
    known = [phrase.format(counted(counts[kind], noun)) for kind, (phrase, noun) in ACTIONS.items() if kind in counts]
    others = [f"{kind} {counted(count, 'item')}" for kind, count in counts.items() if kind not in ACTIONS]
    return ", ".join(known + others)
