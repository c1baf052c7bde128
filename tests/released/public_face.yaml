# What the user docs and `--help` have shown in a release. A line changes only with an upgrade step in the changelog.

# Arguments go by their position. What a line leaves out is off: not required, not repeated, no default.
commands:
  strata:
    --version: {type: flag, default: false}
    --vault -v: {type: path}
  strata accept:
    argument 1: {type: text, required: true, repeated: true}
    --dry-run: {type: flag, default: false}
    --vault -v: {type: path}
    --json: {type: flag, default: false}
  strata check:
    --project: {type: text}
    --all: {type: flag, default: false}
    --vault -v: {type: path}
    --json: {type: flag, default: false}
  strata connect:
    --curate: {type: flag, default: false}
    --recall: {type: flag, default: false}
    argument 1: {type: choice, choices: [claude, codex, openclaw, hermes, pi, gemini, cursor], required: true}
    --project: {type: text, default: ''}
    --in: {type: directory}
    --block: {type: flag, default: false}
    --remove: {type: flag, default: false}
    --dry-run: {type: flag, default: false}
    --vault -v: {type: path}
  strata context:
    --query: {type: text, default: ''}
    --project: {type: text}
    --budget: {type: integer}
    --vault -v: {type: path}
    --json: {type: flag, default: false}
  strata daemon:
    --once: {type: flag, default: false}
    --vault -v: {type: path}
  strata demo:
    argument 1: {type: directory, default: strata-demo}
    --json: {type: flag, default: false}
  strata doctor:
    --vault -v: {type: path}
    --json: {type: flag, default: false}
  strata erase:
    argument 1: {type: text, required: true}
    --yes: {type: flag, default: false}
    --all: {type: flag, default: false}
    --dry-run: {type: flag, default: false}
    --vault -v: {type: path}
    --json: {type: flag, default: false}
  strata export:
    --format: {type: choice, default: pam, choices: [pam, pam-sdk]}
    argument 1: {type: file}
    --sign: {type: flag, default: false}
    --encrypt: {type: flag, default: false}
    --private: {type: flag, default: false}
    --secrets: {type: flag, default: false}
    --vault -v: {type: path}
    --json: {type: flag, default: false}
  strata forget:
    --yes: {type: flag, default: false}
    argument 1: {type: text, required: true}
    --reason: {type: text, default: ''}
    --dry-run: {type: flag, default: false}
    --vault -v: {type: path}
    --json: {type: flag, default: false}
  strata history:
    argument 1: {type: text, required: true}
    --as-of: {type: date}
    --known-on: {type: date}
    --vault -v: {type: path}
    --json: {type: flag, default: false}
  strata hook:
    --prompt: {type: flag, default: false}
    --project: {type: text}
    --vault -v: {type: path}
  strata import:
    argument 1: {type: path, required: true}
    --verify: {type: flag, default: false}
    --key: {type: text}
    --dry-run: {type: flag, default: false}
    --vault -v: {type: path}
    --json: {type: flag, default: false}
  strata init:
    argument 1: {type: directory}
    --template: {type: flag, default: false}
    --vault -v: {type: path}
    --json: {type: flag, default: false}
  strata init-project:
    argument 1: {type: text, required: true}
    --vault -v: {type: path}
    --json: {type: flag, default: false}
  strata links:
    --broken: {type: flag, default: false}
    --fix: {type: flag, default: false}
    --dry-run: {type: flag, default: false}
    --backlinks: {type: text}
    --orphans: {type: flag, default: false}
    --dead-ends: {type: flag, default: false}
    --islands: {type: flag, default: false}
    --vault -v: {type: path}
    --json: {type: flag, default: false}
  strata log:
    --limit: {type: integer range, min: 1, default: 20}
    --vault -v: {type: path}
    --json: {type: flag, default: false}
  strata maintain:
    --dry-run: {type: flag, default: false}
    --force: {type: flag, default: false}
    --vault -v: {type: path}
    --json: {type: flag, default: false}
  strata mcp:
    --read-only: {type: flag, default: false}
    --project: {type: text}
    --vault -v: {type: path}
  strata reinstate:
    argument 1: {type: text, required: true}
    --dry-run: {type: flag, default: false}
    --vault -v: {type: path}
    --json: {type: flag, default: false}
  strata reject:
    argument 1: {type: text, required: true, repeated: true}
    --vault -v: {type: path}
    --json: {type: flag, default: false}
  strata remember:
    --replaces: {type: text, default: ''}
    argument 1: {type: text, required: true}
    --subject: {type: text, default: ''}
    --project: {type: text, default: ''}
    --valid-from: {type: date}
    --kind: {type: choice, choices: [state, knowledge]}
    --source: {type: text, default: cli}
    --vault -v: {type: path}
    --json: {type: flag, default: false}
  strata report:
    argument 1: {type: date}
    --vault -v: {type: path}
    --json: {type: flag, default: false}
  strata restore:
    argument 1: {type: text, required: true}
    --dismiss: {type: flag, default: false}
    --dry-run: {type: flag, default: false}
    --vault -v: {type: path}
    --json: {type: flag, default: false}
  strata review:
    argument 1: {type: text, repeated: true}
    --explain: {type: flag, default: false}
    --all: {type: flag, default: false}
    --vault -v: {type: path}
    --json: {type: flag, default: false}
  strata search:
    argument 1: {type: text, repeated: true}
    --tag: {type: text, repeated: true}
    --project: {type: text}
    --stratum: {type: choice, choices: [L1, L2, L3, L4, inbox, archive, note], any_case: true}
    --since: {type: date}
    --today: {type: flag, default: false}
    --recent-decisions: {type: flag, default: false}
    --procedure: {type: flag, default: false}
    --count: {type: flag, default: false}
    --limit: {type: integer range, min: 1, default: 10}
    --touch: {type: flag, default: false}
    --semantic --no-semantic: {type: flag}
    --vault -v: {type: path}
    --json: {type: flag, default: false}
  strata service:
    --vault -v: {type: path}
  strata service install:
    --timer: {type: flag, default: false}
    --dry-run: {type: flag, default: false}
    --vault -v: {type: path}
  strata service uninstall:
    --vault -v: {type: path}
  strata status:
    --vault -v: {type: path}
    --json: {type: flag, default: false}
  strata touch:
    argument 1: {type: text, required: true}
    --vault -v: {type: path}
    --json: {type: flag, default: false}
  strata curate:
    --run: {type: flag, default: false}
    --note: {type: text, repeated: true}
    --budget: {type: integer}
    --answer: {type: filename}
    --vault -v: {type: path}
    --json: {type: flag, default: false}
  strata tidy:
    --yes: {type: flag, default: false}
    --vault -v: {type: path}
    --json: {type: flag, default: false}
  strata undo:
    argument 1: {type: text}
    --dry-run: {type: flag, default: false}
    --vault -v: {type: path}
    --json: {type: flag, default: false}

# Each MCP tool's arguments. A `!` marks one that is required.
tools:
  context: [project, budget, query]
  recall: [query!, project, tag, stratum, since, limit]
  history: [subject!, as_of, known_on]
  status: []
  remember: [text!, subject, project, valid_from, kind, replaces]
  journal: [text!, how, outcome, project]
  snapshot: [text!, project]
  progress: [project, now, next, blocked, done]
  review: [action, id]
  curate: [proposals, sheet, budget]
  forget: [entry!, reason]

# Each setting, with its default as docs/settings.md gives it.
settings:
  version: "1"
  layout: "auto"
  paths: "{}"
  core_names: "[project-core.md, 项目核心档案.md]"
  status_names: "[dev-status.md, 开发状态.md]"
  ignore_folders: "[]"
  journal_check_days: "7"
  working_days: "[mon, tue, wed, thu, fri, sat, sun]"
  summary_days: "7"
  status_fresh_days: "7"
  core_fresh_days: "30"
  resting_statuses: "[paused, done, archived]"
  stale_warning_days: "14"
  auto_archive_days: "30"
  undo_hold_days: "30"
  brake_entries: "10"
  brake_share: "0.5"
  pin_tags: "[pinned, anchor, 📌]"
  anchor_headings: "[anchor, anchors, lesson, lessons, 锚点, 经验教训]"
  preference_headings: "[preference, preferences, 偏好]"
  memory_max_lines: ""
  memory_max_characters: "20000"
  recurrence_days: "30"
  stable_days: "30"
  max_suggestions: "10"
  autopilot: "false"
  auto_accept: "false"
  context_budget: "8000"
  context_global_share: "0.5"
  context_project_share: "0.5"
  semantic: "false"
  schedule: "09:30"
  timezone: ""
  maintainer: ""
  quiet_seconds: "120"
  poll: "false"
  notify: "false"
  keep_reports_days: "60"
  keep_history_days: "90"
user_settings:
  version: "1"
  model_command: "[]"
  model_timeout_seconds: "600"
  model_budget: "20000"
  model_daily_tokens: "100000"
  semantic_model: "Xenova/all-MiniLM-L6-v2"

finding_codes:
  - secret-found
  - anchor-lost
  - write-failed
  - topic-unlisted
  - note-conflicted
  - memory-missing
  - memory-over-budget
  - archive-held
  - fact-conflict
  - note-unreadable
  - note-over-limit
  - history-damaged
  - check-failed
  - model-failed
  - edit-refused
  - anchors-missing
  - layer-missing
  - status-stale
  - core-stale
  - journal-missing
  - backlink-missing
  - date-invalid
  - frontmatter-invalid
  - entry-expired
  - link-missing-note
  - link-missing-heading
  - link-missing-block
  - edit-deferred
  - entry-duplicate
  - entry-rarely-used
  - how-missing
  - procedure-missing
  - failure-repeated
