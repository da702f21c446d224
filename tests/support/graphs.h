/* Seeded random models of int8 images: chains, skips, joins, slices and tails, which is what traps a memory planner. */
#ifndef SNUG_TESTS_SUPPORT_GRAPHS_H
#define SNUG_TESTS_SUPPORT_GRAPHS_H

#include "support/files.h"

/* A model of about `operators` operators. */
block random_graph(uint64_t seed, uint32_t operators);

/* The same over a signal of some hundreds of samples. */
block random_signal_graph(uint64_t seed, uint32_t operators);

/* The same with squeeze-and-excite after every other layer. */
block random_gated_graph(uint64_t seed, uint32_t operators);

/* The same with inputs of planes, which are transposed first. */
block random_planar_graph(uint64_t seed, uint32_t operators);

/* The same over some dozens of moments, with layers that a sliding window must follow, or must see that it cannot. */
block random_sliding_graph(uint64_t seed, uint32_t operators);

#endif
