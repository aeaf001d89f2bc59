import json
from xml.etree import ElementTree

import numpy as np
import pytest

from energy_ls.cli.main import main
from energy_ls.models.store import load_model

TRUTH = {"add.int": 2.0, "multiply.float": 5.0, "call.virtual": 40.0, "local.write": 0.0}


def table(rows=120, noise=0.02, outliers=(), idle=0.0, twin=False):
    random = np.random.default_rng(1)
    counts = random.integers(0, 1000, (rows, len(TRUTH))) * [20, 8, 1, 5]
    energies = (counts @ list(TRUTH.values()) + idle) * random.normal(1, noise, rows)
    for row, factor in outliers:
        energies[row] *= factor
    lines = [["name", *TRUTH, *["branch"] * twin, "energy (nJ)"]]
    lines += [[f"run {at}", *row, *[2 * row[0]] * twin, f"{energies[at]:.2f}"] for at, row in enumerate(counts)]
    return "".join(",".join(map(str, line)) + "\n" for line in lines)


@pytest.fixture
def fit(tmp_path, capsys):
    def fitting(text, *flags, target="energy (nJ)"):
        (tmp_path / "cases.csv").write_text(text, encoding="utf-8", newline="")
        command = ["model", "fit", tmp_path / "cases.csv", "--target", target, "--output", tmp_path / "mine.json"]
        status = main([*map(str, command), "--format", "json", *flags])
        printed = capsys.readouterr()
        return json.loads(printed.out) if status == 0 else printed.err

    return fitting


def test_known_costs_are_recovered_within_their_intervals(fit, tmp_path):
    result = fit(table(idle=9000))
    assert result["cases"] == 120
    assert result["validation"]["nmae"] < 0.025
    assert result["validation"]["r"] > 0.99
    for name, truth in TRUTH.items():
        price = result["operations"][name]
        assert 0 <= price["low_nj"] <= truth <= price["high_nj"] <= truth * 1.05 + 0.3
    assert result["idle"]["nj"] == pytest.approx(9000, rel=0.1)
    model = load_model(str(tmp_path / "mine.json"))
    assert (model.basis, model.price("add.int").nj) == ("measured", result["operations"]["add.int"]["nj"])
    assert len(ElementTree.parse(tmp_path / "mine.fit.svg").findall("{*}circle")) == 120


def test_outliers_are_named_and_move_nothing(fit):
    outliers = [(row, (10, 0.1, 4, 0.001)[row % 4]) for row in range(0, 120, 9)]
    result = fit(table(outliers=outliers))
    assert result["outlier_lines"] == [row + 2 for row, _ in outliers]
    assert {name: each["nj"] for name, each in result["operations"].items()} == pytest.approx(TRUTH, rel=0.04, abs=0.1)


def test_validation_is_on_rows_that_the_fit_did_not_see(fit):
    random = np.random.default_rng(2)
    header = ",".join(f"op{at}" for at in range(24))
    rows = [f"{','.join(map(str, np.eye(24, dtype=int)[at]))},{random.uniform(1, 100):.3f}" for at in range(24)]
    assert fit("\n".join([f"{header},energy (nJ)", *rows]))["validation"]["nmae"] > 0.5


def test_columns_that_cannot_be_told_apart_are_named(fit):
    result = fit(table(twin=True))
    assert result["inseparable"] == [["add.int", "branch"]]
    prices = result["operations"]
    assert prices["add.int"]["nj"] + 2 * prices["branch"]["nj"] == pytest.approx(2, rel=0.03)
    assert prices["add.int"]["low_nj"] == 0
    assert fit(table())["inseparable"] == []


@pytest.mark.parametrize(
    "change",
    [
        lambda text: text.replace(",", "\t").replace("\n", "\t\r\n"),
        lambda text: (
            text.partition("\n")[0].replace(",", ";")
            + "\n"
            + text.partition("\n")[2].replace(",", ";").replace(".", ",")
        ),
        lambda text: "\ufeffBench results,,,\nDate,2024\n\n" + text.replace("\n", "\n,,\n"),
        lambda text: text + "Total,1,2,3,4,5\n\nmeasured on the bench\n",
        lambda text: text.replace("run 7,", "sum,") + "Total,,,,,5\n",
        lambda text: text.replace("energy (nJ)", " ENERGY (NJ) "),
    ],
)
def test_a_table_as_people_save_it_gives_the_same_fit(fit, change):
    assert fit(change(table()))["operations"] == fit(table())["operations"]


def test_the_unit_is_asked_for(fit):
    bare = table().replace("energy (nJ)", "energy")
    assert "--unit" in fit(bare, target="energy")
    assert fit(bare, "--unit", "uJ", target="energy")["operations"]["add.int"]["nj"] == pytest.approx(2000, rel=0.03)
    assert "another unit" in fit(table(), "--unit", "J")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (table(rows=5), "5 cases are too few"),
        (table().replace("energy (nJ)", "joules"), "no column 'energy (nJ)'"),
        (table().replace("run 3,", "run 3,-"), "cases.csv:5: add.int: -"),
        (table() + "run 120,1,2,,4,5\n", "cases.csv:122: call.virtual: a value is missing"),
        (table().replace("run 3,", "#3,#DIV/0!"), "cases.csv:5: add.int: '#DIV/0!"),
        (table().replace("local.write", "add.int"), "2 columns are called 'add.int'"),
    ],
    ids=range(6),
)
def test_a_bad_table_is_refused_and_nothing_is_written(fit, tmp_path, text, cause):
    assert cause in fit(text)
    assert not (tmp_path / "mine.json").exists()


def test_cpu_time_is_not_passed_off_as_measured(fit, tmp_path):
    fit(table().replace("energy", "time-derived energy"), target="time-derived energy (nJ)")
    assert load_model(str(tmp_path / "mine.json")).basis == "time-derived"


def test_a_base_model_supplies_the_other_prices(fit, tmp_path):
    fit(table(), "--base", "pixel-5", "--ignore", "local.write")
    model = load_model(str(tmp_path / "mine.json"))
    assert (model.price("add.int").basis, model.price("local.write").basis) == ("measured", "time-derived")
    assert all(price.source in model.sources for price in model.operations.values())


def test_operations_in_another_letter_case_are_priced_in_estimates(fit, tmp_path):
    assert fit(table().upper())["operations"] == fit(table())["operations"]
    fit(table().upper())
    assert load_model(str(tmp_path / "mine.json")).price("add.int").nj == pytest.approx(2, rel=0.05)


def test_a_row_of_sums_needs_no_label(fit):
    rows = np.array([line.split(",")[1:] for line in table().splitlines()[1:]], dtype=float)
    result = fit(table() + "," + ",".join(f"{each:.2f}" for each in rows.sum(axis=0)))
    assert (result["cases"], result["validation"]) == (120, fit(table())["validation"])
