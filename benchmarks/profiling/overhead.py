"""What probes cost: on a frame of examples/gems, and on tight loops.

python -m benchmarks.profiling.overhead [gems] [loops]
"""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

from benchmarks.command import energy_ls
from benchmarks.running_game import harness, variants

HERE = Path(__file__).parent
FRAMES = 900


def gems(scratch: Path) -> None:
    for variant in (variants.original, variants.hoisted):
        game, paired = variant(scratch / variant.__name__), scratch / f"{variant.__name__}-paired"
        copy = _instrumented(game)
        script = [f"3:{variants.PLAY_BUTTON}", f"8:{variants.PAIR_OF_GEMS}", "40:exit"]
        pictures = []
        for at, each in enumerate((game, copy)):
            harness.build(each, paired / str(at))
            pictures.append(harness.play(game, paired / str(at), script).frames)
        sources = [HERE / "PairedGames.java", harness.HERE / "GameDriver.java"]
        subprocess.run(["javac", "-cp", harness.class_path(), "-d", paired, *sources], check=True)
        harness.play(game, paired, [f"{FRAMES}:exit"], listener="PairedGames", inspect=False, paced=True)
        plain, probed = np.loadtxt(paired / "times").T / 1e3
        print(
            f"gems, {variant.__name__}: {plain.mean():.0f} µs a frame, {probed.mean():.0f} µs with probes:"
            f" {probed.mean() / plain.mean() - 1:+.1%} (medians {np.median(probed) / np.median(plain) - 1:+.1%});"
            f" {len(pictures[0])} frames are {'the same' if pictures[0] == pictures[1] else 'DIFFERENT'}"
        )


def loops(scratch: Path) -> None:
    (tree := scratch / "loops").mkdir()
    shutil.copy(HERE / "TightLoops.java", tree)
    times = []
    for each in (tree, _instrumented(tree)):
        subprocess.run(["javac", "-d", scratch / "classes", *each.rglob("*.java")], check=True)
        output = subprocess.check_output(["java", "-Xbatch", "-cp", scratch / "classes", "TightLoops"], text=True)
        times.append({name: float(ns) for name, ns in (line.split(":") for line in output.splitlines())})
    for name, plain in times[0].items():
        print(f"{name}: {plain:.2f} ns a turn, {times[1][name]:.2f} ns with probes: {times[1][name] / plain:.1f}×")


def _instrumented(tree: Path) -> Path:
    copy = tree.with_name(f"{tree.name}-copy")
    energy_ls("profile", "instrument", tree, "--copy", copy)
    return copy


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as directory:
        for part in (gems, loops):
            if part.__name__ in sys.argv[1:] or not sys.argv[1:]:
                part(Path(directory))
