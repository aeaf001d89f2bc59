#include "meter.h"

/* One more LED for every 12 dB, as a mask. */
unsigned leds_for(unsigned level)
{
    unsigned leds = 0;
    for (int led = 0; led < 8; led++) {
        if (level >> (2 * led)) {
            leds |= 1 << led;
        }
    }
    return leds;
}
