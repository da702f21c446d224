#include "load/external.h"

#include "builder/bindings.h"
#include "builder/storage.h"
#include "load/stages.h"
#include "runtime/externals.h"

snug_ref snug_ref_in_base(snug_builder *builder, uint32_t base, uint32_t offset) {
    if (base < SNUG_REGION_ABSENT) return snug_make_ref(base, (int32_t)offset);
    snug_ref ref;
    snug_place *place = snug_tail_block(builder, sizeof *place, 4, SNUG_CATEGORY_STEPS, &ref);
    if (!place) return SNUG_ABSENT;
    *place = (snug_place){offset, (uint16_t)base, 0};
    return snug_make_ref(SNUG_REGION_PLACE, snug_ref_offset(ref));
}

static snug_status check_external_positions(snug_builder *builder, const char *kind, uint32_t mask, uint32_t count) {
    for (uint32_t position = count; position < SNUG_EXTERNAL_POSITIONS; position++)
        if (mask >> position & 1)
            return snug_builder_fail(builder, SNUG_ERROR_ARGUMENT, "%s %u cannot be external: the model has only %u",
                                     kind, (unsigned)position, (unsigned)count);
    return SNUG_OK;
}

/* Inputs keep their values, and so do the outputs that stay in the arena unless they are an external input. */
static bool output_needs_copy(const snug_layout *layout, const snug_extras *extras, const snug_tensor_record *records,
                              uint32_t output) {
    bool is_external = snug_is_external(layout, extras, output);
    if (snug_ref_region(records[output].data) != SNUG_REGION_HEAD) return is_external;
    /* Few tensors can be external, so the comparisons grow only with the number of outputs. */
    uint32_t others = layout->input_count + (is_external ? (uint32_t)layout->output_count : 0);
    if (!is_external && others > SNUG_EXTERNAL_POSITIONS) others = SNUG_EXTERNAL_POSITIONS;
    for (uint32_t other = 0; other < others; other++) {
        if (other == output || records[other].data != records[output].data) continue;
        if (is_external || snug_is_external(layout, extras, other)) return true;
    }
    return false;
}

snug_status snug_isolate_externals(snug_node *main, const snug_layout *layout, const snug_extras *extras) {
    snug_builder *builder = main->builder;
    SNUG_TRY(check_external_positions(builder, "input", extras->external_inputs, layout->input_count));
    SNUG_TRY(check_external_positions(builder, "output", extras->external_outputs, layout->output_count));
    snug_tensor_record *records = snug_tail_record(builder, layout->tensors_at);
    if ((extras->external_outputs & 1) && builder->options->stream_output)
        return snug_builder_fail(builder, SNUG_ERROR_ARGUMENT, "output 0 cannot be external: it is streamed");
    for (uint32_t i = 0; i < layout->input_count; i++)
        if (snug_is_external(layout, extras, i) && snug_ref_region(records[i].data) != SNUG_REGION_HEAD)
            return snug_builder_fail(builder, SNUG_ERROR_ARGUMENT,
                                     "input %u cannot be external: it is streamed, a frame, or a variable",
                                     (unsigned)i);
    for (uint32_t i = layout->input_count; i < (uint32_t)layout->input_count + layout->output_count; i++) {
        if (!output_needs_copy(layout, extras, records, i)) continue;
        snug_arg from = snug_frame_input(main, 0, records[i].index), to = from;
        to.tensor.data = NULL;
        to.tensor.is_variable = false;
        to.ref = records[i].data = snug_new_value(builder, from.tensor.bytes, SNUG_VALUE_KEPT);
        SNUG_TRY(builder->status);
        SNUG_TRY(snug_copy_tensor(main, &from, &to, 0));
    }
    return SNUG_OK;
}

static void rename_operand(const snug_builder *builder, const snug_graph *graph, snug_ref old_ref, snug_ref new_ref) {
    for (const snug_graph_step *step = graph->steps; step < graph->steps + graph->step_count; step++) {
        if (!step->record_at) continue;
        snug_step *record = snug_tail_record(builder, step->record_at);
        snug_ref *operands = (void *)(record + 1);
        for (uint32_t i = 0; i < record->operand_count; i++)
            if (operands[i] == old_ref) operands[i] = new_ref;
    }
}

/* To the planner an external tensor becomes an empty value, which still orders its steps row by row, but is never
 * given memory, made a view, or overwritten. */
snug_status snug_detach_externals(snug_builder *builder, snug_graph *graph, const snug_layout *layout,
                                  const snug_extras *extras) {
    snug_tensor_record *records = snug_tail_record(builder, layout->tensors_at);
    uint32_t base = SNUG_REGION_COUNT + (uint32_t)extras->region_count;
    for (uint32_t i = 0; i < layout->tensor_count; i++) {
        if (!snug_is_external(layout, extras, i)) continue;
        snug_ref old_ref = records[i].data, new_ref = snug_ref_in_base(builder, base++, 0);
        snug_value *value = &graph->values[snug_ref_offset(old_ref)];
        value->bytes = 0;
        value->flags |= SNUG_VALUE_PINNED;
        rename_operand(builder, graph, old_ref, new_ref);
        for (uint32_t other = 0; other < layout->tensor_count; other++)
            if (records[other].data == old_ref) records[other].data = new_ref;
    }
    return builder->status;
}
