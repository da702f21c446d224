#include "backends/arm_dsp/kernels/recurrent.h"

#include "backends/arm_dsp/kernels/dots.h"

#if SNUG_HAVE_ARM_DSP
#include "kernels/portable/svdf.h"

static void dsp_row_dots(const int8_t *values, int32_t zero_point, const int8_t *weights, uint32_t count,
                         uint32_t lanes, uint32_t *sums) {
    uint32_t groups = lanes == SNUG_DSP_LANES ? count / SNUG_DSP_LANES : 0;
    if (!groups) {
        snug_row_dots_s8(values, zero_point, weights, count, lanes, sums);
        return;
    }
    snug_dsp_dots dots;
    dots.sums[0] = dots.sums[1] = dots.sums[2] = dots.sums[3] = 0;
    dots.step = count;
    dots.leap = 2 * count;
    dots.input_zero = zero_point;
    snug_dsp_add_group_dots(&dots, values, weights, groups);
    uint32_t done = groups * SNUG_DSP_LANES;
    for (uint32_t lane = 0; lane < SNUG_DSP_LANES; lane++) sums[lane] = (uint32_t)dots.sums[lane];
    for (uint32_t lane = 0; done < count && lane < SNUG_DSP_LANES; lane++, weights += count)
        sums[lane] += snug_dot_s8(values + done, zero_point, weights + done, count - done);
}

snug_status snug_arm_dsp_svdf_state_s8(const snug_call *call) { return snug_svdf_state_s8_with(call, dsp_row_dots); }
snug_status snug_arm_dsp_svdf_state_s16(const snug_call *call) { return snug_svdf_state_s16_with(call, dsp_row_dots); }
#endif
