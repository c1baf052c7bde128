import errno
import os
from itertools import count

import pytest

from strata.run import lock
from strata.vault import saves
from strata.writer import files
from strata.writer.local import locked
from tests.vaults import ARCHIVE, EXPIRED, FRESH, HEAD, MEMORY, Vault
from tests.writer.crashes import at_step, killed_at

pytestmark = pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")


@pytest.fixture
def small(tmp_path, monkeypatch):
    """Makes a new vault each time, with one entry to archive."""
    monkeypatch.setattr(saves, "_LONGEST_SAVE_SECONDS", 0)
    numbers = count()

    def make():
        vault = Vault(tmp_path / f"vault{next(numbers)}")
        vault.memory(EXPIRED + FRESH)
        return vault

    make().maintain()
    return make


def assert_the_next_run_completes_the_work(vault):
    assert EXPIRED in vault.read(MEMORY) + vault.read(ARCHIVE)
    assert vault.maintain()["findings"] == []
    assert (vault.read(MEMORY), vault.read(ARCHIVE).count(EXPIRED)) == (HEAD + FRESH, 1)
    assert "Old broker" in vault.read("10-journal/maintenance/*.md")
    vault.run("undo")
    assert EXPIRED in vault.read(MEMORY)


@pytest.mark.parametrize("exchange", [True, False])
def test_killed_at_every_step(small, monkeypatch, exchange):
    if not exchange:
        monkeypatch.setattr(files, "_rename", lambda *paths, **flags: False)
    for step in count(1):
        vault = small()
        if not killed_at(step, vault.maintain):
            break
        assert_the_next_run_completes_the_work(vault)
    assert step > 40


@pytest.mark.parametrize("first", range(8, 44, 5))
def test_killed_again_at_every_step_of_recovery(small, first):
    for step in count(1):
        vault = small()
        assert killed_at(first, vault.maintain)

        def recover(vault=vault):
            with lock.exclusive(vault.session(), "test"):
                pass

        if not killed_at(step, recover):
            break
        assert_the_next_run_completes_the_work(vault)
    assert step > 1


def test_killed_at_every_step_of_salvage(small):
    for step in count(1):
        vault = small()
        with open(vault.root / MEMORY, "ab", buffering=0) as agent:
            vault.maintain()
            agent.write(b"- late\n")
        killed = killed_at(step, lambda vault=vault: vault.run("touch redis"))
        vault.run("touch redis")
        assert vault.read(MEMORY) == HEAD + FRESH + "- late\n"
        if not killed:
            break
    assert step > 10


@pytest.mark.parametrize("command", ["undo", "restore kafka"])
def test_killed_at_every_step_of_bringing_back(small, command):
    for step in count(1):
        vault = small()
        vault.maintain()
        if not killed_at(step, lambda vault=vault: vault.run(command)):
            break
        assert "kafka" in vault.read(MEMORY) + vault.read(ARCHIVE)
        vault.maintain()
        assert (vault.read(MEMORY) + vault.read(ARCHIVE)).count("kafka") == 1
    assert step > 10


@pytest.mark.parametrize(("number", "lasting"), [(errno.ENOSPC, False), (errno.ENOSPC, True), (errno.EROFS, True)])
def test_the_disk_fails_at_every_step(small, number, lasting):
    def fail():
        raise OSError(number, os.strerror(number))

    with at_step(0, fail) as steps:
        small().maintain()
    codes = []
    for step in range(1, next(steps) - 2):
        vault = small()
        with at_step(step, fail, and_after=lasting):
            result = vault.run("maintain", code=...)
        assert result.code == 0 or (result.code == 2 and os.strerror(number) in result.err)
        assert_the_next_run_completes_the_work(vault)
        codes.append(result.code)
    assert codes.count(2) > 30


def test_a_second_process_says_who_holds_the_lock(vault, monkeypatch):
    monkeypatch.setattr(lock, "locked", lambda root, command, patience: locked(root, command, 0.05))
    with locked(vault.root, "undo", 1):
        assert f"`strata undo` (process {os.getpid()}" in vault.run("maintain", code=2).err
        vault.run("check")


@pytest.mark.parametrize("folder", ["runs", "state"])
@pytest.mark.parametrize("content", [b"", b"\xff{", b'{"version": 1, "id": 5, "anchors": 7}'])
def test_damaged_history_is_reported_once_and_the_run_goes_on(vault, folder, content):
    vault.maintain()
    next(vault.root.glob(f".strata/{folder}/*.json")).write_bytes(content)
    vault.memory(EXPIRED)
    result = vault.maintain()
    assert ([finding["code"] for finding in result["findings"]], result["archived_count"]) == (["history-damaged"], 1)
    assert vault.codes() == []


@pytest.mark.parametrize(
    ("pattern", "old", "new"),
    [
        (".strata/runs/*.json", '"version":', '"version":9'),
        (".strata/state/*.json", '"version":', '"version":9'),
        (ARCHIVE, "strata_format: ", "strata_format: 9"),
    ],
)
def test_a_newer_format_is_refused(vault, pattern, old, new):
    """A 9 in front makes any version a newer one."""
    vault.memory(EXPIRED)
    vault.maintain()
    vault.replace(next(vault.root.glob(pattern)).relative_to(vault.root).as_posix(), old, new)
    vault.append(MEMORY, "- other [last_used: 2026-01-10]\n")
    before = vault.tree()
    assert "Upgrade Strata" in vault.run("maintain", code=2).err
    assert vault.tree() == before


def test_history_is_bounded(vault):
    vault.memory(FRESH)
    sizes = []
    for year in range(2027, 2077):
        vault.run("touch redis", today=f"{year}-01-01")
        vault.maintain(f"{year}-01-01")
        sizes.append(sum(path.startswith(".strata") for path in vault.tree()))
    assert sizes[-1] == sizes[-15] < 50
