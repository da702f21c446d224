#include "support/files.h"
#include "support/kit.h"
#include "support/random.h"

#include <snug/arena.h>
#include <stdlib.h>
#include <string.h>

enum { BYTES = 1024 };
static _Alignas(16) uint8_t memory[BYTES], other[BYTES];

static snug_arena *create(snug_usage *usage) {
    snug_arena *arena;
    assert_int_equal(snug_arena_create(memory, BYTES, usage, &arena), SNUG_OK);
    return arena;
}

static uint8_t *keep(snug_arena *arena, size_t bytes, size_t alignment) {
    return snug_arena_persistent(arena, bytes, alignment, SNUG_CATEGORY_PERSISTENT);
}

static bool inside(const void *block, size_t bytes, const uint8_t *region, size_t region_bytes) {
    return (uintptr_t)block >= (uintptr_t)region && (uintptr_t)block + bytes <= (uintptr_t)region + region_bytes;
}

static void assert_shortfall(const snug_arena *arena, size_t requested, size_t available, size_t missing) {
    snug_shortfall shortfall = snug_arena_shortfall(arena);
    assert_int_equal(shortfall.requested_bytes, requested);
    assert_int_equal(shortfall.available_bytes, available);
    assert_int_equal(shortfall.missing_bytes, missing);
}

static void assert_tally(snug_tally tally, size_t requested, size_t used, size_t count) {
    assert_int_equal(tally.requested_bytes, requested);
    assert_int_equal(tally.used_bytes, used);
    assert_int_equal(tally.count, count);
}

static void lives_in_its_own_tail(void **state) {
    (void)state;
    snug_arena *arena = create(NULL);
    size_t used = snug_arena_used_bytes(arena);
    assert_ptr_equal(arena, memory + BYTES - used);
    assert_ptr_equal(snug_arena_head(arena), memory);
}

static void rounds_its_base_up(void **state) {
    (void)state;
    for (size_t skew = 1; skew < 16; skew++) {
        snug_arena *arena;
        assert_int_equal(snug_arena_create(memory + skew, BYTES - 16, NULL, &arena), SNUG_OK);
        assert_ptr_equal(snug_arena_head(arena), memory + 16);
        assert_ptr_equal(snug_arena_temporary(arena, 1), memory + 16);
        uint8_t *kept = keep(arena, 5, 16);
        assert_int_equal((uintptr_t)kept % 16, 0);
        assert_true(inside(kept, 5, memory + skew, BYTES - 16));
    }
}

static void refuses_memory_that_cannot_hold_it(void **state) {
    (void)state;
    size_t own = snug_arena_used_bytes(create(NULL));
    for (size_t bytes = 0; bytes <= own; bytes++) {
        block region = junk_block(bytes);
        snug_arena *arena = (void *)memory;
        assert_int_equal(snug_arena_create(region.data, bytes, NULL, &arena), bytes < own ? SNUG_ERROR_ARENA : SNUG_OK);
        assert_int_equal(arena != NULL, bytes == own);
        free(region.data);
    }
    snug_arena *arena;
    assert_int_equal(snug_arena_create(memory + 1, 8, NULL, &arena), SNUG_ERROR_ARENA);
    assert_int_equal(snug_arena_create(NULL, BYTES, NULL, &arena), SNUG_ERROR_ARGUMENT);
    assert_int_equal(snug_arena_create(memory, BYTES, NULL, NULL), SNUG_ERROR_ARGUMENT);
    assert_int_equal(snug_arena_create_split(memory, BYTES, NULL, BYTES, NULL, &arena), SNUG_ERROR_ARGUMENT);
}

static void head_keeps_its_contents_and_waits_for_temporaries(void **state) {
    (void)state;
    snug_arena *arena = create(NULL);
    assert_int_equal(snug_arena_resize_head(arena, 20), SNUG_OK);
    memcpy(snug_arena_head(arena), "nineteen characters", 20);
    void *temporary = snug_arena_temporary(arena, 1);
    assert_ptr_equal(temporary, memory + 32);
    assert_int_equal(snug_arena_resize_head(arena, 64), SNUG_ERROR_PHASE);
    assert_int_equal(snug_arena_release(arena, temporary), SNUG_OK);
    assert_int_equal(snug_arena_resize_head(arena, 64), SNUG_ERROR_PHASE);
    assert_int_equal(snug_arena_reset_temporaries(arena), SNUG_OK);
    assert_int_equal(snug_arena_resize_head(arena, 64), SNUG_OK);
    assert_string_equal(snug_arena_head(arena), "nineteen characters");
    assert_ptr_equal(snug_arena_temporary(arena, 1), memory + 64);
}

static void reset_needs_each_temporary_released_once(void **state) {
    (void)state;
    snug_arena *arena = create(NULL);
    uint8_t *first = snug_arena_temporary(arena, 17), *second = snug_arena_temporary(arena, 0);
    assert_ptr_equal(second, first + 32);
    assert_int_equal(snug_arena_release(arena, first), SNUG_OK);
    assert_int_equal(snug_arena_reset_temporaries(arena), SNUG_ERROR_LEAK);
    assert_int_equal(snug_arena_release(arena, NULL), SNUG_ERROR_ARGUMENT);
    assert_int_equal(snug_arena_release(arena, second + 1), SNUG_ERROR_ARGUMENT);
    assert_int_equal(snug_arena_release(arena, second + 16), SNUG_ERROR_ARGUMENT);
    assert_int_equal(snug_arena_release(arena, second), SNUG_OK);
    assert_int_equal(snug_arena_release(arena, second), SNUG_ERROR_ARGUMENT);
    assert_int_equal(snug_arena_reset_temporaries(arena), SNUG_OK);

    assert_ptr_equal(snug_arena_temporary(arena, 1), first);
    assert_non_null(snug_arena_temporary(arena, 1));
    assert_int_equal(snug_arena_release(arena, first), SNUG_OK);
    (void)snug_arena_release(arena, first);
    assert_int_equal(snug_arena_reset_temporaries(arena), SNUG_ERROR_LEAK);
}

static void tail_grows_down_as_aligned(void **state) {
    (void)state;
    snug_arena *arena = create(NULL);
    uint8_t *top = (uint8_t *)arena;
    assert_ptr_equal(keep(arena, 3, 1), top - 3);
    assert_ptr_equal(keep(arena, 4, 4), top - 8);
    assert_ptr_equal(keep(arena, 9, 16), top - 32);
    assert_null(keep(arena, 1, 0));
    assert_null(keep(arena, 1, 3));
    assert_null(keep(arena, 1, 32));
    assert_null(snug_arena_persistent(arena, 1, 1, SNUG_CATEGORY_ACTIVATIONS));
    assert_null(snug_arena_persistent(arena, 1, 1, SNUG_CATEGORY_COUNT));
}

static void exhaustion_changes_nothing_and_says_what_is_missing(void **state) {
    (void)state;
    snug_usage usage;
    snug_arena *arena = create(&usage);
    assert_int_equal(snug_arena_resize_head(arena, 64), SNUG_OK);
    size_t used = snug_arena_used_bytes(arena), left = BYTES - used;
    snug_usage before = usage;

    assert_null(keep(arena, left + 1, 1));
    assert_shortfall(arena, left + 1, left, 1);
    assert_null(snug_arena_temporary(arena, left + 1));
    assert_shortfall(arena, left + 1, left, 16);
    assert_int_equal(snug_arena_resize_head(arena, left + 96), SNUG_ERROR_ARENA);
    assert_shortfall(arena, left + 96, left + 64, 32);
    for (size_t huge = SIZE_MAX - 2 * BYTES; huge; huge++) {
        assert_null(keep(arena, huge, 16));
        assert_null(keep(arena, huge, 1));
        assert_null(snug_arena_temporary(arena, huge));
        assert_int_equal(snug_arena_resize_head(arena, huge), SNUG_ERROR_ARENA);
    }
    assert_int_equal(snug_arena_used_bytes(arena), used);
    assert_memory_equal(&usage, &before, sizeof usage);
    assert_ptr_equal(keep(arena, left, 16), memory + 64);
}

static void tail_stops_at_live_temporaries(void **state) {
    (void)state;
    snug_arena *arena = create(NULL);
    void *temporary = snug_arena_temporary(arena, BYTES - snug_arena_used_bytes(arena) - 16);
    assert_null(keep(arena, 17, 1));
    assert_int_equal(snug_arena_release(arena, temporary), SNUG_OK);
    assert_int_equal(snug_arena_reset_temporaries(arena), SNUG_OK);
    assert_non_null(keep(arena, 17, 1));
}

static void split_regions_fill_apart(void **state) {
    (void)state;
    snug_arena *arena;
    assert_int_equal(snug_arena_create_split(memory, BYTES, other, 256, NULL, &arena), SNUG_OK);
    assert_true(inside(arena, 1, memory, BYTES));
    size_t left = BYTES - snug_arena_used_bytes(arena);
    assert_int_equal(snug_arena_resize_head(arena, 128), SNUG_OK);
    assert_ptr_equal(snug_arena_head(arena), other);
    assert_ptr_equal(snug_arena_temporary(arena, 128), other + 128);
    assert_null(snug_arena_temporary(arena, 1));
    assert_ptr_equal(keep(arena, left, 16), memory);
    assert_null(keep(arena, 1, 1));
    assert_int_equal(snug_arena_used_bytes(arena), BYTES + 256);
}

static void records_requests_padding_and_the_peak(void **state) {
    (void)state;
    size_t own = snug_arena_used_bytes(create(NULL));
    snug_usage usage;
    memset(&usage, 0xff, sizeof usage);
    snug_arena *arena = create(&usage);
    assert_int_equal(snug_arena_used_bytes(arena), own);
    assert_int_equal(usage.categories[SNUG_CATEGORY_RUNTIME].used_bytes, own);

    assert_non_null(snug_arena_persistent(arena, 3, 4, SNUG_CATEGORY_TABLES));
    assert_non_null(snug_arena_persistent(arena, 5, 16, SNUG_CATEGORY_VARIABLES));
    assert_non_null(snug_arena_persistent(arena, 16, 16, SNUG_CATEGORY_TABLES));
    assert_tally(usage.categories[SNUG_CATEGORY_TABLES], 19, 20, 2);
    assert_tally(usage.categories[SNUG_CATEGORY_VARIABLES], 5, 12, 1);
    assert_tally(usage.categories[SNUG_CATEGORY_STEPS], 0, 0, 0);

    assert_int_equal(snug_arena_resize_head(arena, 100), SNUG_OK);
    assert_int_equal(snug_arena_release(arena, snug_arena_temporary(arena, 200)), SNUG_OK);
    assert_int_equal(snug_arena_used_bytes(arena), 112 + 208 + own + 32);
    assert_int_equal(snug_arena_reset_temporaries(arena), SNUG_OK);
    assert_int_equal(snug_arena_resize_head(arena, 40), SNUG_OK);
    assert_tally(usage.categories[SNUG_CATEGORY_ACTIVATIONS], 40, 48, 0);
    assert_int_equal(usage.head_bytes, 48);
    assert_int_equal(usage.tail_bytes, own + 32);
    assert_int_equal(usage.peak_bytes, 112 + 208 + own + 32);
}

static void names_every_category(void **state) {
    (void)state;
    assert_string_equal(snug_category_name(SNUG_CATEGORY_ACTIVATIONS), "activations");
    assert_string_equal(snug_category_name(SNUG_CATEGORY_PERSISTENT), "persistent");
    assert_string_equal(snug_category_name(SNUG_CATEGORY_COUNT), "unknown");
}

/* Claims the block's bytes in `other`, which mirrors `memory`. */
static void claim(const uint8_t *block, size_t bytes, size_t alignment) {
    if (!block) return;
    assert_int_equal((uintptr_t)block % alignment, 0);
    assert_true(inside(block, bytes, memory, BYTES));
    for (size_t i = 0; i < bytes; i++) assert_int_equal(other[(size_t)(block - memory) + i]++, 0);
}

static void random_blocks_never_overlap(void **state) {
    (void)state;
    for (uint64_t round = 0; round < 200; round++) {
        uint64_t seed = round;
        snug_arena *arena = create(NULL);
        memset(other, 0, sizeof other);
        claim((uint8_t *)arena, snug_arena_used_bytes(arena), 16);
        size_t head = (size_t)random_between(&seed, 0, 300);
        assert_int_equal(snug_arena_resize_head(arena, head), SNUG_OK);
        claim(snug_arena_head(arena), head, 16);
        for (int request = 0; request < 40; request++) {
            size_t bytes = (size_t)random_between(&seed, 0, 70), alignment = 1u << random_between(&seed, 0, 4);
            if (random_between(&seed, 0, 1))
                claim(keep(arena, bytes, alignment), bytes, alignment);
            else
                claim(snug_arena_temporary(arena, bytes), bytes, 16);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lives_in_its_own_tail),
        cmocka_unit_test(rounds_its_base_up),
        cmocka_unit_test(refuses_memory_that_cannot_hold_it),
        cmocka_unit_test(head_keeps_its_contents_and_waits_for_temporaries),
        cmocka_unit_test(reset_needs_each_temporary_released_once),
        cmocka_unit_test(tail_grows_down_as_aligned),
        cmocka_unit_test(exhaustion_changes_nothing_and_says_what_is_missing),
        cmocka_unit_test(tail_stops_at_live_temporaries),
        cmocka_unit_test(split_regions_fill_apart),
        cmocka_unit_test(records_requests_padding_and_the_peak),
        cmocka_unit_test(names_every_category),
        cmocka_unit_test(random_blocks_never_overlap),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
