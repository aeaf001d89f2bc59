/** Counts primes with the sieve of Eratosthenes. */
final class Sieve extends Case {
    private final boolean[] composite = new boolean[8000];

    void run() {
        for (int i = 0; i < composite.length; i++) composite[i] = false;
        int primes = 0;
        for (int i = 2; i < composite.length; i++) {
            if (composite[i]) continue;
            primes++;
            for (int multiple = i * 2; multiple < composite.length; multiple += i) composite[multiple] = true;
        }
        result = primes;
    }
}
