import java.util.List;
import java.util.function.IntSupplier;

/** Java 17 that is awkward to put probes into. A comment "runs: N" gives its line's count. */
public class Modern {
    record Range(int low, int high) {
        Range {
            if (low > high) throw new IllegalArgumentException();
        }
    }

    static final IntSupplier FIELD = () -> {
        return 7; // runs: 1
    };

    public static void main(String[] arguments) {
        for (var value : List.of(1, "two", 3.0, new Range(1, 4))) {
            System.out.println(describe(value) + size(value) + """
                é""".length());
        }
        for (int n = 0; n < 4; n++) {
            arrows(n);
            System.out.println(value(n));
        }
        List.of(1, 2, 3).forEach(each -> {
            Runnable inner = () -> { if (each > 1) System.out.println(each); };
            inner.run(); // runs: 3
        });
        List.of(4).forEach(each -> System.out.println(each > 1 && FIELD.getAsInt() > 0));
    }

    static String describe(Object value) {
        if (value instanceof Range range && range.low() > 0) return "range " + range.high();
        if (!(value instanceof String text) || text.isEmpty()) return "other";
        return text; // runs: 1
    }

    static int size(Object value) {
        int first = value instanceof String text ? text.length() : 0;
        return !(value instanceof Range range) ? first : range.high();
    }

    static void arrows(int n) {
        switch (n) {
            case 0 -> System.out.println("zero"); // runs: 1
            case 1, 2 -> { if (n == 1) break; System.out.println("two"); }
            case 9 -> throw new IllegalStateException();
            default -> {}
        }
        switch (n) { case 0 -> System.out.println("again"); case 1 -> { return; } default -> n++; };
        n++; // runs: 3
    }

    static int value(int n) {
        int old = switch (n) { case 0: case 1: n += 0; default: yield 4; };
        return old + switch (n) {
            case 0 -> (10); // runs: 1
            case 1 -> String.format("%d", n).length();
            case 9 -> throw new IllegalStateException();
            default -> {
                int total = 0;
                for (int i = 0; i < n; i++)
                    total += i; // runs: 5
                if (total > 1) yield total;
                yield 0; // runs: 1
            }
        };
    }
}
