"""Which files belong to a project, and which project a file belongs to."""

import json

import pytest

from tests.check_support import check, draw, game
from tests.support import load_snapshot, write_files

GAME = {
    "game/Main.java": """package game;
public class Main extends com.badlogic.gdx.ApplicationAdapter { public void render() { game.ui.Hud.draw(); } }""",
    "game/ui/Hud.java": """package game.ui;
import com.badlogic.gdx.graphics.Texture;
public class Hud { public static void draw() { new Texture("sky.png").bind(); } }""",
}


def under(directory):
    return {f"{directory}/{name}": text for name, text in GAME.items()}


def reported(directory, *arguments):
    return [each["path"] for each in check(directory, "--format", "json", *arguments).findings]


@pytest.mark.parametrize("place", ["scratch/g", ".work/g", "build/g", "scratch/.deep/g"])
@pytest.mark.parametrize("build_file", ["pom.xml", "notes.txt"])
def test_a_project_where_the_outer_one_does_not_look_stands_alone(tmp_path, place, build_file):
    outer = {".git/HEAD": "", ".gitignore": "scratch/\n", "pom.xml": ""}
    write_files(tmp_path, {**outer, f"{place}/{build_file}": "", **under(f"{place}/src")})
    assert reported(tmp_path / place) == reported(tmp_path / place, "src/game/ui/Hud.java") == ["src/game/ui/Hud.java"]
    assert reported(tmp_path) == []


def test_an_ignored_package_is_checked_with_its_project_when_it_is_named(tmp_path):
    write_files(tmp_path, {"pom.xml": "", ".gitignore": "ui/\n", **under("src")})
    assert reported(tmp_path, "src/game/ui") == ["src/game/ui/Hud.java"]
    assert reported(tmp_path) == reported(tmp_path, "src/game/ui", "--force-exclude") == []


def test_a_package_directory_is_read_with_the_packages_around_it(tmp_path):
    write_files(tmp_path, GAME)
    assert reported(tmp_path / "game/ui") == ["Hud.java"]


def test_the_checkouts_ignore_file_counts_in_a_build_below_it(tmp_path):
    write_files(
        tmp_path, {".git/HEAD": "", ".gitignore": "made/\n", "g/pom.xml": "", "g/made/Game.java": game(draw("a"))}
    )
    assert reported(tmp_path / "g") == []


def test_a_changed_ignore_file_above_the_project_is_caught_up_with(tmp_path):
    write_files(tmp_path, {".git/HEAD": "", ".gitignore": "ui/\n", "g/pom.xml": "", **under("g/src")})
    snapshot = load_snapshot(tmp_path / "g")
    assert len(snapshot.program.index.paths) == 1
    (tmp_path / ".gitignore").write_text("")
    snapshot.disk_changed((tmp_path / ".gitignore").as_posix())
    assert len(snapshot.program.index.paths) == 2


@pytest.mark.parametrize("paths", [(".", "Game.java"), ("Game.java", ".")])
def test_a_file_that_two_paths_lead_to_is_reported_once(tmp_path, paths):
    write_files(tmp_path, {"Game.java": game(draw("a.png"))})
    assert reported(tmp_path, *paths) == ["Game.java"]


@pytest.mark.parametrize("pattern", ["./src/game/ui", "src\\game\\ui\\", ".\\src\\**\\Hud.java"])
def test_exclude_takes_paths_as_people_write_them(tmp_path, pattern):
    write_files(tmp_path, {"energy-ls.toml": f"exclude = [{json.dumps(pattern)}]", **under("src")})
    files = json.loads(check(tmp_path, "--format", "json").out)["files"]
    assert [each["path"] for each in files] == ["src/game/Main.java"]


def test_separate_builds_are_analysed_apart_and_the_modules_of_one_together(tmp_path):
    modules = {"a/src/Main.java": GAME["game/Main.java"], "b/src/Hud.java": GAME["game/ui/Hud.java"]}
    write_files(tmp_path, {".git/HEAD": "", "a/pom.xml": "", "b/pom.xml": "", **modules})
    assert reported(tmp_path) == reported(tmp_path, "b/src/Hud.java") == []
    write_files(tmp_path, {"pom.xml": ""})
    assert reported(tmp_path) == reported(tmp_path, "b/src/Hud.java") == ["b/src/Hud.java"]
