"""Works out what hovers will need, once for each file that is opened, so that the first one is as quick as the rest."""

import logging
from collections.abc import Mapping
from functools import partial
from weakref import WeakKeyDictionary

from energy_ls.cost.views import method_label, methods_in
from energy_ls.program.frames import frame_chain
from energy_ls.server.open_project import OpenProject
from energy_ls.server.scheduler import Chore, Urgency

_LOG = logging.getLogger(__name__)


class Warming:
    def __init__(self) -> None:
        self._warm: WeakKeyDictionary[OpenProject, set[str]] = WeakKeyDictionary()

    def next(self, edited: Mapping[str, OpenProject]) -> Chore | None:
        """`edited` has the indexed project of each open file."""
        for paths in self._warm.values():
            paths.intersection_update(edited)
        for path, project in edited.items():
            if path not in self._warm.setdefault(project, set()):
                return Chore(Urgency.TIDY, partial(self._warm_up, project, path))
        return None

    def _warm_up(self, project: OpenProject, path: str) -> None:
        """Any other work interrupts this, and it then goes on from what is cached."""
        program = project.snapshot.program
        try:
            for method in methods_in(program, path):
                method_label(program, method)
                frame_chain(program, method)
        except Exception:
            # A hover that meets the same trouble will report it.
            _LOG.debug("could not prepare %s", path, exc_info=True)
        self._warm[project].add(path)
