from energy_ls.api import Finding, FunctionCost, check_path, cost_path
from energy_ls.core.energy import Energy
from energy_ls.core.errors import EnergyLsError
from energy_ls.models.model import Model
from energy_ls.models.store import load_model

__all__ = ["Energy", "EnergyLsError", "Finding", "FunctionCost", "Model", "check_path", "cost_path", "load_model"]
