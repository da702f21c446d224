/* Emits a step: a kernel, its parameters, its operands in order, and the memory traits that are true of it.
 *
 *     snug_begin_step(node, SNUG_KERNEL(snug_negate_f32), input.rows);
 *     snug_write_rows(node, &output);
 *     snug_read_rows(node, &input);
 *     return snug_end_step(node, &params, sizeof params, SNUG_IN_PLACE);
 *
 * A step that declares nothing (one row, whole operands, no traits) is always right, and gets separate buffers.
 * A step whose outputs nothing reads is dropped, and one whose inputs are small constants is run at once. */
#ifndef SNUG_BUILDER_STEP_H
#define SNUG_BUILDER_STEP_H

#include "builder/kernel_id.h"
#include "builder/node.h"
#include "plan/reach.h"

enum { SNUG_MAX_ROWS = 0xffff };

/* Traits. */
enum {
    /* The output may lie exactly on any input of its own size that is read row for row. */
    SNUG_IN_PLACE = 1,
    /* The output is its inputs' bytes end to end. The planner may have them made there: then the kernel still runs,
     * and must skip any input that is already at its destination. */
    SNUG_JOINS = 2,
    /* The step runs when the net starts, or at every reset (and so also after the start), and not in an invoke.
     * Its operands are constants, tables, state and scratch. */
    SNUG_AT_START = 4,
    SNUG_AT_RESET = 8,
    /* It finds every row of an input that it reads through a reach with snug_row, and assumes nothing of how they lie.
     * That lets the rings of a fused group share a pool, which saves about a third of them. */
    SNUG_FINDS_EACH_ROW = 256,
    /* Setting up a call costs as much as several rows do, so a little RAM is better spent on larger batches. */
    SNUG_HAS_DEAR_CALLS = 512,
};

/* The most rows, up to `rows`, that divide both `rows` and `count`. */
uint32_t snug_common_rows(uint32_t rows, uint32_t count);

/* `rows` is what the kernel's row range counts: rows of its output or, if it accumulates, of its input. */
void snug_begin_step(snug_node *node, snug_kernel_id kernel, uint32_t rows);

/* Each of these adds one operand. A step that writes by rows writes only that one tensor. */
void snug_write_rows(snug_node *node, const snug_arg *output); /* row for row */
void snug_write(snug_node *node, const snug_arg *output);      /* whole; complete only after the last row */
void snug_read_rows(snug_node *node, const snug_arg *input);   /* row for row */
void snug_read_reach(snug_node *node, const snug_arg *input, uint32_t input_rows, snug_reach reach);
void snug_read(snug_node *node, const snug_arg *input);      /* whole; an omitted input is an absent operand */
void snug_update(snug_node *node, const snug_arg *variable); /* reads and writes a variable tensor */
void snug_use(snug_node *node, snug_ref ref);                /* a table, model bytes, state or SNUG_ABSENT */
void snug_use_scratch(snug_node *node, uint64_t bytes);      /* at most one to a step; absent for 0 bytes */

/* Memory that lasts from the step's first call to its last, such as the sums of a step that accumulates. It is absent
 * when the plan runs all rows in one call, so the kernel must manage without it then. At most one to a step. */
void snug_use_carry(snug_node *node, uint64_t bytes);

/* The step only copies its one activation input's bytes from this offset on, so the planner may drop it and let the
 * output be a view of them. */
void snug_declare_slice(snug_node *node, uint32_t byte_offset);

/* Keeps the open step, and in order among all steps that say this. */
void snug_declare_effects(snug_node *node);

/* Makes the output a view of the input's bytes from this offset on, without any step, where that is sure to pay.
 * If it returns false, emit the step. */
bool snug_forward_slice(snug_node *node, const snug_arg *input, const snug_arg *output, uint32_t byte_offset);

/* Copies the parameters, whose padding must be zeroed or absent, and returns the node's status. */
snug_status snug_end_step(snug_node *node, const void *params, uint32_t params_bytes, uint32_t traits);

/* A step that copies one tensor into another of its size. `traits` may include SNUG_STEP_ flags. */
snug_status snug_copy_tensor(snug_node *node, const snug_arg *from, const snug_arg *to, uint32_t traits);

/* The output is the input's bytes under another shape. They must be of one size. It seldom needs a step. */
snug_status snug_forward(snug_node *node, const snug_arg *input, const snug_arg *output);

#endif
