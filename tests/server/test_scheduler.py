import threading

import pytest

from energy_ls.server.scheduler import Chore, NeedsIndexError, Scheduler, Urgency

PATIENCE_SECONDS = 30


def endless(scheduler, started, released):
    def work():
        started.set()
        while not released.is_set():
            scheduler.checkpoint()
        return "finished"

    return work


def test_urgent_work_interrupts_a_slow_request_which_then_runs_again():
    scheduler, started, released = Scheduler(), threading.Event(), threading.Event()
    scheduler.start(lambda: None)
    slow = scheduler.submit(Urgency.DECORATE, endless(scheduler, started, released))
    assert started.wait(PATIENCE_SECONDS)
    scheduler.submit(Urgency.CHANGE, released.set)
    assert slow.result(PATIENCE_SECONDS) == "finished"


def test_a_cancelled_request_is_abandoned():
    scheduler, started = Scheduler(), threading.Event()
    scheduler.start(lambda: None)
    slow = scheduler.submit(Urgency.PROMPT, endless(scheduler, started, threading.Event()))
    assert started.wait(PATIENCE_SECONDS)
    assert slow.cancel()
    assert scheduler.submit(Urgency.WHOLE, lambda: "free").result(PATIENCE_SECONDS) == "free"


def test_a_request_can_wait_for_indexing_to_end():
    scheduler, unread = Scheduler(), [1, 2, 3]

    def request():
        if unread:
            raise NeedsIndexError
        return "whole"

    answer = scheduler.submit(Urgency.PROMPT, request)
    scheduler.start(lambda: Chore(Urgency.INDEX, unread.pop) if unread else None)
    assert answer.result(PATIENCE_SECONDS) == "whole"


def test_a_failing_chore_is_not_repeated_until_there_is_news():
    scheduler, attempts, attempted = Scheduler(), [], threading.Event()

    def fail():
        attempts.append(1)
        attempted.set()
        raise ValueError("a fault")

    scheduler.start(lambda: Chore(Urgency.DIAGNOSE, fail))
    assert attempted.wait(PATIENCE_SECONDS)
    assert scheduler.submit(Urgency.WHOLE, lambda: len(attempts)).result(PATIENCE_SECONDS) == 1
    with pytest.raises(ZeroDivisionError):
        scheduler.submit(Urgency.PROMPT, lambda: 1 / 0).result(PATIENCE_SECONDS)


def test_a_first_check_goes_on_after_a_request_and_starts_again_after_a_change():
    scheduler, started, released, starts = Scheduler(), threading.Event(), threading.Event(), []

    def check():
        starts.append(None)
        endless(scheduler, started, released)()

    scheduler.start(lambda: None if released.is_set() else Chore(Urgency.FIRST_CHECK, check))
    assert started.wait(PATIENCE_SECONDS)
    for _ in range(20):
        assert scheduler.submit(Urgency.PROMPT, lambda: len(starts)).result(PATIENCE_SECONDS) == 1
    started.clear()
    scheduler.submit(Urgency.CHANGE, lambda: None)
    assert started.wait(PATIENCE_SECONDS)
    released.set()
    assert len(starts) == 2


def test_requests_are_served_in_the_middle_of_a_rehearsal_which_a_change_abandons():
    scheduler, started, released, starts = Scheduler(), threading.Event(), threading.Event(), []

    def rehearse():
        starts.append(None)
        started.set()
        while not released.is_set():
            scheduler.interlude()

    scheduler.start(lambda: None if released.is_set() else Chore(Urgency.REHEARSE, rehearse))
    assert started.wait(PATIENCE_SECONDS)
    for urgency in (Urgency.PROMPT, Urgency.DECORATE, Urgency.COMPLETE):
        assert scheduler.submit(urgency, lambda: len(starts)).result(PATIENCE_SECONDS) == 1
    started.clear()
    scheduler.submit(Urgency.CHANGE, lambda: None)
    assert started.wait(PATIENCE_SECONDS)
    released.set()
    assert len(starts) == 2
