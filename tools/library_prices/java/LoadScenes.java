import com.badlogic.gdx.Gdx;
import com.badlogic.gdx.files.FileHandle;
import com.badlogic.gdx.graphics.*;
import com.badlogic.gdx.graphics.g2d.*;
import com.badlogic.gdx.graphics.g2d.freetype.FreeTypeFontGenerator;
import com.badlogic.gdx.graphics.g2d.freetype.FreeTypeFontGenerator.FreeTypeFontParameter;
import com.badlogic.gdx.graphics.g3d.ModelBatch;
import com.badlogic.gdx.graphics.glutils.*;
import com.badlogic.gdx.maps.tiled.TiledMap;
import com.badlogic.gdx.maps.tiled.TmxMapLoader;
import com.badlogic.gdx.maps.tiled.renderers.OrthogonalTiledMapRenderer;
import com.badlogic.gdx.physics.box2d.Box2DDebugRenderer;
import com.badlogic.gdx.scenes.scene2d.Stage;
import com.badlogic.gdx.scenes.scene2d.ui.Skin;
import com.badlogic.gdx.utils.*;
import com.badlogic.gdx.utils.viewport.ScreenViewport;
import java.io.File;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;

/** Resources, built from the files of real games and from memory. The files are in the system's cache. */
final class LoadScenes extends Scenes {
    private static final Pixmap.Format RGBA = Pixmap.Format.RGBA8888;
    private static final FileHandle DOT = Gdx.files.local("dot.png");

    private final List<String> paths;
    private int written;

    /** A file whose neighbouring images all have one pixel, so that its own price leaves them out. */
    private static final class WithoutImages extends FileHandle {
        WithoutImages(File file) {
            super(file);
        }

        public FileHandle child(String name) {
            return new WithoutImages(new File(file, name));
        }

        public FileHandle sibling(String name) {
            return parent().child(name);
        }

        public FileHandle parent() {
            return new WithoutImages(file.getParentFile());
        }

        public InputStream read() {
            return isImage() ? DOT.read() : super.read();
        }

        public long length() {
            return isImage() ? DOT.length() : super.length();
        }

        private boolean isImage() {
            return extension().matches("png|jpe?g");
        }
    }

    LoadScenes(List<String> paths) {
        this.paths = paths;
        PixmapIO.writePNG(DOT, new Pixmap(1, 1, RGBA));
        fromMemory();
        pixmaps();
        part = "loads";
        files();
        images();
        fonts();
        descriptions();
        sounds();
    }

    private void fromMemory() {
        SpriteBatch batch = new SpriteBatch();
        String vertex = batch.getShader().getVertexShaderSource(), fragment = batch.getShader().getFragmentShaderSource();
        resource("ShaderProgram.<init>", "ShaderProgram.dispose", () -> new ShaderProgram(vertex, fragment));
        resource("SpriteBatch.<init>", "SpriteBatch.dispose", SpriteBatch::new);
        resource("PolygonSpriteBatch.<init>", "PolygonSpriteBatch.dispose", PolygonSpriteBatch::new);
        resource("ShapeRenderer.<init>", "ShapeRenderer.dispose", ShapeRenderer::new);
        resource("Box2DDebugRenderer.<init>", "Box2DDebugRenderer.dispose", Box2DDebugRenderer::new);
        resource("ModelBatch.<init>", "ModelBatch.dispose", ModelBatch::new);
        resource("Stage.<init>", "Stage.dispose", Stage::new);
        building("Stage.<init>(Viewport,Batch)", () -> new Stage(new ScreenViewport(), batch));
        resource("FrameBuffer.<init>", "GLFrameBuffer.dispose", () -> new FrameBuffer(RGBA, 640, 480, false));
        building("OrthogonalTiledMapRenderer.<init>", () -> new OrthogonalTiledMapRenderer(new TiledMap()));
        building("OrthogonalTiledMapRenderer.<init>(TiledMap,Batch)", () -> new OrthogonalTiledMapRenderer(null, batch));
        building("OrthogonalTiledMapRenderer.<init>(TiledMap,float,Batch)", () -> new OrthogonalTiledMapRenderer(null, 1, batch));
        building("TextureAtlas.<init>()", TextureAtlas::new);
        building("Skin.<init>()", Skin::new);
        TextureAtlas empty = new TextureAtlas();
        building("Skin.<init>(TextureAtlas)", () -> new Skin(empty));
        Pixmap pixels = new Pixmap(16, 16, RGBA);
        resource("Texture.<init>(Pixmap)", "Texture.dispose", () -> new Texture(pixels));
        building("Texture.<init>(Pixmap,boolean)", () -> new Texture(pixels, false));
        building("Texture.<init>(int,int,Format)", () -> texture(16));
    }

    private void pixmaps() {
        int[] sides = {1, 16, 128, 512};
        for (int side : sides) building("Pixmap.<init>(int,int,Format) .pixel*" + side * side, () -> new Pixmap(side, side, RGBA));
        disposing("Pixmap.dispose", () -> new Pixmap(64, 64, RGBA));
        Pixmap canvas = new Pixmap(512, 512, RGBA);
        canvas.setColor(Color.RED);
        for (int side : sides) time("Pixmap.fill .pixel*" + side * side, new Pixmap(side, side, RGBA)::fill);
        for (int side : sides) time("Pixmap.fillRectangle .pixel*" + side * side, () -> canvas.fillRectangle(0, 0, side, side));
        for (int side : sides) {
            Pixmap source = new Pixmap(side, side, RGBA);
            time("Pixmap.drawPixmap .pixel*" + side * side, () -> canvas.drawPixmap(source, 0, 0));
        }
        for (int side : sides) time("Pixmap.drawLine .pixel*" + side, () -> canvas.drawLine(0, 0, side, side / 2));
        time("Pixmap.drawPixel", () -> canvas.drawPixel(1, 2));
        time("Pixmap.getPixel", () -> canvas.getPixel(1, 2));
    }

    private void files() {
        int[] sizes = {20, 500, 10_000, 200_000};
        List<FileHandle> files = new ArrayList<>();
        for (int size : sizes) {
            files.add(Gdx.files.local("text" + size));
            files.get(files.size() - 1).writeString(text(size), false);
        }
        FileHandle folder = Gdx.files.local("listed");
        for (FileHandle file : files) file.copyTo(folder.child(file.name()));
        time("FileHandle.exists", DOT::exists);
        time("FileHandle.length", DOT::length);
        time("FileHandle.list", folder::list);
        consuming("FileHandle.delete", () -> {
            FileHandle file = Gdx.files.local("folder/" + ++written);
            file.writeString("", false);
            return file;
        }, FileHandle::delete);
        time("File.exists", DOT.file()::exists);
        for (FileHandle file : files) time("FileHandle.readBytes .byte*" + file.length(), file::readBytes);
        for (FileHandle file : files) time("FileHandle.readString .byte*" + file.length(), file::readString);
        for (int size : sizes) {
            String text = text(size);
            time("FileHandle.writeString .byte*" + size, () -> Gdx.files.local("written").writeString(text, false));
        }
    }

    private void images() {
        List<FileHandle> images = loadable(".png", Pixmap::new);
        images.addAll(loadable(".jpg", Pixmap::new));
        List<String> pixels = new ArrayList<>();
        for (FileHandle image : images) {
            Pixmap decoded = new Pixmap(image);
            pixels.add(" .pixel*" + decoded.getWidth() * decoded.getHeight());
            decoded.dispose();
        }
        for (FileHandle image : images) building("Texture.<init>" + pixels.get(images.indexOf(image)), () -> new Texture(image));
    }

    private void fonts() {
        resource("BitmapFont.<init>()", "BitmapFont.dispose", BitmapFont::new);
        building("BitmapFont.<init>(boolean)", () -> new BitmapFont(true));
        TextureRegion page = new TextureRegion(texture(16));
        byBytes("BitmapFont.<init>", ".fnt", file -> new BitmapFont(file, page));
        List<FileHandle> faces = loadable(".ttf", FreeTypeFontGenerator::new);
        for (FileHandle face : faces) building("FreeTypeFontGenerator.<init>", () -> new FreeTypeFontGenerator(face));
        disposing("FreeTypeFontGenerator.dispose", () -> new FreeTypeFontGenerator(faces.get(0)));
        int[][] mixes = {{10, 16}, {10, 64}, {95, 16}, {95, 48}};
        for (FileHandle face : faces) {
            FreeTypeFontGenerator generator = new FreeTypeFontGenerator(face);
            for (int[] mix : mixes) {
                FreeTypeFontParameter font = new FreeTypeFontParameter();
                font.characters = "";
                for (char glyph = '~'; font.characters.length() < mix[0]; glyph--) font.characters += glyph;
                font.size = mix[1];
                String counts = " .glyph*" + mix[0] + " .pixel*" + mix[0] * mix[1] * mix[1];
                building("FreeTypeFontGenerator.generateFont" + counts, () -> generator.generateFont(font));
            }
        }
    }

    private void descriptions() {
        byBytes("TextureAtlas.<init>", ".atlas", file -> new TextureAtlas(new WithoutImages(file.file())));
        disposing("TextureAtlas.dispose", () -> new TextureAtlas(new WithoutImages(new File(first(".atlas")))));
        Function<FileHandle, Skin> skin = file -> new Skin(new WithoutImages(file.file()));
        FileHandle someSkin = byBytes("Skin.<init>", ".json", skin).get(0);
        disposing("Skin.dispose", () -> skin.apply(someSkin));
        TmxMapLoader maps = new TmxMapLoader(name -> new WithoutImages(new File(name)));
        FileHandle someMap = byBytes("TmxMapLoader.load", ".tmx", file -> maps.load(file.path())).get(0);
        disposing("TiledMap.dispose", () -> maps.load(someMap.path()));
        for (FileHandle file : loadable(".json", skin)) {
            String text = file.readString();
            time("JsonReader.parse .byte*" + text.length(), () -> new JsonReader().parse(text));
        }
    }

    private void sounds() {
        FileHandle someSound = byBytes("Audio.newSound", ".ogg", Gdx.audio::newSound).get(0);
        byBytes("Audio.newSound", ".mp3", Gdx.audio::newSound);
        for (FileHandle file : loadable(".wav", Gdx.audio::newSound)) {
            building("Audio.newSound.wav .byte*" + file.length(), () -> Gdx.audio.newSound(file));
        }
        disposing("Sound.dispose", () -> Gdx.audio.newSound(Gdx.files.absolute(first(".wav"))));
        for (String suffix : new String[] {".ogg", ".mp3"}) {
            for (FileHandle file : loadable(suffix, Gdx.audio::newMusic)) building("Audio.newMusic", () -> Gdx.audio.newMusic(file));
        }
        disposing("Music.dispose", () -> Gdx.audio.newMusic(someSound));
    }

    private void resource(String constructor, String disposal, Supplier<? extends Disposable> build) {
        building(constructor, build);
        disposing(disposal, build);
    }

    private List<FileHandle> byBytes(String operation, String suffix, Function<FileHandle, ? extends Disposable> load) {
        List<FileHandle> files = loadable(suffix, load);
        for (FileHandle file : files) building(operation + " .byte*" + file.length(), () -> load.apply(file));
        return files;
    }

    private String first(String suffix) {
        return paths.stream().filter(path -> path.endsWith(suffix)).findFirst().get();
    }

    private List<FileHandle> loadable(String suffix, Function<FileHandle, ? extends Disposable> load) {
        List<FileHandle> files = new ArrayList<>();
        for (String path : paths) {
            try {
                if (path.endsWith(suffix)) {
                    load.apply(Gdx.files.absolute(path)).dispose();
                    files.add(Gdx.files.absolute(path));
                }
            } catch (RuntimeException refused) {
                System.err.println("left out " + path + ": " + refused.getMessage());
            }
        }
        return files;
    }
}
