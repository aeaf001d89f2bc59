package gems;

import com.badlogic.gdx.graphics.Texture;
import com.badlogic.gdx.graphics.g2d.BitmapFont;
import com.badlogic.gdx.graphics.g2d.SpriteBatch;

class BoardView {
    private static final int TOP = Board.BOTTOM + Board.SIZE * Board.CELL;

    private final SpriteBatch batch;
    private final BoardArt art = new BoardArt();
    private final BitmapFont font = new BitmapFont();

    BoardView(SpriteBatch batch) {
        this.batch = batch;
    }

    void draw(Board board) {
        drawBackdrop();
        batch.begin();
        drawCells(board);
        for (Spark spark : board.sparks) {
            spark.draw(batch);
        }
        drawScore(board);
        batch.end();
    }

    /** Decodes the file and uploads it to the GPU again for every frame. */
    private void drawBackdrop() {
        Texture backdrop = new Texture("board/cave.png");
        batch.begin();
        batch.draw(backdrop, 0, 0);
        batch.end();
        backdrop.dispose();
    }

    private void drawCells(Board board) {
        for (int column = 0; column < Board.SIZE; column++) {
            // From the top down, so that no tile covers a falling gem.
            for (int row = Board.SIZE - 1; row >= 0; row--) {
                Gem gem = board.gems[column][row];
                float x = Board.LEFT + column * Board.CELL;
                float y = Board.BOTTOM + row * Board.CELL;
                batch.draw(art.tile, x, y);
                if (y + gem.drop < TOP) {
                    batch.draw(art.gems[gem.colour], x + 4, y + 4 + gem.drop);
                }
            }
        }
    }

    private void drawScore(Board board) {
        batch.draw(art.star, 180, 548, 20, 20, 40, 40, 1, 1, board.time * 45);
        font.draw(batch, "Score " + board.score, 232, 574);
    }

    void dispose() {
        art.dispose();
        font.dispose();
    }
}
