/* What the kit needs to know of a test's tensors. */
#ifndef SNUG_TESTING_TENSORS_H
#define SNUG_TESTING_TENSORS_H

#include <snug/testing.h>

static inline bool snug_test_has_values(const snug_test_tensor *tensor) { return tensor->stored || tensor->real; }

/* False if reading the tensor's shape, scales or values would stray outside them. */
bool snug_test_is_sound(const snug_test_tensor *tensor);

uint32_t snug_test_channel_count(const snug_test_tensor *tensor); /* how many scales it has */

/* Compares `actual` with the tensor's shape and values, which it stores in `room`. Describes the first difference. */
bool snug_test_compare(const snug_test_tensor *expected, const snug_tensor *actual, void *room, size_t position,
                       snug_error *error);

#endif
