/** The edit distance of two sentences. */
final class EditDistance extends Case {
    private final String first = "a wizard's quick brown fox jumps over the castle wall at midnight";
    private final String second = "the lizard quickly drowns a box and jumps off the cattle stall tonight";
    private final int[][] table = new int[first.length() + 1][second.length() + 1];

    void run() {
        for (int i = 0; i <= first.length(); i++) table[i][0] = i;
        for (int j = 0; j <= second.length(); j++) table[0][j] = j;
        for (int i = 1; i <= first.length(); i++) {
            for (int j = 1; j <= second.length(); j++) {
                int change = first.charAt(i - 1) == second.charAt(j - 1) ? 0 : 1;
                table[i][j] = Math.min(Math.min(table[i - 1][j], table[i][j - 1]) + 1, table[i - 1][j - 1] + change);
            }
        }
        result = table[first.length()][second.length()];
    }
}
