"""Our own requests, for the hot-spot list, the heat map and the choice of model. docs/protocol.md describes them."""

from math import log
from typing import Any

from energy_ls.core.energy import format_energy
from energy_ls.core.errors import EnergyLsError
from energy_ls.cost.views import hot_spots, line_costs
from energy_ls.models.store import load_model, shipped_model_names
from energy_ls.server.connection import NAME, Connection, FileView
from energy_ls.server.projects import Projects
from energy_ls.server.scheduler import Urgency

_DEFAULT_LIMIT = 50
_HOTTEST_LEVEL = 5
_FACTOR_PER_LEVEL = 5

Json = dict[str, Any]


def register(server: Connection) -> None:
    @server.feature(f"{NAME}/hotSpots")
    async def workspace_hot_spots(params: Any) -> list[Json]:
        limit = getattr(params, "limit", None) or _DEFAULT_LIMIT
        return await server.ask(Urgency.WHOLE, lambda projects: _hot_spots(server, projects, limit))

    @server.feature(f"{NAME}/lineCosts")
    async def file_line_costs(params: Any) -> Json | None:
        return await server.ask_about(params.textDocument.uri, Urgency.DECORATE, _line_costs)

    @server.feature(f"{NAME}/models")
    async def models(params: Any) -> list[Json]:
        return await server.ask(Urgency.PROMPT, lambda _: list(map(_model, shipped_model_names())))


def _hot_spots(server: Connection, projects: Projects, limit: int) -> list[Json]:
    found = []
    for project in projects.open.values():
        program = project.snapshot.program
        try:
            spots = [spot for spot in hot_spots(program, limit) if project.owns(spot.location.path)]
        except EnergyLsError as refusal:
            server.log(f"{project.project.root}: {refusal}")
            continue
        found += [(spot, server.positions(program)) for spot in spots]
    found.sort(key=lambda pair: (not pair[0].per_frame, -pair[0].nj))
    return [
        {
            "name": spot.name,
            "location": positions.location(spot.location),
            "label": spot.label,
            "nj": spot.nj,
            "perFrame": spot.per_frame,
        }
        for spot, positions in found[:limit]
    ]


def _line_costs(view: FileView) -> Json:
    document = view.positions.documents.get(view.path)
    # Where two methods share a line, the costlier comes last and counts.
    costs = {each.line: each for each in sorted(line_costs(view.program, view.path))}.values()
    hottest = max((each.nj for each in costs), default=0)
    return {
        "version": document.version if document else None,
        "complete": view.project.is_indexed,
        "lines": [
            {
                "line": each.line - 1,
                "nj": each.nj,
                "share": each.share,
                "heat": _heat(each.nj, hottest),
                "label": format_energy(each.nj),
            }
            for each in costs
        ],
    }


def _heat(nanojoules: float, hottest: float) -> int:
    """Costs in one file span many powers of ten, so each level stands for a factor and not for a difference."""
    return max(_HOTTEST_LEVEL - int(log(hottest / nanojoules, _FACTOR_PER_LEVEL)), 0)


def _model(name: str) -> Json:
    model = load_model(name)
    return {"name": name, "language": model.language, "device": model.device, "basis": model.basis}
