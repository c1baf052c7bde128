"""One row for each command that writes. A command is run in turns, and each turn acts on its own marker word."""

import json
import os
from collections.abc import Callable, Iterable
from datetime import timedelta
from pathlib import Path
from typing import NamedTuple

from benchmarks.harness import TODAY, write

from strata.commands.accept import accept, reject
from strata.commands.connect import connect
from strata.commands.conversations import import_conversations
from strata.commands.curate import propose
from strata.commands.erase import erase, preview
from strata.commands.export import export
from strata.commands.forget import forget
from strata.commands.import_ import import_, open_export
from strata.commands.init import init
from strata.commands.init_project import init_project
from strata.commands.journal import journal
from strata.commands.links_fix import fix_links
from strata.commands.maintain import maintain
from strata.commands.progress import progress
from strata.commands.reinstate import reinstate
from strata.commands.remember import remember
from strata.commands.restore import restore
from strata.commands.review import review
from strata.commands.search import search
from strata.commands.snapshot import snapshot
from strata.commands.tidy import tidy
from strata.commands.touch import touch, touch_what_matched
from strata.commands.undo import undo
from strata.curation.answer import Answer
from strata.hosts.table import HOSTS
from strata.model.errors import StrataError
from strata.plans.capture import Capture
from strata.records.conversations import new_note
from strata.run.session import Session
from strata.work.status import Stage
from stressing.markers import entry_word, line_word

WORDS = [entry_word(turn) for turn in range(30)]
EARLIER_LINES = 5
"""How many lines of someone else's a note has from the start."""

MEMORY = "00-brain/MEMORY.md"
INBOX = "00-brain/inbox.md"
SNAPSHOT = "00-brain/context-snapshot.md"
VERDICTS = "00-brain/verdicts.md"
JOURNAL = f"10-journal/{TODAY}.md"
PAST_JOURNALS = (f"10-journal/{TODAY - timedelta(9)}.md", f"10-journal/{TODAY - timedelta(3)}.md")
CONVERSATIONS = f"10-journal/sessions/{TODAY}.md"
STATUS = "20-projects/atlas/dev-status.md"
TOPICS = "30-knowledge/*.md"
ARCHIVE = "60-learnings/archive/2*.md"
WITHDRAWN = "60-learnings/archive/withdrawn.md"
HOST_INSTRUCTIONS = "../.codex/AGENTS.md"
HOST_CONFIG = "../.codex/config.toml"


class Case(NamedTuple):
    name: str
    prepare: Callable[[Path], list[str]]
    """Fills a vault, and returns the argument of each turn."""
    run: Callable[[Session, str], object]
    note: str
    """What the other program writes to."""
    before: tuple[str, ...] = ()
    """Until its turn, a word is once in each of these places."""
    after: tuple[str, ...] = ()
    """And from then on, once in each of these. With none, no file at all may hold it."""
    lines_also_in: tuple[str, ...] = ()
    """Where someone else's line may be, if not in the note."""
    is_raced: bool = True


def _items(texts: Iterable[str]) -> str:
    return "".join(f"- {text}\n" for text in texts)


_LINES = _items(map(line_word, range(EARLIER_LINES)))


def _memory(root: Path, entries: Iterable[str] = WORDS) -> list[str]:
    write(root / "strata.yaml", "brake_entries: 1000\n")
    write(root / MEMORY, f"# Memory\n\n## Anchors\n\n- Kept.\n\n## Context\n\n{_items(entries)}\n## Other\n\n{_LINES}")
    return WORDS


def _with_note(path: str, head: str) -> Callable[[Path], list[str]]:
    def prepare(root: Path) -> list[str]:
        _memory(root, [])
        write(root / path, f"{head}\n\n{_LINES}")
        return WORDS

    return prepare


def _maintained(root: Path) -> list[str]:
    _memory(root)
    maintain(Session.open(root))
    return WORDS


def _often_edited(root: Path) -> list[str]:
    """So that history and several displaced files hold the words too."""
    passing = [f"passing{number}" for number in range(4)]
    _memory(root, [*WORDS, *passing])
    for word in passing:
        forget(Session.open(root), word)
    maintain(Session.open(root))
    return WORDS


def _one_expires_each_day(root: Path) -> list[str]:
    days = [TODAY + timedelta(turn) for turn in range(len(WORDS))]
    _memory(root, (f"{word} [last_used: {day - timedelta(31)}]" for word, day in zip(WORDS, days, strict=True)))
    return list(map(str, days))


def _one_ends_each_day(root: Path) -> list[str]:
    days = [TODAY + timedelta(turn) for turn in range(len(WORDS))]
    _memory(root, (f"{word} is frozen until {day - timedelta(1)}." for word, day in zip(WORDS, days, strict=True)))
    write(root / "strata.yaml", "autopilot: true\nbrake_entries: 1000\nmemory_max_lines: 0\nmemory_max_characters: 0\n")
    return list(map(str, days))


def _diary_held_by_links(root: Path) -> list[str]:
    """What a link leads to does not move, and nor do the other program's lines, which are private."""
    diary = _items(f"Looked at {word} ^held{turn}" for turn, word in enumerate(WORDS))
    pointer = "## Elsewhere\n\n- Moved from here: [[30-knowledge/Diary]]"
    write(root / "strata.yaml", "memory_max_characters: 10\n")
    write(root / "30-knowledge/Diary.md", "# Diary\n")
    write(root / MEMORY, f"# Memory\n\n## 2026-01-12\n\n{diary}\n{pointer}\n\n## Other #private\n\n{_LINES}")
    return list(map(str, range(len(WORDS))))


def _tidy_one(session: Session, turn: str) -> None:
    held = (f"[[MEMORY#^held{other}]]" for other in range(len(WORDS)) if other != int(turn))
    write(session.root / "links.md", _items(held))
    if not tidy(session).suggestions:
        raise StrataError("Nothing was moved.")


def _archived(root: Path) -> list[str]:
    _memory(root, (f"{word} [last_used: {TODAY - timedelta(40)}]" for word in WORDS))
    maintain(Session.open(root))
    return WORDS


def _withdrawals(root: Path) -> list[str]:
    return [forget(Session.open(root), word).changes[0].id for word in _memory(root)]


def _runs_that_withdrew(root: Path) -> list[str]:
    """The first turn takes back the last run."""
    runs = [str(forget(Session.open(root), word).run) for word in reversed(_memory(root))]
    return runs[::-1]


def _suggestions(root: Path) -> list[str]:
    _with_note(STATUS, "# atlas\n\n## Notes\n\n- Begun.\n\n## Other")(root)
    for path in PAST_JOURNALS:
        write(root / path, _items(f"The atlas database {word} listens on port 5544" for word in WORDS))
    suggested = review(Session.open(root), everything=True).suggestions
    return [next(suggestion.id for suggestion in suggested if word in suggestion.text) for word in WORDS]


def _suggestions_and_verdicts(root: Path) -> list[str]:
    write(root / VERDICTS, f"---\nstrata: verdicts\nstrata_format: 1\n---\n# Verdicts\n\n{_LINES}")
    return _suggestions(root)


def _a_models_rewrites(root: Path) -> list[str]:
    _memory(root, (f"The shelf {word} is oak" for word in WORDS))
    proposals = [
        {"action": "rewrite", "entries": [word], "text": f"It is {'very ' * turn}oaken"}
        for turn, word in enumerate(WORDS)
    ]
    return [suggestion.id for suggestion in propose(Session.open(root), Answer(list(proposals))).outdated]


def _news_for_a_model(root: Path) -> list[str]:
    _memory(root, (f"The shelf {word} is oak" for word in WORDS))
    write(root / "strata.yaml", "autopilot: true\nmemory_max_lines: 0\nmemory_max_characters: 0\n")
    write(root / JOURNAL, _items(f"Shelf {turn} is pine now, and holds jar {turn}" for turn in range(len(WORDS))))
    return WORDS


def _hold_a_round(session: Session, word: str) -> None:
    """It rewrites one entry, and adds a line to a project that it may have to make."""
    turn = WORDS.index(word)
    source = [f"{JOURNAL}:{turn + 1}"]
    proposals: list[object] = [
        {"action": "rewrite", "entries": [word], "text": f"Shelf {turn} is pine", "from": source},
        {"action": "add", "note": "atlas/core", "text": f"Shelf {turn} holds jar {turn}", "from": source},
    ]
    if len(propose(session, Answer(proposals)).applied) < len(proposals):
        raise StrataError("The round was not applied.")


def _broken_links(root: Path) -> list[str]:
    return _memory(root, (f"See [[Alias of {word.upper()}]]" for word in WORDS))


def _exports(root: Path) -> list[str]:
    """Each holds one entry of another vault's status note."""
    _with_note(STATUS, "# atlas\n\n## Notes\n\n- Begun.\n\n## Other")(root)
    other = root.with_name("other")
    write(other / MEMORY, "# Memory\n")
    for word in WORDS:
        write(other / STATUS, f"# atlas\n\n## Notes\n\n- {word}\n")
        exported = export(Session.open(other), private=False, secrets=False, sign=False, passphrase=None)
        (other / f"{word}.json").write_bytes(exported.data)
    return [str(other / f"{word}.json") for word in WORDS]


def _conversations(root: Path) -> list[str]:
    """Each is a store of pi's with one turn, of a day that already has its note."""
    _memory(root, [])
    write(root / CONVERSATIONS, f"{new_note(TODAY)}\n## Other\n\n{_LINES}")
    for word in WORDS:
        record = {"type": "message", "timestamp": f"{TODAY}T12:00", "message": {"role": "user", "content": word}}
        write(root.with_name("stores") / word / "atlas/one.jsonl", json.dumps(record) + "\n")
    return [str(root.with_name("stores") / word) for word in WORDS]


def _project_templates(root: Path) -> list[str]:
    _memory(root, [])
    write(root / "templates/project-core.md", "# Core\n\n[[dev-status]]\n")
    # The link names the project's folder, and so holds the word.
    write(root / "templates/dev-status.md", "# Status\n\n[[project-core]]\n")
    (root / "20-projects" / WORDS[0]).mkdir(parents=True)
    return WORDS[:1]


def _host_files(root: Path) -> list[str]:
    _with_note(HOST_INSTRUCTIONS, "# Instructions")(root)
    write(root / MEMORY, f"# Memory\n\n- {WORDS[0]}\n")
    write(root / HOST_CONFIG, f'model = "{line_word(EARLIER_LINES)}"\n')
    return ["codex"]


def _maintain_on(session: Session, day: str) -> None:
    os.environ["STRATA_TODAY"] = day
    maintain(session)


def _erase(session: Session, word: str) -> None:
    if remaining := erase(session, preview(session, word)[0]).remaining:
        raise StrataError(f"Not cleared: {remaining}")


def _fix_a_link(session: Session, word: str) -> None:
    """A link's meaning is certain once a note has that alias, and the repair puts the note's name into it."""
    write(session.root / f"40-notes/{word}.md", f"---\naliases: [Alias of {word.upper()}]\n---\nText.\n")
    if not fix_links(session, dry_run=False).changes:
        raise StrataError("No link was repaired.")


_SECTIONS = "".join(f"## Latest snapshot of {word.upper()}\n\n- Old.\n\n" for word in WORDS)

CASES = (
    Case("maintain (archive)", _one_expires_each_day, _maintain_on, MEMORY, before=(MEMORY,), after=(ARCHIVE,)),
    Case("maintain (autopilot)", _one_ends_each_day, _maintain_on, MEMORY, before=(MEMORY,), after=(ARCHIVE,)),
    Case("tidy", _diary_held_by_links, _tidy_one, MEMORY, before=(MEMORY,), after=(TOPICS,)),
    Case(
        "maintain (inbox)",
        _with_note(INBOX, "# Inbox"),
        lambda session, _: maintain(session),
        INBOX,
        lines_also_in=(TOPICS,),
    ),
    Case(
        "remember",
        _with_note(INBOX, "# Inbox"),
        lambda session, word: remember(session, Capture(word)),
        INBOX,
        # The `maintain` that ends each trial files the inbox.
        after=(TOPICS,),
        lines_also_in=(TOPICS,),
    ),
    Case(
        "journal",
        _with_note(JOURNAL, "## Log"),
        lambda session, word: journal(session, word, "", "", ""),
        JOURNAL,
        after=(JOURNAL,),
    ),
    Case(
        "snapshot",
        # The other program has a section of its own, since a snapshot is meant to replace all that is in the last.
        _with_note(SNAPSHOT, f"{_SECTIONS}## Other"),
        lambda session, word: snapshot(session, word, word.upper()),
        SNAPSHOT,
        after=(SNAPSHOT,),
    ),
    Case(
        "progress",
        _with_note(STATUS, "# atlas\n\n## Next\n\n## Other"),
        # Each list takes the place of the last, and has one word more.
        lambda session, word: progress(session, "atlas", {Stage.NEXT: WORDS[: WORDS.index(word) + 1]}),
        STATUS,
        after=(STATUS,),
    ),
    Case(
        "accept",
        _suggestions,
        lambda session, name: accept(session, [name]),
        STATUS,
        before=PAST_JOURNALS,
        after=(*PAST_JOURNALS, STATUS, VERDICTS),
    ),
    Case(
        "reject",
        _suggestions_and_verdicts,
        lambda session, name: reject(session, [name]),
        VERDICTS,
        before=PAST_JOURNALS,
        after=(*PAST_JOURNALS, VERDICTS),
    ),
    Case(
        "accept (rewrite)",
        _a_models_rewrites,
        lambda session, name: accept(session, [name]),
        MEMORY,
        before=(MEMORY,),
        after=(ARCHIVE, VERDICTS),
    ),
    Case("curate (round)", _news_for_a_model, _hold_a_round, MEMORY, before=(MEMORY,), after=(ARCHIVE,)),
    Case("forget", _maintained, forget, MEMORY, before=(MEMORY,), after=(WITHDRAWN,)),
    Case("reinstate", _withdrawals, reinstate, MEMORY, before=(WITHDRAWN,), after=(MEMORY,)),
    Case("restore", _archived, restore, MEMORY, before=(ARCHIVE,), after=(MEMORY,)),
    Case("undo", _runs_that_withdrew, undo, MEMORY, before=(WITHDRAWN,), after=(MEMORY,)),
    Case("erase", _often_edited, _erase, MEMORY, before=(MEMORY,)),
    # These two write only to history, so they get few turns, and leave the writes to commands that edit.
    Case("touch", lambda root: _maintained(root)[:3], touch, MEMORY, before=(MEMORY,), after=(MEMORY,)),
    Case(
        "recall",
        lambda root: _maintained(root)[:3],
        lambda session, word: touch_what_matched(session, word, search(session, word)),
        MEMORY,
        before=(MEMORY,),
        after=(MEMORY,),
    ),
    Case("links --fix", _broken_links, _fix_a_link, MEMORY, after=(MEMORY,)),
    Case(
        "import",
        _exports,
        lambda session, file: import_(session, open_export(Path(file), None, str).entries, dry_run=False),
        STATUS,
        after=(STATUS,),
    ),
    Case(
        "import --sessions",
        _conversations,
        lambda session, store: import_conversations(session, "pi", Path(store)),
        CONVERSATIONS,
        after=(CONVERSATIONS,),
    ),
    # These two only create notes, so they have one turn, and the race is to create the same note.
    Case(
        "init",
        lambda root: _memory(root)[:1],
        lambda session, _: init(session),
        INBOX,
        before=(MEMORY,),
        after=(MEMORY,),
        lines_also_in=(TOPICS,),
    ),
    Case(
        "init-project",
        _project_templates,
        init_project,
        f"20-projects/{WORDS[0]}/project-core.md",
        after=("20-projects/*/dev-status.md",),
    ),
    Case(
        "connect",
        _host_files,
        lambda session, host: connect(
            session, HOSTS[host], None, "", block=True, recall=False, server=False, dry_run=False
        ),
        HOST_INSTRUCTIONS,
        after=(HOST_INSTRUCTIONS,),
        lines_also_in=(HOST_CONFIG,),
        is_raced=False,
    ),
)
