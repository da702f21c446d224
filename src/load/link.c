/* Writes a plan into a program: offsets into the operands, then the groups and the schedule. */
#include "builder/storage.h"
#include "load/stages.h"

static snug_ref head_ref(uint32_t offset) { return snug_make_ref(SNUG_REGION_HEAD, (int32_t)offset); }

static bool is_pooled(const snug_value *root) { return root->flags & SNUG_VALUE_POOLED; }

/* Gives each ring a snug_place, and returns where they start. */
static int32_t write_rings(snug_builder *builder, snug_graph *graph) {
    uint32_t plain_bytes = 0, bytes = 0;
    for (uint32_t i = 0; i < graph->value_count; i++) {
        bytes += snug_place_bytes(&graph->values[i]);
        if (!is_pooled(&graph->values[i])) plain_bytes += snug_place_bytes(&graph->values[i]);
    }
    snug_ref ref = 0;
    uint8_t *places = bytes ? snug_tail_block(builder, bytes, 4, SNUG_CATEGORY_STEPS, &ref) : NULL;
    if (!places) return 0;
    for (uint32_t i = 0, at = plain_bytes; i < graph->value_count; i++) {
        snug_value *root = &graph->values[i];
        if (!is_pooled(root)) continue;
        snug_place *place = (void *)(places + at);
        *place = (snug_place){snug_pool_offset(graph, snug_group_holding(graph, root->first)), SNUG_REGION_HEAD,
                              SNUG_POOLED};
        *(uint16_t *)(void *)(place + 1) = root->rows;
        root->place_at = at;
        at += snug_place_bytes(root);
    }
    for (uint32_t group = 1; group <= graph->step_count; group = graph->slots[group].group_end)
        if (graph->slots[group].pool_units && snug_write_pool(graph, builder->arena, group, places) != SNUG_OK)
            snug_out_of_arena(builder);
    snug_place *plain = (void *)places;
    for (uint32_t i = 0, next = 0; i < graph->value_count; i++) {
        snug_value *root = &graph->values[i];
        if (!root->ring_rows || is_pooled(root)) continue;
        root->place_index = (uint16_t)next;
        plain[next++] = (snug_place){snug_head_offset(graph, i), SNUG_REGION_HEAD, root->ring_rows};
    }
    return snug_ref_offset(ref);
}

static snug_ref planned_operand(const snug_graph *graph, int32_t index, uint32_t group, uint32_t time,
                                int32_t rings_at) {
    if (index == SNUG_SCRATCH_INDEX) return head_ref(snug_scratch_offset(graph, group));
    if (index == SNUG_CARRY_INDEX)
        return snug_carry_bytes(graph, time) ? head_ref(snug_carry_offset(graph, group, time)) : SNUG_ABSENT;
    const snug_value *root = snug_root_of(graph, (uint32_t)index);
    SNUG_ASSERT(!root->bytes || (root->first <= time && time <= root->last));
    if (is_pooled(root)) return snug_make_ref(SNUG_REGION_PLACE, rings_at + (int32_t)snug_place_at(root));
    if (root->ring_rows)
        return snug_make_ref(SNUG_REGION_PLACE, rings_at + root->place_index * (int32_t)sizeof(snug_place));
    return head_ref(snug_value_offset(graph, (uint32_t)index, group));
}

static void link_operands(const snug_builder *builder, const snug_graph *graph, uint32_t group, uint32_t time,
                          int32_t rings_at) {
    int32_t record_at = snug_step_at(graph, time)->record_at;
    if (!record_at) return;
    snug_step *record = snug_tail_record(builder, record_at);
    snug_ref *operands = (void *)(record + 1);
    for (uint32_t i = 0; i < record->operand_count; i++)
        if (snug_ref_region(operands[i]) == SNUG_REGION_HEAD)
            operands[i] = planned_operand(graph, snug_ref_offset(operands[i]), group, time, rings_at);
}

static bool has_entry(const snug_graph *graph, uint32_t group) {
    const snug_graph_step *step = snug_step_at(graph, group);
    return snug_group_is_batched(graph, group) || (step->record_at && !(step->flags & SNUG_STEP_ELIDED));
}

static snug_entry write_entry(snug_builder *builder, const snug_graph *graph, uint32_t group) {
    const snug_schedule_slot *slot = &graph->slots[group];
    if (!snug_group_is_batched(graph, group))
        return snug_step_at(graph, group)->record_at +
               (snug_is_atomic(graph, group) ? SNUG_ENTRY_ATOMIC_STEP : SNUG_ENTRY_STEP);
    snug_ref ref;
    snug_fused_group *record =
        snug_tail_block(builder, snug_group_record_bytes(graph, group, slot->group_end), 4, SNUG_CATEGORY_STEPS, &ref);
    if (!record) return 0;
    snug_write_group(graph, group, slot->group_end, record);
    record->progress = head_ref(snug_work_offset(graph, group));
    if (slot->gap) {
        record->slide_from = head_ref(snug_value_offset(graph, slot->overlap_in, 0));
        record->slide_to = head_ref(snug_value_offset(graph, slot->overlap_in, group));
        record->slide_bytes = snug_align(graph->values[slot->overlap_in].bytes);
        SNUG_ASSERT(slot->overlap_in != SNUG_NONE && slot->gap % SNUG_ALIGNMENT == 0);
    }
    return snug_ref_offset(ref) + SNUG_ENTRY_GROUP;
}

static void write_schedule(snug_builder *builder, snug_graph *graph, snug_layout *layout) {
    for (uint32_t group = 1; group <= graph->step_count; group = graph->slots[group].group_end) {
        uint32_t flags = snug_step_at(graph, group)->flags;
        graph->slots[group].entry_index = layout->entry_count;
        if (has_entry(graph, group)) layout->entry_count++;
        if (flags & SNUG_STEP_AT_START) layout->reset_entry = layout->entry_count;
        if (flags & (SNUG_STEP_AT_START | SNUG_STEP_AT_RESET)) layout->invoke_entry = layout->entry_count;
    }
    snug_ref ref;
    snug_entry *entries = snug_tail_block(builder, layout->entry_count * sizeof *entries, 4, SNUG_CATEGORY_STEPS, &ref);
    layout->entries_at = snug_ref_offset(ref);
    for (uint32_t group = 1; entries && group <= graph->step_count; group = graph->slots[group].group_end) {
        const snug_graph_step *step = snug_step_at(graph, group);
        if (has_entry(graph, group)) *entries++ = write_entry(builder, graph, group);
        if (step->flags & SNUG_STEP_JUMPS) {
            uint32_t *target = (uint32_t *)snug_step_params(snug_tail_record(builder, step->record_at));
            SNUG_ASSERT(*target < graph->step_count && graph->slots[graph->steps[*target].time].group_end);
            *target = graph->slots[graph->steps[*target].time].entry_index;
        }
    }
}

snug_status snug_link_program(snug_builder *builder, snug_graph *graph, snug_layout *layout) {
    int32_t rings_at = write_rings(builder, graph);
    SNUG_TRY(builder->status);
    for (uint32_t group = 1; group <= graph->step_count; group = graph->slots[group].group_end)
        for (uint32_t time = group; time < graph->slots[group].group_end; time++)
            link_operands(builder, graph, group, time, rings_at);
    snug_tensor_record *tensors = snug_tail_record(builder, layout->tensors_at);
    for (uint32_t i = 0; i < layout->tensor_count; i++)
        if (snug_ref_region(tensors[i].data) == SNUG_REGION_HEAD)
            tensors[i].data = head_ref(snug_value_offset(graph, (uint32_t)snug_ref_offset(tensors[i].data), 0));
    write_schedule(builder, graph, layout);
    layout->head_bytes = graph->head_bytes;
    return builder->status;
}
