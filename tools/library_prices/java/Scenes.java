import com.badlogic.gdx.Gdx;
import com.badlogic.gdx.graphics.Pixmap;
import com.badlogic.gdx.graphics.Texture;
import com.badlogic.gdx.graphics.g2d.SpriteBatch;
import com.badlogic.gdx.utils.Disposable;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * What is timed. A scene says which operations one run of it does, as `Label.draw .glyph*20 Image.draw*2`; a name that
 * starts with a dot is a unit of the first. Scenes in a row with the same first name are fitted together, and price
 * the operations that no earlier scene has priced.
 */
abstract class Scenes {
    static final List<Scene> ALL = new ArrayList<>();
    static final float DELTA = 1 / 60f;
    static final int[] TEXT_LENGTHS = {1, 4, 12, 40, 150};
    static Object sink;

    /** The part of a frame that the scenes declared next belong to. */
    String part = "library";

    static class Scene {
        String counts, part;
        Runnable work;
        boolean isOnDriver, isBatched;
        int mostRuns = Integer.MAX_VALUE;

        void before(int runs) {}

        void after() {}
    }

    Scene time(String counts, Runnable work) {
        return add(new Scene(), counts, work);
    }

    /** The work flushes a SpriteBatch. Those flushes are counted, and are no part of its price. */
    void flushing(String counts, Runnable work) {
        time(counts, work).isBatched = true;
    }

    void inBatch(SpriteBatch batch, String counts, Runnable work) {
        between(batch::begin, batch::end, counts, work).isBatched = true;
    }

    Scene between(Runnable first, Runnable last, String counts, Runnable work) {
        return add(new Scene() {
            void before(int runs) {
                first.run();
            }

            void after() {
                last.run();
            }
        }, counts, work);
    }

    /** Times building something, and disposes of it off the clock. */
    <T> void building(String counts, Supplier<T> build, Consumer<T> dispose) {
        Deque<T> built = new ArrayDeque<>();
        Runnable clear = () -> {
            while (!built.isEmpty()) dispose.accept(built.pop());
        };
        between(() -> {}, clear, counts, () -> built.push(build.get())).mostRuns = 32;
    }

    void building(String counts, Supplier<? extends Disposable> build) {
        building(counts, build, Disposable::dispose);
    }

    /** Times doing something to an object that is built off the clock. */
    <T> void consuming(String counts, Supplier<T> build, Consumer<T> use) {
        Deque<T> built = new ArrayDeque<>();
        add(new Scene() {
            void before(int runs) {
                while (built.size() < runs) built.push(build.get());
            }
        }, counts, () -> use.accept(built.pop())).mostRuns = 16;
    }

    void disposing(String counts, Supplier<? extends Disposable> build) {
        consuming(counts, build, Disposable::dispose);
    }

    static Texture texture(int side) {
        return new Texture(side, side, Pixmap.Format.RGBA8888);
    }

    static String text(int length) {
        StringBuilder text = new StringBuilder();
        while (text.length() < length) text.append("Score: 1250 Lives left, press any key ");
        return text.substring(0, length);
    }

    private Scene add(Scene scene, String counts, Runnable work) {
        scene.counts = counts;
        scene.work = work;
        scene.part = part;
        scene.isOnDriver = !(Gdx.gl instanceof CountingGl);
        ALL.add(scene);
        return scene;
    }
}
