"""How a check that the hoist is sound says no."""


class NotHoistableError(Exception):
    """The message says why there is no fix, and what to do instead."""
