/* Tries the orders and the kinds of view that might matter, keeps the one with the lowest peak, and then takes the
 * fastest plan that stays within it. */
#include "plan/plan.h"

#include "base/for_size.h"
#include "base/report.h"
#include "plan/passes.h"

/* The effort that a plan may take: so much for each operator, up to a total. A host has this much for each variant. */
enum { DEVICE_EFFORT_PER_OPERATOR = 215000, DEVICE_EFFORT = 400000000, HOST_EFFORT_TIMES = 400, HOST_TOTAL_TIMES = 10 };

/* Set aside for each batch of the graph, since the chosen groups must be simulated again, however little is left. */
enum { RESERVED_EFFORT_PER_BATCH = 1100 };

/* Allowed in any case, for the first cutting's estimates and for packing. */
enum { FIRST_ROUND_EFFORT_PER_STEP = 20000, PACKING_EFFORT_PER_STEP = 25000 };

/* By the end of each stage, so many sixteenths of the effort may have been spent. */
enum { SHARE_FOR_PEAK = 11, SHARE_FOR_CALLS = 13, SHARE_FOR_WIDENING = 15, ALL_SHARES = 16 };

enum { BUDGET_ROUNDS = 6, FUSING_BYTES_PER_STEP = 48 };

typedef struct plan_variant {
    snug_ordering ordering;
    uint32_t alias_kinds;
} plan_variant;

typedef struct snug_plan_attempt {
    snug_planner planner;
    const snug_plan_request *request;
    uint64_t effort_start; /* what had been spent when the present allowance began */
    uint32_t batches;      /* of the whole graph */
} plan_attempt;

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

static void allow_effort(const plan_attempt *attempt, uint32_t shares) {
    snug_graph *graph = attempt->planner.graph;
    uint64_t allowance = (uint64_t)attempt->request->operator_count * DEVICE_EFFORT_PER_OPERATOR, most = DEVICE_EFFORT;
    if (attempt->planner.on_device) {
        uint64_t reserve = (uint64_t)attempt->batches * RESERVED_EFFORT_PER_BATCH;
        allowance -= reserve < allowance ? reserve : allowance;
    } else {
        allowance *= HOST_EFFORT_TIMES;
        most *= HOST_TOTAL_TIMES;
    }
    graph->effort.stop = attempt->effort_start + (allowance < most ? allowance : most) / ALL_SHARES * shares;
}

static void renew_effort(plan_attempt *attempt) { attempt->effort_start = attempt->planner.graph->effort.spent; }

/* Leaves a search open. */
static snug_status take_variant(plan_attempt *attempt, plan_variant variant) {
    snug_planner *planner = &attempt->planner;
    snug_graph *graph = planner->graph;
    SNUG_TRY(snug_order_steps(graph, planner->arena, variant.ordering));
    attempt->batches = snug_choose_blocks(graph, planner->on_device);
    snug_alias_values(graph, variant.alias_kinds);
    snug_trace_buffers(graph);
    graph->effort.spent += graph->step_count * 3 * SNUG_EFFORT_OF_STEP;
    if (!planner->on_device) renew_effort(attempt);
    allow_effort(attempt, SHARE_FOR_PEAK);
    return snug_open_search(planner) ? SNUG_OK : SNUG_ERROR_ARENA;
}

/* Ties go to the earlier variant, which has more views and so copies less. A device chooses the views first and then
 * the order, both by guesses, where a host measures every pair. */
static snug_status choose_variant(plan_attempt *attempt, uint32_t enough, plan_variant *best) {
    snug_planner *planner = &attempt->planner;
    uint32_t in_place = planner->passes & SNUG_PASS_ALIAS ? SNUG_ALIAS_IN_PLACE : 0;
    uint32_t views = in_place ? possible_views(planner->graph) : 0, least = UINT32_MAX;
    uint32_t orderings = (planner->passes & SNUG_PASS_ORDER) && !is_chain(planner->graph) ? SNUG_ORDERING_COUNT : 1;
    *best = (plan_variant){SNUG_AS_IN_MODEL, in_place};
    if (!views && orderings == 1) return SNUG_OK;
    for (uint32_t ordering = 0; ordering < orderings; ordering++) {
        for (uint32_t kinds = views + 1; kinds-- && least > enough;) {
            plan_variant variant = {(snug_ordering)ordering, kinds | in_place};
            if ((kinds & ~views) || (ordering && planner->on_device && variant.alias_kinds != best->alias_kinds))
                continue;
            SNUG_TRY(take_variant(attempt, variant));
            uint32_t peak = planner->on_device ? snug_guess_least_peak(planner, enough)
                                               : snug_find_least_peak(planner, enough, least);
            SNUG_TRY(snug_close_search(planner));
            if (peak >= least) continue;
            least = peak;
            *best = variant;
        }
    }
    return SNUG_OK;
}

/* Leaves the graph in its best variant, with a search open. */
static snug_status find_best_variant(plan_attempt *attempt, uint32_t enough, uint32_t too_high, uint32_t *least) {
    plan_variant best;
    SNUG_TRY(choose_variant(attempt, enough, &best));
    SNUG_TRY(take_variant(attempt, best));
    /* However much choosing took, one cutting can be measured: without that, nothing would be fused. */
    snug_effort *effort = &attempt->planner.graph->effort;
    uint64_t first_stop = effort->spent + (uint64_t)attempt->batches * RESERVED_EFFORT_PER_BATCH +
                          (uint64_t)attempt->planner.graph->step_count * FIRST_ROUND_EFFORT_PER_STEP;
    if (effort->stop < first_stop) effort->stop = first_stop;
    *least = snug_find_least_peak(&attempt->planner, enough, too_high);
    return attempt->planner.status;
}

static snug_status resolve_and_place(plan_attempt *attempt, uint32_t limit, uint32_t cutting) {
    snug_planner *planner = &attempt->planner;
    allow_effort(attempt, SHARE_FOR_WIDENING);
    SNUG_TRY(snug_resolve_groups(planner, limit, (snug_cutting)cutting));
    /* Half of the reserve was for that simulation, and half is for the one that writes the pools. */
    if (!cutting) attempt->effort_start += (uint64_t)attempt->batches * RESERVED_EFFORT_PER_BATCH / 2;
    /* Packing in several orders is cheap beside what a poor packing loses, so it always may. */
    snug_graph *graph = planner->graph;
    graph->effort.stop = graph->effort.spent + (uint64_t)graph->step_count * PACKING_EFFORT_PER_STEP;
    snug_status status = snug_place_buffers(graph, planner->arena, planner->passes & SNUG_PASS_PACK,
                                            attempt->request->search, planner->on_device ? &graph->effort : NULL);
    allow_effort(attempt, ALL_SHARES);
    return status;
}

/* Closes the open search. Buffers that fit the limit at every time may still not pack into it; then a slower cutting
 * might. */
static snug_status fit_limit(plan_attempt *attempt, uint32_t limit) {
    snug_planner *planner = &attempt->planner;
    snug_graph *graph = planner->graph;
    allow_effort(attempt, SHARE_FOR_CALLS);
    snug_find_fewest_calls(planner, limit);
    SNUG_TRY(snug_close_search(planner));
    uint32_t cuttings = planner->passes & (SNUG_PASS_FUSE | SNUG_PASS_OVERLAP) ? SNUG_CUTTING_COUNT : 1;
    uint32_t best = 0, best_bytes = UINT32_MAX, cutting = 0;
    for (;; cutting++) {
        SNUG_TRY(resolve_and_place(attempt, limit, cutting));
        if (graph->head_bytes < best_bytes) {
            best = cutting;
            best_bytes = graph->head_bytes;
        }
        if (best_bytes <= limit || cutting + 1 == cuttings || !snug_has_effort_left(&graph->effort)) break;
    }
    return best == cutting ? SNUG_OK : resolve_and_place(attempt, limit, best);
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

/* Lowers the limit by each plan's excess until one fits, or there is none lower. Each round has effort of its own. */
snug_status snug_fit_budget(plan_attempt *attempt, uint32_t least) {
    const snug_graph *graph = attempt->planner.graph;
    uint32_t budget = attempt->request->budget_bytes, limit = budget;
    for (uint32_t round = 0; round < BUDGET_ROUNDS && limit > least; round++) {
        renew_effort(attempt);
        SNUG_TRY(fit_limit(attempt, limit));
        uint32_t total = graph->head_bytes + (attempt->planner.on_device ? snug_align(schedule_bytes(graph)) : 0);
        if (total <= budget) return SNUG_OK;
        limit = snug_smaller(limit, graph->bound_bytes);
        limit -= snug_smaller(limit, total - budget);
        if (!snug_open_search(&attempt->planner)) return SNUG_ERROR_ARENA;
    }
    renew_effort(attempt);
    return fit_limit(attempt, least);
}

snug_status snug_plan(snug_graph *graph, snug_arena *arena, const snug_plan_request *request) {
    if (!sizes_are_bounded(graph)) return SNUG_ERROR_LIMIT;
    graph->slots = snug_arena_push(arena, (graph->step_count + 1) * sizeof(snug_schedule_slot));
    if (!graph->slots) return SNUG_ERROR_ARENA;
    plan_attempt attempt = {
        .planner = {.graph = graph, .arena = arena, .passes = request->passes, .on_device = request->on_device},
        .request = request};

    /* On a device, a head that fits in the planner's own memory, beside what comes later, would save nothing. Nor would
     * fusing, when the groups' records take about as much as it could gain. */
    uint32_t own_bytes = request->on_device ? (uint32_t)(arena->head_bytes + arena->temporary_bytes) : 0;
    uint32_t enough = own_bytes - snug_smaller(own_bytes, request->later_bytes), least = 0;
    uint32_t worth_fusing = enough + snug_smaller(graph->step_count, SNUG_MAX_GROUP_STEPS) * FUSING_BYTES_PER_STEP;
    if (request->on_device && (request->passes & SNUG_PASS_FUSE)) {
        attempt.planner.passes &= ~(uint32_t)SNUG_PASS_FUSE;
        SNUG_TRY(find_best_variant(&attempt, enough, worth_fusing, &least));
        if (least >= worth_fusing) {
            SNUG_TRY(snug_close_search(&attempt.planner));
            attempt.planner.passes = request->passes;
        }
    }
    if (attempt.planner.passes == request->passes) SNUG_TRY(find_best_variant(&attempt, enough, UINT32_MAX, &least));
    return request->budget_bytes ? request->fit_budget(&attempt, least) : fit_limit(&attempt, least);
}
