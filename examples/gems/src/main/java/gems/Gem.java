package gems;

class Gem {
    private static final float FALL_SPEED = 600;

    final int colour;
    /** How far the gem still is above its cell. */
    float drop;

    Gem(int colour, float drop) {
        this.colour = colour;
        this.drop = drop;
    }

    void fall(float delta) {
        if (drop > 0) {
            drop = Math.max(0, drop - FALL_SPEED * delta);
        }
    }
}
