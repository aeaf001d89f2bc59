import com.badlogic.gdx.*;
import com.badlogic.gdx.utils.Array;
import java.lang.reflect.Proxy;

/** profile.json is from `energy-ls profile run --cpu-time`, with LibGDX on the class path. */
public class Play extends Game {
    static int tick;

    public void create() { setScreen(new Level(8)); }

    static class Bullet {
        float x;
        final Array<Bullet> shards = new Array<>();
        void move() {
            x++;
            for (Bullet shard : shards) shard.x++;
        }
    }

    static class Swarm {
        final Array<Bullet> bullets = new Array<>(), targets = new Array<>(), mines = new Array<>();
        Array<Bullet> mines() { return mines; }

        void fill(int count) {
            for (int i = 0; i < count; i++) {
                Bullet bullet = new Bullet();
                bullet.shards.add(new Bullet(), new Bullet());
                bullets.add(bullet);
                targets.add(bullet);
                mines.add(new Bullet());
            }
        }

        void update() {
            for (Bullet bullet : bullets) bullet.move();
            for (int i = mines().size - 1; i >= 0; i--) mines().get(i).x++;
            for (Bullet target : targets) if (target.x > 0) break;
        }
    }

    static class Level extends ScreenAdapter {
        final Swarm swarm = new Swarm();
        final int count;
        int shots;

        Level(int count) { this.count = count; }

        void shoot() { shots++; }

        public void render(float delta) {
            if (Gdx.input.justTouched()) swarm.fill(count);
            if (Gdx.input.isKeyPressed(Input.Keys.SPACE)) shoot();
            swarm.update();
        }
    }

    static class Menu extends ScreenAdapter {
        final Swarm swarm = new Swarm();

        public void render(float delta) {
            if (Gdx.input.justTouched()) swarm.fill(3);
            swarm.update();
        }
    }

    public static void main(String[] arguments) throws Exception {
        Gdx.input = (Input) Proxy.newProxyInstance(Play.class.getClassLoader(), new Class<?>[] {Input.class},
                (self, method, given) -> method.getName().equals("justTouched") ? tick == 0 : tick % 4 == 0);
        for (Screen screen : new Screen[] {new Menu(), new Level(8)}) {
            for (tick = 0; tick < 400; tick++) {
                screen.render(1 / 60f);
                Thread.sleep(2);
            }
        }
    }
}
