/* Memory that outlives loading: tables, state, and copies of the model's constants. Operators mostly need only the part
 * that is in node.h. */
#ifndef SNUG_BUILDER_STORAGE_H
#define SNUG_BUILDER_STORAGE_H

#include "builder/builder.h"

/* A zeroed block in the tail, or NULL. `ref` may be NULL. */
void *snug_tail_block(snug_builder *builder, uint64_t bytes, uint32_t alignment, snug_category category, snug_ref *ref);

/* 16-aligned state that is zeroed at the start and that a reset leaves alone. Steps on it are not ordered. */
snug_ref snug_new_lasting_state(snug_node *node, uint64_t bytes);

/* State for a quantized or plain tensor, which resets to its zero point. */
snug_ref snug_new_variable(snug_node *node, const snug_model_tensor *tensor, int32_t tensor_index);

/* Describes an argument for use at run time. `data` is left absent: pass the argument as an operand. */
snug_status snug_record_tensor(snug_node *node, const snug_arg *arg, snug_tensor_record *record);

#endif
