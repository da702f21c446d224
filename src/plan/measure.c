/* Finds the exact peak of a group, and gives each chosen group the largest row batches that a limit allows. */
#include "base/for_size.h"
#include "base/report.h"
#include "plan/passes.h"

enum { WIDENING_ROUNDS = 4 };

bool snug_sum_lives(snug_planner *planner) {
    const snug_graph *graph = planner->graph;
    uint32_t count = graph->step_count + 3;
    snug_life_sums *lives = planner->lives = snug_arena_push(planner->arena, count * sizeof *lives);
    if (!lives) return false;
    for (uint32_t time = 0; time < count; time++) lives[time] = (snug_life_sums){0};
    for (uint32_t i = 0; i < graph->value_count; i++) {
        const snug_value *value = &graph->values[i];
        if (value->first == SNUG_NONE) continue;
        lives[value->first + 1].born += snug_align(value->bytes);
        lives[value->last + 1].dead += snug_align(value->bytes);
    }
    for (uint32_t time = 1; time < count; time++) {
        lives[time].born += lives[time - 1].born;
        lives[time].dead += lives[time - 1].dead;
    }
    return true;
}

/* The group's peak with its present batch sizes, or SNUG_UNREACHED if memory or effort ran out. It overlaps if that is
 * free; it slides, and pools, only if it must to stay within `limit`. */
static uint32_t measure_group(snug_planner *planner, uint32_t first, uint32_t end, uint32_t limit,
                              snug_simulation *group) {
    snug_graph *graph = planner->graph;
    if (snug_simulate(graph, planner->arena, first, end, group) != SNUG_OK) planner->status = SNUG_ERROR_ARENA;
    if (!group->is_complete) return SNUG_UNREACHED;
    uint32_t peak = snug_whole_bytes(planner, first, end) - group->ring_savings +
                    snug_align(snug_work_bytes(graph, first, end)) + snug_record_cost(planner, first, end);
    /* A step in one call has no snug_fused_group to record a slide in. */
    bool may_slide = (planner->passes & SNUG_PASS_OVERLAP) && snug_count_batches(graph, first, end) > 1;
    if (group->gap ? !may_slide : !(planner->passes & (SNUG_PASS_OVERLAP | SNUG_PASS_ALIAS)))
        group->overlap_savings = 0;

    uint32_t pool_cost = planner->on_device ? snug_align(group->pool_table_bytes) : 0;
    if (peak - group->overlap_savings > limit && group->pool_savings > pool_cost)
        peak -= group->pool_savings - pool_cost;
    else
        group->pool_units = 0;

    if (group->overlap_savings && (!group->gap || peak > limit)) return peak - group->overlap_savings;
    group->overlap_in = group->overlap_out = SNUG_NONE;
    group->gap = 0;
    return peak;
}

static uint32_t least_peak(snug_planner *planner, uint32_t first, uint32_t end) {
    snug_simulation simulation;
    return measure_group(planner, first, end, 0, &simulation);
}

static void take_blocks(const snug_graph *graph, uint32_t first, uint32_t end) {
    for (uint32_t time = first; time < end; time++) graph->slots[time].batch_rows = graph->slots[time].block_rows;
}

uint32_t snug_measure_in_blocks(snug_planner *planner, uint32_t first, uint32_t end) {
    take_blocks(planner->graph, first, end);
    return least_peak(planner, first, end);
}

uint32_t snug_measure_in_one_call(snug_planner *planner, uint32_t time) {
    planner->graph->slots[time].batch_rows = snug_step_at(planner->graph, time)->rows;
    return least_peak(planner, time, time + 1);
}

/* Doubles the batch sizes of steps [from, to) of a group, unless that passes the limit or changes nothing. */
static bool try_doubling(snug_planner *planner, uint32_t first, uint32_t end, uint32_t from, uint32_t to,
                         uint32_t limit) {
    snug_graph *graph = planner->graph;
    bool changed = false;
    for (uint32_t time = from; time < to; time++) {
        snug_schedule_slot *slot = &graph->slots[time];
        slot->untried_rows = slot->batch_rows;
        slot->batch_rows = (uint16_t)snug_smaller(2u * slot->batch_rows, snug_step_at(graph, time)->rows);
        changed |= slot->batch_rows != slot->untried_rows;
    }
    if (changed && snug_has_effort_left(&graph->effort) && least_peak(planner, first, end) <= limit) return true;
    for (uint32_t time = from; time < to; time++) graph->slots[time].batch_rows = graph->slots[time].untried_rows;
    return false;
}

static void widen_together(snug_planner *planner, uint32_t first, uint32_t end, uint32_t limit) {
    while (try_doubling(planner, first, end, first, end, limit)) continue;
}

static void widen_each(snug_planner *planner, uint32_t first, uint32_t end, uint32_t limit) {
    bool widened = end - first > 1;
    for (uint32_t round = 0; widened && round < WIDENING_ROUNDS; round++) {
        widened = false;
        for (uint32_t time = end; time-- > first;) widened |= try_doubling(planner, first, end, time, time + 1, limit);
    }
}

static void choose_batches(snug_planner *planner, uint32_t first, uint32_t end, uint32_t limit, bool widens) {
    if (end - first == 1 && snug_measure_in_one_call(planner, first) <= limit) return;
    take_blocks(planner->graph, first, end);
    if (widens) widen_together(planner, first, end, limit);
}

static void resolve_group(snug_planner *planner, uint32_t first, uint32_t end, uint32_t limit) {
    snug_graph *graph = planner->graph;
    snug_simulation simulation;
    measure_group(planner, first, end, limit, &simulation);
    for (uint32_t time = first; time < end; time++) graph->slots[time].group_end = 0;
    snug_schedule_slot *group = &graph->slots[first];
    group->group_end = (uint16_t)end;
    group->overlap_in = simulation.overlap_in;
    group->overlap_out = simulation.overlap_out;
    group->gap = simulation.gap;
    group->pool_units = (uint16_t)simulation.pool_units;
    if (group->pool_units) snug_adopt_pool(graph, first, end);
}

/* Every group is widened as a whole before effort goes on single steps, which gains less. */
snug_status snug_resolve_groups(snug_planner *planner, uint32_t limit, snug_cutting cutting) {
    snug_graph *graph = planner->graph;
    size_t mark = snug_arena_mark(planner->arena);
    if (!snug_sum_lives(planner)) return SNUG_ERROR_ARENA;
    snug_aim aim = cutting == SNUG_LEAST_PEAK ? SNUG_FOR_PEAK : SNUG_FOR_CALLS;
    bool widens = cutting == SNUG_FEWEST_BATCHES;
    SNUG_EACH_CUT (first, end, graph, aim) choose_batches(planner, first, end, limit, widens);
    SNUG_EACH_CUT (first, end, graph, aim)
        if (widens) widen_each(planner, first, end, limit);

    uint64_t stop = graph->effort.stop;
    graph->effort.stop = UINT64_MAX;
    SNUG_EACH_CUT (first, end, graph, aim) resolve_group(planner, first, end, aim == SNUG_FOR_PEAK ? 0 : limit);
    graph->effort.stop = stop;
    snug_arena_pop(planner->arena, mark);
    return planner->status;
}
