"""The scoring of predictions, and the reading of launchers."""

import json

import pytest

from benchmarks.corpus import read_table
from benchmarks.frames import comparison, runs
from benchmarks.frames.launcher import read_launchers
from tests.support import write_files


def run(screen, draw_calls="", cpu_ns="", steady="1"):
    figures = {"steady": steady, "draw_calls": str(draw_calls), "cpu_ns": str(cpu_ns)}
    return {"repo": "some/game", "screen": screen, "path": f"{screen}.java", **figures}


def entry(screen, draw_calls, cpu_ns, complete=True):
    parts = {"game": cpu_ns * 4.2, "library": cpu_ns * 6, "loads": cpu_ns * 4, "driver": 1e6, "present": 2e6}
    typical = {"draw_calls": draw_calls, "parts": parts}
    return {"screen": screen, "path": f"{screen}.java", "complete": complete, "typical": typical}


def test_a_played_screen_with_no_prediction_is_a_miss(tmp_path):
    table = tmp_path / "runs.tsv"
    runs.save(table, [run("Stale", 1, 1)])
    played = [run("Missing", 1, 100), run("Small", 2, 1000), run("Large", 20, 2000), run("Varied", 9, 3000, "0")]
    runs.save(table, [*played, run("Leaves")])
    predicted = [entry("Small", 3, 2900), entry("Large", 26, 6100, complete=False), entry("Varied", 1, 8000)]
    write_files(tmp_path, {"some+game.json": json.dumps({"screens": predicted})})
    screens = list(comparison.pair_up(read_table(table), tmp_path, tmp_path, reuse=True))
    assert [comparison.line(each).count("!") for each in screens] == [1, 0, 2, 0, 0]
    assert [line.partition(" (")[0] for line in comparison.totals(screens)] == [
        "Played: 4 of 5",
        "Predicted: 3 of 4",
        "Complete: 2 of 4",
        "Draw calls within 25 % or one, of steady screens: 1 of 3",
        "CPU time within a factor of three: 2 of 4",
        "Rank correlation of CPU time: 1.00",
    ]


@pytest.mark.parametrize(
    ("statements", "size"),
    [
        ("config.setWindowedMode(Shooter.WIDTH * 2, /* tall */ (int) (Shooter.HEIGHT / 0.5f));", (800, 600)),
        ("int side = 512; config.width = side; config.height = side + 8;", (512, 520)),
        ('new LwjglApplication(null, "title", 320, 200);', (320, 200)),
        ("config.width = monitor().width; config.height = 900;", (640, 480)),
    ],
)
def test_the_launcher_gives_the_size_of_the_window(tmp_path, statements, size):
    launcher = f"class Desktop {{ void main() {{ new Shooter(); {statements} }} }}"
    files = {
        "Desktop.java": f"import com.badlogic.gdx.backends.lwjgl.*; {launcher}",
        "Shooter.java": "class Shooter { static final int WIDTH = 400, HEIGHT = WIDTH - 100; }",
    }
    write_files(tmp_path, files)
    launch = read_launchers(sorted(tmp_path.iterdir()))
    assert (launch.size, launch.classes[0]) == (size, "Shooter")
