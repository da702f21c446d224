/* A model from PyTorch starts by transposing an input of planes. Every output row needs a row of every plane, so the
 * input would stay whole until the last. Regrouped in place first, it is read from the front, and later layers can
 * overwrite it as they go. */
#include "builder/bindings.h"
#include "builder/move.h"
#include "kernels/portable/planes.h"
#include "rewrite/pattern.h"
#include <string.h>

enum { PLANAR_BATCH, PLANAR_PLANES, PLANAR_HEIGHT, PLANAR_WIDTH, PLANAR_RANK };

enum { LEAST_PLANE_HEIGHT = 8 };

static bool lists_tensor(snug_vector tensors, int32_t tensor) {
    for (uint32_t i = 0; i < tensors.count; i++)
        if (snug_int_at(tensors, i) == tensor) return true;
    return false;
}

static bool is_read_elsewhere(const snug_node *node, int32_t tensor) {
    const snug_subgraph *subgraph = &node->builder->frames[0].subgraph;
    for (uint32_t position = 0; position < subgraph->operators.count; position++) {
        snug_model_operator other;
        snug_read_operator(&node->builder->model, subgraph, position, &other);
        if (position != node->index && lists_tensor(other.inputs, tensor)) return true;
    }
    /* A tensor that is not itself the input is another name for it. */
    return lists_tensor(subgraph->outputs, tensor) || !lists_tensor(subgraph->inputs, tensor);
}

static snug_planes_params planes_of(const snug_arg *input) {
    const int32_t *dims = input->tensor.shape.dims;
    return (snug_planes_params){(uint32_t)dims[PLANAR_PLANES], (uint32_t)dims[PLANAR_HEIGHT],
                                (uint32_t)dims[PLANAR_WIDTH] * snug_element_bytes(input)};
}

/* Only the first few operators are looked at, since each costs a pass over all. */
static bool match_planar_input(snug_node *node, snug_match *match) {
    static const int32_t to_channels_last[] = {PLANAR_BATCH, PLANAR_HEIGHT, PLANAR_WIDTH, PLANAR_PLANES};
    (void)match;
    const snug_builder *builder = node->builder;
    int32_t order[PLANAR_RANK];
    if (node->source.code != SNUG_CODE_TRANSPOSE || node->for_speed || builder->has_external_tensors ||
        builder->depth || node->index >= SNUG_READER_WINDOW || !snug_peek_ints(node, 1, PLANAR_RANK, order) ||
        memcmp(order, to_channels_last, sizeof order) != 0)
        return false;
    snug_arg input = snug_node_input(node, 0);
    const snug_value *value = snug_value_of(builder, input.ref);
    if (!value || value->flags != SNUG_VALUE_INPUT || input.tensor.shape.rank != PLANAR_RANK ||
        input.tensor.shape.dims[PLANAR_BATCH] != 1)
        return false;
    snug_planes_params params = planes_of(&input);
    return params.planes > 1 && params.height >= LEAST_PLANE_HEIGHT && snug_planes_are_worth_regrouping(&params) &&
           !is_read_elsewhere(node, input.index);
}

static snug_status emit_planar_input(snug_node *node, const snug_match *match) {
    (void)match;
    snug_arg image = snug_node_input(node, 0);
    snug_planes_params params = planes_of(&image);
    snug_ref planar = image.ref, regrouped = snug_new_value(node->builder, image.tensor.bytes, 0);
    SNUG_TRY(snug_node_status(node));
    snug_begin_step(node, SNUG_KERNEL(snug_interleave_planes), 1);
    image.ref = regrouped;
    snug_write_rows(node, &image);
    image.ref = planar;
    snug_read_rows(node, &image);
    SNUG_TRY(snug_end_step(node, &params, sizeof params, SNUG_IN_PLACE));

    int32_t planes = (int32_t)params.planes, height = (int32_t)params.height;
    int32_t width = image.tensor.shape.dims[PLANAR_WIDTH];
    image.ref = regrouped;
    image.rows = params.height;
    image.tensor.shape = (snug_shape){PLANAR_RANK, {1, height, planes, width}};
    snug_walk walk = {.rank = 3,
                      .axes = {{params.height, planes * width}, {(uint32_t)width, 1}, {params.planes, width}}};
    return snug_emit_walk(node, &image, &walk, 0, &(snug_shape){PLANAR_RANK, {1, height, width, planes}});
}

const snug_rule snug_rule_planar_input = {
    .id = SNUG_RULE_ID(planar_input), .match = match_planar_input, .emit = emit_planar_input};
