import com.badlogic.gdx.Gdx;
import com.badlogic.gdx.graphics.GL20;
import com.badlogic.gdx.graphics.Pixmap;
import com.badlogic.gdx.graphics.Texture;
import com.badlogic.gdx.graphics.g2d.SpriteBatch;

/** What a real GL adds to the stub. */
final class DriverScenes extends Scenes {
    DriverScenes() {
        part = "driver";
    }

    /** For a driver that rasterises nothing. */
    void drawing() {
        SpriteBatch batch = new SpriteBatch();
        Texture[] textures = {texture(16), texture(16)};
        time("gl.call*2", () -> {
            Gdx.gl.glEnable(GL20.GL_BLEND);
            Gdx.gl.glDisable(GL20.GL_BLEND);
        });
        time("gl.call*2", () -> {
            textures[0].bind();
            textures[1].bind();
        });
        time("gl.call*2", () -> {
            Gdx.gl.glClearColor(0, 0, 0, 1);
            Gdx.gl.glClear(GL20.GL_COLOR_BUFFER_BIT);
        });
        between(batch::begin, batch::end, "gl.call", () -> batch.getShader().setUniformi(0, 0));
        for (int sprites : new int[] {1, 4, 30, 200, 900}) {
            String library = " SpriteBatch.flush*2 SpriteBatch.draw*" + 2 * sprites + " SpriteBatch.flush.sprite*" + 2 * sprites;
            between(batch::begin, batch::end, "draw.call*2 draw.vertex*" + 8 * sprites + library, () -> {
                for (Texture texture : textures) {
                    for (int at = 0; at < sprites; at++) batch.draw(texture, 0, 0, 1, 1);
                    batch.flush();
                }
            });
        }
        building("shader.compile", SpriteBatch::createDefaultShader);
    }

    /** For a driver that copies the pixels. */
    void uploads() {
        for (int side : new int[] {8, 32, 128, 256, 512, 1024, 2048}) {
            Pixmap pixels = new Pixmap(side, side, Pixmap.Format.RGBA8888);
            time("upload .pixel*" + side * side, () -> new Texture(pixels).dispose());
        }
    }
}
