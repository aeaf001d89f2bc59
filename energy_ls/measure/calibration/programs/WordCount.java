import java.util.HashMap;
import java.util.Map;
import java.util.Random;

/** Splits a text into words and counts each. */
final class WordCount extends Case {
    private final String text;

    WordCount() {
        String[] words = {"the", "dragon", "sleeps", "under", "a", "mountain", "of", "stolen", "gold", "tonight"};
        Random random = new Random(7);
        StringBuilder written = new StringBuilder();
        for (int i = 0; i < 500; i++) written.append(words[random.nextInt(words.length)]).append(' ');
        text = written.toString();
    }

    void run() {
        Map<String, Integer> counts = new HashMap<>();
        int start = 0;
        for (int i = 0; i < text.length(); i++) {
            if (!Character.isLetter(text.charAt(i))) {
                String word = text.substring(start, i);
                Integer seen = counts.get(word);
                counts.put(word, seen == null ? 1 : seen + 1);
                start = i + 1;
            }
        }
        result = counts.size();
    }
}
