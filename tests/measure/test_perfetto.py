import gzip
import json
import random
import tracemalloc

import pytest

from energy_ls.core.errors import EnergyLsError
from energy_ls.measure.meters.log_options import LogOptions
from energy_ls.measure.meters.power_log import read_power_log
from tests.measure import perfetto_traces as p
from tests.support import missing, run_cli

EPOCH, BOOT = 1_700_000_000, 5_000
RUN = (EPOCH + 1, EPOCH + 9)
CLOCKS = p.snapshot({p.BOOTTIME: BOOT, p.MONOTONIC: 40, p.REALTIME: EPOCH})
NAMES = p.descriptors({0: ("S2M_VDD_CPUCL2", "CPU(BIG)"), 1: ("S4M_VDD_CPUCL0", "CPU(LITTLE)"), 7: ("G3D", "GPU")})
# 0.5, 0.25 and 1 W for ten seconds, on top of what was used since boot.
READINGS = [p.energies(BOOT + s, {0: 900 + s / 2, 1: 70 + s / 4, 7: 3e4 + s}) for s in range(11)]
RAILS = [CLOCKS, NAMES, *READINGS]
WHOLE = b"".join(RAILS)


@pytest.fixture
def read(tmp_path):
    def read(packets, run=RUN, name="trace", **options):
        (tmp_path / name).write_bytes(b"".join(packets))
        return read_power_log(tmp_path / name, LogOptions(**options), run)

    return read


def drain(**counters):
    """Ten seconds of a battery's counters, each a constant or a function of the second."""
    at = [{name: each(s) if callable(each) else each for name, each in counters.items()} for s in range(11)]
    return [CLOCKS, *(p.battery(BOOT + s, **values) for s, values in enumerate(at))]


@pytest.mark.parametrize(
    "packets",
    [
        RAILS,
        RAILS[::-1],
        [CLOCKS, *READINGS],
        [*RAILS, *READINGS],
        [p.deflated(RAILS[:5]), p.deflated(RAILS[5:])],
        [gzip.compress(WHOLE)],
        [p.packet(p.field(1, bytes(range(256)) * 999)), p.packet(), *RAILS, *drain(current=9**6, voltage=4_000_000)],
    ],
    ids=["plain", "out of order", "no descriptors", "repeated", "deflated", "gzipped", "among other data"],
)
def test_rails_are_added_on_the_wall_clock(read, packets):
    trace = read(packets)
    assert (trace.start, trace.end, trace.total_joules) == pytest.approx((EPOCH, EPOCH + 10, 17.5), abs=1e-5)
    assert trace.nanojoules(EPOCH + 1.5, EPOCH + 3.5) == pytest.approx(3.5e9)
    assert not trace.warnings


def test_zstandard_packets(read):
    try:
        import zstandard
    except ImportError:
        missing("zstandard is not installed")
    compressed = zstandard.compress(WHOLE)
    assert read([p.packet(p.field(133, compressed))]).total_joules == pytest.approx(17.5)
    with pytest.raises(EnergyLsError, match="damaged"):
        read([p.packet(p.field(133, compressed[:-9]))])


@pytest.mark.parametrize(("names", "joules"), [("g3d", 10), ("CPU", 7.5), ("cpu(big), gpu", 15), ("gpu,G3D", 10)])
def test_rails_are_chosen_by_name_or_subsystem(read, names, joules):
    assert read(RAILS, column=names).total_joules == pytest.approx(joules)


def test_rails_read_at_different_times_count_while_all_are_recorded(read):
    late = [p.energies(BOOT + s + 0.5, {9: 2 * s}) for s in range(11)]
    assert read([*RAILS, *late]).total_joules == pytest.approx(9.5 * 3.75)
    brief = read([*RAILS, *late[:4]])
    assert brief.total_joules == pytest.approx(3 * 3.75)
    assert "rail 9 covers only 3 s" in brief.warnings[0]


def test_a_counter_that_starts_again_leaves_a_gap(read):
    trace = read([CLOCKS, *(p.energies(BOOT + s, {0: 100 + s if s < 5 else s - 5, 1: s}) for s in range(11))])
    assert trace.gaps == [(EPOCH + 4, EPOCH + 5)]
    assert trace.total_joules == pytest.approx(18)
    assert "starts again" in trace.warnings[0]


def test_the_clock_is_taken_as_it_was_when_the_run_began(read):
    stepped = [*RAILS, p.snapshot({p.BOOTTIME: BOOT + 5, p.REALTIME: EPOCH + 105})]
    assert read(stepped).start == EPOCH
    assert read(stepped, run=(EPOCH + 106, EPOCH + 109)).start == EPOCH + 100
    assert "clock was set by 100 s" in read(stepped).warnings[0]
    assert read(RAILS[1:], start="run").start == RUN[0]


def test_readings_on_another_clock_are_converted(read):
    counters = {"current": 250_000, "voltage": 4_000_000}
    named = [p.battery(40 + s, p.field(58, p.MONOTONIC), **counters) for s in range(11)]
    defaults = p.packet(p.field(10, 2), p.field(59, p.field(58, p.MONOTONIC)))
    implied = [defaults, *(p.battery(40 + s, p.field(10, 2), **counters) for s in range(11))]
    assert read([CLOCKS, *named]).start == read([CLOCKS, *implied]).start == EPOCH


@pytest.mark.parametrize(
    ("packets", "options", "joules"),
    [
        (drain(current=250_000, voltage=4_000_000), {}, 10),
        (drain(current=-250_000, voltage=4_000, charge=lambda s: 2_000_000 - 1000 * (s // 6)), {}, 10),
        (drain(current=-250, voltage=4_000_000), {"units": ["mA"]}, 10),
        (drain(current=0, average=250_000), {"volts": 4}, 10),
        (drain(charge=lambda s: 2_000_000 - 100 * (s // 2), voltage=4_000_000), {}, 400 * 3600e-6 * 4),
        (drain(energy=lambda s: 9_000_000 - 500 * s), {}, 4500 * 3600e-6),
        ([*drain(name="a", current=250_000), *drain(name="b", current=500_000)], {"volts": 4}, 30),
        ([*RAILS, *drain(current=250_000, voltage=4_000_000)], {"column": "Battery"}, 10),
    ],
)
def test_battery_counters(read, packets, options, joules):
    assert read(packets, **options).total_joules == pytest.approx(joules)


@pytest.mark.parametrize(
    ("packets", "options", "cause"),
    [
        ([CLOCKS, NAMES], {}, "no power rails and no battery counters"),
        ([], {"name": "empty.pftrace"}, "is empty"),
        (RAILS, {"column": "battery"}, "has no battery counters"),
        (RAILS, {"column": "modem"}, r"no rail or subsystem 'modem'.*G3D \(GPU\)"),
        (RAILS[:3], {}, "record for longer"),
        (RAILS[1:], {}, "no clock snapshot.*--log-start"),
        ([CLOCKS, NAMES[:-4]], {}, "truncated"),
        ([*RAILS[:4], b"\x00" * 9, *RAILS[4:]], {}, "damaged after 4 packets: byte 0x00"),
        ([*RAILS, p.packet(b"\xc2\x02\x7f")], {}, "damaged after 13 packets: a packet cannot be decoded"),
        ([*RAILS, b"\n\xff\xff\xff\xff\x7f"], {}, "limit of 256 MiB"),
        ([CLOCKS, p.packet(p.field(50, b"nonsense"))], {}, "damaged after 1 packet:"),
        ([CLOCKS, p.deflated([WHOLE[:-3]])], {}, "damaged.*compressed packets end"),
        ([b"\x00\x01", WHOLE], {"name": "a.perfetto-trace"}, "damaged at its start"),
        ([*RAILS, p.energies(BOOT + 4.5, {0: 1})], {}, "S2M_VDD_CPUCL2 jumps up and down"),
        (drain(current=250, voltage=4_000_000), {}, "--log-unit mA"),
        (drain(current=250_000), {}, "--log-volts"),
        (drain(current=lambda s: (s - 4) * 90_000, voltage=4_000_000), {}, "changes sign"),
        (drain(current=250_000, voltage=4_000_000, charge=lambda s: 2_000_000 + s), {}, "was charging"),
        (drain(current=0, voltage=4_000_000), {}, "show no use"),
    ],
)
def test_what_cannot_be_read_is_refused_with_the_cause(read, packets, options, cause):
    with pytest.raises(EnergyLsError, match=cause):
        read(packets, **options)


def test_a_truncated_trace_gives_what_it_holds_and_says_so(tmp_path):
    (tmp_path / "cut").write_bytes(WHOLE[:-5])
    result = run_cli("model", "log", tmp_path / "cut", "--format", "json")
    report = json.loads(result.stdout)
    assert "truncated" in result.stderr
    assert "truncated" in report["source"]
    assert (report["seconds"], report["nj"]) == (9, 15.75e9)
    assert report["parts"][2] == {"name": "G3D (GPU)", "nj": 9e9}


def test_any_damage_gives_rising_energy_or_a_message(read):
    chance, outcomes = random.Random(0), set()
    for _ in range(400):
        damaged = bytearray(chance.choice([WHOLE, b"".join(drain(current=250_000, voltage=4_000_000, charge=9))]))
        damaged[chance.randrange(len(damaged))] = chance.randrange(256)
        try:
            trace = read([damaged[: chance.choice([None, chance.randrange(len(damaged))])]], run=None)
        except EnergyLsError:
            outcomes.add("refused")
        else:
            outcomes.add("read")
            assert trace.total_joules >= 0
            assert trace.end > trace.start
    assert outcomes == {"read", "refused"}


def test_a_long_trace_is_streamed(read, tmp_path):
    read(RAILS)
    (tmp_path / "long").write_bytes(WHOLE + p.packet(p.field(1, bytes(50_000))) * 400)
    tracemalloc.start()
    try:
        assert read_power_log(tmp_path / "long").total_joules == pytest.approx(17.5)
        assert tracemalloc.get_traced_memory()[1] < 1_000_000
    finally:
        tracemalloc.stop()


def test_a_table_that_begins_with_an_empty_line_is_no_trace(read):
    assert read([b"\ntime (s),power (W)\n0,2\n1,2\n"], run=None).total_joules == 2
