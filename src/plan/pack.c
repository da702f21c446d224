/* The live-bytes bound, and first-fit packing. */
#include "plan/pack.h"

#include "base/for_size.h"
#include "plan/pack_util.h"

#define FIT_NOWHERE UINT32_MAX
enum { BOUND_WINDOW_TIMES = 32, FIT_BLOCK_PIECES = 32 };

/* The pieces that one order may meet, on average for each piece. Once they are used up, a buffer that meets more than
 * a few goes on top of all so far, which keeps the work in proportion to the pieces. */
enum { FIT_CROWD_PIECES = 2048, FIT_QUICK_CROWD_PIECES = 256, FIT_FEW_PIECES = 16 };
#define FIT_CROWDED UINT32_MAX

typedef enum fit_order { FIT_EARLIEST, FIT_LATEST, FIT_LARGEST, FIT_BUSIEST, FIT_GREATEST_AREA } fit_order;

typedef struct fit_strategy {
    uint8_t order;  /* a fit_order */
    bool both_ends; /* a buffer may hang from the bound instead of standing on the floor */
} fit_strategy;

/* The first reaches the bound on any chain, whose buffers it sends to alternate ends. */
static const fit_strategy fit_strategies[] = {
    {FIT_EARLIEST, true}, {FIT_LARGEST, false}, {FIT_BUSIEST, false},       {FIT_LATEST, true},
    {FIT_BUSIEST, true},  {FIT_LARGEST, true},  {FIT_GREATEST_AREA, false},
};

typedef struct first_fit {
    snug_piece *pieces;
    uint32_t count, bound;
    uint16_t *by_start;     /* every piece, earliest first */
    uint16_t *block_ends;   /* the latest end in each block of `by_start`, so that a look-up skips the past */
    uint16_t *queue;        /* buffers still to place at its back; the neighbours of the current one at its front */
    uint32_t met, most_met; /* pieces, in this order */
} first_fit;

/* The buffer being placed. */
typedef struct fit_buffer {
    snug_piece *pieces;
    uint32_t count, bytes; /* the bytes of its largest piece */
    uint16_t first, end;
} fit_buffer;

uint32_t snug_live_bound(const snug_piece *pieces, uint32_t count) {
    uint32_t bound = 0;
    /* The peak comes when some piece starts, so each window opens at the next such time. */
    for (uint32_t from = 0, next; from != UINT32_MAX; from = next) {
        /* How the live bytes change at each time in the window, and at any time after it. */
        int64_t changes[BOUND_WINDOW_TIMES + 1] = {0}, live = 0;
        uint32_t to = from + BOUND_WINDOW_TIMES;
        next = UINT32_MAX;
        for (const snug_piece *piece = pieces; piece != pieces + count; piece++) {
            if (piece->first >= to && piece->first < next) next = piece->first;
            if (piece->first >= to || piece->end <= from) continue;
            changes[piece->first > from ? piece->first - from : 0] += piece->bytes;
            changes[(piece->end < to ? piece->end : to) - from] -= piece->bytes;
        }
        for (uint32_t time = 0; time < BOUND_WINDOW_TIMES; time++) {
            live += changes[time];
            if (live > bound) bound = live < UINT32_MAX ? (uint32_t)live : UINT32_MAX;
        }
    }
    return bound;
}

/* Placed pieces sort by their offsets, which share the key's memory. */
static void sort_pieces(const first_fit *fit, uint16_t *indices, uint32_t count) {
    snug_sort_indices(indices, count, &fit->pieces->sort_key, sizeof *fit->pieces);
}

static void index_pieces_by_start(const first_fit *fit) {
    for (uint32_t i = 0; i < fit->count; i++) {
        fit->by_start[i] = (uint16_t)i;
        fit->pieces[i].sort_key = fit->pieces[i].first;
    }
    sort_pieces(fit, fit->by_start, fit->count);
    for (uint32_t i = 0; i < fit->count; i++) {
        uint16_t end = fit->pieces[fit->by_start[i]].end, *latest = &fit->block_ends[i / FIT_BLOCK_PIECES];
        if (i % FIT_BLOCK_PIECES == 0 || end > *latest) *latest = end;
    }
}

/* Lists at the queue's front the pieces that take room during [first, end), leaving out those that are nowhere.
 * Returns how many, or FIT_CROWDED. */
static uint32_t list_neighbours(first_fit *fit, uint32_t first, uint32_t end) {
    uint32_t found = 0, met = 0;
    for (uint32_t block = 0; block < fit->count; block += FIT_BLOCK_PIECES) {
        if (fit->block_ends[block / FIT_BLOCK_PIECES] <= first) continue;
        uint32_t stop = fit->count - block < FIT_BLOCK_PIECES ? fit->count : block + FIT_BLOCK_PIECES;
        for (uint32_t i = block; i < stop; i++) {
            const snug_piece *piece = &fit->pieces[fit->by_start[i]];
            if (piece->first >= end) return found;
            if (piece->end <= first) continue;
            fit->met++;
            if (++met > FIT_FEW_PIECES && fit->met > fit->most_met) return FIT_CROWDED;
            if (piece->offset != FIT_NOWHERE && piece->bytes) fit->queue[found++] = fit->by_start[i];
        }
    }
    return found;
}

/* Leaves in each piece's key the most bytes that are live at any time in its life. */
static void note_busiest_times(first_fit *fit) {
    for (uint32_t i = 0; i < fit->count; i++) fit->pieces[i].sort_key = 0;
    for (uint32_t i = 0; i < fit->count; i++) {
        snug_piece *piece = &fit->pieces[i];
        uint32_t live = 0, neighbours = list_neighbours(fit, piece->first, piece->first + 1U);
        if (neighbours == FIT_CROWDED) continue;
        for (uint32_t n = 0; n < neighbours; n++) live += fit->pieces[fit->queue[n]].bytes;
        for (uint32_t n = 0; n < neighbours; n++)
            if (fit->pieces[fit->queue[n]].sort_key < live) fit->pieces[fit->queue[n]].sort_key = live;
    }
}

static fit_buffer buffer_at_piece(const first_fit *fit, uint32_t head) {
    fit_buffer buffer = {.pieces = fit->pieces + head, .count = snug_buffer_end(fit->pieces, fit->count, head) - head};
    buffer.first = buffer.pieces[0].first;
    buffer.end = buffer.pieces[buffer.count - 1].end;
    for (uint32_t i = 0; i < buffer.count; i++)
        if (buffer.pieces[i].bytes > buffer.bytes) buffer.bytes = buffer.pieces[i].bytes;
    return buffer;
}

/* The greater goes first. */
static uint32_t fit_priority(const first_fit *fit, const fit_buffer *buffer, fit_order order) {
    /* Sizes are scaled to 16 bits of the bound, so that two measures fit in a key. */
    uint32_t unit = (fit->bound >> 16) + 1, busiest = 0, area = 0;
    switch (order) {
    case FIT_EARLIEST: return (uint32_t)(UINT16_MAX - buffer->first) << 16 | buffer->end;
    case FIT_LATEST: return (uint32_t)buffer->end << 16 | (uint32_t)(UINT16_MAX - buffer->first);
    case FIT_LARGEST: return buffer->bytes;
    case FIT_BUSIEST:
        for (uint32_t i = 0; i < buffer->count; i++)
            if (buffer->pieces[i].sort_key > busiest) busiest = buffer->pieces[i].sort_key;
        return busiest / unit << 16 | buffer->bytes / unit;
    default:
        for (uint32_t i = 0; i < buffer->count; i++)
            area += buffer->pieces[i].bytes / unit * (uint32_t)(buffer->pieces[i].end - buffer->pieces[i].first);
        return area;
    }
}

/* Queues the first piece of every buffer and returns where they start. The slots before the next buffer to place
 * always outnumber the pieces placed, which leaves room for its neighbours. */
static uint32_t queue_buffers(first_fit *fit, fit_order order) {
    if (order == FIT_BUSIEST) note_busiest_times(fit);
    uint32_t start = fit->count;
    for (uint32_t head = fit->count; head--;) {
        if (head && fit->pieces[head].joined) continue;
        fit_buffer buffer = buffer_at_piece(fit, head);
        fit->pieces[head].sort_key = ~fit_priority(fit, &buffer, order);
        fit->queue[--start] = (uint16_t)head;
    }
    sort_pieces(fit, fit->queue + start, fit->count - start);
    for (uint32_t i = 0; i < fit->count; i++) fit->pieces[i].offset = FIT_NOWHERE;
    return start;
}

/* The most bytes that the buffer has while `other` is live, if at `offset` they would run into it; otherwise 0. */
static uint32_t bytes_in_collision(const fit_buffer *buffer, uint32_t offset, const snug_piece *other) {
    if (offset >= other->offset + other->bytes) return 0;
    uint32_t bytes = 0;
    for (const snug_piece *piece = buffer->pieces; piece != buffer->pieces + buffer->count; piece++)
        if (piece->bytes > bytes && piece->first < other->end && other->first < piece->end) bytes = piece->bytes;
    return other->offset <= offset || other->offset - offset < bytes ? bytes : 0;
}

/* With neighbours sorted by offset, one sweep places a buffer of one size; others sweep until nothing moves them. */
static uint32_t lowest_free_offset(const first_fit *fit, const fit_buffer *buffer, uint32_t neighbours) {
    uint32_t offset = 0, swept_from;
    do {
        swept_from = offset;
        for (uint32_t n = 0; n < neighbours; n++) {
            const snug_piece *other = &fit->pieces[fit->queue[n]];
            if (bytes_in_collision(buffer, offset, other)) offset = other->offset + other->bytes;
        }
    } while (offset != swept_from && buffer->count > 1);
    return offset;
}

/* The highest free offset under the bound, given that some offset there is free. */
static uint32_t highest_free_offset(const first_fit *fit, const fit_buffer *buffer, uint32_t neighbours) {
    uint32_t offset = fit->bound - buffer->bytes, swept_from;
    do {
        swept_from = offset;
        for (uint32_t n = neighbours; n--;) {
            const snug_piece *other = &fit->pieces[fit->queue[n]];
            uint32_t bytes = bytes_in_collision(buffer, offset, other);
            if (bytes) offset = other->offset - bytes;
        }
    } while (offset != swept_from);
    return offset;
}

static uint32_t choose_offset(first_fit *fit, const fit_buffer *buffer, bool both_ends, uint32_t height) {
    uint32_t neighbours = list_neighbours(fit, buffer->first, buffer->end);
    if (neighbours == FIT_CROWDED) return height;
    sort_pieces(fit, fit->queue, neighbours);
    uint32_t low = lowest_free_offset(fit, buffer, neighbours);
    if (!both_ends || low == 0 || snug_add_heights(low, buffer->bytes) >= fit->bound) return low;
    uint32_t high = highest_free_offset(fit, buffer, neighbours);
    return fit->bound - buffer->bytes - high < low ? high : low;
}

/* Returns the height, or gives up with UINT32_MAX once that reaches `too_high`. */
static uint32_t fit_with_strategy(first_fit *fit, fit_strategy strategy, uint32_t too_high) {
    uint32_t height = 0;
    fit->met = 0;
    for (uint32_t next = queue_buffers(fit, (fit_order)strategy.order); next < fit->count; next++) {
        fit_buffer buffer = buffer_at_piece(fit, fit->queue[next]);
        uint32_t offset = choose_offset(fit, &buffer, strategy.both_ends, height);
        uint32_t top = snug_add_heights(offset, buffer.bytes);
        if (top >= too_high) return UINT32_MAX;
        if (top > height) height = top;
        for (uint32_t i = 0; i < buffer.count; i++) buffer.pieces[i].offset = offset;
    }
    return height;
}

size_t snug_pack_work_bytes(uint32_t count) {
    return ((2 * (size_t)count + count / FIT_BLOCK_PIECES + 1) * sizeof(uint16_t) + 15) / 16 * 16;
}

static uint32_t fit_and_count(first_fit *fit, fit_strategy strategy, uint32_t too_high, snug_effort *effort) {
    uint32_t height = fit_with_strategy(fit, strategy, too_high);
    if (effort) effort->spent += (uint64_t)fit->met * SNUG_EFFORT_OF_NEIGHBOUR + fit->count * SNUG_EFFORT_OF_STEP;
    return height;
}

uint32_t snug_pack_within(snug_piece *pieces, uint32_t count, void *work, snug_effort *effort) {
    if (count == 0) return 0;
    uint16_t *slots = work;
    first_fit fit = {.pieces = pieces,
                     .count = count,
                     .bound = snug_live_bound(pieces, count),
                     .by_start = slots,
                     .block_ends = slots + 2 * (size_t)count,
                     .queue = slots + count,
                     .most_met = count * (effort ? FIT_QUICK_CROWD_PIECES : FIT_CROWD_PIECES)};
    if (fit.bound == UINT32_MAX) return UINT32_MAX;
    index_pieces_by_start(&fit);

    uint32_t lowest = UINT32_MAX, height = 0;
    fit_strategy best = fit_strategies[0];
    for (size_t i = 0; i < sizeof fit_strategies / sizeof *fit_strategies; i++) {
        height = fit_and_count(&fit, fit_strategies[i], lowest, effort);
        if (height < lowest) {
            lowest = height;
            best = fit_strategies[i];
        }
        /* A crowd goes on top, which is far too high when some buffer already hangs from the bound. */
        bool is_spoiled = i == 0 && fit.met > fit.most_met;
        if (height <= fit.bound || (effort && !snug_has_effort_left(effort) && !is_spoiled)) break;
    }
    return height == lowest ? height : fit_and_count(&fit, best, UINT32_MAX, effort);
}
