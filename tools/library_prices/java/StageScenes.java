import com.badlogic.gdx.graphics.Color;
import com.badlogic.gdx.graphics.Texture;
import com.badlogic.gdx.graphics.g2d.*;
import com.badlogic.gdx.math.Vector2;
import com.badlogic.gdx.scenes.scene2d.*;
import com.badlogic.gdx.scenes.scene2d.actions.Actions;
import com.badlogic.gdx.scenes.scene2d.ui.*;
import com.badlogic.gdx.scenes.scene2d.utils.*;
import com.badlogic.gdx.utils.Array;
import com.badlogic.gdx.utils.viewport.FitViewport;
import java.util.function.Supplier;

/** Scene2D. An actor's price leaves out its children, which have their own. */
final class StageScenes extends Scenes {
    private static final int[] CROWDS = {0, 1, 4, 16, 64};

    private final SpriteBatch batch = new SpriteBatch();
    private final BitmapFont font = new BitmapFont();
    private final Texture texture = font.getRegion().getTexture();
    private final Drawable picture = new TextureRegionDrawable(new TextureRegion(texture, 16, 16));
    private final Drawable patch = new NinePatchDrawable(new NinePatch(new TextureRegion(texture, 24, 24), 8, 8, 8, 8));
    private final Label.LabelStyle labelStyle = new Label.LabelStyle(font, Color.WHITE);
    private final TextButton.TextButtonStyle buttonStyle = new TextButton.TextButtonStyle(patch, patch, patch, font);
    private int turn;

    StageScenes() {
        acting();
        groups();
        labels();
        widgets();
        layouts();
        setUp();
    }

    private void acting() {
        for (int actors : CROWDS) {
            Stage stage = stage();
            for (int at = 0; at < actors; at++) stage.addActor(at % 3 == 2 ? new Table() : new Image(picture));
            time("Stage.act .actor*" + actors, () -> stage.act(DELTA));
        }
        Actor idle = new Actor();
        time("Actor.act", () -> idle.act(DELTA));
        for (int actions : new int[] {1, 3}) {
            Actor actor = new Actor();
            for (int at = 0; at < actions; at++) {
                actor.addAction(Actions.forever(Actions.sequence(Actions.moveBy(5, 5, 1), Actions.fadeOut(1))));
            }
            time("Actor.act.action*" + actions + " Actor.act", () -> actor.act(DELTA));
        }
        for (int children : CROWDS) {
            Group group = group(children, false);
            time("Group.act .child*" + children, () -> group.act(DELTA));
        }
        for (int actors : CROWDS) {
            Stage stage = stage();
            for (int at = 0; at < actors; at++) stage.addActor(new Image(picture));
            time("Stage.hit .actor*" + actors, () -> stage.hit(300, 300, true));
        }
    }

    private void groups() {
        flushing("Stage.draw", stage()::draw);
        for (int children : CROWDS) drawn("Group.draw .child*" + children, group(children, false));
        drawn("Group.draw.transform Group.draw", group(0, true));
        inBatch(batch, "TextureRegionDrawable.draw", () -> picture.draw(batch, 1, 2, 30, 40));
        inBatch(batch, "NinePatchDrawable.draw", () -> patch.draw(batch, 1, 2, 30, 40));
        drawn("Image.draw", new Image(picture));
        drawn("Table.draw", new Table());
        Actor clipped = staged(new Image(picture));
        time("Actor.clipBegin Actor.clipEnd", () -> {
            if (clipped.clipBegin()) clipped.clipEnd();
        });
    }

    private void labels() {
        for (int length : TEXT_LENGTHS) drawn("Label.draw .glyph*" + length, new Label(text(length), labelStyle));
        for (int length : TEXT_LENGTHS) {
            Label label = new Label(text(length), labelStyle);
            String same = text(length);
            time("Label.setText .glyph*" + length, () -> label.setText(same));
        }
        Label number = new Label("", labelStyle);
        time("Label.setText(int)", () -> number.setText(1250));
        for (int length : TEXT_LENGTHS) {
            Label label = new Label(text(length), labelStyle);
            time("Label.layout .glyph*" + length, () -> {
                label.invalidate();
                label.getPrefWidth();
                label.validate();
            });
        }
    }

    private void widgets() {
        String label = " Label.draw Label.draw.glyph*8", child = " Group.draw.child";
        drawn("Button.draw", new Button(patch));
        drawn("TextButton.draw" + child + label, new TextButton(text(8), buttonStyle));
        drawn("ImageButton.draw Image.draw" + child, new ImageButton(picture));
        CheckBox.CheckBoxStyle checkStyle = new CheckBox.CheckBoxStyle(picture, picture, font, Color.WHITE);
        drawn("CheckBox.draw Image.draw" + child + "*2" + label, new CheckBox(text(8), checkStyle));
        drawn("ProgressBar.draw", new ProgressBar(0, 1, 0.1f, false, new ProgressBar.ProgressBarStyle(patch, picture)));
        drawn("ProgressBar.draw", new Slider(0, 1, 0.1f, false, new Slider.SliderStyle(patch, picture)));
        drawn("Touchpad.draw", new Touchpad(1, new Touchpad.TouchpadStyle(picture, picture)));
        TextField.TextFieldStyle fieldStyle = new TextField.TextFieldStyle(font, Color.WHITE, picture, picture, patch);
        for (int length : new int[] {1, 4, 12}) drawn("TextField.draw .glyph*" + length, new TextField(text(length), fieldStyle));
        ScrollPane.ScrollPaneStyle paneStyle = new ScrollPane.ScrollPaneStyle(patch, patch, patch, patch, patch);
        drawn("ScrollPane.draw Image.draw" + child, new ScrollPane(new Image(picture), paneStyle));
        drawn("Window.draw" + label, new Window(text(8), new Window.WindowStyle(font, Color.WHITE, patch)));
        List.ListStyle listStyle = new List.ListStyle(font, Color.WHITE, Color.WHITE, patch);
        for (int items : new int[] {1, 4, 16}) {
            List<String> list = new List<>(listStyle);
            Array<String> lines = new Array<>();
            while (lines.size < items) lines.add(text(10));
            list.setItems(lines);
            list.pack();
            drawn("ui.List.draw .item*" + items, list);
        }
        SelectBox<String> box = new SelectBox<>(new SelectBox.SelectBoxStyle(font, Color.WHITE, patch, paneStyle, listStyle));
        box.setItems(text(10));
        box.pack();
        drawn("SelectBox.draw", box);
    }

    private void layouts() {
        for (int cells : new int[] {1, 4, 16, 64}) {
            Table table = new Table();
            for (int at = 0; at < cells; at++) {
                table.add(new Image(picture)).pad(4);
                if (at % 3 == 2) table.row();
            }
            time("Table.layout .cell*" + cells, () -> {
                table.invalidate();
                table.validate();
            });
        }
        Image image = new Image(picture);
        time("Image.layout", image::layout);
        Table parent = staged(new Table());
        parent.add(image);
        time("Widget.invalidateHierarchy", image::invalidateHierarchy);
        time("Image.setDrawable", () -> image.setDrawable((++turn & 1) == 0 ? picture : patch));
        Vector2 point = new Vector2();
        time("Actor.localToStageCoordinates", () -> image.localToStageCoordinates(point.set(1, 2)));
    }

    private void setUp() {
        built("Actor.<init>", Actor::new);
        built("Group.<init>", Group::new);
        built("Table.<init>", Table::new);
        built("Image.<init>", () -> new Image(picture));
        built("Image.<init>", () -> new Image(texture));
        built("ClickListener.<init>", ClickListener::new);
        built("Button.<init>", () -> new Button(patch));
        built("ImageButton.<init>", () -> new ImageButton(picture));
        for (int length : TEXT_LENGTHS) {
            String text = text(length);
            built("Label.<init> .glyph*" + length, () -> new Label(text, labelStyle));
        }
        for (int length : TEXT_LENGTHS) {
            String text = text(length);
            built("TextButton.<init> .glyph*" + length, () -> new TextButton(text, buttonStyle));
        }
        Table table = new Table();
        Group group = new Group();
        Actor actor = new Actor();
        between(() -> {}, table::clear, "Table.add Actor.<init>", () -> table.add(new Actor())).mostRuns = 32;
        between(() -> {}, group::clear, "Group.addActor Actor.<init>", () -> group.addActor(new Actor())).mostRuns = 32;
        time("Actor.remove Group.addActor", () -> {
            group.addActor(actor);
            actor.remove();
        });
        Skin skin = new Skin();
        skin.add("button", patch, Drawable.class);
        time("Skin.get", () -> skin.get("button", Drawable.class));
        time("Skin.getDrawable", () -> skin.getDrawable("button"));
    }

    private void built(String counts, Supplier<?> build) {
        time(counts, () -> sink = build.get());
    }

    private void drawn(String counts, Actor actor) {
        staged(actor);
        inBatch(batch, counts, () -> actor.draw(batch, 1));
    }

    private <T extends Actor> T staged(T actor) {
        stage().addActor(actor);
        return actor;
    }

    private Stage stage() {
        return new Stage(new FitViewport(640, 480), batch);
    }

    private static Group group(int children, boolean isTransformed) {
        Group group = new Group();
        group.setTransform(isTransformed);
        for (int at = 0; at < children; at++) group.addActor(new Actor());
        return group;
    }
}
