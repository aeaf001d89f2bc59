package player;

import java.util.Timer;
import java.util.TimerTask;

/** Ends the JVM when a play has used its seconds of CPU time, or has waited ten times as long. */
final class Watchdog extends TimerTask {
    /** As timeout(1) exits. */
    private static final int TIMED_OUT = 124;
    private static final int CHECK_MILLIS = 250;

    private final long playing = Thread.currentThread().getId();
    private final long limitNanos;
    private volatile long cpuAtStart;
    private volatile long clockAtStart;

    Watchdog(int seconds) {
        limitNanos = seconds * 1_000_000_000L;
        restart();
        new Timer(true).schedule(this, CHECK_MILLIS, CHECK_MILLIS);
    }

    void restart() {
        cpuAtStart = Measurement.THREADS.getThreadCpuTime(playing);
        clockAtStart = System.nanoTime();
    }

    @Override
    public void run() {
        if (Measurement.THREADS.getThreadCpuTime(playing) - cpuAtStart > limitNanos
                || System.nanoTime() - clockAtStart > 10 * limitNanos) {
            Runtime.getRuntime().halt(TIMED_OUT);
        }
    }
}
