"""`energy-ls frames --format json`."""

from collections.abc import Sequence
from typing import Any

from energy_ls.core.energy import NO_ENERGY, milliwatts_of, significant
from energy_ls.frames.figures import Part
from energy_ls.report.frames_profiled import profiled_json
from energy_ls.report.frames_report import Line, ScreenReport
from energy_ls.workspace.disk import relative

SCHEMA = 1


def frames_json(reports: Sequence[ScreenReport]) -> dict[str, Any]:
    return {"schema": SCHEMA, "screens": [_screen(each) for each in reports]}


def _screen(report: ScreenReport) -> dict[str, Any]:
    frame, battery = report.frame, report.battery_percent

    def mw(nj: float) -> float:
        return _rounded(milliwatts_of(nj, report.fps))

    return {
        "screen": report.name,
        **_place(report.line),
        "model": report.model.name,
        "complete": frame.is_complete,
        "typical": {
            "nj": _rounded(frame.energy.nj),
            "low_nj": _rounded(frame.energy.low_nj),
            "high_nj": _rounded(frame.energy.high_nj),
            "draw_calls": _rounded(frame.draw_calls),
            "texture_switches": _rounded(frame.texture_switches),
            "uploads": _rounded(frame.uploads),
            "parts": {part.value: _rounded(frame.parts.get(part, NO_ENERGY).nj) for part in Part},
        },
        "profiled": profiled_json(report.profiled) if report.profiled else None,
        "fps": report.fps,
        "mw": mw(report.nj),
        "battery_percent_an_hour": None if battery is None else _rounded(battery),
        "savings": [
            {"rule": each.rule, **_place(each.line), "mw": mw(each.nj), "alone_mw": mw(each.alone_nj)}
            for each in report.savings
        ],
        "hot_spots": [{"name": each.name, **_place(each.line), "nj": _rounded(each.nj)} for each in report.spots],
        "assumes": [each.text for each in report.assumes],
        "unknown": [each.text for each in report.unknown],
    }


def _place(line: Line) -> dict[str, Any]:
    return {"path": relative(line.path), "line": line.number}


def _rounded(value: float) -> float:
    """Without the noise of adding floats, so that two reports of the same code are the same."""
    return significant(value, 12)
