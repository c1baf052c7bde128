"""Every setting of `strata.yaml`, with its default. docs/settings.md explains each."""

from datetime import date
from typing import Annotated, Literal

from msgspec import Meta, Struct

from strata.model import limits

Days = Annotated[int, Meta(ge=1, le=36_500)]
Count = Annotated[int, Meta(ge=0)]
Share = Annotated[float, Meta(ge=0, le=1)]
Word = Annotated[str, Meta(min_length=1)]
Weekday = Literal["mon", "tue", "wed", "thu", "fri", "sat", "sun"]
WEEK: tuple[Weekday, ...] = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
USUAL_CHARACTERS = 20_000
"""Left at this, `memory_max_characters` gives way to a host's own limit."""


class Settings(Struct, frozen=True, forbid_unknown_fields=True):
    version: int = 1

    layout: str = "auto"
    paths: dict[str, str] = {}
    core_names: tuple[Word, ...] = ("project-core.md", "项目核心档案.md")
    status_names: tuple[Word, ...] = ("dev-status.md", "开发状态.md")
    ignore_folders: tuple[Word, ...] = ()
    owner: tuple[Word, ...] = ()
    journal_check_days: Annotated[int, Meta(ge=0, le=366)] = 7
    working_days: tuple[Weekday, ...] = WEEK
    summary_days: Annotated[int, Meta(ge=0, le=366)] = 7
    status_fresh_days: Days = 7
    core_fresh_days: Days = 30
    resting_statuses: tuple[Word, ...] = ("paused", "done", "archived")

    stale_warning_days: Days = 14
    auto_archive_days: Days = 30
    undo_hold_days: Days = 30
    brake_entries: Count = 10
    brake_share: Share = 0.5
    pin_tags: tuple[Word, ...] = ("pinned", "anchor", "📌")
    anchor_headings: tuple[Word, ...] = ("anchor", "anchors", "lesson", "lessons", "锚点", "经验教训")
    preference_headings: tuple[Word, ...] = ("preference", "preferences", "偏好")
    memory_max_lines: Count | None = None
    memory_max_characters: Count = USUAL_CHARACTERS

    recurrence_days: Days | None = None
    stable_days: Days = 30
    max_suggestions: Count = 10
    auto_accept: bool = False
    autopilot: bool = False
    edit_guarded_notes: bool = False
    context_budget: Annotated[int, Meta(ge=100)] = 8_000
    context_global_share: Share = 0.5
    context_project_share: Share = 0.5
    semantic: bool = False

    schedule: str = "09:30"
    timezone: str = ""
    maintainer: str = ""
    quiet_seconds: Count = 120
    poll: bool = False
    notify: bool = False

    keep_reports_days: Annotated[int, Meta(ge=0, le=36_500)] = 60
    keep_history_days: Days = 90

    @property
    def recent_days(self) -> int:
        """How far back a journal is recent."""
        return self.recurrence_days or 30


class UserSettings(Struct, frozen=True, forbid_unknown_fields=True):
    """What must not live in the vault, because agents and sync tools can write there."""

    version: int = 1
    model_command: tuple[str, ...] = ()
    model_timeout_seconds: Annotated[float, Meta(gt=0, le=3_600)] = 600
    model_budget: Annotated[int, Meta(ge=limits.SMALLEST_WORKSHEET)] = limits.MODEL_COMMANDS_WORKSHEET
    model_daily_tokens: Count = 100_000
    sessions_ignore_folders: tuple[Word, ...] = ()
    sessions_senders: tuple[Word, ...] = ()
    sessions_since: date | None = None
    semantic_model: str = "Xenova/all-MiniLM-L6-v2"
