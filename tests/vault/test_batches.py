import os
import signal
import threading

import pytest

from strata.vault.batches import in_batches

JOBS = list(range(200))


@pytest.fixture(autouse=True)
def forks(monkeypatch):
    """Four cores and one thread, whatever the machine and the test runner have. Gives the ids of the helpers."""
    started, fork = [], os.fork

    def recorded_fork():
        started.append(fork())
        return started[-1]

    monkeypatch.setattr(os, "sched_getaffinity", lambda _: {0, 1, 2, 3}, raising=False)
    monkeypatch.setattr(os, "cpu_count", lambda: 4)
    monkeypatch.setattr(threading, "active_count", lambda: 1)
    monkeypatch.setattr(os, "fork", recorded_fork)
    yield started
    for process in started:
        with pytest.raises(ChildProcessError):
            os.waitpid(process, os.WNOHANG)


@pytest.fixture
def after_a_helper():
    """Makes work of which a helper is sure to take a batch, since this process waits until one has."""
    reading, writing = os.pipe()
    owner, signs = os.getpid(), []

    def work_of(*, here, in_a_helper):
        def work(batch):
            if os.getpid() != owner:
                os.write(writing, b".")
                return in_a_helper(batch)
            if not signs:
                signs.append(os.read(reading, 1))
            return here(batch)

        return work

    yield work_of
    os.close(reading)
    os.close(writing)


def shared(work):
    return in_batches(work, JOBS, size=7, on_all_cores=True)


def test_results_come_in_order_whoever_made_them(after_a_helper, forks):
    def signed(batch):
        return [(job, os.getpid()) for job in batch]

    results = list(shared(after_a_helper(here=signed, in_a_helper=signed)))
    assert [job for job, _ in results] == JOBS
    assert len(forks) == 3
    assert {process for _, process in results} <= {os.getpid(), *forks}


def test_results_may_be_larger_than_the_pipe(after_a_helper):
    def swollen(batch):
        return [bytes([job]) * 200_000 for job in batch]

    results = shared(after_a_helper(here=swollen, in_a_helper=swollen))
    assert [(result[-1], len(result)) for result in results] == [(job, 200_000) for job in JOBS]


@pytest.mark.parametrize(
    "failure",
    [lambda _: os.kill(os.getpid(), signal.SIGKILL), lambda _: 1 / 0, lambda batch: [b"." * 100_000, lambda: batch]],
    ids=["killed", "raises", "breaks off its answer"],
)
def test_what_a_helper_fails_at_is_done_here(after_a_helper, failure):
    assert list(shared(after_a_helper(here=list, in_a_helper=failure))) == JOBS


def test_a_fault_in_the_work_is_raised_here():
    with pytest.raises(ZeroDivisionError):
        list(shared(lambda batch: [1 / (job - 100) for job in batch]))


def test_helpers_end_when_no_more_results_are_wanted(forks):
    results = shared(lambda batch: [bytes(500_000) for _ in batch])
    next(results)
    results.close()
    assert len(forks) == 3
    for process in forks:
        with pytest.raises(ProcessLookupError):
            os.kill(process, 0)


def test_all_is_done_here_if_no_helper_can_start(monkeypatch):
    def refuse():
        raise BlockingIOError

    monkeypatch.setattr(os, "fork", refuse)
    assert list(shared(list)) == JOBS


def test_it_works_where_the_end_of_children_is_ignored():
    before = signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    try:
        assert list(shared(list)) == JOBS
    finally:
        signal.signal(signal.SIGCHLD, before)


def test_nothing_forks_beside_another_thread(monkeypatch, forks):
    monkeypatch.setattr(threading, "active_count", lambda: 2)
    assert list(shared(list)) == JOBS
    assert not forks
