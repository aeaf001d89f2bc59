"""Shares long work among copies of this process, which inherit all that it has loaded."""

import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import Any, TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

_MAX_PROCESSES = 4
"""Each soon takes as much memory as the first."""

_inherited: list[Callable[[Any], Any]] = []


def usable_processes() -> int:
    """Only Linux can fork a process that has threads."""
    return min(len(os.sched_getaffinity(0)), _MAX_PROCESSES) if sys.platform == "linux" else 1


def forked_map(work: Callable[[Item], Result], items: Sequence[Item], processes: int) -> Iterator[Result]:
    """As `map`. Items and results must pickle. What the copies cannot do, as when one is killed, is done here."""
    done = 0
    if processes > 1:
        from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
        from multiprocessing import get_context

        with (
            suppress(OSError, NotImplementedError, BrokenExecutor),
            ProcessPoolExecutor(processes, get_context("fork"), _inherit, (work,)) as pool,
        ):
            for result in pool.map(_do, items):
                done += 1
                yield result
    yield from map(work, items[done:])


def _inherit(work: Callable[[Any], Any]) -> None:
    _inherited.append(work)
    # The default handler would end only the item at hand, and leave the rest to hold up the exit.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    """If that is killed, nobody else would."""
    from multiprocessing import parent_process

    if parent := parent_process():
        parent.join()
        os._exit(1)


def _do(item: Any) -> Any:
    return _inherited[0](item)
