/* Every built-in operator. Only a program that calls snug_load links this file, and through it all of them. */
#include "load/load.h"
#include <snug/operators.h>

#define OPERATOR_ROW(name) &snug_op_##name,
const snug_operator *const snug_all_operators[] = {SNUG_OPERATORS(OPERATOR_ROW)};
const size_t snug_all_operator_count = sizeof snug_all_operators / sizeof(const snug_operator *);

snug_status snug_load(const void *model, size_t model_bytes, const snug_options *options, void *arena,
                      size_t arena_bytes, snug_net **net) {
    return snug_load_with(snug_all_operators, snug_all_operator_count, model, model_bytes, options, arena, arena_bytes,
                          net);
}
