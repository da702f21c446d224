/* The planner's passes, in the order in which they run. Private to this folder. */
#ifndef SNUG_PLAN_PASSES_H
#define SNUG_PLAN_PASSES_H

#include "plan/pack.h"
#include "plan/result.h"
#include "plan/row_pool.h"

/* order.c: sets graph->slots[].step and each step's time. */
typedef enum snug_ordering {
    SNUG_AS_IN_MODEL,
    SNUG_FIRST_INPUT_FIRST, /* depth first, finishing one branch before the next */
    SNUG_LAST_INPUT_FIRST,
    SNUG_ORDERING_COUNT
} snug_ordering;
snug_status snug_order_steps(snug_graph *graph, snug_arena *arena, snug_ordering ordering);

/* alias.c: sets every value's root. Views are optional, because they keep a whole buffer alive for a part's sake. */
enum { SNUG_ALIAS_IN_PLACE = 1, SNUG_ALIAS_SLICES = 2, SNUG_ALIAS_JOINS = 4 };
void snug_alias_values(snug_graph *graph, uint32_t kinds);

/* lifetime.c */
void snug_separate_values(snug_graph *graph); /* every value its own root, with its list of uses */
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
} snug_simulation;

/* Working memory for groups of up to so many steps and links. */
typedef struct snug_simulator {
    snug_fused_group *record;     /* followed by its progress */
    snug_pooled_row *pooled_rows; /* NULL without room for a pool */
} snug_simulator;
bool snug_open_simulator(snug_simulator *simulator, snug_arena *arena, uint32_t group_steps, uint32_t links,
                         bool pools);

/* Sets `ring_rows` of the roots born in the group, and leaves them unpooled. A pool needs every batch size to be 1. */
snug_simulation snug_simulate(snug_graph *graph, uint32_t first, uint32_t end, const snug_simulator *simulator,
                              bool try_pool);
void snug_adopt_pool(snug_graph *graph, uint32_t first, uint32_t end);

static inline bool snug_is_ring_in(const snug_value *root, uint32_t first, uint32_t end) {
    return (root->flags & SNUG_VALUE_RINGABLE) && root->first >= first && root->last < end;
}

/* groups.c */
uint32_t snug_work_bytes(const snug_graph *graph, uint32_t first, uint32_t end); /* without its pool */
uint32_t snug_link_count(const snug_graph *graph, uint32_t first, uint32_t end);

/* fuse.c: cuts the order into groups. */
typedef struct snug_fusion {
    snug_graph *graph;
    snug_arena *arena;
    uint32_t passes;
    bool tables_are_ram;
    uint32_t effort_per_step; /* row batches that a search may simulate; what one step leaves, later ones may spend */
} snug_fusion;

enum { SNUG_HEAD_START_SHARES = 16 }; /* steps' worth of effort that a search starts with */

/* About how much working memory a search takes when it may fuse. */
uint32_t snug_fusion_bytes(const snug_graph *graph);

/* The lowest peak that any cutting reaches, without striving below `enough`. Leaves the cuts in `least_from`. */
snug_status snug_find_least_peak(const snug_fusion *fusion, uint32_t enough, uint32_t *peak);

/* Ways to cut with no peak above a limit that snug_find_least_peak has met; each leaves packing more room than the
 * last. */
typedef enum snug_cutting { SNUG_FEWEST_BATCHES, SNUG_FEWEST_FUSED, SNUG_LEAST_PEAK, SNUG_CUTTING_COUNT } snug_cutting;
snug_status snug_cut_groups(const snug_fusion *fusion, uint32_t limit, snug_cutting cutting);

typedef struct snug_piece_list {
    snug_piece *pieces; /* NULL while only counting */
    uint32_t count;
} snug_piece_list;

/* place.c: lists the buffers, which roots own, then the work blocks, which groups own. Returns how many are buffers. */
uint32_t snug_list_pieces(const snug_graph *graph, snug_piece_list *list);

/* Packs the list, searching on a host unless it reaches `bound`. Its working memory stays pushed. */
snug_status snug_pack_pieces(const snug_piece_list *list, snug_arena *arena, uint32_t bound,
                             const snug_search_limits *search, uint64_t *height);

static inline uint32_t *snug_owner_offset(const snug_graph *graph, const snug_piece *piece, bool is_buffer) {
    return is_buffer ? &graph->values[piece->owner].head_offset : &graph->slots[piece->owner].work_offset;
}

/* Gives every buffer and work block its offset, and sets the graph's figures. */
snug_status snug_place_buffers(snug_graph *graph, snug_arena *arena, bool pack, const snug_search_limits *search);

#endif
