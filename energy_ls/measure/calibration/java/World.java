import java.util.*;

/**
 * The data of the generated cases. They read numbers from 1 to 100 and write only to the `out` side, so that no
 * value drifts to zero or infinity, and no divisor is zero.
 */
abstract class World extends Case {
    static final int SIZE = 64;
    static final Random RANDOM = new Random(7);
    static final RuntimeException FAILURE = new IllegalStateException();
    static final Thing[] THINGS = new Thing[SIZE];
    static final Thing[] OUTPUTS = new Thing[SIZE];
    static final String[] WORDS = {"idle", "walking", "jumping", "falling", "attack", "damaged", "victory", "menu"};

    static int staticInt0 = 3, staticInt1 = 5, staticInt2 = 7, staticInt3 = 11, outInt;
    static long staticLong = 13, outLong;
    static float staticFloat0 = 1.5f, staticFloat1 = 2.5f, staticFloat2 = 3.5f, staticFloat3 = 4.5f, outFloat;
    static double staticDouble = 5.5, outDouble;
    static Object outObject;
    static volatile int sharedStatic = 9, outSharedStatic;

    final Thing[] things = THINGS, outputs = OUTPUTS;
    final int[] ints = new int[SIZE + 16], outInts = new int[SIZE + 16];
    final long[] longs = new long[SIZE + 16], outLongs = new long[SIZE + 16];
    final float[] floats = new float[SIZE + 16], outFloats = new float[SIZE + 16];
    final double[] doubles = new double[SIZE + 16], outDoubles = new double[SIZE + 16];
    final Thing[] outThings = new Thing[SIZE + 16];
    final int[] few = {3, 1, 4, 1, 5}, several = {2, 7, 1, 8, 2, 8, 1, 8, 2, 8, 4, 5};

    final ArrayList<Thing> arrayList = new ArrayList<>(Arrays.asList(THINGS)), spareArrayList = new ArrayList<>();
    final List<Thing> list = arrayList, spareList = spareArrayList;
    final List<Thing> shortList = new ArrayList<>(list.subList(0, 3)), longList = new ArrayList<>(list.subList(0, 12));
    final HashMap<String, Thing> hashMap = new HashMap<>();
    final Map<String, Thing> map = hashMap;
    final HashSet<String> hashSet = new HashSet<>();
    final Set<String> set = hashSet;
    final TreeMap<String, Thing> treeMap = new TreeMap<>();
    final ArrayDeque<Thing> arrayDeque = new ArrayDeque<>(shortList);
    final Deque<Thing> deque = arrayDeque;
    final Queue<Thing> queue = arrayDeque;
    final LinkedList<Thing> linkedList = new LinkedList<>(shortList);
    final Stack<Thing> stack = new Stack<>();
    final Map.Entry<String, Thing> entry = Collections.singletonMap("first", THINGS[0]).entrySet().iterator().next();
    final StringBuilder builder = new StringBuilder();
    final Random random = new Random(11);

    static {
        for (int index = 0; index < SIZE; index++) {
            THINGS[index] = new Thing(index);
            OUTPUTS[index] = new Thing(index);
        }
        for (int index = 0; index < SIZE; index++) {
            THINGS[index].next = THINGS[(index * 5 + 1) % SIZE];
            THINGS[index].anything = THINGS[(index + 1) % SIZE];
        }
    }

    World() {
        stack.push(THINGS[0]);
        for (int index = 0; index < ints.length; index++) {
            ints[index] = whole();
            longs[index] = whole();
            floats[index] = real();
            doubles[index] = real();
        }
        for (Thing thing : THINGS) {
            hashMap.put(thing.name, thing);
            treeMap.put(thing.name, thing);
            hashSet.add(thing.name);
        }
    }

    static int whole() {
        return 1 + RANDOM.nextInt(100);
    }

    static float real() {
        return 1 + RANDOM.nextFloat() * 99;
    }

    static int twice(int value) {
        return value + value;
    }

    static float between(float low, float high, float share) {
        return low + (high - low) * share;
    }

    /** Too long to be inlined, as `blend` is. */
    static int mix(int a, int b, int c) {
        int mixed = a * 31 + b;
        mixed = mixed ^ (c << 3);
        mixed = mixed + (a & b) - (b | c);
        return mixed + (a ^ c) + (b >> 1);
    }

    static float blend(Thing thing, float share) {
        float x = thing.float0 + (thing.float1 - thing.float0) * share;
        float y = thing.float2 + (thing.float3 - thing.float2) * share;
        return x * y;
    }

    enum Kind { PLAYER, ENEMY, BULLET, COIN }

    interface Action {
        int apply(int value);
    }

    abstract static class Shape implements Action {
        abstract int corners();
    }

    static final class Square extends Shape {
        int corners() { return 4; }
        public int apply(int value) { return value + 4; }
    }

    static final class Triangle extends Shape {
        int corners() { return 3; }
        public int apply(int value) { return value + 3; }
    }

    static final class Empty {}

    static final class Pair {
        final int first;
        final float second;

        Pair(int first, float second) {
            this.first = first;
            this.second = second;
        }
    }

    interface Mover {
        int level();

        void follow(Thing other, float share);
    }

    static class Thing implements Mover {
        int int0 = whole(), int1 = whole(), int2 = whole(), int3 = whole();
        long long0 = whole(), long1 = whole(), long2 = whole(), long3 = whole();
        float float0 = real(), float1 = real(), float2 = real(), float3 = real(), share = real() / 100;
        double double0 = real(), double1 = real(), double2 = real(), double3 = real();
        boolean boolean0, boolean1, boolean2, boolean3;
        char letter = (char) ('a' + whole() % 26);
        volatile int shared = whole();
        Integer boxedInt = whole();
        Long boxedLong = (long) whole();
        Float boxedFloat = real();
        Double boxedDouble = (double) real();
        Boolean boxedBoolean = true;
        Character boxedChar = letter;
        String name, word, digits = Integer.toString(whole() * 37), decimal = whole() + ".25";
        Object object0, object1, object2, object3, anything;
        Thing next;
        Kind kind;
        Shape shape;
        Action action;
        Mover mover = this;

        Thing(int index) {
            boolean0 = index % 2 == 0;
            boolean1 = index % 4 != 0;
            boolean2 = index % 8 == 0;
            boolean3 = index < SIZE / 2;
            word = WORDS[index % WORDS.length];
            name = word + "-" + index;
            kind = Kind.values()[index / 4 % 4];
            shape = index < SIZE / 2 ? new Square() : new Triangle();
            action = shape;
        }

        public int level() {
            return int0;
        }

        float speed() {
            return float0;
        }

        void setLevel(int level) {
            int1 = level;
        }

        /** Too long to be inlined. */
        public void follow(Thing other, float share) {
            float0 = other.float0 + other.float2 * share;
            float1 = other.float1 + other.float3 * share;
            int2 = other.int2;
            int3 = other.int3;
        }
    }
}
