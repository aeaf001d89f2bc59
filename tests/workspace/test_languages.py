"""Above the front ends, only a language's platform counts."""

import shutil

from energy_ls.languages.registry import LANGUAGES
from tests.check_support import run_in
from tests.support import REPOSITORY

COMMANDS = (
    ["check", "--format=json", "--extend-select=animation-statement"],
    ["check", "--diff", "--unsafe-fixes"],
    ["cost", "--format=json"],
    ["frames", "--format=json"],
    ["atlas", "--format=json"],
)


def test_java_under_another_name_gives_the_same_output(tmp_path, monkeypatch):
    java = LANGUAGES["java"]
    monkeypatch.setitem(LANGUAGES, "mocha", java._replace(name="mocha", suffixes=(".moch",)))
    for name in ("java", "moch"):
        shutil.copytree(REPOSITORY / "examples/gems", tmp_path / name / "gems", ignore=shutil.ignore_patterns("target"))
    for file in (tmp_path / "moch").rglob("*.java"):
        file.rename(file.with_suffix(".moch"))

    for command in COMMANDS:
        original, relabelled = (run_in(tmp_path / name / "gems", *command).out for name in ("java", "moch"))
        assert "BoardView" in original or "BoardScreen" in original
        assert relabelled.replace(".moch", ".java") == original
