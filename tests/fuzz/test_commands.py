"""Whatever a file holds, a command gives sane figures or one line that names a cause."""

import gzip
import json
import math
import re

import pytest

from energy_ls.core.limits import run_deep
from energy_ls.models.profile import PROFILE_FILE, parse_profile
from energy_ls.models.store import load_model
from energy_ls.report.hover import hover_at
from energy_ls.report.profile_views import profiled_lines
from tests.check_support import run_in
from tests.fuzz.mutants import chances, damaged, damaged_json, trying, wild_formula
from tests.gl import traces
from tests.stored.samples import READERS, SAMPLES, content_of, copy_samples, leaves
from tests.support import load_snapshot, require_tool, write_files

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

REPORT = READERS["run/run.recording"]
FIT = ["model", "fit", "cases.csv", "--target", "energy", "--output", "fitted.json"]
COMMANDS = {
    **{name: command for name, command in READERS.items() if name != "measurements.json"},
    **{name: [*command, "--at", "n=8"] for name, command in READERS.items() if name.startswith("models/")},
    "meter.csv": [*REPORT, "--power-log", "meter.csv"],
    "cases.csv": FIT,
    "project/assets/sky.png": ["check", "project/Game.java"],
    "project/filter.xc": ["cost", "project/filter.xc"],
    "project/Sums.java": ["cost", "project/Sums.java"],
}
GAME = traces.frames(3, lambda frame: [*traces.new_texture(frame + 1, b"rgba"), *traces.sprite()])


@pytest.mark.parametrize("name", COMMANDS)
def test_damaged_files(tmp_path, name):
    samples = copy_samples(tmp_path)
    sample = (SAMPLES / name.replace("energy-ls.toml", "settings.toml")).read_bytes()
    for chance in chances(12):
        content = (damaged_json if sample.startswith(b"{") else damaged)(sample, chance)
        (samples / name).write_bytes(content)
        with trying(content):
            outcome = run_in(samples, *COMMANDS[name], "--format", "json")
            assert_sane(outcome)
            if outcome.status == 0 and name == "cases.csv":
                load_model(str(samples / "fitted.json"))
            if outcome.status == 0 and "report" in COMMANDS[name]:
                parse_profile((samples / "project" / PROFILE_FILE).read_bytes(), name)


def test_wild_formulas_in_annotations(tmp_path):
    places = {
        "check": "check energy <= ({}) nJ",
        "premise": "check n <= {} ==> energy <= 1 uJ",
        "trust": "trust energy <= ({}) nJ",
        "loop": "loop {}",
    }
    for chance in chances(40):
        place = chance.choice(list(places))
        said = f"// energy: {places[place].format(wild_formula(chance))}\n"
        loop = f"{said * (place == 'loop')} for (int i = 0; {'i != 7' if place == 'loop' else 'i < n'}; i += 3) n *= 1;"
        source = f"class A {{\n{said * (place != 'loop')} void f(int n) {{\n{loop} }} void g() {{ f(5); }} }}"
        (tmp_path / "A.java").write_text(source)
        with trying(source):
            assert_sane(run_in(tmp_path, "cost", "--at", "n=100", "--format", "json"))


def test_wild_formulas_in_an_earlier_report(tmp_path):
    samples, report = copy_samples(tmp_path), content_of("cost.json")
    (squares,) = (each for each in report["functions"] if each["name"] == "Sums.squares")
    for chance in chances(20):
        squares["upper"]["expression"] = wild_formula(chance)
        (samples / "cost.json").write_text(json.dumps(report))
        with trying(squares["upper"]["expression"]):
            assert_sane(run_in(samples, *READERS["cost.json"], "--function", "squares", "--format", "json"))


def test_damaged_measurements(tmp_path):
    samples, sample = copy_samples(tmp_path), (SAMPLES / "measurements.json").read_bytes()
    for chance in chances(12):
        (samples / "measurements.json").write_bytes(content := damaged_json(sample, chance))
        with trying(content):
            outcome = run_in(samples, *READERS["measurements.json"])
            assert outcome.status == 2, "two cases are too few for a model"
            assert_sane(outcome)


def test_damaged_profiles_in_an_editor(tmp_path):
    project, sample = copy_samples(tmp_path) / "project", (SAMPLES / "profile.json").read_bytes()
    source = project / "Sums.java"
    snapshot = load_snapshot(project)

    def shown():
        snapshot.disk_changed((project / PROFILE_FILE).as_posix())
        offsets = (each.start() for each in re.finditer(rb"squares|sum \+=|while", source.read_bytes()))
        hovers = [hover_at(snapshot.program, source.as_posix(), each) for each in offsets]
        return hovers, profiled_lines(snapshot.program, source.as_posix())

    for chance in chances(30):
        write_files(project, {PROFILE_FILE: (content := damaged_json(sample, chance))})
        with trying(content):
            hovers, lines = run_deep(shown)
            assert not re.search(r"\b(nan|inf)\b", str(hovers))
            assert all(0 <= each.nj < math.inf and 0 <= each.share < math.inf for each in lines)


@pytest.mark.parametrize("action", ["stats", "check", "to-c"])
@pytest.mark.parametrize("kind", ["gltrace", "zipped", "apitrace"])
def test_damaged_traces(tmp_path, kind, action):
    if kind == "apitrace":
        require_tool("apitrace")
        sample, pack = traces.apitrace_stream([*traces.start(), *GAME]), traces.in_chunks
    else:
        sample, pack = traces.gltrace_bytes([*traces.android_start(), *GAME]), bytes
        sample = gzip.compress(sample, mtime=0) if kind == "zipped" else sample
    for number, chance in enumerate(chances(5)):
        at = chance.randrange(len(sample))
        content = sample[:at] + chance.randbytes(1) + sample[at + 1 :] if number % 4 else damaged(sample, chance)
        (tmp_path / "game.trace").write_bytes(pack(content))
        with trying(content):
            output = ["--output", f"replay{number}"] * (action == "to-c")
            assert_sane(run_in(tmp_path, "trace", action, "game.trace", *output, "--format", "json"))


def assert_sane(outcome):
    assert "internal error" not in outcome.err, outcome.err
    if outcome.status == 2 and not outcome.out:
        assert outcome.err.startswith("energy-ls: ")
        assert outcome.err.count("\n") == 1
        return
    for path, value in leaves(json.loads(outcome.out)):
        if isinstance(value, float):
            assert math.isfinite(value), path
            assert value >= 0 or path[-1] in ("r", "r_squared"), path
        elif path[-1] in ("expression", "message"):
            assert not re.search(r"\b(nan|inf)\b(?! *[`(])", value) or "`" in value, path
