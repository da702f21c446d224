/* WAV files. */
#ifndef SNUG_TOOLS_SOUND_H
#define SNUG_TOOLS_SOUND_H

#include "support/failure.h"

enum { MAX_SAMPLE_BYTES = 1 << 30 };

typedef struct sound {
    int rate, channels;
    buffer samples; /* floats with full scale at 1, the channels of an instant together */
} sound;

bool parse_sound(const void *bytes, size_t size, sound *decoded);

/* Keeps the sound's duration and timing, and filters out what the new rate cannot hold. */
bool resample_sound(sound *recording, int rate);

#endif
