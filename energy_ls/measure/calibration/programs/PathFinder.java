import java.util.Random;

/** Breadth-first distances from a point to every open tile of a map. */
final class PathFinder extends Case {
    private static final int WIDTH = 48;
    private final boolean[] open = new boolean[WIDTH * WIDTH];
    private final int[] distance = new int[WIDTH * WIDTH], queue = new int[WIDTH * WIDTH];
    private final int[] steps = {-1, 1, -WIDTH, WIDTH};

    PathFinder() {
        Random random = new Random(3);
        for (int y = 1; y < WIDTH - 1; y++) {
            for (int x = 1; x < WIDTH - 1; x++) open[y * WIDTH + x] = x == WIDTH / 2 || random.nextInt(5) != 0;
        }
    }

    void run() {
        for (int i = 0; i < distance.length; i++) distance[i] = -1;
        int head = 0, tail = 0;
        queue[tail++] = WIDTH * WIDTH / 2 + WIDTH / 2;
        distance[queue[0]] = 0;
        while (head < tail) {
            int cell = queue[head++];
            for (int step : steps) {
                int next = cell + step;
                if (open[next] && distance[next] < 0) {
                    distance[next] = distance[cell] + 1;
                    queue[tail++] = next;
                }
            }
        }
        result = tail;
    }
}
