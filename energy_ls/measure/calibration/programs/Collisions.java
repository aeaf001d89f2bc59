import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/** Moves boxes around an arena and tests every pair for overlap. */
final class Collisions extends Case {
    private final List<Box> boxes = new ArrayList<>();

    Collisions() {
        Random random = new Random(2);
        for (int i = 0; i < 80; i++) {
            boxes.add(new Box(random.nextFloat() * 800, random.nextFloat() * 480, random.nextFloat() * 4 - 2));
        }
    }

    void run() {
        for (Box box : boxes) box.move();
        int hits = 0;
        for (int i = 0; i < boxes.size(); i++) {
            Box first = boxes.get(i);
            for (int j = i + 1; j < boxes.size(); j++) {
                if (first.overlaps(boxes.get(j))) hits++;
            }
        }
        result = hits;
    }

    static final class Box {
        float x, y, speed, width = 32, height = 32;

        Box(float x, float y, float speed) {
            this.x = x;
            this.y = y;
            this.speed = speed;
        }

        void move() {
            x += speed;
            if (x < 0 || x > 800) speed = -speed;
        }

        boolean overlaps(Box other) {
            return x < other.x + other.width && x + width > other.x && y < other.y + other.height && y + height > other.y;
        }
    }
}
