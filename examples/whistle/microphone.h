/* Stands in for a microphone's driver, which the emulated board lacks. */
#ifndef MICROPHONE_H
#define MICROPHONE_H

#include <stdbool.h>
#include <stdint.h>

enum { MICROPHONE_RATE = 8000 };

/* Gives the next samples of 16-bit PCM, or false when the sound is over. */
bool microphone_read(int16_t *samples, int count);

#endif
