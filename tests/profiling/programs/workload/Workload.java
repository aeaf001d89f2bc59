import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Random;

/** Two threads take turns at several kinds of work, in changing amounts, for as many rounds as the argument says. */
public class Workload implements Runnable {
    private final Random random;
    private final int rounds;
    private final int[] numbers = new int[4096];
    private final Map<Integer, Integer> seen = new HashMap<Integer, Integer>();
    private long total;

    Workload(int seed, int rounds) {
        this.random = new Random(seed);
        this.rounds = rounds;
    }

    public static void main(String[] arguments) throws InterruptedException {
        int rounds = Integer.parseInt(arguments[0]);
        Workload first = new Workload(1, rounds);
        Workload second = new Workload(2, rounds / 2);
        Thread helper = new Thread(second, "second");
        helper.start();
        first.run();
        helper.join();
        System.out.println(first.total + " " + second.total);
    }

    @Override
    public void run() {
        for (int round = 0; round < rounds; round++) {
            int size = 2000 + random.nextInt(200000);
            switch (random.nextInt(4)) {
                case 0:
                    total += divide(size);
                    break;
                case 1:
                    total += (long) orbit(size);
                    break;
                case 2:
                    tally(size / 8);
                    break;
                default:
                    shuffleAndSort();
            }
        }
    }

    private static long divide(int size) {
        long value = 88172645463325252L;
        for (int i = 1; i < size; i++) {
            value = value / (i % 7 + 1) * 31 + i;
            value ^= value << 13;
        }
        return value % 1000;
    }

    private static double orbit(int size) {
        double x = 1;
        for (int i = 0; i < size; i++) {
            x = Math.sqrt(x + i);
            if (x > 300) {
                x = Math.sin(x) + 2;
            }
        }
        return x;
    }

    private void tally(int size) {
        for (int i = 0; i < size; i++) {
            Integer before = seen.get(i % 1000);
            seen.put(i % 1000, before == null ? 1 : before + 1);
        }
    }

    private void shuffleAndSort() {
        for (int i = 0; i < numbers.length; i++) {
            numbers[i] = random.nextInt();
        }
        Arrays.sort(numbers);
        total += numbers[0] % 10;
    }
}
