/* Seeded random numbers, the same on every target: `uint64_t seed = 1; random_between(&seed, 1, 8)`. */
#ifndef SNUG_TESTS_SUPPORT_RANDOM_H
#define SNUG_TESTS_SUPPORT_RANDOM_H

#include <stddef.h>
#include <stdint.h>

/* A linear congruential step, scrambled so that near seeds differ at once. */
static inline uint32_t random_bits(uint64_t *seed) {
    *seed = *seed * 6364136223846793005u + 1442695040888963407u;
    return (uint32_t)((*seed ^ *seed >> 29) * 0xbf58476d1ce4e5b9u >> 32);
}

/* Both ends are included. */
static inline int32_t random_between(uint64_t *seed, int32_t low, int32_t high) {
    if (high <= low) return (void)random_bits(seed), low;
    return (int32_t)(low + (int64_t)(random_bits(seed) % (uint64_t)((int64_t)high - low + 1)));
}

static inline float random_real(uint64_t *seed, float low, float high) {
    return low + (high - low) * ((float)(random_bits(seed) >> 8) * 0x1p-24f);
}

static inline void random_bytes(uint64_t *seed, void *bytes, size_t count) {
    for (size_t i = 0; i < count; i++) ((uint8_t *)bytes)[i] = (uint8_t)random_bits(seed);
}

static inline void random_reals(uint64_t *seed, float *values, size_t count, float low, float high) {
    for (size_t i = 0; i < count; i++) values[i] = random_real(seed, low, high);
}

#endif
