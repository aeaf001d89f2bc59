import com.badlogic.gdx.Gdx;
import com.badlogic.gdx.Input;
import com.badlogic.gdx.Preferences;
import com.badlogic.gdx.assets.AssetManager;
import com.badlogic.gdx.audio.Music;
import com.badlogic.gdx.audio.Sound;
import com.badlogic.gdx.files.FileHandle;
import com.badlogic.gdx.graphics.Cursor.SystemCursor;
import com.badlogic.gdx.graphics.Pixmap;
import com.badlogic.gdx.graphics.PixmapIO;
import com.badlogic.gdx.utils.Timer;
import java.io.FileNotFoundException;
import java.io.PrintStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** Input, logs, preferences and sound, on the desktop back end. Logs go to a file, and sound to OpenAL's null device. */
final class BackEndScenes extends Scenes {
    private final Timer.Task task = new Timer.Task() {
        public void run() {}
    };

    BackEndScenes() throws FileNotFoundException {
        time("Input.isKeyPressed", () -> Gdx.input.isKeyPressed(Input.Keys.A));
        time("Input.isTouched", () -> Gdx.input.isTouched());
        time("Input.isButtonPressed", () -> Gdx.input.isButtonPressed(Input.Buttons.LEFT));
        time("Files.internal", () -> sink = Gdx.files.internal("images/hero.png"));
        time("Timer.scheduleTask Timer.Task.cancel", () -> Timer.instance().scheduleTask(task, 1000).cancel());
        logs();
        preferences();
        assets();
        sound();
        window();
    }

    private void logs() throws FileNotFoundException {
        System.setOut(new PrintStream("log"));
        int[] lengths = {4, 30, 200};
        for (int length : lengths) {
            String text = text(length);
            time("PrintStream.println .character*" + length, () -> System.out.println(text));
        }
        for (int length : lengths) {
            String text = text(length);
            time("PrintStream.print .character*" + length, () -> System.out.print(text));
        }
        for (int length : lengths) {
            String text = text(length);
            time("PrintStream.printf .character*" + (length + 4), () -> System.out.printf("%s %d%n", text, 12));
        }
        for (int length : lengths) {
            String text = text(length);
            time("Application.log .character*" + (length + 4), () -> Gdx.app.log("Game", text));
        }
        time("Application.debug", () -> Gdx.app.debug("Game", "below the usual level"));
        Throwable thrown = new Throwable();
        time("Throwable.printStackTrace", () -> thrown.printStackTrace(System.out));
    }

    private void preferences() {
        Preferences stored = Gdx.app.getPreferences("stored").putInteger("score", 1250).putBoolean("sound", true);
        stored.putFloat("volume", 0.5f);
        time("Application.getPreferences", () -> Gdx.app.getPreferences("stored"));
        time("Preferences.getInteger", () -> stored.getInteger("score"));
        time("Preferences.getBoolean", () -> stored.getBoolean("sound"));
        time("Preferences.getFloat", () -> stored.getFloat("volume"));
        time("Preferences.getString", () -> stored.getString("score"));
        time("Preferences.putInteger", () -> stored.putInteger("score", 1250));
        part = "loads";
        for (int entries : new int[] {1, 10, 100}) {
            Preferences saved = Gdx.app.getPreferences("saved" + entries);
            for (int at = 0; at < entries; at++) saved.putInteger("level" + at, at);
            time("Preferences.flush .entry*" + entries, saved::flush);
        }
        part = "library";
    }

    private void assets() {
        PixmapIO.writePNG(Gdx.files.local("dot.png"), new Pixmap(1, 1, Pixmap.Format.RGBA8888));
        AssetManager assets = new AssetManager();
        assets.load("dot.png", Pixmap.class);
        assets.finishLoading();
        time("AssetManager.get", () -> assets.get("dot.png", Pixmap.class));
        time("AssetManager.isLoaded", () -> assets.isLoaded("dot.png"));
        time("AssetManager.update", assets::update);
        time("AssetManager.finishLoading", assets::finishLoading);
    }

    private void sound() {
        FileHandle silence = silence();
        Sound sound = Gdx.audio.newSound(silence);
        Music music = Gdx.audio.newMusic(silence), playing = Gdx.audio.newMusic(silence);
        playing.setLooping(true);
        playing.play();
        part = "driver";
        between(() -> {}, sound::stop, "Sound.play", sound::play).mostRuns = 4;
        between(() -> {}, sound::stop, "Sound.loop", sound::loop).mostRuns = 4;
        time("Sound.stop", sound::stop);
        time("Music.setVolume", () -> playing.setVolume(0.5f));
        time("Music.play", playing::play);
        time("Music.isPlaying", playing::isPlaying);
        time("Music.pause", music::pause);
        time("Music.stop", music::stop);
    }

    /** These ask the window system. Its own work, in another process, is not counted. */
    private void window() {
        part = "driver";
        time("Graphics.getDensity", Gdx.graphics::getDensity);
        time("Graphics.isFullscreen", Gdx.graphics::isFullscreen);
        time("Graphics.supportsExtension", () -> Gdx.graphics.supportsExtension("GL_OES_texture_npot"));
        time("Graphics.setTitle", () -> Gdx.graphics.setTitle("60 fps")).mostRuns = 8;
        time("Graphics.setSystemCursor", () -> Gdx.graphics.setSystemCursor(SystemCursor.Arrow)).mostRuns = 8;
        time("Input.isCursorCatched", Gdx.input::isCursorCatched);
        time("Input.setCursorCatched", () -> Gdx.input.setCursorCatched(false));
        time("Input.setCursorPosition", () -> Gdx.input.setCursorPosition(1, 2));
    }

    /** Ten seconds of a 16-bit WAV. */
    private static FileHandle silence() {
        int rate = 22050, bytes = 10 * 2 * rate;
        ByteBuffer wave = ByteBuffer.allocate(44 + bytes).order(ByteOrder.LITTLE_ENDIAN);
        wave.put("RIFF".getBytes()).putInt(36 + bytes).put("WAVEfmt ".getBytes()).putInt(16);
        wave.putShort((short) 1).putShort((short) 1).putInt(rate).putInt(2 * rate).putShort((short) 2).putShort((short) 16);
        wave.put("data".getBytes()).putInt(bytes);
        FileHandle file = Gdx.files.local("silence.wav");
        file.writeBytes(wave.array(), false);
        return file;
    }
}
