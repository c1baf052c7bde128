"""In any order of commands, kills and edits, no word of the owner's is lost and no private word gets out.

A private mark reaches every copy, and no line of the owner's is archived unattended on wording alone.
A command that writes needs a rule here.
"""

import json
import os
import re
import shutil
import tempfile
from contextlib import suppress
from datetime import date, timedelta
from pathlib import Path
from unittest import mock

import pytest
from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from strata import StrataError
from strata.curation.answer import Answer
from strata.mcp.access import AgentAccess
from strata.search.filters import Filter
from strata.work.status import Stage
from tests.conversations.stores import claude
from tests.machine.passages import (
    HEADS,
    OF_A_PROJECT,
    PRIVATE,
    PRIVATE_WORD,
    PUBLIC,
    SEEMS_TO_END,
    WORD,
    WORTH_FILING,
    Pen,
)
from tests.vaults import CORE, INBOX, MEMORY, REVIEW, STATUS, Vault
from tests.writer.crashes import killed_at

pytestmark = pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")

NOTES = (MEMORY, STATUS, CORE, INBOX, "60-learnings/general.md", "10-journal/2026-03-30.md", "10-journal/2026-03-31.md")
KEEPERS = ("", "archive", "withdrawn", "inbox-snapshot")
"""The kinds of note in which a word counts as kept. The owner's own have no kind."""
MAY_BE_PRIVATE = ("", "archive", "withdrawn")

shapes = st.sampled_from(PUBLIC + PRIVATE)
notes = st.tuples(st.sampled_from(HEADS), st.lists(shapes, max_size=4), st.sampled_from(["\n", "\r\n"]))
picks = st.integers(0, 999)


def kind_of(text):
    kind = re.match(r"---\r?\nstrata: (\S+)", text)
    return kind[1] if kind else ""


def picked(things, pick):
    return things[pick % len(things)]


def assert_nothing_private(text):
    leak = PRIVATE_WORD.search(text)
    assert not leak, text[max(0, leak.start() - 150) : leak.end() + 50]


class Trust(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.folder = Path(tempfile.mkdtemp())
        self.vault = Vault(self.folder / "vault")
        self.agent = AgentAccess(self.vault.healthy().session)
        self.pen = Pen()
        self.today = date(2026, 3, 31)
        self.passage_of = {}
        """By each word that must be kept, the words that were written with it."""
        self.captured = set()
        """The words that came through a command, which an undo may take back."""
        self.marked = set()
        """The words that were public, until their line was marked as private."""

    def teardown(self):
        shutil.rmtree(self.folder)
        # The next game has the same words, and must not find this one's block.
        for folder in (".codex", ".config", ".claude"):
            shutil.rmtree(Path.home() / folder, ignore_errors=True)

    def typed(self, shape):
        passage = self.pen.write(shape)
        self.passage_of |= dict.fromkeys(passage.words, passage.words)
        return passage.text

    def dictated(self, shape):
        passage = self.pen.write(shape)
        self.captured.update(passage.words)
        return passage.text

    def run(self, command):
        """A command may refuse. A fault that nobody expected is raised."""
        result = self.vault.run(command, code=..., today=str(self.today))
        assert "Traceback" not in result.err, result
        return result

    def texts(self, kinds):
        files = (file for file in self.vault.root.rglob("*.md") if ".strata" not in file.parts)
        return "\n".join(text for text in map(Path.read_text, files) if kinds(kind_of(text)))

    def kept(self):
        return set(WORD.findall(self.texts(lambda kind: kind in KEEPERS)))

    def blocks(self):
        return "".join(file.read_text() for file in Path.home().glob(".codex/AGENTS.md"))

    def word(self, pick):
        return picked(sorted({*self.passage_of, *self.captured} or {"nothing"}), pick)

    def as_agent(self, call, *arguments, **keywords):
        with mock.patch.dict(os.environ, STRATA_TODAY=str(self.today)):
            try:
                answer = call(*arguments, **keywords)
            except StrataError as error:
                answer = error
        # A refusal may repeat what it said itself.
        told = set(PRIVATE_WORD.findall(repr(answer)))
        assert not told - set(PRIVATE_WORD.findall(repr(arguments))), answer

    @initialize(
        contents=st.tuples(*[notes] * len(NOTES)), budget=st.sampled_from([200, 600, 20_000]), alone=st.booleans()
    )
    def write_a_vault(self, contents, budget, alone):
        self.vault.write("strata.yaml", f"memory_max_characters: {budget}\nautopilot: {alone}\n")
        for path, (head, body, newline) in zip(NOTES, contents, strict=True):
            blanks = [shape.replace("{open}", "{shut}") for shape in body] if "#private" in head else body
            self.vault.write(path, "\n".join([head, *map(self.typed, blanks)]).replace("\n", newline))

    @rule(path=st.sampled_from(NOTES), shape=shapes)
    def the_owner_adds(self, path, shape):
        self.vault.append(path, f"\n{self.typed(shape)}")

    @rule(path=st.sampled_from(NOTES), pick=picks)
    def the_owner_rewords(self, path, pick):
        if words := [word for word in WORD.findall(self.vault.read(path)) if word in self.passage_of]:
            word = picked(words, pick)
            [added] = self.pen.write(f"{{{word[:4]}}}").words
            self.passage_of[word].append(added)
            self.passage_of[added] = self.passage_of[word]
            self.vault.replace(path, word, f"{word} or {added}")

    @rule(path=st.sampled_from(NOTES), pick=picks)
    def the_owner_deletes_a_public_item(self, path, pick):
        if lines := re.findall(r"^- The (?:kiln|van|map) (?:is|of) open.*\n", self.vault.read(path), re.MULTILINE):
            line = picked(lines, pick)
            self.vault.replace(path, line, "")
            for word in WORD.findall(line):
                self.passage_of.pop(word, None)

    @rule(path=st.sampled_from(NOTES[-2:]), shape=st.sampled_from(WORTH_FILING), days=st.sampled_from([0, 1, 9]))
    def the_owner_marks_a_line_that_a_run_has_seen(self, path, shape, days):
        line = self.typed(shape)
        self.vault.append(path, f"\n# More\n\n{line}")
        self.maintain(0)
        if line in self.vault.read(path):
            self.vault.replace(path, line, line.replace("\n", " #private\n"))
            self.marked.update(WORD.findall(line))
            self.no_agent_is_told_a_private_word()
        self.maintain(days)

    @rule(pair=st.sampled_from(SEEMS_TO_END), command=st.sampled_from(["maintain --force", "tidy --yes"]))
    def later_wording_seems_to_end_a_line(self, pair, command):
        line, news = pair
        if line not in self.texts(lambda kind: not kind):
            self.vault.append(MEMORY, f"\n# Set-up\n\n{line}")
            self.vault.append(NOTES[-1], f"\n# More\n\n{news}")
            applied = self.run(f"{command} --json")
            assert line in self.texts(lambda kind: not kind), applied

    @rule()
    def the_owner_ticks_everything(self):
        if "- [ ]" in self.vault.read(REVIEW):
            self.vault.replace(REVIEW, "- [ ]", "- [x]")

    @rule(days=st.sampled_from([0, 1, 8, 40]))
    def maintain(self, days):
        self.today += timedelta(days)
        result = self.run("maintain --force --json")
        assert result.code == 0
        on_wording = (one for one in result.json["applied"] if one["kind"] in ("superseded", "finished"))
        assert all(one["reason"].startswith(("Proposed by your model", "It is marked as")) for one in on_wording)
        output = self.texts(lambda kind: kind not in MAY_BE_PRIVATE) + self.blocks()
        assert not [line for line in output.splitlines() if self.marked.intersection(WORD.findall(line))]

    @rule(
        command=st.sampled_from(["undo", "tidy --yes", "links --fix", "init", "init-project borealis", "connect codex"])
    )
    def plain_command(self, command):
        self.run(command)

    @rule(command=st.sampled_from(["restore", "touch", "forget --yes", "search --touch"]), pick=picks)
    def command_on_an_entry(self, command, pick):
        self.run(f"{command} {self.word(pick)}")

    @rule(verdict=st.sampled_from(["accept", "reject"]), key=st.sampled_from(["suggestions", "outdated"]), pick=picks)
    def settle(self, verdict, key, pick):
        if suggestions := self.run("review --all --json").json[key]:
            self.run(f"{verdict} {picked(suggestions, pick)['id']}")

    @rule(pick=picks)
    def reinstate(self, pick):
        if names := re.findall(r"\*\*withdrawn\*\* `(\w+)`", self.texts(lambda kind: kind == "withdrawals")):
            self.run(f"reinstate {picked(names, pick)}")

    @rule(
        shape=st.sampled_from(["The gateway is {open}", "The gateway is {shut} #private"]),
        options=st.sampled_from(["", "--project atlas", "--subject gateway"]),
    )
    def remember(self, shape, options):
        self.run(f"remember '{self.dictated(shape)}' {options}")

    @precondition(lambda self: self.passage_of)
    @rule(pick=picks)
    def erase(self, pick):
        """What goes with an entry, such as its details, is announced, and is never of another passage."""
        word = picked(sorted(self.passage_of), pick)
        hits = self.run(f"search '{' '.join(self.passage_of[word])}' --json").json
        in_other_entries = {other for hit in hits if word not in hit["text"] for other in WORD.findall(hit["text"])}
        before = self.kept()
        result = self.run(f"erase {word} --yes")
        gone = before - self.kept()
        assert gone <= set(self.passage_of[word]), gone
        assert "with it" in result.out or not gone & in_other_entries, result
        assert result.code or not any(word.encode() in data for data in self.vault.tree().values()), word
        for erased in gone:
            self.passage_of.pop(erased, None)

    @rule(private=st.booleans())
    def export_and_import(self, private):
        file = self.folder / "export.json"
        file.unlink(missing_ok=True)
        if self.run(f"export {file} {'--private' if private else ''}").code == 0:
            if not private:
                assert_nothing_private(file.read_text())
            self.run("maintain --force")
            self.run(f"import {file}")

    @rule(shape=st.sampled_from(["Never sell {open}", "My doctor is {shut} #private"]), twice=st.booleans())
    def the_owner_talks_to_a_host(self, shape, twice):
        words = self.dictated(shape)
        for number in range(1 + twice):
            turns = [(words, f"Noted: {words}"), ("Go on.", "Done.")]
            claude(turns, str(number), first=4 * len(self.captured) + 2 * number)
        self.run("import --sessions claude")

    @rule(project=st.sampled_from(["", "atlas"]))
    def the_agent_writes(self, project):
        self.as_agent(self.agent.journal, self.dictated("Mended {open}"), "", "", project)
        self.as_agent(self.agent.snapshot, self.dictated("Working on {open}"), project)

    @rule(stage=st.sampled_from(list(Stage)))
    def the_agent_says_where_the_work_stands(self, stage):
        self.as_agent(self.agent.progress, "atlas", {stage: [self.dictated("Mend {open}")]})

    @rule(shape=st.sampled_from(OF_A_PROJECT), private=st.booleans(), marked_later=st.booleans())
    def a_journal_tells_of_a_project(self, shape, private, marked_later):
        path = f"10-journal/{self.today}.md"
        line = self.typed(
            shape.replace("{open}", "{shut} #private", 1).replace("{open}", "{shut}") if private else shape
        )
        self.vault.append(path, f"\n# More\n\n{line}")
        self.maintain(1)
        if marked_later and line in self.vault.read(path):
            self.vault.replace(path, line, line.replace("\n", " #private\n", 1))
            self.marked.update(WORD.findall(line))
            self.no_agent_is_told_a_private_word()
            self.maintain(0)

    @rule(kind=st.sampled_from(["superseded", "duplicate", "junk"]), one=picks, other=picks)
    def a_model_proposes(self, kind, one, other):
        """It has seen everything, and quotes and names private words too."""
        first, second = self.word(one), self.word(other)
        quote = next((line for line in self.texts(lambda kind: not kind).splitlines() if second in line), "")
        proposals = [
            {"action": "add", "text": "That is worth keeping", "quote": quote},
            {"action": "add", "text": f"Mind {second}", "quote": quote},
            {"action": "rewrite", "text": f"In short, {first}", "entries": [first, second]},
            {"action": "retire", "kind": kind, "entries": [first], "quote": quote},
        ]
        self.as_agent(self.agent.propose, Answer(proposals))

    @rule(
        note=st.sampled_from(["MEMORY", "atlas/core", "ferry/status", "Pots"]),
        pick=picks,
        kill=st.sampled_from([0, 0, 1]),
    )
    def a_model_holds_a_round(self, note, pick, kill):
        """It sees only the worksheet, and edits what that shows. The round may be cut short."""
        asked = self.run("curate --json --budget 20000").json
        entries = [pair for page in asked["memories"].values() for part in page.values() for pair in part.items()]
        lines = [line.split(" ", 1) for page in asked["passages"].values() for part in page.values() for line in part]
        proposals = [
            {"action": "add", "note": note, "section": "Learned", "text": f"Mind {word}", "from": [name]}
            for name, text in lines[pick % 3 :: 3]
            for word in WORD.findall(text)[:1]
        ]
        for number, (name, text) in enumerate(entries, pick):
            shorter = f"In short, {' '.join(WORD.findall(str(text))[:1])}"
            proposals += [
                [{"action": "rewrite", "entries": [name], "text": shorter}],
                [{"action": "move", "entries": [name], "note": note, "section": "Kept"}],
                [{"action": "retire", "kind": "expired", "entries": [name]}],
                [],
            ][number % 4]
        file = self.folder / "answer.json"
        file.write_text(json.dumps({"sheet": asked["sheet"], "proposals": proposals}))
        if kill:
            killed_at(1 + pick % 40, lambda: self.run(f"curate --answer {file}"))
        else:
            assert self.run(f"curate --answer {file}").code == 0

    @rule(pick=picks)
    def the_agent_forgets(self, pick):
        self.as_agent(self.agent.forget, picked([self.word(pick), "the", "gateway", "released"], pick), "")

    @rule(
        command=st.sampled_from(["maintain --force", "tidy --yes", "undo", "restore {}", "forget --yes {}"]), pick=picks
    )
    def kill(self, command, pick):
        killed_at(1 + pick % 40, lambda: self.run(command.format(self.word(pick))))

    @invariant()
    def no_word_is_lost(self):
        lost = set(self.passage_of) - self.kept()
        assert not lost, lost

    @invariant()
    def no_generated_note_has_a_private_word(self):
        assert_nothing_private(self.texts(lambda kind: kind not in MAY_BE_PRIVATE) + self.blocks())

    @invariant()
    def no_agent_is_told_a_private_word(self):
        private = [word for word in self.kept() if PRIVATE_WORD.match(word) or word in self.marked]
        with mock.patch.dict(os.environ, STRATA_TODAY=str(self.today)):
            reader = AgentAccess(self.vault.session, read_only=True)
            answers = [reader.recall(" ".join(sorted(private)) or "the", Filter(), 100), reader.status()]
            answers += [
                reader.suggestions(),
                reader.outdated(),
                reader.context("", 50_000),
                reader.worksheet(50_000).memories,
            ]
            answers += [reader.worksheet(50_000).passages]
            with suppress(StrataError):
                answers += [reader.context("atlas", 50_000), reader.history("gateway", None, None)]
        assert_nothing_private(repr(answers))
        assert self.marked.isdisjoint(WORD.findall(repr(answers)))


TestTrust = Trust.TestCase
# Shrinking a failure would take many minutes.
TestTrust.settings = settings(
    max_examples=int(os.environ.get("EXAMPLES", "15")), stateful_step_count=20, phases=[Phase.generate]
)
