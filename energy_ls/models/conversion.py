"""Gives a model the prices of the library table, by what a nanosecond of the table's machine is worth in it."""

from dataclasses import replace
from statistics import median

from energy_ls.core.energy import significant
from energy_ls.models.library_table import LibraryTable
from energy_ls.models.model import Model, Price

CONVERSION = "library"
"""The key of its source."""


def with_library(model: Model, table: LibraryTable) -> Model:
    """The model and the table are compared on the operations of the language that both price."""
    shared = [(price, ns) for name, ns in table.yardsticks.items() if (price := model.operations.get(name))]
    if not shared:
        return model
    columns = zip(*((price.nj / ns, price.low_nj / ns, price.high_nj / ns) for price, ns in shared), strict=True)
    nj, low_nj, high_nj = (significant(median(each), 4) for each in columns)
    source = (
        "Library calls that `operations` lacks are derived from their CPU time on the machine of the shipped models, "
        f"at the median energy for a nanosecond of {len(shared)} operations that both price"
    )
    return replace(
        model,
        cpu_nanosecond=Price(nj, low_nj, high_nj, "time-derived", CONVERSION),
        sources={**model.sources, CONVERSION: source, **table.sources},
    )
