/* A detector's head that decodes each scale's pixels as they are made. */
#include "backends/registry.h"
#include "load/load.h"
#include "support/kit.h"
#include "support/rewritten.h"
#include <stdlib.h>

enum { FEATURES = 4, MOST_SCALES = 3 };

typedef enum head_flaw {
    NO_FLAW,
    JOINED_MAPS_ARE_AN_OUTPUT,
    TURNED_MAP_IS_AN_OUTPUT,
    SHARES_ARE_AN_OUTPUT,
    MAP_IS_TURNED_OTHERWISE,
    SCALES_DIFFER,
    BINS_ARE_ANCHORS,
    FLAW_COUNT
} head_flaw;

typedef struct head_form {
    int32_t side, scales, sides, bins, classes;
    bool has_parts;     /* a map is a concatenation of its boxes and its classes */
    bool anchors_first; /* before the SOFTMAX */
    bool keeps_map;     /* the first map is also an output */
    head_flaw flaw;
} head_form;

static int32_t add_pointwise(graph_maker *maker, int32_t x, int32_t channels, int32_t stride) {
    snug_test_shape shape = shape_of(maker, x);
    int32_t depth = shape.dims[3], weights = add_weights(maker, SNUG_SHAPE(channels, 1, 1, depth), (size_t)depth);
    return add_operator(
        maker, &snug_op_conv_2d, SNUG_INDICES(x, weights), SNUG_OPTIONS(OPTION(1, stride), OPTION(2, stride)),
        SNUG_SHAPE(1, (shape.dims[1] + stride - 1) / stride, (shape.dims[2] + stride - 1) / stride, channels));
}

static int32_t add_map(graph_maker *maker, const head_form *form, int32_t features) {
    int32_t boxes = form->sides * form->bins;
    if (!form->has_parts || !form->classes) return add_pointwise(maker, features, boxes + form->classes, 1);
    int32_t first = add_pointwise(maker, features, boxes, 1), second = add_pointwise(maker, features, form->classes, 1);
    snug_test_shape shape = shape_of(maker, first);
    shape.dims[3] += form->classes;
    return add_operator(maker, &snug_op_concatenation, SNUG_INDICES(first, second), SNUG_OPTIONS(OPTION(0, 3)), shape);
}

static int32_t add_channels(graph_maker *maker, int32_t joined, int32_t first, int32_t count) {
    snug_test_shape list = SNUG_SHAPE(3), shape = shape_of(maker, joined);
    int32_t begins = add_ints(maker, list, (int32_t[]){0, first, 0});
    shape.dims[1] = count;
    if (pick(maker, 0, 1))
        return add_operator(maker, &snug_op_slice, SNUG_INDICES(joined, begins, add_ints(maker, list, shape.dims)),
                            NO_OPTIONS, shape);
    int32_t ends = add_ints(maker, list, (int32_t[]){1, first + count, shape.dims[2]});
    int32_t steps = add_ints(maker, list, (int32_t[]){1, 1, 1});
    return add_operator(maker, &snug_op_strided_slice, SNUG_INDICES(joined, begins, ends, steps), NO_OPTIONS, shape);
}

static int32_t add_shares(graph_maker *maker, const head_form *form, int32_t boxes, int32_t anchors) {
    int32_t bins = add_plain_reshape(maker, boxes, SNUG_SHAPE(1, form->sides, form->bins, anchors));
    if (form->flaw != BINS_ARE_ANCHORS)
        bins = add_permuted(maker, bins, form->anchors_first ? (int32_t[]){0, 3, 1, 2} : (int32_t[]){0, 1, 3, 2});
    int32_t shares = add_operator(maker, &snug_op_softmax, SNUG_INDICES(bins),
                                  SNUG_OPTIONS(snug_test_float_option(0, 1)), shape_of(maker, bins));
    maker->tensors[shares] = snug_test_scaled(maker->tensors[shares], 1 / 256.0f, INT8_MIN);
    return shares;
}

static block detector(head_form form, uint64_t seed) {
    graph_maker maker = open_maker(seed, 64);
    int32_t channels = form.sides * form.bins + form.classes, anchors = 0, pieces[MOST_SCALES], outputs[4];
    size_t output_count = 0;
    int32_t features = add_activation(&maker, SNUG_SHAPE(1, form.side, form.side + 1, FEATURES));
    for (int32_t scale = 0; scale < form.scales; scale++) {
        features = add_pointwise(&maker, features, FEATURES, scale ? 2 : 1);
        int32_t map = add_map(&maker, &form, features);
        int32_t pixels = (int32_t)count_of(shape_of(&maker, map)) / channels;
        int32_t turned = add_permuted(
            &maker, map, form.flaw == MAP_IS_TURNED_OTHERWISE ? (int32_t[]){0, 3, 2, 1} : (int32_t[]){0, 3, 1, 2});
        pieces[scale] = add_plain_reshape(&maker, turned, SNUG_SHAPE(1, channels, pixels));
        anchors += pixels;
        if (!scale && form.keeps_map) outputs[output_count++] = map;
        if (!scale && form.flaw == TURNED_MAP_IS_AN_OUTPUT) outputs[output_count++] = turned;
    }
    if (form.flaw == SCALES_DIFFER) maker.tensors[pieces[0]].scale *= 2;
    int32_t joined = add_operator(&maker, &snug_op_concatenation, (snug_draft_indices){pieces, (size_t)form.scales},
                                  SNUG_OPTIONS(OPTION(0, 2)), SNUG_SHAPE(1, channels, anchors));
    int32_t boxes = form.classes ? add_channels(&maker, joined, 0, channels - form.classes) : joined;
    int32_t shares = add_shares(&maker, &form, boxes, anchors), distances = add_pointwise(&maker, shares, 1, 1);
    maker.tensors[distances].scale = 0.005f;
    outputs[output_count++] =
        add_plain_reshape(&maker, distances, SNUG_SHAPE((int32_t)count_of(shape_of(&maker, distances))));
    if (form.classes) outputs[output_count++] = add_channels(&maker, joined, channels - form.classes, form.classes);
    if (form.flaw == JOINED_MAPS_ARE_AN_OUTPUT) outputs[output_count++] = joined;
    if (form.flaw == SHARES_ARE_AN_OUTPUT) outputs[output_count++] = shares;
    return close_maker(&maker, SNUG_INDICES(0), (snug_draft_indices){outputs, output_count});
}

static uint32_t compiled_arena(block model) {
    block memory = junk_block(1 << 20);
    snug_build_request request = {.model = model.data,
                                  .model_bytes = model.bytes,
                                  .operators = snug_all_operators,
                                  .operator_count = snug_all_operator_count,
                                  .target = {SNUG_ARM_DSP, 4},
                                  .compile = true};
    snug_built built;
    assert_int_equal(snug_build(&request, memory.data, memory.bytes, &built), SNUG_OK);
    uint32_t bytes = built.program->layout->arena_bytes;
    free(memory.data);
    return bytes;
}

static const head_form usual_head = {.side = 20, .scales = 3, .sides = 4, .bins = 16, .classes = 2, .has_parts = true};
enum { FIRST_SCALE_BINS = 20 * 21 * 4 * 16 };

static void the_bins_are_never_whole(void **state) {
    (void)state;
    for (uint32_t way = 0; way < 8; way++) {
        head_form form = usual_head;
        form.has_parts = way & 1;
        form.anchors_first = way & 2;
        form.classes = way & 4 ? 0 : form.classes;
        block model = detector(form, way);
        assert_in_range(compiled_arena(model), 0, FIRST_SCALE_BINS / 2);
        assert_rewritten_exactly(model, way);
    }
}

static void any_size_gives_the_same_bytes(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 100; seed++) {
        graph_maker dice = {.seed = seed};
        head_form form = {.side = pick(&dice, 1, 6)};
        form.scales = pick(&dice, 1, MOST_SCALES);
        form.sides = pick(&dice, 1, 4);
        form.bins = pick(&dice, 1, 9);
        form.classes = pick(&dice, 0, 5);
        form.has_parts = pick(&dice, 0, 1);
        form.anchors_first = pick(&dice, 0, 1);
        form.keeps_map = !pick(&dice, 0, 3);
        assert_rewritten_exactly(detector(form, seed), seed);
    }
}

static void near_misses_are_left_alone(void **state) {
    (void)state;
    for (int flaw = NO_FLAW + 1; flaw < FLAW_COUNT; flaw++) {
        head_form form = usual_head;
        form.flaw = (head_flaw)flaw;
        block model = detector(form, (uint64_t)flaw);
        assert_true(compiled_arena(model) > FIRST_SCALE_BINS);
        assert_rewritten_exactly(model, (uint64_t)flaw);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_bins_are_never_whole),
                                       cmocka_unit_test(any_size_gives_the_same_bytes),
                                       cmocka_unit_test(near_misses_are_left_alone)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
