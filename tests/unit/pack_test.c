/* The packers, against an independent check of every result and against brute force. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

#include <cmocka.h>

#include "plan/pack.h"

static uint32_t random_below(uint32_t *seed, uint32_t limit) {
    *seed = *seed * 1664525U + 1013904223U;
    return (*seed >> 8) % limit;
}

/* Sizes are multiples of 16, some of them zero, and about one piece in four is joined to the one before. */
static void make_random_pieces(snug_piece *pieces, uint32_t count, uint32_t times, uint32_t life, uint32_t *seed) {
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
    for (uint32_t round = 0, seed = 1; round < 200; round++) {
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
    for (uint32_t count = 0, seed = 2; count < 100; count++) {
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
    for (uint32_t round = 0, seed = 3; round < 400; round++) {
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

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bound_is_the_busiest_time),
        cmocka_unit_test(chains_reach_the_bound),
        cmocka_unit_test(first_fit_is_valid_and_near_the_bound),
        cmocka_unit_test(heights_saturate),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
