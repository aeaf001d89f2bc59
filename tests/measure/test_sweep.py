"""All of this is a simulation: the scene really runs, but the meter and its prices are made up."""

import json
import shutil
from dataclasses import astuple

import numpy as np
import pytest
from PIL import Image

import energy_ls
from benchmarks.drawing_sweep.simulation import KNOWN_NJ, PRICES_NJ, run_scene, simulated_trace
from energy_ls.core.errors import EnergyLsError
from energy_ls.measure.meters.trace import EnergyTrace
from energy_ls.measure.sweep.pricing import sweep_model
from energy_ls.measure.sweep.scene_files import write_scene
from energy_ls.measure.sweep.steps import Step, Sweep
from energy_ls.models.store import load_model
from tests.gl import traces as t
from tests.support import REPOSITORY, require_tool, run_cli, write_files

GAME = """
    import com.badlogic.gdx.ApplicationAdapter;
    import com.badlogic.gdx.graphics.Texture;

    class Game extends ApplicationAdapter {
        public void render() {
            Texture sky = new Texture("sky.png");
            sky.dispose();
        }
    }
"""


@pytest.fixture(scope="module")
def swept(tmp_path_factory):
    """The scene's folder, with the model that one command made from its sweep and a simulated meter's trace."""
    for name in ("java", "javac", "mvn", "Xvfb"):
        require_tool(name)
    scene = tmp_path_factory.mktemp("sweep")
    assert run_cli("model", "sweep", "--output", scene).returncode == 0
    (scene / "power.pftrace").write_bytes(simulated_trace(run_scene(scene, 0.4, 1), poll=0.005, noise=0.02))
    flags = ["--power-log", "power.pftrace", "--base", "pixel-5", "--device", "Simulated 1", "--output", "made.json"]
    result = run_cli("model", "drawing", "sweep.json", *flags, cwd=scene)
    assert (result.returncode, result.stderr) == (0, "")
    return scene


def made_up_sweep():
    """What the real scene draws depends on how busy the machine is. Here each step has more of one kind of work."""
    usual = np.array([20, 1000, 2e6, 100, 4e6, 30, 1e6, 1e6])
    counts = (usual * (0.2 + (1 + at // 8) * (np.arange(8) == at % 8)) * bool(at) for at in range(25))
    steps = [Step("", 2000 * at, 1.0, *map(int, each)) for at, each in enumerate(counts)]
    return Sweep(0, "a renderer", "a JVM", 640, 480, 10**6, 10**6, len(steps), steps)


def metered(sweep, prices=PRICES_NJ, noise=0.001, steps=slice(None)):
    """A meter that believes the sweep's own counts."""
    chance, times, joules = np.random.default_rng(0), [], [0]
    for step in sweep.steps[steps]:
        nj = 0.5e9 * step.seconds + np.dot(astuple(step)[3:], list(prices.values()))
        times += np.linspace(step.start, step.end, 9).tolist()
        joules += [nj / 8e9 * chance.normal(1, noise)] * 8 + [0]
    return EnergyTrace(np.array(times), np.cumsum(joules[:-1]), "measured", "the log")


def test_the_known_prices_come_back_within_a_tenth(swept):
    model = load_model(str(swept / "made.json"))
    prices = model.drawing_prices()
    assert {name: price.nj for name, price in prices.items()} == pytest.approx(KNOWN_NJ, rel=0.1)
    assert {(price.basis, price.source) for price in prices.values()} == {("measured", "sweep")}
    assert all(price.low_nj < price.nj < price.high_nj for price in prices.values())
    assert "power.pftrace (DISPLAY, CPU, G3D)" in model.sources["sweep"]
    assert model.price("add.int").basis == "time-derived"
    shown = run_cli("model", "show", swept / "made.json").stdout
    assert all(f"\n{name} " in shown for name in KNOWN_NJ)
    assert not (swept / "energy-sweep-images").exists()


def test_findings_costs_and_traces_use_the_measured_upload(swept, tmp_path):
    write_files(tmp_path, {"Game.java": GAME, "energy-ls.toml": '[java]\nmodel = "made.json"\n', "assets/a": ""})
    shutil.copy(swept / "made.json", tmp_path)
    Image.new("RGBA", (300, 200)).save(sky := tmp_path / "assets/sky.png")
    prices = {name: price.nj for name, price in load_model(str(tmp_path / "made.json")).drawing_prices().items()}
    expected = prices["texture.load"] + 60_000 * prices["texture.load.pixel"]
    expected += sky.stat().st_size * prices["texture.load.byte"]

    def findings(*command):
        return json.loads(run_cli(*command, "--format", "json", "--select", "per-frame-resource", cwd=tmp_path).stdout)

    (finding,) = findings("check")["findings"]
    assert finding["energy"]["nj"] == pytest.approx(expected, rel=0.01)
    assert energy_ls.cost_path(tmp_path / "Game.java")[0].energy.nj == pytest.approx(expected, rel=0.01)
    frames = t.frames(4, lambda n: [*t.new_texture(9, t.RED), *t.sprite(n), t.delete_texture(9)])
    t.write_gltrace(tmp_path / "a.gltrace", [*t.android_start(), *frames])
    (finding,) = findings("trace", "check", "a.gltrace")["findings"]
    assert finding["energy"]["nj"] == pytest.approx(prices["upload"], rel=0.01)
    sky.write_bytes(b"no image")
    assert "size cannot be read" in run_cli("check", cwd=tmp_path).stdout


def test_work_that_the_meter_cannot_see_has_no_price():
    sweep = made_up_sweep()
    fitted = sweep_model(sweep, metered(sweep, PRICES_NJ | {"fill.pixel": -0.5}), "m", None)
    assert (fitted.model.basis, fitted.model.drawing.fill_pixel) == ("measured", None)
    assert fitted.warnings == ["the meter cannot tell fill from its noise, so that has no price"]


def test_a_log_that_does_not_fit_the_sweep_is_doubted_or_refused():
    sweep = made_up_sweep()
    costly = {name: 30 * nj for name, nj in PRICES_NJ.items()}
    assert "too much to trust" in sweep_model(sweep, metered(sweep, costly, noise=0.15), "m", None).warnings[-1]
    slow = EnergyTrace(np.array(sweep.span), np.array([0.0, 9.0]), "measured", "the log")
    for meter, cause in [
        (metered(sweep, dict.fromkeys(PRICES_NJ, 0), noise=0.05), "does not follow the sweep's steps"),
        (metered(sweep, steps=slice(12)), "only 12 of the sweep's 25 steps"),
        (slow, "poll faster"),
    ]:
        with pytest.raises(EnergyLsError, match=cause):
            sweep_model(sweep, meter, "m", None)


def test_no_file_of_the_user_is_replaced(swept, tmp_path):
    shutil.copy(REPOSITORY / "examples/gems/pom.xml", tmp_path)
    with pytest.raises(EnergyLsError, match="is not the sweep's"):
        write_scene(tmp_path)
    assert [each.name for each in tmp_path.iterdir()] == ["pom.xml"]
    flags = ["--power-log", "power.pftrace", "--output", "./sweep.json"]
    assert "one of the measurements" in run_cli("model", "drawing", "sweep.json", *flags, cwd=swept).stderr
