import subprocess
import sys

import pytest

import energy_ls
from tests.check_support import draw, game
from tests.cost.support import write_model
from tests.support import write_files


def test_check_path_gives_findings_with_positions(tmp_path):
    write_files(tmp_path, {"Game.java": game(draw("sky.png"))})
    (finding,) = energy_ls.check_path(tmp_path, settings={"select": ["per-frame-resource"]})
    assert (finding.severity, finding.path) == ("warning", (tmp_path / "Game.java").as_posix())
    assert (finding.line, finding.column, finding.end_column) == (12, 20, 42)


def test_cost_path_ranks_functions(tmp_path):
    write_files(tmp_path, {"A.java": "class A { int f(int a) { return a * a; } int g(int a) { return f(a) * a; } }"})
    model = write_model(tmp_path, {"multiply.int": 5})
    costs = energy_ls.cost_path(tmp_path / "A.java", settings={"java": {"model": model}})
    assert [(each.name, each.energy.nj) for each in costs] == [("A.g", 10), ("A.f", 5)]
    assert isinstance(energy_ls.load_model(model), energy_ls.Model)


def test_unreadable_file_is_an_error_and_not_a_clean_result(tmp_path):
    write_files(tmp_path, {"A.java": b"\0"})
    with pytest.raises(energy_ls.EnergyLsError, match=r"A\.java"):
        energy_ls.check_path(tmp_path)


def test_every_name_resolves_but_importing_the_package_loads_none():
    assert all(getattr(energy_ls, name).__name__ == name for name in energy_ls.__all__)
    code = "import sys, energy_ls; print([name for name in sys.modules if name.startswith('energy_ls.')])"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"
