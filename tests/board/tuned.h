/* Compares the native back end with the portable kernels on one operator with random inputs. */
#ifndef SNUG_TESTS_BOARD_TUNED_H
#define SNUG_TESTS_BOARD_TUNED_H

#include "support/fence.h"
#include "support/random.h"
#include "testing/model_writer.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifndef TUNED_TARGET
#define TUNED_TARGET snug_native_target() /* of the fenced runs */
#endif
#ifndef TUNED_ROOM
#define TUNED_ROOM 1 /* a host can afford more */
#endif
enum { TUNED_MEMORY = 600000 * TUNED_ROOM, TUNED_MODEL = 150000 * TUNED_ROOM, TUNED_VALUES = 200000 * TUNED_ROOM };
enum { TUNED_ARGUMENTS = 3, TUNED_MOST_CALLS = 12 };

typedef struct tuned_case {
    const snug_operator *op;
    snug_test_field options[7];
    size_t option_count;
    snug_test_tensor inputs[TUNED_ARGUMENTS], output; /* the first input is an activation; all have values */
    size_t input_count;
    const int32_t *borders;       /* if not NULL, a PAD with these eight widths gives the first input its shape */
    const snug_operator *decoder; /* if not NULL, it makes the second input from one or two constants */
    snug_test_tensor encoded[2];
} tuned_case;

typedef struct tuned_state {
    uint64_t seed;
    size_t used;
    bool inexact; /* the case's floats round, so the native kernel, run whole, stands in for the portable one */
    _Alignas(16) uint8_t values[TUNED_VALUES], model[TUNED_MODEL], memory[TUNED_MEMORY], arena[TUNED_VALUES];
    snug_error error;
    const snug_operator *stand_in; /* if not NULL, the only operator beside ADD that a written model may have */
} tuned_state;

static tuned_state tuned;

static inline int32_t between(int32_t low, int32_t high) { return random_between(&tuned.seed, low, high); }
static inline bool one_in(int32_t chances) { return between(1, chances) == 1; }

/* Random bytes that last until the next case. */
static inline void *case_bytes(size_t bytes) {
    void *start = tuned.values + tuned.used;
    tuned.used += (bytes + 15) / 16 * 16;
    if (tuned.used > TUNED_VALUES) abort();
    random_bytes(&tuned.seed, start, bytes);
    return start;
}

static inline snug_test_tensor random_activation(snug_type type, snug_test_shape shape, float scale) {
    snug_test_tensor tensor = {.type = type, .shape = shape, .scale = scale};
    if (type == SNUG_INT8) tensor.zero_point = one_in(3) ? INT8_MIN : between(INT8_MIN, INT8_MAX);
    tensor.stored = case_bytes(snug_test_bytes(&tensor));
    return tensor;
}

static inline void add_option(tuned_case *test, int32_t value) {
    test->options[test->option_count] = snug_test_option((uint32_t)test->option_count, value);
    test->option_count++;
}

/* Every way that the kit runs an operator: loaded and compiled, whole and by rows, between guard bytes. */
static inline bool agrees_alone(tuned_case *test) {
    snug_test kit = {.op = test->op,
                     .options = {test->options, test->option_count},
                     .inputs = {test->inputs, test->input_count},
                     .outputs = {&test->output, 1},
                     .backend = SNUG_TEST_PORTABLE};
    snug_test_runner *runner;
    if (snug_test_open(&kit, tuned.memory, TUNED_MEMORY, &tuned.error, &runner) || snug_test_invoke(runner))
        return false;
    snug_tensor expected = snug_output(snug_test_net(runner), 0);
    memcpy((void *)test->output.stored, expected.data, expected.bytes);
    kit.backend = SNUG_TEST_NATIVE;
    return snug_test_passes(&kit, tuned.memory, TUNED_MEMORY, &tuned.error);
}

/* Half the time in calls of a few rows. */
static inline snug_status invoke_in_pieces(snug_net *net) {
    snug_status status = SNUG_PAUSED;
    for (int calls = one_in(2) ? TUNED_MOST_CALLS : 0; calls && status == SNUG_PAUSED; calls--)
        status = snug_invoke_rows(net, (uint32_t)between(1, 3));
    while (status == SNUG_PAUSED) status = snug_invoke_rows(net, INT32_MAX);
    return status;
}

enum { TUNED_COMPILED = 1, TUNED_FOR_SPEED = 2, TUNED_REFERENCE = 4 };

static inline bool run_written_model(size_t model_bytes, unsigned mode, snug_tensor *output) {
    snug_build_request request = {.model = tuned.model,
                                  .model_bytes = model_bytes,
                                  .options.error = &tuned.error,
                                  .options.optimize = mode & TUNED_FOR_SPEED ? SNUG_OPTIMIZE_SPEED : SNUG_OPTIMIZE_RAM,
                                  .operators = snug_all_operators,
                                  .operator_count = snug_all_operator_count,
                                  .target = TUNED_TARGET,
                                  .compile = mode & TUNED_COMPILED};
    const snug_operator *const listed[] = {&snug_op_add, tuned.stand_in};
    if (tuned.stand_in) request.operators = listed, request.operator_count = 2;
    if (mode == TUNED_REFERENCE && tuned.inexact) request.skipped_passes = SNUG_ALL_PASSES;
    if (mode == TUNED_REFERENCE && !tuned.inexact) request.target.backend = SNUG_PORTABLE;
    fence fence = {0};
    watch_build(&fence, &request);
    snug_built built;
    snug_status status = snug_build(&request, tuned.memory, TUNED_MEMORY, &built);
    if (!status && request.compile) status = snug_start(built.program, tuned.arena, TUNED_VALUES, &built.net);
    if (!status) {
        snug_tensor input = snug_input(built.net, 0);
        memcpy(input.data, tuned.values, input.bytes);
        fence_net(&fence, built.net);
        status = invoke_in_pieces(built.net);
        *output = snug_output(built.net, 0);
    }
    free_fence(&fence);
    if (status && !tuned.error.status) snug_fail(&tuned.error, status, "mode %u: %s", mode, snug_status_text(status));
    return !status;
}

/* If `fused`, feeds the operator from a sum of a thin input and a constant. The least RAM then lies in fusing the two,
 * so the operator reads a ring, a few rows to a call. */
static inline bool write_case(const tuned_case *test, bool fused, size_t *bytes) {
    enum { THIN, ADDEND, UNPADDED, BORDERS, OUTPUT, OUTPUT_SHAPE, ENCODED, ARGUMENTS = ENCODED + 2 };
    snug_test_tensor unpadded = test->inputs[0];
    const int32_t *borders = test->borders;
    for (size_t axis = 0; borders && axis < 4; axis++)
        unpadded.shape.dims[axis] -= borders[2 * axis] + borders[2 * axis + 1];
    snug_test_tensor tensors[ARGUMENTS + TUNED_ARGUMENTS] = {
        unpadded,
        fused ? snug_test_constant(unpadded) : unpadded,
        unpadded,
        snug_test_constant(snug_test_stored(SNUG_INT32, SNUG_SHAPE(borders ? 4 : 0, 2), borders)),
        test->output,
        snug_test_constant(snug_test_stored(SNUG_INT32, SNUG_SHAPE(test->output.shape.rank), test->output.shape.dims))};
    tensors[THIN].shape.dims[unpadded.shape.rank - 1] = 1;
    tensors[THIN].scale /= 4;
    for (size_t i = 0; i < test->input_count; i++)
        tensors[ARGUMENTS + i] = i ? snug_test_constant(test->inputs[i]) : test->inputs[i];
    for (size_t i = 0; i < 2; i++)
        tensors[ENCODED + i] = test->encoded[i].stored ? snug_test_constant(test->encoded[i]) : tensors[BORDERS];
    if (test->decoder) tensors[ARGUMENTS + 1].kind = SNUG_TEST_ACTIVATION;

    const int32_t source = borders ? UNPADDED : ARGUMENTS;
    snug_draft_indices arguments = SNUG_INDICES(ARGUMENTS, ARGUMENTS + 1, ARGUMENTS + 2);
    snug_draft_indices transposed = SNUG_INDICES(OUTPUT_SHAPE, ARGUMENTS + 1, ARGUMENTS, ARGUMENTS + 2);
    arguments.count = test->input_count, transposed.count = test->input_count + 1;
    const snug_draft_operator sum = {.op = &snug_op_add, .inputs = SNUG_INDICES(THIN, ADDEND), .outputs = {&source, 1}};
    const snug_draft_operator pad = {
        .op = &snug_op_pad, .inputs = SNUG_INDICES(UNPADDED, BORDERS), .outputs = SNUG_INDICES(ARGUMENTS)};
    snug_draft_operator operators[4];
    size_t count = 0;
    const snug_draft_operator decode = {.op = test->decoder,
                                        .inputs = {(int32_t[]){ENCODED, ENCODED + 1}, test->encoded[1].stored ? 2 : 1},
                                        .outputs = SNUG_INDICES(ARGUMENTS + 1)};
    if (test->decoder) operators[count++] = decode;
    if (fused) operators[count++] = sum;
    if (borders) operators[count++] = pad;
    operators[count++] = (snug_draft_operator){.op = test->op,
                                               .inputs = test->op == &snug_op_transpose_conv ? transposed : arguments,
                                               .outputs = SNUG_INDICES(OUTPUT),
                                               .options = {(snug_test_field *)test->options, test->option_count}};
    snug_draft_subgraph graph = {.tensors = {tensors, ARGUMENTS + test->input_count},
                                 .inputs = SNUG_INDICES(fused ? THIN : source),
                                 .outputs = SNUG_INDICES(OUTPUT),
                                 .operators = {operators, count}};
    return !snug_write_model(&(snug_draft_model){.subgraphs = &graph, .subgraph_count = 1}, tuned.model, TUNED_MODEL,
                             bytes);
}

/* Loaded and compiled, behind the fence. Only plans for RAM fuse, or round floats as the reference does. */
static inline bool agrees_fenced(tuned_case *test, bool fused) {
    size_t bytes;
    snug_tensor output;
    snug_fail(&tuned.error, SNUG_ERROR_ARENA, "the model is too large to write");
    if (!write_case(test, fused, &bytes) || !run_written_model(bytes, TUNED_REFERENCE, &output)) return false;
    void *expected = memcpy((void *)test->output.stored, output.data, output.bytes);
    for (unsigned mode = 0; mode < (fused || tuned.inexact ? TUNED_FOR_SPEED : TUNED_REFERENCE); mode++) {
        if (!run_written_model(bytes, mode, &output)) return false;
        snug_fail(&tuned.error, SNUG_ERROR_ARGUMENT, "differs in mode %u%s", mode, fused ? ", fused" : "");
        if (memcmp(expected, output.data, output.bytes) != 0) return false;
    }
    return true;
}

static inline bool agrees_in_every_way(tuned_case *test) {
    return (tuned.inexact || agrees_alone(test)) && agrees_fenced(test, true);
}

static inline void print_case(const tuned_case *test) {
    for (size_t i = 0; i <= test->input_count; i++) {
        const snug_test_shape *shape = i < test->input_count ? &test->inputs[i].shape : &test->output.shape;
        for (int32_t axis = 0; axis < shape->rank; axis++) printf("%c%d", axis ? 'x' : ' ', (int)shape->dims[axis]);
    }
    printf(", options");
    for (size_t i = 0; i < test->option_count; i++) printf(" %d", (int)test->options[i].bits);
    printf(": %s\n", tuned.error.message);
}

typedef void case_maker(tuned_case *test, snug_type type);

/* Returns how many of `count` seeded cases fail. */
static inline int count_failures(const char *name, case_maker *make, snug_type type, int count,
                                 bool (*passes)(tuned_case *)) {
    int failures = 0;
    for (int seed = 0; seed < count; seed++) {
        tuned_case test = {0};
        tuned.seed = (uint64_t)seed;
        tuned.used = 0;
        tuned.inexact = false;
        make(&test, type);
        if (passes(&test)) continue;
        printf("%s %s, seed %d:", snug_type_name(type), name, seed);
        print_case(&test);
        failures++;
    }
    return failures;
}

static inline int count_disagreements(const char *name, case_maker *make, snug_type type, int count) {
    return count_failures(name, make, type, count, agrees_in_every_way);
}

/* One axis of a sliding window. */
typedef struct tuned_axis {
    int32_t size, filter, stride, dilation, out;
} tuned_axis;

static inline tuned_axis random_axis(bool same, int32_t filter, int32_t dilation) {
    tuned_axis axis = {between(1, 8), filter, one_in(2) ? 1 : between(1, 3), dilation, 0};
    int32_t overhang = same ? 0 : (filter - 1) * dilation;
    axis.size += overhang;
    axis.out = (axis.size - overhang + axis.stride - 1) / axis.stride;
    return axis;
}

#endif
