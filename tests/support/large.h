/* Models that are large in one way, for finding time or memory that grows too fast. */
#ifndef SNUG_TESTS_SUPPORT_LARGE_H
#define SNUG_TESTS_SUPPORT_LARGE_H

#include "support/files.h"

typedef enum large_kind {
    LARGE_CHAIN,     /* each operator reads the last one's result */
    LARGE_READERS,   /* all operators read the input, and all results are outputs, so all are live together */
    LARGE_SKIPS,     /* the second half of a chain adds the first half's results, latest first */
    LARGE_JOIN,      /* one CONCATENATION takes the input `count` times */
    LARGE_SPLIT,     /* one UNPACK makes `count` outputs */
    LARGE_NAMES,     /* one tensor is every output, and its name has 16 bytes for each */
    LARGE_VARIABLES, /* each operator adds a variable of its own */
    LARGE_NETWORK,   /* residual 3x3 convolutions of 32 channels, each with its own 9 KB of weights */
    LARGE_KINDS
} large_kind;

const char *large_name(large_kind kind);

/* `count` is that of its operators, unless its kind says otherwise. */
block write_large_model(large_kind kind, int32_t count);

/* A LARGE_NETWORK, or a LARGE_SKIPS whose first half is convolutions, over an image of this size. */
block write_large_network(large_kind kind, int32_t count, int32_t height, int32_t width);

#endif
