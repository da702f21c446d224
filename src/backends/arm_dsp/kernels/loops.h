/* The sets of inner loops that the kernels of convolutions and dense layers are specialised for. */
#ifndef SNUG_BACKENDS_ARM_DSP_KERNELS_LOOPS_H
#define SNUG_BACKENDS_ARM_DSP_KERNELS_LOOPS_H

#include "backends/arm_dsp/kernels/dense.h"
#include "backends/arm_dsp/kernels/pairs.h"
#include "backends/arm_dsp/kernels/s16.h"

/* What sets one kernel apart from another. With both loops for pairs, vectors that are whole take the lean one. */
typedef struct snug_dsp_loops {
    snug_dsp_opener *open;
    snug_dsp_product *singles;
    snug_dsp_widening_product *wide_pairs;
    snug_dsp_product *lean_pairs;
} snug_dsp_loops;

#define SNUG_DSP_PACKED_LOOPS \
    ((snug_dsp_loops){snug_dsp_open_packed, snug_dsp_packed_singles, snug_dsp_packed_pairs, NULL})
#define SNUG_DSP_LEAN_LOOPS ((snug_dsp_loops){snug_dsp_open_packed, snug_dsp_packed_singles, NULL, snug_dsp_lean_pairs})
#define SNUG_DSP_ZIPPED_LOOPS \
    ((snug_dsp_loops){snug_dsp_open_packed, snug_dsp_packed_singles, snug_dsp_zipped_pairs, snug_dsp_lean_pairs})
#define SNUG_DSP_SHARED_PACKED_LOOPS \
    ((snug_dsp_loops){snug_dsp_open_shared, snug_dsp_shared_packed_singles, snug_dsp_shared_packed_pairs, NULL})
#define SNUG_DSP_SHARED_LEAN_LOOPS \
    ((snug_dsp_loops){snug_dsp_open_shared, snug_dsp_shared_packed_singles, NULL, snug_dsp_shared_lean_pairs})
#define SNUG_DSP_SHARED_ZIPPED_LOOPS                                                                      \
    ((snug_dsp_loops){snug_dsp_open_shared, snug_dsp_shared_packed_singles, snug_dsp_shared_zipped_pairs, \
                      snug_dsp_shared_lean_pairs})
#define SNUG_DSP_PLAIN_LOOPS ((snug_dsp_loops){snug_dsp_open_plain, snug_dsp_plain_singles, snug_dsp_plain_pairs, NULL})
#define SNUG_DSP_S16_LOOPS ((snug_dsp_loops){snug_dsp_open_s16, snug_dsp_s16_vectors, snug_dsp_clamped_s16_pairs, NULL})
#define SNUG_DSP_SINGLE_LOOP(open, singles) ((snug_dsp_loops){open, singles, NULL, NULL})

SNUG_DSP_INLINE void snug_dsp_multiply_vectors(snug_dsp_loops loops, bool widens, const snug_dsp_job *job,
                                               const int8_t *input, int8_t *output, uint32_t count) {
    uint32_t done = loops.lean_pairs || (loops.wide_pairs && widens) ? count & ~1u : 0;
    if (done && loops.lean_pairs) {
        loops.lean_pairs(job, input, output, done / 2);
    } else if (done) {
        const int8_t *line = input;
        loops.wide_pairs(job, &(snug_dsp_pieces){&line, 0, job->shape->depth, job->shape->depth}, output, done / 2);
    }
    if (done < count)
        loops.singles(job, input + done * job->shape->depth, output + done * job->shape->channels, count - done);
    snug_dsp_clamp(job->shape, output, count * job->shape->channels);
}

#endif
