"""Energy sources. Each gives an `EnergyTrace`, which is all that profiling and calibration know of them."""
