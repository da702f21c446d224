#include "builder/lookup.h"

#include "base/text.h"
#include "builder/builder.h"
#include <snug/kernel.h>

uint32_t snug_absorbed_at(const snug_operator *op, uint32_t position) {
    if (!op) return 0;
    if (op->max_inputs == 1) return op->absorbs;
    uint32_t by_position = position == 0 ? SNUG_ABSORBS_PADDING : position <= 2 ? SNUG_ABSORBS_ENCODING : 0;
    if (position >= 1 && position <= 8) by_position |= SNUG_ABSORBS_HALVES;
    return op->absorbs & (by_position | SNUG_ABSORBS_SLICING);
}

const snug_operator *snug_find_operator(const snug_operator *const *operators, size_t count,
                                        const snug_model_operator *source) {
    for (size_t i = 0; i < count; i++) {
        const snug_operator *op = operators[i];
        if (source->code == SNUG_CODE_CUSTOM ? op->custom_name && snug_same_text(op->custom_name, source->custom_name)
                                             : op->code == source->code)
            return op;
    }
    return NULL;
}

void snug_move_node(snug_node *node, uint32_t position) {
    snug_builder *builder = node->builder;
    node->index = position;
    snug_read_operator(&builder->model, &builder->frames[builder->depth].subgraph, position, &node->source);
    node->op = snug_find_operator(builder->operators, builder->operator_count, &node->source);
    if (node->op && node->source.options_type != node->op->options) node->source.options = (snug_table){0};
}

snug_node snug_node_at(const snug_node *like, uint32_t position) {
    snug_node node = *like;
    snug_move_node(&node, position);
    return node;
}

void snug_adopt_second_options(snug_node *node) {
    snug_builder *builder = node->builder;
    node->source.options = snug_read_second_options(&builder->model, &builder->frames[builder->depth].subgraph,
                                                    node->index, node->op->options);
}

const snug_custom_operator *snug_find_custom(const snug_options *options, const char *name) {
    for (size_t i = 0; options->custom_operators && i < options->custom_operator_count; i++) {
        const snug_custom_operator *custom = options->custom_operators[i];
        if (custom && custom->name && snug_same_text(custom->name, name)) return custom;
    }
    return NULL;
}

const snug_custom_operator *snug_node_custom(const snug_node *node) {
    return node->source.code == SNUG_CODE_CUSTOM ? snug_find_custom(node->builder->options, node->source.custom_name)
                                                 : NULL;
}
