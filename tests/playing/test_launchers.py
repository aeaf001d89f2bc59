"""A resource moves to `create()` only if every game object goes straight to a back end."""

import pytest

from tests.support import load_snapshot

GAME = """import com.badlogic.gdx.*; import com.badlogic.gdx.graphics.*; import com.badlogic.gdx.graphics.g2d.*;
class G extends ApplicationAdapter {
    SpriteBatch batch;
    public void create() { batch = new SpriteBatch(); }
    public void render() { batch.begin(); batch.draw(new Texture("a.png"), 0, 0); batch.end(); }
}"""


@pytest.mark.parametrize(
    ("launcher", "where"),
    [
        ("{ void start() { new Lwjgl3Application(new G(), null); } }", "in create()"),
        ("extends AndroidApplication { void start() { initialize(new G(), null); } }", "in create()"),
        ("extends GwtApplication { Object createApplicationListener() { return new G(); } }", "in create()"),
        ("{ void start() { new Lwjgl3Application(new Wrapper(new G()), null); } }", "at its first use"),
        ("{ void start() { initialize(new G()); } void initialize(G game) { game.render(); } }", "at its first use"),
    ],
)
def test_where_a_launched_game_builds_its_resource(tmp_path, launcher, where):
    files = {"G.java": GAME, "Launcher.java": f"class Launcher {launcher}"}
    (finding,) = load_snapshot(tmp_path, files, select=["per-frame-resource"]).check().findings
    assert finding.fix.title == f"Load it once, {where}"
