/* Shares a plan's buffers out between regions: a chain of pieces at a time, by falling uses per byte, each into the
 * fastest region whose packing still fits. */
#include "plan/regions.h"

#include "base/for_size.h"
#include "base/report.h"
#include "plan/pack_util.h"
#include "plan/passes.h"

enum { REGION_EFFORT = 1 << 26 }; /* pairs of pieces that trial packings may compare */
enum { UNHOUSED = 0xffff };

typedef struct region_filler {
    snug_graph *graph;
    snug_arena *arena;
    snug_piece_list all, trial; /* `all` has the offsets of the plan in one region */
    uint16_t *chains;           /* each one's first piece, hottest first */
    uint16_t *homes;            /* for each of `chains` */
    uint32_t chain_count, buffer_pieces;
} region_filler;

static uint64_t buffer_traffic(const snug_graph *graph, const snug_value *root) {
    uint64_t traffic = 0;
    SNUG_EACH_BUFFER_USE (use, graph, root) {
        snug_span span = snug_span_of(graph, use);
        uint64_t bytes = graph->values[use->value].bytes;
        traffic += span.rows ? bytes / span.rows * span.extent * graph->steps[use->step].rows : bytes;
    }
    return traffic;
}

/* Each row is taken to write and read all of its step's scratch and carry. */
static uint64_t work_traffic(const snug_graph *graph, uint32_t group) {
    uint64_t traffic = 0;
    for (uint32_t time = group; time < graph->slots[group].group_end; time++) {
        const snug_graph_step *step = snug_step_at(graph, time);
        traffic += 2 * ((uint64_t)step->scratch_bytes + snug_carry_bytes(graph, time)) * step->rows;
    }
    return traffic;
}

static uint32_t end_of_chain(const region_filler *filler, uint32_t piece) {
    for (piece++; piece < filler->all.count && filler->all.pieces[piece].joined;) piece++;
    return piece;
}

/* Bytes read and written in an invoke, for each 16 that the chain takes. */
static uint32_t heat_of_chain(const region_filler *filler, uint32_t first) {
    const snug_graph *graph = filler->graph;
    const snug_piece *pieces = filler->all.pieces;
    uint64_t traffic = 0;
    uint32_t bytes = SNUG_ALIGNMENT;
    for (uint32_t i = first, end = end_of_chain(filler, first); i < end; i++) {
        if (pieces[i].bytes > bytes) bytes = pieces[i].bytes;
        if (i >= filler->buffer_pieces)
            traffic += work_traffic(graph, pieces[i].owner);
        else if (i == first || pieces[i].owner != pieces[i - 1].owner)
            traffic += buffer_traffic(graph, &graph->values[pieces[i].owner]);
    }
    traffic /= bytes / SNUG_ALIGNMENT;
    return traffic < UINT32_MAX ? (uint32_t)traffic : UINT32_MAX;
}

/* `keys` has room for one for each piece. */
static void rank_chains(region_filler *filler, uint32_t *keys) {
    for (uint32_t piece = 0; piece < filler->all.count; piece = end_of_chain(filler, piece)) {
        keys[piece] = UINT32_MAX - heat_of_chain(filler, piece);
        filler->homes[filler->chain_count] = UNHOUSED;
        filler->chains[filler->chain_count++] = (uint16_t)piece;
    }
    snug_sort_indices(filler->chains, filler->chain_count, keys, sizeof *keys);
}

/* In `trial`, a piece's owner is its index in `all`. */
static void add_chain_to_trial(region_filler *filler, uint32_t chain) {
    for (uint32_t i = filler->chains[chain], end = end_of_chain(filler, i); i < end; i++)
        filler->trial.pieces[filler->trial.count++].owner = (uint16_t)i;
}

/* Puts the trial's pieces from `first` on where the plan in one region had them, and returns their height there. */
static uint32_t restore_trial(region_filler *filler, uint32_t first) {
    uint32_t height = 0;
    for (snug_piece *piece = filler->trial.pieces + first; piece < filler->trial.pieces + filler->trial.count;
         piece++) {
        uint16_t index = piece->owner;
        *piece = filler->all.pieces[index];
        piece->owner = index;
        if (piece->offset + piece->bytes > height) height = piece->offset + piece->bytes;
    }
    return height;
}

/* Leaves in `trial` the lower of its old packing and a new one. */
static snug_status pack_trial(region_filler *filler, const snug_search_limits *search, uint32_t *height) {
    *height = restore_trial(filler, 0);
    uint32_t bound = snug_live_bound(filler->trial.pieces, filler->trial.count);
    if (*height == bound) return SNUG_OK;
    size_t mark = snug_arena_mark(filler->arena);
    uint64_t packed;
    SNUG_TRY(snug_pack_pieces(&filler->trial, filler->arena, bound, search, NULL, &packed));
    snug_arena_pop(filler->arena, mark);
    *height = packed < *height ? (uint32_t)packed : restore_trial(filler, 0);
    return SNUG_OK;
}

static snug_status pack_home(region_filler *filler, uint32_t home, const snug_search_limits *search, uint32_t *height) {
    filler->trial.count = 0;
    for (uint32_t chain = 0; chain < filler->chain_count; chain++)
        if (filler->homes[chain] == home) add_chain_to_trial(filler, chain);
    return pack_trial(filler, search, height);
}

static void house_the_rest(region_filler *filler, uint32_t home) {
    for (uint32_t chain = 0; chain < filler->chain_count; chain++)
        if (filler->homes[chain] == UNHOUSED) filler->homes[chain] = (uint16_t)home;
}

/* The trial grows with the home, so that a chain costs no more than its own pieces unless effort is left. */
static snug_status fill_region(region_filler *filler, uint32_t home, uint32_t capacity) {
    uint32_t height, old_height = 0; /* the latter where the plan in one region had the home's pieces */
    SNUG_TRY(pack_home(filler, UNHOUSED, NULL, &height));
    if (height <= capacity) house_the_rest(filler, home);
    uint64_t effort = 0;
    filler->trial.count = 0;
    for (uint32_t chain = 0; chain < filler->chain_count; chain++) {
        if (filler->homes[chain] != UNHOUSED || filler->all.pieces[filler->chains[chain]].bytes > capacity) continue;
        uint32_t housed = filler->trial.count;
        add_chain_to_trial(filler, chain);
        uint32_t chain_height = restore_trial(filler, housed);
        height = chain_height > old_height ? chain_height : old_height;
        if (height > capacity && effort < REGION_EFFORT) {
            effort += (uint64_t)filler->trial.count * filler->trial.count;
            SNUG_TRY(pack_trial(filler, NULL, &height));
        }
        if (height > capacity) {
            filler->trial.count = housed;
            continue;
        }
        filler->homes[chain] = (uint16_t)home;
        if (chain_height > old_height) old_height = chain_height;
    }
    return SNUG_OK;
}

static snug_status resolve_home(region_filler *filler, uint32_t home, const snug_search_limits *search, uint32_t base,
                                uint32_t *height) {
    SNUG_TRY(pack_home(filler, home, search, height));
    for (const snug_piece *piece = filler->trial.pieces; piece < filler->trial.pieces + filler->trial.count; piece++)
        *snug_owner_offset(filler->graph, &filler->all.pieces[piece->owner], piece->owner < filler->buffer_pieces) =
            base + piece->offset;
    return SNUG_OK;
}

static snug_status open_filler(region_filler *filler) {
    snug_list_pieces(filler->graph, &filler->all);
    uint32_t count = filler->all.count;
    snug_piece *pieces =
        snug_arena_push(filler->arena, count * (2 * sizeof(snug_piece) + sizeof(uint32_t) + 2 * sizeof(uint16_t)));
    if (!pieces) return SNUG_ERROR_ARENA;
    filler->all = (snug_piece_list){pieces, 0};
    filler->trial.pieces = pieces + count;
    uint32_t *keys = (void *)(filler->trial.pieces + count);
    filler->chains = (void *)(keys + count);
    filler->homes = filler->chains + count;
    filler->buffer_pieces = snug_list_pieces(filler->graph, &filler->all);
    for (uint32_t i = 0; i < count; i++)
        pieces[i].offset = *snug_owner_offset(filler->graph, &pieces[i], i < filler->buffer_pieces);
    rank_chains(filler, keys);
    return SNUG_OK;
}

/* Sets the figures of the head, whose pieces `trial` holds. */
static void measure_head(region_filler *filler) {
    snug_graph *graph = filler->graph;
    snug_piece_list *trial = &filler->trial;
    graph->bound_bytes = snug_live_bound(trial->pieces, trial->count);
    for (snug_piece *piece = trial->pieces; piece < trial->pieces + trial->count; piece++)
        if (piece->owner >= filler->buffer_pieces) piece->bytes = 0;
    graph->scratch_share = graph->bound_bytes - snug_live_bound(trial->pieces, trial->count);
}

snug_status snug_fill_regions(snug_graph *graph, snug_arena *arena, const snug_search_limits *search, uint32_t *bytes,
                              uint32_t region_count) {
    size_t mark = snug_arena_mark(arena);
    region_filler filler = {.graph = graph, .arena = arena};
    SNUG_TRY(open_filler(&filler));
    for (uint32_t region = 0; region < region_count; region++) SNUG_TRY(fill_region(&filler, region, bytes[region]));
    SNUG_TRY(resolve_home(&filler, UNHOUSED, search, 0, &graph->head_bytes));
    measure_head(&filler);
    for (uint32_t region = 0, base = graph->head_bytes; region < region_count; base += bytes[region++])
        SNUG_TRY(resolve_home(&filler, region, NULL, base, &bytes[region]));
    snug_arena_pop(arena, mark);
    return SNUG_OK;
}
