import java.util.Random;

/** Blurs the rows of an image of packed pixels. */
final class Blur extends Case {
    private final int width = 64, height = 48;
    private final int[] pixels = new int[width * height], blurred = new int[width * height];

    Blur() {
        Random random = new Random(9);
        for (int i = 0; i < pixels.length; i++) pixels[i] = random.nextInt(1 << 24);
    }

    void run() {
        for (int y = 0; y < height; y++) {
            for (int x = 2; x < width - 2; x++) {
                int red = 0, green = 0, blue = 0;
                for (int dx = -2; dx <= 2; dx++) {
                    int pixel = pixels[y * width + x + dx];
                    red += (pixel >> 16) & 255;
                    green += (pixel >> 8) & 255;
                    blue += pixel & 255;
                }
                blurred[y * width + x] = (red / 5) << 16 | (green / 5) << 8 | blue / 5;
            }
        }
    }
}
