"""What a check has to say."""

from enum import StrEnum

from msgspec import Struct


class Severity(StrEnum):
    ERROR = "error"
    WARNING = "warning"
    INFO = "info"


class Code(StrEnum):
    """Every kind of finding, the most urgent first. docs/findings.md explains each."""

    SECRET_FOUND = "secret-found"
    ANCHOR_LOST = "anchor-lost"
    WRITE_FAILED = "write-failed"
    NOTE_CONFLICTED = "note-conflicted"
    NOTE_UNTRUSTED = "note-untrusted"
    TRUST_AT_RISK = "trust-at-risk"
    MEMORY_MISSING = "memory-missing"
    MEMORY_OVER_BUDGET = "memory-over-budget"
    MEMORY_NEARLY_FULL = "memory-nearly-full"
    TOPIC_UNLISTED = "topic-unlisted"
    ARCHIVE_HELD = "archive-held"
    FACT_CONFLICT = "fact-conflict"
    NOTE_UNREADABLE = "note-unreadable"
    NOTE_OVER_LIMIT = "note-over-limit"
    HISTORY_DAMAGED = "history-damaged"
    CHECK_FAILED = "check-failed"
    MODEL_FAILED = "model-failed"
    SESSIONS_UNREAD = "sessions-unread"
    EDIT_REFUSED = "edit-refused"
    ANCHORS_MISSING = "anchors-missing"
    LAYER_MISSING = "layer-missing"
    STATUS_STALE = "status-stale"
    CORE_STALE = "core-stale"
    JOURNAL_MISSING = "journal-missing"
    BACKLINK_MISSING = "backlink-missing"
    DATE_INVALID = "date-invalid"
    FRONTMATTER_INVALID = "frontmatter-invalid"
    ENTRY_EXPIRED = "entry-expired"
    LINK_MISSING_NOTE = "link-missing-note"
    LINK_MISSING_HEADING = "link-missing-heading"
    LINK_MISSING_BLOCK = "link-missing-block"
    EDIT_WAITING = "edit-waiting"
    EDIT_DEFERRED = "edit-deferred"
    ENTRY_DUPLICATE = "entry-duplicate"
    ENTRY_RARELY_USED = "entry-rarely-used"
    PAGE_UNLINKED = "page-unlinked"
    HOW_MISSING = "how-missing"
    PROCEDURE_MISSING = "procedure-missing"
    FAILURE_REPEATED = "failure-repeated"


class Finding(Struct, frozen=True, gc=False):
    """One thing that is wrong or worth knowing, where it is, and what to do."""

    code: Code
    path: str
    message: str
    line: int | None = None
    subject: str = ""
    """What it is about. With the code and the path, it stays the same while lines and ages move."""
    severity: Severity = Severity.WARNING

    @property
    def key(self) -> tuple[str, str, str]:
        return self.code.value, self.path, self.subject

    @property
    def needs_attention(self) -> bool:
        return self.severity is not Severity.INFO
