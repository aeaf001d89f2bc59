import gzip
import json
import os
import random
import shutil
import signal
import subprocess
import sys
import zipfile

import numpy as np
import pytest

from energy_ls.cli.main import main
from energy_ls.core.errors import EnergyLsError
from energy_ls.measure.flight.metering import metering
from energy_ls.measure.flight.recording import read_jvm_recording
from energy_ls.measure.flight.sampled_run import SAMPLES_FORMAT, SampledRun, Spans, load_samples
from energy_ls.measure.meters.trace import EnergyTrace
from energy_ls.models.store import load_model
from energy_ls.report.profile_views import profiled_lines
from tests.profiling.support import compiled, copied, hover_on, known_shares, method_energies
from tests.support import QUICK, contents, load_snapshot, require_tool, run_cli, write_files

RECORDING, SAMPLES = ".energy-ls/recordings/jvm-1.jfr", ".energy-ls/samples.json"


@pytest.fixture(scope="module")
def first_run(tmp_path_factory):
    tree = copied("shares", tmp_path_factory.mktemp("a run"))
    with zipfile.ZipFile(tree / "shares.jar", "w") as jar:
        jar.writestr("META-INF/MANIFEST.MF", "Main-Class: Shares\n")
        jar.write(compiled(tree) / "Shares.class", "Shares.class")
    before = contents(tree)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("JAVA_TOOL_OPTIONS", QUICK)
        patch.setenv("JDK_JAVA_OPTIONS", "-Dmine=1")
        command = require_tool("java"), "-XshowSettings:properties", "-jar", "shares.jar", 3, 120
        result = run_cli("profile", "run", "--cpu-time", "--format", "json", "--period", 5, "--", *command, cwd=tree)
    assert result.returncode == 0, result.stderr
    return tree, result, before


@pytest.fixture
def tree(first_run, tmp_path, monkeypatch):
    shutil.copytree(first_run[0], tmp_path / "tree")
    monkeypatch.chdir(tmp_path / "tree")
    return tmp_path / "tree"


def test_each_share_is_within_five_points_of_what_the_program_clocked(first_run):
    found, known = json.loads(first_run[1].stdout), known_shares(first_run[1].stderr)
    energies = method_energies(found)
    assert len(known) == 5
    assert {name: energies[name] / sum(energies.values()) for name in known} == pytest.approx(known, abs=0.05)
    assert found["threads"]["second"] / sum(found["threads"].values()) == pytest.approx(0.2, abs=0.05)
    assert found["sampling"]["cpu_seconds"] == pytest.approx(3 * 10 * 0.120, rel=0.15)


def test_nothing_is_copied_and_the_users_options_hold(first_run):
    tree, result, before = first_run
    added = {RECORDING, SAMPLES, ".energy-ls/.gitignore", ".energy-ls/profile.json"}
    assert {name: content for name, content in contents(tree).items() if name not in added} == before
    assert f"JAVA_TOOL_OPTIONS: {QUICK}\n" in result.stderr
    assert "mine = 1" in result.stderr
    assert "Started recording" not in result.stderr
    assert [each["name"] for each in json.loads(result.stdout)["sampling"]["jvms"]] == ["shares.jar"]


def test_library_time_goes_to_the_line_that_called(first_run):
    found = json.loads(first_run[1].stdout)
    sort = next(each for each in found["methods"] if each["name"] == "Shares.sort")
    line = max(sort["lines"], key=lambda each: each["nj"])
    assert "Arrays.sort" in (first_run[0] / "Shares.java").read_text().splitlines()[line["line"] - 1]
    assert line["library_nj"] > 0.9 * sort["nj"]
    assert (line["count"], sort["calls"], found["operations"]["java.util.Arrays.sort"]["count"]) == (None, None, None)
    whole = found["totals"]["code_nj"] + found["totals"]["library_nj"]
    assert sum(each["nj"] for method in found["methods"] for each in method["lines"]) == pytest.approx(whole, rel=1e-4)


def test_a_recording_gives_the_same_report_as_its_run(first_run, tree, report):
    assert json.loads(report("--jfr", RECORDING, "--format", "json")) == json.loads(first_run[1].stdout)


def test_every_format_says_that_it_has_samples_and_shows_the_source_that_ran(tree, report):
    (tree / "Shares.java").write_text("class Changed {}")
    text, page = report("--by", "line", "--by", "thread"), report("--format", "html")
    assert all("samples of CPU time, not counts" in each and "never ran" not in each for each in (text, page))
    assert "Arrays.sort(numbers);" in text
    assert "By thread (from sampled CPU time)" in text


def test_the_editor_shows_samples(tree):
    hover = hover_on(tree, "Shares.java", "Arrays.sort(numbers)")
    assert all(each in hover for each in ("this line took", "samples of CPU time", "inside library calls"))
    lines = profiled_lines(load_snapshot(tree).program, (tree / "Shares.java").as_posix())
    assert max(lines, key=lambda each: each.nj).label.endswith(" samples")


def test_sources_that_are_not_those_of_the_recording_are_noticed(tree, report):
    source = tree / "Shares.java"
    source.write_text("\n" * 200 + source.read_text())
    assert "not those that were compiled" in report("--jfr", RECORDING)
    source.write_text("class Other { void f() {} }")
    assert "no sample of 1 JVM (shares.jar) is in the sources" in report("--jfr", RECORDING, status=2)


def write_meter(tree, watts_at):
    """A simulated meter. `watts_at` takes how many processors were busy."""
    run = load_samples(tree / SAMPLES)
    run.machines = []
    (tree / SAMPLES).write_text(json.dumps({**json.loads((tree / SAMPLES).read_text()), "machines": []}))
    windows = metering(run, load_model("pixel-5"), None)
    times = np.arange(-0.1, run.seconds + 0.1, 0.002)
    busy = (windows.cpu_seconds / np.diff(windows.bounds))[np.searchsorted(windows.bounds[1:-1], times)]
    rows = (f"{run.started + at:.4f},{watts_at(load)}\n" for at, load in zip(times, busy, strict=True))
    (tree / "meter.csv").write_text("time (s),power (W)\n" + "".join(rows))
    return run


def test_a_simulated_meters_powers_come_back_and_make_a_model(tree, report):
    run = write_meter(tree, lambda busy: 2 + 7 * busy)
    found = json.loads(report("--power-log", "meter.csv", "--format", "json", "--cases", "cases.csv"))
    assert (found["basis"], found["quality"]["too_poor_to_trust"]) == ("measured", False)
    assert found["totals"]["idle_nj"] == pytest.approx(2e9 * run.seconds, rel=0.05)
    assert sum(method_energies(found).values()) == pytest.approx(7e9 * found["sampling"]["cpu_seconds"], rel=0.05)
    assert main(["model", "fit", "cases.csv", "--target", "energy (nJ)", "--output", "own.json"]) == 0
    assert load_model("own.json").parameters["watts"] == pytest.approx(7, rel=0.05)
    assert "(own), not measured by a meter" in report("--model", "own.json")


def test_what_the_build_uses_between_its_forks_spoils_no_fit():
    """Two forks of 4 s are recorded, each busy every other second. Between them the build fills two processors."""
    busy = np.array([1, 0, 1, 0, 2, 2, 2, 2, 1, 0, 1, 0])
    run = SampledRun(SAMPLES_FORMAT, 1000, 12, True, machines=[Spans(), Spans()])
    for second in (0, 1, 2, 3, 8, 9, 10, 11):
        for spans in (run.outside, run.machines[second // 8]):
            spans.add(second, second + 1, busy[second])
    meter = EnergyTrace(1000 + np.arange(121) / 10, np.cumsum([0, *np.repeat(2 + 7 * busy, 10) / 10]), "measured", "")
    found = metering(run, load_model("pixel-5"), meter)
    assert found.quality.r_squared > 0.99
    assert (found.idle_nj, found.nanojoules_of(run.outside)) == pytest.approx((12 * 2e9, 4 * 7e9), rel=0.02)
    assert found.cpu_seconds @ found.rates == pytest.approx(12 * 7e9, rel=0.02)


def test_a_meter_that_does_not_follow_cpu_time_is_not_trusted(tree, report):
    run = write_meter(tree, lambda busy: 2)
    assert "too poor to trust" in report("--power-log", "meter.csv")
    totals = json.loads(report("--power-log", "meter.csv", "--format", "json"))["totals"]
    assert sum(totals.values()) == pytest.approx(2e9 * run.seconds, rel=1e-3)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda data: b"", "empty"),
        (lambda data: b"time,power\n", "not a Flight Recorder file"),
        (gzip.compress, "compressed"),
        (lambda data: data[:40], "truncated in the header"),
        (lambda data: data[:-1000], "truncated: it has"),
        (lambda data: data[:5] + b"\0\0\x09" + data[8:], "has format 0.9"),
        (lambda data: data[:24] + bytes(8) + data[32:], "unfinished"),
        (lambda data: data[:68] + bytes(50) + data[118:], "damaged in the chunk at byte 0"),
        (lambda data: data + b"rubbish", "no chunk starts at byte"),
    ],
)
def test_a_bad_recording_is_refused_and_the_profile_stays(tree, report, change, cause):
    before = (tree / ".energy-ls/profile.json").read_bytes()
    (tree / "bad.jfr").write_bytes(change((tree / RECORDING).read_bytes()))
    assert f"bad.jfr: {cause}" in report("--jfr", "bad.jfr", status=2).replace("damaged: no", "no")
    assert (tree / ".energy-ls/profile.json").read_bytes() == before


def test_random_damage_is_read_or_named(tree):
    chance, whole, refused = random.Random(3), (tree / RECORDING).read_bytes(), 0
    for _ in range(8):
        at = chance.randrange(len(whole) - 64)
        (tree / "bad.jfr").write_bytes(whole[:at] + chance.randbytes(64) + whole[at + 64 :])
        try:
            read_jvm_recording([tree / "bad.jfr"])
        except EnergyLsError:
            refused += 1
    assert refused >= 3


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--"], "a command must follow --"),
        (["--", "no-such-build", "test"], "the command no-such-build was not found"),
        (["--main", "A", "--", "java"], "--main is for an instrumented copy"),
        (["--period", "5"], "needs a command after --"),
        (["--", sys.executable, "-c", "exit(3)"], "ended with status 3"),
        (["--", sys.executable, "-c", "pass"], "recorded no JVM"),
    ],
)
def test_a_run_that_gives_nothing_says_why_and_keeps_the_last(tree, capfd, arguments, cause):
    before = contents(tree)
    assert main(["profile", "run", *arguments]) == 2
    assert cause in capfd.readouterr().err
    assert contents(tree) == before


@pytest.fixture(scope="module")
def spinning(tmp_path_factory):
    tree = tmp_path_factory.mktemp("spinning") / "tree"
    source = """
        class Spin {
            static volatile double sink;
            public static void main(String[] arguments) throws Exception {
                for (int turn = 0; turn < 60; turn++) spin();
                System.out.println("ready");
                Thread.sleep(arguments.length > 0 ? 3000 : 60000);
                Runtime.getRuntime().halt(7);
            }
            static void spin() { for (int i = 0; i < 1000000; i++) sink += i; }
        }
    """
    write_files(tree, {"Spin.java": source})
    return tree, [require_tool("java"), QUICK, "-cp", str(compiled(tree)), "Spin"]


def test_ctrl_c_stops_the_program_and_reports_it(spinning):
    tree, java = spinning
    command = [sys.executable, "-m", "energy_ls", "profile", "run", "--cpu-time", "--", *java]
    with subprocess.Popen(
        command,
        cwd=tree,
        stdout=subprocess.PIPE,
        encoding="utf-8",
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        assert process.stdout.readline() == "ready\n"
        os.killpg(process.pid, signal.SIGINT)
        assert "Spin.spin()" in process.stdout.read()
    assert process.returncode == 0


def test_a_jvm_that_fails_without_writing_its_file_is_read_to_its_last_flush(spinning, capfd):
    tree, java = spinning
    assert main(["profile", "run", str(tree), "--cpu-time", "--", *java, "halt"]) == 1
    printed = capfd.readouterr()
    assert "ended with status 7" in printed.err
    assert all(each in printed.out for each in ("cut short", "Spin.spin()"))
