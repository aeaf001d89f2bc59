"""See what Java and XC code costs in energy."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from energy_ls.api import Finding, FunctionCost, check_path, cost_path
    from energy_ls.core.energy import Energy
    from energy_ls.core.errors import EnergyLsError
    from energy_ls.models.model import Model
    from energy_ls.models.store import load_model

__all__ = ["Energy", "EnergyLsError", "Finding", "FunctionCost", "Model", "check_path", "cost_path", "load_model"]

_HOMES = {
    "Energy": "core.energy",
    "EnergyLsError": "core.errors",
    "Model": "models.model",
    "load_model": "models.store",
}


def __getattr__(name: str) -> Any:
    """Imports on first use, since every command starts by importing this package."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES.get(name, 'api')}"), name)
