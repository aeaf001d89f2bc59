import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.Comparator;

/** A marker stands on the line of the cursor: `offer` must be offered at its caret, and `never` must not. */
public class Cases {
    int scale = 3, count;
    volatile int shared = 2;
    int[] table = {1, 2, 3, 4, 5, 6, 7, 8};
    Cases next;

    private int scaled(int by) { return scale * by + 1; }
    int getScale() { return scale; }
    synchronized int locked() { return scale; }
    int twice(int value) { return value + value; }
    long widened(int value) { return value * scale; }
    void bump() { scale++; }

    public Object hoistExpression(int n) {
        double sum = 0;
        outer:
        for (int i = 0; i < n; i++) { // offer for: Move `Math.sqrt(n) * scale`
            if (i == 30) continue outer;
            sum += i + Math.sqrt(n) * scale;
        }
        return sum;
    }

    public Object hoistField(int n) {
        int sum = 0;
        if (n > 0) for (int i = 0; i < n; i++) sum += table[i & 7]; // offer for: Move `table`
        return sum;
    }

    public Object keepInLoop(int n) {
        int sum = 0;
        for (int i = 0; i < n; i++) sum += 100 / n; // never for: Move
        for (int i = 0; i < n; i++) { sum += scale; bump(); } // never for: Move
        for (int i = 0; i < n; i++) { sum += scale; this.scale = i; } // never for: Move
        for (int i = 0; i < n; i++) sum += shared; // never for: Move
        for (int i = 0; i < n - 99; i++) sum += next.scale; // never for: Move `next
        for (int i = 0, k = 2; i < n; i++) sum += k * n; // never for: Move
        return sum;
    }

    public Object merge(int n) {
        int sum = 0;
        for (int i = 0; i < n; i++) {
            if (i % 2 == 0) { // offer if: Merge
                sum += i; // the even ones
            }
            if (i % 2 == 0) count++;
        }
        return sum + count;
    }

    public Object keepApart(int n) {
        int sum = 0;
        for (int i = 0; i < n; i++) {
            if (sum < 5) sum += 3; // never if: Merge
            if (sum < 5) count++;
            if (scale > 3) bump(); // never if: Merge
            if (scale > 3) count++;
            if (i > 2) { int count = i; sum += count; } // never if: Merge
            if (i > 2) count++;
            if (i > 9) continue; // never if: Merge
            if (i > 9) count++;
        }
        return sum + count;
    }

    public Object inline(int n) {
        long sum = 0;
        Cases other = n == 5 ? null : new Cases();
        for (int i = 0; i < n; i++) {
            int scale = i;
            sum += 2 * scaled(scale); // offer scaled: Inline
            sum += other.getScale(); // offer getScale: Inline
            sum += locked(); // never locked: Inline
            sum += twice(count++); // never twice: Inline
            sum += other.twice(i); // never twice: Inline
            sum += widened(i) << 40; // never widened: Inline
        }
        return sum;
    }

    public Object copy(int n) {
        int System = n;
        int[] fresh = new int[System + 1];
        for (int i = 1; i < n - 33; i++) fresh[i + 1] = table[i]; // offer for: Copy
        int[] same = table;
        for (int i = 0; i < 7; i++) same[i + 1] = table[i]; // never for: Copy
        long[] wide = new long[8];
        for (int i = 0; i < 8; i++) wide[i] = table[i]; // never for: Copy
        int[] none = null, into = new int[0];
        for (int i = 0; i < n - 99; i++) into[i] = none[i]; // offer for: Copy
        return Arrays.toString(fresh) + Arrays.toString(same) + Arrays.toString(wide);
    }

    public Object unroll(int n) {
        int sum = n;
        if (n > 0) for (int i = 1; i < 4; i++) sum = sum * 3 - i + table[i]; // offer for: Unroll
        for (int i = 0; i < 4; i++) { if (i == n) break; sum++; } // never for: Unroll
        for (int i = 0; i < 4; i++) sum += i++; // never for: Unroll
        for (int i = 0; i < 400; i++) sum += i; // never for: Unroll
        return sum;
    }

    public Object build(int n) {
        String text = "[";
        for (int i = 0; i < n; i++) { // offer for: Build
            text += i + 1 + ",";
            if (i > 9) break;
            text = text + i + 'c' + 0.5f;
        }
        String read = "", absent = null, letters = "";
        for (int i = 0; i < n; i++) read += read.length() % 7; // never for: Build
        for (int i = 0; i < n; i++) absent += i; // never for: Build
        for (int i = 0; i < n; i++) letters = i + letters; // never for: Build
        return text + read + (absent == null) + letters;
    }

    static int square(int value) { return value * value; }
    static int checked(int value) { if (value == 2) throw new IllegalStateException(); return value; }
    private int hidden, _1 = 2;
    int getHidden() { return hidden; }

    public Object keepConstants(int n) {
        final int three = 3, nine = three * three;
        final int twice = n * 2;
        String text = "";
        int sum = 0;
        for (int i = 0; i < n; i++) { byte small = nine + 1; sum += small; } // never for: Move
        for (int i = 0; i < n; i++) { sum += three * 2; switch (i) { case three * 2: sum++; } } // never for: Move
        for (int i = 0; i < n; i++) text += i > 1 ? 'a' : square(nine); // never square: Inline
        for (int i = 0; i < n; i++) sum += twice * three; // offer for: Move `twice * three`
        for (int i = 0; i < n; i++) sum += n / (int) 0.5; // never for: Move `n /
        return text + sum;
    }

    public Object spell(int n) {
        int sum = 0;
        for (int i = 0; i < n; i++) sum += _1 * n; // offer for: Move `_1 * n`
        for (int i = 0; i < n; i++) { sum += -n; if (i == 7) return-n; } // offer for: Move `-n`
        return sum;
    }

    <T extends Cases> void keepCalls(T other, int n) {
        for (int i = 0; i < n; i++, getScale()) count++; // never getScale: Inline
        for (int i = 0; i < n; i++) count += other.getHidden(); // never getHidden: Inline
    }

    void keepDeclarations(Object value, int n) {
        for (int i = 0; i < 2; i++) { class Own { } new Own(); } // never for: Unroll
        for (int i = 0; i < n; i++) {
            if (i > 2) count++; class Later { } if (i > 2) new Later(); // never if: Merge
            if (i > 3) { if (!(value instanceof Cases next)) continue; count++; } if (i > 3) next.bump(); // never if: Merge
            if (i > 4) count++; if (i > 4) { // never if: Merge
                value = """
					tabs
  spaces""";
            }
        }
    }

    public Object keepConcatenation(int n) {
        final boolean always = true;
        String words = "";
        for (int i = 0; i < n; i++) try { words += "<" + checked(i); } catch (RuntimeException e) { } // never for: Build
        count = switch (n) {
            default -> {
                for (int i = 0; i < n; i++) { words += i; if (i == 2) yield 1; } // never for: Build
                yield 0;
            }
        };
        do { words += n; } while (++count < 3); // offer do: Build
        if (n == 1) { do { words += n; return 2; } while (n > 0); } // never do: Build
        if (n == 0) { while (always) { words += n; if (n++ > 3) return 1; } } // never while: Build
        return words;
    }

    public static void main(String[] arguments) throws Exception {
        Method[] methods = Cases.class.getDeclaredMethods();
        Arrays.sort(methods, Comparator.comparing(Method::getName));
        for (Method method : methods) {
            for (int n : method.getReturnType() == Object.class ? new int[] {0, 1, 5, 40} : new int[0]) {
                try {
                    System.out.println(method.getName() + " " + method.invoke(new Cases(), n));
                } catch (ReflectiveOperationException thrown) {
                    System.out.println(method.getName() + " " + thrown.getCause().getClass());
                }
            }
        }
    }
}
