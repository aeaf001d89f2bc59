"""Plays two games on the counting stub GL. No time is judged."""

import os
from pathlib import Path

import pytest

from benchmarks.frames.playing import Options, play_game
from benchmarks.running_game.harness import class_path
from tests.support import REPOSITORY, javac, require_tool

GEMS = REPOSITORY / "examples" / "gems"
ARCADE = Path(__file__).with_name("states")


@pytest.fixture(scope="module")
def classes(tmp_path_factory):
    """A folder for each game, from one run of javac."""
    for name in ("java", "mvn"):
        require_tool(name)
    folders = {GEMS: tmp_path_factory.mktemp("gems"), ARCADE: tmp_path_factory.mktemp("arcade")}
    javac("-cp", class_path(), "-d", folders[ARCADE], *GEMS.rglob("*.java"), *ARCADE.rglob("*.java"))
    (folders[ARCADE] / "gems").rename(folders[GEMS] / "gems")
    return folders


def played(game, classes, **options):
    path = [classes[game], *map(Path, class_path().split(os.pathsep))]
    return {row["screen"]: row for row in play_game(game, path, Options(plays=1, **options))}


def columns(row, *names):
    return tuple(row.get(name) for name in names)


def test_the_screens_of_the_example_are_opened_as_it_does_and_counted(classes):
    screens = played(GEMS, classes)
    # The board switches texture for the backdrop, which it loads, 64 tiles, 64 gems, the star and the font.
    assert {name: columns(row, "opened", "steady", "draw_calls", "uploads") for name, row in screens.items()} == {
        "TitleScreen": ("comes up by itself", "1", "4", "0"),
        "BoardScreen": ("GemsGame.showBoard()", "1", "131", "1"),
    }
    assert screens["BoardScreen"]["path"] == "src/main/java/gems/BoardScreen.java"
    assert all(row["cpu_ns"].isdigit() and row["allocated_bytes"].isdigit() for row in screens.values())


def test_every_state_of_a_game_is_played_or_says_why_not(classes):
    states = played(ARCADE, classes, seconds=1)
    assert {name: columns(row, "outcome", "draw_calls") for name, row in states.items()} == {
        "Splash": ("leaves for Menu after 30 frames", None),
        "Menu": ("played", "2"),
        "Level": ("played", "3"),
        "Loading": ("leaves for Prepared after 200 frames", None),
        "Prepared": ("played", "5"),
        "Broken": ("throws IllegalStateException at Arcade.java:87: out of order", None),
        "Hanging": ("times out", None),
        "Unused": ("the game never builds it", None),
    }
    assert states["Level"]["opened"] == "Arcade.showLevel(3)"
    assert columns(states["Menu"], "steady", "draw_calls_min", "draw_calls_max") == ("0", "1", "2")
