"""The shipped models, installed as `energy_ls.shipped_models`."""
