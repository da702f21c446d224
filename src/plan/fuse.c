/* Cuts the order into groups, by dynamic programming over where each group starts: once for the lowest peak, and again
 * for the fewest row batches within a peak. A cheap bound ranks the candidates, so that few need simulating. */
#include "plan/passes.h"

#define UNREACHED UINT32_MAX

/* A step's links are counted in a byte. */
enum { MAX_GROUP_STEP_USES = 255, MAX_GROUP_LINKS = 4 * SNUG_MAX_GROUP_STEPS };

/* The cost of a cutting is roughly its calls. A step on its own takes larger row batches than a fused one, and needs no
 * rings. */
enum {
    COST_OF_LONE_ROW = 3,
    COST_OF_FUSED_ROW = 4,
    COST_OF_GROUP_STEP = 8,
    SLID_BYTES_PER_COST = 64,
    WIDENING_ROUNDS = 4
};

typedef struct cut_point {
    uint32_t born, dead; /* bytes of all buffers that began, and that ended, before this time */
    uint32_t score;      /* of the best cutting of the steps before this time: its peak, or its cost */
} cut_point;

typedef struct group_cutter {
    snug_graph *graph;
    uint32_t passes;
    uint32_t effort_per_step, effort_left;
    cut_point *points;
    snug_simulator simulator;
    bool tables_are_ram;
    uint32_t link_room;
    union {
        uint32_t *best_scores;      /* while cutting: that each group that ends at one time could give, by length - 1 */
        uint32_t *saved_batch_rows; /* while widening a group: of each of its steps, before the latest trial */
    };
    size_t mark;
} group_cutter;

static uint32_t larger_of(uint32_t a, uint32_t b) { return a > b ? a : b; }
static uint32_t smaller_of(uint32_t a, uint32_t b) { return a < b ? a : b; }

static void sum_lives(const group_cutter *cutter) {
    const snug_graph *graph = cutter->graph;
    cut_point *points = cutter->points;
    for (uint32_t time = 0; time < graph->step_count + 3; time++) points[time] = (cut_point){0};
    for (uint32_t i = 0; i < graph->value_count; i++) {
        const snug_value *value = &graph->values[i];
        if (value->first == SNUG_NONE) continue;
        points[value->first + 1].born += snug_align(value->bytes);
        points[value->last + 1].dead += snug_align(value->bytes);
    }
    for (uint32_t time = 1; time < graph->step_count + 3; time++) {
        points[time].born += points[time - 1].born;
        points[time].dead += points[time - 1].dead;
    }
}

uint32_t snug_fusion_bytes(const snug_graph *graph) {
    uint32_t group_steps = smaller_of(graph->step_count, SNUG_MAX_GROUP_STEPS);
    return (graph->step_count + 3) * (uint32_t)sizeof(cut_point) + group_steps * (uint32_t)sizeof(uint32_t) +
           snug_group_bytes(group_steps, group_steps) + snug_progress_bytes(group_steps);
}

static bool has_poolable_values(const snug_graph *graph) {
    for (uint32_t i = 0; i < graph->value_count; i++)
        if (graph->values[i].flags & SNUG_VALUE_POOLABLE) return true;
    return false;
}

static bool open_cutter(group_cutter *cutter, const snug_fusion *fusion) {
    snug_graph *graph = fusion->graph;
    uint32_t longest = fusion->passes & SNUG_PASS_FUSE ? smaller_of(graph->step_count, SNUG_MAX_GROUP_STEPS) : 1;
    *cutter = (group_cutter){.graph = graph,
                             .passes = fusion->passes,
                             .tables_are_ram = fusion->tables_are_ram,
                             .effort_per_step = fusion->effort_per_step,
                             .mark = snug_arena_mark(fusion->arena)};
    cutter->effort_left = SNUG_HEAD_START_SHARES * cutter->effort_per_step;
    if (longest > 1) cutter->link_room = smaller_of(snug_link_count(graph, 1, graph->step_count + 1), MAX_GROUP_LINKS);
    cutter->points = snug_arena_push(fusion->arena, (graph->step_count + 3) * sizeof(cut_point));
    if (cutter->points) cutter->best_scores = snug_arena_push(fusion->arena, longest * sizeof(uint32_t));
    bool pools = longest > 1 && has_poolable_values(graph);
    if (!cutter->best_scores ||
        !snug_open_simulator(&cutter->simulator, fusion->arena, longest, cutter->link_room, pools))
        return false;
    sum_lives(cutter);
    return true;
}

/* Every buffer that is live at some time in [first, end), whole. */
static uint32_t whole_bytes(const group_cutter *cutter, uint32_t first, uint32_t end) {
    return cutter->points[end].born - cutter->points[first].dead;
}

static void set_batch_rows(const snug_graph *graph, uint32_t first, uint32_t end, uint32_t batch_rows) {
    for (uint32_t time = first; time < end; time++)
        graph->slots[time].batch_rows = (uint16_t)smaller_of(batch_rows, snug_step_at(graph, time)->rows);
}

static uint32_t count_batches(const snug_graph *graph, uint32_t first, uint32_t end) {
    uint32_t batches = 0;
    for (uint32_t time = first; time < end; time++)
        batches += (snug_step_at(graph, time)->rows - 1u) / graph->slots[time].batch_rows + 1;
    return batches;
}

static bool afford(group_cutter *cutter, uint32_t batches) {
    if (batches > cutter->effort_left) return false;
    cutter->effort_left -= batches;
    return true;
}

static bool takes_single_rows(const snug_graph *graph, uint32_t first, uint32_t end) {
    for (uint32_t time = first; time < end; time++)
        if (graph->slots[time].batch_rows > 1) return false;
    return true;
}

/* The group's peak with its present batch sizes. It overlaps if that is free; it slides, and pools, only if it must to
 * stay within `limit`. */
static uint32_t measure_group(const group_cutter *cutter, uint32_t first, uint32_t end, uint32_t limit,
                              snug_simulation *result) {
    snug_graph *graph = cutter->graph;
    snug_simulation group = snug_simulate(graph, first, end, &cutter->simulator, takes_single_rows(graph, first, end));
    uint32_t peak =
        whole_bytes(cutter, first, end) - group.ring_savings + snug_align(snug_work_bytes(graph, first, end));
    /* A step in one call has no snug_fused_group to record a slide in. */
    bool may_slide = (cutter->passes & SNUG_PASS_OVERLAP) && count_batches(graph, first, end) > 1;
    if (group.gap ? !may_slide : !(cutter->passes & (SNUG_PASS_OVERLAP | SNUG_PASS_ALIAS))) group.overlap_savings = 0;

    uint32_t pool_cost = cutter->tables_are_ram ? snug_align(group.pool_table_bytes) : 0;
    if (peak - group.overlap_savings > limit && group.pool_savings > pool_cost)
        peak -= group.pool_savings - pool_cost;
    else
        group.pool_units = 0;

    if (group.overlap_savings && (!group.gap || peak > limit)) {
        peak -= group.overlap_savings;
    } else {
        group.overlap_in = group.overlap_out = SNUG_NONE;
        group.gap = 0;
    }
    if (result) *result = group;
    return peak;
}

/* The peak of the step at `time` in one call. */
static uint32_t measure_whole_step(const group_cutter *cutter, uint32_t time) {
    set_batch_rows(cutter->graph, time, time + 1, UINT16_MAX);
    return measure_group(cutter, time, time + 1, UNREACHED, NULL);
}

/* What is known of a group without simulating it, as its start moves back one step at a time. */
typedef struct group_estimate {
    uint32_t first, end;
    uint32_t ring_savings, inner_bytes, largest_output, scratch_bytes, carry_bytes, rows;
} group_estimate;

/* A pooled ring holds on to only the rows that its readers will come back to. */
static uint32_t least_ring_bytes(const snug_graph *graph, const snug_value *root) {
    bool pools = root->flags & SNUG_VALUE_POOLABLE;
    uint32_t rows = 0;
    SNUG_EACH_BUFFER_USE (use, graph, root) {
        snug_span span = snug_span_of(graph, use);
        rows = larger_of(rows, span.extent - (pools ? smaller_of(span.stride, span.extent) : 0));
    }
    return snug_align(root->bytes / root->rows * smaller_of(rows, root->rows));
}

static bool is_fusable(const snug_graph_step *step) {
    return !(step->flags & SNUG_STEP_BARRIER) && step->use_count <= MAX_GROUP_STEP_USES;
}

static bool extend_estimate(const group_cutter *cutter, group_estimate *group) {
    const snug_graph *graph = cutter->graph;
    uint32_t length = group->end - group->first;
    if (group->first == 1 || length == SNUG_MAX_GROUP_STEPS) return false;
    const snug_graph_step *step = snug_step_at(graph, group->first - 1);
    if (!is_fusable(step) || !(cutter->passes & (length ? SNUG_PASS_FUSE : SNUG_PASS_FUSE | SNUG_PASS_OVERLAP)))
        return false;
    group->first--;
    group->rows += step->rows;
    group->scratch_bytes = larger_of(group->scratch_bytes, step->scratch_bytes);
    if (!(step->flags & SNUG_STEP_SLICES) && step->rows > 1) group->carry_bytes += step->carry_bytes;
    SNUG_EACH_USE (use, graph, step) {
        const snug_value *root = snug_root_of(graph, use->value);
        if (!use->writes || root->first != group->first) continue;
        if (root->last >= group->end) {
            group->largest_output = larger_of(group->largest_output, snug_align(root->bytes));
            continue;
        }
        group->inner_bytes += snug_align(root->bytes);
        if (snug_is_ring_in(root, group->first, group->end))
            group->ring_savings += snug_align(root->bytes) - least_ring_bytes(graph, root);
    }
    return true;
}

static uint32_t estimate_apart(const group_cutter *cutter, const group_estimate *group) {
    return whole_bytes(cutter, group->first, group->end) - group->ring_savings + group->scratch_bytes +
           group->carry_bytes;
}

static uint32_t estimate_overlap(const group_cutter *cutter, const group_estimate *group) {
    uint32_t dying_inputs = cutter->points[group->end].dead - cutter->points[group->first].dead - group->inner_bytes;
    return smaller_of(dying_inputs, group->largest_output);
}

/* Ranks the groups that end at `end` by the peak that they might give or, within a limit, by their cost. */
static uint32_t rank_groups(const group_cutter *cutter, uint32_t end, uint32_t limit) {
    group_estimate group = {.first = end, .end = end};
    while (extend_estimate(cutter, &group)) {
        uint32_t length = end - group.first, before = cutter->points[group.first].score;
        uint32_t apart = estimate_apart(cutter, &group), overlap = estimate_overlap(cutter, &group);
        uint32_t cost = group.rows * (length > 1 ? COST_OF_FUSED_ROW : COST_OF_LONE_ROW) + length * COST_OF_GROUP_STEP +
                        (apart > limit ? overlap / SLID_BYTES_PER_COST : 0);
        if (!limit)
            cutter->best_scores[length - 1] = larger_of(before, apart - overlap);
        else if (before == UNREACHED || apart - overlap > limit)
            cutter->best_scores[length - 1] = UNREACHED;
        else
            cutter->best_scores[length - 1] = before + smaller_of(cost, UNREACHED - 1 - before);
    }
    return end - group.first;
}

/* Takes the best remaining group that could score below `best`, and returns its length, or 0. */
static uint32_t take_candidate(const group_cutter *cutter, uint32_t count, uint32_t best, uint32_t *rank) {
    uint32_t length = 0;
    *rank = best;
    for (uint32_t i = 0; i < count; i++) {
        if (cutter->best_scores[i] >= *rank) continue;
        *rank = cutter->best_scores[i];
        length = i + 1;
    }
    if (length) cutter->best_scores[length - 1] = UNREACHED;
    return length;
}

/* The peak of a group that takes one row at a time, or UNREACHED if it is too large to simulate. */
static uint32_t measure_candidate(group_cutter *cutter, uint32_t first, uint32_t end) {
    set_batch_rows(cutter->graph, first, end, 1);
    if (!afford(cutter, count_batches(cutter->graph, first, end)) ||
        snug_link_count(cutter->graph, first, end) > cutter->link_room)
        return UNREACHED;
    return measure_group(cutter, first, end, 0, NULL);
}

snug_status snug_find_least_peak(const snug_fusion *fusion, uint32_t enough, uint32_t *peak) {
    group_cutter cutter;
    if (!open_cutter(&cutter, fusion)) return SNUG_ERROR_ARENA;
    uint32_t exit = cutter.graph->step_count + 1;
    cut_point *points = cutter.points;
    points[1].score = larger_of(enough, larger_of(whole_bytes(&cutter, 0, 1), whole_bytes(&cutter, exit, exit + 1)));
    for (uint32_t end = 2; end <= exit; end++) {
        uint32_t best = larger_of(points[end - 1].score, measure_whole_step(&cutter, end - 1)), from = end - 1, rank;
        uint32_t count = best > points[1].score ? rank_groups(&cutter, end, 0) : 0;
        cutter.effort_left += cutter.effort_per_step;
        for (uint32_t length; (length = take_candidate(&cutter, count, best, &rank)) != 0;) {
            uint32_t score = larger_of(points[end - length].score, measure_candidate(&cutter, end - length, end));
            if (score >= best) continue;
            best = score;
            from = end - length;
        }
        points[end].score = best;
        cutter.graph->slots[end - 1].least_from = (uint16_t)from;
    }
    *peak = points[exit].score;
    snug_arena_pop(fusion->arena, cutter.mark);
    return SNUG_OK;
}

/* Leaves in each slot's `cheapest_from` the start of the cheapest group that ends with it. */
static void find_cheapest_cuts(group_cutter *cutter, uint32_t limit) {
    snug_graph *graph = cutter->graph;
    cut_point *points = cutter->points;
    for (uint32_t end = 2; end <= graph->step_count + 1; end++) {
        snug_schedule_slot *last = &graph->slots[end - 1];
        uint32_t best = measure_whole_step(cutter, end - 1) <= limit ? points[end - 1].score : UNREACHED, rank;
        uint32_t count = best ? rank_groups(cutter, end, limit) : 0;
        last->cheapest_from = end - 1;
        cutter->effort_left += cutter->effort_per_step;
        for (uint32_t length; (length = take_candidate(cutter, count, best, &rank)) != 0;) {
            if (measure_candidate(cutter, end - length, end) > limit) continue;
            best = rank;
            last->cheapest_from = end - length;
        }
        points[end].score = best;
    }
}

/* Doubles the batch sizes of steps [from, to) of a group, unless that passes the limit or changes nothing. */
static bool try_doubling(group_cutter *cutter, uint32_t first, uint32_t end, uint32_t from, uint32_t to,
                         uint32_t limit) {
    snug_graph *graph = cutter->graph;
    bool changed = false;
    for (uint32_t time = from; time < to; time++) {
        snug_schedule_slot *slot = &graph->slots[time];
        cutter->saved_batch_rows[time - first] = slot->batch_rows;
        set_batch_rows(graph, time, time + 1, 2u * slot->batch_rows);
        changed |= slot->batch_rows != cutter->saved_batch_rows[time - first];
    }
    if (changed && afford(cutter, count_batches(graph, first, end)) &&
        measure_group(cutter, first, end, 0, NULL) <= limit)
        return true;
    for (uint32_t time = from; time < to; time++)
        graph->slots[time].batch_rows = (uint16_t)cutter->saved_batch_rows[time - first];
    return false;
}

/* Spends the room under the limit on more rows to a call: for all steps together, then for each. */
static void widen_batches(group_cutter *cutter, uint32_t first, uint32_t end, uint32_t limit) {
    cutter->effort_left += (end - first) * cutter->effort_per_step;
    while (try_doubling(cutter, first, end, first, end, limit)) continue;
    bool widened = end - first > 1;
    for (uint32_t round = 0; widened && round < WIDENING_ROUNDS; round++) {
        widened = false;
        for (uint32_t time = end; time-- > first;) widened |= try_doubling(cutter, first, end, time, time + 1, limit);
    }
}

static void resolve_group(group_cutter *cutter, uint32_t first, uint32_t end, uint32_t limit, snug_cutting cutting) {
    snug_graph *graph = cutter->graph;
    if (end - first > 1 || measure_whole_step(cutter, first) > limit) {
        set_batch_rows(graph, first, end, 1);
        if (cutting == SNUG_FEWEST_BATCHES) widen_batches(cutter, first, end, limit);
    }
    snug_simulation simulation;
    measure_group(cutter, first, end, cutting == SNUG_LEAST_PEAK ? 0 : limit, &simulation);
    for (uint32_t time = first; time < end; time++) graph->slots[time].group_end = 0;
    snug_schedule_slot *group = &graph->slots[first];
    group->group_end = (uint16_t)end;
    group->overlap_in = simulation.overlap_in;
    group->overlap_out = simulation.overlap_out;
    group->gap = simulation.gap;
    group->pool_units = (uint16_t)simulation.pool_units;
    if (group->pool_units) snug_adopt_pool(graph, first, end);
}

snug_status snug_cut_groups(const snug_fusion *fusion, uint32_t limit, snug_cutting cutting) {
    group_cutter cutter;
    if (!open_cutter(&cutter, fusion)) return SNUG_ERROR_ARENA;
    const snug_schedule_slot *slots = cutter.graph->slots;
    bool cheapest = cutting != SNUG_LEAST_PEAK && (fusion->passes & (SNUG_PASS_FUSE | SNUG_PASS_OVERLAP));
    if (cheapest) find_cheapest_cuts(&cutter, limit);
    /* Effort can run out before any cutting is found, but the one with the lowest peak is known to fit. */
    if (cutter.points[cutter.graph->step_count + 1].score == UNREACHED) cheapest = false;
    for (uint32_t end = cutter.graph->step_count + 1, first; end > 1; end = first) {
        first = cheapest ? slots[end - 1].cheapest_from : slots[end - 1].least_from;
        SNUG_ASSERT(first >= 1 && first < end);
        resolve_group(&cutter, first, end, limit, cutting);
    }
    snug_arena_pop(fusion->arena, cutter.mark);
    return SNUG_OK;
}
