package gems;

import com.badlogic.gdx.math.GridPoint2;
import com.badlogic.gdx.utils.Array;
import java.util.Random;

class Board {
    static final int SIZE = 8;
    static final int CELL = 56;
    static final int LEFT = 16;
    static final int BOTTOM = 48;
    static final int COLOURS = 5;

    final Gem[][] gems = new Gem[SIZE][SIZE];
    final Array<Spark> sparks = new Array<>();
    int score;
    float time;

    private final Random random = new Random(7);
    private final Array<GridPoint2> taps = new Array<>();

    Board() {
        refill();
    }

    void tap(int x, int y) {
        taps.add(new GridPoint2(Math.floorDiv(x - LEFT, CELL), Math.floorDiv(y - BOTTOM, CELL)));
    }

    void update(float delta) {
        time += delta;
        if (taps.notEmpty()) {
            clearGroupAt(taps.removeIndex(0));
        }
        for (int column = 0; column < SIZE; column++) {
            for (int row = 0; row < SIZE; row++) {
                gems[column][row].fall(delta);
            }
        }
        for (int i = sparks.size - 1; i >= 0; i--) {
            Spark spark = sparks.get(i);
            spark.update(delta);
            if (spark.isOver()) {
                spark.dispose();
                sparks.removeIndex(i);
            }
        }
    }

    private void clearGroupAt(GridPoint2 start) {
        if (!isInside(start.x, start.y)) {
            return;
        }
        Array<GridPoint2> group = new Array<>();
        collect(start.x, start.y, gems[start.x][start.y].colour, group);
        if (group.size < 2) {
            return;
        }
        for (GridPoint2 cell : group) {
            gems[cell.x][cell.y] = null;
            sparks.add(new Spark(LEFT + (cell.x + 0.5f) * CELL, BOTTOM + (cell.y + 0.5f) * CELL));
        }
        score += 10 * group.size * (group.size - 1);
        refill();
    }

    private void collect(int column, int row, int colour, Array<GridPoint2> group) {
        GridPoint2 cell = new GridPoint2(column, row);
        if (!isInside(column, row) || gems[column][row].colour != colour || group.contains(cell, false)) {
            return;
        }
        group.add(cell);
        collect(column - 1, row, colour, group);
        collect(column + 1, row, colour, group);
        collect(column, row - 1, colour, group);
        collect(column, row + 1, colour, group);
    }

    /** Closes the gaps in each column, and tops it up with new gems. */
    private void refill() {
        for (int column = 0; column < SIZE; column++) {
            int filled = 0;
            for (int row = 0; row < SIZE; row++) {
                Gem gem = gems[column][row];
                if (gem != null) {
                    gem.drop += (row - filled) * CELL;
                    gems[column][filled++] = gem;
                }
            }
            for (int row = filled; row < SIZE; row++) {
                gems[column][row] = new Gem(random.nextInt(COLOURS), (SIZE - filled) * CELL);
            }
        }
    }

    private static boolean isInside(int column, int row) {
        return column >= 0 && column < SIZE && row >= 0 && row < SIZE;
    }

    void dispose() {
        for (Spark spark : sparks) {
            spark.dispose();
        }
    }
}
