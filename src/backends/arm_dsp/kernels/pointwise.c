#include "backends/arm_dsp/kernels/pointwise.h"

#if SNUG_HAVE_ARM_DSP
#include "backends/arm_dsp/kernels/loops.h"

SNUG_DSP_INLINE snug_status run_dsp_pointwise(snug_dsp_loops loops, const snug_call *call) {
    const snug_dsp_pointwise_params *p = call->params;
    snug_dsp_job job;
    loops.open(call, p + 1, &job);
    const int8_t *input = snug_first_row(call, SNUG_DSP_INPUT, (uint32_t)p->row_pixels * p->shape.depth);
    int8_t *output = snug_first_row(call, SNUG_DSP_OUTPUT, (uint32_t)p->row_pixels * p->shape.channels);
    snug_dsp_multiply_vectors(loops, p->widens, &job, input, output, snug_row_count(call) * p->row_pixels);
    return SNUG_OK;
}

snug_status snug_arm_dsp_vectors_packed_s8(const snug_call *call) {
    return run_dsp_pointwise(SNUG_DSP_SINGLE_LOOP(snug_dsp_open_packed, snug_dsp_packed_singles), call);
}

snug_status snug_arm_dsp_vectors_raised_s8(const snug_call *call) {
    return run_dsp_pointwise(SNUG_DSP_SINGLE_LOOP(snug_dsp_open_packed, snug_dsp_raised_singles), call);
}

snug_status snug_arm_dsp_vectors_s16(const snug_call *call) {
    return run_dsp_pointwise(SNUG_DSP_SINGLE_LOOP(snug_dsp_open_s16, snug_dsp_s16_vectors), call);
}

snug_status snug_arm_dsp_pointwise_packed_s8(const snug_call *call) {
    return run_dsp_pointwise(SNUG_DSP_PACKED_LOOPS, call);
}
snug_status snug_arm_dsp_pointwise_lean_s8(const snug_call *call) {
    return run_dsp_pointwise(SNUG_DSP_LEAN_LOOPS, call);
}
snug_status snug_arm_dsp_pointwise_plain_s8(const snug_call *call) {
    return run_dsp_pointwise(SNUG_DSP_PLAIN_LOOPS, call);
}
snug_status snug_arm_dsp_pointwise_s16(const snug_call *call) { return run_dsp_pointwise(SNUG_DSP_S16_LOOPS, call); }

snug_status snug_arm_dsp_vectors_packed_shared_s8(const snug_call *call) {
    return run_dsp_pointwise(SNUG_DSP_SINGLE_LOOP(snug_dsp_open_shared, snug_dsp_shared_packed_singles), call);
}
snug_status snug_arm_dsp_vectors_raised_shared_s8(const snug_call *call) {
    return run_dsp_pointwise(SNUG_DSP_SINGLE_LOOP(snug_dsp_open_shared, snug_dsp_shared_raised_singles), call);
}
snug_status snug_arm_dsp_pointwise_packed_shared_s8(const snug_call *call) {
    return run_dsp_pointwise(SNUG_DSP_SHARED_PACKED_LOOPS, call);
}
snug_status snug_arm_dsp_pointwise_lean_shared_s8(const snug_call *call) {
    return run_dsp_pointwise(SNUG_DSP_SHARED_LEAN_LOOPS, call);
}

/* Picks the kept inputs of `count` pixels, one or two. */
SNUG_DSP_APART void pick_kept_inputs(const snug_dsp_sparse_params *p, const uint16_t *kept, const int8_t *input,
                                     int8_t *to, uint32_t count) {
    const int8_t *second = input + (count - 1) * p->shape.depth;
    uint32_t depth = p->kept.depth;
    for (const int8_t *end = to + depth; to != end; to++) {
        uint32_t at = *kept++;
        to[depth] = second[at];
        to[0] = input[at];
    }
}

/* Makes whole output pixels, one or two, from the results of the kept filters. */
SNUG_DSP_APART void spread_kept_results(const snug_call *call, const uint16_t *kept, const int8_t *results,
                                        int8_t *output, uint32_t count) {
    const snug_dsp_sparse_params *p = call->params;
    const int8_t *constants = snug_operand(call, SNUG_DSP_CONSTANTS);
    int8_t *second = output + (count - 1) * p->shape.channels;
    memcpy(output, constants, p->shape.channels);
    memcpy(second, constants, p->shape.channels);
    uint32_t apart = (count - 1) * p->kept.channels;
    for (const int8_t *end = results + p->kept.channels; results != end; results++) {
        uint32_t at = *kept++;
        second[at] = results[apart];
        output[at] = results[0];
    }
}

snug_status snug_arm_dsp_pointwise_sparse_s8(const snug_call *call) {
    const snug_dsp_sparse_params *p = call->params;
    snug_dsp_job job;
    snug_dsp_open_packed(call, NULL, &job);
    job.shape = &p->kept;
    const int8_t *input = snug_first_row(call, SNUG_DSP_INPUT, p->row_pixels * p->shape.depth);
    int8_t *output = snug_first_row(call, SNUG_DSP_OUTPUT, p->row_pixels * p->shape.channels);
    const uint16_t *kept = snug_operand(call, SNUG_DSP_KEPT);
    for (uint32_t left = snug_row_count(call) * p->row_pixels, count; left; left -= count) {
        count = left > 1 ? 2 : 1;
        const int8_t *vectors = input;
        if (p->kept.depth < p->shape.depth) {
            int8_t *picked = job.scratch + snug_dsp_vectors_offset(p->kept.depth);
            pick_kept_inputs(p, kept + p->kept.channels, input, picked, count);
            vectors = picked;
        }
        int8_t *results = job.scratch + snug_dsp_sparse_results_offset(p->kept.depth);
        snug_dsp_multiply_vectors(SNUG_DSP_PACKED_LOOPS, true, &job, vectors, results, count);
        spread_kept_results(call, kept, results, output, count);
        input += count * p->shape.depth;
        output += count * p->shape.channels;
    }
    return SNUG_OK;
}
#endif
