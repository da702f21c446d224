/* Tries the orders and the kinds of view that might matter, keeps the one with the lowest peak, and then takes the
 * fastest plan that stays within it. */
#include "plan/plan.h"

#include "base/report.h"
#include "plan/passes.h"

/* Row batches that one search may simulate: so many for each step, up to a total. */
enum { DEVICE_EFFORT_PER_STEP = 8000, DEVICE_EFFORT = 1000000, HOST_EFFORT_PER_STEP = 200000, HOST_EFFORT = 20000000 };
enum { BUDGET_ROUNDS = 6 };

typedef struct plan_variant {
    snug_ordering ordering;
    uint32_t alias_kinds;
} plan_variant;

/* Sums of sizes are kept in 32 bits. */
static bool sizes_are_bounded(const snug_graph *graph) {
    uint64_t total = 0;
    for (uint32_t i = 0; i < graph->value_count; i++) total += snug_align(graph->values[i].bytes);
    for (uint32_t i = 0; i < graph->step_count; i++) {
        const snug_graph_step *step = &graph->steps[i];
        total += snug_align(step->scratch_bytes) + (step->flags & SNUG_STEP_SLICES ? 0 : snug_align(step->carry_bytes));
    }
    return total <= INT32_MAX;
}

static uint32_t possible_views(const snug_graph *graph) {
    uint32_t flags = 0;
    for (uint32_t i = 0; i < graph->step_count; i++) flags |= graph->steps[i].flags;
    return (flags & SNUG_STEP_SLICES ? SNUG_ALIAS_SLICES : 0u) | (flags & SNUG_STEP_JOINS ? SNUG_ALIAS_JOINS : 0u);
}

/* In a chain each step reads the one before it, so there is only one order. */
static bool is_chain(const snug_graph *graph) {
    for (uint32_t i = 1; i < graph->step_count; i++) {
        bool follows = false;
        SNUG_EACH_USE (use, graph, &graph->steps[i]) follows |= graph->values[use->value].producer == i - 1;
        if (!follows) return false;
    }
    return true;
}

static snug_status try_variant(const snug_fusion *fusion, plan_variant variant, uint32_t enough, uint32_t *peak) {
    SNUG_TRY(snug_order_steps(fusion->graph, fusion->arena, variant.ordering));
    snug_alias_values(fusion->graph, variant.alias_kinds);
    snug_trace_buffers(fusion->graph);
    return snug_find_least_peak(fusion, enough, peak);
}

/* Leaves the graph in the best variant. Ties go to the earlier, which has more views and so copies less. A device
 * chooses the views first and then the order, where a host tries every pair. */
static snug_status choose_variant(const snug_fusion *fusion, bool every_pair, uint32_t enough, uint32_t *least) {
    bool aliases = fusion->passes & SNUG_PASS_ALIAS;
    uint32_t views = aliases ? possible_views(fusion->graph) : 0, peak;
    uint32_t orderings = (fusion->passes & SNUG_PASS_ORDER) && !is_chain(fusion->graph) ? SNUG_ORDERING_COUNT : 1;
    plan_variant best = {0};
    bool best_is_current = false;
    *least = UINT32_MAX;
    for (uint32_t ordering = 0; ordering < orderings; ordering++) {
        for (uint32_t kinds = views + 1; kinds-- && *least > enough;) {
            plan_variant variant = {(snug_ordering)ordering, kinds | (aliases ? SNUG_ALIAS_IN_PLACE : 0u)};
            if ((kinds & ~views) || (ordering && !every_pair && variant.alias_kinds != best.alias_kinds)) continue;
            SNUG_TRY(try_variant(fusion, variant, enough, &peak));
            best_is_current = peak < *least;
            if (!best_is_current) continue;
            *least = peak;
            best = variant;
        }
    }
    return best_is_current ? SNUG_OK : try_variant(fusion, best, enough, least);
}

static snug_status cut_and_place(const snug_fusion *fusion, uint32_t limit, uint32_t cutting,
                                 const snug_search_limits *search) {
    SNUG_TRY(snug_cut_groups(fusion, limit, (snug_cutting)cutting));
    return snug_place_buffers(fusion->graph, fusion->arena, fusion->passes & SNUG_PASS_PACK, search);
}

/* Buffers that fit the limit at every slot may still not pack into it; then a slower cutting might. */
static snug_status fit_limit(const snug_fusion *fusion, uint32_t limit, const snug_search_limits *search) {
    uint32_t cuttings = fusion->passes & (SNUG_PASS_FUSE | SNUG_PASS_OVERLAP) ? SNUG_CUTTING_COUNT : 1;
    uint32_t best = 0, best_bytes = UINT32_MAX;
    for (uint32_t cutting = 0; cutting < cuttings; cutting++) {
        SNUG_TRY(cut_and_place(fusion, limit, cutting, search));
        if (fusion->graph->head_bytes <= limit) return SNUG_OK;
        if (fusion->graph->head_bytes >= best_bytes) continue;
        best = cutting;
        best_bytes = fusion->graph->head_bytes;
    }
    return best == cuttings - 1 ? SNUG_OK : cut_and_place(fusion, limit, best, search);
}

/* What the plan adds to a program's tables. */
static uint32_t schedule_bytes(const snug_graph *graph) {
    uint32_t bytes = 0;
    for (uint32_t group = 1; group <= graph->step_count; group = graph->slots[group].group_end) {
        bytes += sizeof(snug_entry);
        if (snug_group_is_batched(graph, group))
            bytes += snug_group_record_bytes(graph, group, graph->slots[group].group_end);
    }
    for (uint32_t i = 0; i < graph->value_count; i++) bytes += snug_place_bytes(&graph->values[i]);
    return bytes;
}

/* Lowers the limit by each plan's excess until one fits, or there is none lower. */
static snug_status fit_budget(const snug_fusion *fusion, const snug_plan_request *request, uint32_t least) {
    uint32_t limit = request->budget_bytes;
    for (uint32_t round = 0; round < BUDGET_ROUNDS && limit > least; round++) {
        SNUG_TRY(fit_limit(fusion, limit, request->search));
        uint32_t tables = request->on_device ? snug_align(schedule_bytes(fusion->graph)) : 0;
        uint32_t total = fusion->graph->head_bytes + tables;
        if (total <= request->budget_bytes) return SNUG_OK;
        if (fusion->graph->bound_bytes < limit) limit = fusion->graph->bound_bytes;
        uint32_t excess = total - request->budget_bytes;
        limit = limit > excess ? limit - excess : 0;
    }
    return fit_limit(fusion, least, request->search);
}

snug_status snug_plan(snug_graph *graph, snug_arena *arena, const snug_plan_request *request) {
    if (!sizes_are_bounded(graph)) return SNUG_ERROR_LIMIT;
    graph->slots = snug_arena_push(arena, (graph->step_count + 1) * sizeof(snug_schedule_slot));
    if (!graph->slots) return SNUG_ERROR_ARENA;

    uint32_t per_step = request->on_device ? DEVICE_EFFORT_PER_STEP : HOST_EFFORT_PER_STEP;
    uint32_t most = request->on_device ? DEVICE_EFFORT : HOST_EFFORT,
             shares = graph->step_count + SNUG_HEAD_START_SHARES;
    snug_fusion fusion = {graph, arena, request->passes, request->on_device,
                          shares < most / per_step ? per_step : most / shares};

    /* On a device, a head that fits in the planner's own memory, beside what comes later, would save nothing. Nor would
     * simulating groups, when that takes about as much memory as whole tensors do. */
    uint32_t own_bytes = request->on_device ? (uint32_t)(arena->head_bytes + arena->temporary_bytes) : 0;
    uint32_t enough = own_bytes > request->later_bytes ? own_bytes - request->later_bytes : 0, least;
    bool resolved = false;
    if (request->on_device && (request->passes & SNUG_PASS_FUSE)) {
        fusion.passes &= ~(uint32_t)SNUG_PASS_FUSE;
        SNUG_TRY(choose_variant(&fusion, false, enough, &least));
        resolved = least + request->later_bytes <= own_bytes + snug_fusion_bytes(graph);
        if (!resolved) fusion.passes = request->passes;
    }
    if (!resolved) SNUG_TRY(choose_variant(&fusion, !request->on_device, enough, &least));
    return request->budget_bytes ? fit_budget(&fusion, request, least) : fit_limit(&fusion, least, request->search);
}
