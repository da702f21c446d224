/* Runs a custom operator's hooks. The loader and a compiled program's start set a node up through the same code. */
#ifndef SNUG_RUNTIME_CONTEXT_H
#define SNUG_RUNTIME_CONTEXT_H

#include "runtime/net.h"
#include <snug/arena.h>
#include <snug/kernel.h>

enum { SNUG_CUSTOM_INPUTS, SNUG_CUSTOM_OUTPUTS, SNUG_CUSTOM_INTERMEDIATES, SNUG_CUSTOM_ROLES };
enum { SNUG_OMITTED_TENSOR = 0xffff }; /* as a record's index */

/* A node's constant description, in the tables. */
typedef struct snug_custom_node {
    snug_ref options;
    uint32_t options_bytes;
    uint16_t operator_index;
    uint16_t counts[SNUG_CUSTOM_ROLES];
    snug_tensor_record tensors[]; /* role after role; only a constant's has its data */
} snug_custom_node;

/* What a node's init and prepare resolved. A reset leaves it alone. */
typedef struct snug_custom_state {
    uint32_t scratch_sizes[SNUG_MAX_SCRATCH_BUFFERS];
    uint32_t scratch_count;
    uint32_t scratch_gap;                       /* guard bytes between its buffers */
    uint32_t persistent_bytes, temporary_bytes; /* what they took, with padding */
    const snug_custom_operator *custom;
    void *data;
} snug_custom_state;

/* The room for it, which is the same whether pointers take 4 bytes or 8. */
enum { SNUG_CUSTOM_STATE_BYTES = 80 };

/* The operands of every custom step. An invoke's go on with one for each input and each output. */
enum { SNUG_CUSTOM_STATE, SNUG_CUSTOM_NODE, SNUG_CUSTOM_SCRATCH, SNUG_CUSTOM_TENSORS };

/* The start step's parameters. Its persistent bytes follow the node's state, and its scratch holds the temporaries. */
typedef struct snug_custom_start {
    snug_reservation reserved;
    uint32_t scratch_gap;
} snug_custom_start;

/* Where scratch buffer `index` starts in the step's scratch. */
uint32_t snug_custom_scratch_offset(const snug_custom_state *state, uint32_t index);

/* What the node has asked for. */
snug_reservation snug_custom_needs(const snug_custom_state *state);

/* Runs init and prepare of `state->custom`, which allocate from `arena`, and leaves it without temporaries.
 * A failure's message is appended to `error`'s. */
snug_status snug_set_up_custom(const snug_net *net, const snug_custom_node *node, snug_custom_state *state,
                               snug_arena *arena, snug_error *error);

/* A compiled program's kernel for the start step is a wrapper that passes the user's operator to this. */
snug_status snug_start_custom(const snug_call *call, const snug_custom_operator *custom);
snug_kernel snug_invoke_custom, snug_reset_custom;

#endif
