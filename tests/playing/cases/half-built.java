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
        
    }
}

class Player {
    static Base last;
    Player() { try { new Half(); } catch (RuntimeException e) { } }
    void draw() { last.paint(); }
}
abstract class Base { int k; Base() { Player.last = this; if (k == 0) throw new IllegalStateException(); } abstract void paint(); }
class Half extends Base {
    void paint() {
        G.batch.draw(new Texture("a.png"), 0, 0);
    }
}
