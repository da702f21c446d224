/* Small random shapes, and positions in them, for checking operators against their definitions. */
#ifndef SNUG_TESTS_SUPPORT_SHAPES_H
#define SNUG_TESTS_SUPPORT_SHAPES_H

#include "support/random.h"
#include <snug/testing.h>

/* A tensor of rank 1. */
#define LIST(element, ...) SNUG_TENSOR(element, SNUG_SHAPE((int32_t)SNUG_COUNT_OF(element, __VA_ARGS__)), __VA_ARGS__)

/* A test of an operator with one output and no options. */
#define NODE(name, output, ...) \
    (&(snug_test){.op = &snug_op_##name, .inputs = SNUG_TENSORS(__VA_ARGS__), .outputs = SNUG_TENSORS(output)})

enum { RANDOM_SHAPE_RANK = 6, RANDOM_SHAPE_EXTENT = 3, RANDOM_SHAPE_ELEMENTS = 729 };

static inline snug_test_shape random_shape(uint64_t *seed) {
    snug_test_shape shape = {.rank = random_between(seed, 1, RANDOM_SHAPE_RANK)};
    for (int32_t axis = 0; axis < shape.rank; axis++) shape.dims[axis] = random_between(seed, 1, RANDOM_SHAPE_EXTENT);
    return shape;
}

static inline int32_t shape_elements(const snug_test_shape *shape) {
    int32_t count = 1;
    for (int32_t axis = 0; axis < shape->rank; axis++) count *= shape->dims[axis];
    return count;
}

/* Where an element of `whole` falls in `part`, which has the same last axes except that some of them are 1. */
static inline int32_t position_in_part(const snug_test_shape *whole, const snug_test_shape *part, int32_t position) {
    int32_t found = 0, stride = 1;
    for (int32_t back = 1; back <= part->rank; back++) {
        int32_t extent = part->dims[part->rank - back];
        found += position % whole->dims[whole->rank - back] % extent * stride;
        position /= whole->dims[whole->rank - back];
        stride *= extent;
    }
    return found;
}

#endif
