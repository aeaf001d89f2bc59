package gems;

import com.badlogic.gdx.Gdx;
import com.badlogic.gdx.InputAdapter;
import com.badlogic.gdx.ScreenAdapter;
import com.badlogic.gdx.graphics.Texture;
import com.badlogic.gdx.graphics.g2d.SpriteBatch;
import com.badlogic.gdx.math.Interpolation;
import com.badlogic.gdx.math.Rectangle;
import com.badlogic.gdx.utils.ScreenUtils;

/** Nothing moves here until the jewel is tapped, yet the screen is redrawn sixty times a second. */
public class TitleScreen extends ScreenAdapter {
    private static final float RISE_SECONDS = 0.5f;
    private static final float RISE_HEIGHT = 60;

    private final GemsGame game;
    private final Texture sky = new Texture("title/sky.png");
    private final Texture logo = new Texture("title/logo.png");
    private final Texture jewel = new Texture("title/jewel.png");
    private final Texture play = new Texture("title/play.png");
    private final Rectangle jewelBounds = new Rectangle(160, 220, 160, 160);
    private final Rectangle playBounds = new Rectangle(140, 100, 200, 64);

    private boolean rising;
    private float rise;

    public TitleScreen(GemsGame game) {
        this.game = game;
    }

    @Override
    public void show() {
        rising = false;
        rise = 0;
        Gdx.input.setInputProcessor(new InputAdapter() {
            @Override
            public boolean touchDown(int x, int y, int pointer, int button) {
                tap(x, GemsGame.HEIGHT - y);
                return true;
            }
        });
    }

    private void tap(int x, int y) {
        if (playBounds.contains(x, y)) {
            game.showBoard();
        } else if (jewelBounds.contains(x, y)) {
            rising = true;
            rise = 0;
        }
    }

    @Override
    public void render(float delta) {
        if (rising) {
            rise += delta / RISE_SECONDS;
            if (rise >= 1) {
                rise = 1;
                rising = false;
            }
        }

        ScreenUtils.clear(0, 0, 0, 1);
        SpriteBatch batch = game.batch;
        batch.begin();
        batch.draw(sky, 0, 0);
        batch.draw(logo, 60, 460);
        batch.draw(jewel, jewelBounds.x, jewelBounds.y + Interpolation.swingOut.apply(rise) * RISE_HEIGHT);
        batch.draw(play, playBounds.x, playBounds.y);
        batch.end();
    }

    @Override
    public void dispose() {
        sky.dispose();
        logo.dispose();
        jewel.dispose();
        play.dispose();
    }
}
