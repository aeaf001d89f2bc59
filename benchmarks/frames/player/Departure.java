package player;

/** The screen under measurement is gone. It is an Error so that a game's `catch (Exception …)` lets it pass. */
final class Departure extends Error {
    Departure(String whither) {
        super(whither);
    }
}
