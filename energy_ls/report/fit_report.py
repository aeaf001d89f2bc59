"""The result of `model fit`: as text, as JSON, and as a plot of predicted against measured energy."""

import math
from dataclasses import asdict
from html import escape

from energy_ls.core.energy import format_energy
from energy_ls.core.wording import listed
from energy_ls.measure.table_model import TableFit
from energy_ls.models.model import Price
from energy_ls.report.model_text import prices_text, validation_text

_SIDE, _LEFT, _TOP = 420, 90, 50
_MOST_POINTS = 5_000
_MOST_LINES_NAMED = 10


def fit_text(fitted: TableFit) -> str:
    prices = {**fitted.prices, "(idle, a case)": fitted.idle} if fitted.idle else fitted.prices
    lines = [prices_text(prices, "95 % interval"), "", validation_text(fitted.fit.validation), *fitted.table.notes]
    if outliers := _outlier_lines(fitted):
        named = listed(list(map(str, outliers)), _MOST_LINES_NAMED)
        lines.append(f"outliers, which count little in the fit and fully in the NMAE: line {named}")
    return "\n".join(lines)


def fit_json(fitted: TableFit) -> dict[str, object]:
    validation = asdict(fitted.fit.validation)
    return {
        "schema": 1,
        "cases": validation.pop("cases"),
        "validation": validation,
        "operations": {name: _figures(price) for name, price in fitted.prices.items()},
        "idle": _figures(fitted.idle) if fitted.idle else None,
        "inseparable": fitted.inseparable,
        "outlier_lines": _outlier_lines(fitted),
        "warnings": [*fitted.warnings, *fitted.table.notes],
    }


def fit_plot(fitted: TableFit, title: str) -> str:
    """An SVG image with logarithmic axes, on which a relative error is the same distance everywhere."""
    measured, predicted = fitted.table.nanojoules, fitted.fit.predicted
    least, most = math.log10(measured.min() / 1.5), math.log10(measured.max() * 1.5)

    def along(nanojoules: float) -> float:
        return _SIDE * min(max((math.log10(max(nanojoules, 1e-300)) - least) / (most - least), 0), 1)

    bottom, outliers = _TOP + _SIDE, set(fitted.fit.outliers)
    multiples = (1, 2, 5) if most - least < 2.5 else (1,)
    decades = range(math.floor(least), math.ceil(most), math.ceil((most - least) / 8))
    ticks = [
        each * 10.0**decade for decade in decades for each in multiples if least <= math.log10(each) + decade <= most
    ]
    grid = [
        f'<path d="M{_LEFT + at:.1f} {_TOP}V{bottom}M{_LEFT} {bottom - at:.1f}h{_SIDE}" stroke="#ddd"/>'
        f'<text x="{_LEFT + at:.1f}" y="{bottom + 18}">{label}</text>'
        f'<text x="{_LEFT - 6}" y="{bottom - at + 4:.1f}" text-anchor="end">{label}</text>'
        for at, label in ((along(tick), format_energy(tick)) for tick in ticks)
    ]
    points = [
        f'<circle cx="{_LEFT + along(measured[row]):.1f}" cy="{bottom - along(predicted[row]):.1f}" r="2.5" '
        f'fill="{"#d55e00" if row in outliers else "#0072b2"}" opacity="0.6">'
        f"<title>line {fitted.table.lines[row]}</title></circle>"
        for row in range(0, len(measured), math.ceil(len(measured) / _MOST_POINTS))
    ]
    middle = _LEFT + _SIDE // 2
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {_LEFT + _SIDE + 30} {bottom + 50}" '
            'font-family="sans-serif" font-size="12" text-anchor="middle">',
            '<rect width="100%" height="100%" fill="white"/>',
            f'<text x="{middle}" y="20" font-weight="bold">{escape(title)}</text>',
            f'<text x="{middle}" y="38">{validation_text(fitted.fit.validation)}; outliers in orange</text>',
            *grid,
            f'<path d="M{_LEFT} {_TOP}V{bottom}h{_SIDE}M{_LEFT} {bottom}l{_SIDE} -{_SIDE}" stroke="#555" fill="none"/>',
            *points,
            f'<text x="{middle}" y="{bottom + 40}">energy in the table</text>',
            f'<text transform="translate(18 {_TOP + _SIDE // 2}) rotate(-90)">predicted by the other folds</text>',
            "</svg>\n",
        ]
    )


def _outlier_lines(fitted: TableFit) -> list[int]:
    return [fitted.table.lines[row] for row in fitted.fit.outliers]


def _figures(price: Price) -> dict[str, float]:
    return {"nj": price.nj, "low_nj": price.low_nj, "high_nj": price.high_nj}
