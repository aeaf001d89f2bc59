"""Makes a model from a user's own table of cases."""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from typing import Any, TypeVar

import numpy as np

from energy_ls.core.errors import EnergyLsError
from energy_ls.measure.case_table import CaseTable
from energy_ls.measure.fitting import FOLDS, Fit, fit_costs
from energy_ls.measure.meters.cpu_time import CPU_SECOND
from energy_ls.models.library_table import shipped_table
from energy_ls.models.model import MODEL_FORMAT, Basis, Drawing, Model, Price, TextureUpload

_Part = TypeVar("_Part", TextureUpload, Drawing)


@dataclass(frozen=True, slots=True)
class TableFit:
    """`idle` is the energy that every case uses whatever its counts; None if a column already stands for that."""

    table: CaseTable
    fit: Fit
    prices: dict[str, Price]
    idle: Price | None
    inseparable: Sequence[Sequence[str]]
    warnings: Sequence[str]


def fit_table(table: CaseTable, basis: Basis) -> TableFit:
    rows, columns = table.counts.shape
    # Where the counts can add up to a constant by themselves, an idle cost would only take from them.
    scaled = table.counts / table.counts.max(axis=0)
    has_idle = not np.allclose(scaled @ np.linalg.lstsq(scaled, np.ones(rows), rcond=None)[0], 1, atol=1e-3)
    fit = fit_costs(np.column_stack([table.counts, np.ones(rows)]) if has_idle else table.counts, table.nanojoules)
    figures = zip(fit.costs.tolist(), fit.low.tolist(), fit.high.tolist(), strict=True)
    prices = [Price(cost, low, high, basis, "table") for cost, low, high in figures]
    names = [*table.columns, "the idle cost"]
    inseparable = [[names[at] for at in group] for group in fit.inseparable]
    warnings = [
        f"the cases cannot tell {', '.join(group[:-1]) or 'the other columns'} and {group[-1]} apart (they are "
        "collinear), so only their combined cost is known; add cases that vary them separately"
        for group in inseparable
    ]
    if rows * (FOLDS - 1) / FOLDS < 2 * columns:
        warnings.append(f"{rows} cases are few for {columns} columns; aim at three cases or more for each")
    by_name = dict(zip(table.columns, prices, strict=False))
    return TableFit(table, fit, by_name, prices[-1] if has_idle else None, inseparable, warnings)


def table_model(fitted: TableFit, name: str, source: str, language: str, device: str) -> Model:
    parameters = {"idle_nj": fitted.idle.nj} if fitted.idle else {}
    if CPU_SECOND in fitted.prices:
        parameters["watts"] = fitted.prices[CPU_SECOND].nj / 1e9
    return Model(
        format=MODEL_FORMAT,
        name=name,
        language=language,
        device=device,
        runtime="not stated",
        method=f"Robust non-negative least squares on {len(fitted.table.lines):,} cases",
        basis=next(iter(fitted.prices.values())).basis,
        sources={"table": f"{source}, column {fitted.table.target}"},
        operations=fitted.prices,
        validation=fitted.fit.validation,
        parameters=parameters,
    )


def completed(model: Model, base: Model) -> Model:
    """Take what the table did not cover from another model. Each such price keeps its own basis and source."""
    if base.language != model.language:
        raise EnergyLsError(f"--base: {base.name} is a model for {base.language}, not {model.language}")

    def borrowed(price: Price) -> Price:
        return replace(price, source=f"{base.name}: {price.source}")

    def borrowed_part(part: _Part | None) -> _Part | None:
        if part is None:
            return None
        values = ((each.name, getattr(part, each.name)) for each in fields(part))
        prices: dict[str, Any] = {name: borrowed(value) for name, value in values if isinstance(value, Price)}
        return replace(part, **prices)

    taken = {name: borrowed(price) for name, price in base.operations.items() if model.price(name) is None}
    of_table = shipped_table().sources if base.cpu_nanosecond else {}
    return replace(
        model,
        method=f"{model.method}; {len(taken)} other prices from {base.name}",
        basis=base.basis if taken and base.basis != "measured" else model.basis,
        sources={**model.sources, **{f"{base.name}: {key}": text for key, text in base.sources.items()}, **of_table},
        operations={**model.operations, **taken},
        battery_mwh=base.battery_mwh,
        texture_upload=model.texture_upload or borrowed_part(base.texture_upload),
        drawing=model.drawing or borrowed_part(base.drawing),
        cpu_nanosecond=base.cpu_nanosecond and borrowed(base.cpu_nanosecond),
        parameters={**base.parameters, **model.parameters},
        power=base.power
        and replace(
            base.power,
            terms={
                name: replace(each, source=f"{base.name}: {each.source}") for name, each in base.power.terms.items()
            },
        ),
    )
