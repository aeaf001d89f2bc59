/** A fountain of particles that fall, bounce, fade and are born again. */
final class Particles extends Case {
    private final Particle[] particles = new Particle[600];
    private int seed = 1;

    Particles() {
        for (int i = 0; i < particles.length; i++) {
            particles[i] = new Particle();
            spawn(particles[i]);
        }
    }

    void run() {
        for (int frame = 0; frame < 10; frame++) {
            for (Particle particle : particles) {
                particle.update(1 / 60f);
                if (particle.life <= 0) spawn(particle);
            }
        }
    }

    private void spawn(Particle particle) {
        particle.x = 0;
        particle.y = 1;
        particle.speedX = nextFloat() * 4 - 2;
        particle.speedY = nextFloat() * 8;
        particle.life = 1 + nextFloat() * 2;
    }

    private float nextFloat() {
        seed = seed * 1103515245 + 12345;
        return (seed >>> 8) / 16777216f;
    }

    static final class Particle {
        float x, y, speedX, speedY, life, alpha;

        void update(float delta) {
            speedY -= 9.8f * delta;
            x += speedX * delta;
            y += speedY * delta;
            if (y < 0) {
                y = -y;
                speedY *= -0.6f;
            }
            life -= delta;
            alpha = Math.min(1f, life);
        }
    }
}
