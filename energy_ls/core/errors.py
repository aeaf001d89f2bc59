"""The one exception that reaches users."""


class EnergyLsError(Exception):
    """The job cannot be done. The message is one line that names the cause."""
