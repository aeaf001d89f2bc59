package gems;

import com.badlogic.gdx.graphics.Texture;
import com.badlogic.gdx.graphics.g2d.SpriteBatch;

/** The flash that a cleared gem leaves. Every spark loads its own copy of the same image. */
class Spark {
    private static final float SECONDS = 0.4f;

    private final Texture texture = new Texture("board/spark.png");
    private final float x;
    private final float y;
    private float age;

    Spark(float x, float y) {
        this.x = x;
        this.y = y;
    }

    void update(float delta) {
        age += delta;
    }

    boolean isOver() {
        return age >= SECONDS;
    }

    void draw(SpriteBatch batch) {
        float size = 48 + 160 * age;
        batch.setColor(1, 1, 1, 1 - age / SECONDS);
        batch.draw(texture, x - size / 2, y - size / 2, size, size);
        batch.setColor(1, 1, 1, 1);
    }

    void dispose() {
        texture.dispose();
    }
}
