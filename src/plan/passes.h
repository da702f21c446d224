/* The planner's passes, in the order in which they run. Private to this folder. */
#ifndef SNUG_PLAN_PASSES_H
#define SNUG_PLAN_PASSES_H

#include "plan/pack.h"
#include "plan/result.h"

#define SNUG_UNREACHED UINT32_MAX

SNUG_SPECIALIZED uint32_t snug_larger(uint32_t a, uint32_t b) { return a > b ? a : b; }
SNUG_SPECIALIZED uint32_t snug_smaller(uint32_t a, uint32_t b) { return a < b ? a : b; }

/* order.c: sets graph->slots[].step and each step's time. */
typedef enum snug_ordering {
    SNUG_AS_IN_MODEL,
    SNUG_FIRST_INPUT_FIRST, /* depth first, finishing one branch before the next */
    SNUG_LAST_INPUT_FIRST,
    SNUG_ORDERING_COUNT
} snug_ordering;
snug_status snug_order_steps(snug_graph *graph, snug_arena *arena, snug_ordering ordering);

/* blocks.c: sets each slot's `block_rows`, and returns the batches that the whole graph then takes. */
uint32_t snug_choose_blocks(const snug_graph *graph, bool on_device);

/* alias.c: sets every value's root. Views are optional, because they keep a whole buffer alive for a part's sake. */
enum { SNUG_ALIAS_IN_PLACE = 1, SNUG_ALIAS_SLICES = 2, SNUG_ALIAS_JOINS = 4 };
void snug_alias_values(snug_graph *graph, uint32_t kinds);

/* lifetime.c */
void snug_separate_values(snug_graph *graph); /* every value but a declared slice its own root, with its list of uses */
void snug_trace_buffers(snug_graph *graph);   /* the roots' lists of uses, lives, and derived flags */

/* simulate.c: runs a group without its kernels, to find its rings, its pool, and how far its output can overwrite its
 * input. */
typedef struct snug_simulation {
    uint32_t ring_savings; /* against whole buffers */
    uint32_t pool_savings; /* against rings */
    uint32_t pool_units, pool_table_bytes;
    uint32_t overlap_savings;
    uint16_t overlap_in, overlap_out;
    uint32_t gap;
    bool is_complete; /* false if effort or memory ran out */
} snug_simulation;

/* Sets `ring_rows` of the roots born in the group, and leaves them unpooled. */
snug_status snug_simulate(snug_graph *graph, snug_arena *arena, uint32_t first, uint32_t end,
                          snug_simulation *simulation);
void snug_adopt_pool(snug_graph *graph, uint32_t first, uint32_t end);

static inline bool snug_is_ring_in(const snug_value *root, uint32_t first, uint32_t end) {
    return (root->flags & SNUG_VALUE_RINGABLE) && root->first >= first && root->last < end;
}

/* groups.c */
uint32_t snug_work_bytes(const snug_graph *graph, uint32_t first, uint32_t end); /* without its pool */
uint32_t snug_link_count(const snug_graph *graph, uint32_t first, uint32_t end);
uint32_t snug_count_batches(const snug_graph *graph, uint32_t first, uint32_t end);

/* The bytes of all buffers that began, and of all that ended, before one time. */
typedef struct snug_life_sums {
    uint32_t born, dead;
} snug_life_sums;

/* The peak of a group that takes a block at a time. */
typedef struct snug_measurement {
    uint32_t peak;
    uint16_t first; /* its first step's time */
    uint16_t next;  /* with the same last step, or SNUG_NONE */
} snug_measurement;

/* What the passes that choose groups share. */
typedef struct snug_planner {
    snug_graph *graph;
    snug_arena *arena;
    uint32_t passes;
    bool on_device;     /* so tables take RAM too */
    snug_status status; /* SNUG_ERROR_ARENA once working memory has run out */
    snug_life_sums *lives;
    /* Of the open search. */
    snug_measurement *measurements;
    uint32_t measurement_count;
    size_t search_mark;
} snug_planner;

/* Every buffer that is live at some time in [first, end), whole. */
static inline uint32_t snug_whole_bytes(const snug_planner *planner, uint32_t first, uint32_t end) {
    return planner->lives[end].born - planner->lives[first].dead;
}

/* On a device a group's record takes RAM too: about so much for each step that is fused with the one before it. */
static inline uint32_t snug_record_cost(const snug_planner *planner, uint32_t first, uint32_t end) {
    enum { RECORD_BYTES_PER_STEP = 24 };
    return planner->on_device ? (end - first - 1) * RECORD_BYTES_PER_STEP : 0;
}

/* Loops over the groups [first, end) of a cutting, from the last. */
/* NOLINTBEGIN(bugprone-macro-parentheses): `first` and `end` are names to declare */
#define SNUG_EACH_CUT(first, end, graph, aim)           \
    for (uint32_t end = (graph)->step_count + 1, first; \
         end > 1 && (first = end - (graph)->slots[end - 1].group_lengths[aim]) != 0; end = first)
/* NOLINTEND(bugprone-macro-parentheses) */

/* measure.c. A peak is SNUG_UNREACHED if effort or memory ran out. */
bool snug_sum_lives(snug_planner *planner); /* pushes `lives` */
uint32_t snug_measure_in_blocks(snug_planner *planner, uint32_t first, uint32_t end);
uint32_t snug_measure_in_one_call(snug_planner *planner, uint32_t time);

/* Ways to use the cuts that have been found; each leaves packing more room than the last. */
typedef enum snug_cutting { SNUG_FEWEST_BATCHES, SNUG_FEWEST_FUSED, SNUG_LEAST_PEAK, SNUG_CUTTING_COUNT } snug_cutting;

/* Sets every group's fields, its batch sizes and its rings. */
snug_status snug_resolve_groups(snug_planner *planner, uint32_t limit, snug_cutting cutting);

/* cut.c: finds the cuts. What one call measures, later ones reuse until the search is closed. */
bool snug_open_search(snug_planner *planner);
snug_status snug_close_search(snug_planner *planner);

/* The lowest peak of any cutting, without striving below `enough`. A guess measures nothing, and errs low. Finding it
 * leaves the cuts, unless it turns out to be at least `too_high`. */
uint32_t snug_guess_least_peak(const snug_planner *planner, uint32_t enough);
uint32_t snug_find_least_peak(snug_planner *planner, uint32_t enough, uint32_t too_high);

/* `limit` is no lower than a peak that snug_find_least_peak has found. */
void snug_find_fewest_calls(snug_planner *planner, uint32_t limit);

typedef struct snug_piece_list {
    snug_piece *pieces; /* NULL while only counting */
    uint32_t count;
} snug_piece_list;

/* place.c: lists the buffers, which roots own, then the work blocks, which groups own. Returns how many are buffers. */
uint32_t snug_list_pieces(const snug_graph *graph, snug_piece_list *list);

/* Packs the list, searching on a host unless it reaches `bound`. Its working memory stays pushed.
 * `effort` is as for snug_pack_within. */
snug_status snug_pack_pieces(const snug_piece_list *list, snug_arena *arena, uint32_t bound,
                             const snug_search_limits *search, snug_effort *effort, uint64_t *height);

static inline uint32_t *snug_owner_offset(const snug_graph *graph, const snug_piece *piece, bool is_buffer) {
    return is_buffer ? &graph->values[piece->owner].head_offset : &graph->slots[piece->owner].work_offset;
}

/* Gives every buffer and work block its offset, and sets the graph's figures. */
snug_status snug_place_buffers(snug_graph *graph, snug_arena *arena, bool pack, const snug_search_limits *search,
                               snug_effort *effort);

#endif
