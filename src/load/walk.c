/* Prepares operators in the model's order, following calls into subgraphs without recursion. */
#include "builder/bindings.h"
#include "builder/frames.h"
#include "builder/lookup.h"
#include "load/stages.h"
#include "model/options.h"
#include "rewrite/rewrite.h"

/* A result that is computed at load stays in the tables for good: in RAM when loaded, in flash when compiled. */
enum { LOADED_FOLD_BYTES = 64, COMPILED_FOLD_BYTES = 1024 };

static snug_status check_arity(snug_node *node) {
    const snug_operator *op = node->op;
    uint32_t inputs = snug_input_total(node), outputs = snug_output_total(node);
    SNUG_REQUIRE(node, inputs >= op->min_inputs, "it has %u inputs; expected at least %d", (unsigned)inputs,
                 op->min_inputs);
    SNUG_REQUIRE(node, op->max_inputs == SNUG_ANY_NUMBER || inputs <= op->max_inputs,
                 "it has %u inputs; expected at most %d", (unsigned)inputs, op->max_inputs);
    SNUG_REQUIRE(node, op->outputs == SNUG_ANY_NUMBER || outputs == op->outputs, "it has %u outputs; expected %d",
                 (unsigned)outputs, op->outputs);
    for (uint32_t i = 0; i < op->min_inputs; i++)
        SNUG_REQUIRE(node, snug_int_at(node->source.inputs, i) >= 0, "its input %u is omitted but required",
                     (unsigned)i);
    return SNUG_OK;
}

/* The operator is read again, since a node has no options if Snug reads none of them. */
static SNUG_OWN_FRAME snug_status check_options(snug_node *node) {
    snug_builder *builder = node->builder;
    snug_model_operator source;
    snug_read_operator(&builder->model, &builder->frames[builder->depth].subgraph, node->index, &source);
    int32_t slot = snug_unknown_option(&source);
    SNUG_SUPPORT(node, slot < 0, "its option %d is newer than this release", (int)slot);
    return SNUG_OK;
}

static SNUG_OWN_FRAME bool is_worth_folding(snug_node *node) {
    const snug_builder *builder = node->builder;
    if (node->op->stateful || node->op->shape_only) return false;
    uint64_t input_bytes = 0, output_bytes = 0;
    for (uint32_t i = 0; i < snug_input_total(node); i++) {
        int32_t tensor = snug_int_at(node->source.inputs, i);
        if (tensor < 0) continue;
        const snug_binding *binding = snug_binding_of(builder, builder->depth, tensor);
        if (binding->kind == SNUG_BOUND && snug_ref_region(binding->ref) == SNUG_REGION_HEAD) return false;
        snug_arg input = snug_node_input(node, i);
        if (!input.tensor.data) return false;
        input_bytes += input.tensor.data_bytes;
    }
    for (uint32_t i = 0; i < snug_output_total(node); i++) output_bytes += snug_node_output(node, i).tensor.bytes;
    if (!builder->compiled) return output_bytes <= LOADED_FOLD_BYTES;
    return output_bytes <= COMPILED_FOLD_BYTES || output_bytes <= input_bytes;
}

/* Leaves `folding` for its caller to clear, so that its frame is gone while the node is prepared. */
static snug_status prepare_builtin(snug_node *node, const snug_rule_set *rules) {
    snug_builder *builder = node->builder;
    builder->folding = is_worth_folding(node);
    if (builder->folding) node->backend = SNUG_PORTABLE;
    return builder->status == SNUG_OK ? snug_rewrite_or_prepare(node, rules) : builder->status;
}

static snug_status prepare_node(snug_node *node, const snug_rule_set *rules, snug_custom_preparer *prepare_custom) {
    snug_builder *builder = node->builder;
    const snug_custom_operator *custom = prepare_custom ? snug_node_custom(node) : NULL;
    if (!snug_node_is_needed(node)) return SNUG_OK;
    if (!custom && !node->op) return snug_refuse_missing_operators(builder);
    snug_status status;
    if (custom) {
        status = prepare_custom(node, custom);
    } else {
        SNUG_TRY(check_arity(node));
        SNUG_TRY(check_options(node));
        status = node->op->convert ? node->op->convert(node, rules, prepare_builtin) : prepare_builtin(node, rules);
        builder->folding = false;
    }
    if (status != SNUG_OK || builder->model.file.damaged) snug_refuse(node, status, "%s", snug_status_text(status));
    return builder->status;
}

static SNUG_OWN_FRAME snug_status install_decompressor(const snug_node *like) {
    snug_node main = *like;
    snug_builder *builder = main.builder;
    main.source.custom_name = SNUG_DECODE_NAME;
    const snug_operator *decode = snug_find_operator(builder->operators, builder->operator_count, &main.source);
    return decode
               ? decode->prepare(&main)
               : snug_builder_fail(builder, SNUG_ERROR_MISSING_OPERATOR, "compressed tensors need " SNUG_DECODE_NAME);
}

void snug_make_main_node(snug_node *node, snug_builder *builder, snug_backend_id backend, bool for_speed) {
    *node = (snug_node){.source = {.code = SNUG_CODE_CUSTOM, .custom_name = ""},
                        .backend = backend,
                        .compiled = builder->compiled,
                        .for_speed = for_speed,
                        .index = SNUG_NONE,
                        .builder = builder};
}

snug_status snug_prepare_operators(snug_node *main, snug_custom_preparer *prepare_custom) {
    snug_builder *builder = main->builder;
    snug_backend_id backend = main->backend;
    bool for_speed = main->for_speed;
    snug_rule_set rules = snug_choose_rules(builder);
    if (builder->model.compression.count) SNUG_TRY(install_decompressor(main));
    for (;;) {
        if (builder->decompressor) SNUG_TRY(builder->decompressor->supply(main));
        snug_frame *frame = &builder->frames[builder->depth];
        if (frame->position == frame->subgraph.operators.count) {
            if (!builder->depth) return SNUG_OK;
            builder->frames[--builder->depth].stage++;
            continue;
        }
        snug_move_node(main, frame->position);
        SNUG_TRY(prepare_node(main, &rules, prepare_custom));
        snug_make_main_node(main, builder, backend, for_speed);
        if (builder->entering) {
            builder->entering = false;
            builder->depth++;
            snug_trace_demands(main);
        } else {
            frame->position++;
            frame->stage = 0;
        }
    }
}
