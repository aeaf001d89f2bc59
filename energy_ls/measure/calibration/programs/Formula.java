import java.util.Random;

/** Evaluates a tree of arithmetic for many inputs. */
final class Formula extends Case {
    private final Term root = grow(new Random(8), 6);

    void run() {
        double total = 0;
        for (int x = 0; x < 100; x++) total += root.value(x / 100.0);
        result = (long) total;
    }

    private static Term grow(Random random, int depth) {
        if (depth == 0) return random.nextBoolean() ? new Input() : new Constant(random.nextDouble());
        Term left = grow(random, depth - 1), right = grow(random, depth - 1);
        return random.nextBoolean() ? new Sum(left, right) : new Product(left, right);
    }

    interface Term {
        double value(double x);
    }

    static final class Input implements Term {
        public double value(double x) { return x; }
    }

    static final class Constant implements Term {
        private final double constant;

        Constant(double constant) { this.constant = constant; }

        public double value(double x) { return constant; }
    }

    static final class Sum implements Term {
        private final Term left, right;

        Sum(Term left, Term right) { this.left = left; this.right = right; }

        public double value(double x) { return left.value(x) + right.value(x); }
    }

    static final class Product implements Term {
        private final Term left, right;

        Product(Term left, Term right) { this.left = left; this.right = right; }

        public double value(double x) { return left.value(x) * right.value(x); }
    }
}
