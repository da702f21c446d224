#include "builder/heads.h"

#ifdef SNUG_ALL_TARGETS

#include "builder/bindings.h"
#include "kernels/portable/planes.h"

bool snug_split_heads_in_place(snug_node *node, const snug_arg *input, const snug_arg *output,
                               const snug_strided_params *copy) {
    const snug_builder *builder = node->builder;
    snug_planes_params params = {copy->axes[0].extent, copy->axes[1].extent, copy->block_bytes};
    if (!node->compiled || node->for_speed || builder->keeps_every_tensor || !snug_value_of(builder, input->ref) ||
        input->index < 0 || snug_own_binding(node, input->index)->reads != 1 || output->ref != SNUG_ABSENT ||
        output->index < 0 || output->tensor.bytes != input->tensor.bytes || copy->start ||
        copy->axes[1].stride != (int32_t)params.row_bytes ||
        copy->axes[0].stride != (int32_t)(params.row_bytes * params.height) || params.planes <= params.height ||
        !snug_planes_are_worth_regrouping(&params))
        return false;
    snug_begin_step(node, SNUG_KERNEL(snug_interleave_planes), 1);
    snug_write_rows(node, output);
    snug_read_rows(node, input);
    if (snug_end_step(node, &params, sizeof params, SNUG_IN_PLACE) != SNUG_OK) return true;
    /* It is made all at once, so its readers may divide it as they like. */
    snug_value_of(builder, snug_own_binding(node, output->index)->ref)->rows = 0;
    return true;
}

#endif
