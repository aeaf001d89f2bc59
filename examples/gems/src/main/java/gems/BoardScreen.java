package gems;

import com.badlogic.gdx.Gdx;
import com.badlogic.gdx.Input;
import com.badlogic.gdx.InputAdapter;
import com.badlogic.gdx.ScreenAdapter;
import com.badlogic.gdx.utils.ScreenUtils;

public class BoardScreen extends ScreenAdapter {
    private final GemsGame game;
    private final Board board = new Board();
    private final BoardView view;

    public BoardScreen(GemsGame game) {
        this.game = game;
        view = new BoardView(game.batch);
    }

    @Override
    public void show() {
        Gdx.input.setInputProcessor(new InputAdapter() {
            @Override
            public boolean touchDown(int x, int y, int pointer, int button) {
                board.tap(x, GemsGame.HEIGHT - y);
                return true;
            }

            @Override
            public boolean keyDown(int key) {
                if (key == Input.Keys.ESCAPE) {
                    game.showTitle();
                }
                return true;
            }
        });
    }

    @Override
    public void render(float delta) {
        board.update(delta);
        ScreenUtils.clear(0, 0, 0, 1);
        view.draw(board);
    }

    @Override
    public void dispose() {
        view.dispose();
        board.dispose();
    }
}
