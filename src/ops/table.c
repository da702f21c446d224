#include "load/load.h"
#include <snug/operators.h>
#include <string.h>

/* Weak while families are still being written: a row whose operator does not exist yet is NULL. */
#define WEAK(name) extern const snug_operator snug_op_##name __attribute__((weak));
SNUG_OPERATORS(WEAK)

#define ROW(name) &snug_op_##name,
const snug_operator *const snug_all_operators[] = {SNUG_OPERATORS(ROW)};
const size_t snug_all_operator_count = sizeof snug_all_operators / sizeof *snug_all_operators;
