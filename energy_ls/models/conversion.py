"""Gives a model the prices of the library table, by what a nanosecond of the table's machine is worth in it."""

from dataclasses import replace
from statistics import median

from energy_ls.core.energy import significant
from energy_ls.models.library_table import LibraryTable
from energy_ls.models.model import OWN_CONVERSION, Model, Price

STATED_CONVERSION = "nj_per_cpu_ns"
"""The parameter of a model that was made from CPU time."""


def with_library(model: Model, table: LibraryTable, key: str = OWN_CONVERSION) -> Model:
    """The model and the table are compared on the operations of the language that both price.

    `key` is that of the conversion among the model's sources.
    """
    shared = [(price, ns) for name, ns in table.yardsticks.items() if (price := model.operations.get(name))]
    if shared:
        columns = zip(*((price.nj / ns, price.low_nj / ns, price.high_nj / ns) for price, ns in shared), strict=True)
        nj, low_nj, high_nj = (significant(median(each), 4) for each in columns)
        rate = f"the median energy for a nanosecond of {len(shared)} operations that both price"
    elif STATED_CONVERSION in model.parameters:
        nj = low_nj = high_nj = model.parameters[STATED_CONVERSION]
        rate = f"this model's `{STATED_CONVERSION}`"
    else:
        return model
    source = (
        "Library calls that `operations` lacks are derived from their CPU time on the machine of the shipped models, "
        f"at {rate}"
    )
    return replace(
        model,
        cpu_nanosecond=Price(nj, low_nj, high_nj, "time-derived", key),
        sources={**model.sources, key: source, **table.sources},
    )
