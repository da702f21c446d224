/* A streaming model keeps each layer's recent inputs in a resource variable, in one of two ways:
 *
 *     window = CONCATENATION(READ_VARIABLE(v), fresh);  ASSIGN_VARIABLE(v, STRIDED_SLICE(window, its end))
 *     window = CONCATENATION(STRIDED_SLICE(READ_VARIABLE(v), its end), fresh);  ASSIGN_VARIABLE(v, window)
 *
 * The four become one step at the assignment, which shifts the variable in place. In the second way the window is then
 * the variable itself, and takes no memory of its own. The first way only saves steps, so it is claimed for small
 * windows of loaded models alone. */
#ifndef SNUG_OPS_CONTROL_DELAY_LINE_H
#define SNUG_OPS_CONTROL_DELAY_LINE_H

#include "builder/node.h"

/* If this READ_VARIABLE of the variable called `name` starts a delay line, has the slice and the concatenation skipped
 * and returns the concatenation's position. Otherwise returns 0. */
uint32_t snug_claim_delay_line(snug_node *read, const char *name);

/* Does the work of the line's ASSIGN_VARIABLE, and of the rest. */
snug_status snug_emit_delay_line(snug_node *assign, uint32_t join_at, snug_ref state, uint32_t state_bytes);

#endif
