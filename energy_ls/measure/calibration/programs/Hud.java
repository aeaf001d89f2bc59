/** Builds the texts of a heads-up display, frame after frame. */
final class Hud extends Case {
    private String player = "Ada", score, timer, status;

    void run() {
        for (int frame = 0; frame < 200; frame++) {
            int seconds = 200 - frame;
            score = "Score: " + frame * 125;
            timer = seconds / 60 + ":" + twoDigits(seconds % 60);
            status = player + " has " + (3 - frame / 70) + " lives";
        }
        result = score.length() + timer.length() + status.length();
    }

    private static String twoDigits(int value) {
        return value < 10 ? "0" + value : Integer.toString(value);
    }
}
