import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/** Finds the runs of three on the board of a puzzle game. */
final class Matches extends Case {
    private final int[][] board = new int[24][24];

    Matches() {
        Random random = new Random(10);
        for (int[] row : board) {
            for (int x = 0; x < row.length; x++) row[x] = random.nextInt(5);
        }
    }

    void run() {
        List<Cell> found = new ArrayList<>();
        for (int y = 0; y < board.length; y++) {
            for (int x = 0; x < board[y].length; x++) {
                if (runLength(x, y, 1, 0) >= 3 || runLength(x, y, 0, 1) >= 3) found.add(new Cell(x, y));
            }
        }
        result = found.size();
    }

    private int runLength(int x, int y, int dx, int dy) {
        int length = 1;
        while (isInside(x + dx * length, y + dy * length) && board[y + dy * length][x + dx * length] == board[y][x]) {
            length++;
        }
        return length;
    }

    private boolean isInside(int x, int y) {
        return y < board.length && x < board[y].length;
    }

    static final class Cell {
        final int x, y;

        Cell(int x, int y) { this.x = x; this.y = y; }
    }
}
