"""Keeps each game's typical frames up to date in the background. Requests use the last that were finished."""

import logging
from collections.abc import Callable, Sequence
from time import thread_time

from energy_ls.core.findings import Finding
from energy_ls.report.rehearsed import NO_FRAMES, Rehearsed, rehearse
from energy_ls.workspace.snapshot import Snapshot

_LOG = logging.getLogger(__name__)


class Rehearsals:
    """Of one project."""

    def __init__(self, snapshot: Snapshot) -> None:
        self.last: Rehearsed | None = None
        self.seconds_uncollected = 0.0
        """A rehearsed game is full of cycles, which only a full collection frees: about 10 MB a second."""
        self._snapshot = snapshot
        self._is_outdated, self._is_typing, self._is_asked_for = True, False, False

    def outdate(self) -> None:
        self._is_outdated = self._is_typing = True

    def typing_paused(self) -> None:
        self._is_typing = False

    def ask(self) -> None:
        """For a request that waits for them."""
        self._is_asked_for = self._is_outdated

    def is_due(self, *, has_open_file: bool) -> bool:
        """The first need not wait for a pause."""
        is_wanted = has_open_file and (self.last is None or not self._is_typing)
        return self._is_outdated and (is_wanted or self._is_asked_for)

    def run(self, findings: Sequence[Finding], interlude: Callable[[], None]) -> bool:
        """Whether any figure has changed. `interlude` serves the requests that come meanwhile."""
        before, database, start = self.last, self._snapshot.database, thread_time()
        database.interlude = interlude
        try:
            self.last = rehearse(self._snapshot.program, findings)
        except Exception:
            _LOG.exception("internal error in the typical frames of %s", self._snapshot.project.root)
            self.last = NO_FRAMES
        finally:
            database.interlude = None
            self.seconds_uncollected += thread_time() - start
        self._is_outdated = self._is_asked_for = False
        return self.last != (before or NO_FRAMES)
