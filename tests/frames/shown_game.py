"""A game of two screens, with one finding of each kind that has a saving."""

from tests.packing.games import IMPORTS, png

MAIN = f"""{IMPORTS}
public class Main extends Game {{
    public void create() {{ setScreen(new Menu(this)); }}
}}
"""
MENU = f"""{IMPORTS}
class Menu extends ScreenAdapter {{
    final SpriteBatch batch = new SpriteBatch();
    final Texture a = new Texture("a.png"), b = new Texture("b.png"), c = new Texture("c.png");
    final Main game;

    Menu(Main game) {{ this.game = game; }}

    public void render(float delta) {{
        if (Gdx.input.justTouched()) game.setScreen(new Play());
        batch.begin();
        for (int i = 0; i < 10; i++) {{
            batch.draw(a, i, 0);
            batch.draw(b, i, 0);
            batch.draw(c, i, 0);
        }}
        batch.end();
    }}
}}
"""
PLAY = f"""{IMPORTS}
class Play extends ScreenAdapter {{
    final SpriteBatch batch = new SpriteBatch();
    final Array<Sprite> bees = new Array<>();
    float time;

    Play() {{
        Texture bee = new Texture("a.png");
        for (int i = 0; i < 20; i++) bees.add(new Sprite(bee));
    }}

    public void render(float delta) {{
        time += delta;
        drawSky();
        drawBees();
    }}

    float left() {{ return time * 2; }}

    void drawSky() {{
        batch.begin();
        Texture sky = new Texture("sky.png");
        batch.draw(sky, left(), 0);
        batch.end();
        sky.dispose();
    }}

    void drawBees() {{
        for (Sprite bee : bees) {{
            batch.begin();
            bee.draw(batch);
            batch.end();
        }}
    }}
}}
"""
FILES = {
    "Main.java": MAIN,
    "Menu.java": MENU,
    "Play.java": PLAY,
    "assets/sky.png": png(200, 100),
    **{f"assets/{each}.png": png() for each in "abc"},
}


def line_of(source, text):
    return source[: source.index(text)].count("\n") + 1
