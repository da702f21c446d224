/* The products of products.h for two vectors at a time, which then share the loading and unpacking of each weight. */
#ifndef SNUG_BACKENDS_ARM_DSP_KERNELS_PAIRS_H
#define SNUG_BACKENDS_ARM_DSP_KERNELS_PAIRS_H

#include "backends/arm_dsp/kernels/products.h"

#ifndef __ASSEMBLER__
/* Two vectors take this much scratch when widened, with two words that mark their end. */
static inline uint32_t snug_dsp_wide_bytes(uint32_t depth) {
    return (snug_dsp_groups(depth) * SNUG_DSP_LANES + 2) * (uint32_t)sizeof(uint32_t);
}

/* Where in that scratch int8 vectors may start: widening never overtakes what it has yet to read. */
static inline uint32_t snug_dsp_vectors_offset(uint32_t depth) {
    return (3 * snug_dsp_groups(depth) + 1) * SNUG_DSP_LANES;
}

/* Takes `count` pairs of vectors as they are, so it needs no scratch. Its weights are packed. */
snug_dsp_product snug_dsp_lean_pairs, snug_dsp_shared_lean_pairs;

/* A vector is `bytes` from `offset` in each of as many lines as its depth needs. The next is `step` bytes further on.
 * A vector of several pieces has whole groups in each, and a line that is NULL is padding. */
typedef struct snug_dsp_pieces {
    const int8_t *const *lines;
    uint32_t offset, bytes, step;
} snug_dsp_pieces;

/* Takes `count` pairs of vectors, and widens each pair into the job's scratch. */
typedef void snug_dsp_widening_product(const snug_dsp_job *job, const snug_dsp_pieces *input, int8_t *output,
                                       uint32_t count);
snug_dsp_widening_product snug_dsp_packed_pairs, snug_dsp_shared_packed_pairs, snug_dsp_plain_pairs;

/* The same for packed weights, but it only interleaves the pair's bytes. That takes 2 * depth + 4 bytes of scratch, for
 * a depth of whole groups. It is slower than widening, and faster than lean pairs. */
snug_dsp_widening_product snug_dsp_zipped_pairs, snug_dsp_shared_zipped_pairs;

/* For 16-bit values (see s16.h) whose sums fit in 32 bits, and wide lanes of at least 32 bits. It only saturates. */
snug_dsp_widening_product snug_dsp_s16_pairs;
#endif

SNUG_FIELD(snug_dsp_pieces, lines, 0, 4);
SNUG_FIELD(snug_dsp_pieces, offset, 4, 4);
SNUG_FIELD(snug_dsp_pieces, bytes, 8, 4);
SNUG_FIELD(snug_dsp_pieces, step, 12, 4);

#endif
