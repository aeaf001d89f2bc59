"""Energy sources. Each meter gives an `EnergyTrace`, which is all that profiling and calibration know of them."""
