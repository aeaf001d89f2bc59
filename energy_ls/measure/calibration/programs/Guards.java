/** Guards that patrol, chase, attack and rest: a state machine for each. */
final class Guards extends Case {
    enum State { PATROL, CHASE, ATTACK, REST }

    private final Guard[] guards = new Guard[100];

    Guards() {
        for (int i = 0; i < guards.length; i++) guards[i] = new Guard(i * 7 % 90);
    }

    void run() {
        int damage = 0;
        for (int tick = 0; tick < 60; tick++) {
            for (Guard guard : guards) damage += guard.think(50);
        }
        result = damage;
    }

    static final class Guard {
        State state = State.PATROL;
        int position, timer;

        Guard(int position) { this.position = position; }

        int think(int player) {
            int distance = Math.abs(player - position);
            switch (state) {
                case PATROL:
                    position = (position + 1) % 100;
                    if (distance < 15) state = State.CHASE;
                    break;
                case CHASE:
                    position += position < player ? 1 : -1;
                    if (distance < 2) state = State.ATTACK;
                    break;
                case ATTACK:
                    if (++timer > 8) state = State.REST;
                    return 3;
                default:
                    if (--timer == 0) {
                        position = 70;
                        state = State.PATROL;
                    }
            }
            return 0;
        }
    }
}
