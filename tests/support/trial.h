/* Loads and runs untrusted bytes as a device would, and aborts if Snug breaks a promise. */
#ifndef SNUG_TESTS_SUPPORT_TRIAL_H
#define SNUG_TESTS_SUPPORT_TRIAL_H

#include <snug/snug.h>

typedef struct trial_result {
    snug_error error; /* of the load */
    bool invoked;
    bool shared; /* it ran in a shared arena too */
    snug_status invoke_status;
} trial_result;

/* `choices` picks the options, the target and the input values; 0 is a plain load and invoke. A model that needs more
 * than `arena_cap` is planned but not run. */
trial_result try_model(const uint8_t *bytes, size_t size, uint32_t choices, size_t arena_cap);

/* A fuzzer's case is a model followed by its choices. */
void try_fuzz_case(const uint8_t *bytes, size_t size);

#endif
