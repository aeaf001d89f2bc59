import com.badlogic.gdx.ApplicationAdapter;
import com.badlogic.gdx.graphics.Texture;
import com.badlogic.gdx.graphics.g2d.SpriteBatch;

public class Game extends ApplicationAdapter {
    SpriteBatch batch;

    public void create() {
        batch = new SpriteBatch();
    }

    public void render() {
        paint();
    }

    void paint() {
        batch.draw(new Texture("sky.png"), 0, 0);
    }
}
