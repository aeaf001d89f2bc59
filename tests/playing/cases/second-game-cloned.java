import com.badlogic.gdx.*;
import com.badlogic.gdx.graphics.*;
import com.badlogic.gdx.graphics.g2d.*;
import com.badlogic.gdx.utils.*;

public class G extends ApplicationAdapter implements Cloneable {
    static SpriteBatch batch;
    Player player;
    static G copy;

    public void create() {
        batch = new SpriteBatch();
        try { copy = (G) clone(); } catch (CloneNotSupportedException e) { }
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
    G game = G.copy;

    void draw() { game.drawShadow(4); }
}
