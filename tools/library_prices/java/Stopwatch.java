import com.badlogic.gdx.ApplicationAdapter;
import com.badlogic.gdx.Gdx;
import com.badlogic.gdx.backends.lwjgl3.Lwjgl3Application;
import com.badlogic.gdx.backends.lwjgl3.Lwjgl3ApplicationConfiguration;
import com.badlogic.gdx.graphics.GL20;
import java.io.PrintStream;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;

/**
 * Times the scenes on the desktop back end, in shuffled slices. `SET ROUNDS OUTPUT PROGRAM...` writes a line for each
 * scene: its part, its counts, what the stub GL counted in one run, and the nanoseconds of a run in each slice.
 */
public final class Stopwatch extends ApplicationAdapter {
    private static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();
    private static final long SLICE_NS = 200_000, WARM_UP_NS = 6_000_000;

    private final String[] arguments;
    private GL20 driver, stub;
    private long clockNanos;

    private Stopwatch(String[] arguments) {
        this.arguments = arguments;
    }

    public static void main(String[] arguments) {
        Lwjgl3ApplicationConfiguration window = new Lwjgl3ApplicationConfiguration();
        window.setPreferencesConfig(".", com.badlogic.gdx.Files.FileType.Local);
        window.setInitialVisible(false);
        new Lwjgl3Application(new Stopwatch(arguments), window);
    }

    @Override
    public void create() {
        try (PrintStream output = new PrintStream(arguments[2])) {
            driver = Gdx.gl20;
            stub = new StubGl();
            declareScenes();
            timeScenes(Integer.parseInt(arguments[1]), output);
        } catch (Exception failure) {
            failure.printStackTrace();
            System.exit(1);
        }
        System.exit(0);
    }

    private void declareScenes() throws Exception {
        use(stub);
        Scenes references = new Scenes() {};
        references.part = "empty";
        references.time("", () -> {});
        references.part = "reference";
        for (int at = 3; at < arguments.length; at++) {
            Case program = (Case) Class.forName(arguments[at]).getDeclaredConstructor().newInstance();
            references.time(arguments[at], program::run);
        }
        if (arguments[0].equals("library")) {
            new JdkScenes();
            new DrawingScenes();
            new StageScenes();
            new WorldScenes();
            new BackEndScenes();
            new FrameScenes();
            use(driver);
            new DriverScenes().drawing();
        } else if (arguments[0].equals("loads")) {
            new LoadScenes(Files.readAllLines(Paths.get("assets")));
        } else {
            use(driver);
            new DriverScenes().uploads();
        }
    }

    private void timeScenes(int rounds, PrintStream output) {
        clockNanos = Long.MAX_VALUE;
        for (int reading = 0; reading < 2000; reading++) {
            long before = THREADS.getCurrentThreadCpuTime();
            clockNanos = Math.min(clockNanos, THREADS.getCurrentThreadCpuTime() - before);
        }
        List<Scenes.Scene> scenes = Scenes.ALL;
        List<Integer> order = new ArrayList<>();
        int[] runs = new int[scenes.size()];
        StringBuilder[] lines = new StringBuilder[scenes.size()];
        // Every class is loaded before any scene is warmed up, so that no later one undoes a compilation.
        scenes.forEach(scene -> repeat(scene, 1));
        for (Scenes.Scene scene : scenes) {
            int index = order.size();
            order.add(index);
            runs[index] = (int) Math.max(1, Math.min(scene.mostRuns, SLICE_NS / warmUp(scene)));
            lines[index] = new StringBuilder(scene.part + '\t' + scene.counts + '\t' + counted(scene, runs[index]));
        }
        Random random = new Random(1);
        for (int round = 0; round < rounds; round++) {
            Collections.shuffle(order, random);
            for (int index : order) {
                // The other scenes have pushed this one out of the caches and the branch predictor.
                repeat(scenes.get(index), (runs[index] + 3) / 4);
                lines[index].append('\t').append((double) repeat(scenes.get(index), runs[index]) / runs[index]);
            }
        }
        for (StringBuilder line : lines) output.println(line);
    }

    /** GL calls, shaders, and the flushes and sprites of a batch. */
    private String counted(Scenes.Scene scene, int runs) {
        use(scene.isOnDriver ? driver : stub);
        int many = scene.isBatched ? 20 * runs : runs;
        scene.before(many);
        CountingGl.calls = CountingGl.shaders = CountingGl.batches = CountingGl.indices = 0;
        for (int run = 0; run < many; run++) scene.work.run();
        double each = 1.0 / many, batched = scene.isBatched ? each : 0;
        String counts = CountingGl.calls * each + "\t" + CountingGl.shaders * each + "\t"
                + CountingGl.batches * batched + "\t" + CountingGl.indices / 6 * batched;
        scene.after();
        return counts;
    }

    /** Returns the time of one run once it is compiled. */
    private double warmUp(Scenes.Scene scene) {
        double fastest = Double.MAX_VALUE;
        long spent = 0;
        for (int runs = 1, slices = 0; slices < 2 || spent < WARM_UP_NS && slices < 40; slices++) {
            long taken = repeat(scene, runs);
            fastest = Math.min(fastest, (double) taken / runs);
            spent += taken;
            runs = Math.min(scene.mostRuns, runs + 1 + runs / 2);
        }
        return Math.max(1, fastest);
    }

    private long repeat(Scenes.Scene scene, int runs) {
        use(scene.isOnDriver ? driver : stub);
        scene.before(runs);
        Runnable work = scene.work;
        long before = THREADS.getCurrentThreadCpuTime();
        for (int run = 0; run < runs; run++) work.run();
        long taken = THREADS.getCurrentThreadCpuTime() - before;
        scene.after();
        return Math.max(1, taken - clockNanos);
    }

    private static void use(GL20 gl) {
        Gdx.gl = Gdx.gl20 = gl;
    }
}
