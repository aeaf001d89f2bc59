package player;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.util.*;

/** Plays the current screen, and takes the figures of its frames from `first` up to `end`. */
record Measurement(int first, int end, boolean paced) {
    static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    private static final int PAUSE_MILLIS = 16;
    private static final Map<String, String> STYLES = Map.of(
            "com.badlogic.gdx.scenes.scene2d.Stage", "scene2d",
            "com.badlogic.gdx.physics.box2d.World", "box2d",
            "com.badlogic.gdx.maps.tiled.TiledMap", "tiled",
            "com.badlogic.gdx.graphics.g2d.ParticleEffect", "particles",
            "com.badlogic.ashley.core.Engine", "ecs");

    /** By column. The first frame has been prepared. */
    Map<String, Object> take(Play play) throws Exception {
        Object screen = play.current();
        CountingGl gl = play.backEnd.window.gl;
        long[] drawCalls = new long[end], uploads = new long[end], bytes = new long[end];
        long[] nanos = new long[end], clockNanos = new long[end], yardstick = new long[end];
        for (int frame = 0; frame < end; frame++) {
            if (paced) {
                Thread.sleep(PAUSE_MILLIS);
            }
            gl.drawCalls = gl.uploads = 0;
            long allocated = THREADS.getCurrentThreadAllocatedBytes();
            // Reading the clock is a system call, as long as the whole frame of a small screen, so it is timed too.
            THREADS.getCurrentThreadCpuTime();
            long before = THREADS.getCurrentThreadCpuTime();
            long start = THREADS.getCurrentThreadCpuTime();
            play.game.render();
            nanos[frame] = THREADS.getCurrentThreadCpuTime() - start;
            bytes[frame] = THREADS.getCurrentThreadAllocatedBytes() - allocated;
            clockNanos[frame] = start - before;
            yardstick[frame] = Yardstick.nanos();
            drawCalls[frame] = gl.drawCalls;
            uploads[frame] = gl.uploads;
            play.prepareFrame();
            if (play.current().getClass() != screen.getClass()) {
                throw new Departure(play.currentName(), frame + 1);
            }
        }
        LongSummaryStatistics range = Arrays.stream(drawCalls, first, end).summaryStatistics();
        return new HashMap<>(Map.of(
                "style", styleOf(screen, play),
                "steady", range.getMin() == range.getMax() ? 1 : 0,
                "draw_calls", median(drawCalls),
                "draw_calls_min", range.getMin(),
                "draw_calls_max", range.getMax(),
                "uploads", median(uploads),
                "allocated_bytes", median(bytes),
                "yardstick_ns", median(yardstick),
                paced ? "paced_ns" : "cpu_ns", Math.max(1, median(nanos) - median(clockNanos))));
    }

    private long median(long[] values) {
        return Arrays.stream(values, first, end).sorted().toArray()[(end - first) / 2];
    }

    /** By what the screen holds, other than through the application or its holder. */
    private static String styleOf(Object screen, Play play) {
        List<Object> apart = screen == play.game ? List.of() : Arrays.asList(play.game, play.holder.slot().owner());
        Set<String> styles = new TreeSet<>();
        for (Object held : new LiveObjects(screen, List.of(), apart).objects) {
            for (Class<?> type = held.getClass(); type != null; type = type.getSuperclass()) {
                styles.add(STYLES.getOrDefault(type.getName(), ""));
            }
        }
        styles.remove("");
        return styles.isEmpty() ? "plain" : String.join(",", styles);
    }
}
