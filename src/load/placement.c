#include "load/placement.h"

#include "builder/storage.h"
#include "load/external.h"
#include "load/stages.h"
#include "plan/regions.h"
#include "runtime/externals.h"

/* The extras are the tail's first block, which puts them just above the layout, its second. */
static snug_status open_placement(snug_placement *placement, snug_builder *builder) {
    if (placement->tail_memory) {
        builder->arena->split = true;
        builder->arena->tail_capacity = placement->tail_capacity;
        builder->arena->tail_end = placement->tail_memory + placement->tail_capacity;
    }
    builder->has_external_tensors = placement->wanted.external_inputs || placement->wanted.external_outputs;
    placement->extras = NULL;
    if (!snug_extra_base_count(&placement->wanted)) return SNUG_OK;
    if (builder->options->offline_plan)
        return snug_builder_fail(builder, SNUG_ERROR_ARGUMENT,
                                 "the model's own plan cannot be followed with regions or external tensors");
    placement->extras = snug_tail_block(builder, sizeof(snug_extras), 4, SNUG_CATEGORY_RUNTIME, NULL);
    if (!placement->extras) return builder->status;
    *placement->extras = placement->wanted;
    placement->extras->alignment = builder->options->custom_operator_count ? SNUG_ALIGNMENT : 4;
    return SNUG_OK;
}

static snug_status spread_over_regions(const snug_placement *placement, snug_builder *builder, snug_graph *graph) {
    snug_extras *extras = placement->extras;
    if (!extras->region_count) return SNUG_OK;
    if (snug_fill_regions(graph, builder->arena, placement->search, extras->region_bytes, extras->region_count))
        return snug_out_of_arena(builder);
    uint32_t total = graph->head_bytes;
    for (uint32_t region = 0; region < extras->region_count; region++) total += extras->region_bytes[region];
    if (total <= SNUG_MAX_BYTES) return SNUG_OK;
    return snug_builder_fail(builder, SNUG_ERROR_LIMIT, "the regions together pass the limit of %u bytes",
                             SNUG_MAX_BYTES);
}

/* Turns an offset as the planner gave it into one in a base, and returns the base. */
static uint32_t find_base(const snug_layout *layout, uint32_t *offset) {
    const snug_extras *extras = snug_extras_of(layout);
    uint32_t base = SNUG_REGION_HEAD, bytes = layout->head_bytes;
    for (uint32_t region = 0; region < extras->region_count && *offset >= bytes; region++) {
        *offset -= bytes;
        base = SNUG_REGION_COUNT + region;
        bytes = extras->region_bytes[region];
    }
    return base;
}

static void rebase_ref(snug_builder *builder, const snug_layout *layout, snug_ref *ref) {
    if (snug_ref_region(*ref) == SNUG_REGION_HEAD) {
        uint32_t offset = (uint32_t)snug_ref_offset(*ref), base = find_base(layout, &offset);
        *ref = snug_ref_in_base(builder, base, offset);
    } else if (snug_ref_region(*ref) == SNUG_REGION_PLACE) {
        snug_place *place = snug_tail_record(builder, snug_ref_offset(*ref));
        if (place->base == SNUG_REGION_HEAD) place->base = (uint16_t)find_base(layout, &place->offset);
    }
}

static snug_status rebase_program(snug_builder *builder, const snug_graph *graph, const snug_layout *layout) {
    if (!snug_extras_of(layout)->region_count) return SNUG_OK;
    for (const snug_graph_step *step = graph->steps; step < graph->steps + graph->step_count; step++) {
        if (!step->record_at) continue;
        snug_step *record = snug_tail_record(builder, step->record_at);
        snug_ref *operands = (void *)(record + 1);
        for (uint32_t i = 0; i < record->operand_count; i++) rebase_ref(builder, layout, &operands[i]);
    }
    const snug_entry *entries = snug_tail_record(builder, layout->entries_at);
    for (uint32_t i = 0; i < layout->entry_count; i++) {
        if ((entries[i] & (SNUG_ENTRY_KINDS - 1)) != SNUG_ENTRY_GROUP) continue;
        snug_fused_group *group = snug_tail_record(builder, entries[i] - SNUG_ENTRY_GROUP);
        rebase_ref(builder, layout, &group->progress);
        if (!group->slide_bytes) continue;
        rebase_ref(builder, layout, &group->slide_from);
        rebase_ref(builder, layout, &group->slide_to);
    }
    snug_tensor_record *tensors = snug_tail_record(builder, layout->tensors_at);
    for (uint32_t i = 0; i < layout->tensor_count; i++) rebase_ref(builder, layout, &tensors[i].data);
    return builder->status;
}

static void close_placement(snug_placement *placement, const snug_builder *builder) {
    const snug_arena *arena = builder->arena;
    placement->planning_bytes = arena->working_peak_bytes;
    placement->program_bytes = snug_align((uint32_t)arena->tail_bytes);
    if (builder->status != SNUG_ERROR_ARENA || !arena->split) return;
    if (arena->shortfall.available_bytes == arena->tail_capacity - arena->tail_bytes)
        placement->program_bytes = arena->tail_capacity + arena->shortfall.missing_bytes;
    else
        placement->planning_bytes = arena->head_capacity + arena->shortfall.missing_bytes;
}

static snug_status visit_placement(snug_placer *placer, snug_build_stage stage, snug_builder *builder,
                                   snug_layout *layout, void *subject) {
    snug_placement *placement = (snug_placement *)placer;
    if (stage == SNUG_BUILD_OPENED) return open_placement(placement, builder);
    if (stage == SNUG_BUILD_CLOSED) {
        close_placement(placement, builder);
        return SNUG_OK;
    }
    if (!placement->extras) return SNUG_OK;
    layout->extra_bases = (uint8_t)snug_extra_base_count(placement->extras);
    switch (stage) {
    case SNUG_BUILD_PREPARED: return snug_isolate_externals(subject, layout, placement->extras);
    case SNUG_BUILD_DECLARED:
        /* A pool would have to fit in a fast region whole, where rings can go one by one. */
        ((snug_graph *)subject)->without_pools = placement->extras->region_count;
        return snug_detach_externals(builder, subject, layout, placement->extras);
    case SNUG_BUILD_PLANNED: return spread_over_regions(placement, builder, subject);
    default: return rebase_program(builder, subject, layout);
    }
}

snug_placement snug_new_placement(void) { return (snug_placement){.placer = {visit_placement}}; }
