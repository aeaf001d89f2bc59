public class Sums {
    // energy: check (1 <= n <= 100) ==> (energy <= 1 mJ)
    static long squares(int n) {
        long sum = 0;
        for (int i = 0; i < n; i++) {
            if (i % 3 == 0 || i % 5 == 0) sum += i * i;
        }
        return sum;
    }

    static int steps(long n) {
        int steps = 0;
        while (n > 1) {
            n = n % 2 == 0 ? n / 2 : 3 * n + 1;
            steps++;
        }
        return steps;
    }

    public static void main(String[] arguments) {
        for (int round = 1; round <= 12; round++) {
            System.out.println(squares(400000 * round) + steps(round));
        }
    }
}
