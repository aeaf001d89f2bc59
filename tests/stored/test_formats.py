import json
import re
import tomllib
from dataclasses import asdict

import pytest

from energy_ls.core.errors import EnergyLsError
from energy_ls.measure.calibration.measurements import read_measurements
from energy_ls.measure.profiling.kept_readings import kept_readings
from energy_ls.measure.profiling.plan import load_plan
from energy_ls.measure.profiling.recording import read_recording
from energy_ls.models.profile import PROFILE_FILE, parse_profile
from energy_ls.models.store import load_model
from energy_ls.program.profiles import profiled_methods
from energy_ls.workspace.project import Project
from energy_ls.workspace.settings_file import load_settings
from tests.check_support import run_in
from tests.stored.samples import READERS, SAMPLES, content_of, copy_samples, leaves
from tests.support import load_snapshot, write_files

LOADERS = {
    **dict.fromkeys((name for name in READERS if name.startswith("models/")), lambda file: load_model(str(file))),
    "measurements.json": read_measurements,
    "profile.json": lambda file: parse_profile(file.read_bytes(), file),
    "run/energy-ls-plan.json": lambda file: load_plan(file.parent),
}


@pytest.fixture
def samples(tmp_path):
    return copy_samples(tmp_path)


@pytest.mark.parametrize("name", LOADERS)
def test_every_value_of_a_stored_file_is_read(name):
    read = dict(leaves(json.loads(json.dumps(asdict(LOADERS[name](SAMPLES / name))))))
    written = dict(leaves(content_of(name)))
    assert {path: read.get(path) for path in written} == written


def test_every_setting_is_read():
    file = SAMPLES / "settings.toml"
    read = dict(leaves(asdict(load_settings(Project(SAMPLES.as_posix(), file.as_posix())))))
    for path, value in list(leaves(tomllib.loads(file.read_text())))[1:]:
        found = read[tuple(each.replace("-", "_") if isinstance(each, str) else each for each in path)]
        assert found in (value, str(value), (SAMPLES / str(value)).as_posix())


@pytest.mark.parametrize("model", ["time-derived", "measured", "published"])
def test_a_model_of_each_kind_prices_code(samples, model):
    source, function = ("filter.xc", "total") if model == "published" else ("Sums.java", "squares")
    flags = "--model", f"models/{model}.json", "--function", function, "--at", "n=8", "--format", "json"
    (found,) = json.loads(run_in(samples, "cost", f"project/{source}", *flags).out)["functions"]
    assert (found["model"], found["basis"]) == (model, model)
    assert found["upper"]["nj"] > 0


def test_a_baseline_accepts_its_finding(samples):
    flags = "check", "project/Game.java", "--select", "per-frame-resource", "--format", "json"
    assert len(run_in(samples, *flags).findings) == 1
    assert run_in(samples, *flags, "--baseline", "baseline.json").findings == []


def test_a_profile_is_matched_to_the_code_that_it_was_taken_of(samples):
    write_files(samples / "project", {PROFILE_FILE: (SAMPLES / "profile.json").read_bytes()})
    program = load_snapshot(samples / "project").program
    found = profiled_methods(program, (samples / "project/Sums.java").as_posix()).values()
    assert {(each.method.name, each.method.calls, each.is_stale) for each in found} == {
        ("Sums.main", 1, False),
        ("Sums.squares", 12, False),
        ("Sums.steps", 12, False),
    }


def test_a_recording_and_its_readings_give_the_counts_of_the_run(samples):
    report = json.loads(run_in(samples, *READERS["run/run.recording"], "--format", "json").out)
    assert counts_by_line(report) == counts_by_line(content_of("profile.json"))
    assert counts_by_line(report)[6] == 400_000 * sum(range(13))
    assert (report["basis"], report["is_complete"], list(report["threads"])) == ("measured", True, ["main"])
    assert sum(report["totals"].values()) == pytest.approx(2e9 * report["seconds"], rel=0.01)
    recording = samples / "run/run.recording"
    assert read_recording(recording, load_plan(recording.parent)).started == 1798188797.661
    assert kept_readings(recording).joules.tolist() == content_of("run/run.readings")["joules"]


def test_an_earlier_cost_report_is_compared_with(samples):
    source = samples / "project/Sums.java"
    flags = "cost", "--compare", "../cost.json", "--threshold", "1000"
    unchanged = run_in(source.parent, *flags)
    assert unchanged.status == 0
    assert "not compared: the earlier report has no prices" in unchanged.err
    source.write_text(source.read_text().replace("if (i % 3", "for (int j = 0; j < n; j++) if (i % 3"))
    outcome = run_in(source.parent, *flags)
    assert outcome.status == 1
    assert "grew from O(n) to O(n^2)" in outcome.out + outcome.err


@pytest.mark.parametrize(("command", "flags"), [("check", []), ("cost", ["--at", "n=8"])])
def test_a_report_keeps_every_key_with_its_type(samples, command, flags):
    """Figures and wording may change, as models and messages improve."""
    now = json.loads(run_in(samples / "project", command, *flags, "--format", "json").out)
    assert now["schema"] == 1
    assert shape(content_of(f"{command}.json")) <= shape(now)


@pytest.mark.parametrize("name", READERS)
def test_a_file_from_a_later_release_is_named_as_such(samples, name):
    earlier = (samples / name.replace("energy-ls.toml", "settings.toml")).read_text()
    (samples / name).write_text(re.sub(r'((?:format|schema)"? ?[:=] ?|recording )1', r"\g<1>2", earlier, count=1))
    outcome = run_in(samples, *READERS[name])
    assert (outcome.status, outcome.out, outcome.err.count("\n")) == (2, "", 1)
    assert re.search(rf"{name}: \w+ 2 is from a later energy-ls, and this one reads \w+ 1; upgrade", outcome.err)


def test_so_is_a_later_profile():
    with pytest.raises(EnergyLsError, match="format 2 is from a later energy-ls"):
        parse_profile(b'{"format": 2}', "profile.json")


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"nj": 31.9', '"nj": NaN', r"found NaN @ \$.texture_upload.per_byte.nj"),
        ('"nj": 31.9', '"nj": 1e999', "found Infinity"),
        ('"nj": 31.9', '"nj": -31.9', "expected a number from 0"),
        ('"nj": 31.9', '"nj": "31.9"', "expected a number"),
        ('"nj": 31.9', '"nj": true', "expected a number"),
        ('"nj": 31.9', '"nj": 319', "per_byte: nj must lie between low_nj and high_nj"),
        ('"nj": 31.9', '"nj": 31.9, "nj": 30', '"nj" is given twice'),
        ('"folds": 4', '"folds": 4.5', "expected a whole number"),
        ('"name": "time-derived"', '"name": null', "expected a string"),
        ('"language": "java"', '"language": "kotlin"', 'expected "java" or "xc"'),
        ('"basis": "published"', '"basis": "guessed"', "expected one of measured, time-derived, published"),
        ('"format": 1', '"format": true', "format: expected 1, found true"),
    ],
)
def test_a_wrong_value_is_refused_with_its_place(tmp_path, old, new, cause):
    (tmp_path / "model.json").write_text((SAMPLES / "models/time-derived.json").read_text().replace(old, new))
    with pytest.raises(EnergyLsError, match=cause):
        load_model(str(tmp_path / "model.json"))


def counts_by_line(profile):
    return {line["line"]: line["count"] for method in profile["methods"] for line in method["lines"]}


def shape(report):
    return {
        (*(each for each in path if isinstance(each, str)), float if type(value) is int else type(value))
        for path, value in leaves(report)
        if value not in (None, [], {}) and "operations" not in path
    }
