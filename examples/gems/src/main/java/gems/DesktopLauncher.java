package gems;

import com.badlogic.gdx.backends.lwjgl3.Lwjgl3Application;
import com.badlogic.gdx.backends.lwjgl3.Lwjgl3ApplicationConfiguration;

public class DesktopLauncher {
    public static void main(String[] arguments) {
        Lwjgl3ApplicationConfiguration config = new Lwjgl3ApplicationConfiguration();
        config.setTitle("Gems");
        config.setWindowedMode(GemsGame.WIDTH, GemsGame.HEIGHT);
        config.setResizable(false);
        config.setForegroundFPS(60);
        config.disableAudio(true);
        new Lwjgl3Application(new GemsGame(), config);
    }
}
