/* Two filters that have been widened to halfwords, times any number of vectors that lie any distance apart.
 *
 * The filters are two biases, a group for each four values, and two multipliers. When the depth is no multiple of four,
 * the first group overlaps the second, and its extra weights are zero. */
#ifndef SNUG_BACKENDS_ARM_DSP_KERNELS_WIDE_H
#define SNUG_BACKENDS_ARM_DSP_KERNELS_WIDE_H

#include "backends/arm_dsp/kernels/job.h"
#include "kernels/layout.h"

#ifndef __ASSEMBLER__
typedef struct snug_dsp_wide_group {
    uint32_t weights[2][2]; /* [filter][value % 2], with values 0 and 1 in the low halves */
} snug_dsp_wide_group;

typedef struct snug_dsp_wide_job {
    int8_t *outputs[2]; /* of the first vector; they may be the same, if the filters are */
    uint32_t output_step;
    uint32_t count; /* at least 1 */
    uint32_t depth; /* at least 4 */
    const void *filters;
    int32_t input_zero, output_zero;
    uint32_t input_step;
} snug_dsp_wide_job;

void snug_dsp_multiply_wide(const snug_dsp_wide_job *job, const int8_t *input);
#endif

SNUG_FIELD(snug_dsp_wide_group, weights, 0, 16);
SNUG_SIZE(snug_dsp_wide_group, 16);

SNUG_FIELD(snug_dsp_wide_job, outputs, 0, 8);
SNUG_FIELD(snug_dsp_wide_job, output_step, 8, 4);
SNUG_FIELD(snug_dsp_wide_job, count, 12, 4);
SNUG_FIELD(snug_dsp_wide_job, depth, 16, 4);
SNUG_FIELD(snug_dsp_wide_job, filters, 20, 4);
SNUG_FIELD(snug_dsp_wide_job, input_zero, 24, 4);
SNUG_FIELD(snug_dsp_wide_job, output_zero, 28, 4);
SNUG_FIELD(snug_dsp_wide_job, input_step, 32, 4);

#endif
