/* Builds a compiled model for an emulated board, and measures it there. */
#ifndef SNUG_TOOLS_BENCH_BOARD_H
#define SNUG_TOOLS_BENCH_BOARD_H

#include "emit/emit.h"
#include "support/json.h"

bool has_board(const char *target);
bool has_cycle_estimates(const char *target);

/* The model must be named "net". The result has instructions, stack_bytes, arena_bytes, flash_bytes and layers.
 * Where the target has a timing model it also has cycles, or else no_cycles_because. */
bool measure_on_board(const compiled_model *model, json_t **result);

#endif
