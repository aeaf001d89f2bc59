package player;

/**
 * A fixed piece of work, timed between frames to learn how fast the core is just then.
 *
 * <p>CPU time is no refuge from a busy machine: a thread takes nearly twice as long while its core's other hardware
 * thread is in use. The work is that of filling a batch with sprites, so it suffers as a frame does.
 */
final class Yardstick {
    private static final int SPRITES = 64;
    private static final int ROUNDS = 8;
    private static final float[] vertices = new float[SPRITES * 8];
    private static final int SEARCH_READINGS = 250;
    private static final int SEARCH_PAUSE_MILLIS = 4;
    private static long best = Long.MAX_VALUE;

    /** The time on an undisturbed core: the fastest reading so far, or of another second's. */
    static long undisturbedNanos() throws InterruptedException {
        for (int reading = 0; reading < SEARCH_READINGS; reading++) {
            Thread.sleep(SEARCH_PAUSE_MILLIS);
            nanos();
        }
        return best;
    }

    /** The fastest of a few readings, since the first finds the caches as the frame left them. */
    static long nanos() {
        long fastest = Long.MAX_VALUE;
        for (int reading = 0; reading < 3; reading++) {
            long start = System.nanoTime();
            for (int round = 0; round < ROUNDS; round++) {
                for (int sprite = 0; sprite < SPRITES; sprite++) {
                    place(sprite * 8, sprite, round);
                }
            }
            fastest = Math.min(fastest, System.nanoTime() - start);
        }
        best = Math.min(best, fastest);
        return fastest;
    }

    private static void place(int at, float x, float y) {
        vertices[at] = vertices[at + 2] = x;
        vertices[at + 1] = vertices[at + 7] = y;
        vertices[at + 4] = vertices[at + 6] = x + 1;
        vertices[at + 3] = vertices[at + 5] = y + 1;
    }
}
