/* Small models in a shared arena, for the tests of sharing and of managed buffers. */
#ifndef SNUG_TESTS_SUPPORT_TENANTS_H
#define SNUG_TESTS_SUPPORT_TENANTS_H

#include "support/files.h"
#include <snug/buffers.h>

/* int32[2, 3] throughout: output 0 is input 0 + input 1, and output 1 is input 0 / input 1, which fails for a 0. */
enum { PAIR_COUNT = 6, PAIR_BYTES = 4 * PAIR_COUNT };
block pair_model(void);

/* Its one input is also its output. */
block identity_model(snug_test_tensor tensor);

/* Loads the model with every input and output external. */
snug_net *load_all_external(snug_shared *shared, block model, uint32_t inputs, uint32_t outputs);

#endif
