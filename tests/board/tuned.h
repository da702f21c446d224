/* Compares the native back end with the portable kernels on one operator with random inputs. */
#ifndef SNUG_TESTS_BOARD_TUNED_H
#define SNUG_TESTS_BOARD_TUNED_H

#include "../support/random.h"
#include "load/load.h"
#include "testing/model_writer.h"
#include <stdio.h>
#include <string.h>

#ifndef TUNED_ROOM
#define TUNED_ROOM 1 /* a host can afford more */
#endif
enum { TUNED_MEMORY = 600000 * TUNED_ROOM, TUNED_MODEL = 150000 * TUNED_ROOM, TUNED_VALUES = 100000 * TUNED_ROOM };
enum { TUNED_ARGUMENTS = 3 };

typedef struct tuned_case {
    const snug_operator *op;
    snug_test_field options[7];
    size_t option_count;
    snug_test_tensor inputs[TUNED_ARGUMENTS], output; /* the first input is an activation; all have values */
    size_t input_count;
} tuned_case;

typedef struct tuned_state {
    uint64_t seed;
    size_t used;
    bool inexact; /* the case's floats round, so the native kernel, run whole, stands in for the portable one */
    _Alignas(16) uint8_t values[TUNED_VALUES], model[TUNED_MODEL], memory[TUNED_MEMORY], arena[TUNED_VALUES];
    snug_error error;
} tuned_state;

static tuned_state tuned;

static inline int32_t between(int32_t low, int32_t high) { return random_between(&tuned.seed, low, high); }
static inline bool one_in(int32_t chances) { return between(1, chances) == 1; }

/* Random bytes that last until the next case. */
static inline void *case_bytes(size_t bytes) {
    void *start = tuned.values + tuned.used;
    tuned.used += (bytes + 15) / 16 * 16;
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

static inline bool run_written_model(size_t model_bytes, bool portable, bool compile, snug_tensor *output) {
    snug_build_request request = {.model = tuned.model,
                                  .model_bytes = model_bytes,
                                  .options.error = &tuned.error,
                                  .operators = snug_all_operators,
                                  .operator_count = snug_all_operator_count,
                                  .target = snug_native_target(),
                                  .compile = compile};
    if (portable && tuned.inexact) request.skipped_passes = SNUG_ALL_PASSES;
    if (portable && !tuned.inexact) request.target.backend = SNUG_PORTABLE;
    snug_built built;
    if (snug_build(&request, tuned.memory, TUNED_MEMORY, &built)) return false;
    if (compile && snug_start(built.program, tuned.arena, sizeof tuned.arena, &built.net)) return false;
    snug_tensor input = snug_input(built.net, 0);
    memcpy(input.data, tuned.values, input.bytes);
    if (snug_invoke(built.net)) return false;
    *output = snug_output(built.net, 0);
    return true;
}

/* Feeds the operator from a sum of a thin input and a constant. The least RAM then lies in fusing the two, so the
 * operator reads a ring, a few rows to a call. */
static inline bool agrees_fused(tuned_case *test) {
    enum { THIN, ADDEND, OUTPUT, ARGUMENTS };
    snug_test_tensor tensors[ARGUMENTS + TUNED_ARGUMENTS] = {test->inputs[0], snug_test_constant(test->inputs[0]),
                                                             test->output};
    tensors[THIN].shape.dims[tensors[THIN].shape.rank - 1] = 1;
    tensors[THIN].scale /= 4;
    for (size_t i = 0; i < test->input_count; i++)
        tensors[ARGUMENTS + i] = i ? snug_test_constant(test->inputs[i]) : test->inputs[i];
    static const int32_t arguments[] = {ARGUMENTS, ARGUMENTS + 1, ARGUMENTS + 2};
    snug_draft_subgraph graph = {
        .tensors = {tensors, ARGUMENTS + test->input_count},
        .inputs = SNUG_INDICES(THIN),
        .outputs = SNUG_INDICES(OUTPUT),
        .operators = SNUG_DRAFT_OPERATORS(
            {.op = &snug_op_add, .inputs = SNUG_INDICES(THIN, ADDEND), .outputs = SNUG_INDICES(ARGUMENTS)},
            {.op = test->op,
             .inputs = {arguments, test->input_count},
             .outputs = SNUG_INDICES(OUTPUT),
             .options = {test->options, test->option_count}})};
    size_t bytes;
    snug_tensor output;
    if (snug_write_model(&(snug_draft_model){.subgraphs = &graph, .subgraph_count = 1}, tuned.model, TUNED_MODEL,
                         &bytes) ||
        !run_written_model(bytes, true, false, &output))
        return false;
    void *expected = memcpy((void *)test->output.stored, output.data, output.bytes);
    for (int compile = 0; compile < 2; compile++) {
        if (!run_written_model(bytes, false, compile, &output)) return false;
        snug_fail(&tuned.error, SNUG_ERROR_ARGUMENT, "differs when fused and %s", compile ? "compiled" : "loaded");
        if (memcmp(expected, output.data, output.bytes) != 0) return false;
    }
    return true;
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

/* Returns how many of `count` seeded cases disagree. */
static inline int count_disagreements(const char *name, void (*make)(tuned_case *, snug_type), snug_type type,
                                      int count) {
    int failures = 0;
    for (int seed = 0; seed < count; seed++) {
        tuned_case test = {0};
        tuned.seed = (uint64_t)seed;
        tuned.used = 0;
        tuned.inexact = false;
        make(&test, type);
        if ((tuned.inexact || agrees_alone(&test)) && agrees_fused(&test)) continue;
        printf("%s %s, seed %d:", snug_type_name(type), name, seed);
        print_case(&test);
        failures++;
    }
    return failures;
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
