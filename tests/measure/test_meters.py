import time
from pathlib import Path

import pytest

from energy_ls.core.errors import EnergyLsError
from energy_ls.measure.meters.rapl import RaplRecorder, rapl_is_readable

RANGE = 10_000_000
DOMAINS = {
    "intel-rapl:0": "package-0",
    "intel-rapl:0:0": "core",
    "intel-rapl:0:1": "dram",
    "intel-rapl:1": "psys",
    "intel-rapl-mmio:0": "package-0",
}


@pytest.fixture
def powercap(tmp_path):
    for directory, name in DOMAINS.items():
        (tmp_path / directory).mkdir()
        (tmp_path / directory / "name").write_text(f"{name}\n")
        (tmp_path / directory / "max_energy_range_uj").write_text(f"{RANGE}\n")
    set_counters(tmp_path, 9_000_000)
    return tmp_path


def set_counters(root, microjoules):
    for directory in DOMAINS:
        (root / "staged").write_text(f"{microjoules % RANGE}\n")
        (root / "staged").replace(root / directory / "energy_uj")


def test_rapl_adds_package_and_memory_across_wrap_arounds(powercap):
    recorder = RaplRecorder(powercap)
    for used in range(0, 30_000_001, 6_000_000):
        set_counters(powercap, 9_000_000 + used)
        time.sleep(0.001)
        recorder.sample()
    trace = recorder.trace()
    assert (trace.total_joules, trace.basis) == (60, "measured")
    assert "package-0 + dram" in trace.label


def test_rapl_covers_what_runs_while_it_is_open(powercap):
    with RaplRecorder(powercap) as recorder:
        start = time.time()
        set_counters(powercap, 11_000_000)
        end = time.time()
    assert recorder.trace().total_joules == 4
    assert recorder.trace().nanojoules(start, end) is not None


def test_rapl_says_how_to_get_permission(powercap, monkeypatch):
    # Tests may run as root, whom no mode keeps out.
    read_text = Path.read_text

    def guarded(path, **options):
        if path.name == "energy_uj":
            raise PermissionError(13, "Permission denied")
        return read_text(path, **options)

    assert rapl_is_readable(powercap)
    monkeypatch.setattr(Path, "read_text", guarded)
    assert not rapl_is_readable(powercap)
    with pytest.raises(EnergyLsError, match=r"only by root.*chmod a\+r"):
        RaplRecorder(powercap)


def test_rapl_that_is_missing_or_dead_is_refused(powercap):
    with pytest.raises(EnergyLsError, match="no RAPL package counter"):
        RaplRecorder(powercap / "elsewhere")
    with RaplRecorder(powercap) as recorder:
        pass
    with pytest.raises(EnergyLsError, match="did not move"):
        recorder.trace()
