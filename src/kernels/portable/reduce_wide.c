#include "kernels/portable/reduce_wide.h"

#include "kernels/elements.h"
#include "kernels/scales.h"

typedef struct wide_reducer {
    /* Takes in the element that is the output's `ordinal`th, from 0. */
    int64_t (*take)(const void *params, int64_t total, const void *element, uint32_t ordinal);
    void (*store)(const void *params, int64_t total, uint32_t taken, void *output);
    uint8_t params_bytes;
} wide_reducer;

static snug_status run_wide_reduction(const snug_call *call, const wide_reducer *how, int64_t start) {
    const snug_reduction *layout = (const void *)((const uint8_t *)call->params + how->params_bytes);
    uint32_t bytes = layout->output_bytes;
    uint8_t *out = snug_first_row(call, 0, layout->outputs * bytes);
    const uint8_t *in = snug_first_row(call, 1, layout->input_row * bytes);
    for (uint32_t i = 0; i < layout->outputs * snug_row_count(call); i++, out += bytes) {
        uint32_t first = i % layout->inner + snug_reduction_offset(layout, SNUG_KEPT_AXES, i / layout->inner);
        uint32_t each = layout->input_row / layout->outputs;
        int64_t total = start;
        for (uint32_t k = 0; k < each; k++) {
            uint32_t at = first + snug_reduction_offset(layout, SNUG_REDUCED_AXES, k / layout->run) +
                          k % layout->run * layout->inner;
            total = how->take(call->params, total, in + (size_t)at * bytes, k);
        }
        how->store(call->params, total, each, out);
    }
    return SNUG_OK;
}

static void store_wide_total(const void *params, int64_t total, uint32_t taken, void *output) {
    (void)params, (void)taken;
    *(snug_words *)output = snug_split_words((uint64_t)total);
}

static void store_wide_mean(const void *params, int64_t total, uint32_t taken, void *output) {
    store_wide_total(params, taken ? total / taken : 0, taken, output);
}

#define WIDE_REDUCTION_KERNEL(name, take, store, params_bytes, start) \
    snug_status name(const snug_call *call) {                         \
        static const wide_reducer how = {take, store, params_bytes};  \
        return run_wide_reduction(call, &how, start);                 \
    }                                                                 \
    snug_kernel name

/* `expression` combines `total` with an element `x`. */
#define INT64_REDUCTION(name, start, expression)                                                           \
    static int64_t name##_take(const void *params, int64_t total, const void *element, uint32_t ordinal) { \
        (void)params, (void)ordinal;                                                                       \
        int64_t x = snug_join_words(*(const snug_words *)element);                                         \
        return (expression);                                                                               \
    }                                                                                                      \
    WIDE_REDUCTION_KERNEL(name, name##_take, store_wide_total, 0, start)

INT64_REDUCTION(snug_sum_s64, 0, (int64_t)((uint64_t)total + (uint64_t)x));
INT64_REDUCTION(snug_product_s64, 1, (int64_t)((uint64_t)total *(uint64_t)x));
INT64_REDUCTION(snug_reduce_max_s64, INT64_MIN, x > total ? x : total);
INT64_REDUCTION(snug_reduce_min_s64, INT64_MAX, x < total ? x : total);
WIDE_REDUCTION_KERNEL(snug_mean_s64, snug_sum_s64_take, store_wide_mean, 0, 0);

static int64_t take_factor(const snug_quantized_product_params *p, int64_t total, int32_t stored, uint32_t ordinal) {
    int32_t factor = stored - p->input_zero_point;
    return ordinal ? snug_rescale_wide(total * factor, p->multiplier) : factor;
}

static int32_t finish_quantized_product(const snug_quantized_product_params *p, int64_t total) {
    return snug_wrapping_add(snug_rescale_wide(total, p->multiplier), p->output_zero_point);
}

#define QUANTIZED_PRODUCT(name, type)                                                                      \
    static int64_t name##_take(const void *params, int64_t total, const void *element, uint32_t ordinal) { \
        return take_factor(params, total, snug_get_stored(type, element, 0), ordinal);                     \
    }                                                                                                      \
    static void name##_store(const void *params, int64_t total, uint32_t taken, void *output) {            \
        (void)taken;                                                                                       \
        snug_put_stored(type, output, 0, snug_saturate(type, finish_quantized_product(params, total)));    \
    }                                                                                                      \
    WIDE_REDUCTION_KERNEL(name, name##_take, name##_store, sizeof(snug_quantized_product_params), 1)

QUANTIZED_PRODUCT(snug_product_s8, SNUG_INT8);
QUANTIZED_PRODUCT(snug_product_s16, SNUG_INT16);
