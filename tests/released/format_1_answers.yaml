# What release 0.1.0 prints, with --json, for fixtures/format-1 on 2026-03-31.
# Scores, token estimates and the wording of messages are left out: they may improve.

check:
  date: '2026-03-31'
  ok: false
  health: {journal_coverage: ok, dev_status: ok, core_archive: ok, memory_decay: skipped, anchor_integrity: warn,
    bidirectional_links: ok, link_integrity: ok, memory_budget: ok}
  findings:
  - {code: anchor-lost, path: 00-brain/MEMORY.md, line: null, subject: 'Radio chosen: LoRa; Wi-Fi does not reach
      the shed.', severity: error}
  suggestions: []

search gateway:
- {id: 382a1d322b, path: 30-knowledge/general.md, line: 6, stratum: L3, text: 192.0.2.254, date: '2026-03-27', status: active,
  project: null}
- {id: aa1cffac99, path: 30-knowledge/general.md, line: 5, stratum: L3, text: 192.0.2.1, date: '2026-03-26', status: superseded,
  project: null}

search kafka:
- {id: 3281d85cdf, path: 60-learnings/archive/2026-03-30.md, line: 14, stratum: archive, text: '**Old broker**:
    runs on kafka', date: '2026-03-30', status: archived, project: null}

search memcached:
- {id: 6714535c94, path: 60-learnings/archive/2026-03-26.md, line: 14, stratum: archive, text: '**Old cache**: uses
    memcached', date: '2026-03-26', status: archived, project: null}

search importer --stratum L3:
- {id: a245340d11, path: 20-projects/atlas/dev-status.md, line: 8, stratum: L3, text: The importer reads CSV files.,
  date: '2026-03-26', status: active, project: atlas}

search locker: []

history office:gateway:
- {id: aa1cffac99, text: 192.0.2.1, status: superseded, valid_from: '2026-03-10', valid_to: '2026-03-27', recorded: '2026-03-26',
  path: 30-knowledge/general.md, line: 5}
- {id: 382a1d322b, text: 192.0.2.254, status: active, valid_from: '2026-03-27', valid_to: null, recorded: '2026-03-27',
  path: 30-knowledge/general.md, line: 6}

history office:gateway --as-of 2026-03-28 --known-on 2026-03-26:
- {id: aa1cffac99, text: 192.0.2.1, status: superseded, valid_from: '2026-03-10', valid_to: null, recorded: '2026-03-26',
  path: 30-knowledge/general.md, line: 5}

log:
- run: 7-37f0
  command: maintain
  started: '2026-03-30T10:41:10.357649Z'
  finished: true
  undoable: true
  undone: false
  changes:
  - {kind: archived, path: 00-brain/MEMORY.md, text: Old broker, id: 3281d85cdf}
  - {kind: summarised, path: 10-journal/summary/2026-03-29.md, text: '2026-03-29', id: ''}
- run: 6-2855
  command: reject
  started: '2026-03-29T10:41:10.328881Z'
  finished: true
  undoable: true
  undone: false
  changes:
  - {kind: rejected, path: 00-brain/verdicts.md, text: 'Finished the atlas importer for bank statements, released
      as version 1.2.', id: acf83d2d}
- run: 5-aaf2
  command: maintain
  started: '2026-03-29T10:41:10.261498Z'
  finished: true
  undoable: true
  undone: false
  changes:
  - {kind: filed, path: 30-knowledge/general.md, text: 192.0.2.254, id: m1a2acca524b6d}
  - {kind: superseded, path: 30-knowledge/general.md, text: 'office:gateway', id: ''}
  - {kind: summarised, path: 10-journal/summary/2026-03-26.md, text: '2026-03-26', id: ''}
  - {kind: summarised, path: 10-journal/summary/2026-03-27.md, text: '2026-03-27', id: ''}
  - {kind: summarised, path: 10-journal/summary/2026-03-28.md, text: '2026-03-28', id: ''}
- run: 4-8328
  command: forget
  started: '2026-03-27T10:41:10.233614Z'
  finished: true
  undoable: true
  undone: false
  changes:
  - {kind: withdrawn, path: 00-brain/MEMORY.md, text: withdrawal w016adcfd, id: w016adcfd}
- run: 3-4ead
  command: remember
  started: '2026-03-27T10:41:10.219035Z'
  finished: true
  undoable: true
  undone: false
  changes:
  - {kind: captured, path: 00-brain/inbox.md, text: 192.0.2.254, id: m1a2acca524b6d}
- run: 2-eff6
  command: maintain
  started: '2026-03-26T10:41:10.014603Z'
  finished: true
  undoable: true
  undone: false
  changes:
  - {kind: filed, path: 30-knowledge/general.md, text: 192.0.2.1, id: m1a2acca515271}
  - {kind: archived, path: 00-brain/MEMORY.md, text: Old cache, id: 6714535c94}
  - {kind: summarised, path: 10-journal/summary/2026-03-24.md, text: '2026-03-24', id: ''}
  - {kind: summarised, path: 10-journal/summary/2026-03-25.md, text: '2026-03-25', id: ''}
- run: 1-5905
  command: remember
  started: '2026-03-26T10:41:09.970446Z'
  finished: true
  undoable: true
  undone: false
  changes:
  - {kind: captured, path: 00-brain/inbox.md, text: 192.0.2.1, id: m1a2acca515271}

context --project atlas:
  text: |
    # Memory on 2026-03-31, for the project atlas

    ## Anchors and preferences

    ### MEMORY › Anchors
    - **Landscape only**: portrait breaks the layout.

    ## The project

    ### project-core
    - [[dev-status]]

    ### dev-status
    - [[project-core]]

    ### dev-status › Notes
    - The importer reads CSV files.

    ## Fresh captures

    ### general › Notes
    - 192.0.2.254
  left_out: 0

review:
  suggestions: []

links:
- {path: 20-projects/atlas/dev-status.md, line: 4, target: project-core, resolved: 20-projects/atlas/project-core.md,
  broken: null, meant: null, certain: false}
- {path: 20-projects/atlas/project-core.md, line: 4, target: dev-status, resolved: 20-projects/atlas/dev-status.md,
  broken: null, meant: null, certain: false}
- {path: 30-knowledge/general.md, line: 5, target: 30-knowledge/general#^m1a2acca524b6d, resolved: 30-knowledge/general.md,
  broken: null, meant: null, certain: false}
