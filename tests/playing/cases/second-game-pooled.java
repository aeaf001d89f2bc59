import com.badlogic.gdx.*;
import com.badlogic.gdx.graphics.*;
import com.badlogic.gdx.graphics.g2d.*;
import com.badlogic.gdx.utils.*;

public class G extends ApplicationAdapter {
    static SpriteBatch batch;
    Player player;

    public void create() {
        batch = new SpriteBatch();
        player = new Player();
    }

    public void render() {
        batch.begin();
        player.draw();
        batch.end();
    }

    void drawShadow(int x) {
        batch.draw(new Texture("a.png"), x, 0);
    }
}

class Player {
    G game = Pools.obtain(G.class);

    void draw() { game.drawShadow(4); }
}
