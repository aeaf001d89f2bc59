import java.lang.management.ManagementFactory;
import java.lang.reflect.Method;

/**
 * One kernel for each refactoring. Its marker gives the word to put the cursor on, the offer to take, and how often
 * one call does what the offer's saving is stated for. Prints the least CPU nanoseconds that a call of each took.
 */
public class Kernels {
    static final int N = 1000;
    float[] xs = new float[N], ys = new float[N];
    int[] cells = new int[N];
    float angle = 0.7f;
    int hits, misses;

    int weigh(int value) { return value * hits + misses; }

    public long hoistInvariant() {
        for (int i = 0; i < N; i++) ys[i] = xs[i] * (float) Math.sin(angle); // for, Move `(float), 1000
        return (long) ys[7];
    }

    public long mergeIfs() {
        for (int i = 0; i < N; i++) {
            if (cells[i] % 3 == 0) hits++;
            if (cells[i] % 3 == 0) misses--; // if, Merge, 1000
        }
        return hits;
    }

    public long inlineMethod() {
        long sum = 0;
        for (int i = 0; i < N; i++) sum += weigh(i); // weigh, Inline, 1000
        return sum;
    }

    public long bulkCopy() {
        int[] copy = new int[N];
        for (int i = 0; i < N; i++) copy[i] = cells[i]; // for, Copy, 1000
        return copy[7];
    }

    public long unroll() {
        long sum = 0;
        for (int row = 0; row < N; row += 4) {
            for (int i = 0; i < 4; i++) sum += cells[row + i]; // for, Unroll, 250
        }
        return sum;
    }

    public long stringBuilder() {
        String text = "";
        for (int i = 0; i < 20; i++) text += cells[i] + ","; // for, Build, 20
        return text.length();
    }

    public static void main(String[] names) throws Exception {
        Kernels kernels = new Kernels();
        for (String name : names) {
            Method method = Kernels.class.getMethod(name);
            long least = Long.MAX_VALUE, sink = 0;
            for (int round = 0; round < 60; round++) {
                long started = ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
                for (int call = 0; call < 2000; call++) sink += (long) method.invoke(kernels);
                least = Math.min(least, ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime() - started);
            }
            System.out.println(least / 2000.0 + " " + sink);
        }
    }
}
