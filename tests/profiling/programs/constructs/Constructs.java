import java.io.BufferedReader;
import java.io.IOException;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;

/** Java 7 that is awkward to put probes into. A comment "runs: N" gives its line's count. */
public class Constructs {
    static final boolean ON = true;
    static final int LIMIT;
    static { if (ON) LIMIT = 6; else LIMIT = 0; }

    private final int seed;
    private final Comparator<Integer> descending = new Comparator<Integer>() {
        public int compare(Integer a, Integer b) { return a > b ? -1 : a < b ? 1 : 0; }
    };

    enum Suit {
        HEART { int rank() { return 2; } }, CLUB;
        int rank() { return 1; }
    }

    static class Child extends Constructs {
        Child(int n) { super(n > 0 && n < 9 ? n : String.format("%d", n).length()); }
    }

    Constructs() { this(3); }

    Constructs(int seed) {
        if (seed < 0) { this.seed = 0; return; }
        this.seed = seed; // runs: 3
    }

    public static void main(String[] arguments) throws Exception {
        Constructs it = new Constructs();
        for (int n = 0; n < LIMIT; n++) { // runs: 7
            System.out.println(jumps(n) + " " + cases(n) + " " + cleanups(n) + " " + caught(n) + " " + manyPaths(n * 1237));
        }
        System.out.println(it.sorted() + " " + new Child(4).hashCode() * 0 + new Child(12).sorted() + Suit.HEART.rank());
        System.out.println(constants() + " " + assigned(3) + " " + lines("a\nb\n") + " " + Suit.CLUB.rank());
        System.out.println(new Throwable().getStackTrace()[0].getLineNumber());
    }

    static int jumps(int n) {
        int total = 0;
        outer: again:
        for (int i = 0; i < n; i++) // runs: 20
            for (int j = 0;; j++) {
                if (j > i) continue again;
                else if (i == 4) break outer;
                total += j; // runs: 30
            }
        block: { if (n % 2 == 0) break block; total++; }
        simple: total++;
        do total--; while (total > 12);
        while (total++ < 3);
        if (n > 1) if (n > 3) total += 5; else total += 7;
        do { if (n == 2) continue; if (n == 3) break; total++; } while (false);
        assert total > -100 : total;
        synchronized (Constructs.class) { if (n == 5) return -total; }
        while (true) { if (++total % 4 == 0) return total; }
    }

    static String cases(int n) {
        String text = "";
        switch (n) {
            case 0:
            case 1: text += "a"; // runs: 2
            case 2: int shared = 2; text += shared; break; // runs: 3
            default: shared = 5; text += shared; // runs: 2
            case 4:
        }
        switch (text) { case "a2":return"first"; };
        switch (n) {}
        return text; // runs: 4
    }

    @SuppressWarnings("finally")
    static int cleanups(int n) {
        int total = 0;
        for (int i = 0; i < 3; i++) {
            try {
                try {
                    if (i == n) continue;
                    if (i + 3 == n) return total;
                    total += 10; // runs: 9
                } finally {
                    total++; // runs: 15
                }
            } finally {
                if (n == 5 && i == 2) break;
            }
        }
        return total; // runs: 4
    }

    static int caught(int n) {
        try (AutoCloseable closing = new Closing(n)) {
            for (int i = 0; i < 4; i++) {
                fail(n, i); // runs: 18
            }
            return 1; // runs: 3
        } catch (IllegalStateException | IOException failure) {
            return 2; // runs: 4
        } catch (Exception failure) {
            return 3; // runs: 0
        }
    }

    static void fail(int n, int i) {
        if (n < 3 && n == i) throw new IllegalStateException();
    }

    static class Closing implements AutoCloseable {
        final int n;
        Closing(int n) { this.n = n; }
        public void close() throws IOException { if (n == 4) throw new IOException(); }
    }

    static int manyPaths(int n) {
        int bits = 0;
        if ((n & 1) != 0) bits++; // runs: 6
        if ((n & 2) != 0) bits++; if ((n & 4) != 0) bits++; if ((n & 8) != 0) bits++; if ((n & 16) != 0) bits++;
        if ((n & 32) != 0) bits++; if ((n & 64) != 0) bits++; if ((n & 128) != 0) bits++; if ((n & 256) != 0) bits++;
        if ((n & 512) != 0) bits++; if ((n & 1024) != 0) bits++; if ((n & 2048) != 0) bits++;
        return bits; // runs: 6
    }

    List<Integer> sorted() {
        class Source { int next(int i) { return i * seed % 7; } }
        List<Integer> values = new ArrayList<>();
        for (int i : new int[] {1, 2, 3, 4}) values.add(new Source().next(i));
        Collections.sort(values, descending); // runs: 2
        return values;
    }

    static String constants() {
        final int two = 2;
        byte narrow = two > 1 && ON ? 1 : 2;
        boolean interned = (ON ? "a" : "b") + "c" == "ac";
        while (ON && two == 2) { return narrow + " " + interned; }
    }

    static int assigned(int n) {
        int first, second;
        boolean flag;
        if (n > 0 && (first = n * 2) > 0 && (flag = n > 1)) n += first;
        if (n < 0 || (second = n) < 0) return 0;
        return (n > 0 && (first = 1) > 0) ? first + second : second;
    }

    static int lines(String text) throws IOException {
        BufferedReader reader = new BufferedReader(new StringReader(text));
        int count = 0;
        for (String line; (line = reader.readLine()) != null; System.out.println(line)) count++;
        return count + (reader.read() < 0 ? 0 : 1);
    }
}
