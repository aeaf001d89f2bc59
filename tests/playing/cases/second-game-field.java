import com.badlogic.gdx.*;
import com.badlogic.gdx.graphics.*;
import com.badlogic.gdx.graphics.g2d.*;
import com.badlogic.gdx.utils.*;

public class G extends ApplicationAdapter {
    static SpriteBatch batch;
    Player player;
    Texture shadow;

    public void create() {
        batch = new SpriteBatch();
        shadow = new Texture("a.png");
        player = new Player();
    }

    public void render() {
        batch.begin();
        player.draw();
        batch.end();
    }

    void drawShadow(int x) {
        shadow = new Texture("a.png");
        batch.draw(shadow, x, 0);
    }
}

class Player {
    G game = new G();

    void draw() { game.drawShadow(4); }
}
