"""Whatever users, Strata and crashes do, in whatever order, each entry is in a note or in the archive."""

import shutil
import tempfile
from datetime import date, timedelta
from pathlib import Path

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule

from tests.vaults import ARCHIVE, HEAD, MEMORY, Vault
from tests.writer.crashes import killed_at

pytestmark = pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")


class Life(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.vault = Vault(Path(tempfile.mkdtemp()))
        self.vault.write(MEMORY, HEAD)
        self.today = date(2026, 3, 31)
        self.words = []
        self.add(40, True)

    def run(self, command):
        return self.vault.run(command, code=..., today=str(self.today))

    @rule(age=st.sampled_from([0, 20, 40]), at_the_end=st.booleans())
    def add(self, age, at_the_end):
        self.words.append(f"word{len(self.words)}x")
        entry = f"- {self.words[-1]} [last_used: {self.today - timedelta(age)}]\n"
        if at_the_end:
            self.vault.append(MEMORY, entry)
        else:
            self.vault.replace(MEMORY, "## Context\n", f"## Context\n{entry}")

    @rule(days=st.sampled_from([0, 1, 31]))
    def maintain(self, days):
        self.today += timedelta(days)
        assert self.run("maintain --force").code == 0

    @rule()
    def undo(self):
        result = self.run("undo")
        assert result.code == 0 or "nothing to undo" in result.err or "has changed where" in result.err, result

    @precondition(lambda self: self.words)
    @rule(data=st.data())
    def restore(self, data):
        word = data.draw(st.sampled_from(self.words))
        result = self.run(f"restore {word}")
        assert result.code == 0 or f"matches '{word}'" in result.err, result
        assert word in self.vault.read(MEMORY)

    @rule(command=st.sampled_from(["maintain", "undo", "restore word0x"]), step=st.integers(1, 50))
    def crash(self, command, step):
        killed_at(step, lambda: self.run(command))

    @invariant()
    def nothing_is_lost(self):
        note, archive = self.vault.read(MEMORY), self.vault.read(ARCHIVE)
        assert all(word in note + archive and note.count(word) <= 1 for word in self.words)

    def teardown(self):
        shutil.rmtree(self.vault.root)


TestLife = Life.TestCase
TestLife.settings = settings(max_examples=40, stateful_step_count=15)
