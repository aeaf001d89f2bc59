"""Peak memory and speed of `trace stats` and `trace check`, on a trace and on one ten times as long.

    python -m benchmarks.traces.memory [TRACE...]

Without a path it writes the worst case: every frame makes a texture with a new name and new pixels.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

from energy_ls.gl.trace import Trace

_WRITER = """
import sys
from pathlib import Path
from tests.gl import traces as t
def frame(n):
    return [t.clear(), *t.new_texture(n + 1, n.to_bytes(4), 16), *t.sprite(n), t.delete_texture(n + 1)]
for count in (4_000, 40_000):
    t.write_apitrace(Path(sys.argv[1], f"{count}.trace"), [*t.start(), *t.frames(count, frame)])
    android = t.frames(count, lambda n: frame(n)[:-3] + frame(n)[-2:])
    t.write_gltrace(Path(sys.argv[1], f"{count}.gltrace"), [*t.android_start(), *android])
"""


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        paths = list(map(Path, sys.argv[1:]))
        if not paths:
            # In a process of its own, since a child starts with its parent's peak.
            subprocess.run([sys.executable, "-c", _WRITER, scratch], check=True)
            paths = sorted(Path(scratch).iterdir(), key=lambda each: (each.suffix, each.stem))
        usages = [(path, action, _usage(action, path)) for path in paths for action in ("stats", "check")]
        calls = {path: sum(1 for _ in Trace(str(path))) for path in paths}
    print(f"{'trace':<30}{'calls':>10}{'command':>9}{'peak MB':>9}{'calls/CPU s':>13}")
    for path, action, (megabytes, seconds) in usages:
        print(f"{path.name:<30}{calls[path]:>10,}{action:>9}{megabytes:>9.1f}{calls[path] / seconds:>13,.0f}")


def _usage(action: str, path: Path) -> tuple[float, float]:
    """The peak is that of the larger process, and the time that of both: energy-ls and apitrace."""
    command = [sys.executable, "-m", "energy_ls", "trace", action, str(path), "--format", "json"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    assert os.waitstatus_to_exitcode(status) in (0, 1)
    return usage.ru_maxrss / 1000, usage.ru_utime + usage.ru_stime


if __name__ == "__main__":
    main()
