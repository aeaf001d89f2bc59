import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;

/** The code that probes slow down most. Prints each loop's least CPU time, in nanoseconds a turn. */
public class TightLoops {
    private static final int[] VALUES = new java.util.Random(1).ints(4096).toArray();
    private static final String[] NAMES = {"sum of an array", "getter in a loop", "branch in a loop", "recursion", "hash"};
    static int sink;

    public static void main(String[] arguments) {
        ThreadMXBean threads = ManagementFactory.getThreadMXBean();
        for (int kind = 0; kind < NAMES.length; kind++) {
            long least = Long.MAX_VALUE;
            for (int round = 0; round < 60; round++) {
                long before = threads.getCurrentThreadCpuTime();
                for (int repeat = 0; repeat < 500; repeat++) {
                    sink += run(kind);
                }
                least = Math.min(least, threads.getCurrentThreadCpuTime() - before);
            }
            System.out.println(NAMES[kind] + ":" + least / 500.0 / VALUES.length);
        }
    }

    static int run(int kind) {
        return kind == 0 ? sum() : kind == 1 ? getters() : kind == 2 ? branches() : kind == 3 ? tree(11) : hash();
    }

    static int sum() {
        int total = 0;
        for (int value : VALUES) total += value;
        return total;
    }

    static int get(int at) {
        return VALUES[at];
    }

    static int getters() {
        int total = 0;
        for (int at = 0; at < VALUES.length; at++) total += get(at);
        return total;
    }

    static int branches() {
        int total = 0;
        for (int value : VALUES) if (value > 0) total += value; else total ^= value;
        return total;
    }

    static int tree(int depth) {
        if (depth == 0) return 1;
        return tree(depth - 1) + tree(depth - 1);
    }

    static int hash() {
        int hash = 0;
        for (int value : VALUES) hash = (hash ^ value) * 16777619 + (hash >>> 7);
        return hash;
    }
}
