/* The packers, against an independent check of every result and against brute force. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#include "plan/pack.h"
#include "support/random.h"

static uint32_t random_below(uint64_t *seed, uint32_t limit) { return random_bits(seed) % limit; }

/* Sizes are multiples of 16, some of them zero, and about one piece in four is joined to the one before. */
static void make_random_pieces(snug_piece *pieces, uint32_t count, uint32_t times, uint32_t life, uint64_t *seed) {
    for (uint32_t i = 0; i < count; i++) {
        bool joined = i && random_below(seed, 4) == 0;
        uint32_t first = joined ? pieces[i - 1].end : random_below(seed, times);
        pieces[i] = (snug_piece){.bytes = 16 * random_below(seed, 12),
                                 .first = (uint16_t)first,
                                 .end = (uint16_t)(first + 1 + random_below(seed, life)),
                                 .joined = joined};
    }
}

static bool collide(const snug_piece *a, const snug_piece *b) {
    return a->bytes && b->bytes && a->first < b->end && b->first < a->end && a->offset < b->offset + b->bytes &&
           b->offset < a->offset + a->bytes;
}

static uint32_t checked_height(const snug_piece *pieces, uint32_t count) {
    uint32_t height = 0;
    for (uint32_t i = 0; i < count; i++) {
        assert_int_equal(pieces[i].offset % 16, 0);
        if (pieces[i].joined) assert_int_equal(pieces[i].offset, pieces[i - 1].offset);
        for (uint32_t j = 0; j < i; j++)
            if (collide(&pieces[i], &pieces[j])) fail_msg("pieces %u and %u collide", i, j);
        if (pieces[i].offset + pieces[i].bytes > height) height = pieces[i].offset + pieces[i].bytes;
    }
    return height;
}

static uint32_t first_fit_height(snug_piece *pieces, uint32_t count) {
    void *work = malloc(snug_pack_work_bytes(count));
    uint32_t height = snug_pack(pieces, count, work);
    free(work);
    if (height != UINT32_MAX) assert_int_equal(height, checked_height(pieces, count));
    return height;
}

static void bound_is_the_busiest_time(void **state) {
    (void)state;
    uint64_t seed = 1;
    for (uint32_t round = 0; round < 200; round++) {
        snug_piece pieces[40];
        make_random_pieces(pieces, 40, 1 + round, 1 + round / 3, &seed);
        uint32_t busiest = 0;
        for (uint32_t time = 0; time < 1000; time++) {
            uint32_t live = 0;
            for (uint32_t i = 0; i < 40; i++)
                live += pieces[i].first <= time && time < pieces[i].end ? pieces[i].bytes : 0;
            if (live > busiest) busiest = live;
        }
        assert_int_equal(snug_live_bound(pieces, 40), busiest);
    }
}

static void chains_reach_the_bound(void **state) {
    (void)state;
    uint64_t seed = 2;
    for (uint32_t count = 0; count < 100; count++) {
        snug_piece pieces[100];
        for (uint32_t i = 0; i < count; i++)
            pieces[i] = (snug_piece){
                .bytes = 16 + 16 * random_below(&seed, 3000), .first = (uint16_t)i, .end = (uint16_t)(i + 2)};
        assert_int_equal(first_fit_height(pieces, count), snug_live_bound(pieces, count));
    }
}

static void first_fit_is_valid_and_near_the_bound(void **state) {
    (void)state;
    uint32_t heights = 0, bounds = 0;
    uint64_t seed = 3;
    for (uint32_t round = 0; round < 400; round++) {
        snug_piece pieces[100];
        uint32_t count = 1 + random_below(&seed, 100);
        make_random_pieces(pieces, count, 1 + random_below(&seed, 80), 1 + random_below(&seed, 10), &seed);
        heights += first_fit_height(pieces, count);
        bounds += snug_live_bound(pieces, count);
    }
    assert_in_range(heights, bounds, bounds + bounds / 20);
}

static void heights_saturate(void **state) {
    (void)state;
    snug_piece pieces[17];
    for (uint32_t i = 0; i < 17; i++) pieces[i] = (snug_piece){.bytes = 1U << 28, .end = 1};
    assert_int_equal(first_fit_height(pieces, 15), 15U << 28);
    assert_int_equal(snug_live_bound(pieces, 17), UINT32_MAX);
    assert_int_equal(first_fit_height(pieces, 17), UINT32_MAX);
}

/* Tries every offset for every buffer. */
static bool fits_by_brute_force(snug_piece *pieces, uint32_t count, uint32_t capacity) {
    uint32_t at = 0;
    pieces[0].offset = 0;
    for (;;) {
        bool free_there = pieces[at].offset + pieces[at].bytes <= capacity;
        for (uint32_t i = 0; i < at && free_there; i++) free_there = !collide(&pieces[i], &pieces[at]);
        if (free_there) {
            if (++at == count) return true;
            pieces[at].offset = pieces[at].joined ? pieces[at - 1].offset : 0;
            continue;
        }
        for (; pieces[at].joined || pieces[at].offset >= capacity; at--)
            if (at == 0) return false;
        pieces[at].offset += 16;
    }
}

static snug_search_result search(snug_piece *pieces, uint32_t count, uint32_t capacity, snug_search_limits limits) {
    void *work = malloc(snug_search_work_bytes(count));
    snug_search_result result = snug_pack_search(pieces, count, capacity, &limits, work);
    free(work);
    if (result == SNUG_PACKED) assert_in_range(checked_height(pieces, count), 0, capacity);
    return result;
}

static uint32_t improved_height(snug_piece *pieces, uint32_t count, uint64_t effort) {
    void *work = malloc(snug_search_work_bytes(count));
    uint32_t height = snug_pack_improve(pieces, count, &(snug_search_limits){.effort = effort}, work);
    free(work);
    assert_int_equal(height, checked_height(pieces, count));
    return height;
}

static void search_agrees_with_brute_force(void **state) {
    (void)state;
    const snug_search_limits ample = {.effort = 100000000};
    uint32_t above_bound = 0, below_first_fit = 0;
    uint64_t seed = 4;
    for (uint32_t round = 0; round < 8000; round++) {
        snug_piece pieces[12];
        uint32_t count = 6 + random_below(&seed, 7);
        for (uint32_t i = 0; i < count; i++) {
            bool joined = i && random_below(&seed, 2);
            uint16_t first = joined ? pieces[i - 1].end : (uint16_t)random_below(&seed, 4);
            pieces[i] = (snug_piece){.bytes = 16 * random_below(&seed, 4),
                                     .first = first,
                                     .end = (uint16_t)(first + 1 + random_below(&seed, 2)),
                                     .joined = joined};
        }
        uint32_t bound = snug_live_bound(pieces, count), first_fit = first_fit_height(pieces, count);
        uint32_t least = improved_height(pieces, count, ample.effort);
        assert_int_equal(search(pieces, count, least, ample), SNUG_PACKED);
        if (least > bound) {
            assert_int_equal(search(pieces, count, least - 1, ample), SNUG_CANNOT_PACK);
            assert_false(fits_by_brute_force(pieces, count, least - 16));
            assert_true(fits_by_brute_force(pieces, count, least));
        }
        above_bound += least > bound;
        below_first_fit += least < first_fit;
    }
    assert_in_range(above_bound, 100, 8000);
    assert_in_range(below_first_fit, 100, 8000);
}

/* Cuts a full rectangle of time and bytes into pieces, which therefore fit it with no byte to spare. */
static void make_jigsaw(snug_piece *pieces, uint32_t count, uint32_t bytes, uint64_t *seed) {
    pieces[0] = (snug_piece){.bytes = bytes, .end = 64};
    for (uint32_t made = 1; made < count;) {
        snug_piece *whole = &pieces[random_below(seed, made)], *part = &pieces[made];
        uint32_t times = (uint32_t)(whole->end - whole->first);
        if (times < 2 || whole->bytes < 32) continue;
        *part = *whole;
        if (random_below(seed, 2)) {
            whole->end = part->first = (uint16_t)(whole->first + 1 + random_below(seed, times - 1));
        } else {
            part->bytes = 16 + 16 * random_below(seed, whole->bytes / 16 - 1);
            whole->bytes -= part->bytes;
        }
        made++;
    }
}

static void search_solves_jigsaws(void **state) {
    (void)state;
    uint64_t seed = 5;
    for (uint32_t round = 0; round < 30; round++) {
        snug_piece pieces[50];
        make_jigsaw(pieces, 50, 16384, &seed);
        assert_int_equal(search(pieces, 50, 16384, (snug_search_limits){.effort = 100000000}), SNUG_PACKED);
    }
}

static void count_report(void *user, uint64_t spent, uint64_t effort) {
    assert_true(spent < effort);
    ++*(int *)user;
}

static void spent_effort_leaves_the_offsets_alone(void **state) {
    (void)state;
    uint64_t seed = 6;
    snug_piece pieces[100], before[100];
    make_jigsaw(pieces, 100, 16384, &seed);
    uint32_t height = first_fit_height(pieces, 100);
    memcpy(before, pieces, sizeof pieces);
    int reports = 0;
    assert_int_equal(search(pieces, 100, 16384, (snug_search_limits){10000, count_report, &reports}),
                     SNUG_SEARCH_EXHAUSTED);
    assert_int_equal(reports, 1);
    assert_int_equal(improved_height(pieces, 100, 100), height);
    assert_memory_equal(pieces, before, sizeof pieces);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bound_is_the_busiest_time),
        cmocka_unit_test(chains_reach_the_bound),
        cmocka_unit_test(first_fit_is_valid_and_near_the_bound),
        cmocka_unit_test(heights_saturate),
        cmocka_unit_test(search_agrees_with_brute_force),
        cmocka_unit_test(search_solves_jigsaws),
        cmocka_unit_test(spent_effort_leaves_the_offsets_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
