#include "microphone.h"

#include <math.h>

enum { SCENE_SAMPLES = 7 * MICROPHONE_RATE };

typedef struct sound {
    float start, seconds, first_hertz, last_hertz; /* no pitch is a clap */
    float loudness;
} sound;

static const sound scene[] = {
    {0.5f, 0.30f, 1000, 2000, 0.5f}, /* a rising whistle */
    {1.5f, 0.40f, 1500, 1500, 0.6f}, /* a beep */
    {2.5f, 0.15f, 0, 0, 0.9f},       /* a clap */
    {3.5f, 0.35f, 2200, 1200, 0.3f}, /* a falling whistle */
    {4.5f, 0.25f, 900, 900, 0.4f},   /* another beep */
    {5.5f, 0.40f, 1300, 2100, 0.2f}, /* a quiet rising whistle */
};

static float noise(void) {
    static uint32_t state = 1;
    state = state * 1664525u + 1013904223u;
    return (float)(state >> 16) / 32768 - 1;
}

static float level_of(const sound *heard, float now) {
    float since = now - heard->start, progress = since / heard->seconds;
    if (progress < 0 || progress >= 1) return 0;
    if (heard->first_hertz == 0) return heard->loudness * (1 - progress) * noise();
    float turns = since * (heard->first_hertz + (heard->last_hertz - heard->first_hertz) * progress / 2);
    float fade = fminf(1, 10 * fminf(progress, 1 - progress));
    return heard->loudness * fade * sinf(6.2831853f * (turns - floorf(turns)));
}

bool microphone_read(int16_t *samples, int count) {
    static int position;
    if (position + count > SCENE_SAMPLES) return false;
    for (int i = 0; i < count; i++, position++) {
        float level = 0.04f * noise();
        for (const sound *each = scene; each < scene + sizeof scene / sizeof *scene; each++)
            level += level_of(each, (float)position / MICROPHONE_RATE);
        samples[i] = (int16_t)(level * INT16_MAX);
    }
    return true;
}
