"""Our own requests, for the hot-spot list, the heat map and the choice of model. docs/protocol.md describes them."""

from typing import Any

from pygls.exceptions import JsonRpcInvalidParams

from energy_ls.core.errors import EnergyLsError
from energy_ls.models.store import load_model, shipped_model_names
from energy_ls.report.hot_spots import HotSpot, hot_spots
from energy_ls.report.profile_views import profiled_lines
from energy_ls.report.rehearsed import NO_FRAMES
from energy_ls.server.connection import NAME, Connection, FileView
from energy_ls.server.line_figures import heat_scale, line_figures
from energy_ls.server.positions import Positions
from energy_ls.server.projects import Projects
from energy_ls.server.scheduler import NeedsIndexError, Urgency

_DEFAULT_LIMIT = 50

Json = dict[str, Any]


def register(server: Connection) -> None:
    @server.feature(f"{NAME}/hotSpots")
    async def workspace_hot_spots(params: Any) -> list[Json]:
        limit = params.get("limit", _DEFAULT_LIMIT) if isinstance(params, dict) else _DEFAULT_LIMIT
        if not isinstance(limit, int) or limit < 0:
            raise JsonRpcInvalidParams("limit must be a whole number, 0 or more")
        await server.ask(Urgency.REHEARSE, _ask_for_rehearsals)
        return await server.ask(Urgency.WHOLE, lambda projects: _hot_spots(server, projects, limit))

    @server.feature(f"{NAME}/lineCosts")
    async def file_line_costs(params: Any) -> Json | None:
        match params:
            case {"textDocument": {"uri": str(uri)}}:
                return await server.ask_about(uri, Urgency.COMPLETE, _line_costs)
        raise JsonRpcInvalidParams("textDocument.uri is needed")

    @server.feature(f"{NAME}/models")
    async def models(params: Any) -> list[Json]:
        return await server.ask(Urgency.PROMPT, _models)


def _ask_for_rehearsals(projects: Projects) -> None:
    for project in projects.open.values():
        project.rehearsals.ask()


def _hot_spots(server: Connection, projects: Projects, limit: int) -> list[Json]:
    found = []
    for project in projects.open.values():
        program, rehearsed = project.snapshot.program, project.rehearsals.last or NO_FRAMES
        try:
            spots = [spot for spot in hot_spots(program, rehearsed, limit) if project.owns(spot.location.path)]
        except EnergyLsError as refusal:
            server.log(f"{project.project.root}: {refusal}")
            continue
        found += [(spot, server.positions(program)) for spot in spots]
    found.sort(key=lambda pair: (not pair[0].per_frame, -pair[0].nj))
    return [_hot_spot(spot, positions) for spot, positions in found[:limit]]


def _hot_spot(spot: HotSpot, positions: Positions) -> Json:
    return {
        "name": spot.name,
        "location": positions.location(spot.location),
        "figure": spot.figure,
        "label": spot.label,
        "nj": spot.nj,
        "perFrame": spot.per_frame,
    }


def _line_costs(view: FileView) -> Json:
    measured = _profiled_lines(view)
    return {
        "version": view.version,
        "complete": view.project.is_indexed,
        "source": "profile" if measured else "estimate",
        "lines": measured or _estimated_lines(view),
    }


def _estimated_lines(view: FileView) -> list[Json]:
    figures = line_figures(view.program, view.path)
    return [{key: getattr(each, key) for key in ("line", "nj", "share", "heat", "label")} for each in figures]


def _profiled_lines(view: FileView) -> list[Json]:
    lines = profiled_lines(view.program, view.path)
    heat = heat_scale([each.nj for each in lines if not each.is_stale])
    return [
        {
            "line": each.line - 1,
            "nj": each.nj,
            "share": each.share,
            "heat": 0 if each.is_stale else heat(each.nj),
            "label": each.label,
            "executions": each.executions,
            "stale": each.is_stale,
        }
        for each in lines
    ]


def _models(projects: Projects) -> list[Json]:
    if projects.is_surveying and not projects.open:
        raise NeedsIndexError
    platforms = {each for project in projects.open.values() for each in project.platforms}
    models = {name: load_model(name) for name in shipped_model_names()}
    return [
        {
            "name": name,
            "language": model.language,
            "device": model.device,
            "basis": model.basis,
            "applies": model.platform in platforms,
        }
        for name, model in models.items()
    ]
