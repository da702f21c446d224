/* Cuts the order into groups, by dynamic programming over where each group starts: for the lowest peak, or for the
 * fewest calls within a peak.
 *
 * Simulating a group is dear, and an estimate from below is cheap. So a search finds the best cutting by estimates,
 * measures just the groups of that cutting, and goes round again with what it has learnt. When the best cutting holds
 * only measured groups, no other can beat it. When effort runs out first, it takes the best that has been measured. */
#include "base/for_size.h"
#include "plan/estimate.h"

/* The cost of a cutting is roughly its calls. A step on its own takes larger row batches than a fused one, and needs no
 * rings. */
enum { COST_OF_LONE_BATCH = 3, COST_OF_FUSED_BATCH = 4, COST_OF_GROUP_STEP = 8, SLID_BYTES_PER_COST = 256 };

enum { MOST_EXPECTED_WIDENING = 8 };
enum { MEASUREMENTS_PER_PUSH = SNUG_ALIGNMENT / sizeof(snug_measurement) };

bool snug_open_search(snug_planner *planner) {
    snug_graph *graph = planner->graph;
    planner->search_mark = snug_arena_mark(planner->arena);
    planner->measurement_count = 0;
    if (!snug_sum_lives(planner)) return false;
    snug_estimate_rings(planner);
    for (uint32_t time = 1; time <= graph->step_count; time++) {
        graph->slots[time].one_call_peak = snug_measure_in_one_call(planner, time);
        graph->slots[time].first_measurement = SNUG_NONE;
    }
    return planner->status == SNUG_OK;
}

/* The group's measured peak, or 0. */
static uint32_t measured_peak(const snug_planner *planner, uint32_t first, uint32_t end) {
    for (uint32_t at = planner->graph->slots[end - 1].first_measurement; at != SNUG_NONE;
         at = planner->measurements[at].next)
        if (planner->measurements[at].first == first) return planner->measurements[at].peak;
    return 0;
}

/* The list is the arena's last temporary, and grows as it fills, so that a quick search takes little memory. */
static bool note_measurement(snug_planner *planner, uint32_t first, uint32_t end, uint32_t peak) {
    if (planner->measurement_count == SNUG_NONE) return false;
    if (planner->measurement_count % MEASUREMENTS_PER_PUSH == 0) {
        snug_measurement *more = snug_arena_push(planner->arena, SNUG_ALIGNMENT);
        if (!more) {
            planner->status = SNUG_ERROR_ARENA;
            return false;
        }
        if (!planner->measurement_count) planner->measurements = more;
        SNUG_ASSERT(more == planner->measurements + planner->measurement_count);
    }
    uint16_t *head = &planner->graph->slots[end - 1].first_measurement;
    planner->measurements[planner->measurement_count] =
        (snug_measurement){snug_larger(peak, 1), (uint16_t)first, *head};
    *head = (uint16_t)planner->measurement_count++;
    return true;
}

static uint32_t score_before(const snug_graph *graph, uint32_t time) { return graph->slots[time - 1].score; }

/* What the best cutting would score if it ended with this group. */
static uint32_t score_with(const snug_graph *graph, const snug_estimate *group, uint32_t peak, snug_aim aim,
                           uint32_t limit) {
    uint32_t before = score_before(graph, group->first), length = group->end - group->first;
    if (aim == SNUG_FOR_PEAK) return snug_larger(before, peak);
    if (before == SNUG_UNREACHED || peak > limit) return SNUG_UNREACHED;
    /* Room under the limit will go on wider batches, and each widening takes about the rings again. */
    uint32_t widening_bytes =
        2 * (group->inner_bytes - group->ring_savings) + group->largest_output / group->batches + 1;
    uint32_t widths = 1 + snug_smaller((limit - peak) / widening_bytes, MOST_EXPECTED_WIDENING - 1);
    uint32_t cost = group->batches * (length > 1 ? COST_OF_FUSED_BATCH : COST_OF_LONE_BATCH) / widths +
                    length * COST_OF_GROUP_STEP + (group->apart > limit ? group->overlap / SLID_BYTES_PER_COST : 0);
    return before + snug_smaller(cost, SNUG_UNREACHED - 1 - before);
}

/* One pass of the dynamic programming. */
typedef struct cut_pass {
    snug_aim aim;
    uint32_t limit;            /* no peak counts as less; when calls are the aim, none may be more */
    bool guesses;              /* groups that have not been measured are taken at their estimates */
    uint32_t least_live_bytes; /* at any cut since the last step that needed a group */
} cut_pass;

/* A step that fits in one call joins a group only to move its end to where less is live. That is nearly always so,
 * and spares a device most of its estimates. */
static bool is_worth_joining(const snug_planner *planner, cut_pass *pass, uint32_t end, bool fits) {
    uint32_t live_bytes = snug_whole_bytes(planner, end, end);
    if (fits && live_bytes >= pass->least_live_bytes) return !planner->on_device;
    pass->least_live_bytes = live_bytes;
    return true;
}

/* Chooses the last group of the best cutting of the steps before `end`. A measured group wins a tie. */
static void choose_last_group(const snug_planner *planner, cut_pass *pass, uint32_t end) {
    snug_graph *graph = planner->graph;
    snug_schedule_slot *last = &graph->slots[end - 1];
    snug_aim aim = pass->aim;
    uint32_t best = score_before(graph, end - 1), length = 1, limit = pass->limit;
    bool fits = last->one_call_peak <= (aim == SNUG_FOR_PEAK ? best : limit), guesses = pass->guesses;
    if (!fits) best = aim == SNUG_FOR_PEAK ? last->one_call_peak : SNUG_UNREACHED;
    if (!is_worth_joining(planner, pass, end, fits && best != SNUG_UNREACHED)) guesses = false;

    bool best_is_guess = false, is_unbeatable = best == score_before(graph, 1);
    snug_estimate group = {.first = end, .end = end};
    while (!is_unbeatable && (guesses || last->first_measurement != SNUG_NONE) &&
           snug_extend_estimate(planner, &group) && group.floor <= (aim == SNUG_FOR_PEAK ? best : limit)) {
        graph->effort.spent += SNUG_EFFORT_OF_ESTIMATE;
        uint32_t peak = measured_peak(planner, group.first, end);
        if (!peak && !guesses) continue;
        uint32_t score = score_with(graph, &group, peak ? peak : group.apart - group.overlap, aim, limit);
        if (score > best || (score == best && !(peak && best_is_guess))) continue;
        best = score;
        length = end - group.first;
        best_is_guess = !peak;
        is_unbeatable = best == score_before(graph, 1) && (peak || last->first_measurement == SNUG_NONE);
    }
    last->score = best;
    last->group_lengths[aim] = (uint8_t)length;
}

/* Returns the best cutting's score. */
static uint32_t find_cuts(const snug_planner *planner, snug_aim aim, uint32_t limit, bool guesses) {
    snug_graph *graph = planner->graph;
    graph->slots[0].score = aim == SNUG_FOR_PEAK ? limit : 0;
    cut_pass pass = {aim, limit, guesses, UINT32_MAX};
    for (uint32_t end = 2; end <= graph->step_count + 1; end++) choose_last_group(planner, &pass, end);
    return score_before(graph, graph->step_count + 1);
}

typedef enum cut_verdict { CUTS_FIT, CUTS_PASS_LIMIT, CUTS_UNMEASURED } cut_verdict;

static cut_verdict measure_cuts(snug_planner *planner, snug_aim aim, uint32_t limit) {
    cut_verdict verdict = CUTS_FIT;
    SNUG_EACH_CUT (first, end, planner->graph, aim) {
        if (end - first == 1 && planner->graph->slots[first].one_call_peak <= limit) continue;
        uint32_t peak = measured_peak(planner, first, end);
        if (!peak) {
            peak = snug_measure_in_blocks(planner, first, end);
            if (peak == SNUG_UNREACHED || !note_measurement(planner, first, end, peak)) return CUTS_UNMEASURED;
        }
        if (peak > limit) verdict = CUTS_PASS_LIMIT;
    }
    return verdict;
}

uint32_t snug_guess_least_peak(const snug_planner *planner, uint32_t enough) {
    uint32_t exit = planner->graph->step_count + 1;
    uint32_t boundary = snug_larger(snug_whole_bytes(planner, 0, 1), snug_whole_bytes(planner, exit, exit + 1));
    return find_cuts(planner, SNUG_FOR_PEAK, snug_larger(enough, boundary), true);
}

uint32_t snug_find_least_peak(snug_planner *planner, uint32_t enough, uint32_t too_high) {
    for (;;) {
        uint32_t guess = snug_guess_least_peak(planner, enough);
        if (guess >= too_high) return guess;
        /* Nothing can be lower, so groups away from the peak need be no longer than it takes to reach it. */
        if (guess > enough) enough = find_cuts(planner, SNUG_FOR_PEAK, guess, true);
        cut_verdict verdict = measure_cuts(planner, SNUG_FOR_PEAK, enough);
        if (verdict == CUTS_FIT) return enough;
        if (verdict == CUTS_UNMEASURED || !snug_has_effort_left(&planner->graph->effort)) break;
    }
    return find_cuts(planner, SNUG_FOR_PEAK, find_cuts(planner, SNUG_FOR_PEAK, enough, false), false);
}

void snug_find_fewest_calls(snug_planner *planner, uint32_t limit) {
    snug_graph *graph = planner->graph;
    cut_verdict verdict = CUTS_PASS_LIMIT;
    while (verdict == CUTS_PASS_LIMIT && snug_has_effort_left(&graph->effort) &&
           find_cuts(planner, SNUG_FOR_CALLS, limit, true) != SNUG_UNREACHED)
        verdict = measure_cuts(planner, SNUG_FOR_CALLS, limit);
    if (verdict == CUTS_FIT || find_cuts(planner, SNUG_FOR_CALLS, limit, false) != SNUG_UNREACHED) return;
    /* The cutting with the lowest peak is known to fit. */
    for (uint32_t time = 1; time <= graph->step_count; time++)
        graph->slots[time].group_lengths[SNUG_FOR_CALLS] = graph->slots[time].group_lengths[SNUG_FOR_PEAK];
}

snug_status snug_close_search(snug_planner *planner) {
    snug_arena_pop(planner->arena, planner->search_mark);
    return planner->status;
}
