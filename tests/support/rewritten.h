/* Holds a rewritten model against the same model with every tensor kept, which no rule touches. */
#ifndef SNUG_TESTS_SUPPORT_REWRITTEN_H
#define SNUG_TESTS_SUPPORT_REWRITTEN_H

#include "support/graph_maker.h"

typedef struct rewritten_steps {
    uint32_t kept, loaded, compiled;     /* the steps of an invoke in each build */
    uint32_t kept_bytes, compiled_bytes; /* that those steps make */
} rewritten_steps;

/* Runs the model loaded and compiled, in both plans, on seeded bytes. Asserts that every output is the same each time,
 * and frees the model. */
rewritten_steps assert_rewritten_exactly(block model, uint64_t seed);

#endif
