package gems;

import com.badlogic.gdx.graphics.Texture;
import com.badlogic.gdx.graphics.g2d.TextureRegion;
import com.badlogic.gdx.utils.Array;

/** Each image is a texture of its own, so the batch is flushed at every change of image. */
class BoardArt {
    private static final String FOLDER = "board/";
    private static final String[] GEM_NAMES = {"ruby", "amber", "emerald", "sapphire", "amethyst"};

    final TextureRegion[] gems = new TextureRegion[Board.COLOURS];
    final TextureRegion tile;
    final TextureRegion star;

    private final Array<Texture> textures = new Array<>();

    BoardArt() {
        for (int i = 0; i < gems.length; i++) {
            gems[i] = load(GEM_NAMES[i]);
        }
        tile = load("tile");
        star = load("star");
    }

    private TextureRegion load(String name) {
        Texture texture = new Texture(FOLDER + name + ".png");
        textures.add(texture);
        return new TextureRegion(texture);
    }

    void dispose() {
        for (Texture texture : textures) {
            texture.dispose();
        }
    }
}
