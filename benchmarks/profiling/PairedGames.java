import com.badlogic.gdx.ApplicationAdapter;
import com.badlogic.gdx.ApplicationListener;
import com.badlogic.gdx.Gdx;
import com.badlogic.gdx.InputProcessor;
import com.badlogic.gdx.graphics.GL20;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Random;

/**
 * Plays two builds of examples/gems in one process, frame for frame, and writes the CPU time of each frame.
 *
 * <p>While a game renders, GL does nothing, which leaves the software renderer out. The directory that holds this
 * class also holds the builds, as 0/ and 1/.
 */
public class PairedGames extends ApplicationAdapter {
    private static final int WARM_UP_MILLISECONDS = 20_000;

    private final ThreadMXBean threads = ManagementFactory.getThreadMXBean();
    private final ApplicationListener[] games = new ApplicationListener[2];
    private final InputProcessor[] inputs = new InputProcessor[2];
    private final StringBuilder times = new StringBuilder();
    private final Random random = new Random(1);
    private final GL20 idle = (GL20) Proxy.newProxyInstance(getClass().getClassLoader(), new Class<?>[] {GL20.class},
            (self, method, arguments) -> method.getReturnType() == int.class ? (Object) 1 : null);
    private Path directory;
    private int frame;

    @Override
    public void create() {
        try {
            directory = Path.of(getClass().getProtectionDomain().getCodeSource().getLocation().toURI());
            for (int at = 0; at < 2; at++) {
                URL[] build = {directory.resolve(at + "/").toUri().toURL()};
                Class<?> type = new URLClassLoader(build, getClass().getClassLoader()).loadClass("gems.GemsGame");
                games[at] = (ApplicationListener) type.getConstructor().newInstance();
                games[at].create();
                Method showBoard = type.getDeclaredMethod("showBoard");
                showBoard.setAccessible(true);
                showBoard.invoke(games[at]);
                inputs[at] = Gdx.input.getInputProcessor();
            }
        } catch (Exception failure) {
            throw new IllegalStateException(failure);
        }
    }

    @Override
    public void render() {
        GL20 real = Gdx.gl20;
        Gdx.gl = Gdx.gl20 = idle;
        if (frame == 0) {
            long end = System.currentTimeMillis() + WARM_UP_MILLISECONDS;
            while (System.currentTimeMillis() < end) {
                playBoth();
            }
            times.setLength(0);
        }
        playBoth();
        Gdx.gl = Gdx.gl20 = real;
    }

    /** They take turns to go first, as the second finds LibGDX's code in the cache. */
    private void playBoth() {
        boolean taps = frame++ % 31 == 0;
        int x = 30 + random.nextInt(420);
        int y = 130 + random.nextInt(420);
        long[] spent = new long[2];
        for (int turn = 0; turn < 2; turn++) {
            int at = (frame + turn) % 2;
            long before = threads.getCurrentThreadCpuTime();
            if (taps) {
                inputs[at].touchDown(x, y, 0, 0);
            }
            games[at].render();
            spent[at] = threads.getCurrentThreadCpuTime() - before;
        }
        times.append(spent[0]).append(' ').append(spent[1]).append('\n');
    }

    @Override
    public void dispose() {
        try {
            Files.writeString(directory.resolve("times"), times);
        } catch (Exception failure) {
            throw new IllegalStateException(failure);
        }
    }
}
