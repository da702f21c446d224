#include "builder/custom.h"

#include "builder/bindings.h"
#include "builder/storage.h"
#include "runtime/context.h"
#include <string.h>

static snug_status invoke_reserved(snug_context *context) {
    return snug_context_fail(context, "memory is reserved for it, but its code is not in this program");
}

static uint32_t reserved_bytes(uint32_t bytes) { return bytes > SNUG_MAX_BYTES ? SNUG_MAX_BYTES : snug_align(bytes); }

snug_reserved_operator snug_reserve_operator(const char *name, const char *symbol, snug_reservation reserved) {
    return (snug_reserved_operator){.custom = {.name = name, .invoke = invoke_reserved},
                                    .reserved = {reserved_bytes(reserved.persistent_bytes),
                                                 reserved_bytes(reserved.scratch_bytes),
                                                 reserved_bytes(reserved.temporary_bytes)},
                                    .symbol = symbol};
}

/* The operands that all of a node's steps share. */
typedef struct custom_draft {
    const snug_custom_node *description;
    snug_ref state, description_ref;
    snug_reservation needs;
} custom_draft;

static void record_custom_tensor(snug_node *node, snug_arg arg, snug_tensor_record *record) {
    record->index = SNUG_OMITTED_TENSOR;
    if (arg.present && snug_record_tensor(node, &arg, record) == SNUG_OK)
        record->data = snug_model_bytes(node, arg.tensor.data, arg.tensor.bytes);
}

static snug_status describe_custom_node(snug_node *node, custom_draft *draft) {
    const snug_model_operator *source = &node->source;
    uint64_t total = (uint64_t)source->inputs.count + source->outputs.count + source->intermediates.count;
    snug_custom_node *description =
        snug_tail_block(node->builder, sizeof *description + total * sizeof(snug_tensor_record), 4,
                        SNUG_CATEGORY_TENSORS, &draft->description_ref);
    if (!description) return snug_node_status(node);
    snug_vector options = source->custom_options;
    *description =
        (snug_custom_node){.options = options.count ? snug_model_bytes(node, options.data, options.count) : SNUG_ABSENT,
                           .options_bytes = options.count,
                           .operator_index = (uint16_t)node->index,
                           .counts = {(uint16_t)source->inputs.count, (uint16_t)source->outputs.count,
                                      (uint16_t)source->intermediates.count}};
    snug_tensor_record *record = description->tensors;
    for (uint32_t i = 0; i < source->inputs.count; i++) record_custom_tensor(node, snug_node_input(node, i), record++);
    for (uint32_t i = 0; i < source->outputs.count; i++)
        record_custom_tensor(node, snug_node_output(node, i), record++);
    for (uint32_t i = 0; i < source->intermediates.count; i++)
        record_custom_tensor(node, snug_node_intermediate(node, i), record++);
    draft->description = description;
    return snug_node_status(node);
}

static void begin_custom_step(snug_node *node, snug_kernel_id kernel, const custom_draft *draft,
                              uint64_t scratch_bytes) {
    snug_begin_step(node, kernel, 1);
    snug_use(node, draft->state);
    snug_use(node, draft->description_ref);
    snug_use_scratch(node, scratch_bytes);
}

static snug_status run_custom_set_up(snug_node *node, snug_custom_state *state, custom_draft *draft) {
    snug_builder *builder = node->builder;
    /* The net does not exist yet. This one locates the constants, which are all that the hooks can see. */
    snug_program program = {
        .tables = builder->arena->tail_end, .model = builder->model.file.bytes, .layout = &(snug_layout){0}};
    snug_net net = {.program = &program, .external_context = builder->options->external_context};
    snug_error detail = {0};
    snug_status status = snug_set_up_custom(&net, draft->description, state, builder->arena, &detail);
    draft->needs = snug_custom_needs(state);
    if (status == SNUG_ERROR_ARENA) return snug_out_of_arena(builder);
    return status == SNUG_OK ? status : snug_refuse(node, status, "%s", detail.message);
}

/* Takes from the arena what the real hooks will on the device, so that the size reported for it is exact. */
static snug_status imitate_custom_set_up(snug_builder *builder, snug_reservation needs) {
    if (needs.persistent_bytes)
        snug_tail_block(builder, needs.persistent_bytes, SNUG_ALIGNMENT, SNUG_CATEGORY_PERSISTENT, NULL);
    size_t mark = snug_arena_mark(builder->arena);
    if (needs.temporary_bytes && !snug_arena_push(builder->arena, needs.temporary_bytes)) snug_out_of_arena(builder);
    snug_arena_pop(builder->arena, mark);
    return builder->status;
}

static snug_status set_up_loaded_custom(snug_node *node, const snug_custom_operator *custom,
                                        const snug_reserved_operator *stand_in, custom_draft *draft) {
    snug_builder *builder = node->builder;
    snug_custom_state *state =
        snug_tail_block(builder, SNUG_CUSTOM_STATE_BYTES, SNUG_ALIGNMENT, SNUG_CATEGORY_STEPS, &draft->state);
    if (!state) return builder->status;
    state->custom = custom;
    state->scratch_gap = snug_align(builder->guard_bytes);
    return stand_in ? imitate_custom_set_up(builder, draft->needs) : run_custom_set_up(node, state, draft);
}

static snug_status set_up_compiled_custom(snug_node *node, const snug_reserved_operator *stand_in,
                                          custom_draft *draft) {
    SNUG_SUPPORT(node, stand_in, "to be compiled it needs a C symbol and a reservation");
    snug_kernel_id kernel = {.run = stand_in->start};
#ifdef SNUG_ALL_TARGETS
    kernel.name = stand_in->symbol;
#endif
    snug_custom_start params = {draft->needs, snug_align(node->builder->guard_bytes)};
    draft->state = snug_new_lasting_state(node, (uint64_t)SNUG_CUSTOM_STATE_BYTES + draft->needs.persistent_bytes);
    begin_custom_step(node, kernel, draft, draft->needs.temporary_bytes);
    return snug_end_step(node, &params, sizeof params, SNUG_AT_START);
}

/* A slice may lie anywhere in its source, but a custom operator is promised inputs that are 16-aligned. */
static SNUG_OWN_FRAME void align_custom_inputs(snug_node *node) {
    for (uint32_t i = 0; i < snug_input_total(node); i++) {
        snug_arg input;
        snug_fetch_input(node, i, &input);
        const snug_value *value = input.present ? snug_value_of(node->builder, input.ref) : NULL;
        if (!value || !value->is_slice || value->view_offset % SNUG_ALIGNMENT == 0) continue;
        snug_arg copy = snug_new_temporary(node, input.tensor.type, &input.tensor.shape);
        snug_copy_tensor(node, &input, &copy, 0);
        snug_own_binding(node, input.index)->ref = copy.ref;
    }
}

static snug_status emit_custom_invoke(snug_node *node, const custom_draft *draft) {
    uint64_t gaps = (uint64_t)snug_align(node->builder->guard_bytes) * SNUG_MAX_SCRATCH_BUFFERS;
    begin_custom_step(node, SNUG_KERNEL(snug_invoke_custom), draft, draft->needs.scratch_bytes + gaps);
    for (uint32_t i = 0; i < snug_input_total(node); i++) {
        snug_arg input = snug_node_input(node, i);
        snug_read(node, &input);
    }
    for (uint32_t i = 0; i < snug_output_total(node); i++) {
        snug_arg output = snug_node_output(node, i);
        snug_write(node, &output);
    }
    snug_declare_effects(node);
    return snug_end_step(node, NULL, 0, 0);
}

snug_status snug_prepare_custom(snug_node *node, const snug_custom_operator *custom) {
    static const snug_operator any_custom = {.code = SNUG_CODE_CUSTOM, .stateful = true};
    node->op = &any_custom;
    const snug_reserved_operator *stand_in = custom->invoke == invoke_reserved ? (const void *)custom : NULL;
    custom_draft draft = {0};
    if (stand_in) draft.needs = stand_in->reserved;
    SNUG_TRY(describe_custom_node(node, &draft));
    SNUG_TRY(node->compiled ? set_up_compiled_custom(node, stand_in, &draft)
                            : set_up_loaded_custom(node, custom, stand_in, &draft));
    begin_custom_step(node, SNUG_KERNEL(snug_reset_custom), &draft, 0);
    SNUG_TRY(snug_end_step(node, NULL, 0, SNUG_AT_RESET));
    align_custom_inputs(node);
    return emit_custom_invoke(node, &draft);
}
