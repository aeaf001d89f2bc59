import com.badlogic.gdx.graphics.Color;
import com.badlogic.gdx.graphics.OrthographicCamera;
import com.badlogic.gdx.graphics.Texture;
import com.badlogic.gdx.graphics.g2d.*;
import com.badlogic.gdx.graphics.glutils.ShapeRenderer;
import com.badlogic.gdx.scenes.scene2d.Stage;
import com.badlogic.gdx.scenes.scene2d.ui.*;
import com.badlogic.gdx.scenes.scene2d.utils.NinePatchDrawable;
import com.badlogic.gdx.utils.ScreenUtils;
import com.badlogic.gdx.utils.viewport.FitViewport;

/** Whole frames, to which no price is fitted. They show whether the prices add up. */
final class FrameScenes extends Scenes {
    private final SpriteBatch batch = new SpriteBatch();
    private final BitmapFont font = new BitmapFont();
    private final OrthographicCamera camera = new OrthographicCamera(640, 480);
    private final Texture[] textures = {texture(32), texture(32), texture(32)};
    private int frame;

    FrameScenes() {
        part = "held-out";
        for (int count : new int[] {2, 8, 40}) {
            menu(count);
            hud(count);
            sprites(5 * count);
            board(10 * count);
        }
    }

    private void menu(int buttons) {
        NinePatchDrawable patch = new NinePatchDrawable(new NinePatch(textures[0], 8, 8, 8, 8));
        Stage stage = new Stage(new FitViewport(640, 480), batch);
        Table table = filling(stage);
        for (int at = 0; at < buttons; at++) {
            table.add(new TextButton(text(10), new TextButton.TextButtonStyle(patch, patch, patch, font))).row();
        }
        int actors = 1 + 2 * buttons;
        String counts = "ScreenUtils.clear " + staged(actors) + " TextButton.draw*" + buttons + labels(buttons, 10);
        flushing(counts, () -> {
            ScreenUtils.clear(Color.BLACK);
            stage.act(DELTA);
            stage.draw();
        });
    }

    /** One of its labels changes on every frame. */
    private void hud(int labels) {
        Stage stage = new Stage(new FitViewport(640, 480), batch);
        Table table = filling(stage);
        for (int at = 0; at < labels; at++) table.add(new Label(text(12), new Label.LabelStyle(font, Color.WHITE))).row();
        Label score = (Label) table.getChild(0);
        String[] scores = {"Score: 12500", "Score: 12600"};
        String change = " Label.setText Label.setText.glyph*12 Label.layout Label.layout.glyph*12 Table.layout";
        flushing(staged(1 + labels) + labels(labels, 12) + change + " Table.layout.cell*" + labels, () -> {
            score.setText(scores[++frame & 1]);
            stage.act(DELTA);
            stage.draw();
        });
    }

    private void sprites(int sprites) {
        String counts = "OrthographicCamera.update SpriteBatch.setProjectionMatrix SpriteBatch.begin SpriteBatch.end"
                + " SpriteBatch.draw*" + sprites + " BitmapFont.draw BitmapFont.draw.glyph*20";
        String text = text(20);
        flushing(counts, () -> {
            camera.update();
            batch.setProjectionMatrix(camera.combined);
            batch.begin();
            for (int at = 0; at < sprites; at++) batch.draw(textures[at / 4 % 3], at, at);
            font.draw(batch, text, 10, 470);
            batch.end();
        });
    }

    private void board(int squares) {
        ShapeRenderer shapes = new ShapeRenderer();
        String counts = "ShapeRenderer.begin ShapeRenderer.end ShapeRenderer.flush ShapeRenderer.setColor*" + squares
                + " ShapeRenderer.rect*" + squares;
        time(counts, () -> {
            shapes.begin(ShapeRenderer.ShapeType.Filled);
            for (int at = 0; at < squares; at++) {
                shapes.setColor(at % 3 == 0 ? Color.RED : Color.BLUE);
                shapes.rect(at % 10 * 16, at / 10 * 16, 15, 15);
            }
            shapes.end();
        });
    }

    private static Table filling(Stage stage) {
        Table table = new Table();
        table.setFillParent(true);
        stage.addActor(table);
        return table;
    }

    private static String staged(int actors) {
        return "Stage.act Stage.act.actor*" + actors + " Stage.draw Table.draw Group.draw.child*" + actors;
    }

    private static String labels(int labels, int glyphs) {
        return " Label.draw*" + labels + " Label.draw.glyph*" + labels * glyphs;
    }
}
