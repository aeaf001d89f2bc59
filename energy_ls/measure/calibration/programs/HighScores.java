/** Sorts fresh random scores by insertion. */
final class HighScores extends Case {
    private final int[] scores = new int[300];
    private int seed = 5;

    void run() {
        for (int i = 0; i < scores.length; i++) {
            seed = seed * 1103515245 + 12345;
            scores[i] = seed >>> 16;
        }
        for (int i = 1; i < scores.length; i++) {
            int score = scores[i];
            int at = i;
            while (at > 0 && scores[at - 1] < score) {
                scores[at] = scores[at - 1];
                at--;
            }
            scores[at] = score;
        }
    }
}
