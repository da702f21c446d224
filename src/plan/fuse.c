/* Cuts the order into runs, by dynamic programming over where each run starts: once for the lowest peak, and again for
 * the fewest turns within a peak. A cheap bound ranks the candidates, so that few need rehearsing. */
#include "plan/passes.h"

#define UNREACHED UINT32_MAX

/* A member's links are counted in a byte. */
enum { MAX_MEMBER_USES = 255, MAX_RUN_LINKS = 4 * SNUG_MAX_MEMBERS };

/* The cost of a cutting is roughly its calls. A step on its own takes larger turns than a fused one, and needs no
 * rings. */
enum { COST_OF_LONE_ROW = 3, COST_OF_FUSED_ROW = 4, COST_OF_MEMBER = 8, SLID_BYTES_PER_COST = 64, WIDENING_ROUNDS = 4 };

typedef struct cut_point {
    uint32_t born, dead; /* bytes of all buffers that began, and that ended, before this time */
    uint32_t score;      /* of the best cutting of the steps before this time: its peak, or its cost */
} cut_point;

typedef struct run_cutter {
    snug_graph *graph;
    uint32_t passes;
    uint32_t effort_per_step, effort_left;
    cut_point *points;
    snug_stage stage;
    bool tables_are_ram;
    uint32_t link_room;
    uint32_t *ranks; /* for runs that end at one time, by length - 1: the best score that each could give */
    size_t mark;
} run_cutter;

static uint32_t larger_of(uint32_t a, uint32_t b) { return a > b ? a : b; }
static uint32_t smaller_of(uint32_t a, uint32_t b) { return a < b ? a : b; }

static void sum_lives(const run_cutter *cutter) {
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
    uint32_t members = smaller_of(graph->step_count, SNUG_MAX_MEMBERS);
    return (graph->step_count + 3) * (uint32_t)sizeof(cut_point) + members * (uint32_t)sizeof(uint32_t) +
           snug_run_bytes(members, members) + snug_progress_bytes(members);
}

static bool has_poolable_values(const snug_graph *graph) {
    for (uint32_t i = 0; i < graph->value_count; i++)
        if (graph->values[i].flags & SNUG_VALUE_POOLABLE) return true;
    return false;
}

static bool open_cutter(run_cutter *cutter, const snug_fusion *fusion) {
    snug_graph *graph = fusion->graph;
    uint32_t longest = fusion->passes & SNUG_PASS_FUSE ? smaller_of(graph->step_count, SNUG_MAX_MEMBERS) : 1;
    *cutter = (run_cutter){.graph = graph,
                           .passes = fusion->passes,
                           .tables_are_ram = fusion->tables_are_ram,
                           .effort_per_step = fusion->effort_per_step,
                           .mark = snug_arena_mark(fusion->arena)};
    cutter->effort_left = SNUG_HEAD_START_SHARES * cutter->effort_per_step;
    if (longest > 1) cutter->link_room = smaller_of(snug_link_count(graph, 1, graph->step_count + 1), MAX_RUN_LINKS);
    cutter->points = snug_arena_push(fusion->arena, (graph->step_count + 3) * sizeof(cut_point));
    if (cutter->points) cutter->ranks = snug_arena_push(fusion->arena, longest * sizeof(uint32_t));
    bool pools = longest > 1 && has_poolable_values(graph);
    if (!cutter->ranks || !snug_open_stage(&cutter->stage, fusion->arena, longest, cutter->link_room, pools))
        return false;
    sum_lives(cutter);
    return true;
}

/* Every buffer that is live at some time in [first, end), whole. */
static uint32_t whole_bytes(const run_cutter *cutter, uint32_t first, uint32_t end) {
    return cutter->points[end].born - cutter->points[first].dead;
}

static void set_chunks(const snug_graph *graph, uint32_t first, uint32_t end, uint32_t chunk) {
    for (uint32_t time = first; time < end; time++)
        graph->moments[time].chunk = (uint16_t)smaller_of(chunk, snug_step_at(graph, time)->rows);
}

static uint32_t count_turns(const snug_graph *graph, uint32_t first, uint32_t end) {
    uint32_t turns = 0;
    for (uint32_t time = first; time < end; time++)
        turns += (snug_step_at(graph, time)->rows - 1u) / graph->moments[time].chunk + 1;
    return turns;
}

static bool afford(run_cutter *cutter, uint32_t turns) {
    if (turns > cutter->effort_left) return false;
    cutter->effort_left -= turns;
    return true;
}

static bool takes_single_rows(const snug_graph *graph, uint32_t first, uint32_t end) {
    for (uint32_t time = first; time < end; time++)
        if (graph->moments[time].chunk > 1) return false;
    return true;
}

/* The run's peak with its present chunks. It overlaps if that is free; it slides, and pools, only if it must to stay
 * within `limit`. */
static uint32_t measure_run(const run_cutter *cutter, uint32_t first, uint32_t end, uint32_t limit,
                            snug_rehearsal *result) {
    snug_graph *graph = cutter->graph;
    snug_rehearsal run = snug_rehearse(graph, first, end, &cutter->stage, takes_single_rows(graph, first, end));
    uint32_t peak = whole_bytes(cutter, first, end) - run.ring_savings + snug_align(snug_work_bytes(graph, first, end));
    /* A step in one call has no snug_run to record a slide in. */
    bool may_slide = (cutter->passes & SNUG_PASS_OVERLAP) && count_turns(graph, first, end) > 1;
    if (run.gap ? !may_slide : !(cutter->passes & (SNUG_PASS_OVERLAP | SNUG_PASS_ALIAS))) run.overlap_savings = 0;

    uint32_t pool_cost = cutter->tables_are_ram ? snug_align(run.pool_table_bytes) : 0;
    if (peak - run.overlap_savings > limit && run.pool_savings > pool_cost)
        peak -= run.pool_savings - pool_cost;
    else
        run.pool_units = 0;

    if (run.overlap_savings && (!run.gap || peak > limit)) {
        peak -= run.overlap_savings;
    } else {
        run.overlap_in = run.overlap_out = SNUG_NONE;
        run.gap = 0;
    }
    if (result) *result = run;
    return peak;
}

/* The peak of the step at `time` in one call. */
static uint32_t measure_whole_step(const run_cutter *cutter, uint32_t time) {
    set_chunks(cutter->graph, time, time + 1, UINT16_MAX);
    return measure_run(cutter, time, time + 1, UNREACHED, NULL);
}

/* What is known of a run without rehearsing it, as its start moves back one step at a time. */
typedef struct run_estimate {
    uint32_t first, end;
    uint32_t ring_savings, inner_bytes, largest_output, scratch_bytes, carry_bytes, rows;
} run_estimate;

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
    return !(step->flags & SNUG_STEP_BARRIER) && step->use_count <= MAX_MEMBER_USES;
}

static bool extend_estimate(const run_cutter *cutter, run_estimate *run) {
    const snug_graph *graph = cutter->graph;
    uint32_t length = run->end - run->first;
    if (run->first == 1 || length == SNUG_MAX_MEMBERS) return false;
    const snug_graph_step *step = snug_step_at(graph, run->first - 1);
    if (!is_fusable(step) || !(cutter->passes & (length ? SNUG_PASS_FUSE : SNUG_PASS_FUSE | SNUG_PASS_OVERLAP)))
        return false;
    run->first--;
    run->rows += step->rows;
    run->scratch_bytes = larger_of(run->scratch_bytes, step->scratch_bytes);
    if (!(step->flags & SNUG_STEP_SLICES) && step->rows > 1) run->carry_bytes += step->carry_bytes;
    SNUG_EACH_USE (use, graph, step) {
        const snug_value *root = snug_root_of(graph, use->value);
        if (!use->writes || root->first != run->first) continue;
        if (root->last >= run->end) {
            run->largest_output = larger_of(run->largest_output, snug_align(root->bytes));
            continue;
        }
        run->inner_bytes += snug_align(root->bytes);
        if (snug_is_ring_in(root, run->first, run->end))
            run->ring_savings += snug_align(root->bytes) - least_ring_bytes(graph, root);
    }
    return true;
}

static uint32_t estimate_apart(const run_cutter *cutter, const run_estimate *run) {
    return whole_bytes(cutter, run->first, run->end) - run->ring_savings + run->scratch_bytes + run->carry_bytes;
}

static uint32_t estimate_overlap(const run_cutter *cutter, const run_estimate *run) {
    uint32_t dying_inputs = cutter->points[run->end].dead - cutter->points[run->first].dead - run->inner_bytes;
    return smaller_of(dying_inputs, run->largest_output);
}

/* Ranks the runs that end at `end` by the peak that they might give or, within a limit, by their cost. */
static uint32_t rank_runs(const run_cutter *cutter, uint32_t end, uint32_t limit) {
    run_estimate run = {.first = end, .end = end};
    while (extend_estimate(cutter, &run)) {
        uint32_t length = end - run.first, before = cutter->points[run.first].score;
        uint32_t apart = estimate_apart(cutter, &run), overlap = estimate_overlap(cutter, &run);
        uint32_t cost = run.rows * (length > 1 ? COST_OF_FUSED_ROW : COST_OF_LONE_ROW) + length * COST_OF_MEMBER +
                        (apart > limit ? overlap / SLID_BYTES_PER_COST : 0);
        if (!limit)
            cutter->ranks[length - 1] = larger_of(before, apart - overlap);
        else if (before == UNREACHED || apart - overlap > limit)
            cutter->ranks[length - 1] = UNREACHED;
        else
            cutter->ranks[length - 1] = before + smaller_of(cost, UNREACHED - 1 - before);
    }
    return end - run.first;
}

/* Takes the best remaining run that could score below `best`, and returns its length, or 0. */
static uint32_t take_candidate(const run_cutter *cutter, uint32_t count, uint32_t best, uint32_t *rank) {
    uint32_t length = 0;
    *rank = best;
    for (uint32_t i = 0; i < count; i++) {
        if (cutter->ranks[i] >= *rank) continue;
        *rank = cutter->ranks[i];
        length = i + 1;
    }
    if (length) cutter->ranks[length - 1] = UNREACHED;
    return length;
}

/* The peak of a run that takes a row at a turn, or UNREACHED if it is too large to rehearse. */
static uint32_t measure_candidate(run_cutter *cutter, uint32_t first, uint32_t end) {
    set_chunks(cutter->graph, first, end, 1);
    if (!afford(cutter, count_turns(cutter->graph, first, end)) ||
        snug_link_count(cutter->graph, first, end) > cutter->link_room)
        return UNREACHED;
    return measure_run(cutter, first, end, 0, NULL);
}

snug_status snug_find_least_peak(const snug_fusion *fusion, uint32_t enough, uint32_t *peak) {
    run_cutter cutter;
    if (!open_cutter(&cutter, fusion)) return SNUG_ERROR_ARENA;
    uint32_t exit = cutter.graph->step_count + 1;
    cut_point *points = cutter.points;
    points[1].score = larger_of(enough, larger_of(whole_bytes(&cutter, 0, 1), whole_bytes(&cutter, exit, exit + 1)));
    for (uint32_t end = 2; end <= exit; end++) {
        uint32_t best = larger_of(points[end - 1].score, measure_whole_step(&cutter, end - 1)), from = end - 1, rank;
        uint32_t count = best > points[1].score ? rank_runs(&cutter, end, 0) : 0;
        cutter.effort_left += cutter.effort_per_step;
        for (uint32_t length; (length = take_candidate(&cutter, count, best, &rank)) != 0;) {
            uint32_t score = larger_of(points[end - length].score, measure_candidate(&cutter, end - length, end));
            if (score >= best) continue;
            best = score;
            from = end - length;
        }
        points[end].score = best;
        cutter.graph->moments[end - 1].least_from = (uint16_t)from;
    }
    *peak = points[exit].score;
    snug_arena_pop(fusion->arena, cutter.mark);
    return SNUG_OK;
}

/* Leaves in each moment's `work_offset` the start of the cheapest run that ends with it. */
static void find_cheapest_cuts(run_cutter *cutter, uint32_t limit) {
    snug_graph *graph = cutter->graph;
    cut_point *points = cutter->points;
    for (uint32_t end = 2; end <= graph->step_count + 1; end++) {
        snug_moment *last = &graph->moments[end - 1];
        uint32_t best = measure_whole_step(cutter, end - 1) <= limit ? points[end - 1].score : UNREACHED, rank;
        uint32_t count = best ? rank_runs(cutter, end, limit) : 0;
        last->work_offset = end - 1;
        cutter->effort_left += cutter->effort_per_step;
        for (uint32_t length; (length = take_candidate(cutter, count, best, &rank)) != 0;) {
            if (measure_candidate(cutter, end - length, end) > limit) continue;
            best = rank;
            last->work_offset = end - length;
        }
        points[end].score = best;
    }
}

/* Doubles the chunks of steps [from, to) of a run, unless that passes the limit or changes nothing. */
static bool try_doubling(run_cutter *cutter, uint32_t first, uint32_t end, uint32_t from, uint32_t to, uint32_t limit) {
    snug_graph *graph = cutter->graph;
    bool changed = false;
    for (uint32_t time = from; time < to; time++) {
        snug_moment *moment = &graph->moments[time];
        cutter->ranks[time - first] = moment->chunk;
        set_chunks(graph, time, time + 1, 2u * moment->chunk);
        changed |= moment->chunk != cutter->ranks[time - first];
    }
    if (changed && afford(cutter, count_turns(graph, first, end)) && measure_run(cutter, first, end, 0, NULL) <= limit)
        return true;
    for (uint32_t time = from; time < to; time++) graph->moments[time].chunk = (uint16_t)cutter->ranks[time - first];
    return false;
}

/* Spends the room under the limit on more rows to a call: for all members together, then for each. */
static void widen_turns(run_cutter *cutter, uint32_t first, uint32_t end, uint32_t limit) {
    cutter->effort_left += (end - first) * cutter->effort_per_step;
    while (try_doubling(cutter, first, end, first, end, limit)) continue;
    bool widened = end - first > 1;
    for (uint32_t round = 0; widened && round < WIDENING_ROUNDS; round++) {
        widened = false;
        for (uint32_t time = end; time-- > first;) widened |= try_doubling(cutter, first, end, time, time + 1, limit);
    }
}

static void settle_run(run_cutter *cutter, uint32_t first, uint32_t end, uint32_t limit, snug_cutting cutting) {
    snug_graph *graph = cutter->graph;
    if (end - first > 1 || measure_whole_step(cutter, first) > limit) {
        set_chunks(graph, first, end, 1);
        if (cutting == SNUG_FEWEST_TURNS) widen_turns(cutter, first, end, limit);
    }
    snug_rehearsal rehearsal;
    measure_run(cutter, first, end, cutting == SNUG_LEAST_PEAK ? 0 : limit, &rehearsal);
    for (uint32_t time = first; time < end; time++) graph->moments[time].run_end = 0;
    snug_moment *run = &graph->moments[first];
    run->run_end = (uint16_t)end;
    run->overlap_in = rehearsal.overlap_in;
    run->overlap_out = rehearsal.overlap_out;
    run->gap = rehearsal.gap;
    run->pool_units = (uint16_t)rehearsal.pool_units;
    if (run->pool_units) snug_adopt_pool(graph, first, end);
}

snug_status snug_cut_runs(const snug_fusion *fusion, uint32_t limit, snug_cutting cutting) {
    run_cutter cutter;
    if (!open_cutter(&cutter, fusion)) return SNUG_ERROR_ARENA;
    const snug_moment *moments = cutter.graph->moments;
    bool cheapest = cutting != SNUG_LEAST_PEAK && (fusion->passes & (SNUG_PASS_FUSE | SNUG_PASS_OVERLAP));
    if (cheapest) find_cheapest_cuts(&cutter, limit);
    /* Effort can run out before any cutting is found, but the one with the lowest peak is known to fit. */
    if (cutter.points[cutter.graph->step_count + 1].score == UNREACHED) cheapest = false;
    for (uint32_t end = cutter.graph->step_count + 1, first; end > 1; end = first) {
        first = cheapest ? moments[end - 1].work_offset : moments[end - 1].least_from;
        settle_run(&cutter, first, end, limit, cutting);
    }
    snug_arena_pop(fusion->arena, cutter.mark);
    return SNUG_OK;
}
