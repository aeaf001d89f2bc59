"""Gives one price to operations that the cases cannot tell apart."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from energy_ls.measure.fitting import Fit, Matrix, Vector, fit_costs, robust_costs

_SIMPLEST = "add.int"
_MOST_ROUNDS = 6
# Each pattern's operations are the same instruction, or nearly, and differ by less than their intervals.
_KIN = {
    r"(subtract|negate|bitwise|shift)\.int|(add|subtract|negate|bitwise|shift)\.long|not": _SIMPLEST,
    r"(add|subtract|negate)\.(float|double)": "add.float",
    r"multiply\.double": "multiply.float",
    r"compare\.(int|long|reference)|local\.write|convert\.(int|long)\.(int|long)": _SIMPLEST,
    r"compare\.double": "compare.float",
    r"(field|static)\.write(\.long|\.float|\.double)?": "field.write",
    r"array\.write\.(long|float|double)": "array.write",
    r"static\.read|array\.length|unbox\.\w+": "field.read",
    r"static\.write\.reference": "field.write.reference",
    r"static\.read\.volatile": "field.read.volatile",
    r"static\.write\.volatile": "field.write.volatile",
    r"convert\.(int|long)\.(float|double)|convert\.(float|double)\.(float|double)": "convert.int.float",
    r"convert\.(float|double)\.(int|long)": "convert.float.int",
}


def fit_merged(operations: Sequence[str], counts: Matrix, measured: Vector) -> Fit:
    """Kin share a price. So do all that hide behind other work and would come out cheaper, with the simplest one."""
    groups = np.array(
        [next((kin for each, kin in _KIN.items() if re.fullmatch(each, name)), name) for name in operations]
    )
    for _ in range(_MOST_ROUNDS):
        group_of, merged = _merged(groups, counts)
        costs = robust_costs(merged, measured)[group_of]
        is_hidden = costs < costs[groups == _SIMPLEST].max(initial=0)
        if not is_hidden.any():
            break
        groups = np.where(is_hidden, _SIMPLEST, groups)
    group_of, merged = _merged(groups, counts)
    fit = fit_costs(merged, measured)
    inseparable = [np.flatnonzero(np.isin(group_of, each)).tolist() for each in fit.inseparable]
    return replace(
        fit, costs=fit.costs[group_of], low=fit.low[group_of], high=fit.high[group_of], inseparable=inseparable
    )


def _merged(groups: NDArray[np.str_], counts: Matrix) -> tuple[NDArray[np.intp], Matrix]:
    names, group_of = np.unique(groups, return_inverse=True)
    return group_of, counts @ np.eye(len(names))[group_of]
