import java.util.ArrayList;

/** Steers birds around a circle with vectors that are allocated for every step. */
final class Flock extends Case {
    private final ArrayList<Bird> birds = new ArrayList<>();
    private float time;

    Flock() {
        for (int i = 0; i < 400; i++) birds.add(new Bird(new Vector(i, 400 - i)));
    }

    void run() {
        time = (time + 0.016f) % 6.28f;
        for (Bird bird : birds) {
            float angle = time + bird.position.x * 0.01f;
            Vector goal = new Vector((float) Math.cos(angle) * 200, (float) Math.sin(angle) * 200);
            Vector heading = goal.minus(bird.position);
            bird.position = bird.position.plus(heading.times(2 / (heading.length() + 1)));
        }
    }

    static final class Bird {
        Vector position;

        Bird(Vector position) { this.position = position; }
    }

    static final class Vector {
        final float x, y;

        Vector(float x, float y) { this.x = x; this.y = y; }

        Vector plus(Vector other) { return new Vector(x + other.x, y + other.y); }

        Vector minus(Vector other) { return new Vector(x - other.x, y - other.y); }

        Vector times(float factor) { return new Vector(x * factor, y * factor); }

        float length() { return (float) Math.sqrt(x * x + y * y); }
    }
}
