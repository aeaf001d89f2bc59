/** Sorts fresh random numbers. No processor can predict its comparisons. */
final class QuickSort extends Case {
    private final int[] values = new int[1000];
    private int seed = 6;

    void run() {
        for (int i = 0; i < values.length; i++) {
            seed = seed * 1103515245 + 12345;
            values[i] = seed >>> 12;
        }
        sort(0, values.length - 1);
    }

    private void sort(int low, int high) {
        if (low >= high) return;
        int pivot = values[high];
        int split = low;
        for (int i = low; i < high; i++) {
            if (values[i] < pivot) swap(i, split++);
        }
        swap(split, high);
        sort(low, split - 1);
        sort(split + 1, high);
    }

    private void swap(int first, int second) {
        int kept = values[first];
        values[first] = values[second];
        values[second] = kept;
    }
}
