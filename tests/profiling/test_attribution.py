import numpy as np
import pytest

from benchmarks.profiling.simulated_meter import MODEL, MS, OUTLIERS, STARTED, Simulation, score
from energy_ls.core.errors import EnergyLsError
from energy_ls.measure.meters.trace import EnergyTrace
from energy_ls.measure.profiling.activity import activity_of
from energy_ls.measure.profiling.attribution import attribute
from energy_ls.measure.profiling.plan import FIRST_SITE, OWN_CODE
from energy_ls.measure.profiling.recording import Recording
from energy_ls.measure.profiling.summary import summarise
from energy_ls.measure.profiling.tails import RADIOS, tail_energy
from tests.profiling.support import instrumented_copy
from tests.support import write_files

SOURCE = """
    import java.net.*;
    class A {
        static int first(int n) { return n * n; }
        static int second(int n) { return n * n; }
        static int third(int n) { return n * n; }
        void one(DatagramSocket s, DatagramPacket p) throws Exception { s.send(p); }
        void other(DatagramSocket s, DatagramPacket p) throws Exception { s.send(p); }
    }"""
WINDOWS, WINDOW = 100, 20 * MS
WATTS = MODEL.parameters["watts"]


@pytest.fixture(scope="module")
def plan(tmp_path_factory):
    directory = tmp_path_factory.mktemp("plan")
    write_files(directory / "tree", {"A.java": SOURCE})
    return instrumented_copy(directory / "tree", directory / "copy")


def recording_of(counts, nanoseconds, pieces=()):
    """`counts` is windows by the first three methods, which take `nanoseconds` a call."""
    paths = [(window, 0, routine, 0, count) for window, row in enumerate(counts) for routine, count in enumerate(row)]
    own = [(at, 0, OWN_CODE, at * WINDOW, (at + 1) * WINDOW, cpu) for at, cpu in enumerate(counts @ nanoseconds)]
    ends = np.arange(1, len(counts) + 1) * WINDOW
    return Recording(STARTED, ends, {0: "main"}, np.array(paths), np.array([*own, *pieces]))


def profile_of(recording, plan, *meter):
    profile = summarise(attribute(recording, plan, MODEL, *meter), recording, plan, MODEL)
    return profile, {each.name: each for each in profile.methods}


def varied_counts():
    return np.random.default_rng(0).integers(1000, 100_000, (WINDOWS, 3))


def test_a_simulated_meter_gives_back_its_known_truth():
    found = score(Simulation(seed=0, windows=2500), period_ms=5)
    assert found.r_squared >= 0.95
    assert found.total_error <= 0.05
    assert found.worst_call_error <= 0.05
    assert (found.outliers_found, found.false_outliers) == (OUTLIERS, 0)


def test_code_that_the_model_takes_for_equal_gets_what_it_really_cost(plan):
    counts = varied_counts()
    profile, methods = profile_of(recording_of(counts, [2, 40, 10]), plan)
    for name, nanoseconds in {"A.first": 2, "A.second": 40, "A.third": 10}.items():
        assert methods[name].nj / methods[name].calls == pytest.approx(nanoseconds * WATTS, rel=0.02)
        assert not methods[name].too_little_data
    assert (profile.basis, profile.how) == ("time-derived", "from CPU time")


def test_methods_that_always_run_together_are_marked(plan):
    counts = varied_counts()
    counts[:, 1] = counts[:, 0]
    _, methods = profile_of(recording_of(counts, [2, 40, 10]), plan)
    assert [methods[f"A.{each}"].too_little_data for each in ("first", "second", "third")] == [True, True, False]
    assert (methods["A.first"].nj + methods["A.second"].nj) / counts[:, 0].sum() == pytest.approx(42 * WATTS, rel=0.02)


def test_a_short_run_claims_no_fit(plan):
    profile, methods = profile_of(recording_of(varied_counts()[:2], [2, 40, 10]), plan)
    assert (profile.quality.r_squared, profile.quality.total_error) == (None, None)
    assert all(each.too_little_data for each in methods.values())


def test_a_meter_that_misses_part_of_the_run_is_filled_in_and_says_so(plan):
    counts = varied_counts()
    recording, spent = recording_of(counts, [2, 40, 10]), counts @ [2, 40, 10]
    times = STARTED + np.arange(WINDOWS * 10 + 1) * WINDOW / 1e10
    joules = np.concatenate([[0], np.cumsum(np.repeat(spent + 0.2 * WINDOW, 10))]) / 1e10
    profile, _ = profile_of(recording, plan, EnergyTrace(times[:801], joules[:801], "measured", "a simulated meter"))
    assert profile.quality.unmetered == 20
    assert profile.totals.code_nj == pytest.approx(spent.sum(), rel=0.01)
    assert profile.totals.idle_nj == pytest.approx(0.2 * WINDOW * WINDOWS, rel=0.01)
    with pytest.raises(EnergyLsError, match="no energy for the time of the run"):
        profile_of(recording, plan, EnergyTrace(times + 60, joules, "measured", "a simulated meter"))


def test_a_tail_belongs_to_the_call_before_it_until_the_next_one(plan):
    calls = [(5, 0, FIRST_SITE, 100 * MS, 110 * MS, 0), (10, 0, FIRST_SITE + 1, 210 * MS, 215 * MS, 0)]
    recording = recording_of(varied_counts(), [1, 1, 1], calls)
    bounds = np.arange(WINDOWS + 1) * WINDOW / 1e9
    tails = tail_energy(recording, plan, activity_of(recording, plan), RADIOS["wifi"], bounds)
    assert tails.sum(axis=0)[FIRST_SITE:] == pytest.approx([0.1 * 0.403e9, 0.25 * 0.403e9])
    assert np.flatnonzero(tails.sum(axis=1)).tolist() == list(range(5, 24))
