from itertools import count

import pytest

from strata.run import lock
from tests.vaults import FRESH, HEAD, MEMORY, Vault
from tests.writer.crashes import killed_at

pytestmark = pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")


def test_an_erasure_killed_at_any_step_leaves_no_conflict_copy(tmp_path):
    for step in count(1):
        vault = Vault(tmp_path / str(step))
        vault.memory("- The locker code is zanzibar7\n" + FRESH)
        killed = killed_at(step, lambda vault=vault: vault.run("erase zanzibar7 --yes"))
        with lock.exclusive(vault.session(), "test"):
            pass
        assert [path for path in vault.tree() if "conflicted copy" in path] == [], step
        if not killed:
            break
    assert step > 20 and vault.read(MEMORY) == HEAD + FRESH
