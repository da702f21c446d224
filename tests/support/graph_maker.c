#include "support/graph_maker.h"

#include "support/random.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MEMORY_PER_OPERATOR = 32768 };

graph_maker open_maker(uint64_t seed, size_t room) {
    graph_maker maker = {.seed = seed,
                         .tensors = calloc(4 * room, sizeof *maker.tensors),
                         .operators = calloc(room, sizeof *maker.operators),
                         .is_read = calloc(4 * room, sizeof *maker.is_read),
                         .images = calloc(room, sizeof *maker.images),
                         .memory = calloc(room, MEMORY_PER_OPERATOR)};
    maker.first_memory = maker.memory;
    return maker;
}

block close_maker(graph_maker *maker, snug_draft_indices inputs, snug_draft_indices outputs) {
    block model = write_graph(&(snug_draft_subgraph){.tensors = {maker->tensors, maker->tensor_count},
                                                     .inputs = inputs,
                                                     .outputs = outputs,
                                                     .operators = {maker->operators, maker->operator_count}});
    free(maker->first_memory);
    free(maker->tensors);
    free(maker->operators);
    free(maker->is_read);
    free(maker->images);
    return model;
}

int32_t pick(graph_maker *maker, int32_t low, int32_t high) { return random_between(&maker->seed, low, high); }

void *keep(graph_maker *maker, const void *data, size_t bytes) {
    void *kept = maker->memory;
    maker->memory += (bytes + 15) / 16 * 16;
    return data ? memcpy(kept, data, bytes) : kept;
}

size_t count_of(snug_test_shape shape) {
    size_t count = 1;
    for (int32_t axis = 0; axis < shape.rank; axis++) count *= (size_t)shape.dims[axis];
    return count;
}

int32_t add_tensor(graph_maker *maker, snug_test_tensor tensor) {
    maker->tensors[maker->tensor_count] = tensor;
    return (int32_t)maker->tensor_count++;
}

int32_t add_activation(graph_maker *maker, snug_test_shape shape) {
    return add_tensor(maker, snug_test_quantized(SNUG_INT8, shape, NULL, IMAGE_SCALE, IMAGE_ZERO));
}

int32_t add_ints(graph_maker *maker, snug_test_shape shape, const int32_t *values) {
    return add_tensor(maker, snug_test_constant(snug_test_stored(
                                 SNUG_INT32, shape, keep(maker, values, count_of(shape) * sizeof *values))));
}

/* Scaled so that outputs neither saturate nor fade, which would hide a wrong input. */
int32_t add_weights(graph_maker *maker, snug_test_shape shape, size_t taps) {
    void *weights = keep(maker, NULL, count_of(shape));
    random_bytes(&maker->seed, weights, count_of(shape));
    return add_tensor(maker, snug_test_constant(snug_test_scaled(snug_test_stored(SNUG_INT8, shape, weights),
                                                                 0.014f / sqrtf((float)taps), 0)));
}

int32_t add_operator(graph_maker *maker, const snug_operator *op, snug_draft_indices inputs, snug_test_fields options,
                     snug_test_shape shape) {
    int32_t output = add_activation(maker, shape);
    for (size_t i = 0; i < inputs.count; i++) maker->is_read[inputs.at[i]] = true;
    inputs.at = keep(maker, inputs.at, inputs.count * sizeof *inputs.at);
    if (options.count) options.at = keep(maker, options.at, options.count * sizeof *options.at);
    maker->operators[maker->operator_count++] = (snug_draft_operator){
        .op = op, .inputs = inputs, .outputs = {keep(maker, &output, sizeof output), 1}, .options = options};
    return output;
}

int32_t add_plain_reshape(graph_maker *maker, int32_t input, snug_test_shape shape) {
    return add_operator(maker, &snug_op_reshape, SNUG_INDICES(input), NO_OPTIONS, shape);
}

int32_t add_permuted(graph_maker *maker, int32_t input, const int32_t *order) {
    snug_test_shape from = shape_of(maker, input), shape = from;
    for (int32_t axis = 0; axis < shape.rank; axis++) shape.dims[axis] = from.dims[order[axis]];
    return add_operator(maker, &snug_op_transpose, SNUG_INDICES(input, add_ints(maker, SNUG_SHAPE(shape.rank), order)),
                        NO_OPTIONS, shape);
}
