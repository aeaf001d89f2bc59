import com.badlogic.gdx.ApplicationAdapter;
import com.badlogic.gdx.Gdx;
import com.badlogic.gdx.graphics.profiling.GLProfiler;
import com.badlogic.gdx.utils.TimeUtils;
import com.badlogic.gdx.utils.Timer;
import java.util.Stack;

/** A game with states of its own, each of which ends in another way. */
public class Arcade extends ApplicationAdapter {
    static final int LEVELS = 3;
    static int prepared;
    final Stack<State> states = new Stack<>();

    public void create() {
        new GLProfiler(Gdx.graphics).enable();
        set(new Splash(this));
    }

    public void render() { states.peek().render(); }

    void set(State state) {
        states.clear();
        states.push(state);
    }

    void showLevel(int level) { set(new Level(level)); }

    public void resume() {
        showLevel(LEVELS);
        set(new Loading(this));
        set(new Broken());
        set(new Hanging());
    }
}

abstract class State {
    abstract void render();

    void draw(int calls) {
        for (int call = 0; call < calls; call++) Gdx.gl.glDrawArrays(0, 0, 3);
    }
}

class Splash extends State {
    Splash(Arcade game) {
        Timer.schedule(new Timer.Task() {
            public void run() { game.set(new Menu()); }
        }, 0.51f);
    }

    void render() {}
}

class Menu extends State {
    final long shown = TimeUtils.millis();

    void render() { draw(TimeUtils.timeSinceMillis(shown) < 2000 ? 1 : 2); }
}

class Level extends State {
    final int number;

    Level(int number) { this.number = number; }

    void render() { draw(number); }
}

class Loading extends State {
    final Arcade game;
    int frames;

    Loading(Arcade game) { this.game = game; }

    void render() {
        if (++frames == 200) {
            Arcade.prepared = 1;
            game.set(new Prepared());
        }
    }
}

class Prepared extends State {
    void render() { draw(5 / Arcade.prepared); }
}

class Broken extends State {
    void render() { throw new IllegalStateException("out of order"); }
}

class Hanging extends State {
    void render() { while (true) {} }
}

class Unused extends State {
    void render() {}
}
