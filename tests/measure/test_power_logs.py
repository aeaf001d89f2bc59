import time
import tracemalloc
from datetime import UTC, datetime

import pytest

from energy_ls.core.errors import EnergyLsError
from energy_ls.measure.meters.power_log import LogOptions, read_power_log

# 1.5 W for a second, then 2.5 W for a second.
CLEAN = "time (s),power (W)\n0,9\n1,1.5\n2,2.5\n"
NOON = datetime(2024, 2, 1, 12).timestamp()


@pytest.fixture
def read(tmp_path):
    def reading(text, run=None, **options):
        (tmp_path / "log.csv").write_bytes(text if isinstance(text, bytes) else text.encode())
        return read_power_log(tmp_path / "log.csv", LogOptions(**options), run)

    return reading


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.upper(),
        CLEAN.replace(",", ";").replace(".", ","),
        CLEAN.replace(",", "\t"),
        CLEAN.replace("\n", "\n\n,\n"),
        "Bench log, phone A\nRate,5000\n\n" + CLEAN + "\nTotal,4\nExported by the meter, version two, today\n",
        CLEAN + "3",
        CLEAN.replace("1,1.5", "time (s),power (W)\n1,1.5"),
        '"time (s)","power (W)"\n"0","9"\n"1","1,5"\n"2","2,5"\n',
        "time (s),power (W)\n,-\n0,9\n1,1.5\n2,2.5\n",
        "time,power\nms,mW\n0,9\n1000,1500\n2000,2500\n",
        "time_ms;power_mW\n0;9\n1.000;1.500,0\n2.000;2.500,0\n",
        "timeMs,powerMw\n0,9\n1000,1500\n2000,2500\n",
        "time ms,Power (M W)\n0,9\n1000,1500\n2000,2500\n",
        "t [s],current [µA],voltage [mV]\n0,0,4000\n1,-375000,4000\n2,-625000,4000\n",
        "time (s),energy (J)\n0,10\n1,11.5\n2,14\n",
        "time (s),power (W)\n0,9\n1,1\n1,2\n2,2.5\n",
        "Time (ms),Main Avg Power (mW),Main Max Power (mW)\n0,00,9,000,9,000\n"
        "1000,00,1500,000,8,0\n2000,00,2500,000,8,0\n",
        "Date,CPU Utilization,Total Power,CPU Power\n2024-02-01 12:00:00,0.1,9,1\n2024-02-01 12:00:01,0.1,1.5,1\n"
        "2024-02-01 12:00:02,0.1,2.5,1\n",
        "Timestamp,BATTERY_PROPERTY_CURRENT_NOW,EXTRA_VOLTAGE\n1706788800000,99999,4000\n1706788801000,375000,4000\n"
        "1706788802000,625000,4000\n",
        "System Time,Elapsed Time (sec),Processor Power_0(Watt),Cumulative Processor Energy_0(Joules),"
        "Cumulative Processor Energy_0(mWh),Cumulative IA Energy_0(Joules)\n"
        "23:59:59:500,  1.000, 1.5, 1.500, 0.417, 1\n00:00:00:500,  2.000, 2.5, 4.000, 1.111, 2\n\nTotal (sec) = 2\n",
    ],
)
def test_every_form_gives_the_same_energy(read, text):
    trace = read(text)
    assert (trace.total_joules, trace.end - trace.start) == pytest.approx((4, 2))
    assert trace.nanojoules(trace.start + 0.5, trace.start + 1.5) == pytest.approx(2e9)


@pytest.mark.parametrize(
    ("text", "cause", "answer"),
    [
        ("time (s),power\n0,9\n1,1500\n2,2500\n", "unit of 'power'", {"units": ["mW"]}),
        ("time,power (W)\n0,9\n1000,1.5\n2000,2.5\n", "unit of 'time'", {"units": ["ms"]}),
        ("time (s),current (A)\n0,9\n1,0.375\n2,0.625\n", "--log-volts", {"volts": 4}),
        ("time (s);power (W)\n0;9\n1;1,500\n2;2,500\n", "--decimal", {"decimal": ","}),
        ("time (s),cpu (W),gpu (W)\n0,9,9\n1,1.5,0\n2,2.5,0\n", "--log-column", {"column": "CPU (w)"}),
        ("time (s),current (µA)\n0,9\n1,375000\n2,625000\n".encode("cp1252"), "unit", {"units": ["uA"], "volts": 4}),
        (
            "Timestamp,BATTERY_PROPERTY_CURRENT_NOW,EXTRA_VOLTAGE\n1706788800000,99,4000\n1706788801000,375,4000\n"
            "1706788802000,625,4000\n",
            "unit of 'BATTERY_PROPERTY_CURRENT_NOW'",
            {"units": ["mA"]},
        ),
    ],
)
def test_what_is_ambiguous_is_asked_for(read, text, cause, answer):
    with pytest.raises(EnergyLsError, match=cause):
        read(text)
    assert read(text, **answer).total_joules == pytest.approx(4)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "is empty"),
        ("time (s),power (W)\n", "not a table"),
        ("time (s),power (W)\n0,1 W\n1,2 W\n", "holds no plain numbers"),
        ("Date,CPU Utilization,CPU Power\n45188.79858,0.1,2\n45188.79859,0.1,2\n", "spreadsheet"),
        (CLEAN.encode("utf-16"), "UTF-16"),
        ("app,energy_joules,duration_ms\na,1,2\nb,3,4\n", "no column of times"),
        ("time (s),heat\n0,1\n1,2\n", "no column of power"),
        (CLEAN.replace("1.5", "nan"), "log.csv:3: 'nan' is not a number"),
        (CLEAN + "1,2\n", "log.csv:5: the time goes back"),
        (CLEAN + "3,2,5\n", "log.csv:5: 3 values"),
        (CLEAN.replace("1.5", "-1.5"), "changes sign"),
        ("time (s),energy (J)\n0,3\n1,1\n", "no running total"),
        ("time (s),elapsed (s),energy (J)\n0,1e308,1\n1,1,2\n", "in the first row: '1e308' is too large"),
    ],
)
def test_what_is_no_power_log_is_refused_with_the_cause(read, text, cause):
    with pytest.raises(EnergyLsError, match=cause):
        read(text)


@pytest.mark.parametrize(
    "stamp",
    ["2024-02-01T12:00:0{}", "01/02/2024 12:00:0{}", "2/1/2024 12:00:0{} PM", "12:00:0{}:000", "1 Feb 2024 12:00:0{}"],
)
def test_a_log_is_put_on_the_clock_of_the_run(read, stamp):
    text = "time,power (W)\n" + "".join(f"{stamp.format(second)},2\n" for second in range(3))
    assert read(text, run=(NOON, NOON + 1)).start == NOON


def test_a_zone_is_honoured(read):
    trace = read("time,power (W)\n2024-02-01T13:00:00+01:00,1\n2024-02-01T12:00:01Z,1\n")
    assert (trace.start, trace.total_joules) == (datetime(2024, 2, 1, 12, tzinfo=UTC).timestamp(), 1)


@pytest.fixture
def in_new_york(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setenv("TZ", "EST5")
        time.tzset()
        yield
    time.tzset()


@pytest.mark.parametrize(
    ("header", "stamp"),
    [
        ('"Wall-clock time (UTC)"', "2026-07-01 12:00:0{}.000"),
        ("timestamp_utc", "2026-07-01T12:00:0{}"),
        ("timeUtc", "12:00:0{}"),
        ("UTC", "2026-07-01 12:00:0{}"),
        ("Date (GMT),Time", "2026-07-01,12:00:0{}"),
        ("Time (UTC+2)", "2026-07-01 14:00:0{}"),
        ("Time [GMT-03:30]", "2026-07-01 08:30:0{}"),
        ("Time (UTC)", "2026-07-01 13:00:0{}+01"),
        ("Time", "2026-07-01 13:00:0{} GMT+0100"),
        ("Outcome time", "2026-07-01 07:00:0{}"),
    ],
)
def test_a_zone_in_the_name_of_a_column_is_honoured(read, in_new_york, header, stamp):
    noon = datetime(2026, 7, 1, 12, tzinfo=UTC).timestamp()
    rows = "".join(f"{stamp.format(second)},0.25,4.0,{second}.0\n" for second in range(3))
    trace = read(
        f'{header},"Arc Main Current (A)","Arc Main Voltage (V)","Arc Main Energy (J)"\n{rows}', (noon, noon + 2)
    )
    assert (trace.start, trace.total_joules) == (noon, 2)


def monsoon_log(step, header="Time(ms),Main(mA),Main Voltage(V),", readings="250.0,4.0,", repeats=1):
    return f"{header}\n" + "".join(f"{round(at * step, 6)},{readings}\n" * repeats for at in range(1001))


@pytest.mark.parametrize(
    "text",
    [
        monsoon_log(0.002),
        monsoon_log(0.002).lower(),
        monsoon_log(0.002, repeats=3),
        monsoon_log(0.002, "Time (ms),Main (mA),Main Voltage (V)"),
        monsoon_log(0.002, "Time（ms）,Main（mA）,Main Voltage（V）,Note", "250,4,idle"),
        monsoon_log(0.002, "Time(ms),Main(mA),USB(mA),Aux(mA),Main Voltage(V),USB Voltage(V),", "250,9,9,4,5,"),
    ],
    ids=["plain", "lower case", "a stamp for each packet", "retyped", "annotated", "every channel"],
)
def test_monsoons_library_writes_seconds_under_milliseconds(read, text):
    trace = read(text)
    assert trace.total_joules == pytest.approx(2)
    assert trace.label.endswith(" read as s)")


def test_only_monsoons_header_is_doubted(read):
    with pytest.raises(EnergyLsError, match="--log-unit s or --log-unit ms"):
        read(monsoon_log(0.2))
    assert [read(monsoon_log(0.2), units=[each]).total_joules for each in ("s", "ms")] == pytest.approx([200, 0.2])
    assert read(monsoon_log(0.002), units=["ms"]).total_joules == pytest.approx(0.002)
    assert read(monsoon_log(0.002, "Time(ms),Current(mA),Voltage(V)")).total_joules == pytest.approx(0.002)
    assert read(monsoon_log(0.2, "Time (ms),Main (mA),Main Voltage (V)")).total_joules == pytest.approx(0.2)


@pytest.mark.parametrize(
    ("text", "unit", "label"),
    [
        (CLEAN.replace("(s)", "(ms)"), "s", "power (W); time (ms) read as s"),
        (CLEAN.replace("(W)", "(mW)"), "W", "power (mW); power (mW) read as W"),
        (CLEAN, "W", "power (W)"),
        ("time (s),energy (J),energy (mJ)\n0,0,0\n2,4,4000\n", "mJ", "energy (J)"),
        ("time,elapsed (s),energy (J)\n1000,1,1.5\n2000,2,4\n", "ms", "energy (J)"),
    ],
)
def test_a_given_unit_overrules_the_header_and_the_label_says_so(read, text, unit, label):
    trace = read(text, units=[unit])
    assert (trace.total_joules, trace.end - trace.start, trace.label) == (4, 2, f"log.csv ({label})")


def test_a_log_that_counts_from_zero_needs_its_start(read):
    run = (NOON, NOON + 2)
    with pytest.raises(EnergyLsError, match="--log-start"):
        read(CLEAN, run)
    assert read(CLEAN, run, start="run").nanojoules(*run) == pytest.approx(4e9)
    assert read(CLEAN, run, start="2024-02-01 12:00:00", offset=-1).nanojoules(NOON, NOON + 1) == pytest.approx(2.5e9)
    with pytest.raises(EnergyLsError, match=r"misses the run: it starts \+3,600 s"):
        read(CLEAN, run, start="2024-02-01 13:00:00")


def test_what_was_not_recorded_is_unknown(read):
    trace = read(CLEAN + "100,7\n101,1\n")
    assert trace.total_joules == 5
    assert [trace.nanojoules(*each) for each in ((-1, 1), (1, 50), (100, 102), (100, 101))] == [None, None, None, 1e9]


def test_a_log_is_streamed(tmp_path):
    rows = 20_000
    log = tmp_path / "long.csv"
    log.write_text("time (ms),power (W),note\n" + "".join(f"{at},2,{'x' * 400}\n" for at in range(rows + 1)))
    tracemalloc.start()
    try:
        total = read_power_log(log).total_joules
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert total == pytest.approx(40)
    assert peak < log.stat().st_size / 3


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ("1798188797600,2\n1798188797620,2", "thousands of years ahead"),
        ("0,2\n1,2e12", "more than a gigawatt"),
        ("0,2\n1,1e308\n2,2", ":3: '1e308' is too large"),
    ],
)
def test_impossible_figures_are_refused(read, rows, cause):
    with pytest.raises(EnergyLsError, match=cause):
        read(f"time (s),power (W)\n{rows}\n")
