# Strata's settings. Each is shown with its default; remove the # to change one.
version: 1

# --- Layout: auto, strata, workspace, claude, hermes or plain.
# layout: auto
# --- Folders to leave out of the findings.
# ignore_folders: []

# --- Days on which a journal is expected.
# working_days: [mon, tue, wed, thu, fri, sat, sun]

# --- How many days a project's notes stay fresh.
# status_fresh_days: 7
# core_fresh_days: 30

# --- Days unused before a tagged entry gets its ⚡, and before it is archived.
# stale_warning_days: 14
# auto_archive_days: 30

# --- How much of MEMORY.md your agent's host loads. 0 is no limit. Claude Code and Hermes have their own.
# memory_max_characters: 20000

# --- File what is certainly worth keeping, archive what is certainly outdated, and keep MEMORY.md within its budget.
# autopilot: false
# --- What the journals call you, if USER.md does not say. Only your own words become a rule unasked.
# owner: []

# --- Search by meaning too. This downloads a small model.
# semantic: false

# --- When the daemon runs. Without a zone, it is the machine's.
# schedule: "09:30"
# timezone: ""
# --- For a synced vault, the one machine that maintains it, as `strata doctor` names it.
# maintainer: ""
# --- A desktop notification for each new warning.
# notify: false

# --- Older reports are rolled up, a line each. 0 keeps them all.
# keep_reports_days: 60
