package gems;

import com.badlogic.gdx.Game;
import com.badlogic.gdx.graphics.g2d.SpriteBatch;

/** Tap two or more touching gems of one colour to clear them. */
public class GemsGame extends Game {
    public static final int WIDTH = 480;
    public static final int HEIGHT = 640;

    SpriteBatch batch;
    private TitleScreen title;
    private BoardScreen board;

    @Override
    public void create() {
        batch = new SpriteBatch();
        title = new TitleScreen(this);
        board = new BoardScreen(this);
        showTitle();
    }

    void showTitle() {
        setScreen(title);
    }

    void showBoard() {
        setScreen(board);
    }

    @Override
    public void dispose() {
        super.dispose();
        title.dispose();
        board.dispose();
        batch.dispose();
    }
}
