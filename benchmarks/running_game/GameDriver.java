import com.badlogic.gdx.ApplicationListener;
import com.badlogic.gdx.Gdx;
import com.badlogic.gdx.Graphics;
import com.badlogic.gdx.backends.lwjgl3.DefaultLwjgl3Input;
import com.badlogic.gdx.backends.lwjgl3.Lwjgl3Application;
import com.badlogic.gdx.backends.lwjgl3.Lwjgl3ApplicationConfiguration;
import com.badlogic.gdx.backends.lwjgl3.Lwjgl3Input;
import com.badlogic.gdx.backends.lwjgl3.Lwjgl3Window;
import com.badlogic.gdx.graphics.GL20;
import com.badlogic.gdx.graphics.Pixmap;
import com.badlogic.gdx.graphics.PixmapIO;
import com.sun.management.OperatingSystemMXBean;
import java.lang.management.ManagementFactory;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.zip.CRC32;
import org.lwjgl.glfw.GLFW;
import org.lwjgl.glfw.GLFWCursorPosCallback;
import org.lwjgl.glfw.GLFWMouseButtonCallback;
import org.lwjgl.glfw.GLFWNativeGLX;

/**
 * Plays a script on an unchanged game, on the LWJGL3 back end, and prints a line for each frame.
 *
 * <p>Arguments: the game's class, then steps such as 5:tap:240:508, 9:picture:out.png, 10:cpu and 60:exit. A step
 * starts with its tick. A tick is one turn of the back end's loop, whether or not that draws a frame.
 */
public class GameDriver {
    private static final float SECONDS_PER_TICK = 1 / 60f;
    private static final boolean INSPECTS = Boolean.getBoolean("inspect");

    private static final Map<String, Integer> calls = new HashMap<>();
    private static String[] script;
    private static String picture;
    private static int tick = -1;
    private static int lastDrawnTick = -1;

    public static void main(String[] arguments) throws Exception {
        ApplicationListener game = (ApplicationListener) Class.forName(arguments[0]).getConstructor().newInstance();
        script = Arrays.copyOfRange(arguments, 1, arguments.length);
        String tracer = System.getProperty("org.lwjgl.opengl.libname");
        if (tracer != null) {
            // GLFW opens the GL library for itself, and a tracer would miss the context and the swaps.
            GLFWNativeGLX.setPath(tracer);
        }
        Lwjgl3ApplicationConfiguration config = new Lwjgl3ApplicationConfiguration();
        config.setWindowedMode(Integer.getInteger("width"), Integer.getInteger("height"));
        config.disableAudio(true);
        config.useVsync(false);
        config.setForegroundFPS(Boolean.getBoolean("paced") ? 60 : 0);
        config.setIdleFPS(Boolean.getBoolean("paced") ? 60 : 500);
        new Lwjgl3Application(observed(game), config) {
            @Override
            public Lwjgl3Input createInput(Lwjgl3Window window) {
                return new DefaultLwjgl3Input(window) {
                    @Override
                    public void update() {
                        runSteps(window.getWindowHandle());
                        super.update();
                    }
                };
            }
        };
    }

    private static ApplicationListener observed(ApplicationListener game) {
        return proxy(ApplicationListener.class, (self, method, arguments) -> {
            if (method.getName().equals("create")) {
                instrument();
            }
            method.invoke(game, arguments);
            if (method.getName().equals("render")) {
                reportFrame();
            }
            return null;
        });
    }

    private static void instrument() {
        Graphics graphics = Gdx.graphics;
        // As on a real clock, the first frame after a pause gets the whole pause as its delta.
        Gdx.graphics = proxy(Graphics.class, (self, method, arguments) -> method.getName().endsWith("DeltaTime")
                ? (Object) ((tick - lastDrawnTick) * SECONDS_PER_TICK)
                : method.invoke(graphics, arguments));
        if (INSPECTS) {
            GL20 gl = Gdx.gl20;
            Gdx.gl = Gdx.gl20 = proxy(GL20.class, (self, method, arguments) -> {
                calls.merge(method.getName(), 1, Integer::sum);
                return method.invoke(gl, arguments);
            });
        }
    }

    private static void runSteps(long window) {
        tick++;
        calls.clear();
        for (String step : script) {
            String[] parts = step.split(":", 3);
            if (Integer.parseInt(parts[0]) != tick) {
                continue;
            }
            switch (parts[1]) {
                case "tap" -> tap(window, parts[2].split(":"));
                case "picture" -> picture = parts[2];
                case "cpu" -> System.out.println("cpu " + tick + " "
                        + ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class).getProcessCpuTime());
                case "exit" -> Gdx.app.exit();
                default -> throw new IllegalArgumentException("unknown step " + step);
            }
        }
    }

    /** Calls the back end's own callbacks, so that a tap takes the path of a real one and requests a frame. */
    private static void tap(long window, String[] place) {
        GLFWCursorPosCallback move = GLFW.glfwSetCursorPosCallback(window, null);
        GLFWMouseButtonCallback press = GLFW.glfwSetMouseButtonCallback(window, null);
        GLFW.glfwSetCursorPosCallback(window, move);
        GLFW.glfwSetMouseButtonCallback(window, press);
        move.invoke(window, Double.parseDouble(place[0]), Double.parseDouble(place[1]));
        press.invoke(window, GLFW.GLFW_MOUSE_BUTTON_LEFT, GLFW.GLFW_PRESS, 0);
        press.invoke(window, GLFW.GLFW_MOUSE_BUTTON_LEFT, GLFW.GLFW_RELEASE, 0);
    }

    private static void reportFrame() {
        lastDrawnTick = tick;
        CRC32 checksum = new CRC32();
        if (INSPECTS || picture != null) {
            Pixmap pixels = Pixmap.createFromFrameBuffer(0, 0, Gdx.graphics.getWidth(), Gdx.graphics.getHeight());
            checksum.update(pixels.getPixels().duplicate());
            if (picture != null) {
                PixmapIO.writePNG(Gdx.files.absolute(picture), pixels, -1, true);
                picture = null;
            }
            pixels.dispose();
        }
        System.out.println("frame " + tick + " " + count("glTexImage2D", "glTexSubImage2D") + " "
                + count("glBindTexture") + " " + count("glDrawElements", "glDrawArrays") + " " + checksum.getValue());
    }

    private static int count(String... names) {
        return Arrays.stream(names).mapToInt(name -> calls.getOrDefault(name, 0)).sum();
    }

    private static <T> T proxy(Class<T> type, InvocationHandler handler) {
        return type.cast(Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, handler));
    }
}
