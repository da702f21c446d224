#include "kernels/portable/add_n_cumsum.h"

/* Rounds as snug_rescale would on the widened total, but in 64 bits, where that cannot overflow. */
static int8_t rescale_total(const snug_sum_scale *scale, uint32_t total) {
    enum { BITS = 31 - SNUG_SUM_HEADROOM };
    int64_t product = ((int64_t)(int32_t)total * scale->multiplier.mantissa + (1 << (BITS - 1))) >> BITS;
    int32_t shift = -scale->multiplier.shift;
    int64_t magnitude = ((product < 0 ? -product : product) + (1u << shift >> 1)) >> shift;
    int32_t limited = magnitude > UINT8_MAX ? UINT8_MAX : (int32_t)magnitude;
    return (int8_t)snug_saturate(SNUG_INT8, (product < 0 ? -limited : limited) + scale->output_zero_point);
}

/* Works in batches, so that the output may be any of the inputs. `term` is the value of `x`; `result`, of `total`. */
#define ADD_MANY_KERNEL(name, Element, Total, term, result)                                               \
    snug_status name(const snug_call *call) {                                                             \
        enum { BATCH = 16 };                                                                              \
        typedef Element element;                                                                          \
        const snug_add_n_params *params = call->params;                                                   \
        uint32_t row_bytes = params->row_elements * (uint32_t)sizeof(element);                            \
        element *out = snug_first_row(call, 0, row_bytes);                                                \
        for (uint32_t at = 0, end = snug_row_count(call) * params->row_elements; at < end; at += BATCH) { \
            uint32_t count = end - at < BATCH ? end - at : BATCH;                                         \
            Total totals[BATCH] = {0};                                                                    \
            for (uint32_t k = 0; k < params->input_count; k++) {                                          \
                const element *in = snug_first_row(call, 1 + k, row_bytes);                               \
                for (uint32_t i = 0; i < count; i++) {                                                    \
                    element x = in[at + i];                                                               \
                    totals[i] += (term);                                                                  \
                }                                                                                         \
            }                                                                                             \
            for (uint32_t i = 0; i < count; i++) {                                                        \
                Total total = totals[i];                                                                  \
                out[at + i] = (result);                                                                   \
            }                                                                                             \
        }                                                                                                 \
        return SNUG_OK;                                                                                   \
    }                                                                                                     \
    snug_kernel name

ADD_MANY_KERNEL(snug_add_n_f32, float, float, x, total);
ADD_MANY_KERNEL(snug_add_n_s32, uint32_t, uint32_t, x, total);
ADD_MANY_KERNEL(snug_add_n_s8, int8_t, uint32_t, (uint32_t)(x - params->scale.input_zero_point),
                rescale_total(&params->scale, total));

#define CUMSUM_KERNEL(name, Element, Total, term, result)                                                          \
    static void name##_vector(const snug_cumsum_params *params, const void *input, void *output, uint32_t depth) { \
        typedef Element element;                                                                                   \
        for (uint32_t lane = 0; lane < params->stride; lane++) {                                                   \
            Total after = 0;                                                                                       \
            for (uint32_t along = 0; along < depth; along += params->stride) {                                     \
                uint32_t at = lane + (params->reverse ? depth - params->stride - along : along);                   \
                element x = ((const element *)input)[at];                                                          \
                Total before = after;                                                                              \
                after += (term);                                                                                   \
                Total total = params->exclusive ? before : after;                                                  \
                ((element *)output)[at] = (result);                                                                \
            }                                                                                                      \
        }                                                                                                          \
    }                                                                                                              \
    SNUG_VECTOR_KERNEL(name, (uint32_t)sizeof(Element), (uint32_t)sizeof(Element),                                 \
                       name##_vector(params, input, output, depth))

CUMSUM_KERNEL(snug_cumsum_f32, float, float, x, total);
CUMSUM_KERNEL(snug_cumsum_s32, uint32_t, uint32_t, x, total);
CUMSUM_KERNEL(snug_cumsum_s64, snug_words, uint64_t, (uint64_t)snug_join_words(x), snug_split_words(total));
CUMSUM_KERNEL(snug_cumsum_s8, int8_t, uint32_t, (uint32_t)(x - params->scale.input_zero_point),
              rescale_total(&params->scale, total));
