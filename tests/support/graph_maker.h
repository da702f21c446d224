/* Builds a seeded model, one operator after another. */
#ifndef SNUG_TESTS_SUPPORT_GRAPH_MAKER_H
#define SNUG_TESTS_SUPPORT_GRAPH_MAKER_H

#include "support/files.h"

#define IMAGE_SCALE 0.05f
#define IMAGE_ZERO (-3)

#define NO_OPTIONS ((snug_test_fields){0})
#define OPTION snug_test_option

typedef struct graph_maker {
    uint64_t seed;
    snug_test_tensor *tensors;
    snug_draft_operator *operators;
    bool *is_read;
    int32_t *images; /* the tensors that later operators may read */
    uint32_t tensor_count, operator_count, image_count;
    uint8_t *memory, *first_memory; /* for everything that the draft points to */
} graph_maker;

/* `room` is the most operators that it will get. Closing writes the model, and frees the maker's memory. */
graph_maker open_maker(uint64_t seed, size_t room);
block close_maker(graph_maker *maker, snug_draft_indices inputs, snug_draft_indices outputs);

int32_t pick(graph_maker *maker, int32_t low, int32_t high); /* both ends are included */

/* A copy that lasts as long as the maker, or zeros if `data` is NULL. */
void *keep(graph_maker *maker, const void *data, size_t bytes);

size_t count_of(snug_test_shape shape);
static inline snug_test_shape shape_of(const graph_maker *maker, int32_t tensor) {
    return maker->tensors[tensor].shape;
}

/* Each returns a new tensor. Activations, and operators' outputs, are int8 with IMAGE_SCALE and IMAGE_ZERO. */
int32_t add_tensor(graph_maker *maker, snug_test_tensor tensor);
int32_t add_activation(graph_maker *maker, snug_test_shape shape);
int32_t add_ints(graph_maker *maker, snug_test_shape shape, const int32_t *values);
int32_t add_weights(graph_maker *maker, snug_test_shape shape, size_t taps);
int32_t add_operator(graph_maker *maker, const snug_operator *op, snug_draft_indices inputs, snug_test_fields options,
                     snug_test_shape shape);
int32_t add_plain_reshape(graph_maker *maker, int32_t input, snug_test_shape shape);
int32_t add_permuted(graph_maker *maker, int32_t input, const int32_t *order);

#endif
