import java.util.Random;

/** Mixes four voices into a buffer of sound, and clips it. */
final class Mixer extends Case {
    private final short[][] voices = new short[4][1024];
    private final float[] volumes = {0.5f, 0.25f, 0.3f, 0.1f};
    private final short[] mixed = new short[1024];

    Mixer() {
        Random random = new Random(11);
        for (short[] voice : voices) {
            for (int i = 0; i < voice.length; i++) voice[i] = (short) random.nextInt();
        }
    }

    void run() {
        for (int i = 0; i < mixed.length; i++) {
            float sample = 0;
            for (int voice = 0; voice < voices.length; voice++) sample += voices[voice][i] * volumes[voice];
            if (sample > 32767) sample = 32767;
            else if (sample < -32768) sample = -32768;
            mixed[i] = (short) sample;
        }
    }
}
