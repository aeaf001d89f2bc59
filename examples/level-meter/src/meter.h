#ifndef METER_H
#define METER_H

#ifndef BANDS
#define BANDS 2
#endif

#define TAPS 16

/* XC and C share this function. It is written in C. */
unsigned leds_for(unsigned level);

#endif
