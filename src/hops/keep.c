/* Chooses the tensors whose rows are kept from one hop to the next.
 *
 * The new end of a tensor needs only the few rows before it. The old end is dearer: padding makes its rows differ at
 * every hop, and they read steady rows that were new a whole window ago. Either all of those are kept, or the old end
 * is made again from an earlier tensor, and widens with every layer in between. */
#include "hops/hops.h"

enum { WORK_PER_PART = 200, BYTES_MOVED_PER_WORK = 2 };

/* A price is the share of the work, in 256ths, that a like share of the memory must save. */
enum { PRICE_UNIT = 256, LEAST_PRICE = 1, FIRST_PRICE = 16, SPEED_PRICE = 64, RAM_PRICE = 2048, MOST_PRICE = 65536 };

static void widen_range(snug_hop_range *range, snug_hop_range more) {
    if (!snug_range_size(more)) return;
    if (!snug_range_size(*range)) *range = more;
    if (more.first < range->first) range->first = more.first;
    if (more.end > range->end) range->end = more.end;
}

static snug_hop_range rows_covering(snug_hop_range bytes, uint32_t row_bytes) {
    if (!snug_range_size(bytes)) return (snug_hop_range){0};
    /* NOLINTNEXTLINE(clang-analyzer-core.UndefinedBinaryOperatorResult): the rows of a split step are not empty */
    return (snug_hop_range){bytes.first / row_bytes, (bytes.end + row_bytes - 1) / row_bytes};
}

static void join_ends(snug_hop_tensor *tensor) {
    widen_range(&tensor->held[SNUG_NEW_END], tensor->held[SNUG_OLD_END]);
    tensor->held[SNUG_OLD_END] = (snug_hop_range){0};
}

/* Takes the rows that earlier hops can supply out of those that the new end makes, unless there are none. */
static void keep_steady_rows(snug_hop_tensor *tensor, uint32_t row_bytes) {
    snug_hop_range needed = tensor->held[SNUG_NEW_END], steady = tensor->steady;
    if (needed.first > steady.first) steady.first = needed.first;
    if (needed.end < steady.end) steady.end = needed.end;
    if (snug_range_size(steady) < tensor->shift + row_bytes) return;
    tensor->kept = (snug_hop_range){steady.first, steady.end - tensor->shift};
    if (needed.first < steady.first)
        tensor->made[SNUG_OLD_END] = rows_covering((snug_hop_range){needed.first, steady.first}, row_bytes);
    tensor->made[SNUG_NEW_END] = rows_covering((snug_hop_range){tensor->kept.end, needed.end}, row_bytes);
    tensor->made[SNUG_PRIMING] = rows_covering((snug_hop_range){tensor->kept.end, steady.end}, row_bytes);
    tensor->held[SNUG_PRIMING] = (snug_hop_range){0};
}

/* Turns what the readers need, which is in `held`, into what the step makes and its memory holds. */
static void resolve_rows(snug_hop_tensor *tensor, uint32_t rows) {
    snug_hop_range *old_end = &tensor->held[SNUG_OLD_END], *new_end = &tensor->held[SNUG_NEW_END];
    uint32_t row_bytes = tensor->bytes / rows;
    bool keeps = tensor->shift && tensor->keeping != SNUG_KEEP_NOTHING;
    if (tensor->kind == SNUG_HOP_CONSTANT || (!snug_range_size(*old_end) && !snug_range_size(*new_end)))
        *new_end = (snug_hop_range){0, tensor->bytes};
    if (tensor->kind == SNUG_HOP_CONSTANT && snug_range_size(tensor->held[SNUG_PRIMING]))
        tensor->held[SNUG_PRIMING] = *new_end;
    if ((snug_range_size(*new_end) && old_end->end >= new_end->first) ||
        (keeps && (tensor->keeping == SNUG_KEEP_BOTH_ENDS || new_end->first < tensor->steady.first)))
        join_ends(tensor);
    for (uint32_t side = 0; side < SNUG_HOP_SIDES; side++) {
        snug_hop_range made = tensor->made[side] = rows_covering(tensor->held[side], row_bytes);
        tensor->held[side] = (snug_hop_range){made.first * row_bytes, made.end * row_bytes};
    }
    if (keeps) keep_steady_rows(tensor, row_bytes);
}

/* The window is one stretch, which ends with the newest steps whether or not anything reads them. */
static void resolve_window(snug_hop_tensor *window) {
    widen_range(&window->held[SNUG_NEW_END], (snug_hop_range){window->bytes - window->shift, window->bytes});
    join_ends(window);
    window->held[SNUG_PRIMING] = (snug_hop_range){0};
    window->kept = (snug_hop_range){window->held[SNUG_NEW_END].first, window->bytes - window->shift};
}

static bool is_likely_kept(const snug_hops *hops, const snug_hop_tensor *tensor, snug_hop_side side) {
    return tensor == hops->tensors || (tensor->shift && tensor->keeping > (side == SNUG_OLD_END));
}

/* Adds what one part reads to its inputs' needs, and returns how much of that is not state. */
static uint64_t demand_inputs(const snug_hops *hops, const snug_graph_step *step, snug_hop_side side,
                              snug_hop_range rows, bool whole) {
    uint64_t bytes = 0;
    SNUG_EACH_USE (use, &hops->graph, step) {
        if (use->writes) continue;
        snug_hop_tensor *input = snug_hop_tensor_of(hops, use->value);
        snug_hop_range read = whole ? (snug_hop_range){0, hops->graph.values[use->value].bytes}
                                    : snug_bytes_reached(&hops->graph, use, rows);
        if (input) widen_range(&input->held[side], read);
        if (!input || !is_likely_kept(hops, input, side)) bytes += snug_range_size(read);
    }
    return bytes;
}

static void note_working_bytes(snug_hop_cost *cost, uint64_t bytes) {
    if (bytes > cost->working_bytes) cost->working_bytes = bytes;
}

static void add_kept_cost(const snug_hop_tensor *tensor, snug_hop_cost *cost) {
    cost->kept_bytes += snug_range_size(tensor->held[SNUG_NEW_END]);
    cost->work += WORK_PER_PART + snug_range_size(tensor->kept) / BYTES_MOVED_PER_WORK;
}

static void resolve_step(const snug_hops *hops, const snug_graph_step *step, snug_hop_tensor *tensor,
                         snug_hop_cost *cost) {
    if (tensor->kind == SNUG_HOP_OPAQUE) {
        cost->work += tensor->work;
        note_working_bytes(cost, tensor->bytes + demand_inputs(hops, step, SNUG_NEW_END, (snug_hop_range){0}, true));
        return;
    }
    resolve_rows(tensor, step->rows);
    bool is_kept = snug_range_size(tensor->kept);
    if (is_kept) add_kept_cost(tensor, cost);
    for (snug_hop_side side = 0; side < SNUG_HOP_SIDES; side++) {
        uint32_t rows = snug_range_size(tensor->made[side]);
        if (!rows) continue;
        bool whole = side == SNUG_NEW_END && snug_runs_whole(tensor);
        uint64_t bytes = demand_inputs(hops, step, side, tensor->made[side], whole) + step->scratch_bytes;
        if (side == SNUG_PRIMING) continue;
        cost->work += WORK_PER_PART + (uint64_t)(tensor->work / step->rows) * rows;
        note_working_bytes(cost, bytes + (is_kept && side == SNUG_NEW_END ? 0 : snug_range_size(tensor->held[side])));
    }
}

/* Works back from the last step, for the tensors' present choices. */
static snug_hop_cost resolve_hops(const snug_hops *hops) {
    snug_hop_cost cost = {0};
    for (snug_hop_tensor *tensor = hops->tensors; tensor <= hops->tensors + hops->step_count; tensor++) {
        tensor->kept = tensor->held[SNUG_OLD_END] = tensor->held[SNUG_PRIMING] = (snug_hop_range){0};
        tensor->held[SNUG_NEW_END] = (snug_hop_range){0, tensor->is_wanted_whole ? tensor->bytes : 0};
    }
    for (uint32_t i = hops->step_count; i--;) resolve_step(hops, &hops->graph.steps[i], &hops->tensors[1 + i], &cost);
    resolve_window(hops->tensors);
    add_kept_cost(hops->tensors, &cost);
    return cost;
}

typedef struct keep_search {
    const snug_hops *hops;
    snug_hop_cost cost;
    uint32_t most_kept_bytes; /* or 0; with it, only kept bytes have a price */
} keep_search;

static int64_t relative_change(uint64_t from, uint64_t to) {
    enum { ONE = 1 << 20 };
    return ((int64_t)to - (int64_t)from) * ONE / (int64_t)(from + to + 1);
}

static bool is_within_allowance(const keep_search *search, const snug_hop_cost *cost) {
    return cost->kept_bytes <= search->most_kept_bytes;
}

static bool is_worth_its_price(const keep_search *search, const snug_hop_cost *trial, uint32_t price) {
    const snug_hop_cost *now = &search->cost;
    if (is_within_allowance(search, now)) {
        if (!is_within_allowance(search, trial)) return false;
        price = LEAST_PRICE;
    }
    int64_t bytes = search->most_kept_bytes ? relative_change(now->kept_bytes, trial->kept_bytes)
                                            : relative_change(now->kept_bytes + now->working_bytes,
                                                              trial->kept_bytes + trial->working_bytes);
    return relative_change(now->work, trial->work) * PRICE_UNIT + bytes * price < 0;
}

/* Lets each tensor in turn choose again, with the others as they are. */
static void reconsider_kept(keep_search *search, uint32_t price) {
    const snug_hops *hops = search->hops;
    for (snug_hop_tensor *tensor = hops->tensors + hops->step_count; tensor > hops->tensors; tensor--) {
        uint8_t first = tensor->keeping, best = first;
        for (uint8_t keeping = 0; tensor->shift && keeping < SNUG_KEEPINGS; keeping++) {
            if (keeping == first) continue;
            tensor->keeping = keeping;
            snug_hop_cost trial = resolve_hops(hops);
            if (!is_worth_its_price(search, &trial, price)) continue;
            search->cost = trial;
            best = keeping;
        }
        tensor->keeping = best;
    }
}

/* Starts from keeping everything, and raises the price of memory until the goal is met. */
snug_hop_cost snug_choose_kept(const snug_hops *hops, snug_hop_goal goal, uint32_t most_kept_bytes) {
    for (uint32_t i = 0; i < hops->step_count; i++) hops->tensors[1 + i].keeping = SNUG_KEEP_BOTH_ENDS;
    keep_search search = {hops, resolve_hops(hops), goal == SNUG_HOP_WITHIN_BYTES ? most_kept_bytes : 0};
    uint32_t last_price = goal == SNUG_HOP_FOR_SPEED ? SPEED_PRICE : goal == SNUG_HOP_FOR_RAM ? RAM_PRICE : MOST_PRICE;
    reconsider_kept(&search, LEAST_PRICE);
    for (uint32_t price = FIRST_PRICE; price <= last_price; price *= 2) {
        bool was_within = is_within_allowance(&search, &search.cost);
        reconsider_kept(&search, price);
        if (was_within) break;
    }
    return resolve_hops(hops);
}
