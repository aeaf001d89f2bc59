"""What a typical frame counts, and what it leaves out."""

import struct
import zlib

import pytest

from energy_ls.core.limits import run_deep
from energy_ls.frames.figures import Part
from energy_ls.frames.typical import typical_frames
from tests.support import load_snapshot

IMPORTS = """
import com.badlogic.gdx.*;
import com.badlogic.gdx.graphics.*;
import com.badlogic.gdx.graphics.g2d.*;
import com.badlogic.gdx.graphics.glutils.*;
import com.badlogic.gdx.math.*;
import com.badlogic.gdx.utils.*;
"""
GAME = """
class Enemy { Texture picture = new Texture("a.png"); }
class Play extends ApplicationAdapter {
    SpriteBatch batch;
    Texture a, b;
    Array<Enemy> enemies = new Array<Enemy>();
    float timer, sum;
    int ticks, level = 1;
    boolean done;
    public void create() { batch = new SpriteBatch(); a = new Texture("a.png"); b = new Texture("b.png"); %s }
    void call() { batch.begin(); batch.draw(a, 0, 0); batch.end(); }
    public void render() { %s }
}
"""


def png(side):
    header = b"IHDR" + struct.pack(">IIBBBBB", side, side, 8, 6, 0, 0, 0)
    return b"\x89PNG\r\n\x1a\n\0\0\0\r" + header + struct.pack(">I", zlib.crc32(header)) + b"\0\0\0\0IEND"


def frames_of(directory, source, at=(), **settings):
    files = {"Play.java": IMPORTS + source, "assets/a.png": png(64), "assets/b.png": png(512)}
    program = load_snapshot(directory, files, **settings).program
    return {program.type_name(each.screen): each for each in run_deep(lambda: typical_frames(program, at))}


def frame_of(directory, render, create="", at=(), **settings):
    return frames_of(directory, GAME % (create, render), at, **settings)["Play"]


def texts(remarks):
    return [each.text for each in remarks]


@pytest.mark.parametrize(
    ("drawing", "calls", "switches"),
    [
        ("", 0, 0),
        ("for (int i = 0; i < 50; i++) batch.draw(a, i, 0);", 1, 0),
        ("for (int i = 0; i < 2500; i++) batch.draw(a, i, 0);", 3, 0),
        ("for (int i = 0; i < 20; i++) batch.draw(i % 2 == 0 ? a : b, i, 0);", 20, 19),
        ("batch.draw(a, 0, 0); batch.draw(new TextureRegion(a, 8, 8), 0, 0); new Sprite(a).draw(batch);", 1, 0),
        ("batch.draw(a, 0, 0); batch.setProjectionMatrix(null); batch.draw(a, 0, 0);", 2, 0),
        ("batch.draw(a, 0, 0); batch.enableBlending(); batch.draw(a, 0, 0);", 1, 0),
    ],
)
def test_draw_calls_follow_the_batchs_texture(tmp_path, drawing, calls, switches):
    frame = frame_of(tmp_path, f"batch.begin(); {drawing} batch.end();")
    assert (frame.draw_calls, frame.texture_switches, frame.is_complete) == (calls, switches, True)


@pytest.mark.parametrize(
    ("render", "calls"),
    [
        ("if (!done) { done = true; call(); }", 0),
        ("if (++ticks == 100) call();", 0),
        ("if (++ticks < 30) call();", 0),
        ("if (Gdx.input.justTouched() || Gdx.input.isKeyPressed(Input.Keys.A)) call();", 0),
        ("if (++ticks % 60 == 0) call();", 1 / 60),
        ("timer += Gdx.graphics.getDeltaTime(); if (timer > 2) { timer = 0; call(); }", 1 / 120),
        ("if (TimeUtils.millis() / 500 % 2 == 0) call();", 1 / 2),
        ("if (MathUtils.randomBoolean(0.1f)) call();", 0.1),
        ("if (MathUtils.random(49) == 0) call();", 0.02),
        ("if (Math.random() < 0.75) call();", 0.75),
        ("for (int i = 0; i < 100000; i++) call();", 100_000),
        ("for (ticks = 300; ticks > 0; ticks -= 2) for (float x = 0; x < 100; x += 0.5f) call();", 30_000),
    ],
)
def test_what_happens_once_is_left_out_and_timers_and_chances_are_weighed(tmp_path, render, calls):
    assert frame_of(tmp_path, render).draw_calls == pytest.approx(calls, rel=0.1)


def test_a_load_is_priced_by_the_images_pixels(tmp_path):
    small, large = (frame_of(tmp_path, f'new Texture("{each}.png").dispose();') for each in "ab")
    assert (small.uploads, large.uploads) == (1, 1)
    assert large.parts[Part.LOADS].nj > 10 * small.parts[Part.LOADS].nj > 0


def test_the_parts_add_up_and_the_range_holds_the_figure(tmp_path):
    frame = frame_of(tmp_path, "call(); for (int i = 0; i < 1000; i++) sum += i;")
    assert frame.root.energy.nj + frame.parts[Part.PRESENT].nj == pytest.approx(frame.energy.nj)
    assert all(each.low_nj < each.nj < each.high_nj for part, each in frame.parts.items() if part is not Part.LOADS)


EACH_ENEMY = "for (Enemy each : enemies) { batch.begin(); batch.draw(each.picture, 0, 0); batch.end(); }"


def test_a_size_is_named_and_can_be_stated(tmp_path):
    built = frame_of(tmp_path, EACH_ENEMY, "for (int i = 0; i < 3; i++) enemies.add(new Enemy());")
    assert (built.draw_calls, texts(built.assumes)) == (3, ["`enemies` holds 3"])
    stated = frame_of(tmp_path, f"\n// energy: typical enemies.size() = 40\n{EACH_ENEMY}")
    assert (stated.draw_calls, stated.uploads, texts(stated.assumes)) == (40, 0, ["`enemies` holds 40, as stated"])
    assert frame_of(tmp_path, EACH_ENEMY, at=(("enemies.size", 7),)).draw_calls == 7
    assert frame_of(tmp_path, "for (int i = 0; i < level; i++) call();", at=(("level", 5),)).draw_calls == 5


def test_a_stated_size_that_cannot_be_given_is_not_claimed(tmp_path):
    render = "java.util.Map<String, Enemy> byName = new java.util.HashMap<>(); for (Enemy e : byName.values()) call();"
    frame = frame_of(tmp_path, render, at=(("byName.size", 40),))
    assert texts(frame.unknown) == ["the stated size of `byName`, which is no list or array that exists"]
    assert not any("as stated" in each for each in texts(frame.assumes))


@pytest.mark.parametrize("render", ["call(); if (ticks > { call(); ", "call(); call()", "call(); int = 3;"])
def test_a_syntax_error_makes_the_figure_incomplete(tmp_path, render):
    assert any("syntax error" in each for each in texts(frame_of(tmp_path, render).unknown))


def test_code_that_is_not_known_makes_the_figure_incomplete(tmp_path):
    frame = frame_of(tmp_path, "call(); Tweens.update(timer);")
    assert (frame.draw_calls, texts(frame.unknown)) == (1, ["`Tweens.update`, whose code is not known"])
    assert frame_of(tmp_path, "call();", "Tweens.start();").is_complete


@pytest.mark.parametrize(
    "hostile",
    [
        "while (true) ticks++;",
        "render();",
        'String s = "ab"; while (true) s += s;',
        "long n = 3; while (n != 0) n *= n + 1 | 1;",
        "while (true) enemies.addAll(enemies);",
        "while (true) { int[][][] cube = new int[2000000000][2000000000][2000000000]; }",
        'while (true) "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa!".split("(a+)+$");',
    ],
)
def test_code_that_never_ends_is_cut_short_and_said_to_be(tmp_path, hostile):
    assert not frame_of(tmp_path, hostile, "enemies.add(null);").is_complete


def test_no_file_outside_the_project_is_read(tmp_path):
    (tmp_path / "secret.txt").write_text("12345")
    render = 'for (int i = 0; i < Gdx.files.internal("%s").readString().length(); i++) call();'
    for path in ("../../secret.txt", (tmp_path / "secret.txt").as_posix()):
        assert frame_of(tmp_path / "game", render % path).draw_calls == 0


SCREENS = """
class Play extends Game {
    SpriteBatch batch;
    Texture a;
    public void create() { batch = new SpriteBatch(); setScreen(new Loading(this)); }
    public void render() { super.render(); calls(1); }
    void calls(int count) { for (int i = 0; i < count; i++) { batch.begin(); batch.draw(a, 0, 0); batch.end(); } }
}
abstract class Base extends ScreenAdapter { final Play game; Base(Play game) { this.game = game; } }
class Loading extends Base {
    Loading(Play game) { super(game); }
    public void render(float delta) { game.calls(1); if (game.batch != null) game.setScreen(new Credits(game)); }
}
class Credits extends Base {
    float shown;
    Credits(Play game) { super(game); }
    public void render(float delta) { game.calls(2); if ((shown += delta) > 2) game.setScreen(new Menu(game)); }
}
class Menu extends Base {
    Texture sky = new Texture("b.png");
    Menu(Play game) { super(game); }
    public void render(float delta) { game.calls(3); if (Gdx.input.justTouched()) game.setScreen(new Level(game, 9)); }
}
class Level extends Base {
    final int size;
    Level(Play game, int size) { super(game); this.size = size; }
    public void render(float delta) { game.calls(size); }
}
"""


def test_each_screen_has_the_applications_work_and_no_change_of_screen(tmp_path):
    frames = frames_of(tmp_path, SCREENS)
    assert {name: (each.draw_calls, each.uploads) for name, each in frames.items()} == {
        "Loading": (2, 0),
        "Credits": (3, 0),
        "Menu": (4, 0),
        "Level": (10, 0),
    }
    assert "`game.batch != null` does not hold" in texts(frames["Loading"].assumes)


STATES = """
abstract class State { abstract void enter(); abstract void draw(); }
class Title extends State {
    void enter() {}
    void draw() { Gdx.gl.glDrawArrays(4, 0, 6); }
}
class Dungeon extends State {
    int rooms;
    void enter() { rooms = 5; }
    void draw() { for (int i = 0; i < rooms; i++) Gdx.gl.glDrawArrays(4, 0, 6); }
}
class Play extends ApplicationAdapter {
    State state;
    void go(State next) { state = next; state.enter(); }
    public void create() { go(new Title()); }
    public void render() { if (Gdx.input.justTouched()) go(new Dungeon()); state.draw(); }
}
"""


def test_a_games_own_states_are_started_as_the_game_starts_its_first(tmp_path):
    assert {name: each.draw_calls for name, each in frames_of(tmp_path, STATES).items()} == {"Title": 1, "Dungeon": 5}


def test_the_window_is_the_launchers(tmp_path):
    launcher = """class Launcher { public static void main(String[] given) {
        Lwjgl3ApplicationConfiguration config = new Lwjgl3ApplicationConfiguration();
        config.setWindowedMode(800, 600);
        new Lwjgl3Application(new Play(), config); } }"""
    source = GAME % ("", "for (int x = 0; x < Gdx.graphics.getWidth(); x += 100) call();")
    assert [frames_of(tmp_path, source + each)["Play"].draw_calls for each in ("", launcher)] == [7, 8]
