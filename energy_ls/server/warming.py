"""Works out what lenses, hints and hovers will need in the open files, so that they are quick when asked for."""

import logging
from collections.abc import Mapping
from functools import partial

from energy_ls.cost.views import loop_labels, methods_in, step_costs
from energy_ls.games.frames import frame_chain
from energy_ls.report.frames_views import is_negligible
from energy_ls.report.power_views import lens_title
from energy_ls.server.open_project import OpenProject
from energy_ls.server.scheduler import Chore, Urgency

_LOG = logging.getLogger(__name__)


def next_warming(edited: Mapping[str, OpenProject]) -> Chore | None:
    """`edited` has the indexed project of each open file. The file that was opened last comes first."""
    for path, project in reversed(list(edited.items())):
        if path in project.to_warm:
            return Chore(Urgency.PREPARE, partial(_warm_up, project, path))
    return None


def _warm_up(project: OpenProject, path: str) -> None:
    """Any other work interrupts this, and it then goes on from what is cached."""
    program = project.snapshot.program
    try:
        methods = methods_in(program, path, initialisers=True)
        for method in methods:
            lens_title(program, method)
            is_negligible(program, None, method)
            step_costs(program, method)
            loop_labels(program, method)
        for method in methods:
            frame_chain(program, method)
    except Exception:
        # A hover that meets the same trouble will report it.
        _LOG.debug("could not prepare %s", path, exc_info=True)
    project.to_warm.discard(path)
    project.warm.add(path)
