/** Multiplies two square matrices. */
final class Matrices extends Case {
    private final int size = 32;
    private final double[][] left = new double[size][size], right = new double[size][size];
    private final double[][] product = new double[size][size];

    Matrices() {
        for (int i = 0; i < size; i++) {
            for (int j = 0; j < size; j++) {
                left[i][j] = i + j * 0.5;
                right[i][j] = i - j * 0.25;
            }
        }
    }

    void run() {
        for (int i = 0; i < size; i++) {
            for (int j = 0; j < size; j++) {
                double sum = 0;
                for (int k = 0; k < size; k++) sum += left[i][k] * right[k][j];
                product[i][j] = sum;
            }
        }
    }
}
