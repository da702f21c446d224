#include "support/graphs.h"

#include "model/schema.h"
#include "support/graph_maker.h"
#include <string.h>

enum { HEIGHT = 1, WIDTH, CHANNELS, MOST_EXTENT = 24, RECENT = 4 };

typedef struct random_window {
    int32_t size[3], stride[3], dilation[3]; /* by axis */
    int32_t padding;
    snug_test_shape output;
} random_window;

static random_window pick_window(graph_maker *maker, snug_test_shape input, bool dilates) {
    random_window window = {.padding = pick(maker, 0, 3) ? SNUG_PADDING_SAME : SNUG_PADDING_VALID, .output = input};
    for (int32_t axis = HEIGHT; axis <= WIDTH; axis++) {
        int32_t extent = input.dims[axis], size = pick(maker, 1, extent < 4 ? extent : 4);
        int32_t stride = extent > 5 && !pick(maker, 0, 4) ? pick(maker, 2, 3) : 1;
        int32_t dilation = dilates && extent > 2 * size && !pick(maker, 0, 4) ? 2 : 1;
        int32_t positions = window.padding == SNUG_PADDING_SAME ? extent : extent - (size - 1) * dilation;
        window.size[axis] = size;
        window.stride[axis] = stride;
        window.dilation[axis] = dilation;
        window.output.dims[axis] = (positions + stride - 1) / stride;
    }
    return window;
}

static int32_t add_conv(graph_maker *maker, int32_t input) {
    snug_test_shape in = shape_of(maker, input);
    random_window w = pick_window(maker, in, true);
    w.output.dims[CHANNELS] = pick(maker, 0, 1) ? in.dims[CHANNELS] : pick(maker, 1, 16);
    snug_test_shape filter = SNUG_SHAPE(w.output.dims[CHANNELS], w.size[HEIGHT], w.size[WIDTH], in.dims[CHANNELS]);
    return add_operator(maker, &snug_op_conv_2d,
                        SNUG_INDICES(input, add_weights(maker, filter, count_of(filter) / (size_t)filter.dims[0])),
                        SNUG_OPTIONS(OPTION(0, w.padding), OPTION(1, w.stride[WIDTH]), OPTION(2, w.stride[HEIGHT]),
                                     OPTION(4, w.dilation[WIDTH]), OPTION(5, w.dilation[HEIGHT])),
                        w.output);
}

static int32_t add_depthwise(graph_maker *maker, int32_t input) {
    snug_test_shape in = shape_of(maker, input);
    random_window w = pick_window(maker, in, true);
    snug_test_shape filter = SNUG_SHAPE(1, w.size[HEIGHT], w.size[WIDTH], in.dims[CHANNELS]);
    return add_operator(maker, &snug_op_depthwise_conv_2d,
                        SNUG_INDICES(input, add_weights(maker, filter, (size_t)w.size[HEIGHT] * (size_t)w.size[WIDTH])),
                        SNUG_OPTIONS(OPTION(0, w.padding), OPTION(1, w.stride[WIDTH]), OPTION(2, w.stride[HEIGHT]),
                                     OPTION(3, 1), OPTION(5, w.dilation[WIDTH]), OPTION(6, w.dilation[HEIGHT])),
                        w.output);
}

static int32_t add_pool(graph_maker *maker, int32_t input) {
    random_window w = pick_window(maker, shape_of(maker, input), false);
    return add_operator(maker, pick(maker, 0, 1) ? &snug_op_max_pool_2d : &snug_op_average_pool_2d, SNUG_INDICES(input),
                        SNUG_OPTIONS(OPTION(0, w.padding), OPTION(1, w.stride[WIDTH]), OPTION(2, w.stride[HEIGHT]),
                                     OPTION(3, w.size[WIDTH]), OPTION(4, w.size[HEIGHT])),
                        w.output);
}

/* An earlier image whose shape differs from this one's on no axis but `free_axis`; perhaps this one itself. */
static int32_t pick_partner(graph_maker *maker, int32_t image, int32_t free_axis) {
    for (int32_t tries = 0; tries < 8; tries++) {
        int32_t back = pick(maker, 0, maker->image_count < 12 ? (int32_t)maker->image_count - 1 : 11);
        int32_t other = maker->images[(int32_t)maker->image_count - 1 - back];
        snug_test_shape a = shape_of(maker, image), b = shape_of(maker, other);
        b.dims[free_axis] = a.dims[free_axis];
        if (other != image && !memcmp(&a, &b, sizeof a)) return other;
    }
    return image;
}

static int32_t add_sum(graph_maker *maker, int32_t input) {
    int32_t other = pick_partner(maker, input, 0);
    return add_operator(maker, other != input && pick(maker, 0, 1) ? &snug_op_sub : &snug_op_add,
                        pick(maker, 0, 1) ? SNUG_INDICES(input, other) : SNUG_INDICES(other, input), NO_OPTIONS,
                        shape_of(maker, input));
}

static int32_t add_unary(graph_maker *maker, int32_t input) {
    return add_operator(maker, &snug_op_leaky_relu, SNUG_INDICES(input), SNUG_OPTIONS(snug_test_float_option(0, 0.75f)),
                        shape_of(maker, input));
}

static int32_t add_join(graph_maker *maker, int32_t input) {
    int32_t axis = pick(maker, HEIGHT, CHANNELS), other = pick_partner(maker, input, axis);
    snug_test_shape shape = shape_of(maker, input);
    shape.dims[axis] += shape_of(maker, other).dims[axis];
    if (shape.dims[axis] > MOST_EXTENT) return add_sum(maker, input);
    return add_operator(maker, &snug_op_concatenation, SNUG_INDICES(input, other), SNUG_OPTIONS(OPTION(0, axis)),
                        shape);
}

static int32_t add_slice(graph_maker *maker, int32_t input) {
    snug_test_shape shape = shape_of(maker, input);
    int32_t axis = pick(maker, 0, 1) ? HEIGHT : pick(maker, WIDTH, CHANNELS), begin[4] = {0};
    begin[axis] = pick(maker, 0, shape.dims[axis] / 2);
    shape.dims[axis] -= begin[axis];
    shape.dims[axis] -= pick(maker, 0, shape.dims[axis] / 3);
    int32_t begins = add_ints(maker, SNUG_SHAPE(4), begin);
    return add_operator(maker, &snug_op_slice, SNUG_INDICES(input, begins, add_ints(maker, SNUG_SHAPE(4), shape.dims)),
                        NO_OPTIONS, shape);
}

static int32_t add_pad(graph_maker *maker, int32_t input) {
    snug_test_shape shape = shape_of(maker, input);
    int32_t pads[4][2] = {{0}};
    for (int32_t axis = HEIGHT; axis <= WIDTH; axis++)
        for (int side = 0; side < 2 && shape.dims[axis] < MOST_EXTENT; side++)
            shape.dims[axis] += pads[axis][side] = pick(maker, 0, 2);
    return add_operator(maker, &snug_op_pad, SNUG_INDICES(input, add_ints(maker, SNUG_SHAPE(4, 2), &pads[0][0])),
                        NO_OPTIONS, shape);
}

static int32_t add_resize(graph_maker *maker, int32_t input) {
    snug_test_shape shape = shape_of(maker, input);
    shape.dims[HEIGHT] = pick(maker, 6, MOST_EXTENT);
    shape.dims[WIDTH] = pick(maker, 4, MOST_EXTENT);
    return add_operator(maker, pick(maker, 0, 1) ? &snug_op_resize_nearest_neighbor : &snug_op_resize_bilinear,
                        SNUG_INDICES(input, add_ints(maker, SNUG_SHAPE(2), &shape.dims[HEIGHT])), NO_OPTIONS, shape);
}

static int32_t add_reshape(graph_maker *maker, int32_t input) {
    snug_test_shape in = shape_of(maker, input),
                    shape = SNUG_SHAPE(in.dims[0], in.dims[WIDTH], in.dims[HEIGHT], in.dims[CHANNELS]);
    return add_operator(maker, &snug_op_reshape, SNUG_INDICES(input, add_ints(maker, SNUG_SHAPE(4), shape.dims)),
                        NO_OPTIONS, shape);
}

/* Squeeze and excite: a mean over the whole image comes back to every pixel. */
static int32_t add_squeeze(graph_maker *maker, int32_t input) {
    snug_test_shape in = shape_of(maker, input);
    int32_t mean = add_operator(maker, &snug_op_mean,
                                SNUG_INDICES(input, add_ints(maker, SNUG_SHAPE(2), (int32_t[]){HEIGHT, WIDTH})),
                                SNUG_OPTIONS(OPTION(0, 1)), SNUG_SHAPE(in.dims[0], 1, 1, in.dims[CHANNELS]));
    return add_operator(maker, &snug_op_sub, SNUG_INDICES(input, mean), NO_OPTIONS, in);
}

/* Its result is an output that nothing else reads. */
static int32_t add_dense_tail(graph_maker *maker, int32_t input) {
    snug_test_shape in = shape_of(maker, input);
    size_t depth = count_of(in) / (size_t)in.dims[0];
    add_operator(maker, &snug_op_fully_connected,
                 SNUG_INDICES(input, add_weights(maker, SNUG_SHAPE(1, (int32_t)depth), depth)), NO_OPTIONS,
                 SNUG_SHAPE(in.dims[0], 1));
    return input;
}

static int32_t add_channels_last(graph_maker *maker, int32_t input) {
    snug_test_shape in = shape_of(maker, input);
    int32_t order = add_ints(maker, SNUG_SHAPE(4), (int32_t[]){0, 2, 3, 1});
    return add_operator(maker, &snug_op_transpose, SNUG_INDICES(input, order), NO_OPTIONS,
                        SNUG_SHAPE(in.dims[0], in.dims[2], in.dims[3], in.dims[1]));
}

/* A constant that is repeated along some axes. Unless time is one of them, every moment is treated differently. */
static int32_t add_constant_sum(graph_maker *maker, int32_t input) {
    snug_test_shape in = shape_of(maker, input), shape = in;
    for (int32_t axis = 0; axis < shape.rank; axis++)
        if (pick(maker, 0, 3) < (axis == HEIGHT ? 3 : 2)) shape.dims[axis] = 1;
    return add_operator(maker, &snug_op_add, SNUG_INDICES(input, add_weights(maker, shape, 1)), NO_OPTIONS, in);
}

/* A layer whose rows are not the moments: it sees the signal flat, cut into a batch, or with moments in pairs. */
static int32_t add_reshaped_layer(graph_maker *maker, int32_t input) {
    snug_test_shape in = shape_of(maker, input), shape = in;
    int32_t form = pick(maker, 0, 2), parts = 2;
    while (form && parts < in.dims[HEIGHT] && in.dims[HEIGHT] % parts) parts++;
    if (!form || parts >= in.dims[HEIGHT]) {
        int32_t flat = add_plain_reshape(maker, input, SNUG_SHAPE(1, (int32_t)count_of(in)));
        return add_plain_reshape(maker, pick(maker, 0, 3) ? add_unary(maker, flat) : add_constant_sum(maker, flat), in);
    }
    if (form == 1 && pick(maker, 0, 1)) parts = in.dims[HEIGHT] / parts;
    shape.dims[HEIGHT] /= parts;
    shape.dims[form == 1 ? 0 : WIDTH] *= parts;
    int32_t made = add_depthwise(maker, add_plain_reshape(maker, input, shape));
    shape = shape_of(maker, made);
    return add_plain_reshape(
        maker, made, SNUG_SHAPE(1, shape.dims[0] * shape.dims[HEIGHT], shape.dims[WIDTH], shape.dims[CHANNELS]));
}

static int32_t add_dense_layer(graph_maker *maker, int32_t input) {
    snug_test_shape shape = shape_of(maker, input);
    int32_t depth = shape.dims[CHANNELS], units = shape.dims[CHANNELS] = pick(maker, 1, 12);
    return add_operator(maker, &snug_op_fully_connected,
                        SNUG_INDICES(input, add_weights(maker, SNUG_SHAPE(units, depth), (size_t)depth)),
                        SNUG_OPTIONS(OPTION(2, 1)), shape);
}

/* Takes the mean of each pixel or each moment from it, as layer normalization does. */
static int32_t add_centring(graph_maker *maker, int32_t input) {
    snug_test_shape in = shape_of(maker, input), shape = in;
    int32_t axes = pick(maker, 1, 2);
    shape.dims[CHANNELS] = 1;
    if (axes == 2) shape.dims[WIDTH] = 1;
    int32_t mean = add_operator(maker, &snug_op_mean,
                                SNUG_INDICES(input, add_ints(maker, SNUG_SHAPE(axes), (int32_t[]){CHANNELS, WIDTH})),
                                SNUG_OPTIONS(OPTION(0, 1)), shape);
    return add_operator(maker, &snug_op_sub, SNUG_INDICES(input, mean), NO_OPTIONS, in);
}

/* Half of the time all the padding comes first, as a causal layer's does. */
static int32_t add_padded_layer(graph_maker *maker, int32_t input) {
    snug_test_shape shape = shape_of(maker, input);
    int32_t pads[4][2] = {{0}, {pick(maker, 0, 4), pick(maker, 0, 1) * pick(maker, 1, 3)}, {0}, {0}};
    pads[CHANNELS][1] = pick(maker, 0, 3) ? 0 : 2;
    for (int32_t axis = 0; axis < 4; axis++) shape.dims[axis] += pads[axis][0] + pads[axis][1];
    int32_t padded = add_operator(
        maker, &snug_op_pad, SNUG_INDICES(input, add_ints(maker, SNUG_SHAPE(4, 2), &pads[0][0])), NO_OPTIONS, shape);
    return (pick(maker, 0, 2) ? add_conv : add_pool)(maker, padded);
}

static int32_t add_upsampling(graph_maker *maker, int32_t input) {
    snug_test_shape in = shape_of(maker, input), shape = in;
    int32_t stride = in.dims[HEIGHT] > 60 ? 1 : pick(maker, 2, 3), size = pick(maker, 1, 5), same = pick(maker, 0, 1);
    shape.dims[HEIGHT] = same ? in.dims[HEIGHT] * stride : (in.dims[HEIGHT] - 1) * stride + size;
    int32_t filter = add_weights(maker, SNUG_SHAPE(in.dims[CHANNELS], size, 1, in.dims[CHANNELS]), 4);
    return add_operator(
        maker, &snug_op_transpose_conv, SNUG_INDICES(add_ints(maker, SNUG_SHAPE(4), shape.dims), filter, input),
        SNUG_OPTIONS(OPTION(0, same ? SNUG_PADDING_SAME : SNUG_PADDING_VALID), OPTION(1, 1), OPTION(2, stride)), shape);
}

/* Every second moment, or just the last few; the latter is an output that nothing else reads. */
static int32_t add_moments(graph_maker *maker, int32_t input) {
    snug_test_shape in = shape_of(maker, input), shape = in;
    int32_t stride = pick(maker, 1, 2), last = in.dims[HEIGHT] - 1;
    int32_t first = stride == 2 ? pick(maker, 0, last > 0) : last - pick(maker, 0, last > 0);
    shape.dims[HEIGHT] = (last - first) / stride + 1;
    int32_t begins = add_ints(maker, SNUG_SHAPE(4), (int32_t[]){0, first, 0, 0});
    int32_t ends = add_ints(maker, SNUG_SHAPE(4), in.dims);
    int32_t strides = add_ints(maker, SNUG_SHAPE(4), (int32_t[]){1, stride, 1, 1});
    int32_t made =
        add_operator(maker, &snug_op_strided_slice, SNUG_INDICES(input, begins, ends, strides), NO_OPTIONS, shape);
    return stride == 2 ? made : input;
}

static int32_t add_exchange(graph_maker *maker, int32_t input) {
    return add_permuted(maker, input, pick(maker, 0, 5) ? (int32_t[]){0, 1, 3, 2} : (int32_t[]){0, 2, 1, 3});
}

static int32_t add_sliding_layer(graph_maker *maker, int32_t input) {
    static int32_t (*const kinds[])(graph_maker *, int32_t) = {
        add_constant_sum, add_reshaped_layer, add_reshaped_layer, add_dense_layer, add_centring,   add_padded_layer,
        add_padded_layer, add_upsampling,     add_moments,        add_moments,     add_dense_tail, add_exchange};
    return kinds[pick(maker, 0, sizeof kinds / sizeof *kinds - 1)](maker, input);
}

typedef enum graph_family { IMAGE_GRAPH, SIGNAL_GRAPH, GATED_GRAPH, PLANAR_GRAPH, SLIDING_GRAPH } graph_family;

static void grow_graph(graph_maker *maker, graph_family family) {
    static int32_t (*const kinds[])(graph_maker *, int32_t) = {
        add_conv,  add_conv, add_conv,   add_depthwise, add_depthwise, add_pool,
        add_sum,   add_sum,  add_sum,    add_unary,     add_join,      add_join,
        add_slice, add_pad,  add_resize, add_reshape,   add_squeeze,   add_dense_tail};
    enum { KINDS = sizeof kinds / sizeof *kinds, SIGNAL_KINDS = 13 }; /* the first keep a signal long and narrow */
    int32_t back = pick(maker, 0, 2)
                       ? 0
                       : pick(maker, 0, maker->image_count < RECENT ? (int32_t)maker->image_count - 1 : RECENT - 1);
    int32_t input = maker->images[(int32_t)maker->image_count - 1 - back];
    int32_t kind_count = family == SIGNAL_GRAPH || family == SLIDING_GRAPH ? SIGNAL_KINDS : KINDS;
    int32_t made = family == SLIDING_GRAPH && !pick(maker, 0, 2) ? add_sliding_layer(maker, input)
                                                                 : kinds[pick(maker, 0, kind_count - 1)](maker, input);
    if (family == GATED_GRAPH && made != input && maker->image_count % 2) made = add_squeeze(maker, made);
    if (made != input) maker->images[maker->image_count++] = made;
}

/* What nothing reads is nearly always an output, and now and then so is something in the middle. */
static snug_draft_indices pick_outputs(graph_maker *maker) {
    int32_t *outputs = keep(maker, NULL, maker->tensor_count * sizeof *outputs);
    size_t count = 0;
    for (uint32_t i = 0; i < maker->tensor_count; i++) {
        bool wanted = maker->is_read[i] ? !pick(maker, 0, 29) : pick(maker, 0, 7);
        if (maker->tensors[i].kind == SNUG_TEST_ACTIVATION && (wanted || i + 1 == maker->tensor_count))
            outputs[count++] = (int32_t)i;
    }
    return (snug_draft_indices){outputs, count};
}

static block make_graph(uint64_t seed, uint32_t operators, graph_family family) {
    graph_maker maker = open_maker(seed, operators + 8);
    int32_t batch = pick(&maker, 0, 9) ? 1 : 2, height = pick(&maker, 0, 7) ? pick(&maker, 6, MOST_EXTENT) : 1;
    int32_t width = pick(&maker, 2, MOST_EXTENT);
    snug_test_shape shape = SNUG_SHAPE(batch, height, width, pick(&maker, 1, 8));
    if (family == SIGNAL_GRAPH) shape = SNUG_SHAPE(batch, 1, pick(&maker, 100, 700), pick(&maker, 1, 12));
    if (family == GATED_GRAPH) shape = SNUG_SHAPE(1, MOST_EXTENT, MOST_EXTENT, 1);
    if (family == PLANAR_GRAPH) shape = SNUG_SHAPE(1, pick(&maker, 2, 5), pick(&maker, 8, 40), pick(&maker, 16, 23));
    if (family == SLIDING_GRAPH) shape = SNUG_SHAPE(1, pick(&maker, 24, 90), width % 4 + 1, pick(&maker, 1, 12));
    size_t input_count = pick(&maker, 0, 4) ? 1 : 2;
    int32_t inputs[2];
    while (maker.image_count < input_count) {
        int32_t input = inputs[maker.image_count] = add_activation(&maker, shape);
        maker.images[maker.image_count++] = family == PLANAR_GRAPH ? add_channels_last(&maker, input) : input;
    }
    while (maker.operator_count < operators) grow_graph(&maker, family);

    return close_maker(&maker, (snug_draft_indices){inputs, input_count}, pick_outputs(&maker));
}

block random_graph(uint64_t seed, uint32_t operators) { return make_graph(seed, operators, IMAGE_GRAPH); }

block random_signal_graph(uint64_t seed, uint32_t operators) { return make_graph(seed, operators, SIGNAL_GRAPH); }

block random_gated_graph(uint64_t seed, uint32_t operators) { return make_graph(seed, operators, GATED_GRAPH); }

block random_planar_graph(uint64_t seed, uint32_t operators) { return make_graph(seed, operators, PLANAR_GRAPH); }

block random_sliding_graph(uint64_t seed, uint32_t operators) { return make_graph(seed, operators, SLIDING_GRAPH); }
