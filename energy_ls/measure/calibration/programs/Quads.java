/** Writes the corners of rotated sprites into a vertex buffer. */
final class Quads extends Case {
    private final float[] vertices = new float[300 * 16];
    private int used;

    void run() {
        used = 0;
        for (int i = 0; i < 300; i++) {
            float angle = i * 0.1f, cos = (float) Math.cos(angle) * 16, sin = (float) Math.sin(angle) * 16;
            float x = i % 20 * 32, y = i / 20 * 32;
            corner(x - cos + sin, y - sin - cos, 0, 0);
            corner(x + cos + sin, y + sin - cos, 1, 0);
            corner(x + cos - sin, y + sin + cos, 1, 1);
            corner(x - cos - sin, y - sin + cos, 0, 1);
        }
    }

    private void corner(float x, float y, float u, float v) {
        vertices[used++] = x;
        vertices[used++] = y;
        vertices[used++] = u;
        vertices[used++] = v;
    }
}
