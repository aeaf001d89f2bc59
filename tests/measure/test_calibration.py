import json
import textwrap
from dataclasses import replace

import numpy as np
import pytest

from energy_ls.cli.main import main
from energy_ls.core.errors import EnergyLsError
from energy_ls.measure.calibration.jvm import Workloads
from energy_ls.measure.calibration.measurements import read_measurements
from energy_ls.measure.calibration.observing import with_energies
from energy_ls.measure.meters.trace import EnergyTrace
from energy_ls.models.store import load_model
from tests.support import require_tool

COUNTED = """
    final class Counted extends Case {
        int field;
        void run() {
            for (int i = 0; i < 10; i++) {
                if (i == 8) break;
                if (i > 1 && i % 3 == 0) continue;
                field = i < 4 ? i * i : half(i);
            }
            int left = 3;
            do left--; while (left > 0);
            for (int each : new int[] {1, 2}) switch (each) { case 1: left ^= 1; case 2: left <<= 1; }
            result = Math.abs(new Counted().field);
        }
        static int half(int value) { return value / 2; }
    }
"""


def test_counts_are_those_of_the_run(tmp_path):
    require_tool("javac")
    counts = Workloads(tmp_path, {"Counted.java": textwrap.dedent(COUNTED).encode()}, ["Counted"]).count()["Counted"]
    expected = {
        "loop.turn": 9 + 3 + 2,
        "add.int": 8 + 2,
        "subtract.int": 3,
        "remainder.int": 6,
        "multiply.int": 3,
        "call.direct.inlined": 3 + 2,  # The constructor calls that of Case.
        "divide.int.power-of-two": 3,
        "field.write": 6,
        "branch": 9 + 8 + 8 + 6,
        "switch": 2,
        "bitwise.int": 1,
        "shift.int": 2,
        "allocate.object": 1,
        "java.lang.Math.abs": 1,
    }
    assert {name: counts.get(name) for name in expected} == expected


@pytest.fixture(scope="module")
def calibrated(tmp_path_factory):
    require_tool("javac")
    output = tmp_path_factory.mktemp("models")
    flags = ["--quick", "--coremark-score", "20000", "--window", "0.001", "--output", str(output)]
    assert main(["model", "calibrate", *flags]) == 0
    return output


def test_calibrating_writes_models_that_load(calibrated):
    desktop, phone = (load_model(str(calibrated / f"{name}.json")) for name in ("desktop", "pixel-5"))
    assert desktop.validation.cases > 200
    assert desktop.price("call.interface.polymorphic").nj > 0
    ratio = phone.price("call.interface.polymorphic").nj / desktop.price("call.interface.polymorphic").nj
    assert ratio == pytest.approx(20000 * 47.9e-6 / 14.2, rel=0.01)
    assert not (calibrated / "this-machine.json").exists()


def test_a_simulated_meter_gives_back_its_own_prices(calibrated, tmp_path):
    """The meter charges 1 nJ for every operation that is not a library call, and 7 nJ for a multiplication."""
    kept = calibrated / "measurements" / "java.json"
    steps = []
    for case in read_measurements(kept).cases:
        prices = {name: 0 if name.endswith("library") else 7 if name == "multiply.int" else 1 for name in case.counts}
        joules = sum(prices[name] * count for name, count in case.counts.items()) / 1e9
        for start, end, runs in case.windows:
            times = np.linspace(start, end, 12)
            steps += zip(times, [0, *[joules * runs / 11] * 11], strict=True)
    times, used = np.array(sorted(steps)).T
    rows = (f"{time:.7f},{total:.12f}\n" for time, total in zip(times, np.cumsum(used), strict=True))
    (tmp_path / "log.csv").write_text("time (s),energy (J)\n" + "".join(rows))
    flags = ["--from", kept, "--power-log", tmp_path / "log.csv", "--output", tmp_path]
    assert main(["model", "calibrate", *map(str, flags)]) == 0
    model = load_model(str(tmp_path / "this-machine.json"))
    assert model.basis == "measured"
    assert (model.price("multiply.int").nj, model.price("field.read").nj) == pytest.approx((7, 1), rel=0.02)


def test_a_meter_that_is_too_slow_or_stops_early_is_refused(calibrated):
    measurements = read_measurements(calibrated / "measurements" / "java.json")
    start = min(each.windows[0][0] for each in measurements.cases)
    slow = EnergyTrace(start + np.arange(100.0), np.arange(100.0), "measured", "the meter")
    with pytest.raises(EnergyLsError, match="--window 8"):
        with_energies(measurements, slow)
    with pytest.raises(EnergyLsError, match="has no energy for"):
        with_energies(measurements, replace(slow, times=start + np.arange(100.0) / 1e5))


def test_a_missing_jdk_or_a_wrong_file_is_named(tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.delenv("JAVA_HOME", raising=False)
    (tmp_path / "other.json").write_text(json.dumps({"format": 1}))
    for flags, cause in (
        (["--quick"], "needs a JDK"),
        (["--from", str(tmp_path / "other.json")], "not a measurements file"),
        (["--libgdx", str(tmp_path / "other.json")], "not a jar"),
        (["--coremark-score", "0"], "not above zero"),
    ):
        assert main(["model", "calibrate", "--output", str(tmp_path), *flags]) == 2
        assert cause in capsys.readouterr().err
