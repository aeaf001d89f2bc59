package energyls;

import java.io.BufferedReader;
import java.io.File;
import java.io.FileOutputStream;
import java.io.FileReader;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;

/**
 * Written by energy-ls. Records one thread's path counts and timed calls; docs/profiling.md describes the file.
 *
 * <p>A thread only adds to arrays of its own. A background thread reads them once a window and appends what changed
 * to the recording, so a killed run loses one window at most. This is Java 5 and names no class that Android lacks.
 */
public final class Probe {
    private static final String PLAN = "@PLAN@";
    private static final String DIRECTORY = "@DIRECTORY@";
    private static final int ROUTINES = Integer.parseInt("@ROUTINES@");
    private static final int WINDOW_MILLISECONDS = Integer.parseInt("@WINDOW@");

    private static final int OWN_CODE = 0;
    private static final int OUTSIDE = 1;
    /** Reading two clocks costs far more than counting, so a thread does it only this often in a window. */
    private static final int TIMINGS_PER_WINDOW = Integer.parseInt("@TIMINGS@");
    /** The CPU clock is the slow one to read. This many nanoseconds count as all CPU time until it is next read. */
    private static final long TOO_SHORT_TO_WAIT = 100000;

    private static final List<Probe> THREADS = new ArrayList<Probe>();
    private static final ThreadLocal<Probe> OWN = new ThreadLocal<Probe>();
    private static final long ORIGIN;
    private static Probe busiest;
    private static int threadsSeen;
    private static OutputStream recording;
    private static Object threadBean;
    private static Method threadCpuTime;

    static {
        findCpuClock();
        // Catching the clock as it turns gives the start to far better than its millisecond.
        long before = System.currentTimeMillis();
        long started = before;
        while (started == before) {
            started = System.currentTimeMillis();
        }
        ORIGIN = System.nanoTime();
        startRecording(started);
    }

    private final Thread thread = Thread.currentThread();
    private final int[][] counters = new int[ROUTINES][];
    private int site = OUTSIDE;
    private volatile int timingsLeft = TIMINGS_PER_WINDOW;

    // What follows is guarded by this probe's lock.
    private final List<int[][]> used = new ArrayList<int[][]>();
    private final long[] pieces = new long[4 * (TIMINGS_PER_WINDOW + 2)];
    private final File schedulerFile = threadCpuTime == null ? findSchedulerFile() : null;
    private int number;
    private boolean isNamed;
    private int piecesEnd;
    private int timedSite = OUTSIDE;
    private long cpuAtStart = cpuTime();
    private long timeAtStart = System.nanoTime() - ORIGIN;

    private Probe() {}

    public static Probe here() {
        Probe probe = busiest;
        return probe != null && probe.thread == Thread.currentThread() ? probe : lookUp();
    }

    public int[] counters(int routine, int size) {
        int[] found = counters[routine];
        return found != null ? found : allocate(routine, size);
    }

    /** Moves the thread into its own code, a library call or the outside, and returns where it was. */
    public int enter(int next) {
        int previous = site;
        if (previous != next) {
            site = next;
            if (timingsLeft > 0) {
                time(next);
            }
        }
        return previous;
    }

    public <T> T leave(int previous, T value) { enter(previous); return value; }
    public boolean leave(int previous, boolean value) { enter(previous); return value; }
    public byte leave(int previous, byte value) { enter(previous); return value; }
    public char leave(int previous, char value) { enter(previous); return value; }
    public short leave(int previous, short value) { enter(previous); return value; }
    public int leave(int previous, int value) { enter(previous); return value; }
    public long leave(int previous, long value) { enter(previous); return value; }
    public float leave(int previous, float value) { enter(previous); return value; }
    public double leave(int previous, double value) { enter(previous); return value; }

    private static Probe lookUp() {
        Probe probe = OWN.get();
        if (probe == null) {
            probe = new Probe();
            OWN.set(probe);
            synchronized (THREADS) {
                probe.number = threadsSeen++;
                if (recording != null) {
                    THREADS.add(probe);
                }
            }
            busiest = probe;
        }
        return probe;
    }

    private synchronized int[] allocate(int routine, int size) {
        int[] counts = new int[size];
        used.add(new int[][] {counts, new int[size], {routine}});
        counters[routine] = counts;
        return counts;
    }

    private synchronized void time(int next) {
        endPiece(false);
        // With no timing left to end it, a call has to count as the code around it.
        timedSite = --timingsLeft > 0 ? next : OWN_CODE;
    }

    private void endPiece(boolean endsWindow) {
        long now = System.nanoTime() - ORIGIN;
        long cpu;
        if (endsWindow || now - timeAtStart > TOO_SHORT_TO_WAIT || cpuAtStart < 0) {
            cpu = cpuTime();
            cpu = cpu < 0 ? cpu : Math.max(cpu, cpuAtStart);
        } else {
            cpu = cpuAtStart + now - timeAtStart;
        }
        // A thread that has ended has no clock left to read, and did little after leaving its own code.
        long spent = cpu >= 0 && cpuAtStart >= 0 ? cpu - cpuAtStart : timedSite == OUTSIDE ? 0 : -1;
        pieces[piecesEnd] = timedSite;
        pieces[piecesEnd + 1] = timeAtStart;
        pieces[piecesEnd + 2] = now;
        pieces[piecesEnd + 3] = spent;
        piecesEnd += 4;
        timeAtStart = now;
        cpuAtStart = cpu;
    }

    /** Returns how many paths the thread ran in the window. */
    private synchronized long endWindow(StringBuilder text) {
        endPiece(true);
        timingsLeft = TIMINGS_PER_WINDOW;
        timedSite = site;
        if (!isNamed) {
            isNamed = true;
            String name = thread.getName().replaceAll("\\p{Cntrl}", " ");
            text.append("T ").append(number).append(' ').append(name).append('\n');
        }
        text.append("C ").append(number);
        for (int at = 0; at < piecesEnd; at++) {
            text.append(' ').append(pieces[at]);
        }
        piecesEnd = 0;
        text.append("\nP ").append(number);
        long paths = 0;
        for (int[][] entry : used) {
            int[] counts = entry[0];
            int[] written = entry[1];
            for (int path = 0; path < counts.length; path++) {
                int count = counts[path];
                if (count != written[path]) {
                    long added = (count - written[path]) & 0xffffffffL;
                    text.append(' ').append(entry[2][0]).append(' ').append(path).append(' ').append(added);
                    written[path] = count;
                    paths += added;
                }
            }
        }
        text.append('\n');
        return paths;
    }

    private static synchronized boolean writeWindow(boolean isLast) {
        if (recording == null) {
            return false;
        }
        List<Probe> threads;
        synchronized (THREADS) {
            threads = new ArrayList<Probe>(THREADS);
        }
        StringBuilder text = new StringBuilder();
        long end = System.nanoTime() - ORIGIN;
        long most = 0;
        for (Probe probe : threads) {
            if (!probe.thread.isAlive()) {
                synchronized (THREADS) {
                    THREADS.remove(probe);
                }
            }
            long paths = probe.endWindow(text);
            if (paths > most) {
                most = paths;
                busiest = probe;
            }
        }
        text.append("W ").append(end).append(isLast ? "\nE\n" : "\n");
        try {
            recording.write(text.toString().getBytes("UTF-8"));
        } catch (IOException failure) {
            System.err.println("energy-ls: the recording ends here: " + failure);
            isLast = true;
        }
        if (isLast) {
            recording = null;
        }
        return !isLast;
    }

    private static void startRecording(long started) {
        try {
            String named = System.getProperty("energyls.recording");
            // On a phone the copy's directory does not exist, and the temporary one is the app's cache.
            String directory = new File(DIRECTORY).canWrite() ? DIRECTORY : System.getProperty("java.io.tmpdir");
            File file = named != null ? new File(named) : File.createTempFile("run-", ".recording", new File(directory));
            OutputStream opened = new FileOutputStream(file);
            opened.write(("energy-ls-recording 1 " + PLAN + " " + started + "\n").getBytes("UTF-8"));
            recording = opened;
            Thread windows = new Thread("energy-ls") {
                @Override
                public void run() {
                    do {
                        try {
                            Thread.sleep(WINDOW_MILLISECONDS);
                        } catch (InterruptedException ignored) {
                            // The program meant its own threads; this window is only shorter.
                        }
                    } while (writeWindow(false));
                }
            };
            windows.setDaemon(true);
            windows.start();
            Runtime.getRuntime().addShutdownHook(new Thread("energy-ls") {
                @Override
                public void run() {
                    writeWindow(true);
                }
            });
        } catch (Exception failure) {
            System.err.println("energy-ls: this run is not recorded: " + failure);
        }
    }

    private static void findCpuClock() {
        try {
            threadBean = Class.forName("java.lang.management.ManagementFactory").getMethod("getThreadMXBean").invoke(null);
            threadCpuTime = Class.forName("java.lang.management.ThreadMXBean").getMethod("getThreadCpuTime", long.class);
        } catch (Exception missing) {
            threadCpuTime = null;
        }
    }

    /** Android has no management beans, but its kernel gives each thread's time on a processor. */
    private static File findSchedulerFile() {
        try {
            File file = new File("/proc/thread-self/schedstat").getCanonicalFile();
            return file.canRead() ? file : null;
        } catch (IOException missing) {
            return null;
        }
    }

    /** In nanoseconds; negative if it cannot be known. */
    @SuppressWarnings("deprecation")
    private long cpuTime() {
        try {
            if (threadCpuTime != null) {
                return (Long) threadCpuTime.invoke(threadBean, thread.getId());
            }
            if (schedulerFile == null) {
                return -1;
            }
            BufferedReader reader = new BufferedReader(new FileReader(schedulerFile), 64);
            try {
                return Long.parseLong(reader.readLine().split(" ")[0]);
            } finally {
                reader.close();
            }
        } catch (Exception unknown) {
            return -1;
        }
    }
}
