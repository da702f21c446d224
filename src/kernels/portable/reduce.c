#include "kernels/portable/reduce.h"

#include "kernels/elements.h"
#include <float.h>

typedef union reduction_total {
    int32_t integer;
    float real;
} reduction_total;

typedef struct reducer {
    /* Takes in `count` elements that are `stride` apart. */
    reduction_total (*fold)(reduction_total total, const void *elements, uint32_t count, uint32_t stride);
    reduction_total (*finish)(const void *params, reduction_total total); /* or NULL */
    uint8_t params_bytes, input_bytes;
} reducer;

uint32_t snug_reduction_offset(const snug_reduction *layout, uint32_t kind, uint32_t position) {
    const uint32_t *extents = (const uint32_t *)(layout + 1);
    uint32_t offset = 0, stride = layout->inner * layout->run;
    for (uint32_t i = 0; i < layout->further_count; stride *= extents[i++]) {
        if (i % 2 != kind) continue;
        offset += position % extents[i] * stride;
        position /= extents[i];
    }
    return offset + position * stride;
}

static void store_total(void *out, uint32_t bytes, reduction_total total) {
    switch (bytes) {
    case 1: *(uint8_t *)out = (uint8_t)total.integer; break;
    case 2: *(uint16_t *)out = (uint16_t)total.integer; break;
    case 4: *(reduction_total *)out = total; break;
    default: *(snug_words *)out = snug_split_words((uint32_t)total.integer);
    }
}

/* Each output takes in its elements in the order in which they are stored, wherever the rows are cut. */
static snug_status run_reduction(const snug_call *call, const reducer *how, reduction_total start) {
    const snug_reduction *layout = (const void *)((const uint8_t *)call->params + how->params_bytes);
    bool accumulates = layout->rows != 0, resumes = accumulates && call->first_row > 0;
    bool finishes = call->end_row >= layout->rows;
    uint8_t *out = snug_first_row(call, 0, accumulates ? 0 : layout->outputs * layout->output_bytes);
    const uint8_t *in = snug_first_row(call, 1, layout->input_row * how->input_bytes);
    reduction_total *carry = accumulates ? snug_operand(call, 2) : NULL;
    uint32_t outputs = layout->outputs * (accumulates ? 1 : snug_row_count(call));
    if (outputs == 0) return SNUG_OK;
    uint32_t each = layout->input_row * snug_row_count(call) / outputs, run = each < layout->run ? each : layout->run;

    for (uint32_t i = 0; i < outputs; i++, out += layout->output_bytes) {
        reduction_total total = !resumes ? start : carry ? carry[i] : how->fold(start, out, 1, 1);
        uint32_t first = outputs == layout->inner
                             ? i
                             : i % layout->inner + snug_reduction_offset(layout, SNUG_KEPT_AXES, i / layout->inner);
        for (uint32_t done = 0; done < each; done += run) {
            uint32_t at =
                (first + (done ? snug_reduction_offset(layout, SNUG_REDUCED_AXES, done / run) : 0)) * how->input_bytes;
            total = how->fold(total, in + at, run, layout->inner);
        }
        if (carry && !finishes) {
            carry[i] = total;
        } else {
            store_total(out, layout->output_bytes, finishes && how->finish ? how->finish(call->params, total) : total);
        }
    }
    return SNUG_OK;
}

/* Defines a fold whose `expression` combines `so_far` with an element `x`. */
#define REDUCTION_FOLD(name, Element, member, Total, expression)                                                \
    static reduction_total name(reduction_total total, const void *elements, uint32_t count, uint32_t stride) { \
        Total so_far = total.member;                                                                            \
        for (uint32_t at = 0; count; count--, at += stride) {                                                   \
            Element x = ((const Element *)elements)[at];                                                        \
            so_far = (expression);                                                                              \
        }                                                                                                       \
        return (reduction_total){.member = so_far};                                                             \
    }

#define REDUCTION_KERNEL(name, fold, finish, params_bytes, Element, start)        \
    snug_status name(const snug_call *call) {                                     \
        static const reducer how = {fold, finish, params_bytes, sizeof(Element)}; \
        return run_reduction(call, &how, start);                                  \
    }                                                                             \
    snug_kernel name

#define REAL_REDUCTION(name, start, expression)                 \
    REDUCTION_FOLD(name##_fold, float, real, float, expression) \
    REDUCTION_KERNEL(name, name##_fold, NULL, 0, float, (reduction_total){.real = (start)})

#define INTEGER_REDUCTION(name, Element, start, expression)            \
    REDUCTION_FOLD(name##_fold, Element, integer, int32_t, expression) \
    REDUCTION_KERNEL(name, name##_fold, NULL, 0, Element, (reduction_total){.integer = (start)})

REAL_REDUCTION(snug_sum_f32, 0, so_far + x);
REAL_REDUCTION(snug_product_f32, 1, (so_far * x));
REAL_REDUCTION(snug_reduce_max_f32, -FLT_MAX, x > so_far ? x : so_far);
REAL_REDUCTION(snug_reduce_min_f32, FLT_MAX, x < so_far ? x : so_far);
INTEGER_REDUCTION(snug_sum_s32, int32_t, 0, snug_wrapping_add(so_far, x));
INTEGER_REDUCTION(snug_product_s32, uint32_t, 1, (int32_t)((uint32_t)so_far *x));
INTEGER_REDUCTION(snug_reduce_all, uint8_t, 1, (so_far && x));
INTEGER_REDUCTION(snug_reduce_max_s8, int8_t, INT8_MIN, snug_max(so_far, x));
INTEGER_REDUCTION(snug_reduce_max_u8, uint8_t, 0, snug_max(so_far, x));
INTEGER_REDUCTION(snug_reduce_max_s16, int16_t, INT16_MIN, snug_max(so_far, x));
INTEGER_REDUCTION(snug_reduce_max_s32, int32_t, INT32_MIN, snug_max(so_far, x));
INTEGER_REDUCTION(snug_reduce_min_s8, int8_t, INT8_MAX, snug_min(so_far, x));
INTEGER_REDUCTION(snug_reduce_min_u8, uint8_t, UINT8_MAX, snug_min(so_far, x));
INTEGER_REDUCTION(snug_reduce_min_s16, int16_t, INT16_MAX, snug_min(so_far, x));
INTEGER_REDUCTION(snug_reduce_min_s32, int32_t, INT32_MAX, snug_min(so_far, x));

static reduction_total finish_real_mean(const void *divisor, reduction_total total) {
    return (reduction_total){.real = total.real / *(const float *)divisor};
}

REDUCTION_KERNEL(snug_mean_f32, snug_sum_f32_fold, finish_real_mean, sizeof(float), float,
                 (reduction_total){.real = 0});

static reduction_total finish_integer_mean(const void *divisor, reduction_total total) {
    return (reduction_total){.integer = total.integer / *(const int32_t *)divisor};
}

REDUCTION_KERNEL(snug_mean_s32, snug_sum_s32_fold, finish_integer_mean, sizeof(int32_t), int32_t, (reduction_total){0});

static inline int32_t rescale_sum(const snug_sum_params *sum, int32_t total) {
    return snug_wrapping_add(snug_rescale(snug_wrapping_add(total, sum->start), sum->multiplier),
                             sum->output_zero_point);
}

#define QUANTIZED_SUM(name, Element, type)                                                            \
    REDUCTION_FOLD(name##_fold, Element, integer, int32_t, snug_wrapping_add(so_far, x))              \
    static reduction_total name##_finish(const void *params, reduction_total total) {                 \
        return (reduction_total){.integer = snug_saturate(type, rescale_sum(params, total.integer))}; \
    }                                                                                                 \
    REDUCTION_KERNEL(name, name##_fold, name##_finish, sizeof(snug_sum_params), Element, (reduction_total){0})

QUANTIZED_SUM(snug_sum_s8, int8_t, SNUG_INT8);
QUANTIZED_SUM(snug_sum_u8, uint8_t, SNUG_UINT8);
QUANTIZED_SUM(snug_sum_s16, int16_t, SNUG_INT16);

/* `beats` is true if `x` is more extreme than `best`. */
#define POSITION_REDUCTION(name, Element, beats)                                                       \
    static reduction_total name##_fold(reduction_total position, const void *elements, uint32_t count, \
                                       uint32_t stride) {                                              \
        Element best = *(const Element *)elements;                                                     \
        for (uint32_t i = 1, at = stride; i < count; i++, at += stride) {                              \
            Element x = ((const Element *)elements)[at];                                               \
            if (!(beats)) continue;                                                                    \
            best = x;                                                                                  \
            position.integer = (int32_t)i;                                                             \
        }                                                                                              \
        return position;                                                                               \
    }                                                                                                  \
    REDUCTION_KERNEL(name, name##_fold, NULL, 0, Element, (reduction_total){0})

POSITION_REDUCTION(snug_arg_max_f32, float, x > best);
POSITION_REDUCTION(snug_arg_max_s8, int8_t, x > best);
POSITION_REDUCTION(snug_arg_max_u8, uint8_t, x > best);
POSITION_REDUCTION(snug_arg_max_s16, int16_t, x > best);
POSITION_REDUCTION(snug_arg_max_s32, int32_t, x > best);
POSITION_REDUCTION(snug_arg_min_f32, float, x < best);
POSITION_REDUCTION(snug_arg_min_s8, int8_t, x < best);
POSITION_REDUCTION(snug_arg_min_u8, uint8_t, x < best);
POSITION_REDUCTION(snug_arg_min_s16, int16_t, x < best);
POSITION_REDUCTION(snug_arg_min_s32, int32_t, x < best);
