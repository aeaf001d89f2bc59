package player;

import com.badlogic.gdx.utils.GdxNativesLoader;
import java.io.File;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.*;
import java.util.stream.Collectors;
import org.objectweb.asm.Type;
import player.Openings.Opening;

/**
 * Plays each screen of a game, and appends what it finds to a log. playing.py sets the properties and reads the log.
 *
 * <p>A line is a class's name and `column=value` pairs, separated by tabs. Every screen gets a line before any is
 * played, and another as its play begins, so that it is known which one hung or crashed the JVM.
 */
public final class Player {
    private static final int STARTING_FRAMES = 7 * Window.FPS;
    private static final int MOST_LOADING_FRAMES = 60 * Window.FPS;
    /** A screen that takes longer than this to start and play is not played again. */
    private static final long REPLAY_NANOS = 500_000_000L;
    private static final String THROWS = "throws ";

    private final Play.Setup setup;
    private final PrintStream log;
    private final Watchdog watchdog;
    private final Measurement backToBack =
            new Measurement(Integer.getInteger("first"), Integer.getInteger("end"), false);
    /** The frame at which each screen that needs no input first comes up. */
    private final Map<String, Integer> comesUp = new LinkedHashMap<>();
    /** Where each switch has been seen to lead. */
    private final Map<String, String> leadsTo = new HashMap<>();
    /** For a screen that another leaves for, the way through that other. */
    private final Map<String, Opening> followsOn = new HashMap<>();
    private final Set<String> opened = new HashSet<>();
    private final Map<String, Opening> played = new LinkedHashMap<>();
    private final Set<String> slow = new HashSet<>();
    private int startingFrames = 1;
    private ScreenHolder holder;

    public static void main(String[] unused) throws Exception {
        PrintStream log = new PrintStream(new File(System.getProperty("log")), StandardCharsets.UTF_8);
        int status = 0;
        try {
            GdxNativesLoader.load();
            GameCode code = new GameCode(listed("classes").stream().map(Path::of).toList());
            new Player(new Play.Setup(code, applicationOf(code), listed("launched"),
                    Integer.getInteger("width"), Integer.getInteger("height")), log).playAll();
        } catch (Throwable failure) {
            failure.printStackTrace();
            status = 1;
        }
        // The game's own threads would keep the JVM alive.
        Runtime.getRuntime().halt(status);
    }

    private Player(Play.Setup setup, PrintStream log) {
        this.setup = setup;
        this.log = log;
        watchdog = new Watchdog(Integer.getInteger("seconds"));
    }

    /** The one that was asked for or that a launcher names, or else the only one. */
    private static String applicationOf(GameCode code) {
        List<String> all = code.concrete("com/badlogic/gdx/ApplicationListener");
        return (listed("application").isEmpty() ? listed("launched") : listed("application")).stream()
                .flatMap(launched -> all.stream().filter(each -> Openings.simpleName(each).equals(launched)))
                .findFirst()
                .or(() -> all.stream().filter(each -> all.size() == 1).findFirst())
                .orElseThrow(() -> new IllegalArgumentException(
                        "name one ApplicationListener with --application: there are " + all));
    }

    private void playAll() throws Exception {
        List<String> screens = survey();
        screens.forEach(screen -> report(screen, Map.of("source", setup.code().sourceOf(screen))));
        screens.removeAll(listed("done"));
        Openings openings = holder == null ? null : new Openings(setup.code(), holder);
        for (String screen : screens) {
            List<Opening> ways = new ArrayList<>();
            if (comesUp.containsKey(screen)) {
                ways.add(Openings.BY_ITSELF);
            }
            if (openings != null) {
                ways.addAll(openings.of(screen));
            }
            report(screen, Map.of("playing", 1));
            String failure = setup.code().isBuilt(screen) ? "no way to open it was found" : "the game never builds it";
            report(screen, firstThatWorks(screen, ways).orElse(Map.of("outcome", failure)));
        }
        // A level often needs what its loading screen prepares.
        for (String screen : screens) {
            if (!opened.contains(screen) && followsOn.containsKey(screen)) {
                firstThatWorks(screen, List.of(followsOn.get(screen))).ifPresent(result -> report(screen, result));
            }
        }
        // The screens take turns, so that a busy spell on the machine does not fall on every play of one.
        for (int round = 1; round < Integer.getInteger("plays"); round++) {
            played.forEach((screen, way) -> {
                if (!slow.contains(screen)) {
                    replay(screen, way, backToBack, "cpu_ns", "yardstick_ns");
                }
            });
        }
        if (Boolean.getBoolean("paced")) {
            Measurement paced = new Measurement(backToBack.first(), backToBack.end(), true);
            played.forEach((screen, way) -> replay(screen, way, paced, "paced_ns"));
        }
        long undisturbed = played.isEmpty() ? 0 : Yardstick.undisturbedNanos();
        played.keySet().forEach(screen -> report(screen, Map.of("undisturbed_ns", undisturbed)));
    }

    /** If every way throws, then the first. */
    private Optional<Map<String, Object>> firstThatWorks(String screen, List<Opening> ways) {
        Map<String, Object> failure = null;
        for (Opening way : ways) {
            long start = Measurement.THREADS.getCurrentThreadCpuTime();
            Map<String, Object> result = attempt(screen, way, backToBack);
            if (result == null || result.get("outcome").toString().startsWith(THROWS)) {
                failure = failure == null ? result : failure;
                continue;
            }
            opened.add(screen);
            if (result.containsKey("cpu_ns")) {
                played.put(screen, way);
            }
            if (Measurement.THREADS.getCurrentThreadCpuTime() - start > REPLAY_NANOS) {
                slow.add(screen);
            }
            return Optional.of(result);
        }
        return Optional.ofNullable(failure);
    }

    /** Lets the game start with no input, to learn its kind of screen and how long its loading takes. */
    private List<String> survey() throws Exception {
        watchdog.restart();
        Play play = null;
        try {
            play = new Play(setup);
            String last = null;
            for (int quiet = 0; quiet < STARTING_FRAMES && play.frames() < MOST_LOADING_FRAMES; quiet++) {
                int loaded = Repeatable.loadingSteps;
                play.prepareFrame();
                comesUp.putIfAbsent(play.currentName(), play.frames());
                boolean changed = last != null && !last.equals(play.currentName());
                last = play.currentName();
                holder = play.holder;
                play.game.render();
                if (changed && comesUp.get(last) == play.frames() || loaded != Repeatable.loadingSteps) {
                    startingFrames = play.frames() + Window.FPS;
                    quiet = 0;
                }
            }
        } catch (Throwable thrown) {
            // The screen that throws is reported when its turn comes.
            comesUp.putIfAbsent(setup.application(), 1);
            startingFrames = play == null ? 1 : Math.max(1, Math.min(startingFrames, play.frames() - 1));
        } finally {
            if (play != null) {
                play.close();
            }
        }
        return new ArrayList<>(holder == null
                ? List.of(setup.application()) : setup.code().concrete(Type.getInternalName(holder.base())));
    }

    /** Null if this way does not lead to the screen. */
    private Map<String, Object> attempt(String screen, Opening way, Measurement measurement) {
        if (!leadsTo.getOrDefault(way.description(), screen).equals(screen)) {
            return null;
        }
        watchdog.restart();
        Map<String, Object> result = new HashMap<>(Map.of("opened", way.description()));
        try (Play play = new Play(setup)) {
            if (!open(play, screen, way)) {
                return null;
            }
            result.putAll(measurement.take(play));
            result.put("outcome", "played");
        } catch (Throwable thrown) {
            if (thrown instanceof Departure departure && way != Openings.BY_ITSELF) {
                followsOn.putIfAbsent(departure.next, way.andWait(measurement.end()));
            }
            result.put("outcome", describe(thrown));
        }
        return result;
    }

    private boolean open(Play play, String screen, Opening way) throws Exception {
        if (way == Openings.BY_ITSELF) {
            play.run(comesUp.get(screen) - 1);
        } else {
            play.run(startingFrames);
            if (play.holder == null || !way.action().open(play)) {
                return false;
            }
        }
        play.prepareFrame();
        for (int waited = 0; !play.currentName().equals(screen) && waited < way.waitFrames(); waited++) {
            play.game.render();
            play.prepareFrame();
        }
        if (way.isSwitch()) {
            leadsTo.put(way.description(), play.currentName());
        }
        return play.currentName().equals(screen);
    }

    private void replay(String screen, Opening way, Measurement measurement, String... columns) {
        Map<String, Object> result = attempt(screen, way, measurement);
        if (result != null && result.containsKey(columns[0])) {
            result.keySet().retainAll(List.of(columns));
            report(screen, result);
        }
    }

    private String describe(Throwable thrown) {
        while (thrown.getCause() != null) {
            thrown = thrown.getCause();
        }
        if (thrown instanceof Departure) {
            return thrown.getMessage();
        }
        String place = Arrays.stream(thrown.getStackTrace())
                .filter(each -> Play.LOADER.equals(each.getClassLoaderName()))
                .map(each -> " at " + each.getFileName() + ":" + each.getLineNumber())
                .findFirst().orElse("");
        return THROWS + thrown.getClass().getSimpleName() + place
                + (thrown.getMessage() == null ? "" : ": " + thrown.getMessage());
    }

    private void report(String screen, Map<String, Object> columns) {
        log.println(columns.entrySet().stream()
                .map(column -> column.toString().replaceAll("\\s+", " "))
                .collect(Collectors.joining("\t", screen + "\t", "")));
        log.flush();
    }

    private static List<String> listed(String property) {
        return Arrays.stream(System.getProperty(property).split(File.pathSeparator)).filter(each -> !each.isEmpty())
                .toList();
    }
}
