"""The table of library prices, as models hand it out and as bounds use it."""

import json

import pytest

from energy_ls.cost.estimates import method_cost
from energy_ls.ir.operations import overload_operation
from energy_ls.models.library_table import FROM_CODE, shipped_table
from energy_ls.models.store import load_model, model_file
from energy_ls.symbols.signatures import library_type
from tests.stored.samples import SAMPLES
from tests.support import REPOSITORY, load_snapshot, method_named

GDX = "com.badlogic.gdx"
BATCH = f"{GDX}.graphics.g2d.SpriteBatch"
DESKTOP, PHONE = load_model("desktop"), load_model("pixel-5")
GAME = f"""
    import {GDX}.*; import {GDX}.graphics.*; import {GDX}.graphics.g2d.*; import {GDX}.scenes.scene2d.*;
    class G {{
        SpriteBatch batch; PolygonSpriteBatch polygons; PolygonRegion shape;
        BitmapFont font; Texture image; Stage stage;
        int width() {{ return Gdx.graphics.getWidth(); }}
        void sprite() {{ batch.draw(image, 1, 2); }}
        void text(String text) {{ font.draw(batch, text, 1, 2); }}
        void someText(Object any) {{ font.draw(batch, any.toString(), 1, 2); }}
        void stage() {{ stage.draw(); }}
        void polygon() {{ polygons.draw(shape, 1, 2); }}
        void task(Runnable task) {{ task.run(); }}
        void screen(Game game) {{ game.render(); }}
        void join(java.util.List<String> words) {{ String.join(" ", words); }}
        void buzz() {{ Gdx.input.vibrate(100); }}
    }}
"""


@pytest.fixture(scope="module")
def cost(tmp_path_factory):
    program = load_snapshot(tmp_path_factory.mktemp("game"), {"G.java": GAME}).program
    return lambda name: method_cost(program, method_named(program, f"G.{name}"))


def test_every_entry_has_a_time_a_range_and_a_source():
    for operation, times in shipped_table().items():
        assert times.by_part, operation
        assert 0 <= times.low <= 1 <= times.high, operation
        assert times.source in PHONE.sources


@pytest.mark.parametrize(
    ("operation", "parts"),
    [
        (f"{GDX}.Graphics.getWidth", ["library"]),
        (f"{GDX}.graphics.GL20.glClear", ["library", "driver"]),
        (f"{BATCH}.<init>", ["library", "driver"]),
        (f"{BATCH}.flush", ["library"]),
        (f"{GDX}.graphics.Texture.<init>.pixel", ["loads"]),
        (f"{GDX}.audio.Sound.play", ["driver"]),
        (f"{GDX}.physics.box2d.World.step.awake", ["library"]),
        ("com.badlogic.ashley.systems.IteratingSystem.update.entity", ["library"]),
        ("java.util.List.contains.element", ["library"]),
        ("draw.call", ["driver"]),
        ("draw.vertex", ["driver"]),
        ("upload.pixel", ["driver"]),
        ("frame", ["present"]),
        ("java.lang.Thread.sleep", []),
        (f"{BATCH}.begin.glyph", []),
        ("java.io.StringReader.read.glyph", []),
    ],
)
def test_an_operation_belongs_to_these_parts_of_a_frame(operation, parts):
    assert list(PHONE.typical_parts(operation)) == list(DESKTOP.typical_parts(operation)) == parts


def test_an_overload_that_costs_more_has_a_name_of_its_own_behind_the_interface_too():
    for owner in (BATCH, f"{GDX}.graphics.g2d.Batch"):
        draws = {len(each.parameters): each for each in library_type(owner).methods["draw"]}
        plain, turned = (DESKTOP.call_operation(draws[count]) for count in (3, 16))
        assert (plain, turned) == (f"{owner}.draw", overload_operation(draws[16]))
        assert DESKTOP.typical_price(turned).nj > DESKTOP.typical_price(plain).nj


def test_a_derived_price_says_so():
    assert PHONE.typical_price(f"{GDX}.scenes.scene2d.ui.Cell.colspan").source == FROM_CODE
    assert "Not timed" in PHONE.sources[FROM_CODE]


def test_a_getter_of_the_back_end_is_modelled(cost):
    assert not cost("width").gaps
    assert PHONE.price(f"{GDX}.Graphics.getWidth").nj <= cost("width").upper.typical_nj < 20


def test_any_draw_may_flush_so_only_the_upper_bound_has_a_draw_call(cost):
    sprite = cost("sprite")
    assert not sprite.gaps
    assert sprite.lower.typical_nj < PHONE.drawing.draw_call.nj / 10
    assert sprite.upper.operations({})["draw.call"] == 1


def test_text_is_bounded_by_its_length(cost):
    assert cost("text").upper.operations({"text.length()": 40})[f"{GDX}.graphics.g2d.BitmapFont.draw.glyph"] == 40
    assert any("length is not known" in gap.reason for gap in cost("someText").gaps)


@pytest.mark.parametrize("name", ["stage", "polygon", "task", "screen", "join", "buzz"])
def test_work_that_has_no_bound_stays_unknown(cost, name):
    assert cost(name).gaps


def test_a_texture_costs_a_bound_what_it_costs_a_frame(tmp_path):
    image = (REPOSITORY / "examples/gems/assets/board/cave.png").read_bytes()
    source = f'class T {{ void load() {{ new {GDX}.graphics.Texture("cave.png"); }} }}'
    program = load_snapshot(tmp_path, {"T.java": source, "assets/cave.png": image}).program
    counts = method_cost(program, method_named(program, "T.load")).upper.operations({})
    assert counts[f"{GDX}.graphics.Texture.<init>.pixel"] == counts["upload.pixel"] == 480 * 640


def test_a_released_model_of_cpu_time_gets_derived_prices_and_says_so(tmp_path):
    file = SAMPLES / "models" / "time-derived.json"
    released, operation = load_model(str(file)), f"{GDX}.Graphics.getWidth"
    assert released.price(operation).nj == pytest.approx(PHONE.price(operation).nj, rel=0.01)
    assert "derived from their CPU time" in released.sources[released.cpu_nanosecond.source]
    assert released.typical_price("frame") is None
    program = load_snapshot(tmp_path, {"G.java": GAME}, java={"model": str(file)}).program
    assert any(
        "another machine" in note for note in method_cost(program, method_named(program, "G.width")).caveats.notes
    )


def test_a_released_model_with_no_conversion_gets_none():
    assert load_model(str(SAMPLES / "models" / "measured.json")).typical_parts(f"{GDX}.Graphics.getWidth") == {}


def test_a_slower_machines_model_has_dearer_calls(tmp_path):
    content = json.loads(model_file(DESKTOP))
    del content["cpu_nanosecond"]
    for price in content["operations"].values():
        price.update({key: 2 * price[key] for key in ("nj", "low_nj", "high_nj")})
    (tmp_path / "slow.json").write_text(json.dumps(content))
    slow = load_model(str(tmp_path / "slow.json"))
    assert slow.typical_price(f"{BATCH}.flush").nj == pytest.approx(
        2 * DESKTOP.typical_price(f"{BATCH}.flush").nj, 0.01
    )


def test_the_table_is_not_read_until_a_call_needs_it():
    shipped_table.cache_clear()
    assert load_model("pixel-5").price("add.int")
    assert shipped_table.cache_info().currsize == 0
