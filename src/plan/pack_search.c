/* Exact packing by depth-first search, after the ideas of Moffitt's MiniMalloc (ASPLOS 2023).
 *
 * Any packing can be let fall until each buffer rests on another or on the floor, and then rebuilt by dropping its
 * buffers in order of offset and, at one offset, of a fixed rank. So the search takes the brick whose turn it is, and
 * either drops it or passes it over: it must then wait until another is dropped beneath it. Groups that no longer
 * overlap are solved apart, and the search starts again with other ranks when one set of them makes no headway.
 * Sections that overflow are blamed for it, and later rankings put their bricks first, so that hard choices come early.
 */
#include <string.h>

#include "plan/pack.h"
#include "plan/pack_util.h"
#include "plan/skyline.h"

enum { SEARCH_ROOT = UINT16_MAX, PROGRESS_INTERVAL = 1 << 22, FIRST_DEAD_ENDS = 128, MOST_SETBACKS = 12 };

/* One dropped brick. */
typedef struct search_move {
    snug_brick_group group;
    uint16_t brick;
    uint16_t parent; /* the move after which this group stood apart, or SEARCH_ROOT */
} search_move;

typedef struct pack_search {
    snug_skyline skyline;
    uint32_t *blame; /* for each section, how often it has overflowed of late */
    search_move *moves;
    uint32_t depth, capacity;
    const snug_search_limits *limits;
    uint64_t stop, next_report; /* in effort spent */
} pack_search;

typedef enum brick_measure {
    BY_START,
    BY_BYTES,
    BY_WIDTH,
    BY_AREA,
    BY_CROWDING,
    BY_MOST_BLAME,
    BY_ALL_BLAME
} brick_measure;

/* Each ranking sorts by its first measure, greatest first, and breaks ties with the next. */
static const uint8_t brick_rankings[][3] = {
    {BY_WIDTH, BY_AREA, BY_CROWDING},
    {BY_CROWDING, BY_AREA, BY_WIDTH},
    {BY_CROWDING, BY_WIDTH, BY_AREA},
    {BY_AREA, BY_CROWDING, BY_WIDTH},
};
enum { BRICK_RANKINGS = sizeof brick_rankings / sizeof *brick_rankings };

static void clear_loads(snug_skyline *skyline, snug_brick_group group) {
    uint32_t first = skyline->bricks[group.first].first;
    memset(skyline->loads + first, 0, (skyline->section_count - first) * sizeof *skyline->loads);
}

static uint32_t greatest_over_brick(const uint32_t *by_section, const snug_brick *brick) {
    uint32_t greatest = 0;
    for (uint32_t s = brick->first; s < brick->end; s++)
        if (by_section[s] > greatest) greatest = by_section[s];
    return greatest;
}

static uint32_t measure_brick(const pack_search *search, const snug_brick *brick, brick_measure measure) {
    uint32_t width = (uint32_t)(brick->end - brick->first), blame = 0;
    switch (measure) {
    case BY_START: return ~(uint32_t)brick->first;
    case BY_BYTES: return brick->bytes;
    case BY_WIDTH: return width;
    case BY_AREA: return brick->bytes / ((search->capacity >> 16) + 1) * width;
    case BY_CROWDING: return greatest_over_brick(search->skyline.loads, brick);
    case BY_MOST_BLAME: return greatest_over_brick(search->blame, brick);
    default:
        for (uint32_t s = brick->first; s < brick->end; s++) blame = snug_add_heights(blame, search->blame[s]);
        return blame;
    }
}

/* Ranks a group by one measure, leaving ties in the order of their present ranks. */
static void refine_ranks(pack_search *search, snug_brick_group group, brick_measure measure) {
    snug_skyline *skyline = &search->skyline;
    uint32_t count = (uint32_t)(group.end - group.first);
    for (uint32_t i = 0; i < count; i++) {
        snug_brick *brick = &skyline->bricks[group.first + i];
        skyline->sorted[i] = (uint16_t)(group.first + i);
        brick->key = ~measure_brick(search, brick, measure);
    }
    snug_sort_bricks(skyline, count);
    for (uint32_t i = 0, tier = 0, tier_key = 0; i < count; i++) {
        snug_brick *brick = &skyline->bricks[skyline->sorted[i]];
        if (brick->key != tier_key) tier = i;
        tier_key = brick->key;
        brick->key = tier << 16 | brick->rank;
    }
    snug_sort_bricks(skyline, count);
    for (uint32_t i = 0; i < count; i++) skyline->bricks[skyline->sorted[i]].rank = (uint16_t)i;
}

/* Only bricks of the same size and lifetime are told apart by their order among the pieces. */
static void rank_bricks(pack_search *search, snug_brick_group group, uint32_t attempt) {
    snug_skyline *skyline = &search->skyline;
    clear_loads(skyline, group);
    for (uint32_t i = group.first; i < group.end; i++)
        if (!skyline->bricks[i].placed) snug_add_brick_load(skyline, &skyline->bricks[i]);
    refine_ranks(search, group, BY_BYTES);
    refine_ranks(search, group, BY_START);
    for (size_t i = sizeof *brick_rankings; i--;)
        refine_ranks(search, group, (brick_measure)brick_rankings[attempt % BRICK_RANKINGS][i]);
    /* The first moves mostly go without blame, so that long bricks are dropped early and the rest can split. */
    if (attempt < BRICK_RANKINGS || (search->depth == 0 && attempt % 3)) return;
    refine_ranks(search, group, attempt / BRICK_RANKINGS % 2 ? BY_MOST_BLAME : BY_ALL_BLAME);
    for (uint32_t s = 0; s < skyline->section_count; s++) search->blame[s] -= (search->blame[s] + 3) / 4;
}

/* Turns count from 1, so that none has gone by at turn 0. */
static uint64_t turn_of_brick(const snug_brick *brick) { return ((uint64_t)brick->offset << 16 | brick->rank) + 1; }

/* The least offset left to a brick that was passed over: the top of some unplaced neighbour. */
static uint32_t offset_after_waiting(snug_skyline *skyline, uint32_t unplaced, const snug_brick *brick,
                                     uint32_t level) {
    uint32_t lowest = UINT32_MAX;
    for (uint32_t i = 0; i < unplaced; i++) {
        const snug_brick *other = &skyline->bricks[skyline->sorted[i]];
        if (other->first >= brick->end) break;
        if (other->end <= brick->first || other == brick) continue;
        uint32_t top = snug_add_heights(other->offset > level ? other->offset : level, other->least_bytes);
        if (top < lowest) lowest = top;
    }
    skyline->spent += unplaced / 4;
    return lowest;
}

/* Of one size for all its life. */
static bool is_plain_brick(const snug_brick *brick) { return brick->slab + 1 == brick->slab_end; }

/* Plain bricks with one lifetime can swap places in a pile, so only piles in order of rank need be tried. */
static bool lands_on_later_equal(const snug_skyline *skyline, const snug_brick *brick) {
    if (!is_plain_brick(brick)) return false;
    const snug_brick *equal = brick;
    while (equal != skyline->bricks && equal[-1].first == brick->first) equal--;
    for (; equal != skyline->bricks + skyline->brick_count && equal->first == brick->first; equal++)
        if (equal->placed && equal->end == brick->end && is_plain_brick(equal) && equal->rank > brick->rank &&
            equal->offset + equal->bytes == brick->offset)
            return true;
    return false;
}

/* The brick whose turn comes next after `turn`, or NULL if the group can no longer fit. */
static snug_brick *next_brick(pack_search *search, snug_brick_group group, uint64_t turn) {
    snug_skyline *skyline = &search->skyline;
    snug_brick *next = NULL;
    uint32_t unplaced = 0, lowest_top = UINT32_MAX;
    for (uint32_t i = group.first; i < group.end; i++) {
        snug_brick *brick = &skyline->bricks[i];
        if (brick->placed) continue;
        skyline->sorted[unplaced++] = (uint16_t)i;
        uint32_t top = snug_add_heights(brick->offset, brick->bytes);
        if (top < lowest_top) lowest_top = top;
        if (turn_of_brick(brick) > turn && (!next || turn_of_brick(brick) < turn_of_brick(next))) next = brick;
    }
    skyline->spent += (uint32_t)(group.end - group.first);
    /* A brick that fits wholly below the next one would have been as well off there. */
    if (!next || next->offset >= lowest_top) return NULL;

    for (uint32_t i = 0; i < unplaced; i++) {
        snug_brick *brick = &skyline->bricks[skyline->sorted[i]];
        brick->key = ~(turn_of_brick(brick) > turn ? brick->offset
                                                   : offset_after_waiting(skyline, unplaced, brick, next->offset));
    }
    /* In each section, the bricks that cannot go below some offset must all fit above it. */
    snug_sort_bricks(skyline, unplaced);
    clear_loads(skyline, group);
    for (uint32_t i = 0; i < unplaced; i++) {
        const snug_brick *brick = &skyline->bricks[skyline->sorted[i]];
        uint64_t least_offset = ~brick->key;
        if (least_offset + snug_add_brick_load(skyline, brick) <= search->capacity) continue;
        for (uint32_t s = brick->first; s < brick->end; s++)
            search->blame[s] += least_offset + skyline->loads[s] > search->capacity;
        return NULL;
    }
    return next;
}

static void undo_moves(pack_search *search, uint32_t depth) {
    while (search->depth > depth) {
        const search_move *move = &search->moves[--search->depth];
        snug_lift_brick(&search->skyline, move->group, &search->skyline.bricks[move->brick]);
    }
}

static bool search_may_go_on(pack_search *search) {
    const snug_search_limits *limits = search->limits;
    uint64_t spent = search->skyline.spent;
    if (spent >= search->stop) return false;
    if (limits->progress && spent >= search->next_report) {
        limits->progress(limits->user, spent, limits->effort);
        search->next_report = spent + PROGRESS_INTERVAL;
    }
    return true;
}

/* When it runs out of dead ends or of effort, its moves are left in place. */
static snug_search_result search_with_ranks(pack_search *search, snug_brick_group group, uint64_t dead_ends) {
    snug_skyline *skyline = &search->skyline;
    uint16_t parent = SEARCH_ROOT;
    uint64_t turn = 0;
    while (dead_ends && search_may_go_on(search)) {
        snug_brick *brick = next_brick(search, group, turn);
        if (brick && lands_on_later_equal(skyline, brick)) {
            turn = turn_of_brick(brick);
        } else if (brick) {
            snug_drop_brick(skyline, group, brick);
            search->moves[search->depth] = (search_move){group, (uint16_t)(brick - skyline->bricks), parent};
            /* Go on with what is left of this group or, when that is nothing, of the nearest one around it. */
            for (parent = (uint16_t)search->depth++;; parent = search->moves[parent].parent) {
                if (parent == SEARCH_ROOT) return SNUG_PACKED;
                group = snug_first_brick_group(skyline, group.first, search->moves[parent].group.end);
                if (group.first != group.end) break;
            }
            turn = turn_of_brick(&skyline->bricks[search->moves[parent].brick]);
        } else {
            if (parent == SEARCH_ROOT) return SNUG_CANNOT_PACK;
            /* The groups solved since the parent's move had no part in this failure, so they are not tried again. */
            search_move failed = search->moves[parent];
            undo_moves(search, parent);
            turn = turn_of_brick(&skyline->bricks[failed.brick]);
            group = failed.group;
            parent = failed.parent;
            dead_ends--;
        }
    }
    return SNUG_SEARCH_EXHAUSTED;
}

/* The depth at which the latest move's part of `group` had split from a good share of the rest, or else `base`. */
static uint32_t depth_of_split(const pack_search *search, snug_brick_group group, uint32_t base) {
    for (uint32_t depth = base; depth < search->depth; depth++) {
        snug_brick_group part = search->moves[depth].group;
        uint16_t latest = search->moves[search->depth - 1].brick;
        if (part.first <= latest && latest < part.end && 4 * (part.end - part.first) <= 3 * (group.end - group.first))
            return depth;
    }
    return base;
}

/* Parts that split off may each need a ranking of their own, so a restart keeps the moves that led to the split, and
 * the parts already solved. Those moves are a guess: they go when a part proves impossible or stays hard. */
static snug_search_result search_with_restarts(pack_search *search, snug_brick_group whole) {
    uint64_t dead_ends = FIRST_DEAD_ENDS;
    uint32_t setbacks = 0;
    search->depth = 0;
    for (uint32_t attempt = 0; search_may_go_on(search); attempt++) {
        snug_brick_group group = snug_first_brick_group(&search->skyline, whole.first, whole.end);
        if (group.first == group.end) return SNUG_PACKED;
        uint32_t base = search->depth;
        rank_bricks(search, group, attempt);
        snug_search_result result = search_with_ranks(search, group, dead_ends);
        if (result == SNUG_CANNOT_PACK && base == 0) return result;
        if (result == SNUG_PACKED) {
            setbacks = 0;
        } else if (result == SNUG_CANNOT_PACK || ++setbacks > MOST_SETBACKS) {
            undo_moves(search, 0);
            setbacks = 0;
            dead_ends += dead_ends / 32;
        } else {
            undo_moves(search, depth_of_split(search, group, base));
        }
    }
    return SNUG_SEARCH_EXHAUSTED;
}

/* A plain brick that lasts as long as its whole group, or NULL. */
static snug_brick *spanning_brick(snug_skyline *skyline, snug_brick_group group) {
    snug_brick *first = skyline->bricks + group.first, *end = skyline->bricks + group.end;
    uint32_t reach = 0;
    for (const snug_brick *brick = first; brick != end; brick++)
        if (!brick->placed && brick->end > reach) reach = brick->end;
    for (snug_brick *brick = first; brick != end && brick->first == first->first; brick++)
        if (!brick->placed && brick->end == reach && is_plain_brick(brick)) return brick;
    return NULL;
}

/* On a level floor a spanning brick may as well lie at the bottom. That keeps the floor level, and may leave groups
 * that can be solved, and restarted, one at a time. */
static snug_search_result search_each_group(pack_search *search) {
    snug_skyline *skyline = &search->skyline;
    snug_search_result result = SNUG_PACKED;
    for (snug_brick_group group = {0, 0}; result == SNUG_PACKED;) {
        group = snug_first_brick_group(skyline, group.first, skyline->brick_count);
        if (group.first == group.end) break;
        if (!search_may_go_on(search)) return SNUG_SEARCH_EXHAUSTED;
        snug_brick *spanning = spanning_brick(skyline, group);
        if (spanning)
            snug_drop_brick(skyline, group, spanning);
        else
            result = search_with_restarts(search, group);
    }
    return result;
}

/* Adds its effort to *spent, and gives up when that reaches `stop`. The capacity is at least the live bound. */
static snug_search_result search_pieces(snug_piece *pieces, uint32_t count, uint32_t capacity,
                                        const snug_search_limits *limits, uint64_t stop, uint64_t *spent, void *work) {
    uint32_t *blame = (uint32_t *)((uint8_t *)work + snug_skyline_bytes(count));
    memset(blame, 0, count * sizeof *blame);
    pack_search search = {.skyline = snug_empty_skyline(pieces, count, work),
                          .blame = blame,
                          .moves = (search_move *)(blame + count),
                          .capacity = capacity,
                          .limits = limits,
                          .stop = stop};
    snug_skyline *skyline = &search.skyline;
    skyline->spent = *spent;
    snug_search_result result = search_each_group(&search);
    *spent = skyline->spent;
    if (result != SNUG_PACKED) return result;

    for (uint32_t i = 0; i < count; i++) pieces[i].offset = 0;
    for (const snug_brick *brick = skyline->bricks; brick != skyline->bricks + skyline->brick_count; brick++)
        for (uint32_t i = brick->slab; i < brick->slab_end; i++) pieces[i].offset = brick->offset;
    return SNUG_PACKED;
}

size_t snug_search_work_bytes(uint32_t count) {
    return (snug_skyline_bytes(count) + count * (sizeof(uint32_t) + sizeof(search_move))) / 16 * 16 + 16;
}

snug_search_result snug_pack_search(snug_piece *pieces, uint32_t count, uint32_t capacity,
                                    const snug_search_limits *limits, void *work) {
    uint32_t bound = snug_live_bound(pieces, count);
    if (bound > capacity || bound == UINT32_MAX) return SNUG_CANNOT_PACK;
    uint64_t spent = 0;
    return search_pieces(pieces, count, capacity, limits, limits->effort, &spent, work);
}

static uint32_t height_of_pieces(const snug_piece *pieces, uint32_t count) {
    uint32_t height = 0;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t top = snug_add_heights(pieces[i].offset, pieces[i].bytes);
        if (top > height) height = top;
    }
    return height;
}

uint32_t snug_pack_improve(snug_piece *pieces, uint32_t count, const snug_search_limits *limits, void *work) {
    uint32_t height = height_of_pieces(pieces, count), lowest = snug_live_bound(pieces, count), sizes = 0;
    for (uint32_t i = 0; i < count; i++) sizes |= pieces[i].bytes;
    uint32_t grain = sizes & (~sizes + 1); /* every height worth trying is a multiple of this */

    /* The bound is usually within reach, so it comes first; then bisect. Each try gets half of the effort left. */
    uint64_t spent = 0;
    for (uint32_t capacity = lowest; lowest < height && spent < limits->effort;) {
        uint64_t stop = limits->effort - (limits->effort - spent) / 2;
        if (search_pieces(pieces, count, capacity, limits, stop, &spent, work) == SNUG_PACKED)
            height = height_of_pieces(pieces, count);
        else
            lowest = snug_add_heights(capacity, grain);
        capacity = lowest + (height - lowest) / 2 / grain * grain;
    }
    return height;
}
