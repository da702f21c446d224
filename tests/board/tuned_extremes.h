/* Layers at the edges of what validation lets through: each size, stride, dilation, border, weight, bias and scale is
 * now and then at or next to a limit of some kernel. */
#ifndef SNUG_TESTS_BOARD_TUNED_EXTREMES_H
#define SNUG_TESTS_BOARD_TUNED_EXTREMES_H

#include "tuned_layers.h"
#include <math.h>

#ifndef TUNED_SCALE
#define TUNED_SCALE 1 /* multiplies the number of cases, for a long run */
#endif

/* The most values in a tensor, and products in a layer. One case in EXTREME_ODDS may be LONG_FACTOR times as large. */
enum { EXTREME_VALUES = 4400, EXTREME_PRODUCTS = 20000, EXTREME_ODDS = 12, LONG_FACTOR = 16 };
enum { CHANNEL_BYTES = 12 }; /* of a scale and a bias */

/* Mostly at most `usual`, and otherwise next to a limit. */
static inline int32_t extreme_extent(int32_t usual, int32_t odds) {
    static const int32_t limits[] = {8, 16, 16, 32, 64, 128, 256, 256, 508, 512, 1024, 2048, 4096, 16384, 32768, 65534};
    if (!one_in(odds)) return one_in(4) ? 1 : between(1, usual);
    int32_t limit = limits[between(0, sizeof limits / sizeof *limits - 1)];
    return limit + between(-1, 1);
}

typedef struct extreme_axis {
    int64_t size, filter, stride, dilation, out; /* the size counts the borders */
    int32_t before, after;
} extreme_axis;

/* Its `out` is zero if no layer could have it. */
static inline extreme_axis random_extreme_axis(bool same, bool pointwise, bool dilates, bool borders) {
    extreme_axis axis = {.size = extreme_extent(7, 8), .dilation = 1};
    axis.filter = one_in(4) ? 3 : extreme_extent(4, 8);
    axis.stride = one_in(2) ? 1 : extreme_extent(4, 4);
    if (pointwise) axis.filter = axis.stride = 1;
    if (dilates && one_in(3)) axis.dilation = extreme_extent(4, 3);
    if (borders)
        axis.before = one_in(12) ? UINT8_MAX : between(0, 5), axis.after = one_in(12) ? UINT8_MAX : between(0, 5);
    int64_t span = (axis.filter - 1) * axis.dilation + 1, overhang = same ? 0 : span - 1;
    axis.size += axis.before + axis.after;
    if (axis.size <= overhang || one_in(2)) axis.size += overhang;
    if (axis.size <= UINT16_MAX && span <= UINT16_MAX) axis.out = (axis.size - overhang - 1) / axis.stride + 1;
    return axis;
}

typedef struct extreme_window {
    extreme_axis y, x;
    int64_t batches, groups, depth, outputs;
    bool same, borders;
} extreme_window;

typedef enum extreme_kind { EXTREME_CONV, EXTREME_DEPTHWISE, EXTREME_POOL } extreme_kind;

/* Sizes are multiplied as doubles, since they may pass any integer. */
static inline bool affords_case(bool is_long, double inputs, double weights, double outputs, double depth) {
    double factor = is_long ? LONG_FACTOR : 1;
    return inputs <= factor * EXTREME_VALUES && weights <= factor * EXTREME_VALUES && outputs > 0 &&
           outputs <= factor * EXTREME_VALUES && outputs * depth <= factor * EXTREME_PRODUCTS &&
           (!is_long || inputs + weights + outputs > EXTREME_VALUES);
}

static inline bool affords_window(bool is_long, const extreme_window *w, bool pools) {
    const extreme_axis *y = &w->y, *x = &w->x;
    double depth = (double)(y->filter * x->filter * w->depth);
    if (pools) depth = fmin((double)y->filter, (double)y->size) * fmin((double)x->filter, (double)x->size);
    return w->batches * y->size <= UINT16_MAX && x->size <= UINT16_MAX && w->groups * w->depth <= UINT16_MAX &&
           w->outputs <= UINT16_MAX &&
           affords_case(is_long, (double)(w->batches * y->size * x->size) * (double)(w->groups * w->depth),
                        pools ? 0 : (depth + CHANNEL_BYTES) * (double)w->outputs,
                        (double)(w->batches * y->out * x->out * w->outputs), depth);
}

static inline extreme_window random_extreme_window(extreme_kind kind) {
    bool is_long = one_in(EXTREME_ODDS), pools = kind == EXTREME_POOL, pointwise = kind == EXTREME_CONV && one_in(3);
    extreme_window w;
    do {
        w.same = one_in(2), w.borders = !pools && one_in(4);
        w.y = random_extreme_axis(w.same, pointwise, !pools, w.borders);
        w.x = random_extreme_axis(w.same, pointwise, !pools, w.borders);
        w.batches = one_in(4) ? between(2, 3) : 1;
        w.groups = kind != EXTREME_CONV ? extreme_extent(20, 4) : one_in(8) ? between(2, 5) : 1;
        w.depth = kind == EXTREME_CONV ? extreme_extent(20, 4) : 1;
        w.outputs = w.groups * (kind == EXTREME_CONV || (!pools && one_in(3)) ? extreme_extent(12, 6) : 1);
    } while (!affords_window(is_long, &w, pools));
    return w;
}

#define EXTREME_SHAPE(a, b, c, d) SNUG_SHAPE((int32_t)(a), (int32_t)(b), (int32_t)(c), (int32_t)(d))

/* Now and then makes every value the least or the greatest, in some proportion. */
static inline void push_to_extremes(const snug_test_tensor *tensor, int32_t least) {
    uint32_t high_odds = one_in(2) ? 8 * (uint32_t)between(0, 1) : (uint32_t)between(1, 7);
    size_t width = snug_type_bytes(tensor->type);
    for (size_t at = 0, bytes = one_in(3) ? snug_test_bytes(tensor) : 0; at < bytes; at += width) {
        int32_t value = random_bits(&tuned.seed) % 8 < high_odds ? (1 << (8 * width - 1)) - 1 : least;
        memcpy((uint8_t *)tensor->stored + at, &value, width);
    }
}

static inline void add_extreme_input(tuned_case *test, snug_type type, snug_test_shape shape) {
    test->inputs[0] = random_activation(type, shape, 0.03125f);
    if (type == SNUG_INT8 && one_in(4)) test->inputs[0].zero_point = one_in(2) ? 0 : INT8_MAX;
    push_to_extremes(&test->inputs[0], type == SNUG_INT8 ? INT8_MIN : INT16_MIN);
    test->input_count = 1;
}

/* Large biases get small scales, which keep their outputs from saturating. */
static inline void push_requant_to_extremes(tuned_case *test, int32_t channels) {
    static const float scales[] = {0,        1e-42f,   0x1p-33f, 0x1.fffffep-33f, 0x1p-32f, 0x1p-31f, 0x1p-25f,
                                   0x1p-18f, 0x1p-14f, 0.25f,    0x1.fffffep-2f,  0.5f,     1,        0x1p29f,
                                   0x1p31f,  3e38f};
    static const int64_t biases[] = {INT32_MAX, INT32_MIN, -INT32_MAX, 1 << 30, 1ll << 40, INT64_MAX, INT64_MIN};
    snug_test_tensor *filter = &test->inputs[1], *bias = &test->inputs[2];
    int32_t last_scale = one_in(4) ? 15 : 10, odds = between(1, 8);
    bool large_biases = one_in(2);
    size_t width = snug_type_bytes(bias->type);
    for (int32_t channel = 0; channel < channels; channel++) {
        float *scale = filter->channel_scales ? (float *)filter->channel_scales + channel : &filter->scale;
        if (!one_in(odds)) continue;
        *scale = scales[between(!filter->channel_scales, last_scale)]; /* the writer takes a lone 0 for none */
        if (!large_biases) continue;
        int64_t value = biases[between(0, bias->type == SNUG_INT64 && one_in(4) ? 6 : 3)];
        if (one_in(2)) value -= (value < 0 ? -1 : 1) * (int64_t)between(0, 1 << between(0, 24));
        memcpy((uint8_t *)bias->stored + (size_t)channel * width, &value, width);
        if (one_in(2)) *scale = 0x1p-25f;
    }
    if (filter->channel_scales) filter->scale = filter->channel_scales[0];
}

static inline void add_extreme_weights(tuned_case *test, snug_test_shape shape, int32_t axis, snug_test_shape output) {
    add_weights(test, shape, axis, output);
    push_to_extremes(&test->inputs[1], one_in(2) ? INT8_MIN : -INT8_MAX);
    if (one_in(2)) push_requant_to_extremes(test, shape.dims[axis]);
    if (one_in(20)) test->output.scale = one_in(2) ? 1e-42f : 3e38f;
}

static inline void make_extreme_window(tuned_case *test, snug_type type, extreme_kind kind) {
    static int32_t borders[8];
    extreme_window w = random_extreme_window(kind);
    snug_test_shape output = EXTREME_SHAPE(w.batches, w.y.out, w.x.out, w.outputs);
    add_extreme_input(test, type, EXTREME_SHAPE(w.batches, w.y.size, w.x.size, w.groups * w.depth));
    add_option(test, w.same ? PADDING_SAME : PADDING_VALID);
    add_option(test, (int32_t)w.x.stride);
    add_option(test, (int32_t)w.y.stride);
    if (kind == EXTREME_POOL) {
        test->op = one_in(2) ? &snug_op_max_pool_2d : &snug_op_average_pool_2d;
        add_option(test, (int32_t)w.x.filter);
        add_option(test, (int32_t)w.y.filter);
        add_option(test, between(0, 3));
        test->output = random_activation(type, output, 0.03125f);
        return;
    }
    bool depthwise = kind == EXTREME_DEPTHWISE;
    test->op = depthwise ? &snug_op_depthwise_conv_2d : &snug_op_conv_2d;
    if (depthwise) add_option(test, (int32_t)(w.outputs / w.groups));
    add_option(test, one_in(2) ? 0 : between(0, 3));
    add_option(test, (int32_t)w.x.dilation);
    add_option(test, (int32_t)w.y.dilation);
    borders[2] = w.y.before, borders[3] = w.y.after, borders[4] = w.x.before, borders[5] = w.x.after;
    if (w.borders) test->borders = borders;
    add_extreme_weights(
        test, EXTREME_SHAPE(depthwise ? 1 : w.outputs, w.y.filter, w.x.filter, depthwise ? w.outputs : w.depth),
        depthwise ? 3 : 0, output);
}

/* The output need not be the size that the input implies. */
static inline void make_extreme_transposed(tuned_case *test, snug_type type) {
    extreme_window w;
    do w = random_extreme_window(EXTREME_CONV);
    while (w.groups > 1 || w.y.size * w.x.size * w.batches * w.outputs > EXTREME_VALUES ||
           (w.y.out + 1) * (w.x.out + 1) * w.batches * w.depth > EXTREME_VALUES);
    test->op = &snug_op_transpose_conv;
    add_option(test, w.same ? PADDING_SAME : PADDING_VALID);
    add_option(test, (int32_t)w.x.stride);
    add_option(test, (int32_t)w.y.stride);
    w.y.out += one_in(4), w.x.out += one_in(4);
    add_extreme_input(test, type, EXTREME_SHAPE(w.batches, w.y.out, w.x.out, w.depth));
    add_extreme_weights(test, EXTREME_SHAPE(w.outputs, w.y.filter, w.x.filter, w.depth), 0,
                        EXTREME_SHAPE(w.batches, w.y.size, w.x.size, w.outputs));
}

/* The input is either some vectors, or the rows of one. */
static inline void make_extreme_dense(tuned_case *test, snug_type type) {
    int32_t rows, columns, units, batches;
    bool is_long = one_in(EXTREME_ODDS);
    double depth;
    do {
        rows = extreme_extent(7, 6), columns = extreme_extent(40, 2), units = extreme_extent(20, 4);
        batches = one_in(2) ? rows : 1;
        depth = (double)rows * columns / batches;
    } while (!affords_case(is_long, depth * batches, (depth + CHANNEL_BYTES) * units, (double)batches * units, depth));
    test->op = &snug_op_fully_connected;
    add_option(test, one_in(2) ? 0 : between(0, 3));
    add_extreme_input(test, type, SNUG_SHAPE(1, rows, columns));
    add_extreme_weights(test, SNUG_SHAPE(units, (int32_t)depth), 0, SNUG_SHAPE(batches, units));
}

static inline void make_extreme_layer(tuned_case *test, snug_type type) {
    int32_t choice = between(0, 11);
    if (choice == 0)
        make_extreme_transposed(test, type);
    else if (choice < 3)
        make_extreme_dense(test, type);
    else
        make_extreme_window(test, type, choice < 7 ? EXTREME_CONV : choice < 10 ? EXTREME_DEPTHWISE : EXTREME_POOL);
}

static inline bool agrees_at_extremes(tuned_case *test) { return agrees_fenced(test, one_in(3)); }

static inline int count_extreme_failures(int count) {
    return count_failures("extreme layer", make_extreme_layer, SNUG_INT8, 3 * count, agrees_at_extremes) +
           count_failures("extreme layer", make_extreme_layer, SNUG_INT16, count, agrees_at_extremes);
}

#endif
