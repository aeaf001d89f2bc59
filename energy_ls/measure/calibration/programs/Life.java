import java.util.Random;

/** One generation of Conway's game on a board that wraps around. */
final class Life extends Case {
    private final int size = 40;
    private final boolean[][] cells = new boolean[size][size], next = new boolean[size][size];

    Life() {
        Random random = new Random(4);
        for (boolean[] row : cells) {
            for (int x = 0; x < size; x++) row[x] = random.nextInt(6) == 0;
        }
    }

    void run() {
        for (int y = 0; y < size; y++) {
            for (int x = 0; x < size; x++) {
                int around = neighbours(x, y);
                next[y][x] = around == 3 || (around == 2 && cells[y][x]);
            }
        }
    }

    private int neighbours(int x, int y) {
        int count = 0;
        for (int dy = -1; dy <= 1; dy++) {
            for (int dx = -1; dx <= 1; dx++) {
                if ((dx != 0 || dy != 0) && cells[(y + dy + size) % size][(x + dx + size) % size]) count++;
            }
        }
        return count;
    }
}
