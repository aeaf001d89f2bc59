package player;

/** The screen under measurement is gone. It is an Error so that a game's `catch (Exception …)` lets it pass. */
final class Departure extends Error {
    /** The screen that is current in its place, or null. */
    final String next;

    Departure() {
        super("exits");
        next = null;
    }

    Departure(String next, int frames) {
        super("leaves for " + Openings.simpleName(next) + " after " + frames + " frames");
        this.next = next;
    }
}
