/** What the counting copy of the cases writes to. The copy that is timed never uses it. */
final class Counters {
    static long[] hits = new long[0];

    private Counters() {}

    static synchronized int add(int counter, int amount) {
        hits[counter] += amount;
        return amount;
    }

    /** Counts a condition: at `counter` when it holds, and at the next one when it does not. */
    static boolean test(int counter, boolean holds) {
        add(holds ? counter : counter + 1, 1);
        return holds;
    }
}
