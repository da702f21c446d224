/* A group's record and its work block, derived from the graph. */
#include "base/for_size.h"
#include "plan/passes.h"

uint32_t snug_group_holding(const snug_graph *graph, uint32_t time) {
    while (!graph->slots[time].group_end) time--;
    return time;
}

static bool is_cut_into_batches(const snug_graph *graph, uint32_t time) {
    return graph->slots[time].batch_rows < snug_step_at(graph, time)->rows;
}

bool snug_group_is_batched(const snug_graph *graph, uint32_t group) {
    const snug_schedule_slot *slot = &graph->slots[group];
    return slot->group_end > group + 1 || is_cut_into_batches(graph, group);
}

uint32_t snug_carry_bytes(const snug_graph *graph, uint32_t time) {
    const snug_graph_step *step = snug_step_at(graph, time);
    if (step->flags & SNUG_STEP_SLICES) return 0;
    /* One row batch is one call: covering every row, it leaves no ring that could cut it. */
    return is_cut_into_batches(graph, time) ? step->carry_bytes : 0;
}

bool snug_is_atomic(const snug_graph *graph, uint32_t time) {
    const snug_graph_step *step = snug_step_at(graph, time);
    return !(step->flags & SNUG_STEP_SLICES) && step->carry_bytes && !is_cut_into_batches(graph, time);
}

/* Where the carry of the step at `time` would start in the work block of steps [first, end) without a pool. */
static uint32_t carry_start(const snug_graph *graph, uint32_t first, uint32_t end, uint32_t time) {
    bool is_batched = end > first + 1 || is_cut_into_batches(graph, first);
    uint32_t at = is_batched ? snug_align(snug_progress_bytes(end - first)) : 0;
    for (uint32_t earlier = first; earlier < time; earlier++) at += snug_align(snug_carry_bytes(graph, earlier));
    return at;
}

uint32_t snug_work_bytes(const snug_graph *graph, uint32_t first, uint32_t end) {
    uint32_t scratch = 0;
    for (uint32_t time = first; time < end; time++)
        if (snug_step_at(graph, time)->scratch_bytes > scratch) scratch = snug_step_at(graph, time)->scratch_bytes;
    return carry_start(graph, first, end, end) + scratch;
}

uint32_t snug_pool_offset(const snug_graph *graph, uint32_t group) {
    return snug_work_offset(graph, group) + carry_start(graph, group, graph->slots[group].group_end, group);
}

uint32_t snug_carry_offset(const snug_graph *graph, uint32_t group, uint32_t time) {
    return snug_work_offset(graph, group) + snug_pool_bytes(graph, group) +
           carry_start(graph, group, graph->slots[group].group_end, time);
}

uint32_t snug_scratch_offset(const snug_graph *graph, uint32_t group) {
    return snug_carry_offset(graph, group, graph->slots[group].group_end);
}

/* The time of the step that a read waits for, or 0 if that is before the group. */
static uint32_t awaited_time(const snug_graph *graph, const snug_use_record *use, uint32_t first) {
    uint32_t producer = graph->values[use->value].producer;
    if (use->writes || producer == SNUG_NONE) return 0;
    uint32_t time = graph->steps[producer].time;
    return time >= first && time < graph->steps[use->step].time ? time : 0;
}

uint32_t snug_link_count(const snug_graph *graph, uint32_t first, uint32_t end) {
    uint32_t count = 0;
    for (uint32_t time = first + 1; time < end; time++)
        SNUG_EACH_USE (use, graph, snug_step_at(graph, time)) count += awaited_time(graph, use, first) != 0;
    return count;
}

uint32_t snug_count_batches(const snug_graph *graph, uint32_t first, uint32_t end) {
    uint32_t batches = 0;
    for (uint32_t time = first; time < end; time++)
        batches += (snug_step_at(graph, time)->rows - 1u) / graph->slots[time].batch_rows + 1;
    return batches;
}

uint32_t snug_group_record_bytes(const snug_graph *graph, uint32_t first, uint32_t end) {
    return snug_group_bytes(end - first, snug_link_count(graph, first, end));
}

static snug_link make_link(const snug_graph *graph, const snug_use_record *use, uint32_t producer) {
    snug_span span = snug_span_of(graph, use);
    if (!span.rows || span.rows != graph->values[use->value].rows)
        return (snug_link){.start = UINT16_MAX, .stride = 0, .divisor = 1, .producer = (uint8_t)producer};
    return (snug_link){span.start + span.extent * span.divisor, span.stride, (uint8_t)span.divisor, (uint8_t)producer};
}

/* A step must finish if anything that it writes is wanted after the group, or by nothing at all. */
static bool must_finish(const snug_graph *graph, const snug_graph_step *step, uint32_t end) {
    bool writes = false;
    SNUG_EACH_USE (use, graph, step) {
        if (!use->writes) continue;
        const snug_value *root = snug_root_of(graph, use->value);
        if (root->last >= end || root->last == step->time || !root->bytes) return true;
        writes = true;
    }
    return !writes;
}

/* True if a batch can run past the end of a ring in which the step's rows must be contiguous. */
static bool can_wrap(const snug_graph *graph, uint32_t time) {
    SNUG_EACH_USE (use, graph, snug_step_at(graph, time))
        if (snug_is_row_for_row(use) && snug_root_of(graph, use->value)->ring_rows % graph->slots[time].batch_rows)
            return true;
    return false;
}

/* A step pulls its inputs in the order of its links. The one nearest the group's start goes first, so that a skip
 * connection lets go of its source before a longer branch draws more rows from it. */
static void insert_link(snug_link *links, uint32_t first, uint32_t at, snug_link link, const uint8_t *depths) {
    for (; at > first && depths[links[at - 1].producer] > depths[link.producer]; at--) links[at] = links[at - 1];
    links[at] = link;
}

void snug_write_group(const snug_graph *graph, uint32_t first, uint32_t end, snug_fused_group *record) {
    SNUG_ASSERT(first < end && end - first <= SNUG_MAX_GROUP_STEPS);
    *record = (snug_fused_group){.step_count = end - first};
    snug_group_step *group_step = (void *)(record + 1);
    snug_link *links = (void *)(group_step + record->step_count);
    uint32_t link_count = 0;
    uint8_t depths[SNUG_MAX_GROUP_STEPS];
    for (uint32_t time = first; time < end; time++, group_step++) {
        const snug_graph_step *step = snug_step_at(graph, time);
        *group_step = (snug_group_step){.step_at = step->flags & SNUG_STEP_ELIDED ? 0 : step->record_at,
                                        .rows = step->rows,
                                        .batch_rows = graph->slots[time].batch_rows,
                                        .first_link = (uint16_t)link_count,
                                        .is_sink = must_finish(graph, step, end),
                                        .is_atomic = snug_is_atomic(graph, time),
                                        .can_wrap = can_wrap(graph, time)};
        SNUG_EACH_USE (use, graph, step) {
            uint32_t awaited = awaited_time(graph, use, first);
            if (awaited)
                insert_link(links, group_step->first_link, link_count++, make_link(graph, use, awaited - first),
                            depths);
        }
        group_step->link_count = (uint8_t)(link_count - group_step->first_link);
        depths[time - first] = group_step->link_count ? (uint8_t)(depths[links[link_count - 1].producer] + 1) : 0;
    }
}
