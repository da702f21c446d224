/* Random movement operators against a plain index-by-index model: alone, and in chains that run through rings. */
#include "support/kit.h"
#include "support/random.h"
#include "testing/model_writer.h"

#include <string.h>

enum { RANK = 4, MAX_EXTENT = 96, MAX_ELEMENTS = 6000, STAGES = 5, MAX_INPUTS = 4, PADDING = -1 };

typedef struct image {
    snug_test_shape shape;
    int16_t values[MAX_ELEMENTS];
} image;

/* An operator, and what it means: output axis a is input axis order[a], whose index is sources[a][index]. */
typedef struct stage {
    const snug_operator *op;
    snug_test_field option;
    size_t argument_count, image_count;
    snug_test_tensor arguments[MAX_INPUTS - 1];
    int32_t numbers[MAX_INPUTS - 1][MAX_EXTENT];
    int32_t order[RANK], sources[RANK][MAX_EXTENT];
    snug_test_shape shape;
} stage;

static int32_t *add_argument(stage *s, snug_test_shape shape) {
    int32_t *numbers = s->numbers[s->argument_count];
    s->arguments[s->argument_count++] = snug_test_constant(snug_test_stored(SNUG_INT32, shape, numbers));
    return numbers;
}

static void add_source(stage *s, int axis, int32_t source) {
    if (s->shape.dims[axis] < MAX_EXTENT) s->sources[axis][s->shape.dims[axis]] = source;
    s->shape.dims[axis]++;
}

static void repeat_axis(stage *s, int axis, int32_t extent, int32_t times) {
    for (int32_t i = 0; i < extent * times; i++) add_source(s, axis, i % extent);
}

static bool one_in(uint64_t *seed, int32_t n) { return random_between(seed, 1, n) == 1; }

static void draw_strided_slice(uint64_t *seed, const int32_t *dims, stage *s) {
    s->op = &snug_op_strided_slice;
    int32_t *begin = add_argument(s, SNUG_SHAPE(RANK)), *end = add_argument(s, SNUG_SHAPE(RANK)),
            *step = add_argument(s, SNUG_SHAPE(RANK));
    for (int a = 0; a < RANK; a++) {
        int32_t margin = one_in(seed, 2) ? (dims[a] - 1) / 3 : 0;
        int32_t low = random_between(seed, 0, margin), high = dims[a] - 1 - random_between(seed, 0, margin);
        step[a] = (one_in(seed, 4) ? 2 : 1) * (one_in(seed, 6) ? -1 : 1);
        begin[a] = step[a] > 0 ? low : high;
        end[a] = step[a] > 0 ? high + 1 : low - 1 - dims[a];
        for (int32_t i = begin[a]; i >= low && i <= high; i += step[a]) add_source(s, a, i);
    }
}

static void draw_transpose(uint64_t *seed, const int32_t *dims, stage *s) {
    s->op = &snug_op_transpose;
    for (int a = RANK - 1; a > 0; a--) {
        int32_t other = random_between(seed, a > 1 && one_in(seed, 2) ? 2 : 0, a), moved = s->order[a];
        s->order[a] = s->order[other];
        s->order[other] = moved;
    }
    memcpy(add_argument(s, SNUG_SHAPE(RANK)), s->order, sizeof s->order);
    for (int a = 0; a < RANK; a++) repeat_axis(s, a, dims[s->order[a]], 1);
}

static void draw_pad(uint64_t *seed, const int32_t *dims, stage *s) {
    bool mirror = one_in(seed, 2);
    int32_t symmetric = one_in(seed, 2), *widths = add_argument(s, SNUG_SHAPE(RANK, 2));
    s->op = mirror ? &snug_op_mirror_pad : &snug_op_pad;
    s->option = snug_test_option(0, symmetric);
    for (int a = 0; a < RANK; a++, widths += 2) {
        int32_t widest = one_in(seed, 2) || dims[a] < 3 ? (a && dims[a] > 1) : 2;
        widths[0] = random_between(seed, 0, widest);
        widths[1] = random_between(seed, 0, widest);
        for (int32_t i = widths[0]; i > 0; i--) add_source(s, a, mirror ? i - symmetric : PADDING);
        repeat_axis(s, a, dims[a], 1);
        for (int32_t i = 1; i <= widths[1]; i++) add_source(s, a, mirror ? dims[a] - 1 - i + symmetric : PADDING);
    }
}

static void draw_tile(uint64_t *seed, const int32_t *dims, stage *s) {
    s->op = &snug_op_tile;
    int32_t *times = add_argument(s, SNUG_SHAPE(RANK));
    for (int a = 0; a < RANK; a++) repeat_axis(s, a, dims[a], times[a] = one_in(seed, 3) ? 2 : 1);
}

static void draw_concatenation(uint64_t *seed, const int32_t *dims, stage *s) {
    int32_t axis = random_between(seed, 0, RANK - 1);
    s->op = &snug_op_concatenation;
    s->option = snug_test_option(0, axis);
    s->image_count = (size_t)random_between(seed, 1, 3);
    for (int a = 0; a < RANK; a++) repeat_axis(s, a, dims[a], a == axis ? (int32_t)s->image_count : 1);
}

static void draw_gather(uint64_t *seed, const int32_t *dims, stage *s) {
    int32_t axis = random_between(seed, 1, RANK - 1), picks = random_between(seed, 1, 9);
    s->op = &snug_op_gather;
    s->option = snug_test_option(0, axis);
    int32_t *indices = add_argument(s, SNUG_SHAPE(picks));
    for (int32_t i = 0; i < picks; i++) add_source(s, axis, indices[i] = random_between(seed, 0, dims[axis] - 1));
    for (int a = 0; a < RANK; a++) repeat_axis(s, a, dims[a], a != axis);
}

static void draw_resize(uint64_t *seed, const int32_t *dims, stage *s) {
    s->op = &snug_op_resize_nearest_neighbor;
    int32_t *size = add_argument(s, SNUG_SHAPE(2));
    for (int a = 0; a < RANK; a++) {
        int32_t factor = a == 1 || a == 2 ? 1 << random_between(seed, 0, 2) : 1;
        for (int32_t i = 0; i < dims[a] * factor; i++) add_source(s, a, i / factor);
    }
    memcpy(size, &s->shape.dims[1], 2 * sizeof *size);
}

static int32_t element_count(const snug_test_shape *shape) {
    return shape->dims[0] * shape->dims[1] * shape->dims[2] * shape->dims[3];
}

static void draw_stage(uint64_t *seed, const snug_test_shape *input, stage *s) {
    static void (*const draws[])(uint64_t *, const int32_t *, stage *) = {
        draw_strided_slice, draw_strided_slice, draw_transpose, draw_pad,   draw_pad,
        draw_tile,          draw_concatenation, draw_gather,    draw_resize};
    for (bool fits = false; !fits;) {
        *s = (stage){.image_count = 1, .order = {0, 1, 2, 3}, .shape.rank = RANK};
        draws[random_bits(seed) % (sizeof draws / sizeof *draws)](seed, input->dims, s);
        fits = element_count(&s->shape) <= MAX_ELEMENTS;
        for (int a = 0; a < RANK; a++) fits &= s->shape.dims[a] <= MAX_EXTENT;
    }
}

static void apply_stage(const stage *s, const image *input, image *output) {
    output->shape = s->shape;
    for (int32_t i = 0; i < element_count(&s->shape); i++) {
        int32_t at[RANK], source = 0;
        bool padded = false;
        for (int32_t a = RANK - 1, rest = i; a >= 0; rest /= s->shape.dims[a--]) {
            at[s->order[a]] = s->sources[a][rest % s->shape.dims[a]];
            padded |= at[s->order[a]] == PADDING;
        }
        for (int a = 0; a < RANK; a++) source = source * input->shape.dims[a] + at[a];
        output->values[i] = padded ? 0 : input->values[source];
    }
}

static void draw_image(uint64_t *seed, image *drawn) {
    drawn->shape = (snug_test_shape){RANK, {one_in(seed, 4) ? 2 : 1}};
    drawn->shape.dims[1] = one_in(seed, 4) ? 1 : random_between(seed, 2, 20);
    drawn->shape.dims[2] = random_between(seed, 1, 12);
    drawn->shape.dims[3] = random_between(seed, 1, 6);
    for (int32_t i = 0; i < element_count(&drawn->shape); i++) drawn->values[i] = (int16_t)(i + 1);
}

static snug_test_tensor tensor_of(const image *source) {
    return snug_test_stored(SNUG_INT16, source->shape, source->values);
}

static image images[STAGES + 1];
static stage stages[STAGES];

static void single_operators_move_the_right_elements(void **state) {
    (void)state;
    for (uint64_t trial = 0; trial < 150; trial++) {
        uint64_t seed = trial;
        stage *s = &stages[0];
        draw_image(&seed, &images[0]);
        draw_stage(&seed, &images[0].shape, s);
        apply_stage(s, &images[0], &images[1]);
        snug_test_tensor inputs[MAX_INPUTS];
        size_t count = 0;
        while (count < s->image_count) inputs[count++] = tensor_of(&images[0]);
        for (size_t i = 0; i < s->argument_count; i++) inputs[count++] = s->arguments[i];
        assert_passes(&(snug_test){.op = s->op,
                                   .options = {&s->option, 1},
                                   .inputs = {inputs, count},
                                   .outputs = SNUG_TENSORS(tensor_of(&images[1]))});
    }
}

/* Fills `images` and writes the model that leads from the first to the last. Returns its size. */
static size_t write_random_chain(uint64_t seed, void *memory, size_t bytes) {
    snug_test_tensor tensors[1 + STAGES * MAX_INPUTS];
    snug_draft_operator operators[STAGES];
    int32_t inputs[STAGES][MAX_INPUTS], outputs[STAGES], latest = 0, tensor_count = 1;
    draw_image(&seed, &images[0]);
    tensors[0] = tensor_of(&images[0]);
    for (int i = 0; i < STAGES; i++) {
        stage *s = &stages[i];
        draw_stage(&seed, &images[i].shape, s);
        apply_stage(s, &images[i], &images[i + 1]);
        size_t count = 0;
        while (count < s->image_count) inputs[i][count++] = latest;
        for (size_t a = 0; a < s->argument_count; a++) tensors[inputs[i][count++] = tensor_count++] = s->arguments[a];
        tensors[outputs[i] = latest = tensor_count++] = tensor_of(&images[i + 1]);
        operators[i] = (snug_draft_operator){
            .op = s->op, .inputs = {inputs[i], count}, .outputs = {&outputs[i], 1}, .options = {&s->option, 1}};
    }
    snug_draft_subgraph graph = {
        {tensors, (size_t)tensor_count}, SNUG_INDICES(0), SNUG_INDICES(latest), {operators, STAGES}};
    assert_int_equal(
        snug_write_model(&(snug_draft_model){.subgraphs = &graph, .subgraph_count = 1}, memory, bytes, &bytes),
        SNUG_OK);
    return bytes;
}

static void chains_move_the_right_elements(void **state) {
    (void)state;
    static _Alignas(16) uint8_t model[1 << 14], arena[1 << 17];
    for (uint64_t trial = 0; trial < 500; trial++) {
        size_t model_bytes = write_random_chain(trial, model, sizeof model);
        snug_net *net;
        snug_error error;
        memset(arena, 0xa5, sizeof arena);
        if (snug_load(model, model_bytes, &(snug_options){.error = &error}, arena, sizeof arena, &net) != SNUG_OK)
            fail_msg("chain %d: %s", (int)trial, error.message);
        memcpy(snug_input(net, 0).data, images[0].values, snug_input(net, 0).bytes);
        assert_int_equal(snug_invoke(net), SNUG_OK);
        if (memcmp(snug_output(net, 0).data, images[STAGES].values, snug_output(net, 0).bytes) != 0)
            fail_msg("chain %d gives the wrong elements", (int)trial);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(single_operators_move_the_right_elements),
                                       cmocka_unit_test(chains_move_the_right_elements)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
