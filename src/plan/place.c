/* Turns buffers and groups into pieces for the packer, and its answer back into offsets. */
#include "base/for_size.h"
#include "base/types.h"
#include "plan/passes.h"

/* The group in which a buffer is born or dies, or NULL if that is outside the invoke. */
static const snug_schedule_slot *group_around(const snug_graph *graph, uint32_t time) {
    return time >= 1 && time <= graph->step_count ? &graph->slots[snug_group_holding(graph, time)] : NULL;
}

static uint32_t start_of(const snug_graph *graph, const snug_schedule_slot *group) {
    return (uint32_t)(group - graph->slots);
}

/* A buffer holds its place for the whole of any group that uses it. An overlapped input gives it up as its group
 * starts. */
static snug_buffer own_stay(const snug_graph *graph, uint32_t value) {
    const snug_value *root = &graph->values[value];
    const snug_schedule_slot *birth = group_around(graph, root->first), *death = group_around(graph, root->last);
    return (snug_buffer){.offset = snug_head_offset(graph, value),
                         .bytes = snug_buffer_bytes(root),
                         .first = birth ? start_of(graph, birth) : root->first,
                         .end = !death                       ? root->last + 1u
                                : death->overlap_in == value ? start_of(graph, death)
                                                             : death->group_end,
                         .value = value};
}

static void add_piece(snug_piece_list *list, uint32_t bytes, uint32_t first, uint32_t end, bool joined,
                      uint32_t owner) {
    SNUG_ASSERT(first < end);
    if (list->pieces)
        list->pieces[list->count] =
            (snug_piece){snug_align(bytes), {0}, (uint16_t)first, (uint16_t)end, joined, (uint16_t)owner};
    list->count++;
}

/* Adds a buffer, and after it each output that takes over its offset by overlapping it with no gap. */
static void add_chain(const snug_graph *graph, snug_piece_list *list, uint32_t value) {
    for (bool joined = false;; joined = true) {
        snug_buffer stay = own_stay(graph, value);
        const snug_schedule_slot *birth = group_around(graph, graph->values[value].first);
        if (birth && birth->overlap_out == value) {
            if (!birth->gap && !joined) return;
            uint32_t input_top = birth->gap + graph->values[birth->overlap_in].bytes;
            if (input_top > stay.bytes) {
                add_piece(list, input_top, stay.first, birth->group_end, joined, value);
                stay.first = birth->group_end;
                joined = true;
            }
        }
        if (stay.first < stay.end) add_piece(list, stay.bytes, stay.first, stay.end, joined, value);
        const snug_schedule_slot *death = group_around(graph, graph->values[value].last);
        if (!death || death->overlap_in != value || death->gap) return;
        value = death->overlap_out;
    }
}

uint32_t snug_list_pieces(const snug_graph *graph, snug_piece_list *list) {
    for (uint32_t i = 0; i < graph->value_count; i++)
        if (snug_buffer_bytes(&graph->values[i]) && !(graph->values[i].flags & SNUG_VALUE_FIXED))
            add_chain(graph, list, i);
    uint32_t buffer_pieces = list->count;
    for (uint32_t group = 1; group <= graph->step_count; group = graph->slots[group].group_end) {
        uint32_t end = graph->slots[group].group_end,
                 bytes = snug_work_bytes(graph, group, end) + snug_pool_bytes(graph, group);
        if (bytes) add_piece(list, bytes, group, end, false, group);
    }
    return buffer_pieces;
}

static uint64_t stack_pieces(const snug_piece_list *list, uint32_t guard_bytes) {
    uint64_t top = 0, base = 0;
    for (uint32_t i = 0; i < list->count; i++) {
        if (!list->pieces[i].joined) base = top + guard_bytes;
        list->pieces[i].offset = (uint32_t)base;
        if (base + list->pieces[i].bytes + guard_bytes > top) top = base + list->pieces[i].bytes + guard_bytes;
    }
    return top;
}

/* What the model's own plan has placed lies at the bottom of the head. */
static uint32_t fixed_top(const snug_graph *graph) {
    uint32_t top = 0;
    for (uint32_t i = 0; i < graph->value_count; i++) {
        const snug_value *value = &graph->values[i];
        if ((value->flags & SNUG_VALUE_FIXED) && value->head_offset + value->bytes > top)
            top = snug_align(value->head_offset + value->bytes);
    }
    return top;
}

snug_status snug_pack_pieces(const snug_piece_list *list, snug_arena *arena, uint32_t bound,
                             const snug_search_limits *search, snug_effort *effort, uint64_t *height) {
    void *work = snug_arena_push(arena, snug_pack_work_bytes(list->count));
    if (!work) return SNUG_ERROR_ARENA;
    *height = snug_pack_within(list->pieces, list->count, work, effort);
#ifdef SNUG_ALL_TARGETS /* only a host searches, so a device does not link the search */
    if (!search || *height == bound || *height > SNUG_MAX_BYTES) return SNUG_OK;
    work = snug_arena_push(arena, snug_search_work_bytes(list->count));
    if (!work) return SNUG_ERROR_ARENA;
    *height = snug_pack_improve(list->pieces, list->count, search, work);
#else
    (void)bound, (void)search;
#endif
    return SNUG_OK;
}

snug_status snug_place_buffers(snug_graph *graph, snug_arena *arena, bool pack, const snug_search_limits *search,
                               snug_effort *effort) {
    size_t mark = snug_arena_mark(arena);
    snug_piece_list list = {0};
    snug_list_pieces(graph, &list);
    if (list.count >= SNUG_NONE) return SNUG_ERROR_LIMIT;
    list = (snug_piece_list){snug_arena_push(arena, list.count * sizeof(snug_piece)), 0};
    if (!list.pieces) return SNUG_ERROR_ARENA;
    uint32_t buffer_pieces = snug_list_pieces(graph, &list), base = fixed_top(graph);
    uint32_t bound = snug_live_bound(list.pieces, list.count);
    if (bound > SNUG_MAX_BYTES) return SNUG_ERROR_LIMIT;

    uint64_t height;
    if (!pack)
        height = stack_pieces(&list, snug_align(graph->guard_bytes));
    else if (snug_pack_pieces(&list, arena, bound, search, effort, &height) != SNUG_OK)
        return SNUG_ERROR_ARENA;
    if (base + height > SNUG_MAX_BYTES) return SNUG_ERROR_LIMIT;

    for (uint32_t i = 0; i < graph->value_count; i++)
        if (snug_is_root(graph, i) && !(graph->values[i].flags & SNUG_VALUE_FIXED)) graph->values[i].head_offset = 0;
    for (uint32_t i = 0; i < list.count; i++) {
        const snug_piece *piece = &list.pieces[i];
        SNUG_ASSERT(piece->offset % SNUG_ALIGNMENT == 0 && piece->offset + piece->bytes <= height);
        *snug_owner_offset(graph, piece, i < buffer_pieces) = base + piece->offset;
    }
    graph->head_bytes = base + (uint32_t)height;
    graph->bound_bytes = base + bound;
    for (uint32_t i = buffer_pieces; i < list.count; i++)
        list.pieces[i].bytes = snug_pool_bytes(graph, list.pieces[i].owner);
    graph->scratch_share = buffer_pieces == list.count ? 0 : bound - snug_live_bound(list.pieces, list.count);
    snug_arena_pop(arena, mark);
    return SNUG_OK;
}

uint32_t snug_value_offset(const snug_graph *graph, uint32_t value, uint32_t group) {
    const snug_schedule_slot *slot = group ? &graph->slots[group] : NULL;
    uint32_t root = graph->values[value].root;
    uint32_t start = slot && slot->overlap_in == root ? snug_head_offset(graph, slot->overlap_out) + slot->gap
                                                      : snug_head_offset(graph, root);
    return start + snug_view_offset(graph, value);
}

void snug_visit_buffers(const snug_graph *graph, void (*visit)(void *user, const snug_buffer *buffer), void *user) {
    for (uint32_t i = 0; i < graph->value_count; i++) {
        if (!snug_buffer_bytes(&graph->values[i])) continue;
        snug_buffer stay = own_stay(graph, i);
        visit(user, &stay);
    }
    for (uint32_t group = 1; group <= graph->step_count; group = graph->slots[group].group_end) {
        uint32_t end = graph->slots[group].group_end, input = graph->slots[group].overlap_in;
        if (input != SNUG_NONE)
            visit(user, &(snug_buffer){snug_value_offset(graph, input, group), graph->values[input].bytes, group, end,
                                       input});
        snug_buffer work = {snug_work_offset(graph, group),
                            snug_work_bytes(graph, group, end) + snug_pool_bytes(graph, group), group, end, SNUG_NONE};
        if (work.bytes) visit(user, &work);
    }
}
