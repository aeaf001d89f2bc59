"""What the detectors share in making a finding."""

from energy_ls.core.findings import Finding, Severity, TracePoint, Waste
from energy_ls.core.spans import Location

# One odd frame, such as the first of a screen, is not a habit.
FRAMES_FOR_A_HABIT = 3

_SEVERITIES = {
    "per-frame-resource": Severity.WARNING,
    "per-spawn-resource": Severity.WARNING,
    "unpacked-textures": Severity.INFO,
    "frame-loop-flush": Severity.INFO,
    "identical-frames": Severity.INFO,
}
RULES = tuple(_SEVERITIES)


def finding(rule: str, point: TracePoint, message: str, *notes: str, waste: Waste | None = None) -> Finding:
    """The checker fills in the path."""
    nowhere = Location("", 0, 0)
    return Finding(nowhere, message, waste=waste, notes=notes, trace_point=point, rule=rule, severity=_SEVERITIES[rule])


def dimensions(size: tuple[int, ...]) -> str:
    return "×".join(map(str, size))
