import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;

/**
 * Runs the cases that a file names. `count NAMES COUNTERS RUNS` prints each one's counters, and
 * `time NAMES ROUNDS SLICE_NS WARM_UP_NS` prints one line for each timed slice.
 */
public final class Harness {
    private static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();

    public static void main(String[] arguments) throws Exception {
        List<String> names = Files.readAllLines(Paths.get(arguments[1]));
        if (arguments[0].equals("count")) {
            count(names, Integer.parseInt(arguments[2]), Integer.parseInt(arguments[3]));
        } else {
            time(names, Integer.parseInt(arguments[2]), Long.parseLong(arguments[3]), Long.parseLong(arguments[4]));
        }
    }

    private static void count(List<String> names, int counters, int runs) throws Exception {
        Counters.hits = new long[counters];
        for (String name : names) {
            Case workload = create(name);
            workload.run();
            Arrays.fill(Counters.hits, 0);
            repeat(workload, runs);
            StringBuilder line = new StringBuilder(name);
            for (int counter = 0; counter < counters; counter++) {
                if (Counters.hits[counter] != 0) {
                    line.append(' ').append(counter).append('=').append(Counters.hits[counter]);
                }
            }
            System.out.println(line);
        }
    }

    private static void time(List<String> names, int rounds, long sliceNanos, long warmUpNanos) throws Exception {
        // Every class is loaded before any is warmed up, so that no later one undoes a compilation.
        List<Case> cases = new ArrayList<>();
        List<Integer> order = new ArrayList<>();
        for (String name : names) {
            order.add(cases.size());
            cases.add(create(name));
        }
        long[] runs = new long[cases.size()];
        for (int index : order) {
            runs[index] = Math.max(1, sliceNanos / warmUp(cases.get(index), warmUpNanos));
        }
        // Short slices in a changing order spread whatever else the machine does evenly over the cases.
        Random random = new Random(1);
        for (int round = 0; round < rounds; round++) {
            Collections.shuffle(order, random);
            StringBuilder lines = new StringBuilder();
            for (int index : order) {
                // The other cases have pushed this one out of the caches and the branch predictor.
                repeat(cases.get(index), (runs[index] + 3) / 4);
                long start = epochMicros();
                long cpuNanos = repeat(cases.get(index), runs[index]);
                long end = epochMicros();
                lines.append(names.get(index) + ' ' + runs[index] + ' ' + cpuNanos + ' ' + start + ' ' + end + '\n');
            }
            System.out.print(lines);
        }
    }

    /** Returns the time of one run once it is compiled. */
    private static long warmUp(Case workload, long nanos) {
        long fastest = Long.MAX_VALUE;
        long spent = 0;
        for (long runs = 1; runs <= 8 || spent < nanos; runs += 1 + runs / 2) {
            long taken = repeat(workload, runs);
            fastest = Math.min(fastest, taken / runs);
            spent += taken;
        }
        return Math.max(1, fastest);
    }

    private static long repeat(Case workload, long runs) {
        long before = THREADS.getCurrentThreadCpuTime();
        for (long run = 0; run < runs; run++) {
            workload.run();
        }
        return THREADS.getCurrentThreadCpuTime() - before;
    }

    private static long epochMicros() {
        Instant now = Instant.now();
        return now.getEpochSecond() * 1_000_000 + now.getNano() / 1_000;
    }

    private static Case create(String name) throws Exception {
        return (Case) Class.forName(name).getDeclaredConstructor().newInstance();
    }
}
