#include "builder/lists.h"

#include "base/slide.h"
#include <string.h>

static const uint8_t list_item_bytes[SNUG_LIST_COUNT] = {
    [SNUG_LIST_USES] = sizeof(snug_use_record),     [SNUG_LIST_VALUES] = sizeof(snug_value),
    [SNUG_LIST_SPANS] = sizeof(snug_span),          [SNUG_LIST_STEPS] = sizeof(snug_graph_step),
    [SNUG_LIST_KERNELS] = sizeof(snug_kernel_slot), [SNUG_LIST_BINDINGS] = sizeof(snug_binding),
    [SNUG_LIST_STATES] = sizeof(snug_state_block),  [SNUG_LIST_SHAPES] = sizeof(snug_shape),
    [SNUG_LIST_SHARED] = sizeof(snug_shared_bytes), [SNUG_LIST_RESOURCES] = sizeof(snug_resource),
    [SNUG_LIST_NOTES] = sizeof(uint32_t),           [SNUG_LIST_OPERANDS] = sizeof(snug_ref)};

void *snug_list_item(const snug_builder *builder, snug_list_id list, uint32_t index) {
    return builder->arena->head + builder->lists[list].at + (size_t)index * list_item_bytes[list];
}

/* Each list has the room up to the next one's start. */
static uint32_t list_room_end(const snug_builder *builder, snug_list_id list) {
    return list + 1 < SNUG_LIST_COUNT ? builder->lists[list + 1].at : (uint32_t)builder->arena->head_bytes;
}

static bool widen_list(snug_builder *builder, snug_list_id list, uint32_t extra) {
    uint32_t end = list_room_end(builder, list), top = (uint32_t)builder->arena->head_bytes;
    if (snug_arena_resize_head(builder->arena, top + extra) != SNUG_OK) return false;
    snug_slide(builder->arena->head + end + extra, builder->arena->head + end, top - end);
    for (uint32_t above = list + 1u; above < SNUG_LIST_COUNT; above++) builder->lists[above].at += extra;
    return true;
}

void *snug_list_append(snug_builder *builder, snug_list_id list, uint32_t count) {
    if (builder->status != SNUG_OK) return NULL;
    uint32_t first = builder->lists[list].count;
    /* Bindings are found by 32-bit sums, and everything else by 16-bit indices. */
    if (list != SNUG_LIST_BINDINGS && first + count > SNUG_MAX_COUNT) {
        snug_builder_fail(builder, SNUG_ERROR_LIMIT, "the program passes the limit of %u steps, tensors or operands",
                          SNUG_MAX_COUNT);
        return NULL;
    }
    uint32_t needed = (first + count) * list_item_bytes[list],
             room = list_room_end(builder, list) - builder->lists[list].at;
    /* Growing by a share of the size keeps the total moved in proportion to it. */
    if (needed > room && !widen_list(builder, list, snug_align(needed - room + room / 8))) {
        snug_out_of_arena(builder);
        return NULL;
    }
    builder->lists[list].count += count;
    void *items = snug_list_item(builder, list, first);
    return count ? memset(items, 0, (size_t)count * list_item_bytes[list]) : items;
}

snug_graph snug_declared_graph(const snug_builder *builder) {
    return (snug_graph){.values = snug_list_item(builder, SNUG_LIST_VALUES, 0),
                        .steps = snug_list_item(builder, SNUG_LIST_STEPS, 0),
                        .uses = snug_list_item(builder, SNUG_LIST_USES, 0),
                        .spans = snug_list_item(builder, SNUG_LIST_SPANS, 0),
                        .value_count = snug_list_count(builder, SNUG_LIST_VALUES),
                        .step_count = snug_list_count(builder, SNUG_LIST_STEPS),
                        .use_count = snug_list_count(builder, SNUG_LIST_USES),
                        .span_count = snug_list_count(builder, SNUG_LIST_SPANS)};
}

void snug_trim_lists(snug_builder *builder) {
    uint32_t top = 0;
    for (uint32_t id = 0; id < SNUG_LIST_COUNT; id++) {
        snug_list *list = &builder->lists[id];
        if (id >= SNUG_LIST_BINDINGS) list->count = 0;
        uint32_t bytes = snug_align(list->count * list_item_bytes[id]);
        snug_slide(builder->arena->head + top, builder->arena->head + list->at, bytes);
        list->at = top;
        top += bytes;
    }
    snug_arena_resize_head(builder->arena, top);
}
