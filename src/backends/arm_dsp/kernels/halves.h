/* Instructions on two halfwords, for C. Compilers' own intrinsics cannot fold a rotation or a shift into them. */
#ifndef SNUG_BACKENDS_ARM_DSP_KERNELS_HALVES_H
#define SNUG_BACKENDS_ARM_DSP_KERNELS_HALVES_H

#include "backends/arm_dsp/kernels/job.h"

#if SNUG_HAVE_ARM_DSP
static inline uint32_t snug_dsp_word_at(const void *from) {
    uint32_t word;
    memcpy(&word, from, sizeof word);
    return word;
}

/* What takes both halves to their distance from a zero point. */
static inline uint32_t snug_dsp_offsets(int32_t zero_point) { return (uint16_t)-zero_point * 0x00010001u; }

/* Bytes 0 and 2 of a word, or 1 and 3, with their signs and with offsets added. */
static inline uint32_t snug_dsp_even_bytes(uint32_t offsets, uint32_t word) {
    __asm__("sxtab16 %0, %1, %2" : "=r"(word) : "r"(offsets), "r"(word));
    return word;
}
static inline uint32_t snug_dsp_odd_bytes(uint32_t offsets, uint32_t word) {
    __asm__("sxtab16 %0, %1, %2, ror #8" : "=r"(word) : "r"(offsets), "r"(word));
    return word;
}

/* Bytes 0 and 1 of a word at the bottom of each half. What lies above them is of no use. */
static inline uint32_t snug_dsp_spread_bytes(uint32_t word) {
    __asm__("pkhbt %0, %1, %1, lsl #8" : "=r"(word) : "r"(word));
    return word;
}

static inline uint32_t snug_dsp_add_halves(uint32_t a, uint32_t b) {
    __asm__("sadd16 %0, %1, %2" : "=r"(a) : "r"(a), "r"(b) : "cc");
    return a;
}
#endif

#endif
